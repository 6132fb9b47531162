"""A table of features as a float64 matrix, with the names and rounding it came with."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from .._results import count, listing
from .alignment import check_same_columns
from .arrays import Floats, as_floats, as_numbers, finite_floats
from .containers import categories, column_labels, has, mixed_columns, to_numpy
from .precision import column_rounding

Names = tuple[str, ...] | None


@dataclass(frozen=True, eq=False)
class Features:
    """Rows of finite numbers. `X` may be the caller's own array: never write to it."""

    X: Floats  # of shape (rows, features)
    rounding: Floats  # of each column, as a share of each value
    columns: Names  # the columns' labels as text, even if they were numbers
    names: Names  # the same, if they are worth printing: if any of them was text


def as_features(X: Any) -> Features:
    """Convert and check a table. A 1-D X is one feature."""
    numbers = as_numbers("X", X)
    matrix = finite_floats("X", numbers, X)
    if matrix.ndim not in (1, 2) or matrix.size == 0:
        raise ValueError(
            f"X has shape {matrix.shape}: pass a table with one row per sample, "
            "and at least one row and one column"
        )
    labels = _feature_labels(X) if matrix.ndim == 2 else _own_name(X)
    matrix = matrix.reshape(len(matrix), -1)
    if labels is None or len(labels) != matrix.shape[1]:
        labels = []
    _refuse_coded_categories(X, labels if len(labels) <= 1 else column_labels(X))
    columns = tuple(map(str, labels)) or None
    names = columns if any(isinstance(label, str) for label in labels) else None
    return Features(matrix, column_rounding(X, numbers, matrix), columns, names)


def as_points(
    X: Any, features: int, columns: Names, names: Names
) -> tuple[Floats, bool]:
    """New rows for a model with these columns, and whether X was a single point."""
    points = as_floats("X", X)
    one_row = points.shape[-1:] == (features,)
    if points.ndim > 2 or (not one_row and (features > 1 or points.ndim == 2)):
        raise ValueError(
            f"X has shape {points.shape} but the plane has "
            f"{count(features, 'feature')}: pass one point, or one point per row"
        )
    single = points.ndim == (1 if features > 1 else 0)
    labels = _feature_labels(X)
    if features == 1 and points.ndim < 2:  # A column, unless it is the model's row.
        is_row = labels is not None and len(labels) == 1 and (labels[0],) == names
        labels = None if is_row else _own_name(X)
    if labels is not None:
        _check_names(labels, columns or names, names)
    return points.reshape(-1, features), single


def as_positions(columns: Any, table: Features) -> list[int]:
    """The positions of some of a table's columns, given by name or by position."""
    columns = columns.tolist() if has(columns, "tolist") else columns
    listed = list(columns) if np.iterable(columns) else [columns]
    listed = [columns] if isinstance(columns, str) else listed
    positions = [_position(column, table) for column in listed]
    if not positions or len(set(positions)) < len(positions):
        raise ValueError(
            f"columns is [{listing(listed)}]: list at least one column, each only once"
        )
    return positions


def _position(column: Any, table: Features) -> int:
    width, labels = table.X.shape[1], table.columns or ()
    meanings = {j for j, label in enumerate(labels) if label == str(column)}
    is_integer = isinstance(column, Integral) and not isinstance(column, bool)
    if is_integer and -width <= column < width:
        position = int(column) % width
        spellings = str(column), f"{column}.0"  # pandas finds the label 2.0 by 2.
        for j, label in enumerate(labels):
            if label in spellings and j != position:
                raise ValueError(
                    f"columns holds {column}, which could mean the column at that "
                    f"position or the one labelled {label}, at {j}: for the label pass "
                    f"{label!r}, and for the position pass X.to_numpy() as X"
                )
        return position
    if len(meanings) > 1:
        raise ValueError(
            f"columns holds {column!r}, which could mean the columns at "
            f"{listing(sorted(meanings))}: give X's columns distinct names, as text"
        )
    if not meanings:
        names = f", or names from {listing(labels)}" if labels else ""
        raise ValueError(
            f"columns holds {column!r}, which X does not have: pass positions from 0 "
            f"to {width - 1}{names}"
        )
    return meanings.pop()


def check_order(given: Names, columns: Names) -> None:
    """Refuse a column that a model knows by name, but in another place."""
    check_same_columns(**{"X": given, "the model": columns})


def _feature_labels(X: Any) -> Sequence | None:
    """A label for each feature, even where one column of a table holds several."""
    labels, columns = column_labels(X), mixed_columns(X)
    widths = [to_numpy(column[:1]).size for column in columns]
    if labels is None or max(widths, default=1) == 1:
        return labels
    return [
        label if width == 1 else f"{label}[{part}]"
        for label, column, width in zip(labels, columns, widths, strict=True)
        for part in (range(1) if width == 1 else column_labels(column) or range(width))
    ]


def _own_name(column: Any) -> list[str] | None:
    named = has(column, "name") and isinstance(column.name, str) and column.name
    return [column.name] if named else None


def _check_names(labels: Sequence, columns: Names, names: Names) -> None:
    given = tuple(map(str, labels))
    if names and given != names and any(isinstance(label, str) for label in labels):
        raise ValueError(
            f"X has the columns {listing(given)}: pass {listing(names)}, in that order"
        )
    if columns and set(given) == set(columns):
        check_order(given, columns)


def _refuse_coded_categories(X: Any, labels: Any) -> None:
    for j, column in enumerate(mixed_columns(X) or [X]):
        if len(categories(column) or ()) > 2:  # Any coding of two gives one model.
            name = repr(labels[j]) if j < len(labels) else j
            raise ValueError(
                f"Column {name} of X is categorical, and its categories would be "
                "read as numbers on one scale: encode it with pandas.get_dummies(X, "
                "drop_first=True), or if that is meant, convert it to float"
            )
