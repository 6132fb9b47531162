"""The numbers in the live figures of the tour and the landing page."""

import numpy as np
import pytest

import entroplane as ep
from tests.site.browser.figures.test_interactive import labels, numbers, readout
from tests.site.browser.pages import data

pytestmark = pytest.mark.full


def test_forecast_readout(play):
    page = play("forecast")
    page.get_by_role("slider").fill("0.3")
    expected = -np.log(0.7), -np.log(0.3), ep.entropy([0.3, 0.7])
    assert numbers(page) == pytest.approx(expected, abs=6e-4)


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
