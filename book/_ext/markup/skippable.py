"""The {skippable} directive, which marks its whole section as safe to skip."""

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

logger = logging.getLogger(__name__)
KINDS = "proof", "side road"


class Skippable(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        words = f"A {directives.choice(self.arguments[0], KINDS)}: safe to skip."
        mark = nodes.paragraph("", "", nodes.emphasis("", words), classes=["skip-mark"])
        self.set_source_info(mark)
        return [mark]


def is_skippable(node: nodes.Node | None) -> bool:
    """Whether a node lies in a section that is safe to skip."""
    while isinstance(node, nodes.Element):
        if "skippable" in node["classes"]:
            return True
        node = node.parent
    return False


def marks(doctree: nodes.document) -> list[nodes.paragraph]:
    return [p for p in doctree.findall(nodes.paragraph) if "skip-mark" in p["classes"]]


def mark_sections(app: Sphinx, doctree: nodes.document) -> None:
    for mark in marks(doctree):
        section = mark.parent
        above = section.children[: section.index(mark)]
        if section.parent is doctree or not all(
            isinstance(node, nodes.title | nodes.Invisible) for node in above
        ):
            logger.warning("{skippable} belongs under a heading", location=mark)
        section["classes"].append("skippable")


def link_past(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Lead from each mark to the next section of the main line."""
    if app.builder.format != "html":
        return
    sections = list(doctree.findall(nodes.section))
    for mark in marks(doctree):
        later = sections[[id(s) for s in sections].index(id(mark.parent)) :]
        if goal := next((s for s in later if not is_skippable(s)), None):
            link = nodes.reference("", "Skip it", refid=goal["ids"][0], internal=True)
            mark += [nodes.Text(" "), link]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("skippable", Skippable)
    app.connect("doctree-read", mark_sections, priority=400)
    app.connect("doctree-resolved", link_past)
    return {"parallel_read_safe": True}
