"""The smallest point, line, plane or higher flat that holds a set of points."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._inputs.arrays import Floats, Indices
from .._inputs.precision import EPSILON, FLOAT64_ROUNDING, is_coarse

# This many rows for each column, and for a few columns more, usually speak for all.
_ROWS_PER_COLUMN = 20
# Edges join in bulk only if they keep the block well conditioned, and stand far above
# its errors. The others wait for a later round, when they are measured afresh.
_LEAST_PIVOT = 1e-6
_ABOVE_ERRORS = 1e3
# A fitted flat's own error, as a share of a column's spread. float32 has more.
_ARITHMETIC = 1e-11
# The points' errors are independent, so their effect on the flat is rarely more than
# that of the worst one. This many times as much is allowed.
_CAUTION = 2


class Bounded(NamedTuple):
    """Numbers, and for each a bound on its rounding error."""

    values: Floats
    errors: Floats

    def without_noise(self) -> "Bounded":
        """A value that rounding could explain becomes exactly 0."""
        values = np.where(abs(self.values) > self.errors, self.values, 0)
        return Bounded(values, self.errors)


class Flat:
    """The flat through `points`, up to the rounding error of float64.

    It passes through `origin` and extends along the rows of `edges`. On it, the
    columns `pivots` determine the columns `free`. Each column of `normals` is the
    normal of a hyperplane that contains it, and their combinations are all such.
    """

    def __init__(self, points: Floats) -> None:
        self.origin = points[(abs(points) @ np.ones(points.shape[1])).argmin()]
        self.edges = points[:0]
        self.pivots: Indices = np.arange(0)
        self.free: Indices = np.arange(points.shape[1])
        self.normals = np.eye(points.shape[1])
        # Each edge that a few rows supply leaves less to measure on the many.
        for rows in self._likely_rows(points):
            while len(self.free) and self._extend(points[rows]):
                pass

    def _likely_rows(self, points: Floats) -> Iterator[slice | Indices]:
        yield sample(points, 2)
        if len(self.free) and sample(points).step > 1:
            yield points[:, self.free].argmax(axis=0)  # A row of each rare category.
        yield from (sample(points), slice(None))

    def heights(self, points: Floats) -> Bounded:
        """How far each point is off the flat along each normal, and the error in that.

        A height that rounding could explain is returned as exactly 0.
        """
        return self._across(points, self.origin)

    def axis_heights(self) -> Bounded:
        """Like `heights`, for a unit step along each axis: `normals` without noise."""
        return self._across(np.eye(len(self.origin)), 0 * self.origin)

    def _across(self, points: Floats, start: Floats) -> Bounded:
        from scipy import linalg

        if not len(self.pivots):  # A single point, whose normals are the axes.
            errors = FLOAT64_ROUNDING * (abs(points) + abs(start))
            return Bounded(points - start, errors).without_noise()
        used = np.flatnonzero(self.normals.any(axis=1))  # Often just a few columns.
        normals, ends = self.normals[used], points.take(used, axis=1)
        heights = (ends - start[used]) @ normals
        errors = (abs(ends) + abs(start[used])) @ (FLOAT64_ROUNDING * abs(normals))
        off = np.flatnonzero((abs(heights) > errors).any(axis=1))
        if len(off):
            # A step inherits the error of each edge, in proportion to its use of it.
            steps = points[off].take(self.pivots, axis=1) - start[self.pivots]
            uses = steps @ linalg.lu_solve(self._factors, np.eye(len(self.pivots)))
            left_over = self.edges @ self.normals
            edge_sizes = abs(self.edges) + 2 * abs(self.origin)
            heights[off] -= uses @ left_over
            edge_errors = FLOAT64_ROUNDING * edge_sizes @ abs(self.normals)
            errors[off] += abs(uses) @ (edge_errors + abs(left_over))
        return Bounded(heights, errors).without_noise()

    def _extend(self, points: Floats) -> bool:
        """Add edges to some points that are off the flat. False if there are none."""
        from scipy import linalg

        heights, errors = self.heights(points)
        off = heights.any(axis=1)
        if not off.any():
            return False
        rows, columns = _independent(heights[off], errors[off])
        self.edges = np.vstack([self.edges, points[off][rows] - self.origin])
        self.pivots = np.append(self.pivots, self.free[columns])
        self.free = np.delete(self.free, columns)
        self._factors = linalg.lu_factor(self.edges[:, self.pivots])
        self.normals = np.zeros((len(self.origin), len(self.free)))
        self.normals[self.free, np.arange(len(self.free))] = 1
        for _ in range(2):  # The second pass removes the first one's rounding error.
            left_over = self.edges @ self.normals
            self.normals[self.pivots] -= linalg.lu_solve(self._factors, left_over)
        return True


def _independent(values: Floats, errors: Floats) -> tuple[Indices, Indices]:
    """Rows and columns of a square block that is invertible whatever the errors."""
    from scipy import linalg

    errors = np.where(values == 0, 0, errors)
    for axis in 0, 1:
        sizes = abs(values).max(axis=axis, keepdims=True)
        sizes[sizes == 0] = 1
        values, errors = values / sizes, errors / sizes
    triangle, rows = linalg.qr(values.T, mode="r", pivoting=True)
    least = max(_LEAST_PIVOT, _ABOVE_ERRORS * errors.max())
    rank = np.count_nonzero(abs(triangle.diagonal()) > least)
    if rank == 0:  # Large errors: take just the entry that stands furthest above them.
        merit = values**2 / np.maximum(errors, EPSILON)
        row, column = np.unravel_index(merit.argmax(), merit.shape)
        return np.array([row]), np.array([column])
    _, columns = linalg.qr(values[rows[:rank]], mode="r", pivoting=True)
    return rows[:rank], columns[:rank]


class _FittedFlat(Flat):
    """The flat through points that were rounded to float32.

    A `Flat` passes exactly through a few of its points, whose errors would tilt it too
    far. Here least squares predicts each `free` column from the `pivots`, using all.
    """

    def __init__(self, points: Floats, rounding: Floats) -> None:
        from scipy import linalg

        self.rounding = rounding
        self.origin = points[0] + (points - points[0]).mean(axis=0)
        edges = points - self.origin
        noise = rounding * (abs(points) + abs(self.origin))
        noise += _ARITHMETIC * abs(edges).mean(axis=0)
        units = np.linalg.norm(noise, axis=0)
        units[units == 0] = 1

        # In these units every column has an error of 1. Column k of R's inverse is the
        # combination of the first k columns whose values have length 1. Once its
        # weights add up to 1, that is no more than its error.
        R, order = linalg.qr(np.linalg.qr(edges / units, "r"), mode="r", pivoting=True)
        rank = int((abs(R.diagonal()) > 1).sum())
        inverse = linalg.solve_triangular(R[:rank, :rank], np.eye(rank))
        rank = int(np.argmax([*(abs(inverse).sum(axis=0) >= 1), True]))
        self.pivots, self.free = order[:rank], order[rank:]

        self._to_leverage = inverse[:rank, :rank] / units[self.pivots, None]
        self.normals = np.eye(len(units))[:, self.free]
        slopes = self._to_leverage @ R[:rank, rank:] * units[self.free]
        self.normals[self.pivots] = -slopes
        self._worst = (noise @ abs(self.normals)).max(axis=0)

    def heights(self, points: Floats) -> Bounded:
        return self._measure(points - self.origin, abs(points), self._worst)

    def axis_heights(self) -> Bounded:
        axes = np.eye(len(self.origin))
        return self._measure(axes, axes, 0 * self._worst)

    def _measure(self, steps: Floats, sizes: Floats, errors: Floats) -> Bounded:
        """Add to the errors those of the steps' own values, and of the flat's tilt."""
        heights = steps @ self.normals
        lever = np.linalg.norm(steps[:, self.pivots] @ self._to_leverage, axis=1)
        errors = errors + (self.rounding * sizes) @ abs(self.normals)
        errors += _CAUTION * np.outer(lever, self._worst)
        return Bounded(heights, errors).without_noise()


def flat_through(points: Floats, rounding: Floats) -> Flat:
    """The smallest flat that holds the points, at the precision they came with."""
    return _FittedFlat(points, rounding) if is_coarse(rounding) else Flat(points)


def column_units(X: Floats) -> Floats:
    """A power of two near each column's largest size. Dividing by it is exact."""
    return np.ldexp(0.5, np.frexp(np.abs(X).max(axis=0))[1])


def sample(X: Floats, per_column: int = _ROWS_PER_COLUMN) -> slice:
    """Evenly spaced rows: few, but usually enough to settle a question about all."""
    return slice(None, None, max(1, len(X) // (per_column * (X.shape[1] + 5))))
