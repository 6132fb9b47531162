"""Whether one linear score per class ranks every row's own class first."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import Floats
from .._inputs.data import Data, as_classes
from .._inputs.errors import allow_underflow
from .._results import frozen
from .fallbacks import second_look, without_faint_columns
from .results import MulticlassSeparability, MulticlassWitness
from .solver.problems import ManyClasses, TwoClasses
from .solver.search import search
from .solver.ties import Mixture

# With more coefficients than this, the working set alone needs many gigabytes.
_WIDEST = 10_000
# Each contest takes about 50 bytes.
_MOST_CONTESTS = 20_000_000
# With more classes than this, it pays to look at two at a time first.
_MANY = 10


@allow_underflow
def multiclass_separability(X: ArrayLike, y: ArrayLike) -> MulticlassSeparability:
    """Decide whether one linear score per class can rank each row's own class first.

    It can exactly when the softmax loss of a linear model can be brought towards 0.
    That asks more than a plane between every pair of classes, and less than a plane
    between each class and the rest. A no does not promise that the loss has a minimum:
    `diagnose_separation` decides that.

    Parameters
    ----------
    X : array_like of shape (rows, features) or (rows,)
        Finite numbers, in any units. There is no need to standardise them.
    y : array_like of shape (rows,)
        Any number of labels, of any kind. A single class is trivially separable.

    Returns
    -------
    MulticlassSeparability
        With ``coef`` and ``intercept`` if ``separable``, and a ``witness`` if not.
        Either has already been checked; ``verify(X, y)`` checks it again.

    Raises
    ------
    ValueError
        If the input is invalid, or neither answer can be proved (see `separability`).
        With three classes or more, also if (classes - 1) × (features + 1) is more than
        10,000, if (classes - 1) × rows is more than 20 million, or if y looks like a
        measurement: under three rows to a class, in more than 100 classes, or in more
        than 20 if a label is a fraction.

    Notes
    -----
    Kesler's construction turns each row and rival class into one signed row, and the
    solver of `separability` works on a few of those at a time. Ties are judged as they
    are there, on the entries of the signed rows.

    Time grows with the cube of (classes - 1) × (features + 1), and memory with its
    square. Near 1,000 a call takes up to a minute, and near 4,000 it can take an hour.
    Millions of rows in dozens of classes take minutes. It can be interrupted.

    Examples
    --------
    >>> from entroplane import multiclass_separability
    >>> multiclass_separability([0, 1, 2], ["low", "mid", "top"]).separable
    True
    >>> multiclass_separability([0, 1, 4, 9], ["a", "b", "a", "c"])
    Not separable. No linear scores rank classes 'a', 'b' rightly on rows 0, 1, 2.
    A softmax fit may still run away: see diagnose_separation.
    """
    data = as_classes(X, y)
    refuse_oversize(data)
    classes, width = data.classes, data.X.shape[1] + 1
    result = partial(MulticlassSeparability, classes=classes, _columns=data.columns)
    scores = np.zeros((len(classes), width))  # The first class's stay 0.
    if len(classes) > 1:
        problem = ManyClasses(data.X, data.own, len(classes), data.rounding)
        found = without_faint_columns(problem, _solve)
        found, by_rounding = second_look(X, problem, found, _solve)
        if isinstance(found, Mixture):
            return result(False, witness=_witness(found, data), by_rounding=by_rounding)
        scores[1:] += found
    return result(True, coef=frozen(scores[:, :-1]), intercept=frozen(scores[:, -1]))


def _solve(problem: ManyClasses) -> Floats | Mixture:
    """Search. A witness for two neighbouring classes is one for all, and is quicker."""
    own = problem.own[:, 0]
    for k in range(problem.rivals) if problem.rivals >= _MANY else []:
        rows = np.flatnonzero((own == k) | (own == k + 1))
        pair = TwoClasses(problem.X[rows], 2.0 * (own[rows] - k) - 1, problem.rounding)
        if isinstance(found := search(pair), Mixture):
            # Each of the two is the other's rival number k.
            return Mixture(rows[found.contests] * problem.rivals + k, found.weights / 2)
    return search(problem)


def _witness(found: Mixture, data: Data) -> MulticlassWitness:
    rows, rivals = np.divmod(found.contests, len(data.classes) - 1)
    rivals += rivals >= data.own[rows]
    labels = np.fromiter(data.classes, object)
    involved = tuple(labels[np.union1d(data.own[rows], rivals)])
    return MulticlassWitness(
        frozen(rows, np.intp),
        frozen(labels[rivals], object),
        frozen(found.weights),
        involved,
    )


def refuse_oversize(data: Data) -> None:
    classes, (rows, features) = len(data.classes), data.X.shape
    fractions = any(isinstance(c, float) and not c.is_integer() for c in data.classes)
    if classes <= 2:
        return
    if classes > (20 if fractions else 100) and rows < 3 * classes:
        reason = f"in only {rows:,} rows"
    elif (classes - 1) * (features + 1) > _WIDEST:
        reason = f"which with these columns need more than {_WIDEST:,} coefficients"
    elif (classes - 1) * rows > _MOST_CONTESTS:
        reason = f"and rows × (classes - 1) is more than {_MOST_CONTESTS:,}"
    else:
        return
    raise ValueError(
        f"y has {classes:,} classes, {reason}: check that y holds labels and not "
        "measurements, or keep fewer classes, columns or rows"
    )
