"""Which blocks get a Run button. The running itself is in _static/run."""

import ast
import sys

from docutils import nodes
from sphinx.application import Sphinx

from ..blocks.copying import block_mark
from ..page import scripts
from .wheels import OURS


def imported(source: str) -> set[str]:
    """The libraries that some code imports."""
    modules = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module or "")
    return {module.partition(".")[0] for module in modules}


def note_what_is_lacking(app: Sphinx, doctree: nodes.document) -> None:
    config, marks = app.config, list(doctree.findall(block_mark))
    at_hand = {OURS, *config.pyodide_imports, *config.pyodide_wheels}
    for mark in marks:
        steps = mark["facts"]["steps"]
        earlier = [s if isinstance(s, str) else marks[s]["source"] for s in steps]
        needed = imported("\n".join([*earlier, mark["source"]]))
        if lacking := sorted(needed - at_hand - sys.stdlib_module_names):
            mark["facts"]["lacks"] = [config.library_names.get(n, n) for n in lacking]


def files(page: nodes.document) -> list[str]:
    return ["run/run.css", "run/buttons.js"] if page.next_node(block_mark) else []


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("pyodide_imports", [], "env")
    app.add_config_value("library_names", {}, "env")
    app.connect("doctree-read", note_what_is_lacking, priority=700)
    scripts.add_where(app, files)
    return {"parallel_read_safe": True}
