"""Read the targets of a loss, and pair them with its predictions and weights."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .alignment import check_same_columns, check_same_rows
from .arrays import (
    BY_CLASS,
    Floats,
    as_array,
    as_class_axis,
    as_nonempty,
    as_numbers,
    as_weights,
    one_per_sample,
    without_column,
)
from .containers import column_labels
from .distributions import check_distributions, check_probabilities
from .errors import Place, require
from .precision import sum_tolerance

Name = Literal["p", "logits"]

_BINARY = "pass booleans or numbers in [0, 1], such as y == positive_label"
_INDICES = "pass class indices, or list the labels in column order in `classes`"
_BY_AXIS = (
    "each entry of y is one. With a weight for each label, along the last axis, pass "
    "np.broadcast_to(weights, y.shape). With one for each row, pass "
    "np.broadcast_to(weights[:, None], y.shape)"
)
_BY_SHARE = "with a weight for each class, pass y @ weights"


@dataclass(frozen=True)
class Batch:
    """Targets, predictions and weights that belong together.

    Their shapes are checked. Their values are checked later, a block at a time.
    """

    name: Name  # of the predictions
    shape: tuple[int, ...]  # of the predictions, as they were given
    samples: tuple[int, ...]  # the leading shape of `y` and of `predictions`
    y: NDArray
    predictions: NDArray
    weights: Floats | None  # flat, and 0 for an ignored sample
    read_targets: Callable[[Place, NDArray], NDArray]
    check_p: Callable[[Place, NDArray], None]  # for predictions that are probabilities


def binary_batch(
    y: ArrayLike, name: Name, predictions: ArrayLike, weights: ArrayLike | None
) -> Batch:
    """A batch in which every entry of `predictions` is a sample."""
    whole = as_nonempty(name, predictions)
    x = without_column(whole)
    targets = _numeric_targets(as_array("y", y), _BINARY)
    if x.shape[-1:] == (1,) and x.shape[:-1] == targets.shape:
        x = x[..., 0]
    second = "p[:, 1]" if name == "p" else "logits[:, 1] - logits[:, 0]"
    fix = f"give one target per prediction; of two columns, pass {second}"
    targets = one_per_sample("y", targets, x.shape, f"{name} has shape {x.shape}", fix)
    given = {"y": y, name: predictions, "weights": weights}
    flat_weights = as_weights(weights, x.shape, _BY_AXIS if x.ndim > 1 else BY_CLASS)
    if x.ndim:
        check_same_rows(**given)
    if x.ndim == 2:
        check_same_columns(**{key: column_labels(v) for key, v in given.items()})
    fix = "probabilities lie in [0, 1]; for logits, use sigmoid_cross_entropy"
    check = partial(check_probabilities, name, fix)
    return Batch(name, whole.shape, x.shape, targets, x, flat_weights, _binary, check)


def multiclass_batch(
    y: ArrayLike,
    name: Name,
    predictions: ArrayLike,
    classes: ArrayLike | None,
    weights: ArrayLike | None,
    ignore: object = None,
) -> Batch:
    """A batch in which the last axis of `predictions` runs over classes.

    Its blocks of targets are column numbers (1-D) or distributions (2-D).
    """
    x = as_class_axis(name, predictions)
    samples, count = x.shape[:-1], x.shape[-1]
    binary = "binary_cross_entropy" if name == "p" else "sigmoid_cross_entropy"
    fix = f"put the classes on the last axis; for one score per sample, use {binary}"
    if count == 1:
        raise ValueError(f"{name} has shape {x.shape}: {fix}")
    columns = None if classes is None else _columns_by_label(classes, name, count)
    orders: dict[str, Any] = {name: column_labels(predictions), "classes": columns}

    targets = as_array("y", y)
    if targets.shape == x.shape:
        if ignore is not None:
            raise ValueError("ignore needs labels, but y holds rows: use weights of 0")
        targets = as_numbers("y", targets)
        read = partial(_distributions, targets, sum_tolerance(y, targets))
        orders["y"] = column_labels(y)
    else:
        fix = f"give each sample one label or one distribution, and {fix}"
        other = f"{name} has shape {x.shape}"
        targets = one_per_sample("y", targets, samples, other, fix)
        if columns is None:
            targets = _numeric_targets(targets, _INDICES)
            read = partial(_indices, count)
            orders["y's class indices"] = range(count)
        else:
            read = partial(_labels, columns)
    check_same_columns(**orders)

    by_class = _BY_SHARE if targets.shape == x.shape else BY_CLASS
    flat_weights = as_weights(weights, samples, by_class)
    if ignore is not None:
        kept = _not_ignored(targets, ignore).ravel()
        flat_weights = kept * (1.0 if flat_weights is None else flat_weights)
    if samples:
        check_same_rows(**{"y": y, name: predictions, "weights": weights})
    check = partial(check_distributions, name, x, sum_tolerance(predictions, x))
    return Batch(name, x.shape, samples, targets, x, flat_weights, read, check)


def _binary(place: Place, y: NDArray) -> NDArray:
    """Booleans if every target is 0 or 1, otherwise float64."""
    if y.dtype == bool:
        return y
    if ((positive := y == 1) | (y == 0)).all():
        return positive
    check_probabilities("y", _BINARY, place, y)
    return y.astype(float)


def _distributions(
    whole: NDArray, tolerance: float, place: Place, y: NDArray
) -> NDArray:
    check_distributions("y", whole, tolerance, place, y)
    return y.astype(float, order="C")


def _indices(count: int, place: Place, y: NDArray) -> NDArray:
    if y.dtype.kind == "f":
        y = y.astype(float)  # float16 cannot hold every count.
        require(y == np.floor(y), "y", y, _INDICES, place=place)
    if y.min() < 0 or y.max() >= count:
        fix = f"the columns are numbered 0 to {count - 1}; {_INDICES}"
        require((y >= 0) & (y < count), "y", y, fix, place=place)
    return y.astype(np.intp, copy=False)


def _labels(columns: dict, place: Place, y: NDArray) -> NDArray:
    found = np.fromiter(map(columns.get, y.tolist(), repeat(-1)), np.intp, len(y))
    require(found >= 0, "y", y, "every label must be listed in `classes`", place=place)
    return found


def _numeric_targets(y: NDArray, fix: str) -> NDArray:
    if y.dtype.kind in "OUST":
        is_text = [isinstance(label, str | bytes) for label in y.flat]
        require(~np.array(is_text, bool).reshape(y.shape), "y", y, fix)
    return as_numbers("y", y)


def _columns_by_label(classes: ArrayLike, name: str, count: int) -> dict:
    array = without_column(as_array("classes", classes))
    if array.shape != (count,):
        raise ValueError(
            f"classes has shape {array.shape} but {name} has {count} columns: "
            "list one label for each column"
        )
    columns: dict = {}
    first = [columns.setdefault(label, i) for i, label in enumerate(array.tolist())]
    require(np.arange(count) == first, "classes", array, "list each label only once")
    return columns


def _not_ignored(y: NDArray, ignore: Any) -> NDArray:
    label = as_array("ignore", ignore)
    if label.ndim or (isinstance(ignore, str) and y.dtype.kind in "biuf"):
        raise ValueError(f"ignore is {ignore!r}: pass one label, of the kind in y")
    return np.asarray(y != label)
