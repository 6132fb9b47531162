from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import entroplane as ep
from entroplane.teaching.data import penguins
from tests.geometry import families
from tests.logistic.designs import oracle, small_design


def answer(X, y):
    found = ep.diagnose_separation(X, y)
    fates = [*found.coefficients, found.intercept]
    return found.kind, fates, found.perfect_rows.tolist()


@pytest.mark.parametrize(
    ("X", "y", "kind", "fates"),
    [
        ([0, 1e-9], [0, 1], "complete", "+inf -inf"),
        ([1.7e9, 1.7e9 + 1], [0, 1], "complete", "+inf -inf"),
        ([0, 1, 1e12], [0, 1, 1], "complete", "+inf -inf"),
        ([10, 11, 12, 13], [0, 0, 1, 1], "complete", "+inf -inf"),
        ([-1, 1], [0, 1], "complete", "+inf undetermined"),
        ([0, 1000, 2000, 3000], [0, 1, 0, 1], "overlap", "finite finite"),
        ([3, 5, 5, 8], [0, 0, 1, 1], "quasi-complete", "+inf -inf"),
        ([0, 0, 0, 1, 1], [0, 1, 0, 1, 1], "quasi-complete", "+inf finite"),
        ([0, 1, 2, 3], [0, 1, 1, 1], "complete", "+inf -inf"),
        ([0, 1, 2, 3, 1000], [0, 1, 0, 1, 1], "overlap", "finite finite"),
        (
            [[1, 2], [2, 4], [3, 6], [4, 8]],
            [0, 0, 1, 1],
            "complete",
            "undetermined undetermined -inf",
        ),
        (
            [[0.1, 0.9], [0.3, 0.7], [0.2, 0.8]],
            [0, 0, 1],
            "overlap",
            "undetermined undetermined undetermined",
        ),
        (
            [[0.1, 0.9], [0.3, 0.7], [0.2, 0.8], [1, 1]],
            [0, 0, 1, 1],
            "quasi-complete",
            "+inf +inf -inf",
        ),
    ],
)
def test_known_answers(X, y, kind, fates):
    assert answer(X, y)[:2] == (kind, fates.split())


def test_small_designs_match_linear_programs_in_any_units():
    seen = Counter()
    for seed in range(400):
        X, y = small_design(seed)
        kind, fates, perfect = oracle(X, y)
        assert answer(X, y) == (kind, fates, perfect), seed
        seen.update([kind, *set(fates)])

        rng = np.random.default_rng(seed)
        units = 10.0 ** rng.integers(-12, 13, X.shape[1])
        assert answer(X * units, y) == (kind, fates, perfect), seed
        # Moving the origin changes only what the intercept means.
        moved = answer(X / 10 + rng.choice([0.7, -1e3, 1.7e9], X.shape[1]), y)
        assert (moved[0], moved[1][:-1], moved[2]) == (kind, fates[:-1], perfect), seed
    assert len(seen) == 7 and min(seen.values()) >= 30


@pytest.mark.parametrize("separable", [True, False])
@pytest.mark.parametrize("family", families.FAMILIES)
def test_complete_means_separable(family, separable):
    for seed in range(2):
        X, y = family(np.random.default_rng(seed), 60, 3, separable)
        assert (answer(X, y)[0] == "complete") == ep.separability(X, y).separable


def test_a_rare_dummy_in_a_long_table():
    rng = np.random.default_rng(0)
    X, y = np.c_[rng.normal(size=5000), np.zeros(5000)], rng.random(5000) < 0.5
    X[[7, 4321], 1], y[[7, 4321]] = 1, False
    assert answer(X, y) == ("quasi-complete", ["finite", "-inf", "finite"], [7, 4321])


def test_real_data():
    birds = penguins()
    dream = birds["island"] == "Dream"
    assert answer(dream, birds["species"] == "Chinstrap") == (
        "quasi-complete",
        ["+inf", "-inf"],
        np.flatnonzero(~dream).tolist(),
    )
    X, y = datasets.load_iris(return_X_y=True)
    assert answer(X[y > 0], y[y > 0])[0] == "overlap"
    X, y = datasets.load_digits(return_X_y=True)
    assert answer(X, y == 8)[0] == "quasi-complete"


@pytest.mark.parametrize("controls", [10, 1000])
@pytest.mark.parametrize("treated", [3, 30, 300])
@pytest.mark.parametrize("risk", [0, 0.5, 1])
def test_support_for_firths_sign_in_a_two_by_two_table(controls, treated, risk):
    data, trials = ([0, 1], [0.1, risk]), [controls, treated]
    fit = ep.fit_logistic(*data, weights=trials, firth=True)
    # Here Firth's fit adds a half to each count.
    control_risk = (controls / 10 + 0.5) / (controls + 1)
    riskier = (risk * treated + 0.5) / (treated + 1) > control_risk
    expected = risk == 0.5 or riskier == (risk == 1)
    found = ep.diagnose_separation(*data, weights=trials)
    assert found.supports(fit).tolist() == [expected]


def test_a_sign_that_the_data_leave_open_has_no_support():
    X, y = [[-1, 0], [-1, 1], [1, 1], [1, 3]], [0, 0, 1, 1]
    found = ep.diagnose_separation(X, y)
    assert found.coefficients == ("+inf", "undetermined")
    assert found.supports(ep.fit_logistic(X, y, l2=1)).tolist() == [True, False]


def test_support_is_asked_only_of_a_fit_to_the_same_columns_and_labels():
    X, y = pd.DataFrame({"a": [0, 1, 2, 3], "b": [1, 0, 0, 1]}), np.array([0, 0, 1, 1])
    fit = ep.fit_logistic(X, y, l2=1)
    assert ep.diagnose_separation(X, y).supports(fit)[0]
    for other in (X[["b", "a"]], y), (X[["a"]], y), (X, y + 1), (X, [0, 1, 2, 2]):
        with pytest.raises(ValueError, match="same X and y"):
            ep.diagnose_separation(*other).supports(fit)
