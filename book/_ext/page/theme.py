"""Styles and scripts for every page, and what _templates uses to trim the theme."""

from typing import Any

from sphinx.application import Sphinx

from .. import patches
from . import scripts


def without_line(text: str, mark: str) -> str:
    patches.require(mark in text, f"the theme's line with {mark}")
    return "\n".join(line for line in text.splitlines() if mark not in line)


def offer(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    context.update(without_line=without_line, require=patches.require)


def setup(app: Sphinx) -> dict[str, bool]:
    for name in "page/page", "markup/markup":
        app.add_css_file(f"{name}.css")
    for name in "access", "fitting", "returning":
        scripts.add(app, f"page/{name}.js")
    app.connect("html-page-context", offer)
    return {"parallel_read_safe": True}
