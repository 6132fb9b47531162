"""The analysis behind the copy buttons: which earlier code does a block need?"""

import pytest

from book._ext.blocks.names import PLOTS, STYLE, Import, Page

PLT = "import matplotlib.pyplot as plt"
RNG = "import numpy as np\nrng = np.random.default_rng(0)"


def brought(*sources):
    """What the last block brings: the numbers of blocks, and import lines."""
    page = Page()
    *_, last = [page.add(source) for source in sources]
    assert not last.unknown
    return [
        step.line if isinstance(step, Import) else page.blocks.index(step)
        for step in page.before(last)
    ]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["x = 1", "x = 2\nprint(x)"], []),
        (["x = 1", "x = 2", "y = 3", "print(x)"], [1]),
        (["x = 1", "y = x", "z = 0", "y"], [0, 1]),
        (["x = 1", "x = x + 1", "x += 1", "x"], [0, 1, 2]),
        (
            ["import os.path, re as r\nx = 1", "r, os"],
            ["import os.path", "import re as r"],
        ),
        (["from math import e, pi\nx = 1", "pi"], ["from math import pi"]),
        (["import math\nx = 1", "math.sin(x)"], [0]),
        (["sum = 1", "sum"], [0]),
        ([f"{PLT}\n{PLOTS}\n{STYLE}", "plt.plot()"], [PLT, PLOTS, STYLE]),
        ([f"{PLT}\n{PLOTS}\n{STYLE}\nx = 1", "plt.plot(x)"], [0]),
        # Scopes.
        (["k = 1", "[k for k in range(3)]"], []),
        (["k = 1", "[k for k in range(3)]", "k"], [0]),
        (["n = 1", "[n * k for k in range(3)]"], [0]),
        (["x = 1", "def f(x):\n    return x"], []),
        (["x = 1", "class C:\n    x = 2\n    y = x"], []),
        (["x = 1", "f'{x}'"], [0]),
        # A function reads its globals when it is called.
        (["x = 1", "def f():\n    return x"], [0]),
        (["x = 1", "def f():\n    return x", "x = 2", "f()"], [0, 1, 2]),
        (["def f():\n    return g()", "def g():\n    return 1", "f()"], [0, 1]),
        (["def f():\n    return x", "x = 1", "f = len", "f([])"], [2]),
        # Changes in place.
        (["x = [0]", "x[0] = 1", "print(x)", "x"], [0, 1]),
        (["x = []", "for k in 1, 2:\n    x.append(k)", "x"], [0, 1]),
        (["import os", "os.getcwd()", "os"], ["import os"]),
        ([RNG, "a = rng.normal()", "rng.normal()"], [0, 1]),
    ],
)
def test_what_a_block_brings(sources, expected):
    assert brought(*sources) == expected


@pytest.mark.parametrize(
    ("shown", "folded", "is_hidden"),
    [
        ("x = [0]", "x = [1]", True),
        ("x = [0]", "x[0] = 1", True),
        ("x = [0]", "x.append(1)\nprint(x)", True),
        ("x = [0]", "for x in [1]:\n    pass", True),
        ("x = [0]", "assert all(x for x in [1]) and x", False),
        ("import math as x", "import math as x", False),
        ("import math as x", "import cmath as x", True),
    ],
)
def test_a_fold_hides_what_it_binds_or_changes(shown, folded, is_hidden):
    page = Page()
    page.add(shown)
    page.add(folded, folded=True)
    assert page.add("print(x)").needs["x"].folded == is_hidden


def test_a_name_that_nothing_binds():
    assert Page().add("def f(a):\n    return len(a) + b\nf(c)").unknown == {"b", "c"}
