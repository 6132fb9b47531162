"""Offsets, and tests of several columns at once."""

import logging

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

import entroplane as ep
from entroplane import _results
from tests.logistic.designs import noisy, with_ones
from tests.logistic.exact import estimates, objective, standard_errors

LEVELS = pd.DataFrame({"b": [0, 1, 0], "c": [0, 0, 1]})


def glm(X, y, offset):
    family = sm.families.Binomial()
    return sm.GLM(y, with_ones(X), family, offset=offset).fit(tol=1e-13)


def test_known_answers():
    shares, offset = [0.2, 0.5, 0.4, 0.8], [-1, 0, 0, 1]
    fit = ep.fit_logistic([0, 0, 1, 1], shares, weights=[10] * 4, offset=offset)
    assert estimates(fit).round(6).tolist() == [0.088023, -0.1571]

    for events, firth, statistic, p in [
        ([3, 1, 6], False, 5.525002, 0.063134),
        ([3, 0, 6], True, 8.029156, 0.018051),
    ]:
        options = {"weights": [12] * 3, "firth": firth}
        y = np.divide(events, 12)
        test = ep.likelihood_ratio_test(LEVELS, y, ["b", "c"], **options)
        found = test.statistic, test.degrees_of_freedom, test.p_value
        assert found == pytest.approx((statistic, 2, p), abs=5e-7)
    alone = [ep.likelihood_ratio_test(LEVELS, y, c, **options).p_value for c in "bc"]
    assert np.round(alone, 3).tolist() == [0.086, 0.224]


def test_centring_on_a_row_gives_its_risk_with_a_profile_interval():
    trials = np.array([10, 12, 8, 20])
    x, y = np.arange(4) - 1.5, [1, 4, 5, 18] / trials
    fit = ep.fit_logistic(x, y, weights=trials, confidence=0.95)
    risks = 1 / (1 + np.exp(-np.append(fit.intercept, fit.intercept_interval)))
    assert risks.round(6).tolist() == [0.490602, 0.308299, 0.667852]


@pytest.mark.parametrize("seed", range(5))
def test_they_agree_with_statsmodels(seed):
    X, y = noisy(seed)
    offset = np.random.default_rng(seed).normal(size=len(y))
    fit, theirs = ep.fit_logistic(X, y, offset=offset), glm(X, y, offset)
    np.testing.assert_allclose(estimates(fit), theirs.params, rtol=1e-8)
    np.testing.assert_allclose(standard_errors(fit), theirs.bse, rtol=1e-6)
    np.testing.assert_allclose(fit.predict_proba(X, offset), theirs.predict(), 1e-8)
    for columns in [2], [3, 0], [0, 1, 2, 3]:
        rise = glm(np.delete(X, columns, axis=1), y, offset).deviance - theirs.deviance
        awkward = X * [1e-12, 1e12, 1, 1]
        test = ep.likelihood_ratio_test(awkward, y, columns, offset=offset)
        expected = rise, stats.chi2.sf(rise, len(columns))
        np.testing.assert_allclose((test.statistic, test.p_value), expected, 1e-6)


@pytest.mark.parametrize("firth", [False, True])
@pytest.mark.parametrize("level", [0.5, 100])
def test_an_offset_that_the_columns_span_only_moves_the_answers(firth, level):
    X, y = noisy(0, rows=60, features=2)
    moves, options = np.array([2, -30, level]), {"firth": firth, "confidence": 0.9}
    plain = ep.fit_logistic(X, y, **options)
    fit = ep.fit_logistic(X, y, offset=with_ones(X) @ moves, **options)
    np.testing.assert_allclose(estimates(fit) + moves, estimates(plain), atol=1e-8)
    limits = fit.coef_interval + moves[:2, None]
    np.testing.assert_allclose(limits, plain.coef_interval, atol=1e-6)
    # Holding a coefficient at an end of its interval is a test at the interval's level.
    offset = X[:, 0] * plain.coef_interval[0, 1]
    test = ep.likelihood_ratio_test(X, y, 0, offset=offset, firth=firth)
    assert test.p_value == pytest.approx(0.1)


@pytest.mark.parametrize("features", [3, 300])
def test_an_offset_beside_an_l2_penalty(features):
    X, y = noisy(0, rows=40, features=features)
    offset = np.linspace(-3, 5, 40)
    fit = ep.fit_logistic(X, y, l2=2, offset=offset)
    slope = (y - fit.predict_proba(X, offset=offset)) @ with_ones(X)
    np.testing.assert_allclose(slope, [*2 * fit.coef, 0], atol=1e-10)


@pytest.mark.parametrize("seed", range(4))
def test_firths_smaller_model_keeps_the_full_penalty(seed):
    X, y = noisy(seed, rows=50)
    X[:, 0] = y & (np.arange(50) < 12)
    fit = ep.fit_logistic(X, y, firth=True, confidence=0.95)
    held = optimize.minimize(lambda t: objective(X, y, np.r_[0, 0, t], True), [0] * 3)
    rise = 2 * (held.fun - objective(X, y, estimates(fit), True))
    test = ep.likelihood_ratio_test(X, y, [0, 1], firth=True)
    assert test.statistic == pytest.approx(rise, abs=1e-6)
    each = [ep.likelihood_ratio_test(X, y, j, firth=True).p_value for j in range(4)]
    assert each == pytest.approx(fit.coef_p_value)
    with pytest.raises(ValueError, match=r"(?s)Quasi-complete.*firth=True"):
        ep.likelihood_ratio_test(X, y, [1])


def test_every_parameter_can_be_tested():
    options = {"weights": [10], "fit_intercept": False}
    test = ep.likelihood_ratio_test([1], [0.2], 0, **options)
    assert test.statistic == pytest.approx(20 * ep.kl_divergence([0.2, 0.8], [0.5] * 2))


def test_a_fit_with_an_offset_predicts_only_with_one():
    X, y = pd.DataFrame({"a": [0, 1, 2, 3], "b": [1, 0, 0, 1]}), [0, 1, 0, 1]
    fit = ep.fit_logistic(X, y, offset=X.a**2 / 9, firth=True)
    assert fit.predict_proba(X.loc[3], offset=1) == fit.predict_proba(X, X.a / 3)[3]
    for offset, message in [
        (None, "the fit had one"),
        ([0, 1], r"offset has shape \(2,\)"),
        ([0, 1, np.nan, 0], r"offset\[2\] is nan"),
        (X.a[::-1], "3 in offset"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit.predict_proba(X, offset=offset)
        if offset is not None:
            with pytest.raises(ValueError, match=message):
                ep.fit_logistic(X, y, offset=offset, firth=True)


@pytest.mark.parametrize(
    ("labels", "columns", "message"),
    [
        ("bc", [], "at least one"),
        ("bc", ["b", 0], "only once"),
        ("bc", "bc", "'bc', which X does not have.*names from b, c"),
        ("bc", [2], "positions from 0 to 1"),
        ("bc", [True, False], "True, which X does not have"),
        ("bc", [0.5], "does not have"),
        ("bb", "b", "could mean"),
        ([1, 2], [1], "could mean"),
    ],
)
def test_columns_must_be_clear(labels, columns, message):
    X = LEVELS.set_axis(list(labels), axis=1)
    with pytest.raises(ValueError, match=message):
        ep.likelihood_ratio_test(X, [0, 1, 0], columns, firth=True)


def test_long_work_reports_its_progress(monkeypatch, caplog):
    monkeypatch.setattr(_results, "_SECONDS", 0)
    with caplog.at_level(logging.INFO, "entroplane"):
        ep.fit_logistic([0, 1, 2], [0, 1, 0], confidence=0.9)
        ep.diagnose_separation([0, 1], [0, 1])
    expected = {"intervals: 1 of 2", "signs of coefficients: 1 of 4"}
    assert expected <= set(caplog.messages)
