"""Fallbacks for tables at the edge of their own type.

These are long whole numbers, ties in float32, and columns too small to be seen beside
the others. An ordinary table needs none of them.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats
from .._inputs.data import Data
from .._inputs.precision import (
    EPSILON,
    EXACT_INTEGERS,
    FLOAT32_ROUNDING,
    as_stored,
    is_coarse,
    recentred_integers,
)
from .._results import column_titles, listing
from .hyperplane import Hyperplane
from .solver.exact import exact_dot
from .solver.problems import Problem, TwoClasses
from .solver.search import search
from .solver.ties import Mixture, touches, uncleared
from .solver.widest import AFFORDABLE, TOLERANCE, Widest

P = TypeVar("P", bound=Problem)

# A column this small beside the largest is invisible to float64 in a distance.
_DEAD = EPSILON
# One this small is invisible to float32, in which embeddings are made.
_FAINT = FLOAT32_ROUNDING
# With more rows and columns than this, a margin that only such a column gives takes
# many seconds to find in decimals.
_SLOW_IN_DECIMALS = 64


def without_faint_columns(
    problem: P, solve: Callable[[P], Floats | Mixture]
) -> Floats | Mixture:
    """Solve, and prefer a plane that does not rest on columns of next to no size.

    The search gives every column the same say, whatever its units. A plane that uses a
    column of tiny noise is valid, but its margin is as tiny.
    """
    found = solve(problem)
    if isinstance(found, Mixture):
        return found
    spread = problem.X.max(axis=0) / 2 - problem.X.min(axis=0) / 2
    masks = (spread < share * spread.max() for share in (_FAINT, _DEAD))
    for faint in map(np.array, dict.fromkeys(map(tuple, masks))):
        if not found[:, :-1][:, faint].any():
            break
        with suppress(ValueError):
            plane = solve(problem.but(X=np.where(faint, 0, problem.X)))
            if not (isinstance(plane, Mixture) or plane[:, :-1][:, faint].any()):
                return plane
    return found


def second_look(
    X: ArrayLike,
    problem: P,
    found: Floats | Mixture,
    solve: Callable[[P], Floats | Mixture],
) -> tuple[Floats | Mixture, bool]:
    """Check that a no is not due to rounding, or else say that float32's decided it."""
    if not isinstance(found, Mixture):
        return found, False

    shifted, medians = recentred_integers(X, problem.X)
    if medians:
        sharper = solve(problem.but(X=shifted))
        if not isinstance(sharper, Mixture):
            exact = problem.but(rounding=0 * problem.rounding)
            return _moved_back(sharper, medians, exact), False
        found = sharper if touches(problem, sharper) else found

    if not is_coarse(problem.rounding):
        return found, False
    stored = problem.but(rounding=as_stored(problem.rounding))
    if touches(stored, found):
        return found, False
    with suppress(ValueError):
        if isinstance(sharper := solve(stored), Mixture):
            return sharper, False
    return found, True


def _moved_back(plane: Floats, medians: dict[int, int], exact: Problem) -> Floats:
    """The plane for the columns as they were, if float64 can still describe it."""
    columns = list(medians)
    for row in plane:
        row[-1] -= float(exact_dot(row[columns].tolist(), medians.values()))
    rounded = abs(exact.X[:, columns]).max() > EXACT_INTEGERS
    if rounded or len(uncleared(exact, plane, exact.scores(plane))):
        raise ValueError(
            f"X has integers in column {listing(columns)} that separate the "
            "classes only by their last digits, which a float64 plane cannot "
            "resolve: subtract the column's smallest value first"
        )
    return plane


def shift_back(
    found: Widest, shifted: Floats, medians: dict[int, int]
) -> Widest | None:
    """Undo `recentred_integers`, unless what it still had to round could matter."""
    plane, columns = found.plane, list(medians)
    sizes, weights = np.abs(shifted[:, columns]), plane.normal[columns]
    blur = EPSILON / 2 * (sizes * (sizes >= EXACT_INTEGERS)) @ np.abs(weights)
    near = np.abs(plane.distance(shifted)) - blur < (1 + AFFORDABLE) * found.margin
    if (blur[near] > TOLERANCE * found.margin).any():
        return None
    offset = exact_dot([*weights.tolist(), plane.offset], [*medians.values(), 1])
    return found._replace(plane=Hyperplane(plane.normal, float(offset)))


def refuse_dead_columns(data: Data) -> None:
    """Refuse a large table that only a column too small for float64 separates."""
    spread = np.ptp(data.X, axis=0)
    dead = (spread > 0) & (spread < _DEAD * spread.max())
    if not dead.any() or min(data.X.shape) <= _SLOW_IN_DECIMALS:
        return
    others = TwoClasses(data.X[:, ~dead], data.signs, data.rounding[~dead])
    if isinstance(search(others), Mixture):
        titles = np.array(column_titles(data.names, len(dead)))
        raise ValueError(
            f"X is separable only through {listing(titles[dead])}, whose values span "
            f"{spread[dead].max():.1g} beside {spread.max():.1g} in other columns, so "
            "the margin is next to nothing: drop such a column if it is noise, or "
            "rescale it if it is not"
        )
