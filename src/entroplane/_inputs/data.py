"""A table together with its labels, and with what a fit adds to them."""

from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .alignment import check_same_rows
from .arrays import Floats, Indices, as_array, as_numbers, as_weights, one_per_sample
from .containers import categories, mixed_columns
from .errors import require
from .features import Features, as_features
from .precision import exact_centre

# Text would do too, but "10" sorts before "2", and that would swap the classes.
_IF_LABELS = "If these are labels, pass pandas.Categorical(y), or y == positive_label"


@dataclass(frozen=True, eq=False)
class Data(Features):
    """Rows in any number of classes."""

    classes: tuple[Any, ...]  # those that occur, in order
    own: Indices  # each row's class, as a position in `classes`
    lone_sign: float  # the side that the rows take if there is only one class

    @cached_property
    def signs(self) -> Floats:
        """+1.0 for each row of the later class, and -1.0 for the earlier."""
        if len(self.classes) == 1:
            return np.full(len(self.own), self.lone_sign)
        return 2.0 * self.own - 1

    @property
    def labels(self) -> tuple[Any, ...]:
        """The negative class, then the positive. None stands for an absent one."""
        if len(self.classes) > 1:
            return self.classes
        return (None, *self.classes) if self.lone_sign > 0 else (*self.classes, None)

    def require_two_classes(self, advice: str) -> None:
        """`advice` says what else to do with more."""
        if len(self.classes) > 2:
            listed = ", ".join(map(repr, self.classes[:6]))
            more = ", ..." if len(self.classes) > 6 else ""
            raise ValueError(
                f"y has {len(self.classes)} classes ({listed}{more}) but a plane has "
                "two sides: keep two classes, test one against the rest with "
                f"y == {self.classes[0]!r}, or {advice}"
            )


@dataclass(frozen=True, eq=False)
class Counts(Data):
    """Rows that each stand for a positive number of samples."""

    counts: Floats
    offset: Floats  # what is added to each row's score
    source: Indices  # each row's position in the caller's table
    centre: Floats  # what has been subtracted from each column: usually 0


def as_classes(X: Any, y: Any) -> Data:
    features = as_features(X)
    labels = _as_labels(y, len(features.X))
    check_same_rows(X=X, y=y)
    return Data(**vars(features), **_read_classes(labels, _own_order(y)))


def as_two_classes(X: Any, y: Any) -> Data:
    data = as_classes(X, y)
    data.require_two_classes("use multiclass_separability")
    return data


def as_counts(X: Any, y: Any, weights: Any, offset: Any, intercept: bool) -> Counts:
    """Drop rows of weight 0, and split a proportion into its two kinds of outcome."""
    features = as_features(X)
    rows = len(features.X)
    labels, order = _as_labels(y, rows), _own_order(y)
    counts = as_weights(weights, (rows,))
    counts = np.ones(rows) if counts is None else counts
    if not (kept := counts > 0).any():
        raise ValueError("weights is 0 for every row: keep at least one")
    offsets = as_offset(0 if offset is None else offset, kept)
    check_same_rows(X=X, y=y, weights=weights, offset=offset)
    present = (labels == labels) | ~kept
    require(present, "y", labels, "drop the rows whose label is missing")

    source, labels, counts = np.flatnonzero(kept), labels[kept], counts[kept]
    shares = _proportions(labels, source, weights) if order is None else None
    if shares is not None:
        both = np.column_stack([counts * (1 - shares), counts * shares])
        split, labels = np.nonzero(both)
        source, counts = source[split], both[split, labels]
    classes = _read_classes(labels, order)

    # An intercept absorbs a shift, which keeps the last digits of long whole numbers.
    centre = exact_centre(X, features.X, intercept and len(classes["classes"]) <= 2)
    matrix = features.X - centre if centre.any() else features.X
    if not np.array_equal(source, np.arange(rows)):
        matrix = matrix[source]
    return Counts(
        **vars(replace(features, X=matrix)),
        **classes,
        counts=counts,
        offset=offsets[source],
        source=source,
        centre=centre,
    )


def as_offset(offset: Any, kept: NDArray[np.bool_]) -> Floats:
    """One number for each row, which must be finite where the row is kept."""
    numbers = as_numbers("offset", offset).astype(float)
    if numbers.ndim:
        rows, fix = f"X has {len(kept)} rows", "pass one per row, or one number for all"
        numbers = one_per_sample("offset", numbers, kept.shape, rows, fix)
    numbers = np.broadcast_to(numbers, kept.shape)
    require(np.isfinite(numbers) | ~kept, "offset", numbers, "pass finite log odds")
    return numbers


def _as_labels(y: Any, rows: int) -> NDArray:
    """One label for each row, as a 1-D array."""
    array = as_array("y", y)
    if array.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"y has shape {array.shape} but X has {rows} rows: pass one label per row"
        )
    return array.reshape(rows)


def _own_order(y: Any) -> list | None:
    """The categories of a categorical y, which may be the one column of a table."""
    return categories((mixed_columns(y) or [y])[0])


def _read_classes(labels: NDArray, order: list | None) -> dict[str, Any]:
    """The classes, each row's position among them, and the side for a lone class.

    A label on its own is positive, unless it is False, 0, a negative number, or the
    first of several categories.
    """
    classes = _sorted_classes(labels, order)
    if len(classes) <= 2:
        own = (labels != classes[0]).astype(np.intp)
    else:
        numbers = {label: i for i, label in enumerate(classes.tolist())}
        own = np.array([numbers[label] for label in labels.tolist()], np.intp)
    # Python's own values, except for dates, which would become integers.
    names = tuple(classes if classes.dtype.kind in "mM" else classes.tolist())
    if order is not None and len(order) > 1:
        negative = names[0] == order[0]
    else:
        negative = isinstance(names[0], Real) and names[0] <= 0
    return {"classes": names, "own": own, "lone_sign": -1.0 if negative else 1.0}


def _sorted_classes(labels: NDArray, order: list | None) -> NDArray:
    """The distinct labels: in the given order if there is one, and otherwise sorted."""
    require(labels == labels, "y", labels, "drop the rows whose label is missing")
    if labels.dtype.kind in "fO":
        finite = (labels != np.inf) & (labels != -np.inf)
        require(finite, "y", labels, "drop the rows whose label is not finite")
    if order is not None and labels.dtype.kind in "mM":  # A set would miss equal dates.
        return np.array(sorted(np.unique(labels), key=order.index))
    if order is not None:
        present = set(labels.tolist())
        return np.fromiter((label for label in order if label in present), labels.dtype)
    try:
        return np.unique(labels)
    except (TypeError, ValueError):
        kinds = " and ".join(sorted({type(label).__name__ for label in labels}))
        raise ValueError(
            f"y holds labels of type {kinds}, which cannot be sorted: "
            "use only numbers or only strings"
        ) from None


def _proportions(labels: NDArray, source: Indices, weights: Any) -> Floats | None:
    """The numbers in y if they are proportions, and None if they are labels."""
    if labels.dtype == object and all(hasattr(x, "as_integer_ratio") for x in labels):
        labels = labels.astype(float)
    if labels.dtype.kind not in "iuf" or (abs(labels) == 1).all():
        return None
    inside = (labels >= 0) & (labels <= 1)
    if weights is not None and not inside.all():
        raise ValueError(
            f"y[{source[inside.argmin()]}] is {labels[inside.argmin()]}, but with "
            "weights a numeric y holds proportions in [0, 1]: divide counts by the "
            f"weights, and percentages by 100. {_IF_LABELS}"
        )
    fractions = (labels > 0) & (labels < 1)
    if not (inside.all() and fractions.any()):
        return None
    if weights is None:
        raise ValueError(
            f"y[{fractions.argmax()}] is {labels[fractions.argmax()]}, which looks "
            "like a proportion: pass each row's number of trials as weights. "
            f"{_IF_LABELS}"
        )
    return labels.astype(float)
