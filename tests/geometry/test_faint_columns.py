"""A plane rests on columns of next to no size only if it must."""

import numpy as np
import pytest

import entroplane as ep


def embeddings(size, classes, dtype=float):
    rng = np.random.default_rng(0)
    y = np.arange(60) % classes
    X = rng.normal(size=(60, 100)) + 0.4 * y[:, None]
    X[:, :3] *= size
    return X.astype(dtype), y


@pytest.mark.parametrize("dtype", [np.float32, float])
@pytest.mark.parametrize("size", [1e-9, 1e-20, 1e-33])
def test_faint_columns_are_left_out(size, dtype):
    X, y = embeddings(size, 2, dtype)
    found = ep.separability(X, y)
    assert found.verify(X, y)
    assert not found.hyperplane.normal[:3].any()
    assert abs(found.hyperplane.distance(X)).min() > ep.max_margin(X, y).margin / 10
    X, y = embeddings(size, 4, dtype)
    found = ep.multiclass_separability(X, y)
    assert found.verify(X, y)
    assert not found.coef[:, :3].any()


def test_a_large_column_does_not_hide_the_dead_ones():
    X, y = embeddings(1e-33, 2)
    X[:, -1] *= 1e9
    assert not ep.separability(X, y).hyperplane.normal[:3].any()


def test_a_faint_column_is_used_if_it_is_needed():
    X, y = [[0, 1e-33], [1, -1e-33], [2, 1e-33]], [1, 0, 1]
    found = ep.separability(X, y)
    assert found.separable and found.verify(X, y)
