"""The live figures of the chapters that close Parts III and IV: their numbers."""

import re

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.sparse.csgraph import shortest_path
from sklearn.datasets import load_digits

import entroplane as ep
from tests.site.browser.pages import data

pytestmark = pytest.mark.full
SET = """(values) => {
  document.querySelectorAll(".sliders input").forEach((input, k) => {
    input.value = values[k];
    input.dispatchEvent(new Event("input"));
  });
  const shown = [...document.querySelectorAll(".readout b")];
  return shown.map((b) => b.textContent).join(" ");
}"""


def readout(page, *values):
    """What the figure says when its sliders have these values."""
    return page.evaluate(SET, list(values)).replace("−", "-")


def numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def test_the_die_has_the_required_mean_and_the_packages_entropy(play):
    page, faces = play("die"), np.arange(1, 7)
    for mean in 1.01, 2.37, 3.5, 4.5, 5.99:
        w = brentq(lambda w, m: ep.softmax(w * faces) @ faces - m, -9, 9, (mean,))
        q = ep.softmax(w * faces)
        shown = numbers(readout(page, mean))
        assert shown == pytest.approx([w, q[-1], ep.entropy(q)], abs=5.1e-4)


def test_the_die_reaches_both_ends(play):
    page = play("die")
    assert readout(page, 6) == "∞ 1.0000 0.000"
    assert readout(page, 1) == "-∞ 0.0000 0.000"


def test_level_players_do_not_hide_each_other(play):
    page = play("tournament")
    readout(page, *[2] * 6)
    places = [m.get_attribute("transform") for m in page.locator(".axes .marker").all()]
    across = np.sort([numbers(place)[0] for place in places])
    assert len(across) == 44 and np.diff(across).min() > 7


def test_the_edge_shows_what_the_package_measures(play):
    page = play("edge")
    given = data(page)
    for k in range(len(given["sizes"])):
        scores = [[100 * given["errors"][j][k], given["losses"][j][k]] for j in (0, 1)]
        expected = [given["separable"][k], given["studies"], *np.ravel(scores)]
        assert numbers(readout(page, k)) == pytest.approx(expected, abs=0.051)

    # Fit 300 features afresh, without the page's reduction to 100 columns.
    images, number = load_digits(return_X_y=True)
    images, scores = (images - images.mean(axis=0)) / 16, []
    for seed in range(given["studies"]):
        rng = np.random.default_rng(seed)
        order = rng.permutation(len(images))
        y = ((number % 2) ^ (rng.random(len(images)) < 0.1))[order]
        F = np.maximum(0, images[order] @ rng.normal(size=(64, 1000)))
        F = F[:, :300] / np.sqrt(300)
        fit = ep.fit_logistic(F[:100], y[:100], l2=1e-6)
        z, y = F[200:] @ fit.coef + fit.intercept, y[200:]
        scores.append([100 * np.mean((z > 0) != y), ep.sigmoid_cross_entropy(y, z)])
    shown = numbers(readout(page, given["sizes"].index(300)))
    assert shown[2:4] == pytest.approx(np.mean(scores, axis=0), abs=0.051)


def test_ratings_and_unbeaten_groups_agree_with_the_package(play):
    page, rng = play("tournament"), np.random.default_rng(0)
    names, (i, k) = np.array(data(page)["names"]), np.triu_indices(4, 1)
    X, sizes = (np.eye(4)[i] - np.eye(4)[k])[:, :3], set()
    options = {"weights": np.full(6, 4), "fit_intercept": False}
    tables = rng.choice(5, (150, 6), p=[0.35, 0.1, 0.1, 0.1, 0.35])
    for won in np.r_[tables, [[3, 4, 4, 4, 4, 2]]]:  # The last has an unbeaten pair.
        shown = readout(page, *won.tolist())
        if ep.diagnose_separation(X, won / 4, **options).kind == "overlap":
            z = np.append(ep.fit_logistic(X, won / 4, **options).coef, 0)
            assert numbers(shown) == pytest.approx(z - z.mean(), abs=0.0051)
            sizes.add(4)
        else:
            wins = np.zeros((4, 4))
            wins[i, k], wins[k, i] = won, 4 - won
            top = names[np.isfinite(shortest_path(wins)).all(axis=1)]
            assert shown == ", ".join(top)
            sizes.add(len(top))
    assert sizes == {1, 2, 3, 4}
