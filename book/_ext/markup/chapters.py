"""Links that take a chapter's number from the contents, so that none is ever typed.

{chapter}`margin` reads "Chapter 10" if the tenth chapter holds the label `margin`,
and {chapter-number}`margin` reads "10".
"""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxRole

from .. import sources

logger = logging.getLogger(__name__)
COMPUTED = "\N{OBJECT REPLACEMENT CHARACTER}"
TYPED = re.compile(rf"(?i)\bchapters?\s+({COMPUTED}(,|\s+(and|or|to))\s+)*\d+")


def chapter_link(
    page: str, label: str, number: int, wording: str = "Chapter {}"
) -> addnodes.pending_xref:
    text = wording.format(number)
    return addnodes.pending_xref(
        "",
        nodes.inline(text, text),
        refdoc=page,
        refdomain="std",
        reftype="ref",
        reftarget=label,
        refexplicit=True,
        refwarn=True,
        chapter=number,
    )


class Chapter(SphinxRole):
    def __init__(self, wording: str) -> None:
        self.wording = wording

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        label = self.text.lower()
        page = sources.labels(self.env.srcdir).get(label)
        number = sources.chapter_numbers(self.env.srcdir).get(page or "")
        if number is None:
            logger.warning(
                "no chapter in the contents holds the label %r",
                self.text,
                location=self.get_location(),
            )
            return [], []
        link = chapter_link(self.env.docname, label, number, self.wording)
        self.set_source_info(link)
        return [link], []


def typed_text(node: nodes.Node) -> str:
    """The text of a node, with a mark in place of each number from the contents."""
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, addnodes.pending_xref) and "chapter" in node:
        return re.sub(r"\d+", COMPUTED, node.astext())
    return "".join(map(typed_text, node.children))


def typed_number(node: nodes.Element) -> str | None:
    if isinstance(node, addnodes.pending_xref):  # As in [3](#log-loss).
        return text if (text := typed_text(node)).isdigit() else None
    if isinstance(node, nodes.image):
        found = TYPED.search(node.get("alt", ""))
    elif isinstance(node, nodes.TextElement) and not isinstance(node, nodes.Inline):
        found = TYPED.search(typed_text(node))
    else:
        return None
    return found[0].replace(COMPUTED, "…") if found else None


def refuse_typed_numbers(app: Sphinx, doctree: nodes.document) -> None:
    for node in doctree.findall(nodes.Element):
        if typed := typed_number(node):
            logger.warning(
                "a chapter's number is typed in %r: write {chapter}`label` or "
                '{chapter-number}`label`, or "ch. 4" for another book',
                typed,
                location=node,
            )


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_role("chapter", Chapter("Chapter {}"))
    app.add_role("chapter-number", Chapter("{}"))
    app.connect("doctree-read", refuse_typed_numbers)
    return {"parallel_read_safe": True}
