"""Whether a softmax regression has a finite answer."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn import datasets

import entroplane as ep
from entroplane import _results
from entroplane._logistic import diagnosis
from tests.geometry.oracles import combines_to, kesler_row, perfect_contests, table


def answer(X, y, **options):
    found = ep.diagnose_separation(X, y, **options)
    fates = np.column_stack([found.coefficients, found.intercept]).tolist()
    return found.kind, fates, found.perfect_rows.tolist()


def exact_answer(X, y):
    """In fractions. A parameter can rise unless a combination of the rows says no."""
    classes, own = np.unique(y, return_inverse=True)
    rows = [
        kesler_row(point, k, rival, len(classes))[X.shape[1] + 1 :]
        for point, k in zip(table(X), own, strict=True)
        for rival in range(len(classes))
        if rival != k
    ]
    won = np.reshape(perfect_contests(rows), (len(X), -1))
    names = ["finite", "+inf", "-inf", "undetermined"]
    fates = [
        names[(not combines_to(rows, -axis)) + 2 * (not combines_to(rows, axis))]
        for axis in np.eye(len(rows[0]), dtype=int)
    ]
    kind = "complete" if won.all() else "quasi-complete" if won.any() else "overlap"
    fates = np.reshape(fates, (len(classes) - 1, -1)).tolist()
    return kind, fates, np.flatnonzero(won.all(axis=1)).tolist()


def test_an_empty_cell():
    fates = [["finite", "finite"], ["-inf", "finite"]]
    assert answer([0, 0, 0, 1, 1], list("abcab")) == ("quasi-complete", fates, [])
    assert answer([0, 0, 0, 1, 1, 1], list("abcabc"))[0] == "overlap"
    weighted = answer([0, 0, 0, 1, 1, 1], list("abcabc"), weights=[2, 1, 5, 1, 3, 0])
    assert weighted == ("quasi-complete", fates, [])
    assert "diagnose_separation" in repr(
        ep.multiclass_separability([0, 0, 0, 1, 1], list("abcab"))
    )


def test_separation_that_one_against_the_rest_cannot_see():
    X = [(0, 0)] * 3 + [(-1, -5), (-5, -1), (1, -5), (5, 4), (-5, 1), (4, 5)]
    y = np.array(list("abcaabbcc"))
    assert answer(X, y)[::2] == ("quasi-complete", [3, 4, 5, 6, 7, 8])
    assert {ep.diagnose_separation(X, y == label).kind for label in y} == {"overlap"}


def test_small_grids_have_the_exact_answer_in_any_units():
    seen = Counter()
    for seed in range(60):
        rng = np.random.default_rng(seed)
        X = rng.integers(-1, 3, (rng.integers(4, 11), rng.integers(1, 3)))
        y = np.append([0, 1, 2], rng.integers(0, 3 + (seed % 4 == 0), len(X) - 3))
        kind, fates, perfect = exact_answer(X, y)
        seen.update([kind, *set(np.ravel(fates))])
        units = 10.0 ** rng.integers(-12, 13, X.shape[1])
        for moved in X, X * units, np.float32(X / 10):
            assert answer(moved, y) == (kind, fates, perfect), seed
        found = answer(X / 10 + rng.choice([0.7, -1e3, 1.7e9], X.shape[1]), y)
        assert found[::2] == (kind, perfect), seed
        assert [row[:-1] for row in found[1]] == [row[:-1] for row in fates], seed
        found = answer(np.c_[X, np.ones(len(X))], y, fit_intercept=False)
        assert found == (kind, [[*row, "finite"] for row in fates], perfect), seed
    assert len(seen) == 7 and min(seen.values()) >= 3


def test_real_data():
    X, y = datasets.load_iris(return_X_y=True)
    assert answer(X, y)[::2] == ("quasi-complete", list(range(50)))
    assert answer(*datasets.load_wine(return_X_y=True))[0] == "complete"


def test_a_long_table_with_a_rare_category():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"age": rng.normal(size=3000), "rare": 0})
    y = pd.Categorical.from_codes(rng.integers(3, size=3000), ["low", "mid", "high"])
    assert answer(X[["age"]], y) == ("overlap", [["finite"] * 2] * 2, [])
    X.loc[np.flatnonzero(y == "high")[1:4], "rare"] = 1
    found = ep.diagnose_separation(X, y)
    assert found.classes == ("low", "mid", "high")
    assert found.perfect_rows.tolist() == np.flatnonzero(X.rare).tolist()
    assert "Class 'high' against 'low':\n  Going to +inf: rare." in repr(found)


def test_oversize_input_is_refused():
    with pytest.raises(ValueError, match="check that y holds labels"):
        ep.diagnose_separation(np.ones(500), np.arange(500) / 7)
    with pytest.raises(ValueError, match="too large to diagnose"):
        X = np.random.default_rng(0).normal(size=(5000, 40))
        ep.diagnose_separation(X, np.arange(5000) % 50)


@pytest.mark.parametrize("kind", ["1% level", "rarer level", "every level", "steep"])
def test_a_table_too_large_to_hold_is_settled_by_a_sample(kind):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100_000, 10)), rng.integers(5, size=100_000)
    rare = 0.001 if kind == "rarer level" else 0.01
    level = rng.choice(4, len(X), p=[0.5, 0.3, 0.2 - rare, rare])
    if kind == "steep":  # So few rows cross over that the first sample is separated.
        y = np.digitize(X[:, 0] + rng.normal(0, 0.02, len(X)), [-1, -0.3, 0.3, 1])
    X = np.c_[X, np.eye(4)[level][:, kind != "every level" :]]
    found = ep.diagnose_separation(X, y)
    assert found.kind == "overlap"
    last = ["undetermined"] * 4 if kind == "every level" else ["finite"] * 3
    assert found.coefficients == (("finite",) * 10 + tuple(last),) * 4


def test_a_sample_never_hides_a_rare_separation(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(4000, 3)), rng.integers(3, size=4000)
    X[:, 1] = X[:, 0]
    X[1234, 1] += 0.01  # No extreme, and the only row off the others' plane.
    assert answer(X, y)[::2] == ("quasi-complete", [1234])
    monkeypatch.setattr(diagnosis, "_MOST_ENTRIES", 20_000)
    with pytest.raises(ValueError, match=r"too large.*multiclass_separability"):
        ep.diagnose_separation(X, y)
    assert not ep.multiclass_separability(X, y)


def test_digits_against_linear_programs(caplog, monkeypatch):
    """Many coefficients are settled by one search, so check each one on its own."""
    X, y = datasets.load_digits(n_class=4, return_X_y=True)
    X, y = X[:240, 8:24], y[:240]
    monkeypatch.setattr(_results, "_SECONDS", 0)
    with caplog.at_level("INFO", "entroplane"):
        fates = np.ravel(answer(X, y)[1])
    assert "signs of coefficients: 0 of" in caplog.text
    rows = [
        kesler_row(x, k, r, 4)[17:]
        for x, k in zip(table(X), y, strict=True)
        for r in {0, 1, 2, 3} - {k}
    ]
    A = np.array(rows, float)
    up, down = (
        np.array(
            [
                linprog(-s * e, -A, 0 * A[:, 0], bounds=(-1, 1)).fun < -1e-7
                for e in np.eye(51)
            ]
        )
        for s in (1, -1)
    )
    names = np.array(["finite", "+inf", "-inf", "undetermined"])
    assert fates.tolist() == names[up + 2 * down].tolist()
    assert len(set(fates)) >= 3
