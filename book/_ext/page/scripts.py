"""Give a page the scripts that it needs, in an order that works.

The scripts in _static are written as ES modules, so that each names what it needs. But
a browser refuses modules on a page that was opened from a folder. So pages load plain
copies, from _static/plain, which leave their exports in the one global `book`.
"""

import posixpath
import re
from collections.abc import Callable
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

IMPORT = re.compile(r'(?m)^import (\{[^}]*\}|\* as \w+) from "(\.[^"]+)";')
EXPORT = re.compile(r"(?m)^export ((?:async )?(?:function|class|const) (\w+))")
# Comments and indents are for whoever reads the source. Each line keeps its number.
UNNEEDED = re.compile(r"(?m)^ *//.*|^ +")
Page = nodes.document


def source(app: Sphinx, name: str) -> str:
    return (app.srcdir / "_static" / name).read_text("utf-8")


def beside(name: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))


def plain(name: str, module: str) -> str:
    def lookup(found: re.Match[str]) -> str:
        names = found[1].removeprefix("* as ").replace(" as ", ": ")
        return f'const {names} = book["{beside(name, found[2])}"];'

    exports = ", ".join(name for _, name in EXPORT.findall(module))
    body = UNNEEDED.sub("", EXPORT.sub(r"\1", IMPORT.sub(lookup, module)))
    start = f'(self.book ??= {{}})["{name}"] = (() => {{ "use strict"; '
    return f"{start}{body}return {{ {exports} }}; }})();\n"


def add(app: Sphinx, name: str, **options: Any) -> None:
    """Add a script after all that it imports. Sphinx adds none twice."""
    options = options or {"loading_method": "defer"}
    for _, path in IMPORT.findall(source(app, name)):
        add(app, beside(name, path), **options)
    app.add_js_file(f"plain/{name}", **options)


def add_where(app: Sphinx, needed: Callable[[Page], list[str]]) -> None:
    """Give each page the scripts and styles that a function names for it."""

    def choose(app: Sphinx, name: str, template: str, _: object, page: Page) -> None:
        for file in needed(page) if page else []:
            app.add_css_file(file) if file.endswith(".css") else add(app, file)

    app.connect("html-page-context", choose)


def write_copies(app: Sphinx) -> None:
    static = app.srcdir / "_static"
    for path in static.rglob("*.js") if app.builder.format == "html" else []:
        name = path.relative_to(static).as_posix()
        copy = app.outdir / "_static" / "plain" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(plain(name, source(app, name)), "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", write_copies)
    return {"parallel_read_safe": True}
