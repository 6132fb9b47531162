"""Probabilities and logits: their shapes, and checks on one block of their values."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .alignment import check_same_columns, check_same_outcomes, check_same_rows
from .arrays import Floats, as_class_axis, as_nonempty, without_column
from .containers import column_labels
from .errors import Place, require
from .precision import working_floats


def as_distributions(name: str, value: ArrayLike) -> NDArray:
    """Probabilities along the last axis. Their values are checked block by block."""
    array = as_class_axis(name, value)
    if array.flat[0] != 1 or array.flat[-1] != 1:  # Else a column is n certainties.
        array = without_column(array)
    return array


def check_pair(given: dict[str, Any], p: NDArray, q: NDArray) -> None:
    """Require the same outcomes in the two arrays that were read from `given`."""
    first, second = given
    if p.shape not in (q.shape, q.shape[-1:]) and q.shape != p.shape[-1:]:
        raise ValueError(
            f"{first} has shape {p.shape} but {second} has shape {q.shape}: give both "
            "the same outcomes along the last axis, and one shape unless one is 1-D"
        )
    outcomes = {}
    for (name, value), array in zip(given.items(), (p, q), strict=True):
        was_column = array.ndim == 1 and len(getattr(value, "shape", ())) == 2
        # The outcomes of a single column are its rows.
        outcomes[name] = getattr(value, "T", None) if was_column else value
    check_same_outcomes(**outcomes)
    if p.ndim == q.ndim == 2:
        check_same_rows(**given)


def as_normal_parameters(**given: ArrayLike) -> tuple[Floats, ...]:
    """Means, and standard deviations whose names start with "sd", in one shape."""
    arrays = {name: as_nonempty(name, v).astype(float) for name, v in given.items()}
    for name, array in arrays.items():
        require(np.isfinite(array), name, array, "pass finite numbers")
        if name.startswith("sd"):
            require(array > 0, name, array, "a standard deviation must be positive")
    try:
        together = np.broadcast_arrays(*arrays.values())
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise ValueError(f"the shapes {shapes} differ: make them broadcast") from None
    shape = together[0].shape
    whole = {name: given[name] for name in given if arrays[name].shape == shape}
    check_same_rows(**whole)
    if len(shape) > 1:
        check_same_columns(**{name: column_labels(given[name]) for name in given})
    return together


def check_probabilities(name: str, fix: str, place: Place, block: NDArray) -> None:
    """Require every entry to lie in [0, 1]."""
    if not (block.min() >= 0 and block.max() <= 1):  # NaN fails both comparisons.
        require((block >= 0) & (block <= 1), name, block, fix, place=place)


def check_distributions(
    name: str, whole: NDArray, tolerance: float, place: Place, block: NDArray
) -> None:
    """Require every row to hold probabilities that sum to 1, up to rounding."""
    fix = "probabilities lie in [0, 1]; normalise counts, and apply softmax to logits"
    check_probabilities(name, fix, place, block)
    # A matrix product sums short rows several times faster than .sum(axis=1).
    totals = working_floats(block) @ np.ones(block.shape[1], np.float64)
    # The margin admits [0.333, 0.333, 0.333], which rounding puts just outside.
    allowed = tolerance + 1e-6
    if max(1 - totals.min(), totals.max() - 1) > allowed:
        fix = (
            f"the last axis must sum to 1 within {tolerance}; if the values were "
            "rounded, divide by the sum. If a sample can have several labels, use "
            "binary_cross_entropy or sigmoid_cross_entropy"
        )
        for axis in range(whole.ndim - 1):
            if (abs(whole.sum(axis, np.float64) - 1) <= allowed).all():
                fix = (
                    f"it is axis {axis} that sums to 1; put the classes last, in every "
                    f"argument, as np.moveaxis({name}, {axis}, -1) does"
                )
        require(abs(totals - 1) <= allowed, name, block, fix, place=place)


def check_logits(name: str, place: Place, block: NDArray) -> None:
    """Require logits that have a softmax or, if there is one to a sample, a sigmoid."""
    if block.ndim == 1:
        fix = "drop the sample, or give it weight 0"
        return require(block == block, name, block, fix, place=place)
    fix = "logits must be finite, or -inf to mask a class"
    require(block < np.inf, name, block, fix, place=place)
    fix = "so is its whole row; unmask a class, or leave the sample out"
    require(block.max(axis=1, keepdims=True) > -np.inf, name, block, fix, place=place)
