"""Make each block of Python able to run alone, when it is copied or run.

Each gets a mark that lists the earlier blocks and import lines that it needs, and
_static/blocks/blocks.js puts them together.
"""

import copy
import doctest
import json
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
from ..practice.exercises import in_solution
from .folds import is_folded
from .names import Block, Import, Page

logger = logging.getLogger(__name__)


class block_mark(nodes.Invisible, nodes.Element):
    """Stands before a block. Its `facts` are for the browser."""


def annotate(app: Sphinx, doctree: nodes.document) -> None:
    page = Page()
    for number, (node, kind, source) in enumerate(list(python_blocks(doctree))):
        # The build never runs a block that is only shown, so nothing can rely on it.
        reader = copy.deepcopy(page) if kind == "shown" else page
        block = reader.add(source.strip(), folded=kind == "folded")
        block.skippable, block.number = is_skippable(node), number
        refuse_hidden_needs(block, node)
        facts = {"kind": kind, "steps": joined(reader.before(block))}
        mark = block_mark(facts=facts, source=source)
        node.parent.insert(node.parent.index(node), mark)


def python_blocks(doctree: nodes.document) -> Iterator[tuple[nodes.Element, str, str]]:
    """Each block, its kind, and its code."""
    for node in doctree.findall(nodes.FixedTextElement):
        text = node.astext()
        if node.parent.get("nb_element") == "cell_code_source":
            yield node, "folded" if is_folded(node.parent.parent) else "cell", text
        elif text.startswith(">>> "):
            examples = doctest.DocTestParser().get_examples(text)
            yield node, "example", "".join(example.source for example in examples)
        elif node.get("language") == "python":
            yield node, "shown", text


def refuse_hidden_needs(block: Block, node: nodes.Element) -> None:
    faults = dict.fromkeys(block.unknown, "which no block above it binds")
    on_main_line = not (block.folded or block.skippable or in_solution(node))
    for name, origin in block.needs.items():
        if origin.folded and not block.folded:
            faults[name] = "which a folded cell binds or changes"
        elif isinstance(origin, Block) and origin.skippable and on_main_line:
            faults[name] = "which comes from a section that is safe to skip"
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
