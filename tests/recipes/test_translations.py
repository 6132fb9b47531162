"""Each row of the translation tables holds, against the library itself."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.svm import SVC

import entroplane as ep
from tests.checkout import ROOT
from tests.recipes.frameworks import frameworks

PAGE = (ROOT / "book/recipes/other-libraries.md").read_text("utf-8")
ROWS = re.findall(r"(?m)^\| `(.+?)` \| `(.+?)` \|", PAGE)
PEERS = {f.__name__: f for f in (log_loss, LogisticRegression, SVC, np.linalg.norm)}
PEERS |= {"stats": stats, "special": special, "sm": sm}


def needs_a_framework(call):
    return call.startswith(("F.", "losses."))


def sample(dtype):
    rng = np.random.default_rng(0)
    X, (Z, S) = rng.normal(size=(40, 2)), rng.normal(size=(2, 40, 4))
    y = rng.integers(0, 2, 40)
    floats = {
        "X": X,
        "Y": np.eye(4)[y],
        "Z": Z,
        "S": S,
        "z": Z[:, 0],
        "P": special.softmax(Z, axis=1),
        "Q": special.softmax(S, axis=1),
        "p": rng.integers(1, 8, 40) / 8,
        "w": rng.uniform(size=40),
        "c": np.array([1.0, 3.0, 0.5, 2.0]),
    }
    return {name: array.astype(dtype) for name, array in floats.items()} | {
        "side": X[:, 0] > 0,
        "y": y,
        "t": np.resize([0, 1, -100, 3], 40),
        "n": rng.integers(1, 4, 40) * 8,
        "T": np.array(2.0),
        "M": np.array(4),
    }


def evaluate(call, arrays):
    if not needs_a_framework(call):
        return eval(call, vars(ep) | PEERS | arrays)
    names = frameworks()
    tensors = {name: names["torch"].tensor(array) for name, array in arrays.items()}
    return eval(call, names | tensors).numpy()


def test_every_row_is_found():
    assert len(ROWS) == PAGE.count("\n| `") > 20


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        pytest.param(*row, marks=[pytest.mark.full] * needs_a_framework(row[1]))
        for row in ROWS
    ],
)
def test_a_translation_gives_the_same_numbers(ours, theirs, dtype):
    arrays = sample(dtype)
    if theirs == "log_loss(y, P)":  # It needs every class to occur.
        arrays["y"] = np.arange(40) % 4
    close = 5e-3 if "SVC" in theirs else 1e-6 if dtype is np.float64 else 1e-4
    np.testing.assert_allclose(evaluate(theirs, arrays), evaluate(ours, arrays), close)


@pytest.mark.full
def test_what_the_table_says_of_keras():
    losses, y = frameworks()["losses"], np.ones(2)
    binary, categorical = losses.BinaryCrossentropy(), losses.CategoricalCrossentropy()
    clipped = ep.binary_cross_entropy(y, 0 * y, clip=1e-7)
    assert 16 < clipped < 16.2
    assert float(binary(y, 0 * y)) == float(binary(y, -5 * y)) == pytest.approx(clipped)
    assert float(categorical(np.eye(2), 1 - np.eye(2))) == pytest.approx(clipped)
    assert float(categorical(np.eye(2), np.ones((2, 2)))) == pytest.approx(np.log(2))
    weighted = losses.BinaryCrossentropy(from_logits=True)(
        y, 0 * y, sample_weight=3 * y
    )
    assert float(weighted) == pytest.approx(3 * np.log(2))


@pytest.mark.full
def test_the_line_for_focal_loss_agrees_with_keras():
    arrays = sample(np.float32)
    plain = evaluate('F.cross_entropy(Z, y, reduction="none")', arrays)
    peer = evaluate("losses.CategoricalFocalCrossentropy(alpha=1.0)(Y, P)", arrays)
    assert np.mean(np.expm1(-plain) ** 2 * plain) == pytest.approx(peer, 1e-5)


def row_with(words):
    (row,) = [row for row in ROWS if words in row[1]]
    return row


@pytest.mark.parametrize("side", [0, pytest.param(1, marks=pytest.mark.full)])
def test_pos_weight_with_several_labels_divides_by_every_entry(side):
    arrays = {"y": np.eye(3, dtype=int)[:2], "z": np.zeros((2, 3))}
    loss = evaluate(row_with("pos_weight")[side], arrays)
    assert loss == pytest.approx(14 * np.log(2) / 6)


@pytest.mark.full
@pytest.mark.parametrize("void", [255, 4, -1])
def test_class_weights_with_any_ignored_label(void):
    arrays = sample(np.float64) | {"t": np.resize([0, 1, void, 3], 40)}
    ours, theirs = row_with("weight=c")
    theirs = theirs.replace("weight=c", f"weight=c, ignore_index={void}")
    ours = ours.replace("-100", str(void))
    assert evaluate(ours, arrays) == pytest.approx(evaluate(theirs, arrays))
