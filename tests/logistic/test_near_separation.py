"""Intervals where a strong predictor leaves a rare category almost free."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

import entroplane as ep
from entroplane._logistic import profile
from tests.logistic.designs import noisy
from tests.logistic.near_separation import nearly_separated, worst_error

Y = np.array([0, 1, 0, 1, 0, 1])


def flagged(low, high):
    return np.c_[[-1, 0, 1, 2, low, high], [0, 0, 0, 0, 1, 1]]


@pytest.mark.parametrize(
    ("far", "ends"),
    [
        ((-12, 13), [-46.663005, 46.663005]),
        ((-13, 7), [-23.411935, 50.586580]),
        ((-12, 7), [-23.412911, 46.667754]),
    ],
)
def test_a_flag_on_two_far_rows(far, ends):
    fit = ep.fit_logistic(flagged(*far), Y, confidence=0.95)
    assert fit.coef_interval[1] == pytest.approx(ends, abs=1e-6)


@pytest.mark.parametrize("far", [30, 100, 300, 700])
def test_a_standard_error_of_any_size(far):
    assert worst_error(flagged(-far, far + 1), Y, np.ones(6), np.zeros(6)) < 1e-6


def test_a_flag_on_two_tumours():
    X, y = load_breast_cancer(return_X_y=True)
    rows, X = np.arange(len(y)), X[:, [21, 23, 24]]
    fit = ep.fit_logistic(np.c_[X, np.isin(rows, [2, 67])], y, confidence=0.95)
    assert fit.coef_interval[3, 1] == pytest.approx(19.40, abs=0.005)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    for pair in zip(rows[y == 0][:6], rows[y == 1][:6], strict=True):
        assert worst_error(np.c_[X, np.isin(rows, pair)], y, 1 + 0 * y, 0 * y) < 1e-6


@pytest.mark.parametrize("seed", range(24))
def test_ends_and_p_values_match_an_independent_refit(seed):
    assert worst_error(*nearly_separated(seed)) < 1e-6


@pytest.mark.parametrize("seed", [7, 9, 10, 12])
def test_an_end_that_one_huge_value_decides(seed):
    """That end scales with the value, and the other rows hardly feel the column."""
    X, y = noisy(seed, 40, 2)
    sign, ends = np.random.default_rng(seed).choice([-1, 1]), []
    for size in 1e7, 1e12:
        X[0, 0] = sign * size
        fit = ep.fit_logistic(X, y, confidence=0.95)
        ends.append([b * size if abs(b) < 1e-4 else b for b in fit.coef_interval[0]])
    assert ends[1] == pytest.approx(ends[0], rel=1e-3)
    assert np.isfinite(
        ep.fit_logistic(X, y, firth=True, confidence=0.95).coef_interval
    ).all()


def test_billions_of_samples_have_the_interval_of_a_parabola():
    fit = ep.fit_logistic(*noisy(0, 40, 2), weights=[1e10] * 40, confidence=0.95)
    half = np.ptp(fit.coef_interval, axis=1) / 2
    assert half == pytest.approx(1.959964 * fit.coef_stderr, rel=1e-3)


@pytest.mark.parametrize("firth", [False, True])
@pytest.mark.parametrize("slip", [-0.01, 0.01])
def test_a_wrong_end_is_never_returned(monkeypatch, slip, firth):
    follow = profile._follow

    def slipping(point, best, held, limit):
        return follow(point, best, held, limit + slip)

    monkeypatch.setattr(profile, "_follow", slipping)
    with pytest.raises(ValueError, match="could not be confirmed"):
        ep.fit_logistic(flagged(-12, 13), Y, firth=firth, confidence=0.95)


def test_an_end_from_unfinished_refits_is_never_returned(monkeypatch):
    monkeypatch.setattr(profile, "minimise", lambda start, held, enough: start)
    with pytest.raises(ValueError, match=r"confirmed|converge"):
        ep.fit_logistic(flagged(-2, 7), Y, confidence=0.95)
