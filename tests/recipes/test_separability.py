"""The recipes that test separability and probe embeddings."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import log_loss
from sklearn.svm import SVC

import entroplane as ep
from tests.chapters.source import run_cells
from tests.site.recipes import follow

pytestmark = pytest.mark.usefixtures("site")


def test_the_rows_in_the_way_are_found_by_position():
    table = pd.DataFrame({"x": [9, 0, 1, 2], "y": list("aaba")}, index=[3, 2, 1, 0])
    said = follow("which-rows-stand-in-the-way", X=table[["x"]], y=table["y"]).printed
    assert "row 2: [1] is labelled b" in said and "row 1: [0] is labelled a" in said


def test_many_classes_in_raw_units():
    X, y = load_wine(return_X_y=True, as_frame=True)
    result = follow("are-many-classes-separable", X=X, y=y).result
    assert ((X.to_numpy() @ result.coef.T + result.intercept).argmax(1) == y).all()


def test_a_probe_finds_the_margin_that_a_support_vector_machine_does():
    got = follow("probe-embeddings")
    machine = SVC(kernel="linear", C=1e6, tol=1e-7).fit(got.X, got.y)
    assert got.real == pytest.approx(1 / np.linalg.norm(machine.coef_), 1e-4)
    assert got.p_value == 0.05


def test_a_probe_is_not_impressed_by_separable_noise():
    rng = np.random.default_rng(0)
    y = pd.Series(["rare"] * 4 + ["common"] * 16, index=range(20, 0, -1))
    tables = [pd.DataFrame(rng.normal(size=(20, 30)), y.index) for _ in range(9)]
    probes = [follow("probe-embeddings", X=X, y=y) for X in tables]
    assert all(got.real > 0 for got in probes)
    assert np.median([got.p_value for got in probes]) > 0.15


def test_a_dead_column_cannot_turn_a_no_into_a_yes():
    y = np.arange(8) % 2
    X = np.float32(np.column_stack([np.arange(8), 1e-33 * y, np.full(8, 5)]))
    assert ep.separability(X, y).separable
    got = follow("probe-embeddings", X=X, y=y)
    assert (got.real, got.p_value, got.dead.tolist()) == (0, 1, [False, True, True])
    X[3, 1] = np.nan
    with pytest.raises(ValueError, match=r"X\[3, 1\]"):
        follow("probe-embeddings", X=X, y=y)


HELD_OUT = "a-held-out-probe-for-many-classes"


def test_a_held_out_probe_finds_twelve_named_classes():
    rng = np.random.default_rng(1)
    codes, index = np.arange(240) % 12, rng.permutation(240)
    X = pd.DataFrame(np.float32(rng.normal(4 * np.eye(12)[codes])), index)
    got = follow(HELD_OUT, X=X, y=pd.Series(codes, index).map("topic {}".format))
    expected = log_loss(
        got.y[got.test], 0.99 * got.probe.predict_proba(got.X[got.test]) + 0.01 / 12
    )
    assert got.losses["probe"].mean() == pytest.approx(expected, 1e-4)
    assert got.result.interval[0] > 2


def test_a_held_out_probe_finds_nothing_in_separable_noise():
    X, y = np.random.default_rng(0).normal(size=(60, 100)), np.arange(60) % 12
    assert ep.multiclass_separability(X, y).separable
    got = follow(HELD_OUT, X=X, y=y)  # Five rows a class are the fewest allowed.
    assert got.result.winner != "new"


def sentences(seed, signal=0, count=20):
    """Five near-copies of each sentence, whose label is random."""
    rng, groups = np.random.default_rng(seed), np.arange(count).repeat(5)
    y = rng.permutation(np.arange(count) % 2)[groups]
    X = rng.normal(size=(count, 120))[groups] + signal * y[:, None]
    return {"X": rng.normal(X, 0.05), "y": y}, groups


def test_near_copies_fool_neither_probe_once_it_has_their_groups():
    data, groups = sentences(0)
    assert follow("probe-embeddings", **data).p_value == 0.05
    assert "100% right" in follow(HELD_OUT, **data).printed
    tables = [sentences(seed)[0] | {"groups": groups} for seed in range(5)]
    assert np.median([follow("probe-embeddings", **t).p_value for t in tables]) > 0.15
    assert all(follow(HELD_OUT, **t).result.winner != "new" for t in tables)


def test_both_probes_find_a_real_signal_among_near_copies():
    data, groups = sentences(0, signal=1, count=100)
    assert follow(HELD_OUT, groups=groups, **data).result.winner == "new"
    data, groups = sentences(0, signal=1)
    assert follow("probe-embeddings", groups=groups, **data).p_value == 0.05


def test_a_group_with_two_labels_cannot_be_shuffled_whole():
    with pytest.raises(ValueError, match="both classes"):
        follow("probe-embeddings", groups=np.arange(60) % 10)


@pytest.mark.full
def test_a_learnt_margin_is_evidence_beside_the_same_training_on_shuffles():
    page = run_cells("networks", "def new_network", "def forward", "def train")
    images, digit = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(images))[:150]
    X, y = images[rows] / 16, digit[rows] % 2

    def margin(labels):
        start = page["new_network"]([64, 200, 2], seed=0)
        hidden = page["forward"](page["train"](start, X, labels, 1000, 0.1)[-1], X)[1]
        return (
            ep.max_margin(hidden, labels).margin / np.linalg.norm(hidden, axis=1).max()
        )

    assert margin(y) > 1.3 * max(margin(rng.permutation(y)) for _ in range(19))
