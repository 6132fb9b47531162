"""The {formula} directive, which sets off a main formula, and {formula-sheet}.

The sheet is gathered from the chapters, so the two cannot drift apart.
"""

import re
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from .. import sources
from .chapters import chapter_link

logger = logging.getLogger(__name__)


class formula(nodes.General, nodes.Element):
    """Holds a formula's meaning, until that is taken for the sheet."""


class sheet(nodes.General, nodes.Element):
    """Stands for the formulas until every chapter has been read."""


class Formula(SphinxDirective):
    """Its content is LaTeX. With none, it only puts a result in words on the sheet."""

    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar = {
        "name": directives.unchanged_required,
        "meaning": directives.unchanged_required,
        "derived": directives.flag,
    }

    def run(self) -> list[nodes.Node]:
        if not {"name", "meaning"} <= self.options.keys():
            raise self.error("a formula needs a name and a meaning")
        meaning, _ = self.parse_inline(self.options["meaning"])
        mark = formula(
            "", *meaning, title=self.arguments[0], label=self.options["name"]
        )
        mark["latex"] = None if "derived" in self.options else "\n".join(self.content)
        self.add_name(mark)
        self.set_source_info(mark)
        return [mark]


class FormulaSheet(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [sheet()]


def displayed(latex: str, *classes: str) -> nodes.math_block:
    return nodes.math_block(latex, latex, number=None, nowrap=False, classes=[*classes])


def outcome(cell: nodes.Node | None) -> str | None:
    """Where a checked chain of equalities begins and ends, as one equation."""
    lines = [f.astext() for f in cell.findall(nodes.math)] if cell else []
    steps = [line for line in lines if line.startswith(r"\displaystyle")]
    if not steps or any(" {}= " not in step for step in steps[1:]):
        return None
    start = steps[0].removeprefix(r"\displaystyle").partition(" {}= ")[0]
    return f"{start} = {steps[-1].partition(' {}= ')[2]}"


def set_off(app: Sphinx, doctree: nodes.document) -> None:
    noted = app.env.metadata[app.env.docname]["formulas"] = []
    for mark in list(doctree.findall(formula)):
        if (latex := mark["latex"]) is None:
            latex = outcome(mark.previous_sibling())
        if latex is None:
            logger.warning("no chain of equalities is just above", location=mark)
        meaning = nodes.paragraph("", "", *mark.children).deepcopy()
        noted.append((mark["title"], mark["label"], latex, meaning))
        shown = [displayed(latex, "main")] if latex else []
        mark.replace_self([nodes.target(), *shown])


class Gather(SphinxPostTransform):
    default_priority = 3  # Before any link is resolved.

    def run(self, **options: Any) -> None:
        for place in list(self.document.findall(sheet)):
            entries = [
                self.entry(number, *noted)
                for page, number in sources.chapter_numbers(self.env.srcdir).items()
                for noted in self.env.metadata.get(page, {}).get("formulas", [])
            ]
            place.replace_self(nodes.container("", *entries, classes=["formula-sheet"]))

    def entry(
        self, chapter: int, title: str, label: str, latex: str, meaning: nodes.paragraph
    ) -> nodes.container:
        link = chapter_link(self.env.docname, label, chapter)
        words = [part.deepcopy() for part in meaning.children]
        line = nodes.paragraph("", "", nodes.strong("", f"{title}. "), *words)
        line += [nodes.Text(" "), link]
        bare = re.sub(r"[.,](?=\s*(\\end\{aligned\})?$)", "", latex or "")
        return nodes.container("", line, *([displayed(bare)] if bare else []))


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_node(sheet)
    app.add_directive("formula", Formula)
    app.add_directive("formula-sheet", FormulaSheet)
    app.connect("doctree-read", set_off, priority=400)  # Before formulas are checked.
    app.add_post_transform(Gather)
    return {"parallel_read_safe": True}
