"""Questions that answer back: {question} in the main line, and {check} in an exercise.

Both hold a list whose items begin with a Python expression, which the page's kernel
evaluates. Numbers make a question that is typed: the first is right, and the others are
slips. Booleans make a choice. _static/practice/questions.js gives the verdicts.
"""

import ast
import json
import math
from html import escape
from itertools import combinations

from docutils import nodes
from myst_nb.core.variables import RetrievalError
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator

from ..blocks.folds import close_fold
from ..execution.computed import kernel_text
from ..figures.interactive import skip
from ..markup.one_line import plain
from ..page import scripts
from . import tasks

AS_JSON = "__import__('json').dumps([{}], default=lambda number: number.tolist())"


class ask(nodes.container):
    """What is asked, any choices, and the replies. Its `facts` are for the browser."""


class replies(nodes.Invisible, nodes.Element):
    """One child for each item of the list, out of sight until it is earned."""


class aside(nodes.container):
    """Folded under the words of its first child, as an answer or a hint is."""


def take_expression(item: nodes.Element) -> str:
    code = item.next_node(nodes.literal)
    if code is None or not item.astext().startswith(code.astext()):
        raise ValueError("each item must begin with a Python expression, in backticks")
    code.parent.remove(code)
    return code.astext()


def judged(values: list, expressions: list[str]) -> dict:
    """Which item is right, and for a typed answer the value of each."""
    facts: dict = {"right": 0}
    if all(isinstance(value, bool) for value in values):
        if sum(values) != 1 or len(values) < 2:
            raise ValueError(f"exactly one choice must be true, and not {values}")
        facts["right"] = values.index(True)
    elif all(type(value) in (int, float) and not math.isnan(value) for value in values):
        for one, other in combinations(values, 2):
            if math.isclose(one, other, rel_tol=1e-3, abs_tol=1e-15):
                raise ValueError(f"{one} and {other} are too close to tell apart")
        facts["values"] = [json.dumps(float(f"{value:.12g}")) for value in values]
    else:
        raise ValueError(f"the items must be all numbers or all booleans: {values}")
    parts = ast.walk(ast.parse(expressions[facts["right"]]))
    if not any(isinstance(part, ast.Name | ast.BinOp) for part in parts):
        raise ValueError("the right answer must be computed, and not typed")
    return facts


class Check(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        asked, rest = self.parts()
        if rest:
            raise self.error("a check ends with its list")
        return [asked]

    def parts(self) -> tuple[ask, list[nodes.Node]]:
        """The question with its list, and whatever follows the list."""
        parts = self.parse_content_to_nodes()
        lists = [part for part in parts[1:] if isinstance(part, nodes.bullet_list)]
        if not lists:
            raise self.error("a question needs its words, and then a list of answers")
        place = parts.index(lists[0])
        try:
            return self.asking(parts[:place], lists[0]), parts[place + 1 :]
        except (ValueError, RetrievalError) as error:
            raise self.error(str(error)) from error

    def asking(self, words: list[nodes.Node], listed: nodes.bullet_list) -> ask:
        items = [item for item in listed.children if isinstance(item, nodes.Element)]
        expressions = [take_expression(item) for item in items]
        every = AS_JSON.format(", ".join(f"({each})" for each in expressions))
        facts = judged(json.loads(kernel_text(self.state.document, every)), expressions)
        node = ask("", nodes.container("", *words, classes=["asked"]), facts=facts)
        if "values" in facts:
            said = [item.children for item in items]
        else:  # A choice's reply is the one item of a list inside it.
            inner = [item.pop().children if len(item) > 1 else [] for item in items]
            said = [list(each[0].children) if each else [] for each in inner]
            facts["choices"] = [" ".join(plain(item).split()) for item in items]
            node += listed
        node += replies("", *(nodes.container("", *reply) for reply in said))
        for k, reply in enumerate(node[-1].children):
            if k != facts["right"] and not reply.astext().strip():
                raise ValueError(f"the wrong answer {expressions[k]} needs a reply")
        self.set_source_info(node)
        return node


class Question(Check):
    """What follows the list is the folded answer."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        asked, rest = self.parts()
        if not rest:
            raise self.error("a question needs an answer in words, after its list")
        box = tasks.box(self, "question", "Quick question")
        asked["facts"]["name"] = box["name"]
        box["parts"] = [box["name"]]
        box += [asked, aside("", nodes.rubric("", "Answer"), *rest, kind="answer")]
        return [box]


def open_ask(self: HTML5Translator, node: ask) -> None:
    facts = escape(json.dumps(node["facts"]))
    self.body.append(f'<div class="ask" data-facts="{facts}">')


def open_replies(self: HTML5Translator, node: replies) -> None:
    self.body.append('<div class="replies" hidden>')


def close(self: HTML5Translator, node: nodes.Element) -> None:
    self.body.append("</div>")


def open_aside(self: HTML5Translator, node: aside) -> None:
    words = escape(node[0].astext())
    self.body.append(f'<details class="{node["kind"]}"><summary>{words}</summary>')
    for part in node.children[1:]:
        part.walkabout(self)
    raise nodes.SkipChildren


def files(page: nodes.document) -> list[str]:
    return ["practice/questions.js"] if page.next_node(ask) else []


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_node(ask, html=(open_ask, close))
    app.add_node(replies, html=(open_replies, close), latex=(skip, None))
    app.add_node(aside, html=(open_aside, close_fold))
    app.add_directive("question", Question)
    app.add_directive("check", Check)
    scripts.add_where(app, files)
    return {"parallel_read_safe": True}
