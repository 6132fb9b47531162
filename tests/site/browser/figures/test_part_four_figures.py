"""The two interactive figures of Part IV: their numbers, and what they draw."""

import numpy as np
import pytest

import entroplane as ep
from tests.chapters.source import run_cells
from tests.site.browser.pages import data

pytestmark = pytest.mark.full
LABELS = np.repeat([0, 1, 2], 2)


def readout(page):
    return page.locator(".readout b").all_inner_texts()


def kesler_rows(X):
    n, k = np.nonzero(np.eye(3)[LABELS] == 0)
    pairs = zip(np.eye(3)[LABELS[n]] - np.eye(3)[k], X[n], strict=True)
    return np.array([np.kron(blocks, [*x, 1]) for blocks, x in pairs])


def three_answers(X):
    answers = (
        all(ep.separability(X, i == LABELS).separable for i in range(3)),
        ep.multiclass_separability(X, LABELS).separable,
        all(
            ep.separability(X[i != LABELS], LABELS[i != LABELS]).separable
            for i in range(3)
        ),
    )
    return ["yes" if answer else "no" for answer in answers]


def test_scores_and_witnesses_agree_with_the_package(play):
    page, rng = play("regions"), np.random.default_rng(0)
    wheel = np.array(data(page)["X"]) - 3
    # Points anywhere; on a coarse grid, full of ties; and near the pinwheel's edge.
    trials = np.r_[
        rng.integers(-14, 15, (200, 6, 2)) / 4,
        rng.integers(-1, 2, (200, 6, 2)),
        wheel + rng.integers(-1, 2, (200, 6, 2)) / 4,
    ]
    answers = page.evaluate(
        "([all, y]) => all.map((X) => "
        "book['figures/interactive/kesler.js'].separate(X, y))",
        [trials.tolist(), LABELS.tolist()],
    )
    for X, got in zip(trials, answers, strict=True):
        assert ("scores" in got) == ep.multiclass_separability(X, LABELS).separable
        if "scores" in got:
            U, theta = kesler_rows(X), np.ravel(got["scores"])
            widest = ep.max_margin(np.r_[U, -U], np.repeat([1, 0], len(U)))
            margin = (U @ theta).min() / np.linalg.norm(theta)
            assert margin == pytest.approx(widest.margin, rel=1e-5)
        else:
            blocks, weights = np.zeros((3, 3)), []
            for part in got["witness"]:
                weights.append(part["weight"])
                row = part["weight"] * np.r_[X[part["row"]], 1]
                assert part["rival"] != LABELS[part["row"]]
                blocks[LABELS[part["row"]]] += row
                blocks[part["rival"]] -= row
            assert min(weights) > 0 and sum(weights) == pytest.approx(1)
            np.testing.assert_allclose(blocks, 0, atol=1e-9)
    assert 100 < sum("scores" in got for got in answers) < 500


def test_every_rung_of_the_ladder_is_reported_and_drawn(play):
    page, seen = play("regions"), set()
    X = np.array(data(page)["X"], float)
    by_hand = [3 * X[0] + X[1], 3 * X[2] + X[3], 3 * X[4] + X[5]]
    assert readout(page)[3:] == [f"({a / 4:.2f}, {b / 4:.2f})" for a, b in by_hand]
    moves = [
        (0, 0, 0),
        (5, -8, -12),
        (2, -10, 0),
        (4, 14, -8),
        (0, -12, 0),
        (0, -4, -12),
    ]
    for n, right, up in moves:
        for count, keys in (right, ("Left", "Right")), (up, ("Down", "Up")):
            for _ in range(abs(count)):
                page.locator(".handle").nth(n).press(f"Arrow{keys[count > 0]}")
        X[n] += right / 4, up / 4
        assert readout(page)[:3] == three_answers(X)
        seen.add(readout(page).count("yes"))
        separable = readout(page)[1] == "yes"
        assert page.locator(".axes path.tint").count() == 3 * separable
        assert bool(page.locator(".axes path.hollow").count()) != separable
        assert not separable or misplaced(page) == 0
    assert seen == {0, 1, 2, 3}


def misplaced(page):
    """How many markers are drawn outside the tinted region of their own colour."""
    return page.evaluate(
        """() => ["blue", "green", "orange"].flatMap((colour) => {
          const region = document.querySelector(`.axes .tint.${colour}`);
          const markers = document.querySelectorAll(`.axes .marker.${colour}`);
          return [...markers].filter((m) => {
            const { e, f } = m.transform.baseVal[0].matrix;
            return !region.isPointInFill(new DOMPoint(e, f));
          });
        }).length"""
    )


@pytest.mark.parametrize("kind", ["regions", "untangling"])
def test_the_key_names_each_class_in_its_own_shape_and_colour(play, kind):
    page = play(kind)
    for i, colour in enumerate(["blue", "green", "orange"]):
        icon = page.locator(".key span", has_text=f"class {i + 1}").locator(
            f".{colour}"
        )
        drawn = page.locator(f".axes .marker.{colour}:not(.hollow)").first
        assert icon.get_attribute("d") == drawn.get_attribute("d")


def test_the_film_shows_the_chapters_network(play):
    page = play("untangling")
    film, slider = data(page), page.get_by_role("slider")
    chapter = run_cells("networks", "def new_network(", "def train(", "def leads(")
    for step in 0, 20, 100, 4000:
        slider.fill(str(film["steps"].index(step)))
        mistakes, loss, margin = (float(v.replace("−", "-")) for v in readout(page))
        weights, labels = chapter["path"][step], chapter["labels"]
        Z = chapter["forward"](weights, chapter["spirals"])[-1]
        least = chapter["leads"](Z, labels).min()
        squares = sum(np.sum(W**2) for W in weights)
        assert mistakes == np.sum(Z.argmax(axis=1) != labels)
        assert loss == pytest.approx(ep.softmax_cross_entropy(labels, Z), abs=1e-4)
        assert margin == pytest.approx(least / squares, rel=5e-3)
        # A point within rounding of a boundary may be drawn on either side of it.
        assert abs(misplaced(page) - mistakes) <= (2 if mistakes else 0)
    assert mistakes == 0


def test_the_margin_shown_is_positive_exactly_when_no_mistakes_are_left(play):
    page = play("untangling")
    for frame in range(len(data(page)["steps"])):
        page.get_by_role("slider").fill(str(frame))
        mistakes, _, margin = (float(v.replace("−", "-")) for v in readout(page))
        assert margin < 0 if mistakes else margin > 0
