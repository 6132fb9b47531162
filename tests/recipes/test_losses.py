"""The recipes that compute a loss or score a language model."""

import math

import numpy as np
import pytest
from scipy import special, stats
from sklearn.metrics import log_loss

import entroplane as ep
from tests.site.recipes import follow

pytestmark = pytest.mark.usefixtures("site")


def padded_batch(seed, length):
    """Targets, logits, and the loss of each real token."""
    rng = np.random.default_rng(seed)
    targets = rng.integers(7, size=(3, length))
    logits = rng.normal(0, 30, size=(3, length, 7))
    losses = -np.take_along_axis(
        special.log_softmax(logits, -1), targets[..., None], -1
    )
    targets[1, 1:] = targets[2] = -100
    return targets, logits, losses[targets != -100].ravel()


def test_the_baseline_is_the_loss_of_the_base_rate(held):
    y, p = np.arange(10) < 3, np.full(10, 0.3)
    said = follow("log-loss-from-probabilities", y=held(y), p=held(p)).printed
    assert said == f"log loss {log_loss(y, p):.4f}, baseline {log_loss(y, p):.4f}\n"


def test_padding_is_neither_scored_nor_counted(held):
    targets, logits, losses = padded_batch(0, 4)
    logits[2] = np.nan
    got = follow("padded-batches-of-tokens", targets=held(targets), logits=held(logits))
    assert (got.loss, got.tokens) == pytest.approx((losses.mean(), 5))


def test_perplexity_of_uneven_batches_one_of_them_all_padding(held):
    targets, logits, losses = zip(padded_batch(0, 2), padded_batch(1, 9), strict=True)
    pairs = [*zip(targets, logits, strict=True), (targets[0][2], logits[0][2])]
    batches = ((held(t), held(z)) for t, z in pairs)
    said = follow("perplexity-over-many-batches", batches=batches).printed
    expected = np.concatenate(losses).mean()
    assert math.log(float(said.split()[1])) == pytest.approx(expected)


def test_distillation_of_a_padded_batch(held):
    y, student, losses = padded_batch(0, 4)
    teacher = padded_batch(1, 4)[1]
    teacher[..., 0] = -np.inf
    kl = stats.entropy(*special.softmax(np.array([teacher, student]) / 4, -1), axis=-1)
    data = {"y": held(y), "teacher": held(teacher), "student": held(student)}
    got = follow("the-distillation-loss", T=4, share=0.75, **data)
    assert got.loss == pytest.approx(
        12 * kl[y != -100].mean() + losses.mean() / 4, 1e-5
    )


def test_distillation_takes_a_column_of_labels():
    title = "the-distillation-loss"
    assert follow(title, y=[[0], [-100]]).printed == follow(title).printed


def test_the_squared_temperature_keeps_the_gradient_from_fading():
    def slope(T):
        low, high = (
            follow("the-distillation-loss", T=T, student=[[z, 1, 2], [0, 0, 0]]).soft
            for z in (-0.01, 0.01)
        )
        return (high - low) / 0.02

    # In the limit it is the gap between the centred logits, over the number of classes.
    assert [slope(10), slope(1000)] == pytest.approx([-2 / 3] * 2, rel=0.01)


API = "perplexity-from-an-api-s-log-probabilities"


def test_log_probabilities_are_pooled_over_tokens():
    logprobs = [[None, *np.log([0.5] * 3)], [], [None], np.log([1 / 32])]
    assert follow(API, logprobs=logprobs).printed == "perplexity 4.00 over 4 tokens\n"


@pytest.mark.parametrize("value", [None, 0.3, -9999.0, -np.inf])
def test_what_is_no_log_probability_is_refused(value):
    with pytest.raises(ValueError, match="not a real log probability"):
        follow(API, logprobs=[[None, -1.0, value]])


LABELS = np.array([[1, 0]] * 8 + [[1, 1], [0, 0]])
BASE_RATES = np.array([[0.9, 0.1]] * 10)


def test_knowing_each_labels_share_earns_no_credit(held):
    data = {"y": held(LABELS), "p": held(BASE_RATES)}
    said = follow("log-loss-from-probabilities", **data).printed
    assert said == "log loss 0.3251, baseline 0.3251\n"
    said = follow("several-labels-for-each-row", **data).printed
    assert said.count("0.325     0.325  0.500") == 2
    with pytest.raises(ValueError, match="one column at a time"):
        follow("what-to-report-beside-log-loss", **data)


def test_each_label_is_scored_alone():
    rng = np.random.default_rng(0)
    p = rng.uniform(size=(50, 3))
    y = (rng.random((50, 3)) < p) & [True, True, False]
    lines = follow("several-labels-for-each-row", y=y, p=p).printed.splitlines()
    for k in 0, 1:
        ones, zeros = p[y[:, k], k], p[~y[:, k], k]
        losses = [log_loss(y[:, k], q) for q in (p[:, k], [y[:, k].mean()] * 50)]
        expected = [k, *losses, np.mean(ones[:, None] > zeros)]
        assert [*map(float, lines[k + 1].split())] == pytest.approx(expected, abs=6e-4)
    assert lines[3].endswith("0.000    nan")


def test_void_pixels_count_in_neither_the_loss_nor_the_baseline(held):
    rng = np.random.default_rng(0)
    masks = rng.choice(np.uint8([0, 1, 2, 255]), size=(2, 3, 3))
    logits = rng.normal(size=(2, 3, 3, 3))  # Every axis could be the classes'.
    got = follow("masks-with-a-void-label", masks=held(masks), logits=held(logits))
    image, row, column = np.nonzero(masks != 255)
    y, z = masks[image, row, column], logits[image, :, row, column]
    assert got.loss == pytest.approx(log_loss(y, special.softmax(z, 1)), 1e-5)
    assert got.baseline == pytest.approx(stats.entropy(np.bincount(y)))


def test_the_line_for_a_mask_with_one_logit():
    got = follow("masks-with-a-void-label")
    masks, logits = np.where(got.masks == 2, 1, got.masks), got.logits[..., :1] + 1
    loss = ep.sigmoid_cross_entropy(masks, logits, weights=masks != got.VOID)
    assert loss == pytest.approx(log_loss([0, 0, 0, 1], [special.expit(1)] * 4))
