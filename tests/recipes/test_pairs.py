"""The recipes for ratings and for the contrastive loss."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from tests.site.recipes import follow

pytestmark = pytest.mark.usefixtures("site")
RATINGS, CONTRASTIVE = "ratings-from-match-results", "the-contrastive-loss"


@pytest.mark.parametrize("form", [list, pd.DataFrame])
@pytest.mark.parametrize("names", [list("abcde"), [3, 5, 10, 20, 100]])
def test_ratings_minimise_the_penalised_loss(form, names):
    rng = np.random.default_rng(0)
    i, k = np.array([rng.choice(5, 2, replace=False) for _ in range(40)]).T
    y = rng.choice([0, 0.5, 1], 40)

    def loss(z):
        gap = z[i] - z[k]
        return np.sum(np.logaddexp(0, gap) - y * gap) + 0.25 * z @ z / 2

    games = [(names[a], names[b], s) for a, b, s in zip(i, k, y, strict=True)]
    got = follow(RATINGS, games=form(games))
    assert list(got.names) == names and "never lost" not in got.printed
    np.testing.assert_allclose(got.fit.coef, minimize(loss, np.zeros(5)).x, atol=1e-4)


def test_winners_may_always_come_first():
    got = follow(RATINGS, games=[("a", "b", 1)] * 3 + [("b", "a", 1)], l2=1e-8)
    np.testing.assert_allclose(got.fit.coef, np.log(3) * np.array([0.5, -0.5]))


def test_many_games_are_added_up_for_each_pair():
    rng = np.random.default_rng(0)
    skill, (i, k) = rng.normal(size=20), rng.integers(20, size=(2, 100_000))
    won = rng.logistic(size=len(i)) < skill[i] - skill[k]
    got = follow(RATINGS, games=pd.DataFrame({"a": i, "b": k, "won": won})[i != k])
    assert len(got.X) == 20 * 19
    np.testing.assert_allclose(got.fit.coef, skill - skill.mean(), atol=0.1)


def test_one_draw_gives_equal_ratings():
    got = follow(RATINGS, games=[("a", "b", 0.5)])
    np.testing.assert_allclose(got.fit.coef, 0, atol=1e-12)


def test_an_unbeaten_group_is_reported():
    games = [(a, b, 1) for a, b in ["ab", "ba", "bc", "cd", "dc"]]
    assert "never lost" in follow(RATINGS, games=games).printed


@pytest.mark.parametrize(
    ("games", "cause"),
    [
        ([("a", "b", 1), ("c", "d", 0)], "no chain"),
        ([("a", "b", 1), ("b", None, 1)], "missing"),
        ([(1, 2, 1), (math.nan, 2, 1)], "missing"),
        ([("a", "b", 1), ("b", pd.NA, 1)], "missing"),
        ([("a", "b", 1), ("b", "b", 1)], "same player"),
        ([("a", "b", 3), ("b", "a", 0)], "score"),
        ([("a", "b", -1), ("b", "a", 1)], "score"),
        ([("a", "b", math.nan), ("b", "a", 1)], "score"),
    ],
)
def test_results_that_give_no_ratings_are_refused(games, cause):
    with pytest.raises(ValueError, match=cause):
        follow(RATINGS, games=games)


@pytest.mark.parametrize("T", [1, 0.1, 1e-4])
def test_perpendicular_pairs_have_a_closed_form(T):
    got = follow(CONTRASTIVE, A=np.eye(6), B=3 * np.eye(6), T=T)
    assert got.loss == pytest.approx(math.log1p(5 * math.exp(-1 / T)))


@pytest.mark.parametrize(
    ("B", "cause"),
    [
        (np.ones((4, 3)), "rows differ"),
        (np.ones((3, 4)), "shape"),
        (np.diag([1, 0, 1]), "zeros"),
        ([[np.nan] * 3] * 3, "is nan"),
        ([[np.inf] * 3] * 3, "finite"),
    ],
)
def test_embeddings_without_partners_or_directions_are_refused(B, cause):
    with pytest.raises(ValueError, match=cause):
        follow(CONTRASTIVE, B=B)


@pytest.mark.full
@pytest.mark.parametrize("T", [1, 0.07, 0.001])
def test_the_contrastive_loss_agrees_with_pytorch(T):
    import torch
    import torch.nn.functional as F

    A, noise = torch.tensor(np.random.default_rng(1).normal(size=(2, 20, 8)))
    B, partners = A + noise, torch.arange(20)
    logits = F.normalize(A) @ F.normalize(B).T / T
    both = F.cross_entropy(logits, partners) + F.cross_entropy(logits.T, partners)
    got = follow(CONTRASTIVE, A=A, B=B, T=T)
    assert got.loss == pytest.approx(both.item() / 2, rel=1e-5)
