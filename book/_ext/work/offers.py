"""Offer a reader's saved work on each page where there can be some."""

from docutils import nodes
from sphinx.application import Sphinx

from ..blocks.copying import block_mark
from ..page import scripts
from ..practice.questions import ask


def files(page: nodes.document) -> list[str]:
    can_hold_work = page.next_node(lambda node: isinstance(node, block_mark | ask))
    return ["work/offers.js"] if can_hold_work is not None else []


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("work/work.css")
    scripts.add_where(app, files)
    return {"parallel_read_safe": True}
