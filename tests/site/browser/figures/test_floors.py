"""The troubleshooting page's figure agrees with the package."""

import numpy as np
import pytest

import entroplane as ep

pytestmark = pytest.mark.full


def enter(page, **values):
    for name, value in values.items():
        page.get_by_role("textbox", name=name).fill(str(value))
    return page.locator(".readout b").all_inner_texts()


@pytest.mark.parametrize(
    ("K", "rate"), [(2, 0.5), (2, 0.001), (10, 0.3), (50257, 0.05)]
)
def test_each_level_is_the_packages(play, K, rate):
    page = play("floors")
    truth = 1.0 * (np.arange(K) == 0)
    expected = [
        np.log(K),
        ep.entropy(np.where(truth, rate, (1 - rate) / (K - 1))),
        ep.softmax_cross_entropy(0, truth),
        ep.entropy(0.9 * truth + 0.1 / K),
        *[ep.sigmoid_cross_entropy([1, 0], [1, 0], weights=[rate, 1 - rate])]
        * (K == 2),
    ]
    perplexity, gap, near = enter(page, loss=expected[2], classes=K, rate=rate)
    labels = page.locator(".axes .label").all_text_contents()
    shown = [float(label.split()[-1]) for label in labels]
    assert shown == pytest.approx(expected, abs=5e-4)
    assert float(perplexity) == pytest.approx(np.exp(expected[2]), rel=5e-4)
    assert gap.replace("−", "-") == f"{expected[2] - expected[1]:.3f}"
    assert near == "softmax twice"


def test_a_loss_is_read_as_typed_and_matched_by_its_digits(play):
    page = play("floors")
    assert enter(page, rate="50%", loss="0,693") == enter(page, rate=0.5, loss=0.693)
    floor = ep.softmax_cross_entropy(0, [1.0, 0])
    assert f"{floor:.2f}" == "0.31" and floor - 0.31 > 0.01 * floor
    for loss in "0.31", "0,31", "0.313":
        assert enter(page, loss=loss)[-1] == "softmax twice"
    for loss in "0.310", "0.32", "0":
        assert enter(page, loss=loss)[-1] == "none of these"
    assert "2.303 or 2303" in enter(page, loss="2,303")[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [("loss", -1), ("loss", ""), ("loss", "nan"), ("classes", 2.5), ("rate", 5)],
)
def test_an_impossible_number_is_named_and_gets_no_answer(play, name, value):
    page = play("floors")
    assert len(enter(page, **{name: value})) == 1
    assert f"{name}:" in page.locator(".readout").inner_text()
