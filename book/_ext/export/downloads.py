"""Let a figure or a notebook be saved from a site that is read from a folder.

There a browser shows a file that it was asked to download, and lets a page read
nothing but scripts. So beside each lies a script that hands it to _static/saving.js.
"""

import json

from sphinx.application import Sphinx

from ..page import scripts


def write_scripts(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    for path in [*app.outdir.glob("_images/*.svg"), *app.outdir.rglob("*.ipynb")]:
        arguments = json.dumps([path.name, path.read_text("utf-8")])
        script = path.with_name(f"{path.name}.js")
        script.write_text(f"saveText(...{arguments});\n", "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("export/printing.css", priority=600)
    for name in "downloads", "printing":
        scripts.add(app, f"export/{name}.js")
    app.connect("build-finished", write_scripts)
    return {"parallel_read_safe": True}
