"""Logistic regression that never returns a runaway estimate."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.arrays import as_switch
from .._inputs.data import Counts, as_counts
from .._inputs.errors import allow_underflow
from .._inputs.features import as_positions
from .._inputs.precision import as_stored
from .._results import column_titles
from .design import Design, design_for
from .firth import firth_minima
from .newton import Point, minimise
from .profile import deviance_at_zero, profiles, with_restarts
from .refusals import (
    as_confidence,
    as_penalty,
    refuse_unfit_data,
    refuse_wide,
    refuse_without_minimum,
    within_float64,
)
from .results import Estimates, LikelihoodRatioTest, LogisticFit, fit_result
from .shortcuts import RowSpace, is_wide
from .span import Span


def find_minima(
    data: Counts, intercept: bool, firth: bool
) -> tuple[Design, list[Point]]:
    """The fit itself. If Firth's objective has several minima, the lowest is first."""
    refuse_wide(data, intercept)
    span = Span(data, intercept)  # Are any columns collinear, or any rows separated?
    refuse_without_minimum(span, firth)
    design = design_for(span, l2=0.0)
    if firth:
        return design, firth_minima(design.objective, span)
    return design, [minimise(Point(design.objective, design.objective.start))]


@allow_underflow
def fit_logistic(
    X: ArrayLike,
    y: ArrayLike,
    *,
    l2: float = 0.0,
    firth: bool = False,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    fit_intercept: bool = True,
    confidence: float | None = None,
) -> LogisticFit:
    """Fit a logistic regression, or say why it has no answer.

    Minimises the *sum* of the rows' log losses, plus ``l2 / 2 * |coef|²`` or
    Firth's penalty if asked.

    Parameters
    ----------
    X : array_like of shape (rows, features) or (rows,)
        The features, as numbers.
    y : array_like of shape (rows,)
        Two labels of any kind. The one that sorts last, or is the later category, is
        the positive class. With `weights`, numbers must be proportions in [0, 1], or
        ±1. Without them, fractions are an error.
    l2 : float, default 0
        The strength of the L2 penalty, which is ``1 / C`` in scikit-learn. The
        intercept is not penalised. The penalty depends on the columns' units, so
        standardise them first. With ``l2 > 0``, columns may be collinear.
    firth : bool, default False
        Subtract half the log determinant of XᵀWX (Firth, 1993). The estimates are
        then always finite, and independent of the columns' units. With few columns
        beside the rows they are less biased; with many, they are too near 0.
    weights : array_like of shape (rows,), optional
        How many samples each row stands for. The answers are those of the repeated
        rows, so the standard errors do not suit survey weights, and weights that were
        scaled to sum to 1, in all or in each class, are an error.
    offset : array_like of shape (rows,) or float, optional
        Known log odds to add to each row's score, with a coefficient fixed at 1.
        `predict_proba` then needs an offset too.
    fit_intercept : bool, default True
        Pass False for a design matrix that has its own column of ones, as patsy and
        formulaic make. That column is then a coefficient, and ``l2`` penalises it.
    confidence : float, optional
        A level such as 0.95. It adds profile-likelihood intervals and
        likelihood-ratio p-values, from the penalised likelihood if `firth`.

    Returns
    -------
    LogisticFit
        With `coef`, `intercept`, their standard errors, `predict_proba` and `table`.

    Raises
    ------
    ValueError
        If there is no penalty and the data is separated, or if ``l2`` is 0 and
        columns are collinear, as they are whenever they outnumber the rows. The
        message names the columns or, past 64, leaves that to `diagnose_separation`.

    Notes
    -----
    Standard errors come from the inverse of XᵀWX, where X includes the intercept
    and W holds p(1 - p) for each row. R's logistf uses another convention for
    Firth's method, with W multiplied by 1 plus each row's leverage, and reports
    smaller ones; its intervals and p-values are the same as ours. With ``l2 > 0`` the
    penalty's Hessian is added before inverting: they are then approximate posterior
    standard deviations under a normal prior of variance ``1 / l2``, and do not give
    confidence intervals.

    Firth's objective is not convex, and can have several local minima. The search
    starts from zero, from where the loss alone would lead and, unless the table is
    large, from beside the rows with the most say in the penalty. Each end of an
    interval and each test is searched again in that last way, and a refit that comes
    out lower starts the whole fit again. The lowest minimum found need not be the
    lowest there is.

    A last refit confirms each end of an interval. If it cannot, the call is refused.

    `confidence` costs about ten refits for each coefficient. With 10,000 rows that is
    seconds for 20 columns, and minutes for 200. It can be interrupted, and
    ``logging.basicConfig(level="INFO")`` shows its progress.

    Examples
    --------
    >>> from entroplane import fit_logistic
    >>> x, y = [0, 0, 0, 1, 1], [0, 1, 0, 1, 1]
    >>> try:
    ...     fit_logistic(x, y)
    ... except ValueError as error:
    ...     print(error)
    Quasi-complete separation: 2 rows can be predicted perfectly,
    so the log loss has no minimum.
    Going to +inf: x[0].
    Finite: the intercept.
    The positive class is y = 1.
    For finite estimates, pass firth=True (for inference) or l2=1.0 (for prediction).
    >>> fit_logistic(x, y, firth=True)
    Logistic regression for the log odds of y = 1:
                 estimate  std. error
    intercept     -0.5108       1.193
    x[0]             2.12       2.241

    Grouped data, 0 of 20 against 5 of 20:

    >>> fit_logistic([0, 1], [0, 0.25], weights=[20, 20], firth=True, confidence=0.95)
    Logistic regression for the log odds of y = 1:
                 estimate  odds ratio       lower       upper     p-value
    intercept      -3.714     0.02439   0.0001918      0.1767   7.882e-07
    x[0]            2.677       14.55       1.468        1964     0.01825
    The limits are 95% profile intervals for the odds ratios.
    """
    firth = as_switch("firth", firth)
    intercept = as_switch("fit_intercept", fit_intercept)
    l2 = as_penalty(l2, firth)
    confidence = as_confidence(confidence, l2)
    data = as_counts(X, y, weights, offset, intercept)
    refuse_unfit_data(data, intercept, firth)
    with within_float64():
        if l2:
            estimates = _ridge(data, intercept, l2)
        else:
            estimates = _fit(data, intercept, firth, confidence)
        if not all(np.isfinite(part).all() for part in estimates):
            raise np.linalg.LinAlgError("an estimate overflowed")
    return fit_result(data, estimates, confidence, had_offset=offset is not None)


def _fit(
    data: Counts, intercept: bool, firth: bool, confidence: float | None
) -> Estimates:
    design, minima = find_minima(data, intercept, firth)
    if confidence is None:
        return design.estimates(minima[0])
    work = partial(profiles, parameters=design.back, confidence=confidence)
    best, inference = with_restarts(minima, work)
    return design.estimates(best)._replace(inference=inference)


def _ridge(data: Counts, intercept: bool, l2: float) -> Estimates:
    """With an L2 penalty there is one minimum, and no tie for rounding to decide."""
    space = RowSpace(data, intercept) if is_wide(data) else None
    data = space.data if space else replace(data, rounding=as_stored(data.rounding))
    design = design_for(Span(data, intercept), l2)
    best = minimise(Point(design.objective, design.objective.start))
    estimates = design.estimates(best)
    return space.expand(estimates, design.roots(best), l2) if space else estimates


@allow_underflow
def likelihood_ratio_test(
    X: ArrayLike,
    y: ArrayLike,
    columns: str | int | Iterable[str | int],
    *,
    firth: bool = False,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    fit_intercept: bool = True,
) -> LikelihoodRatioTest:
    """Test whether some columns' coefficients in a logistic regression are all 0.

    This gives one p-value for a whole factor or interaction.

    Parameters
    ----------
    X, y, firth, weights, offset, fit_intercept
        The full model, as in `fit_logistic`.
    columns : str, int, or a sequence of them
        The columns of X to test, by name or by position. An integer that is the
        position of one column and the label of another is an error: pass it as text.

    Returns
    -------
    LikelihoodRatioTest
        With `statistic`, `degrees_of_freedom` and `p_value`.

    Raises
    ------
    ValueError
        If the full model has no answer, as in `fit_logistic`.

    Notes
    -----
    The statistic is twice the rise in the objective when those coefficients are held at
    0 and the others are refitted. For one column, the p-value is `fit_logistic`'s.

    With `firth`, the smaller model keeps the full model's penalty, as in R's logistf.
    Do not subtract two separate Firth fits. Their penalties have different columns, so
    the difference even depends on the units of X.

    Examples
    --------
    Three groups of 12, with 3, 0 and 6 events:

    >>> from entroplane import likelihood_ratio_test
    >>> X, y = [[0, 0], [1, 0], [0, 1]], [3 / 12, 0, 6 / 12]
    >>> likelihood_ratio_test(X, y, [0, 1], weights=[12] * 3, firth=True)
    Likelihood-ratio test of no effect from x[0], x[1]:
    chi-squared = 8.029 on 2 degrees of freedom, p = 0.01805.
    """
    from scipy.special import chdtrc

    firth = as_switch("firth", firth)
    intercept = as_switch("fit_intercept", fit_intercept)
    data = as_counts(X, y, weights, offset, intercept)
    tested = as_positions(columns, data)
    refuse_unfit_data(data, intercept, firth)
    with within_float64():
        design, minima = find_minima(data, intercept, firth)
        held = design.back[tested]
        _, statistic = with_restarts(minima, partial(deviance_at_zero, held=held))
    titles = column_titles(data.names, data.X.shape[1])
    named = tuple(titles[j] for j in tested)
    p_value = float(chdtrc(len(tested), statistic))
    return LikelihoodRatioTest(statistic, len(tested), p_value, named)
