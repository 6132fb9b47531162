"""The paired comparison: its interval, its error rates and its refusals."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import entroplane as ep
from tests.information import worlds

OLD, NEW = np.random.default_rng(0).exponential(1, size=(2, 60))


def winners(world, trials):
    rng = np.random.default_rng(1)
    return [ep.compare_losses(**world(rng)).winner for _ in range(trials)]


@pytest.mark.parametrize("case", worlds.EQUAL_MODELS)
def test_neither_of_two_equal_models_wins_often(case):
    found = winners(worlds.EQUAL_MODELS[case], 400)
    most = stats.binom.ppf(0.99, 400, 0.035)
    assert max(found.count("old"), found.count("new")) <= most


@pytest.mark.parametrize("case", worlds.BETTER_MODELS)
def test_a_real_gain_is_found(case):
    assert winners(worlds.BETTER_MODELS[case], 100).count("new") >= 75


@pytest.mark.parametrize("confidence", [0.8, 0.95, 0.99])
def test_without_skew_the_interval_is_students(confidence):
    old, new = np.r_[OLD, NEW] + 5.25, np.r_[NEW, OLD] + 5  # No row is a risk.
    expected = stats.ttest_rel(old, new).confidence_interval(confidence)
    result = ep.compare_losses(old, new, confidence=confidence)
    assert result.gain == pytest.approx(0.25)
    assert result.interval == pytest.approx(tuple(expected))


def test_the_long_tail_gets_the_end_that_solves_halls_equation():
    old, n = OLD**2, len(OLD)
    gain = old - NEW
    skew, limit = stats.skew(gain) / n**0.5, stats.t.ppf(0.975, n - 1)

    def excess(mean):
        t = (gain.mean() - mean) / stats.sem(gain)
        return t + skew * t**2 / 3 + skew**2 * t**3 / 27 + skew / 6 + limit

    low = stats.ttest_rel(old, NEW).confidence_interval().low
    expected = low, optimize.brentq(excess, 0, 100)
    assert ep.compare_losses(old + 5, NEW + 5).interval == pytest.approx(expected)


@pytest.mark.parametrize("case", worlds.EQUAL_MODELS)
def test_swapping_the_models_mirrors_the_answer(case):
    data = worlds.EQUAL_MODELS[case](np.random.default_rng(2))
    low, high = ep.compare_losses(**data).interval
    data["old"], data["new"] = data["new"], data["old"]
    assert ep.compare_losses(**data).interval == pytest.approx((-high, -low))


def test_copies_add_no_certainty():
    once = pytest.approx(ep.compare_losses(OLD, NEW).interval)
    names = [f"patient {k}" for k in range(60)] * 5
    old, new = np.tile(OLD, 5), np.tile(NEW, 5)
    assert ep.compare_losses(old, new, groups=names).interval == once
    assert (
        ep.compare_losses(old.reshape(5, 60).T, new.reshape(5, 60).T).interval == once
    )
    assert ep.compare_losses(OLD[:, None], pd.Series(NEW)).interval == once


@pytest.mark.parametrize(
    ("groups", "why"),
    [
        ([0] * 60, "1 group."),
        ([0, 1, 2, 3] * 15, "4 groups."),
        ([0] * 40 + [*range(1, 21)], "21 groups, so unequal that they count as 2."),
    ],
)
def test_too_few_groups_give_no_verdict(groups, why):
    result = ep.compare_losses(OLD + 100, NEW, groups=groups)
    assert (result.winner, result.interval) == (None, (-math.inf, math.inf))
    assert "cannot tell" in repr(result)
    assert why in repr(result)


def test_a_model_without_mistakes_wins_only_with_enough_rows():
    def compared(rows, right=0.99):
        return ep.compare_losses([-math.log(0.7)] * rows, [-math.log(right)] * rows)

    assert "cannot tell" in repr(compared(20))
    assert "both models made too few mistakes" in repr(compared(20))
    assert compared(200).winner == "new"
    assert compared(10_000, right=1).winner is None  # One mistake would cost inf.


def test_a_risk_that_was_never_seen_counts_as_a_fair_bet():
    # On 100 coin tosses the two agree. On 100 easy rows both are right.
    old, new = (-np.log([0.5] * 100 + [right] * 100) for right in (0.998, 0.97))
    wins, loses = math.log(0.998 / 0.97), math.log(0.03 / 0.002)
    error = math.hypot(stats.sem(old - new), math.sqrt(100 * wins * loses) / 200)
    high = -wins / 2 + stats.t.ppf(0.975, 199) * error
    assert ep.compare_losses(old, new).interval[1] == pytest.approx(high)
    assert high > 0


def test_one_loss_that_was_rounded_to_zero_does_not_block_a_verdict():
    old, new = np.tile(OLD, 10) + 0.5, np.tile(NEW, 10)
    new[0] = 0
    assert ep.compare_losses(old, new).winner == "new"


def test_a_model_does_not_beat_itself():
    result = ep.compare_losses(OLD, OLD)
    assert (result.gain, result.interval, result.winner) == (0, (0, 0), None)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"old": 0.3, "new": 0.2}, 'reduction="none"'),
        ({"old": []}, "old is empty"),
        ({"new": NEW[1:]}, "same rows"),
        ({"new": -NEW}, "negate them"),
        ({"new": np.r_[NEW[1:], np.inf]}, r"new\[59\] is inf.*clip"),
        ({"old": np.r_[np.nan, OLD[1:]]}, r"old\[0\] is nan"),
        ({"groups": [1, 2]}, "groups has shape"),
        ({"groups": [1, 2, np.nan] * 20}, r"groups\[2\]"),
        ({"groups": ["a", "b", None] * 20}, r"groups\[2\]"),
        ({"old": pd.Series(OLD), "new": pd.Series(NEW)[::-1]}, "labelled"),
        ({"old": pd.Series(OLD), "groups": pd.Series(range(60))[::-1]}, "labelled"),
        ({"confidence": 95}, "such as 0.95"),
    ],
)
def test_a_fault_is_named(given, cause):
    with pytest.raises(ValueError, match=cause):
        ep.compare_losses(**{"old": OLD, "new": NEW} | given)


def test_following_the_advice_on_an_infinite_loss_names_the_right_winner():
    y = np.arange(200) % 2
    certain = np.where(np.arange(200) < 30, 1 - y, y)
    old, new = (
        ep.binary_cross_entropy(y, p, clip=1e-6, reduction="none")
        for p in (certain, np.full(200, 0.5))
    )
    assert ep.compare_losses(old, new).winner == "new"
