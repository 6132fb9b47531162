"""Whether logistic regression has a finite answer, and what runs away if not."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from .._geometry.many_classes import refuse_oversize
from .._geometry.solver.problems import ManyClasses
from .._inputs.arrays import Indices, as_switch
from .._inputs.data import Counts, as_counts
from .._inputs.errors import allow_underflow
from .._inputs.precision import FLOAT64_ROUNDING
from .._results import frozen
from .results import Separation
from .span import Span

# Kesler's rows are held several times over. This many entries then take 1.6 GB.
_MOST_ENTRIES = 20_000_000
# The first sample has this many rows of a class for each column, and each later one has
# this many times as many.
_FIRST_PER_COLUMN = 6
_GROWTH = 4


def diagnose(span: Span) -> Separation:
    """The diagnosis of two classes."""
    data, fates = span.data, span.fates()
    return Separation(
        span.kind,
        tuple(fates[:-1]),
        fates[-1],
        frozen(data.source[span.perfect], np.intp),
        data.names,
        data.labels[1],
        by_rounding=span.collinear_by_rounding() or span.tied_by_rounding(),
        _has_intercept=span.intercept,
    )


@allow_underflow
def diagnose_separation(
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    fit_intercept: bool = True,
) -> Separation:
    """Find out whether logistic regression has a finite answer, without fitting it.

    Parameters
    ----------
    X, y, weights, fit_intercept
        As in `fit_logistic`, but y may hold three classes or more. The model is then
        a softmax regression. An offset never changes the answer.

    Returns
    -------
    Separation
        With `kind`, `coefficients`, `intercept` and `perfect_rows`.

    Notes
    -----
    Take all hyperplanes with no row on their wrong side. A coefficient is "finite"
    if it is 0 in all of them, "+inf" if it is positive in some and negative in none,
    "-inf" the other way round, and "undetermined" if both signs occur. Collinear
    columns are therefore undetermined even when the classes overlap.

    As in `separability`, a gap that is only rounding error in float64 or float32 is a
    tie, and columns that differ only by such an error are collinear. Ties never add up
    to "overlap": once any collinear columns are dropped, the stored values overlap.

    On completely separated data, each coefficient can cost a call of `separability`,
    although one call settles many if the gap is wide. The ten digits take seconds. A
    narrow gap among 1,000 columns takes many minutes. The work can be interrupted,
    and `separability` alone tells whether separation is complete.
    ``logging.basicConfig(level="INFO")`` shows the progress.

    Three classes or more have the limits of `multiclass_separability`. Unless a sample
    of the rows already overlaps, rows × (classes - 1)² × (features + 1) must also be at
    most 20 million. Testing each class against the rest is no substitute: it can say
    "overlap" every time, for data with no finite fit.

    Examples
    --------
    >>> from entroplane import diagnose_separation
    >>> diagnosis = diagnose_separation([3, 5, 5, 8], [0, 0, 1, 1])
    >>> diagnosis
    Quasi-complete separation: 2 rows can be predicted perfectly,
    so the log loss has no minimum.
    Going to +inf: x[0].
    Going to -inf: the intercept.
    The positive class is y = 1.
    >>> diagnosis.perfect_rows
    array([0, 3])
    >>> diagnose_separation([0, 0, 0, 1, 1], ["a", "b", "c", "a", "b"])
    Quasi-complete separation: some rows can rule out a class,
    so the log loss has no minimum.
    Class 'b' against 'a':
      Finite: x[0], the intercept.
    Class 'c' against 'a':
      Going to -inf: x[0].
      Finite: the intercept.
    """
    intercept = as_switch("fit_intercept", fit_intercept)
    data = as_counts(X, y, weights, None, intercept)
    if len(data.classes) > 2:
        return _diagnose_many(data, intercept)
    return diagnose(Span(data, intercept))


def _diagnose_many(data: Counts, intercept: bool) -> Separation:
    """A softmax regression runs away just as a logistic one on Kesler's rows does."""
    refuse_oversize(data)
    rivals, features = len(data.classes) - 1, data.X.shape[1]
    span = _deciding_span(data, intercept)
    fates = span.fates()[:-1].reshape(rivals, -1)
    wins_all = span.perfect.reshape(-1, rivals).all(axis=1)
    return Separation(
        span.kind,
        tuple(map(tuple, fates[:, :features])),
        tuple(fates[:, -1]) if intercept else ("finite",) * rivals,
        frozen(span.data.source[::rivals][wins_all], np.intp),
        data.names,
        classes=data.classes,
        by_rounding=span.collinear_by_rounding() or span.tied_by_rounding(),
        _has_intercept=intercept,
    )


def _deciding_span(data: Counts, intercept: bool) -> Span:
    """Kesler's rows for the whole table, or for a sample that has the same answer.

    If some rows overlap and span as much as all of them do, more cannot undo that.
    """
    rivals, (rows, features) = len(data.classes) - 1, data.X.shape
    most = _MOST_ENTRIES // (rivals**2 * (features + 1))
    rank = cache(lambda: rivals * (len(Span(data, intercept).independent) + intercept))
    for few in _growing_samples(data, most):
        span = _kesler_span(data, few, intercept)
        spans_all = not span.collinear.any() or len(span.independent) == rank()
        if spans_all and not span.perfect.any():
            return span
    if rows > most:
        raise ValueError(
            f"X and y are too large to diagnose in {len(data.classes)} classes, as "
            f"rows × (classes - 1)² × (features + 1) is more than {_MOST_ENTRIES:,} "
            "and no sample within that size overlaps: keep fewer classes or columns, "
            "or ask multiclass_separability whether separation is complete"
        )
    return _kesler_span(data, np.arange(rows), intercept)


def _growing_samples(data: Counts, most: int) -> Iterator[Indices]:
    """Evenly spaced rows of each class, up to `most`, while they save much work.

    Each class also brings its extremes in each column, and so its rare categories.
    """
    members = [np.flatnonzero(data.own == k) for k in range(len(data.classes))]
    extremes = np.concatenate(
        [r[pick(data.X[r], axis=0)] for r in members for pick in (np.argmin, np.argmax)]
    )
    room = most - len(np.unique(extremes))
    each = _FIRST_PER_COLUMN * (data.X.shape[1] + 5)
    while room > 0:
        each = min(each, max(1, room // len(members)))
        spaced = [rows[:: math.ceil(len(rows) / each)] for rows in members]
        few = np.union1d(extremes, np.concatenate(spaced))
        if len(few) > most or (len(data.X) <= most and 2 * len(few) > len(data.X)):
            return
        yield few
        if each >= room // len(members):
            return
        each *= _GROWTH


def _kesler_span(data: Counts, rows: Indices, intercept: bool) -> Span:
    """One row for each of these rows and each rival. All are of the positive class."""
    problem = ManyClasses(
        data.X[rows], data.own[rows], len(data.classes), data.rounding
    )
    used = problem.per_entry(np.ones(data.X.shape[1]), intercept) > 0
    contests = replace(
        data,
        X=problem.signed_rows(np.arange(problem.size)).compress(used, axis=1),
        rounding=problem.per_entry(data.rounding, FLOAT64_ROUNDING)[used],
        classes=(True,),
        own=np.zeros(problem.size, np.intp),
        lone_sign=1.0,
        source=data.source[rows].repeat(problem.rivals),
        centre=np.zeros(used.sum()),
    )
    return Span(contests, intercept=False)
