"""Bad or ambiguous input is refused by argument and position."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy import inf, nan

import entroplane as ep
from entroplane import binary_cross_entropy as binary
from entroplane import categorical_cross_entropy as categorical
from entroplane import sigmoid_cross_entropy as sigmoid
from entroplane import softmax_cross_entropy as softmax_loss
from entroplane._information import batching

P = [[0.9, 0.1], [0.2, 0.8]]
LOSS = -np.log([0.9, 0.8]).mean()
AB, BA = pd.Series([0.9, 0.1], ["a", "b"]), pd.Series([0.1, 0.9], ["b", "a"])
TABLE = pd.DataFrame(P, columns=["a", "b"])

REFUSALS = {
    "p[1] is nan": lambda: binary([1, 0], [0.5, nan]),
    "p[0] is 1.5: probabilities lie in [0, 1]; for logits": lambda: binary([1], [1.5]),
    "y[1] is -1": lambda: binary([1, -1], [0.5, 0.5]),
    "y[0] is nan": lambda: sigmoid([nan], [0]),
    "y[0] is spam: pass booleans": lambda: binary(["spam"], [0.5]),
    "p is empty": lambda: binary([], []),
    "y has shape (0,) but p": lambda: binary([], [0.5]),
    "y has shape () but p has shape (2,)": lambda: binary(1, [0.5, 0.5]),
    "pass p[:, 1]": lambda: binary([0, 1], P),
    "y has shape (2, 1) but logits": lambda: sigmoid([[0], [1]], P),
    "logits[1] is nan": lambda: ep.sigmoid_cross_entropy_grad([0, 1], [0, nan]),
    "weights[1] is -1": lambda: binary([1, 0], P[0], weights=[1, -1]),
    "weights[0] is inf": lambda: binary([1, 0], P[0], weights=[inf, 1]),
    "weights[0] is nan": lambda: binary([1, 0], P[0], weights=[nan, 1]),
    "weights has shape (2,)": lambda: categorical([0], P[:1], weights=[1, 2]),
    "no mean": lambda: binary([1], [0.5], weights=[0]),
    "reduction is 'avg'": lambda: binary([1], [0.5], reduction="avg"),
    "clip is 0.6": lambda: binary([1], [0.5], clip=0.6),
    "clip is nan": lambda: categorical([0, 1], P, clip=nan),
    "clip has shape (2,)": lambda: binary([1], [0.5], clip=(0.1, 0.9)),
    "p[1] sums to 0.998": lambda: categorical([0, 1], [P[0], [0.2, 0.798]]),
    "p[0, 1] is -0.1": lambda: categorical([0], [[0.6, -0.1, 0.5]]),
    "y[1] is 2: the columns are numbered 0 to 1": lambda: categorical([1, 2], P),
    "y[1] is -100": lambda: softmax_loss([1, -100], P),
    "y[0] is 0.5": lambda: softmax_loss([0.5, 1], P),
    "y[0] is inf": lambda: softmax_loss([inf, 1], P),
    "y[0] is a: pass class indices": lambda: categorical(["a", "b"], P),
    "y[1] is c": lambda: categorical(["a", "c"], P, classes=["a", "b"]),
    "y[0] sums to 2": lambda: softmax_loss([[1, 1], [0, 1]], P),
    "y has shape (3,)": lambda: softmax_loss([0, 1, 0], P),
    "classes[1] is a": lambda: categorical(["a", "a"], P, classes=["a", "a"]),
    "classes has shape (1,)": lambda: categorical(["a", "a"], P, classes=["a"]),
    "classes is of type set": lambda: categorical([0, 1], P, classes={0, 1}),
    "use sigmoid_cross_entropy": lambda: softmax_loss([0, 0], [[2], [3]]),
    "ignore needs labels": lambda: softmax_loss(P, P, ignore=0),
    "ignore is '0'": lambda: softmax_loss([0, 1], P, ignore="0"),
    "ignore is [0, 1]": lambda: softmax_loss([0, 1], P, ignore=[0, 1]),
    "logits[1, 0] is inf": lambda: ep.softmax([[0, 0], [inf, 0]]),
    "logits[2] is nan": lambda: ep.log_softmax([0, 9, nan]),
    "logits[0, 0] is -inf: so is its whole row": lambda: ep.softmax([[-inf, -inf]]),
    "logits is a single number": lambda: ep.softmax(3),
    "p[0] is 3: probabilities lie in [0, 1]; normalise": lambda: ep.entropy([3, 1]),
    "q[1] is nan": lambda: ep.kl_divergence(P[0], [1, nan]),
    "p has shape (2,) but q has shape (1,)": lambda: ep.cross_entropy(P[0], [1]),
    "q has shape (1, 2)": lambda: ep.cross_entropy(P, P[:1]),
    "base is 1.0": lambda: ep.entropy([1], base=1),
    "sd_q[1] is 0": lambda: ep.gaussian_cross_entropy(0, 1, 0, [1, 0]),
    "mean_p is nan": lambda: ep.gaussian_cross_entropy(nan, 1, 0, 1),
    "mean_q (3,)": lambda: ep.gaussian_cross_entropy([0, 1], 1, [0, 1, 2], 1),
    "sample[1] is 5.0: the edges cover": lambda: ep.bin_probabilities([0, 5], [0, 1]),
    "sample[0] is nan": lambda: ep.bin_probabilities([nan], [-inf, inf]),
    "sample is empty": lambda: ep.bin_probabilities([], [0, 1]),
    "edges[2] is 1": lambda: ep.bin_probabilities([0], [0, 1, 1]),
    "edges[0] is nan": lambda: ep.bin_probabilities([0], [nan, 1]),
    "edges has shape ()": lambda: ep.bin_probabilities([0], 10),
    "smoothing is -1": lambda: ep.bin_probabilities([0], [0, 1], smoothing=-1),
    "samples is empty": lambda: ep.shared_edges(),
    "samples[1] has shape ()": lambda: ep.shared_edges([0, 1], 20),
    "bins is 2.5": lambda: ep.shared_edges([0, 1], bins=2.5),
    "cannot split": lambda: ep.shared_edges([1e20]),
    "samples span -1e+308": lambda: ep.shared_edges([-1e308, 1e308]),
    # Labels that contradict the order.
    "labelled 'a' in p but 'b' in q": lambda: ep.kl_divergence(AB, BA),
    "labelled 'a' in y but 'b' in p": lambda: binary(AB, BA),
    "'b' in weights": lambda: sigmoid([1, 0], AB, weights=BA),
    "'b' in sd_q": lambda: ep.gaussian_cross_entropy(AB, 1, 0, BA),
    "labelled 1 in y but 0 in p": lambda: categorical(pd.Series([0, 1])[::-1], TABLE),
    "labelled 0 in p but 1 in q": lambda: ep.cross_entropy(TABLE, TABLE[::-1]),
    "'a' is column 0 in p but 1 in classes": lambda: categorical(
        ["a", "b"], TABLE, classes=["b", "a"]
    ),
    "'a' is column 0 in logits but 1 in y": lambda: softmax_loss(
        TABLE[["b", "a"]], TABLE
    ),
    "'b' is column 0 in y but 1 in p": lambda: binary(TABLE[["b", "a"]], TABLE),
    "1 is column 0 in p": lambda: categorical([1, 1], pd.DataFrame(P, columns=[1, 2])),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises(ValueError, match=re.escape(message)):
        REFUSALS[message]()


@pytest.mark.parametrize("block_size", [1, 5, 18, 10**5])
def test_position_counts_earlier_blocks_and_ignored_rows(monkeypatch, block_size):
    monkeypatch.setattr(batching, "BLOCK_SIZE", block_size)
    y, logits = np.zeros((4, 5), int), np.zeros((4, 5, 6))
    y[:, 0] = -1
    logits[:, 0] = logits[2, 3, 4] = logits[3, 1, 0] = nan
    with pytest.raises(ValueError, match=r"logits\[2, 3, 4\] is nan"):
        softmax_loss(y, logits, ignore=-1)


@pytest.mark.parametrize(
    ("columns", "classes"),
    [(["b", "a"], ["b", "a"]), (["p_b", "p_a"], ["b", "a"]), (None, [1, 0])],
)
def test_labels_that_do_not_contradict_the_order(columns, classes):
    y = pd.Series(classes, index=[17, 4])  # as a shuffled test set has
    p = pd.DataFrame(P, columns=columns)
    assert categorical(y, p, classes=classes) == pytest.approx(LOSS)


@pytest.mark.parametrize("dtype", ["<f8", ">f8"])
def test_the_very_ends_of_the_range_of_probabilities(dtype):
    assert ep.entropy(np.array([-0.0, 5e-324, 1], dtype)) < 1e-300
    for outside in -5e-324, np.nextafter(1, 2), nan, -nan:
        with pytest.raises(ValueError, match=r"p\[1\] is"):
            ep.entropy(np.array([0, outside, 1], dtype))


FROM_LOGITS = [
    softmax_loss,
    ep.softmax_cross_entropy_grad,
    ep.fit_temperature,
    lambda y, z: ep.softmax_kl_divergence(z, [0, 3]),
    lambda y, z: ep.softmax_kl_divergence([0, 3], z),
]


@pytest.mark.parametrize("call", FROM_LOGITS)
@pytest.mark.parametrize("dtype", [np.float16, np.float32, float])
@pytest.mark.parametrize("shape", [(4,), (2, 2), (40_000,)])
def test_probabilities_are_not_logits(call, dtype, shape):
    y = np.resize([0, 0, 0, 1], shape)
    p = np.resize(np.array([0.99, 0.01], dtype), (*shape, 2))
    with pytest.raises(ValueError, match=r"probabilities.*logarithms.*subtract any"):
        call(y, p)
    assert np.isfinite(call(y, p - 1)).all()
    p.flat[-1] = 0.5  # Now the last row is no distribution.
    assert np.isfinite(call(y, p)).all()


@pytest.mark.parametrize("classes", [2, 3, 10, 20])
@pytest.mark.parametrize("decimals", [2, 3, 4])
def test_probabilities_are_not_logits_once_rounded(classes, decimals):
    rng = np.random.default_rng(0)
    p = rng.dirichlet(np.ones(classes), 200).round(decimals)
    y = rng.integers(classes, size=200)
    for call in softmax_loss, ep.softmax_cross_entropy_grad, ep.fit_temperature:
        with pytest.raises(ValueError, match="look like probabilities"):
            call(y, p)
    with pytest.raises(ValueError, match="look like probabilities"):
        ep.softmax_kl_divergence(p - 1, p)


def test_small_logits_that_miss_a_sum_of_1_by_more_than_rounding():
    expected = np.log1p(np.exp([0.02, -0.02])).mean()
    assert softmax_loss([0, 1], [[0.5, 0.52]] * 2) == pytest.approx(expected)


def test_the_logarithms_of_probabilities_are_logits():
    found = ep.fit_temperature([0, 0, 0, 1], np.log([[0.99, 0.01]] * 4))
    assert found == pytest.approx(np.log(99) / np.log(3))


def test_one_row_or_whole_numbers_may_be_logits():
    assert softmax_loss([0], [[0.5, 0.5]]) == pytest.approx(np.log(2))
    assert softmax_loss([0, 1], np.eye(2)) == pytest.approx(np.log1p(1 / np.e))


def test_rows_that_are_left_out_neither_hide_probabilities_nor_count():
    with pytest.raises(ValueError, match="look like probabilities"):
        softmax_loss([-100, 0, 1], [[nan, 7], *P], ignore=-100)
    assert softmax_loss([0, 1], P, weights=[1, 0]) == softmax_loss(0, P[0])


def test_classes_on_another_axis():
    y = np.eye(3)[np.arange(8).reshape(2, 4) % 2].swapaxes(1, 2)
    for call in softmax_loss, categorical, ep.cross_entropy:
        with pytest.raises(ValueError, match=r"np\.moveaxis\(\w, 1, -1\)"):
            call(y, np.full(y.shape, 1 / 3))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, float])
@pytest.mark.parametrize("padding", [[], [0], [3, 50, 199]])
@pytest.mark.parametrize(
    ("classes", "decimals"), [(3, 17), (50, 2), (1000, 2), (1000, 3), (5000, 4)]
)
def test_probabilities_of_many_classes_rounded_or_padded(
    classes, decimals, padding, dtype
):
    rng = np.random.default_rng(0)
    p = ep.softmax(rng.normal(0, 2, (200, classes))).round(decimals).astype(dtype)
    p[padding] = 0
    y = rng.integers(classes, size=200)
    with pytest.raises(ValueError, match="look like probabilities"):
        softmax_loss(y, p)


def test_small_positive_logits_of_many_classes_are_still_logits():
    rng = np.random.default_rng(0)
    y, z = rng.integers(50, size=20), rng.random((20, 50))
    for logits in z, z.round(2), z / 20, 0 * z:
        assert softmax_loss(y, logits) == pytest.approx(softmax_loss(y, logits - 1))
