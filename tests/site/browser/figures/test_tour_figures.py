"""The numbers in the live figures of the tour and the landing page."""

import numpy as np
import pytest

import entroplane as ep
from tests.site.browser.figures.test_interactive import labels, numbers, readout
from tests.site.browser.pages import KEEP_ONLY, data

pytestmark = pytest.mark.full


def test_forecast_readout(play):
    page = play("forecast")
    page.get_by_role("slider").fill("0.3")
    expected = -np.log(0.7), -np.log(0.3), ep.entropy([0.3, 0.7])
    assert numbers(page) == pytest.approx(expected, abs=6e-4)


def test_only_the_best_forecast_shows_the_lowest_mean(play):
    page, means = play("forecast"), {}
    slider = page.get_by_role("slider")
    slider.press("Home")
    while slider.input_value() not in means:
        means[slider.input_value()] = numbers(page)[-1]
        slider.press("ArrowRight")
    assert [p for p in means if means[p] == min(means.values())] == ["0.3"]


def test_points_keep_their_labels_as_the_line_turns(visit):
    page = visit("tour", formulas=False)
    page.evaluate(KEEP_ONLY % "hyperplane")
    given, counts = data(page), set()
    signs = 2 * np.array(given["labels"]) - 1
    for _ in range(20):
        a1, a2, b, wrong, _ = numbers(page)
        sides = ep.Hyperplane([a1, a2], b).side(given["points"])
        assert wrong == np.sum(sides != signs) == page.locator(".axes .hollow").count()
        assert page.locator(".axes .marker.orange").count() == 3
        counts.add(wrong)
        page.locator(".handle").last.press("ArrowLeft")
    assert 0 in counts and len(counts) > 2


@pytest.mark.parametrize("name", ["tour", "appendix/primer"])
def test_a_page_outside_the_chapters_counts_its_figures_from_one(visit, name):
    shown = visit(name, formulas=False).locator(".caption-number").all_text_contents()
    assert [text.split()[1] for text in shown][:3] == ["1", "2", "3"]


def test_the_loss_falls_for_ever_until_a_label_is_flipped(play):
    page = play("confidence")
    birds = data(page)
    distance = ep.Hyperplane(birds["normal"], birds["offset"]).distance(birds["points"])
    y = np.array(birds["labels"])
    page.get_by_role("slider").press("End")
    for words, trend in ("no minimum", "lowers"), ("a minimum", "raises"):
        loss = ep.sigmoid_cross_entropy(y, 6 * distance)
        assert numbers(page)[0] == pytest.approx(loss, rel=6e-3)
        assert labels(page) == [words] and trend in readout(page)
        page.get_by_role("button", name="label").click()
        y[0] = ~y[0]
