"""Whether a plane separates two classes, with a proof either way."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats
from .._inputs.data import Data, as_two_classes
from .._inputs.errors import allow_underflow
from .fallbacks import second_look, without_faint_columns
from .hyperplane import plane_for
from .results import Separability, Witness, printed_digits, shared_point
from .solver.problems import TwoClasses
from .solver.search import search
from .solver.ties import Mixture

# Twice a value larger than this could overflow.
_HUGE = 1e300


def decide(X: ArrayLike, data: Data) -> Separability:
    """Search for a plane or a witness, and wrap it in a result. `data` came from X."""
    found: Floats | Mixture
    if len(data.classes) == 1:
        found, by_rounding = _plane_beside(data.X, data.lone_sign), False
    else:
        problem = TwoClasses(data.X, data.signs, data.rounding)
        found = without_faint_columns(problem, search)
        found, by_rounding = second_look(X, problem, found, search)

    table: dict[str, Any] = dict(
        _labels=data.labels, _names=data.names, _columns=data.columns
    )
    if isinstance(found, Mixture):
        rows, weights = found
        witness = Witness(rows, weights, shared_point(weights, data.X[rows]))
        return Separability(False, None, witness, by_rounding=by_rounding, **table)
    plane = plane_for(data, found[0, :-1], -found[0, -1])
    return Separability(True, plane, _digits=printed_digits(plane, data), **table)


@allow_underflow
def separability(X: ArrayLike, y: ArrayLike) -> Separability:
    """Decide whether a plane separates two classes, and prove the answer.

    Parameters
    ----------
    X : array_like of shape (rows, features) or (rows,)
        Finite numbers, in any units. There is no need to standardise them.
    y : array_like of shape (rows,)
        Two labels of any kind. The one that sorts last, or is the later category, is
        the positive side. A single class is trivially separable; it is positive unless
        its label is False, 0, a negative number or the first category.

    Returns
    -------
    Separability
        With a ``hyperplane`` if ``separable``, and a ``witness`` if not. Either has
        already been checked; ``verify(X, y)`` checks it again.

    Raises
    ------
    ValueError
        If the input is invalid, or neither answer can be proved. That takes values
        spread over hundreds of orders of magnitude, or a near tie among many hundreds
        of columns.

    Notes
    -----
    **Ties.** Classes whose gap is only rounding error count as touching, and so are
    not separable. The point (0.2, 0.8) is meant to lie between (0.1, 0.9) and
    (0.3, 0.7), although the stored floats miss by about 1e-17. Precisely:

    - After a yes, the plane separates the stored values in exact arithmetic, and still
      would if every value changed by a share r of itself.
    - After a no, changing each value by at most 4r of itself would make the witness's
      two weighted means exactly equal.

    Between those limits, either answer may come back. The share r is 2**-23 for a
    float32 column that holds fractions. If that decided the answer, the result says so,
    and ``X.astype(float)`` takes the values as stored. For every other column r is
    2**-50 (9e-16), so 16-bit floats and whole numbers are taken as stored.

    If digits of whole numbers past the 14th are all that separates the classes, the
    plane holds for the stored values. If float64 cannot describe such a plane, as with
    timestamps in nanoseconds, the error says to subtract the smallest value.

    **Faint columns.** The plane leaves out columns whose spread is under 1e-7 of the
    largest, such as the dead ones of an embedding, if the others separate the classes.

    **Time** grows with the cube of the number of columns. With 1,000 columns and
    more rows a call takes up to a minute, and with 4,000 it can take an hour. It can be
    interrupted.

    Examples
    --------
    >>> from entroplane import separability
    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> result = separability(corners, [0, 0, 0, 1])  # AND
    >>> result.separable, result.hyperplane.side(corners)
    (True, array([-1, -1, -1,  1]))
    >>> result = separability(corners, [0, 1, 1, 0])  # XOR
    >>> result.separable, result.witness.point.round(12)
    (False, array([0.5, 0.5]))
    >>> result.verify(corners, [0, 1, 1, 0])
    True
    """
    return decide(X, as_two_classes(X, y))


def _plane_beside(X: Floats, sign: float) -> Floats:
    """A plane with every row on one side."""
    plane = np.zeros((1, X.shape[1] + 1))
    plane[0, 0] = 0.25 if np.abs(X[:, 0]).max() > _HUGE else 1
    plane[0, -1] = sign * (2 * np.abs(plane[0, 0] * X[:, 0]).max() + 1)
    return plane
