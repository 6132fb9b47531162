"""Let a figure or a notebook be saved from a site that is read from a folder.

There a browser shows a file that it was asked to download, and lets a page read
nothing but scripts. So beside each lies a script that hands it to downloads.js. A site
that is built to be published has no need of these.
"""

import json

from sphinx.application import Sphinx

from ..page import scripts


def write_scripts(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html" or app.config.html_baseurl:
        return
    for path in [*app.outdir.glob("_images/*-light.svg"), *app.outdir.rglob("*.ipynb")]:
        text = json.dumps(path.read_text("utf-8"))
        script = path.with_name(f"{path.name}.js")
        script.write_text(f"document.currentScript.dataset.text = {text};\n", "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("export/printing.css", priority=600)
    for name in "downloads", "printing":
        scripts.add(app, f"export/{name}.js")
    app.connect("build-finished", write_scripts)
    return {"parallel_read_safe": True}
