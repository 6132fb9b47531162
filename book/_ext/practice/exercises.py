"""Exercises and a lab's steps, with their hints, checks and folded solutions.

A code cell cannot stand inside a directive, so {solution} is only a mark: all that
follows it, up to the next exercise or heading, is folded. Checks may be written there,
where they can use what the solution has computed, and are moved up to the exercise.
"""

from itertools import takewhile
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator

from ..blocks.folds import close_fold
from . import tasks
from .questions import aside, ask

logger = logging.getLogger(__name__)
LEVELS = "easy", "medium", "hard"


class solution(nodes.container):
    """Writers other than HTML treat this as the plain container that it is."""


class Exercise(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar = {"level": lambda word: directives.choice(word, LEVELS)}

    def run(self) -> list[nodes.Node]:
        kind, number = self.name, self.env.new_serialno(self.name) + 1
        level = f" ({self.options['level']})" if self.options else ""
        box = tasks.box(self, kind, f"{kind.title()} {number}{level}")
        box["ids"].insert(0, f"{kind}-{number}")
        box["classes"] = sorted({"exercise", kind})
        box += self.parse_content_to_nodes()
        return [box]


class Hint(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        words = self.parse_content_to_nodes()
        return [aside("", nodes.rubric("", "Hint"), *words, kind="hint")]


class Solution(SphinxDirective):
    option_spec: ClassVar = {"private": directives.flag}

    def run(self) -> list[nodes.Node]:
        return [solution(classes=["solution"], private="private" in self.options)]


def solution_around(node: nodes.Node | None) -> solution | None:
    while not (node is None or isinstance(node, solution)):
        node = node.parent
    return node


def is_hint(node: nodes.Node) -> bool:
    return isinstance(node, aside) and node["kind"] == "hint"


def tagged(node: nodes.Node, tag: str) -> bool:
    return isinstance(node, nodes.container) and f"tag_{tag}" in node["classes"]


def belonging(exercise: nodes.Element) -> list[nodes.Element]:
    """What follows an exercise, up to the next one or the next heading."""
    after = exercise.parent.children[exercise.parent.index(exercise) + 1 :]
    return list(
        takewhile(
            lambda node: not (tasks.is_task(node) or isinstance(node, nodes.section)),
            (node for node in after if isinstance(node, nodes.Element)),
        )
    )


def arrange(exercise: nodes.admonition, document: nodes.document) -> None:
    """Leave the exercise, the reader's cell, the hints and the solution, in order."""
    name, parent, following = exercise["name"], exercise.parent, belonging(exercise)
    marks = [node for node in following if isinstance(node, solution)]
    if len(marks) != 1 or marks[0] is following[-1]:
        raise ValueError("an exercise needs exactly one solution, which may be private")
    (mark,) = marks
    mark["exercise"] = name
    cells = [n for n in following[: following.index(mark)] if tagged(n, "answer")]
    checks = [node for node in following if tagged(node, "check")]
    if not len(checks) <= len(cells) <= 1:
        raise ValueError("a check cell needs one answer cell, before the solution")
    for cell in cells:
        cell["exercise"] = name
        del cell[1:]  # What unfinished code prints is no part of the page.
    for check in checks:
        cells[0]["check"] = next(check.findall(nodes.literal_block)).astext().strip()
        exercise["parts"].append(name)

    hints, folded = list(filter(is_hint, following)), False
    for node in following:
        if isinstance(node, ask):
            parent.remove(node)
            exercise += node
        elif node in hints or node in checks:
            parent.remove(node)
        elif folded:
            parent.remove(node)
            mark += node
        folded = folded or node is mark
    for k, asked in enumerate(exercise.findall(ask), 1):
        asked["facts"]["name"] = f"{name}-{k}"
        exercise["parts"].append(f"{name}-{k}")
    for k, hint in enumerate(hints if len(hints) > 1 else [], 1):
        hint[0] = nodes.rubric("", f"Hint {k}")
    parent.replace(mark, hints if mark["private"] else [*hints, mark])
    for node in mark.findall(nodes.Element) if mark["private"] else []:
        for label in node["names"]:
            document.nametypes.pop(label, None)


class Arrange(SphinxTransform):
    default_priority = (
        790  # Before Sphinx takes note of anything in a private solution.
    )

    def apply(self, **options: Any) -> None:
        for exercise in tasks.exercises(self.document):
            try:
                arrange(exercise, self.document)
            except ValueError as error:
                logger.warning(str(error), location=exercise)
        for asked in self.document.findall(ask):
            if "name" not in asked["facts"]:
                logger.warning("a check belongs to an exercise", location=asked)


def open_solution(self: HTML5Translator, node: solution) -> None:
    self.body.append('<details class="solution"><summary>Solution</summary>')


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("practice/practice.css")
    app.add_node(solution, html=(open_solution, close_fold))
    app.add_directive("exercise", Exercise)
    app.add_directive("step", Exercise)
    app.add_directive("hint", Hint, override=True)
    app.add_directive("solution", Solution)
    app.add_transform(Arrange)
    return {"parallel_read_safe": True}
