"""Say why a logistic regression has no answer, before any time is spent on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._inputs.arrays import as_between, as_floats
from .._inputs.data import Counts
from .._inputs.precision import EXACT_INTEGERS
from .._results import column_titles, count, listing, rounding_note
from .diagnosis import diagnose
from .results import headline
from .span import Span

# Naming the runaway coefficients costs a search for each. With more dimensions to
# run in than this, that takes far longer than the refusal itself.
_QUICK_TO_NAME = 64


def refuse_without_minimum(span: Span, firth: bool) -> None:
    """Raise a ValueError unless the log loss, or Firth's, has an isolated minimum."""
    problems = []
    if span.collinear.any():
        problems.append(_collinearity(span))
    if not firth and span.perfect.any():
        problems.append(
            f"{_separation(span)}\nFor finite estimates, pass firth=True (for "
            "inference) or l2=1.0 (for prediction)."
        )
    if problems:
        raise ValueError("\n".join(problems))


def _separation(span: Span) -> str:
    if len(span.cone.inside) <= _QUICK_TO_NAME:
        return repr(diagnose(span))
    opening = headline(span.kind, int(span.perfect.sum()))
    opening += rounding_note(span.tied_by_rounding())
    return f"{opening}\ndiagnose_separation names the coefficients that run away."


def _collinearity(span: Span) -> str:
    columns = column_titles(span.data.names, len(span.units))
    titles = np.array([*columns, "the intercept"])
    constant = np.ptp(span.data.X, axis=0) == 0
    text = (
        f"X has constant or collinear columns ({listing(titles[span.collinear])}), "
        "so their coefficients are not determined: "
        f"drop {listing(np.delete(columns, span.independent))}, "
        "or pass l2 > 0 as the penalty."
    )
    if span.intercept and span.data.X[0, constant].any():
        text += " If X has its own column of ones, pass fit_intercept=False."
    return text + rounding_note(span.collinear_by_rounding())


def refuse_wide(data: Counts, intercept: bool) -> None:
    """More parameters than rows are never determined. A few are still worth naming."""
    rows, columns = 1 + int(np.count_nonzero(np.diff(data.source))), data.X.shape[1]
    if columns + intercept > rows and columns > _QUICK_TO_NAME:
        raise ValueError(
            f"X has {columns:,} columns and only {count(rows, 'row')}, so the columns "
            "are collinear and their coefficients are not determined: pass l2 > 0 as "
            "the penalty, or keep fewer columns than rows"
        )


def refuse_unfit_data(data: Counts, intercept: bool, firth: bool) -> None:
    """Refuse labels that are not two classes, and weights that are not counts."""
    data.require_two_classes(
        "fit a softmax regression with an L2 penalty, which is always finite, as "
        "scikit-learn's LogisticRegression(C=1.0) does"
    )
    with np.errstate(over="ignore"):
        total, by_class = data.counts.sum(), np.bincount(data.own, data.counts)
    # Weights get scaled to sum to 1 over all rows, or over each class to balance them.
    rows = 1 + np.count_nonzero(np.diff(data.source))
    scaled = (rows > 1 and total < 1.05) or (rows > 2 and by_class.max() < 1.05)
    if scaled or total > EXACT_INTEGERS:
        raise ValueError(
            f"weights sums to {total:.3g}, which would be the number of samples: pass "
            "how many samples each row stands for, without rescaling"
        )
    if len(data.classes) == 1 and intercept and not firth:
        raise ValueError(
            "y has only one class, which is complete separation by the intercept "
            "alone: add rows of the other class, or pass firth=True"
        )


def as_penalty(l2: Any, firth: bool) -> float:
    strength = as_floats("l2", l2)
    if strength.ndim or isinstance(l2, bool | np.bool_) or strength < 0:
        raise ValueError(f"l2 is {l2!r}: pass one number, 0 or more")
    if firth and strength:
        raise ValueError(f"l2 is {l2!r} and firth is True: choose one penalty")
    return float(strength)


def as_confidence(confidence: Any, l2: float) -> float | None:
    if confidence is None:
        return None
    if l2:
        raise ValueError(
            "confidence cannot be used with l2: that penalty pulls the estimates "
            "towards 0 on purpose, so their intervals would miss the truth more often "
            "than they claim. For finite estimates with intervals, pass firth=True"
        )
    return as_between("confidence", confidence, 0.001, 1, "pass a level such as 0.95")


@contextmanager
def within_float64() -> Iterator[None]:
    try:
        # A trial step may overflow. Its loss is then not lower, and it is shortened.
        with np.errstate(all="ignore"):
            yield
    except np.linalg.LinAlgError as error:
        raise ValueError(
            f"the fit is beyond the precision of float64 ({error}): standardise the "
            "columns of X, drop any that are nearly collinear, check that any offset "
            "is in log odds, or increase l2"
        ) from error
