"""Make each block of Python able to run alone, when it is copied or run.

Each gets a mark that lists the earlier blocks and import lines that it needs, and
_static/blocks/blocks.js puts them together.
"""

import copy
import doctest
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import groupby

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from ..figures.interactive import skip
from ..markup.skippable import is_skippable
from ..page import scripts
from ..practice.exercises import solution_around
from ..practice.tasks import is_lab
from .folds import is_folded
from .names import Block, Import, Page

logger = logging.getLogger(__name__)


class block_mark(nodes.Invisible, nodes.Element):
    """Stands before a block. Its `facts` are for the browser."""


def annotate(app: Sphinx, doctree: nodes.document) -> None:
    page, seen, lab = Page(), Counter[str](), is_lab(doctree)
    for number, (node, kind, source) in enumerate(list(python_blocks(doctree))):
        # The build never runs a block that is only shown, so nothing can rely on it.
        reader = copy.deepcopy(page) if kind == "shown" else page
        block = reader.add(source.strip(), folded=kind == "folded")
        block.skippable, block.number = is_skippable(node), number
        cell, around = node.parent.parent, solution_around(node)
        # In a lab, what follows a step builds on it.
        block.in_exercise = not lab and (kind == "answer" or around is not None)
        refuse_hidden_needs(block, node)

        # Saved work finds its block by this name, wherever the block has moved.
        name = f"code-{hashlib.sha256(block.source.encode()).hexdigest()[:12]}"
        seen[name] += 1
        facts = {"kind": kind, "steps": joined(reader.before(block))}
        facts["name"] = cell["exercise"] if kind == "answer" else f"{name}-{seen[name]}"
        mark = block_mark(facts=facts, source=source, check_steps=[])
        if around is not None:
            facts["solves"] = around["exercise"]
        if kind == "answer" and "check" in cell:
            checker = copy.deepcopy(page)
            check = checker.add(cell["check"])
            check.in_exercise = block.in_exercise
            refuse_hidden_needs(check, node, own=number)
            facts["check"] = cell["check"]
            mark["check_steps"] = joined(checker.before(check))
        node.parent.insert(node.parent.index(node), mark)


def python_blocks(doctree: nodes.document) -> Iterator[tuple[nodes.Element, str, str]]:
    """Each block, its kind, and its code."""
    for node in doctree.findall(nodes.FixedTextElement):
        text, cell = node.astext(), node.parent.parent
        if node.parent.get("nb_element") == "cell_code_source":
            kind = "answer" if "exercise" in cell else "cell"
            yield node, "folded" if is_folded(cell) else kind, text
        elif text.startswith(">>> "):
            examples = doctest.DocTestParser().get_examples(text)
            yield node, "example", "".join(example.source for example in examples)
        elif node.get("language") == "python":
            yield node, "shown", text


def refuse_hidden_needs(block: Block, node: nodes.Element, own: int = -1) -> None:
    faults = dict.fromkeys(block.unknown, "which no block above it binds")
    on_main_line = not (block.folded or block.skippable or block.in_exercise)
    for name, origin in block.needs.items():
        if origin.folded and not block.folded:
            faults[name] = "which a folded cell binds or changes"
        elif not isinstance(origin, Block) or origin.number == own:
            continue
        elif origin.skippable and on_main_line:
            faults[name] = "which comes from a section that is safe to skip"
        elif origin.in_exercise and not (block.folded or solution_around(node)):
            faults[name] = "which an earlier exercise binds or changes"
    for name, fault in sorted(faults.items()):
        logger.warning(
            "a block needs %r, %s",
            name,
            fault,
            location=node,
            type="book",
            subtype="copying",
        )


def joined(steps: list[Block | Import]) -> list[int | str]:
    """A block as its number on the page, and a run of imports as its lines."""
    parts: list[int | str] = []
    for are_imports, run in groupby(steps, lambda step: isinstance(step, Import)):
        each = [s.line if isinstance(s, Import) else s.number for s in run]
        parts += ["\n".join(map(str, each))] if are_imports else each
    return parts


def write_mark(self: HTML5Translator, node: block_mark) -> None:
    facts = escape(json.dumps(node["facts"]))
    self.body.append(f'<span class="block-mark" hidden data-facts="{facts}"></span>')
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_node(block_mark, html=(write_mark, None), latex=(skip, None))
    app.add_css_file("blocks/blocks.css")
    scripts.add(app, "blocks/blocks.js")
    app.connect("doctree-read", annotate, priority=600)  # Once solutions are folded.
    return {"parallel_read_safe": True}
