"""The recipes that compare samples and models, and that calibrate."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import log_loss

import entroplane as ep
from tests.information import worlds
from tests.site.recipes import follow

pytestmark = pytest.mark.usefixtures("site")
MODELS = "is-one-model-really-better"


def test_a_comparison_refuses_an_infinite_loss():
    with pytest.raises(ValueError, match="probability 0"):
        follow(MODELS, p_new=np.zeros(500))


def test_neither_of_two_equal_models_wins_when_cases_are_rare():
    rng, p = np.random.default_rng(0), np.ones(200)
    data = {"p_old": 0.002 * p, "p_new": 0.028387 * p}
    results = [
        follow(MODELS, y=rng.random(200) < 0.01, **data).result for _ in range(99)
    ]
    assert sum(result.winner is not None for result in results) <= 2


def test_the_calibration_recipe_is_not_alarmed_by_repeated_patients():
    def alarms(grouped):
        rng, found = np.random.default_rng(0), 0
        for _ in range(20):
            rows = worlds.forecasts(rng, [3] * 200)
            data = {"y": rows["y"], "P": rows["p"], "classes": [False, True]}
            groups = rows["groups"] if grouped else None
            said = follow("calibration-error", groups=groups, **data).printed
            found += "not calibrated" in said
        return found

    assert alarms(grouped=True) <= 3 < 12 <= alarms(grouped=False)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"P": [[2.0, -1.0]] * 200}, "logits"),
        ({"P": [2.0] * 200}, "logits"),
        ({"P": [0.9] * 200, "classes": ["cat", "dog", "fox"]}, "classes"),
        ({"P": [0.9] * 200, "classes": ["cat", "Dog"]}, "is dog"),
        ({"classes": ["Cat", "dog"]}, "is cat"),
    ],
)
def test_calibration_error_names_a_fault(data, cause):
    with pytest.raises(ValueError, match=cause):
        follow(
            "calibration-error", **{"y": ["cat", "dog"] * 100, "P": [0.5] * 200} | data
        )


def test_a_temperature_has_no_bounds_and_needs_a_mistake(held):
    title = "calm-an-overconfident-model"
    got = follow(title, logits=np.array([[300.0, 0]] * 4), y=held(np.arange(4) // 3))
    assert pytest.approx(300 / math.log(3), 1e-5) == got.T
    with pytest.raises(ValueError, match="no best temperature"):
        follow(title, y=held(np.zeros(4, int)))


Z = stats.norm.ppf((np.arange(5000) + 0.5) / 5000)


def divergences(observed, modelled):
    said = follow("compare-two-samples", observed=observed, modelled=modelled).printed
    return [float(value) for value in re.findall(r"KL (\S+)", said)]


@pytest.mark.parametrize(
    "warp",
    [
        list,
        pd.DataFrame,
        lambda z: np.exp(2 * z),
        lambda z: -np.exp(9 * z),
        lambda z: np.append(z, 1e12),
    ],
)
def test_two_samples_differ_as_much_with_long_tails_or_an_outlier(warp):
    assert divergences(warp(Z), warp(Z + 1)) == pytest.approx([0.49] * 2, abs=0.005)


@pytest.mark.parametrize("rare", [-1, 1])
def test_two_samples_that_are_nearly_all_zeros(rare):
    observed, modelled = (rare * (np.arange(10**5) < k) for k in (4000, 100))
    expected = stats.entropy([0.04, 0.96], [0.001, 0.999])
    assert divergences(observed, modelled) == pytest.approx([expected] * 2, abs=0.006)
    assert divergences([0, 1] * 20, [0, 1] * 30) == [0, 0]


@pytest.mark.parametrize("observed", [[1, np.nan], np.eye(3), []])
def test_a_faulty_sample_is_refused(observed):
    with pytest.raises(ValueError, match="samples"):
        divergences(observed, Z)


GROUPS = "compare-models-with-many-classes-or-grouped-rows"
TEXTS = "is-one-language-model-really-better"


def test_grouped_rows_count_as_their_groups():
    got = follow(GROUPS, groups=pd.Series(range(300)).floordiv(10).map("p{}".format))
    expected = log_loss(got.y, got.P_old) - log_loss(got.y, got.P_new)
    assert got.result.gain == pytest.approx(expected)
    plain = stats.ttest_rel(got.old[::10], got.new[::10]).confidence_interval()
    once = ep.compare_losses(got.old[::10], got.new[::10]).interval
    assert got.result.interval == pytest.approx(once)
    assert np.ptp(plain) <= np.ptp(once) < 1.2 * np.ptp(plain)
    assert np.ptp(follow(GROUPS, groups=range(300)).result.interval) < np.ptp(plain) / 3


def test_one_large_group_keeps_the_interval_honest():
    rng, groups = np.random.default_rng(0), np.arange(36).repeat(worlds.ONE_LARGE)
    found = []
    for _ in range(100):
        P_old, P_new = rng.dirichlet([4] * 3, size=(2, 36))[:, groups]
        data = {"y": groups % 3, "P_old": P_old, "P_new": P_new, "groups": groups}
        found.append(follow(GROUPS, **data).result.winner)
    assert found.count(None) >= 95


@pytest.mark.parametrize(
    "groups", [[1] * 30, [1, 2, np.nan] * 100, ["a", "b", np.nan] * 100]
)
def test_faulty_groups_are_refused(groups):
    with pytest.raises(ValueError, match="groups"):
        follow(GROUPS, groups=groups)


def test_the_interval_for_two_language_models_covers_the_gain_per_byte():
    rng, covered, won = np.random.default_rng(0), 0, 0
    for _ in range(200):
        sizes = np.ceil(rng.lognormal(7, 0.7, 40))
        new = sizes * rng.uniform(0.4, 0.8, 40)
        old = new + sizes * rng.normal(0.05, 0.05, 40) * np.log(2)
        got = follow(TEXTS, nats_old=old, nats_new=new, sizes=sizes)
        assert 2**got.gain == pytest.approx(np.exp((sum(old) - sum(new)) / sum(sizes)))
        covered += got.low < 0.05 < got.high
        won += got.result.winner == "new"
    assert covered >= 186 and won >= 180


def test_one_text_cannot_rank_two_language_models():
    said = follow(TEXTS, nats_old=[2], nats_new=[1], sizes=[5]).printed
    assert "winner: None There is too little to go on" in said


def test_two_samples_that_differ_only_in_their_rare_values():
    zeros, rare = np.zeros(95_000), np.exp(2 * Z)
    got = divergences(np.r_[zeros, rare], np.r_[zeros, rare * np.exp(2)])
    assert got == pytest.approx([0.05 * 0.49] * 2, abs=0.002)  # 5% of values differ.


@pytest.mark.parametrize("sizes", [(400, 400), (100, 900)])
@pytest.mark.parametrize("warp", [np.asarray, lambda z: np.exp(2 * z).round()])
def test_two_samples_of_one_distribution_pass_chance_one_time_in_twenty(warp, sizes):
    rng, ratios = np.random.default_rng(1), []
    for _ in range(40):
        observed, modelled = (warp(rng.normal(size=n)) for n in sizes)
        got = follow("compare-two-samples", observed=observed, modelled=modelled)
        ratios.append(got.divergence(got.places, 1) / got.luck)
    assert np.sum(np.array(ratios) > 1) <= 6 and np.median(ratios) > 0.3


@pytest.mark.parametrize("held", [np.array, pd.DataFrame])
def test_one_hot_labels_are_not_taken_for_two_columns_of_events(held):
    y = held(np.eye(2)[[0, 0, 1]])
    with pytest.raises(ValueError, match="one-hot"):
        follow("calibration-error", y=y, P=[[0.5, 0.5]] * 3, classes=[0, 1])


def test_copies_of_a_label_in_one_row_add_no_certainty():
    one = follow(MODELS)
    data = {name: np.c_[(getattr(one, name),) * 5] for name in ("y", "p_old", "p_new")}
    five = follow(MODELS, **data)
    assert five.printed == one.printed


@pytest.mark.parametrize(
    ("title", "first", "second"),
    [
        (GROUPS, "y", "groups"),
        (MODELS, "y", "groups"),
        (TEXTS, "nats_old", "nats_new"),
        ("probe-embeddings", "X", "y"),
        ("a-held-out-probe-for-many-classes", "X", "y"),
        ("the-contrastive-loss", "A", "B"),
    ],
)
def test_rows_in_two_orders_are_refused(title, first, second):
    own = vars(follow(title))
    data = {name: pd.DataFrame(own[name]).squeeze() for name in (first, second)}
    data[second] = data[second][::-1]
    with pytest.raises(ValueError, match="labelled"):
        follow(title, **data)
