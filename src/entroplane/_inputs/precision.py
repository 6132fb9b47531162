"""How finely the input's own type can tell two numbers apart."""

from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Indices, Mask
from .containers import entries, is_bfloat16, mixed_columns, to_numpy

EPSILON = 2.0**-52
# How far a stored value may be from the one that was meant, as a share of its size.
# A float64 is allowed a few steps of arithmetic, and a float32 one or two.
FLOAT64_ROUNDING = 2.0**-50
FLOAT32_ROUNDING = 2.0**-23
# Past this size, float64 no longer holds every integer.
EXACT_INTEGERS = 2.0**53
# Past this size, a difference of 1 could be taken for rounding error.
_LONG = 10**14


def column_rounding(given: Any, numbers: NDArray, matrix: Floats) -> Floats:
    """The rounding of each column of a table, read first as `numbers`.

    Only fractions in float32 count as rounded more than a float64. Whole numbers are
    exact, and the 16-bit types are so coarse that their rounding would hide real gaps.
    """
    parts = [(c, to_numpy(c[:1])) for c in mixed_columns(given)] or [(given, numbers)]
    single = [a.dtype.char == "f" and not is_bfloat16(part) for part, a in parts]
    coarse = np.repeat(single, [a[:1].size for _, a in parts])
    if coarse.any():
        coarse &= ~whole_columns(matrix)
    return np.where(coarse, FLOAT32_ROUNDING, FLOAT64_ROUNDING)


def whole_columns(matrix: Floats) -> Mask:
    """Which columns hold only whole numbers, at sizes where float64 has them all."""
    return ((matrix == matrix.round()) & (abs(matrix) <= EXACT_INTEGERS)).all(axis=0)


def as_stored(rounding: Floats) -> Floats:
    """The rounding that the same values would have after ``.astype(float)``."""
    return np.full(len(rounding), FLOAT64_ROUNDING)


def is_coarse(rounding: Floats) -> bool:
    """Whether any column is rounded more than a float64 is."""
    return bool(rounding.max(initial=0) > FLOAT64_ROUNDING)


def float_type(array: NDArray) -> type[np.floating]:
    """The precision to work in: float32 for narrow floats, otherwise float64."""
    narrow = array.dtype.kind == "f" and array.itemsize <= 4
    return np.float32 if narrow else np.float64


def working_floats(block: NDArray) -> NDArray:
    """A block in its working precision, with each row contiguous."""
    return np.ascontiguousarray(block, float_type(block))


def sum_tolerance(given: Any, array: NDArray) -> float:
    """How far from 1 a row of probabilities may sum. It admits rounded files."""
    return 1e-2 if array.dtype == np.float16 or is_bfloat16(given) else 1e-3


# Whole numbers so long that their last digits could be taken for rounding error.


def recentred_integers(X: Any, matrix: Floats) -> tuple[Floats, dict[int, int]]:
    """Subtract its median from each column of long integers, before any rounding.

    Also return the amount subtracted from each of those columns.
    """
    columns = _long_integers(X, matrix)
    shifted, medians = matrix.copy() if columns else matrix, {}
    for j, values in columns.items():
        medians[j] = int(sorted(values)[len(values) // 2])
        shifted[:, j] = [value - medians[j] for value in values]
    return shifted, medians


def exact_centre(X: Any, matrix: Floats, movable: bool) -> Floats:
    """What to subtract from each column of long whole numbers that lie together.

    In any other column, or if none is `movable`, close integers are refused.
    """
    centre = np.zeros(matrix.shape[1])
    if max(matrix.max(), -matrix.min()) >= _LONG:
        low, high = matrix.min(axis=0), matrix.max(axis=0)
        together = (abs(low) >= _LONG) & (high / 2 - low / 2 < abs(low) / 4)
        moved = together & whole_columns(matrix) & movable
        refuse_close_integers(X, matrix, safe=moved)
        centre[moved] = low[moved]
    return centre


def refuse_close_integers(X: Any, matrix: Floats, safe: Mask) -> None:
    """Refuse integers that differ only past their 14th digit, unless they are safe."""
    for j, values in _long_integers(X, matrix).items():
        if safe[j]:
            continue
        for low, high in pairwise(sorted({x for x in values if isinstance(x, int)})):
            if (high - low) * _LONG < max(-low, high):
                raise ValueError(
                    f"X[{values.index(high)}, {j}] is {high}, too close to {low} for "
                    "float64 to tell them apart reliably: subtract the column's "
                    "smallest value first. That changes a model only if it has "
                    "neither an intercept nor a column of ones"
                )


def exact_rows(X: Any, matrix: Floats, rows: Indices) -> list[list[float]]:
    """Some rows as Python numbers, in which the integers keep every digit."""
    if not (np.abs(matrix[rows]) >= EXACT_INTEGERS).any():
        return matrix[rows].tolist()
    return [
        [int(x) if isinstance(x, Integral) else float(x) for x in point]
        for point in entries(X).reshape(matrix.shape)[rows]
    ]


def _long_integers(X: Any, matrix: Floats) -> dict[int, list[Any]]:
    """The exact values of each column that holds an integer of 15 digits or more."""
    if max(matrix.max(), -matrix.min()) < _LONG:
        return {}
    exact = entries(X).reshape(matrix.shape)
    columns, whole = {}, whole_columns(matrix)
    for j in np.flatnonzero((np.abs(matrix) >= _LONG).any(axis=0)).tolist():
        values = exact[:, j].tolist() if whole[j] or exact.dtype.kind != "f" else []
        long = (isinstance(x, Integral) and abs(int(x)) >= _LONG for x in values)
        if whole[j] or any(long):
            columns[j] = [int(x) if x == int(x) else float(x) for x in values]
    return columns
