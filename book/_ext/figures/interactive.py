"""The {interactive} directive, which brings the figure above it to life.

Its data is an expression, evaluated in the page's kernel. The script of the same
name in _static/figures/interactive draws it. Without JavaScript, it stays still.
"""

from html import escape
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from myst_nb.core.variables import RetrievalError
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator

from ..execution.computed import kernel_text
from ..page import scripts

logger = logging.getLogger(__name__)
FOLDER = "figures/interactive"
AS_JSON = "__import__('json').dumps({}, allow_nan=False, default=lambda a: a.tolist())"


class widget(nodes.General, nodes.Element):
    """Holds the instructions and the formula that stand above the controls."""


class Interactive(SphinxDirective):
    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {"data": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        (kind,) = self.arguments
        if not (self.env.srcdir / "_static" / FOLDER / f"{kind}.js").is_file():
            raise self.error(f"there is no script for the interactive figure {kind}")
        try:
            data = kernel_text(
                self.state.document, AS_JSON.format(self.options["data"])
            )
        except RetrievalError as error:
            raise self.error(f"cannot evaluate the data: {error}") from error
        node = widget("", *self.parse_content_to_nodes(), kind=kind, data=data)
        self.set_source_info(node)
        return [node]


def attach(app: Sphinx, doctree: nodes.document) -> None:
    for node in doctree.findall(widget):
        above = node.previous_sibling()
        if above is None or not (figure := above.next_node(nodes.figure)):
            logger.warning("an interactive figure needs a still one", location=node)
        else:
            node["figure"] = figure["ids"][0]


def files(page: nodes.document) -> list[str]:
    names = [f"{node['kind']}.js" for node in page.findall(widget)]
    return [f"{FOLDER}/{name}" for name in names and ["interactive.css", *names]]


def open_widget(self: HTML5Translator, node: widget) -> None:
    data = (f'data-{key}="{escape(node[key])}"' for key in ("kind", "figure", "data"))
    self.body.append(f'<div class="interactive" hidden {" ".join(data)}>')


def close_widget(self: HTML5Translator, node: widget) -> None:
    self.body.append("</div>")


def skip(self: nodes.NodeVisitor, node: nodes.Element) -> None:
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_node(widget, html=(open_widget, close_widget), latex=(skip, None))
    app.add_directive("interactive", Interactive)
    app.connect("doctree-read", attach)
    scripts.add_where(app, files)
    return {"parallel_read_safe": True}
