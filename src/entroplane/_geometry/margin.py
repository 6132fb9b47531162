"""The plane that leaves the widest gap between two classes."""

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.data import Data, as_two_classes
from .._inputs.errors import allow_underflow
from .._inputs.precision import recentred_integers
from .._results import frozen, listing, rounding_note
from .fallbacks import refuse_dead_columns, shift_back
from .hyperplane import Hyperplane, plane_for
from .results import MaxMargin
from .separability import decide
from .solver.fallback import widen_in_decimals, with_more_digits
from .solver.problems import TwoClasses
from .solver.widest import AFFORDABLE, Widest, widen


@allow_underflow
def max_margin(X: ArrayLike, y: ArrayLike) -> MaxMargin:
    """Find the separating plane that is farthest from the nearest row.

    This is the hard-margin support vector machine. Distance is Euclidean, in the units
    of X, so rescaling a column changes the answer. The offset is not penalised.

    Parameters
    ----------
    X : array_like of shape (rows, features) or (rows,)
    y : array_like of shape (rows,)
        Two labels of any kind. The one that sorts last is the positive side.

    Returns
    -------
    MaxMargin
        With ``hyperplane``, ``margin``, ``support`` and ``weights``.

    Raises
    ------
    ValueError
        If there is one class, or the classes are not separable (see `separability`),
        or float64 cannot describe the plane well enough. With more than 64 rows and
        columns, also if only a column under 2e-16 of the others' size separates them.

    Notes
    -----
    The margin is within a relative 1e-9 of the best possible for the stored values.
    The plane is then rounded to float64, which can move it by about 1e-16 of those
    values. If that would cost more than 1% of the margin, the call is refused.

    Examples
    --------
    >>> from entroplane import max_margin
    >>> result = max_margin([[0, 0], [3, 4], [9, 9]], ["no", "yes", "yes"])
    >>> round(result.margin, 9), result.support
    (2.5, array([0, 1]))
    >>> result.hyperplane
    The hyperplane 0.6 x[0] + 0.8 x[1] = 2.5.
    """
    data = as_two_classes(X, y)
    if len(data.classes) == 1:
        raise ValueError("y has one class, so the margin is unlimited: pass two")
    verdict = decide(X, data)
    if verdict.witness is not None:
        raise ValueError(
            "X is not separable by y, so there is no margin: the classes overlap or "
            f"touch at rows {listing(verdict.witness.rows)}. See separability(X, y), "
            "or use a soft margin." + rounding_note(verdict.by_rounding)
        )
    assert verdict.hyperplane is not None

    with np.errstate(all="ignore"):  # An overflow only makes a candidate fail its test.
        found = _widest(X, data, verdict.hyperplane)
        if found is not None:
            achieved = (data.signs * found.plane.distance(X)).min()
            if achieved >= (1 - AFFORDABLE) * found.margin > 0:
                return _result(data, found)
    raise ValueError(
        "X is separable, but its margin is too small beside its values to find "
        "accurately: subtract each column's smallest value, which keeps the margin, "
        "or use units that give the columns similar sizes, which changes it"
    )


def _widest(X: ArrayLike, data: Data, start: Hyperplane) -> Widest | None:
    shifted, medians = recentred_integers(X, data.X)
    problem = TwoClasses(shifted, data.signs, data.rounding)
    found, working = widen(problem, np.nan_to_num(data.signs * start.distance(data.X)))
    if found is None:
        refuse_dead_columns(data)
        found = with_more_digits(lambda: widen_in_decimals(problem, working))
    return shift_back(found, shifted, medians) if found and medians else found


def _result(data: Data, found: Widest) -> MaxMargin:
    rows, weights = found.support
    order = np.argsort(rows)
    support, weights = frozen(rows[order], np.intp), frozen(weights[order])
    plane = plane_for(data, found.plane.normal, found.plane.offset)
    return MaxMargin(plane, found.margin, support, weights, data.labels[1])
