"""Run a recipe from the built page, with a reader's data in place of its own."""

import ast
import contextlib
import io
from functools import cache
from types import SimpleNamespace

from tests.checkout import RECIPES
from tests.site.cells import PYTHON, parsed


def section(title):
    """The section with this heading, written as in an address."""
    (found,) = [mark for page in RECIPES for mark in parsed(page).select(f"#{title}")]
    return found if found.name == "section" else found.parent


@cache
def code(title):
    block = section(title).select(PYTHON)[0]
    return block.get_text()


def follow(title, edits=(), **data):
    """The recipe's variables, and what it `printed`.

    Each of `data` takes over after the line that first sets it. Each of `edits` is a
    piece of the code and its replacement.
    """
    source = code(title)
    for old, new in edits:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    names = {}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for line in ast.parse(source).body:
            exec(compile(ast.Module([line], []), title, "exec"), names)
            names |= {name: data.pop(name) for name in data.keys() & names.keys()}
    assert not data, f"the recipe has no {list(data)}"
    return SimpleNamespace(**names, printed=printed.getvalue())
