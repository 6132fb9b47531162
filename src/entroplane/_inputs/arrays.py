"""Turn what a caller holds into NumPy arrays and options, or say where it is wrong."""

import math
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._results import listing
from .containers import column_labels, has, special_rows, to_numpy
from .errors import require

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

BY_CLASS = "to weight a class, pass np.where(y == label, weight, 1)"
_MISSING = "drop or fill in the missing values"


def as_array(name: str, value: Any) -> NDArray:
    """Convert numbers or labels, refusing ragged, masked and missing entries.

    A NaN among plain floats passes: callers meet it in their range checks.
    """
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return value
    if np.ma.isMaskedArray(value) and np.ma.is_masked(value):
        require(
            ~np.ma.getmaskarray(value), name, value, "drop or fill in the masked values"
        )
    try:
        array = to_numpy(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError(_why_not_an_array(name, value, error)) from error

    if isinstance(value, list | tuple):
        _check_rows(name, value)
        if array.dtype.kind in "US":  # NumPy would turn NaN into "nan", 1 into "1".
            entries = np.asarray(value, dtype=object)
            if not all(isinstance(x, str | bytes) for x in entries.flat):
                array = entries

    if array.dtype == object:
        if array.ndim == 0 and not isinstance(array.item(), Real | Decimal | str):
            raise ValueError(
                f"{name} is of type {type(value).__name__}: pass a list or dense array"
            )
        present = _each(_is_present, array)
    elif has(value, "notna") and not _holds_plain_floats(value):  # pandas
        present = array == array
    else:
        return array
    require(present, name, array, _MISSING, columns=column_labels(value))
    return array


def as_numbers(name: str, value: Any) -> NDArray:
    """Convert to real numbers, keeping a bool, integer or float dtype uncopied."""
    array = as_array(name, value)
    if array.dtype.kind in "biuf":
        return array
    ok = _each(_is_real, array)
    if not ok.all():
        # One word in a file turns its whole column into text. Blame the word.
        if not (nearly := ok | _each(_spells_a_number, array)).all():
            ok = nearly
        fix = _how_to_convert(name, array.flat[ok.argmin()])
        require(ok, name, array, fix, columns=column_labels(value))
    if array.dtype == object:
        inferred = np.array(array.tolist())
        if inferred.dtype.kind in "biuf":
            return inferred
    try:
        return np.array(array.tolist(), dtype=np.float64)
    except OverflowError as error:
        raise ValueError(f"{name} is too large for float64: rescale it") from error


def as_floats(name: str, value: Any) -> Floats:
    """Convert to finite float64 numbers, without a copy where possible."""
    return finite_floats(name, as_numbers(name, value), value)


def finite_floats(name: str, numbers: NDArray, source: Any) -> Floats:
    """The second half of `as_floats`, for numbers already read from `source`."""
    floats = numbers
    if numbers.dtype != np.float64:
        with np.errstate(over="ignore"):  # A long double can be too large.
            floats = numbers.astype(np.float64)
    if not (finite := np.isfinite(floats)).all():
        fix = "pass finite numbers, and drop or fill in any missing values"
        require(finite, name, numbers, fix, columns=column_labels(source))
    return floats


def as_nonempty(name: str, value: Any) -> NDArray:
    """Convert to real numbers, of which there must be at least one."""
    array = as_numbers(name, value)
    if array.size == 0:
        raise ValueError(f"{name} is empty: pass at least one value")
    return array


def as_class_axis(name: str, value: Any) -> NDArray:
    """Convert numbers whose last axis runs over classes."""
    array = as_nonempty(name, value)
    if array.ndim == 0:
        raise ValueError(f"{name} is a single number: pass one number for each class")
    return array


def without_column(array: NDArray) -> NDArray:
    """Let a column of shape (n, 1) count as (n,)."""
    return array[:, 0] if array.shape[1:] == (1,) else array


def one_per_sample(
    name: str, array: NDArray, samples: tuple[int, ...], other: str, fix: str
) -> NDArray:
    """Give an array the shape of the samples, without broadcasting it."""
    if array.shape not in (samples, (*samples, 1)):
        raise ValueError(f"{name} has shape {array.shape} but {other}: {fix}")
    return array.reshape(samples)


def as_weights(
    weights: ArrayLike | None, samples: tuple[int, ...], otherwise: str = BY_CLASS
) -> Floats | None:
    """Finite weights that are not negative, as a flat array.

    `otherwise` says what to do with weights of another shape.
    """
    if weights is None:
        return None
    array = one_per_sample(
        "weights",
        as_numbers("weights", weights).astype(float, copy=False),
        samples,
        f"the samples have shape {samples}",
        f"give one weight per sample; {otherwise}",
    )
    ok = (array >= 0) & (array < np.inf)
    require(ok, "weights", array, "weights must be finite and not negative")
    return array.ravel()


def as_scalar(name: str, value: Any) -> float:
    """Convert an option that takes one number."""
    array = as_numbers(name, value)
    if array.ndim:
        raise ValueError(f"{name} has shape {array.shape}: pass a single number")
    return float(array)


def as_between(name: str, value: Any, low: float, high: float, fix: str) -> float:
    """Convert one number, which must lie strictly between two limits."""
    if not low < (number := as_scalar(name, value)) < high:
        raise ValueError(f"{name} is {number}: {fix}")
    return number


def as_count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} is {value!r}: pass an integer, 1 or more")
    return int(value)


def as_switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} is {value!r}: pass True or False")
    return bool(value)


def nats_per_unit(base: Any) -> float:
    """What to divide by, to turn nats into the unit that `base` asks for."""
    fix = "pass a number above 1, such as 2 for bits"
    return math.log(as_between("base", base, 1, math.inf, fix))


def _check_rows(name: str, rows: list | tuple) -> None:
    """NumPy would drop the masks and the labels of a list's rows."""
    first = None
    for i, row in special_rows(rows).items():
        if np.ma.isMaskedArray(row):
            as_array(f"{name}[{i}]", row)
        elif (labels := column_labels(row)) is not None:
            first = first or (i, list(labels))
            if list(labels) != first[1]:
                raise ValueError(
                    f"{name}[{i}] has the labels {listing(labels)} but "
                    f"{name}[{first[0]}] has {listing(first[1])}: give every row the "
                    "same labels, in one order"
                )


def _how_to_convert(name: str, entry: Any) -> str:
    if _spells_a_number(entry):
        return "it is text; convert it to real numbers"
    if isinstance(entry, str | bytes) and name == "X":
        return (
            "pass real numbers, not text; if this marks a missing number, drop or "
            "fill it in and convert its column. Turn any dates into days since a "
            "start, and encode categories with pandas.get_dummies(X, drop_first=True)"
        )
    if isinstance(entry, date | timedelta | np.datetime64 | np.timedelta64):
        return "turn dates and durations into real numbers, such as days since a start"
    if np.ndim(entry):
        return "pass real numbers, not arrays; spread them out with np.stack(column)"
    return f"pass real numbers, not values of type {type(entry).__name__}"


def _each(test: Callable[[Any], bool], array: NDArray) -> Mask:
    return np.fromiter(map(test, array.flat), bool, array.size).reshape(array.shape)


def _is_present(entry: Any) -> bool:
    try:
        return entry is not None and bool(entry == entry)
    except TypeError:  # pandas.NA is neither equal nor unequal to itself.
        return False
    except (
        ValueError,
        RuntimeError,
    ):  # An array or tensor, which as_numbers refuses by name.
        return True


def _is_real(entry: Any) -> bool:
    is_duration = isinstance(entry, np.timedelta64)  # NumPy counts it as an integer.
    return isinstance(entry, Real | Decimal | np.bool_) and not is_duration


def _spells_a_number(entry: Any) -> bool:
    try:
        return isinstance(entry, str) and math.isfinite(float(entry))
    except ValueError:
        return False


def _holds_plain_floats(table: Any) -> bool:
    dtypes = table.dtypes if table.ndim == 2 else [table.dtype]
    return all(isinstance(d, np.dtype) and d.kind == "f" for d in dtypes)


def _why_not_an_array(name: str, value: Any, error: Exception) -> str:
    if isinstance(error, ValueError) and isinstance(value, list | tuple):
        shapes = [as_array(f"{name}[{i}]", row).shape for i, row in enumerate(value)]
        for i, shape in enumerate(shapes):
            if shape != shapes[0]:
                return (
                    f"{name}[{i}] has shape {shape} but {name}[0] has shape "
                    f"{shapes[0]}: give every row the same length"
                )
    return f"{name} cannot be converted to an array: {error}"
