"""Run one block of a page, after the earlier code that it needs.

This runs in the reader's browser, beside a copy of _ext/blocks/names.py.
"""

import ast
import base64
import contextlib
import importlib
import io
import json
import linecache
import os
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from typing import Any

from names import PLOTS, STYLE, Block, Import, Page

MOST_CHARACTERS, MOST_FIGURES = 20_000, 10
Tell = Callable[[str, str], None]
Cell = dict[str, str]  # Its kind, its code, and the original before any edit.


class Output(io.TextIOBase):
    """Hands text to the page as it is printed, up to the limit."""

    def __init__(self, tell: Tell) -> None:
        self.send, self.room = tell, MOST_CHARACTERS

    def write(self, text: str) -> int:
        if self.room >= 0 and text:
            self.send("text", text[: self.room])
            self.room -= len(text)
            if self.room < 0:
                self.send("text", f"\n[Cut at {MOST_CHARACTERS:,} characters.]\n")
        return len(text)


class NoKeyboard(io.TextIOBase):
    def read(self, size: int | None = -1) -> str:
        raise RuntimeError("Code on this page cannot ask for input. Type the value in.")

    readline = read  # type: ignore[assignment]


def needed(block: Cell, earlier: list[Cell]) -> list[int | str]:
    """What to run first, going by names: the places of blocks, and lines of imports."""
    page = Page()
    page.add(f"{PLOTS}\n{STYLE}")

    def add(cell: Cell) -> Block:
        try:
            compile(cell["code"], "", "exec")
        except (SyntaxError, ValueError):  # It is reported if it comes to be run.
            return page.add(cell["original"])
        return page.add(cell["code"])

    places = {add(cell): k for k, cell in enumerate(earlier)}
    steps = page.before(add(block))
    return [step.line if isinstance(step, Import) else places[step] for step in steps]


def execute(code: str, title: str, names: dict[str, Any], shown: slice) -> None:
    """Run some code, and print the values of the statements that are `shown`."""
    linecache.cache[title] = len(code), None, code.splitlines(True), title
    statements = ast.parse(code, title).body
    for statement in statements:
        if statement in statements[shown] and isinstance(statement, ast.Expr):
            exec(compile(ast.Interactive([statement]), title, "single"), names)
        else:
            exec(compile(ast.Module([statement], []), title, "exec"), names)


def take_figures(most: int) -> list[str]:
    """Close the open figures, and return the first few as PNG in base 64."""
    pictures = []
    if plt := sys.modules.get("matplotlib.pyplot"):
        for number in plt.get_fignums()[:most]:
            plt.figure(number).savefig(png := io.BytesIO(), format="png", dpi=110)
            pictures.append(base64.b64encode(png.getvalue()).decode())
        plt.close("all")
    return pictures


def report(error: BaseException, tell: Tell) -> None:
    """Tell a traceback that starts at the reader's own code, and where it ends."""
    trace = traceback.TracebackException.from_exception(error)
    while trace.stack and not re.match(
        "<(this|earlier) block", trace.stack[0].filename
    ):
        del trace.stack[0]
    text = "".join(trace.format())
    tell("error", text[-MOST_CHARACTERS:])
    blocks = re.findall(r'File "<(?:this block|earlier block (\d+))>"', text)
    if blocks and blocks[-1]:
        tell("blame", str(int(blocks[-1]) - 1))


def verdict(check: str, names: dict[str, Any]) -> str:
    """A check fails by an assertion, whose message says why. It may print a remark."""
    printed = io.StringIO()
    try:
        with warnings.catch_warnings(action="ignore"), printing_to(printed):
            execute(check, "<the check>", names, slice(0))
    except AssertionError as error:
        return f"Not yet. {str(error).removeprefix('Not yet. ')}"
    except NameError as error:
        return f"Not yet. The check needs the name `{error.name}`, so keep that name."
    last = printed.getvalue().strip().rpartition("\n")[2]
    return last if last.startswith("Correct. ") else "Correct."


def forget_readers_modules() -> None:
    """A file of Python may have been given again, with other text."""
    sys.dont_write_bytecode = True
    for name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("__file__") == os.path.abspath(
            f"{name}.py"
        ):
            del sys.modules[name]
    importlib.invalidate_caches()


def run(job: str, tell: Tell, can_fetch: Callable[[str], bool]) -> str | None:
    """Run a block. If it needs a module that can be fetched, return that name."""
    block, earlier, check = map(json.loads(job).get, ("block", "earlier", "check"))
    names = {"__name__": "__main__"}
    # An example in the reference shows every value, and a cell only its last.
    shown = slice(None) if block["kind"] == "example" else slice(-1, None)
    steps = needed(block | {"code": f"{block['code']}\n{check or ''}"}, earlier)
    tell("running", json.dumps([step for step in steps if isinstance(step, int)]))
    forget_readers_modules()
    try:
        with warnings.catch_warnings(action="ignore"), printing_to(io.StringIO()):
            for step in steps:
                if isinstance(step, str):
                    execute(step, "<imports>", names, slice(0))
                else:
                    title = f"<earlier block {step + 1}>"
                    execute(earlier[step]["code"], title, names, slice(0))
            take_figures(0)
        with warnings.catch_warnings(action="default"), printing_to(Output(tell)):
            warnings.filterwarnings("ignore", "FigureCanvasAgg")  # There is no screen.
            execute(block["code"], "<this block>", names, shown)
            for picture in take_figures(MOST_FIGURES):
                tell("figure", picture)
        if check:
            tell("verdict", verdict(check, names)[:MOST_CHARACTERS])
    except BaseException as error:
        if missing := next(filter(can_fetch, missing_modules(error)), None):
            return missing
        report(error, tell)
        if check:
            tell("verdict", "Not yet. The code stopped with the error below.")
    return None


def missing_modules(error: BaseException | None) -> list[str]:
    """What was not found. A library may wrap that in an error of its own."""
    if error is None:
        return []
    name = error.name if isinstance(error, ModuleNotFoundError) else None
    return [name.partition(".")[0]] if name else missing_modules(error.__context__)


def printing_to(stream: Any) -> contextlib.ExitStack:
    stack = contextlib.ExitStack()
    stack.enter_context(contextlib.redirect_stdout(stream))
    stack.enter_context(contextlib.redirect_stderr(stream))
    stack.callback(setattr, sys, "stdin", sys.stdin)
    sys.stdin = NoKeyboard()
    return stack
