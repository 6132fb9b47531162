"""Link a chapter's first use of a term to the glossary, and `ep.` names to the API."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, cast

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform

from .. import sources
from ..figures.interactive import widget

LINKS = nodes.reference | addnodes.pending_xref
NOT_PROSE = nodes.literal | nodes.math | nodes.FixedTextElement | nodes.Invisible
# Figures, outputs and solutions are containers, and a reader may well pass them by.
UNLINKED = LINKS | NOT_PROSE | nodes.title | nodes.container | widget


def pattern(phrase: str) -> str:
    """A phrase or its plural, with any space, hyphen or apostrophe."""
    words = (re.escape(word).replace("'", "['’]") for word in re.split("[ -]", phrase))
    return r"[\s-]".join(words) + "s?"


def link(child: nodes.Node, domain: str, kind: str, target: str) -> nodes.Element:
    return addnodes.pending_xref(
        "", child, refdomain=domain, reftype=kind, reftarget=target, refwarn=True
    )


class LinkTerms(SphinxPostTransform):
    default_priority = 4  # Before any link is resolved.
    formats = ("html",)

    def run(self, **options: Any) -> None:
        objects = self.env.domains.standard_domain.objects
        self.waiting = {
            name for kind, name in objects if kind == "term" and self.belongs(name)
        }
        # The longest phrase wins, so "cross entropy" is never read as "entropy".
        phrases = [*self.config.glossary_other_senses, *sorted(self.waiting)]
        self.phrases = sorted(phrases, key=len, reverse=True)
        groups = "|".join(f"({pattern(phrase)})" for phrase in self.phrases)
        self.finder = re.compile(rf"(?i)(?<![\w-])(?:{groups})(?![\w-])")
        if self.waiting and self.env.docname in sources.chapter_numbers(
            self.env.srcdir
        ):
            self.visit(self.document)

    def belongs(self, term: str) -> bool:
        places = self.config.glossary_only_in.get(term.lower(), [""])
        return self.env.docname.startswith(tuple(places))

    def visit(self, parent: nodes.Element) -> None:
        children: list[nodes.Node] = []
        # Each line of the source is a text of its own, and a term may span two.
        for is_text, run in groupby(
            parent.children, lambda n: isinstance(n, nodes.Text)
        ):
            if is_text:
                children += self.linked("".join(map(str, run)))
                continue
            for child in run:
                if isinstance(child, nodes.Element) and not isinstance(child, UNLINKED):
                    self.visit(child)
                children.append(child)
        parent[:] = children

    def linked(self, text: str) -> Iterator[nodes.Node]:
        done = 0
        for found in self.finder.finditer(text):
            if (term := self.phrases[cast(int, found.lastindex) - 1]) in self.waiting:
                self.waiting.remove(term)
                yield nodes.Text(text[done : found.start()])
                words = nodes.inline("", found[0], classes=["term"])
                yield link(words, "std", "term", term)
                done = found.end()
        yield nodes.Text(text[done:])


class LinkNames(SphinxPostTransform):
    default_priority = 4

    def run(self, **options: Any) -> None:
        for code in list(self.document.findall(nodes.literal)):
            name = re.match(r"ep\.(\w+)", code.astext())
            if name and not isinstance(code.parent, LINKS | nodes.inline):
                reference = link(code.deepcopy(), "py", "obj", f"entroplane.{name[1]}")
                reference.source, reference.line = code.source, code.line
                code.parent.replace(code, reference)


class IndexOnlyPassages(SphinxTransform):
    """The index leads to where a term is taught, so the glossary adds nothing to it."""

    default_priority = 800  # Before the entries are collected.

    def apply(self, **options: Any) -> None:
        for glossary in self.document.findall(addnodes.glossary):
            for entry in list(glossary.findall(addnodes.index)):
                entry.parent.remove(entry)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("glossary_other_senses", [], "html")
    app.add_config_value("glossary_only_in", {}, "html")
    app.add_transform(IndexOnlyPassages)
    app.add_post_transform(LinkTerms)
    app.add_post_transform(LinkNames)
    return {"parallel_read_safe": True}
