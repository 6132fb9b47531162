"""Numbered exercises with folded solutions, and quick questions with folded answers.

A code cell cannot stand inside a directive, so {solution} is only a mark: all
that follows it, up to the next exercise or heading, is folded.
"""

from itertools import takewhile

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator

from ..blocks.folds import close_fold

logger = logging.getLogger(__name__)


class solution(nodes.container):
    """Writers other than HTML treat this as the plain container that it is."""


class answer(nodes.container):
    """The same for a quick question, whose answer stays beside it even in the PDF."""


class Question(SphinxDirective):
    """The first paragraph is the question, and the rest is its answer."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        asked, *rest = self.parse_content_to_nodes()
        if not rest:
            raise self.error("a question needs an answer, after an empty line")
        title, said = nodes.title("", "Quick question"), nodes.rubric("", "Answer")
        folded = answer("", said, *rest)
        return [nodes.admonition("", title, asked, folded, classes=["question"])]


class Exercise(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    has_content = True

    def run(self) -> list[nodes.Node]:
        number = self.env.new_serialno("exercise") + 1
        title, _ = self.parse_inline(f"Exercise {number}. {self.arguments[0]}")
        box = nodes.admonition(classes=["exercise"], ids=[f"exercise-{number}"])
        box += [nodes.title("", "", *title), *self.parse_content_to_nodes()]
        self.set_source_info(box)
        return [box]


class Solution(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [solution(classes=["solution"])]


def is_exercise(node: nodes.Node) -> bool:
    return isinstance(node, nodes.admonition) and "exercise" in node["classes"]


def in_solution(node: nodes.Node | None) -> bool:
    return node is not None and (isinstance(node, solution) or in_solution(node.parent))


def fold(app: Sphinx, doctree: nodes.document) -> None:
    for exercise in list(doctree.findall(is_exercise)):
        parent = exercise.parent
        following = list(
            takewhile(
                lambda node: not (is_exercise(node) or isinstance(node, nodes.section)),
                parent.children[parent.index(exercise) + 1 :],
            )
        )
        marks = [k for k, node in enumerate(following) if isinstance(node, solution)]
        if len(marks) != 1 or marks[0] == len(following) - 1:
            logger.warning("an exercise needs exactly one solution", location=exercise)
            continue
        mark, *body = following[marks[0] :]
        for node in body:
            parent.remove(node)
        if isinstance(mark, solution):
            mark.extend(body)


def open_solution(self: HTML5Translator, node: solution) -> None:
    self.body.append('<details class="solution"><summary>Solution</summary>')


def open_answer(self: HTML5Translator, node: answer) -> None:
    self.body.append(f'<details class="answer"><summary>{node[0].astext()}</summary>')
    for part in node.children[1:]:
        part.walkabout(self)
    raise nodes.SkipChildren


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("practice/practice.css")
    app.add_node(solution, html=(open_solution, close_fold))
    app.add_node(answer, html=(open_answer, close_fold))
    app.add_directive("question", Question)
    app.add_directive("exercise", Exercise)
    app.add_directive("solution", Solution)
    app.connect("doctree-read", fold)
    return {"parallel_read_safe": True}
