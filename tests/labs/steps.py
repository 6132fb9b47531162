"""A lab's cells, from its Markdown source, and the verdict on an answer to a step."""

import contextlib
import io
import linecache
import re
from functools import cache
from textwrap import dedent
from typing import NamedTuple

from tests.chapters.source import CELL
from tests.checkout import ROOT


class Step(NamedTuple):
    start: str
    solution: str
    check: str


@cache
def cells(lab):
    return list(CELL.finditer((ROOT / f"book/labs/{lab}.md").read_text("utf-8")))


@cache
def steps(lab):
    """Each step's three cells, by the name of its function."""
    found = cells(lab)
    return {
        re.search(r"def (\w+)", start[1])[1]: Step(start[1], solution[1], check[1])
        for start, solution, check in zip(found, found[1:], found[2:], strict=False)
        if "tags: [answer]" in start[0]
    }


def finale(lab):
    """The unfolded cells after the last step."""
    last = max(k for k, cell in enumerate(cells(lab)) if "tags: [check]" in cell[0])
    return [cell[1] for cell in cells(lab)[last + 1 :] if "hide-input" not in cell[0]]


def run(code, names):
    """What some code prints."""
    title = f"<cell {hash(code)}>"
    linecache.cache[title] = len(code), None, code.splitlines(True), title
    with contextlib.redirect_stdout(printed := io.StringIO()):
        exec(compile(code, title, "exec"), names)
    return printed.getvalue()


def answered(lab, **answers):
    """The names after every step, with the book's answer where none is given."""
    names = {}
    for name, step in steps(lab).items():
        run(step.start, names)
        run(dedent(answers.get(name, step.solution)), names)
    return names


def verdict(lab, name, **answers):
    try:
        return run(steps(lab)[name].check, answered(lab, **answers)).strip()
    except AssertionError as error:
        return str(error)


def altered(lab, name, old, new):
    """The book's solution, with a mistake put into it."""
    solution = steps(lab)[name].solution
    assert old in solution
    return solution.replace(old, new)
