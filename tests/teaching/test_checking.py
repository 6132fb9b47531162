"""The checks of a reader's code: what passes, and what each kind of failure is told."""

import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from entroplane.teaching.checking import Case, Lab, Step, agree, compare
from entroplane.teaching.labs.pictures import text_map

CASES = [
    Case({"x": np.array([1.0, 3.0])}),
    Case({"x": np.array([5.0])}),
    Case({"x": np.array([-2.0])}, "Mind the sign."),
]
SLIPS = {"That doubles it.": lambda x: 2 * x}


def said(check, *arguments):
    with pytest.raises(AssertionError, match=r"^Not yet\. ") as caught:
        check(*arguments)
    return str(caught.value).removeprefix("Not yet. ")


def told(function):
    return said(compare, function, np.square, CASES, SLIPS)


@pytest.mark.parametrize(
    ("got", "expected", "same"),
    [
        ([1, Fraction(1, 2)], np.array([1.0, 0.5]), True),
        (np.float32(0.1), 0.1, True),
        ([[1.0], 2], (np.ones(1), 2.0), True),
        (math.inf, np.inf, True),
        (None, None, True),
        (None, np.nan, False),
        ([1.0], 1.0, False),
        (1.001, 1.0, False),
        (-math.inf, np.inf, False),
        ([[1], [1, 2]], np.ones(2), False),
        (KeyError(), ValueError(), False),
    ],
)
def test_results_agree_however_they_are_held(got, expected, same):
    assert agree(got, expected) == same


def test_a_right_function_passes(capsys):
    compare(lambda x: [each**2 for each in x], np.square, CASES, SLIPS)
    assert capsys.readouterr().out == "Correct.\n"


def test_a_failure_shows_the_first_call_that_went_wrong():
    assert told(lambda x: x + x).splitlines() == [
        "That doubles it.",
        "x = [1., 3.]",
        "expected: [1., 9.]",
        "yours: [2., 6.]",
    ]


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x * abs(x), "Mind the sign."),
        (lambda x: 2 * abs(x), "That doubles it."),  # Two mistakes at once.
        (lambda x: x**3, "another result"),
        (lambda x: None, "nothing yet"),
        (lambda x: None if x[0] < 0 else x * x, "`None` for this call. Mind the sign."),
        (lambda x: x @ x, "shape (2,), and yours is one number"),
        (lambda x: (each**2 for each in x), "one array of numbers"),
        (lambda x: [math.sqrt(each) ** 4 for each in x], "an error. Mind the sign."),
        (lambda x: np.square(x, out=x), "changes its argument `x`"),
    ],
)
def test_each_kind_of_fault_has_its_words(function, words):
    assert words in told(function).splitlines()[0]
    assert CASES[0].arguments["x"].tolist() == [1, 3]


@pytest.mark.parametrize("twin", [lambda x: x + x, np.square])
def test_a_slip_that_no_case_tells_apart_is_the_authors_error(twin):
    with pytest.raises(ValueError, match="Another"):
        compare(np.square, np.square, CASES, SLIPS | {"Another.": twin})


def test_a_judge_accepts_any_right_answer_and_sees_only_well_formed_ones():
    def judge(root, x):
        return None if agree(root**2, x) else "Its square is not `x`."

    task = np.sqrt, CASES[:2], {}, judge
    compare(lambda x: [-math.sqrt(each) for each in x], *task)
    lines = said(compare, abs, *task).splitlines()
    assert lines[0] == "Its square is not `x`." and lines[2].startswith("one answer:")
    assert "shape" in said(compare, sum, *task)


LAB = Lab(
    square=Step(np.square, CASES, SLIPS, advice="Multiply."),
    fourth=Step(lambda x: x**4, CASES, {}),
)


def defined(code):
    exec(code, names := {})
    return names


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n  pass",
        "while True:\n  try: x = x + 1\n  except Exception: pass",
    ],
)
def test_a_function_that_never_ends_is_stopped(body):
    tracer, square = sys.gettrace(), defined(f"def square(x):\n {body}")["square"]
    assert "was stopped" in said(LAB, "square", square)
    assert sys.gettrace() is tracer


def test_an_earlier_step_is_blamed_only_if_it_is_wrong_and_was_called():
    def blamed(square, fourth):
        names = defined(f"square = lambda x: {square}\nfourth = lambda x: {fourth}")
        return said(LAB, "fourth", names["fourth"])

    words = blamed("x + x", "square(square(x))")
    assert "your `square`, so mend step 1" in words and "That doubles it." in words
    assert "square" not in blamed("x + x", "x**3") + blamed("x * x", "square(x)")


def test_a_lab_gives_advice_and_the_line_of_an_error():
    def square(x):
        return x.squared()

    lines = said(LAB, "square", square).splitlines()
    assert lines[0] == "Your function stopped with an error. Multiply."
    assert lines[-1].strip() == "in the line: return x.squared()"
    assert "must be a function" in said(LAB, "square", 9.0)


def test_a_list_passes_with_a_word_about_later_steps(capsys):
    LAB("square", lambda x: x * x)
    LAB("square", lambda x: list(x * x))
    plain, remarked = capsys.readouterr().out.splitlines()
    assert plain == "Correct." and remarked.startswith("Correct. Later steps")


def test_a_text_map_has_up_at_the_top_and_each_sample_in_its_place():
    X = [[-1, -1], [1, 1]]
    rows = text_map(lambda points: points[:, 1] - 0.1, X, [-1, 1]).splitlines()[1:-1]
    assert set(rows[0]) == {"|", "."} and set(rows[-1]) == {"|", " "}
    assert rows[1].index("A") > len(rows[1]) / 2 > rows[-2].index("o")
    with pytest.raises(ValueError, match="two columns"):
        text_map(sum, [[1, 2, 3]], [1])


def test_the_labs_load_only_numpy():
    code = (
        "import sys; from entroplane.teaching.labs import losses, planes, network, "
        "logistic_regression, pictures; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded and not {"scipy", "pandas", "matplotlib"} & set(loaded)
