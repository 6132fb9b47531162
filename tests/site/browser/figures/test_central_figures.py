"""The live figures on the way to the book's main result: their numbers."""

import re

import numpy as np
import pytest

import entroplane as ep
from tests.site.browser.figures.test_closing_figures import SET
from tests.site.browser.figures.test_interactive import MATHS, labels, numbers, readout
from tests.site.browser.pages import data

pytestmark = pytest.mark.full


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_softmax_agrees_with_the_package(play):
    page, rng = play("softmax"), np.random.default_rng(0)
    before = readout(page)
    press(page, "Add 1 to all")
    assert readout(page) == before
    assert page.get_by_role("slider").first.input_value() == "3"
    settings = np.c_[rng.integers(-24, 25, (20, 3)), rng.integers(1, 21, 20)] / 4
    for *z, T in [*settings.tolist(), [-6, 6, -6, 0.25], [6, -6, 6, 0.25]]:
        shown = [float(word) for word in page.evaluate(SET, [*z, T]).split()]
        p, loss = ep.softmax(np.divide(z, T)), -ep.log_softmax(np.divide(z, T))[1]
        assert shown == pytest.approx([p[1], loss], rel=5.1e-3, abs=0)
        assert [float(word) for word in labels(page)] == pytest.approx(p, abs=5.1e-4)


def test_a_shared_point_is_a_mixture_of_each_class(play):
    page, rng, sizes = play("witness"), np.random.default_rng(0), set()
    script = f"""(classes) => {{
      const {{ point, simplest }} = {MATHS}.separate(...classes);
      return [point, simplest].filter(Boolean).flatMap((x) =>
        classes.map((points) => [x, {MATHS}.mixture(x, points)]));
    }}"""
    for trial in range(200):
        y = np.repeat([False, True], rng.integers(1, 8, 2))
        X = rng.integers(0, 80 if trial % 2 else 4, (len(y), 2)) / 10
        classes = [X[~y].tolist(), X[y].tolist()]
        found = page.evaluate(script, classes)
        assert (not found) == ep.separability(X, y).separable
        for (point, parts), own in zip(found, 2 * classes, strict=False):
            corners, weights = zip(*parts, strict=True)
            assert all(x in own for x in corners) and min(weights) > 0
            assert sum(weights) == pytest.approx(1)
            assert np.dot(weights, corners) == pytest.approx(point, abs=1e-9)
            sizes.add(len(parts))
    assert sizes == {1, 2, 3}


def test_the_line_that_is_shown_is_a_proof_until_there_is_a_witness(play):
    page = play("witness")
    X, s = np.array(data(page)["X"], float), np.array(data(page)["s"])
    handle, verdicts = page.locator(".handle.chosen"), set()
    assert "1 x₁ + 1 x₂ = 8" in readout(page)
    for key, step in [("ArrowLeft", [1, 0])] * 20 + [("ArrowDown", [0, 1])] * 10:
        handle.press(key)
        X[4] = np.round(X[4] - np.divide(step, 10), 1)
        separable = ep.separability(X, s).separable
        assert readout(page).startswith("separable") == separable
        if separable:
            equation = re.sub("− ?", "-", page.locator(".readout b").inner_text())
            *a, b = map(float, re.findall(r"-?[0-9.]+", equation))
            assert np.all(s * (X @ a - b) > 0)
        verdicts.add(separable)
    assert verdicts == {True, False}
    terms = page.locator(".readout b.blue").inner_text().replace("\xa0", " ")
    assert sorted(terms.split(" + ")) == ["0.2 (1, 1)", "0.4 (1, 6)", "0.4 (6, 1)"]


def test_the_perceptron_takes_the_packages_steps(play):
    page, rng, endings = play("perceptron"), np.random.default_rng(0), set()
    s = data(page)["s"]
    for X in rng.integers(-4, 5, (100, 5, 2)):
        run = page.evaluate(f"a => {MATHS}.perceptron(...a)", [X.tolist(), s, 50])
        expected = ep.perceptron(X, s, max_passes=51)
        assert [state["theta"] for state in run[1:]] == expected.path[:50].tolist()
        assert [state["row"] for state in run[1:]] == expected.rows[:50].tolist()
        ended = not run[-1]["wrong"]
        assert ended == (expected.converged and expected.mistakes <= 50)
        endings.add(ended)
    assert endings == {True, False}


def test_stepping_through_the_mistakes(play):
    page = play("perceptron")
    X, s = data(page)["X"], data(page)["s"]
    run = ep.perceptron(X, s)
    page.get_by_role("slider").press("Home")
    for theta in [*run.path, run.path[-1]]:  # Next does nothing at the end.
        press(page, "Next")
        wrong = np.sum(s * (X @ theta[:2] + theta[2]) <= 0)
        assert numbers(page) == [*theta, wrong, run.mistakes]
    for key in "ArrowRight", "ArrowRight":  # A triangle lands on a circle.
        page.locator(".handle").last.press(key)
    page.get_by_role("slider").press("End")
    assert "unfinished" in readout(page) and numbers(page)[3] > 0
    assert page.get_by_role("slider").input_value() == "50"


def test_the_minimum_leaves_when_the_package_finds_separation(play):
    page, y = play("crossing"), [1, 0, 0]
    for third in 1, 0.37, 0.01, 0, -0.01, -1:
        page.evaluate(SET, [third])
        x = np.array([1, -1, third])
        if ep.diagnose_separation(x, y, fit_intercept=False).kind == "overlap":
            (w,) = ep.fit_logistic(x, y, fit_intercept=False).coef
            expected, words = [w, ep.sigmoid_cross_entropy(y, w * x)], "minimum"
        else:
            expected, words = [ep.sigmoid_cross_entropy(y, 1e6 * x)], "no minimum →"
        assert numbers(page) == pytest.approx(expected, abs=5.1e-4)
        assert labels(page) == [words]


def test_each_penalty_shows_the_packages_fit(play):
    page = play("penalty")
    x, slider = np.array(data(page)["x"]), page.get_by_role("slider")
    for y in data(page)["labels"]:
        for k, words, lam in (0, "1", 1), (7, "3.2×10⁻⁴", 10**-3.5), (16, "10⁻⁸", 1e-8):
            w, loss = map(float, page.evaluate(SET, [k]).split())
            fit = ep.fit_logistic(x, y, l2=len(x) * lam)
            z = fit.coef[0] * x + fit.intercept
            assert slider.get_attribute("aria-valuetext") == words
            assert w == pytest.approx(fit.coef[0], abs=0.0051)
            assert loss == pytest.approx(ep.sigmoid_cross_entropy(y, z), rel=5.1e-3)
        press(page, "Flip one label")
