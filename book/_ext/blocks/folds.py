"""Folded code is one line that says what it holds.

A figure's is always offered. The others wait for the switch in _static/blocks/folds.js.
"""

from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from sphinx.application import Sphinx
from sphinx.util.docutils import is_node_registered
from sphinx.writers.html5 import HTML5Translator

from .. import patches
from ..page import scripts


def is_folded(cell: nodes.Element) -> bool:
    return "tag_hide-input" in cell["classes"]


def label(cell: nodes.Element) -> tuple[str, str]:
    """The class of a fold, and its words."""
    inside = list(cell.findall(nodes.Element))
    if any(isinstance(node, nodes.figure) for node in inside):
        return "of-figure", "The figure's code"
    if any('class="derivation"' in raw.astext() for raw in cell.findall(nodes.raw)):
        return "check", "The derivation's code"
    if any("cell_output" in node["classes"] for node in inside):
        return "check", "The code for this result"
    code = next(cell.findall(nodes.literal_block)).astext()
    return "check", "A check" if "assert" in code else "Supporting code"


def open_fold(self: HTML5Translator, node: nodes.Element) -> None:
    kind, words = label(node.parent)
    self.body.append(f'<details class="code {kind}"><summary>{words}</summary>')


def close_fold(self: HTML5Translator, node: nodes.Element) -> None:
    self.body.append("</details>")


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("myst_nb")
    patches.require(is_node_registered(HideCodeCellNode), "myst-nb's folds")
    app.add_node(HideCodeCellNode, override=True, html=(open_fold, close_fold))
    scripts.add(app, "blocks/folds.js", loading_method=None)
    return {"parallel_read_safe": True}
