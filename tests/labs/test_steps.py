"""Each step's check, tried on right answers that are not the book's and on wrong ones.

The answers are in answers/, one file for each lab. A right one is a whole function. A
wrong one is a change to the book's solution, with words that its verdict must hold.
"""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from tests.checkout import LABS
from tests.labs.steps import altered, answered, finale, run, steps, verdict

NAMES = [lab.removeprefix("labs/") for lab in LABS]
ANSWERS = {
    lab: tomllib.loads((Path(__file__).parent / f"answers/{lab}.toml").read_text())
    for lab in NAMES
}
STEPS = [(lab, name) for lab in NAMES for name in steps(lab)]


def each(kind):
    return [
        pytest.param(lab, name, answer, id=f"{lab}-{name}-{k}")
        for lab, name in STEPS
        for k, answer in enumerate(ANSWERS[lab][name][kind])
    ]


@pytest.mark.parametrize("lab", NAMES)
def test_a_lab_has_five_to_eight_steps_and_each_is_well_tried(lab):
    assert 5 <= len(steps(lab)) <= 8
    assert list(ANSWERS[lab]) == list(steps(lab))
    for tried in ANSWERS[lab].values():
        assert len(tried["right"]) >= 2 and len(tried["wrong"]) >= 3


@pytest.mark.parametrize(("lab", "name"), STEPS)
def test_the_solution_passes_and_the_starting_code_does_not(lab, name):
    assert verdict(lab, name) == "Correct."
    said = verdict(lab, name, **{name: steps(lab)[name].start})
    assert said.startswith("Not yet. Your function returns")


@pytest.mark.parametrize(("lab", "name", "code"), each("right"))
def test_another_right_answer_passes(lab, name, code):
    assert verdict(lab, name, **{name: code}).startswith("Correct.")


@pytest.mark.parametrize(("lab", "name", "answer"), each("wrong"))
def test_a_wrong_answer_is_told_why(lab, name, answer):
    old, new, words = answer
    said = verdict(lab, name, **{name: altered(lab, name, old, new)})
    assert said.startswith("Not yet. ") and words in said.splitlines()[0], said
    assert "\nyours: " in said


def test_a_wrong_earlier_step_is_named_only_if_it_is_called():
    wrong = altered("losses", "log_softmax", "axis=1", "axis=0")
    said = verdict("losses", "perplexity", log_softmax=wrong)
    assert said.startswith("Not yet. This calls your `log_softmax`, so mend step 2")
    slip = altered("losses", "measured_slopes", "(2 * h)", "h")
    said = verdict("losses", "measured_slopes", log_softmax=wrong, measured_slopes=slip)
    assert "`2 * h` apart" in said and "log_softmax" not in said


def test_a_list_from_an_earlier_step_is_named_where_it_does_harm():
    listed = altered(
        "losses",
        "log_softmax",
        "shifted - np.log(totals)",
        "list(shifted - np.log(totals))",
    )
    said = verdict("losses", "cross_entropy", log_softmax=listed)
    assert "mend step 2" in said and "turn your list" in said


@pytest.mark.parametrize(
    ("lab", "ending"),
    [
        ("losses", "1000       nan  1000.000"),
        ("planes", "3 bits: 104 planes, 152 witnesses"),
        ("logistic-regression", "1e-04: length  8.92, margin  0.596"),
        ("network", "shuffled        100%"),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow")
def test_the_finale_works_with_a_readers_own_answers(lab, ending):
    own = {name: tried["right"][0] for name, tried in ANSWERS[lab].items()}
    names = answered(lab, **own)
    assert ending in "".join(run(cell, names) for cell in finale(lab))


def test_the_control_does_not_rest_on_its_seed():
    names = answered("network")
    run(finale("network")[0], names)
    train, accuracy, start, A, y = map(
        names.get, ["train", "accuracy", "start", "A", "y"]
    )
    new, fitted, scores = names["rings"](1000, seed=1), [], []
    for seed in range(8):
        shuffled = np.random.default_rng(seed).permutation(y)
        network = train(*start, A, shuffled, 0.1, 3000)
        fitted.append(accuracy(*network, A, shuffled))
        scores.append(accuracy(*network, *new))
    assert np.median(fitted) == 1
    assert min(scores) < 0.5 < max(scores) < 0.8
