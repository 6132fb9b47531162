"""The answers of this layer: their predictions, their tables and how they print."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._information.logit_loss import sigmoid
from .._inputs.alignment import check_same_rows
from .._inputs.arrays import Floats, Indices, Mask
from .._inputs.data import Counts, as_offset
from .._inputs.errors import allow_underflow
from .._inputs.features import Names, as_points
from .._results import Result, column_titles, count, frozen, listing, rounding_note

_PRINTED_ROWS = 31
_HEADINGS = {
    "+inf": "Going to +inf",
    "-inf": "Going to -inf",
    "undetermined": "Undetermined",
    "finite": "Finite",
}


class Estimates(NamedTuple):
    """What a fit found for each coefficient, and lastly for any intercept."""

    values: Floats
    errors: Floats
    score_at_centre: float
    inference: Floats = np.empty((0, 3))  # each one's interval and p-value


@dataclass(frozen=True, repr=False, eq=False)
class LogisticFit(Result):
    """The result of `fit_logistic`. It keeps no copy of the data.

    Attributes
    ----------
    coef, coef_stderr : ndarray of shape (features,)
        The coefficients, in the order and units of the columns, and their standard
        errors.
    intercept, intercept_stderr : float
        The same for the intercept. Both are 0 in a model that has none.
    positive_label : object
        The label whose probability is modelled. None if y has no such row.
    names : tuple of str, or None
        The columns' names, if X had any.
    confidence : float or None
        The level that was asked for. Without one, the next four are None.
    coef_interval : ndarray of shape (features, 2)
    intercept_interval : ndarray of shape (2,)
        Profile-likelihood intervals, on the scale of log odds.
    coef_p_value : ndarray of shape (features,)
    intercept_p_value : float
        Likelihood-ratio p-values against 0. In a model with no intercept, its
        interval and p-value are None.
    """

    coef: Floats
    intercept: float
    coef_stderr: Floats
    intercept_stderr: float
    positive_label: Any
    names: Names
    confidence: float | None = None
    coef_interval: Floats | None = None
    intercept_interval: Floats | None = None
    coef_p_value: Floats | None = None
    intercept_p_value: float | None = None
    _has_intercept: bool = field(default=True, kw_only=True)
    _columns: Names = field(default=None, kw_only=True)
    _had_offset: bool = field(default=False, kw_only=True)
    # Scores are measured from here if columns hold whole numbers of 15 digits or more.
    _centre: Floats | None = field(default=None, kw_only=True)
    _score_at_centre: float = field(default=0.0, kw_only=True)

    @allow_underflow
    def predict_proba(
        self, X: ArrayLike, offset: ArrayLike | None = None
    ) -> float | Floats:
        """Return the probability of the positive class.

        Parameters
        ----------
        X : array_like of shape (rows, features) or (features,)
            One point per row, or a single point. With one feature, a 1-D X is rows.
            If the model was fitted to named columns, a table or named row must have
            the same columns in the same order.
        offset : array_like of shape (rows,) or float, optional
            Log odds to add to each row's score. If the fit had an offset, this is
            required: pass 0 to predict for rows that have none.

        Returns
        -------
        ndarray of shape (rows,), or a float for a single point

        Examples
        --------
        >>> from entroplane import fit_logistic
        >>> fit = fit_logistic([0, 0, 1, 1, 1, 1], [0, 1, 0, 1, 1, 1])
        >>> fit.predict_proba([0, 1]).round(6)
        array([0.5 , 0.75])
        """
        points, single = as_points(X, len(self.coef), self._columns, self.names)
        if self._centre is None:
            scores = points @ self.coef + self.intercept
        else:
            scores = (points - self._centre) @ self.coef + self._score_at_centre
        if offset is not None:
            scores += as_offset(offset, np.ones(len(points), bool))
            check_same_rows(X=None if single else X, offset=offset)
        elif self._had_offset:
            raise ValueError(
                "offset is missing, but the fit had one: pass each row's offset, "
                "or offset=0 if these rows have none"
            )
        probabilities = sigmoid(scores)
        return probabilities.item() if single else probabilities

    @allow_underflow
    def table(self) -> dict[str, list[str] | Floats]:
        """Return the fit as columns, ready for ``pandas.DataFrame``.

        Returns
        -------
        dict
            ``term``, ``estimate``, ``stderr`` and ``odds_ratio``, with the intercept
            first; its "odds ratio" is the odds where every feature is 0. With a
            `confidence`, also ``lower`` and ``upper`` for the estimate,
            ``odds_ratio_lower``, ``odds_ratio_upper`` and ``p_value``.

        Examples
        --------
        >>> from entroplane import fit_logistic
        >>> fit = fit_logistic([0, 1], [0.25, 0.5], weights=[8, 8])
        >>> fit.table()["term"], fit.table()["odds_ratio"].round(3)
        (['intercept', 'x[0]'], array([0.333, 3.   ]))
        """
        return {"term": self._terms(), **self._numbers()}

    def _terms(self) -> list[str]:
        titles = column_titles(self.names, len(self.coef))
        return ["intercept", *titles] if self._has_intercept else titles

    def _numbers(self) -> dict[str, Floats]:
        def column(intercept: Any, coef: Any) -> Floats:
            return np.array([intercept, *coef] if self._has_intercept else coef)

        estimate = column(self.intercept, self.coef)
        numbers = {
            "estimate": estimate,
            "stderr": column(self.intercept_stderr, self.coef_stderr),
        }
        with np.errstate(over="ignore", under="ignore"):  # A ratio past 1e308 is inf.
            if self.confidence is None:
                return numbers | {"odds_ratio": np.exp(estimate)}
            lower, upper = column(self.intercept_interval, self.coef_interval).T
            return numbers | {
                "lower": lower,
                "upper": upper,
                "odds_ratio": np.exp(estimate),
                "odds_ratio_lower": np.exp(lower),
                "odds_ratio_upper": np.exp(upper),
                "p_value": column(self.intercept_p_value, self.coef_p_value),
            }

    def __repr__(self) -> str:
        terms, numbers = self._terms(), self._numbers()
        headings = {"estimate": "estimate", "stderr": "std. error"}
        if self.confidence is not None:
            headings = {
                "estimate": "estimate",
                "odds_ratio": "odds ratio",
                "odds_ratio_lower": "lower",
                "odds_ratio_upper": "upper",
                "p_value": "p-value",
            }
        width, label = max(map(len, terms)), self.positive_label
        event = "the positive class" if label is None else f"y = {label!r}"
        event += ", with an offset" if self._had_offset else ""
        lines = [
            f"Logistic regression for the log odds of {event}:",
            " " * width + "".join(f"  {heading:>10}" for heading in headings.values()),
        ]
        for row, term in enumerate(terms[:_PRINTED_ROWS]):
            cells = "".join(f"  {numbers[key][row]:10.4g}" for key in headings)
            lines.append(f"{term:{width}}{cells}")
        if len(terms) > _PRINTED_ROWS:
            more = len(terms) - _PRINTED_ROWS
            lines.append(f"and {more} more: see coef and coef_stderr")
        if self.confidence is not None:
            intervals = f"{100 * self.confidence:g}% profile intervals"
            lines.append(f"The limits are {intervals} for the odds ratios.")
        return "\n".join(lines)


def fit_result(
    data: Counts, estimates: Estimates, confidence: float | None, had_offset: bool
) -> LogisticFit:
    values, errors, score_at_centre, inference = estimates
    d = data.X.shape[1]
    has_intercept = len(values) > d
    fields: dict[str, Any] = {"intercept": 0.0, "intercept_stderr": 0.0}
    if has_intercept:
        fields.update(intercept=float(values[d]), intercept_stderr=float(errors[d]))
    if confidence is not None:
        fields["coef_interval"] = frozen(inference[:d, :2])
        fields["coef_p_value"] = frozen(inference[:d, 2])
    if confidence is not None and has_intercept:
        fields["intercept_interval"] = frozen(inference[d, :2])
        fields["intercept_p_value"] = float(inference[d, 2])
    if data.centre.any():
        fields.update(_centre=frozen(data.centre), _score_at_centre=score_at_centre)
    return LogisticFit(
        coef=frozen(values[:d]),
        coef_stderr=frozen(errors[:d]),
        positive_label=data.labels[1],
        names=data.names,
        confidence=confidence,
        _has_intercept=has_intercept,
        _columns=data.columns,
        _had_offset=had_offset,
        **fields,
    )


@dataclass(frozen=True, repr=False, eq=False)
class LikelihoodRatioTest(Result):
    """The result of `likelihood_ratio_test`.

    Attributes
    ----------
    statistic : float
        Twice the rise in the objective when the tested coefficients are held at 0.
    degrees_of_freedom : int
        The number of columns tested.
    p_value : float
        The chance that a chi-squared variable with those degrees of freedom is larger.
    columns : tuple of str
        The columns tested.
    """

    statistic: float
    degrees_of_freedom: int
    p_value: float
    columns: tuple[str, ...]

    def __repr__(self) -> str:
        degrees = count(self.degrees_of_freedom, "degree")
        return (
            f"Likelihood-ratio test of no effect from {listing(self.columns)}:\n"
            f"chi-squared = {self.statistic:.4g} on {degrees} of freedom, "
            f"p = {self.p_value:.4g}."
        )


@dataclass(frozen=True, repr=False, eq=False)
class Separation(Result):
    """The result of `diagnose_separation`.

    Attributes
    ----------
    kind : {"complete", "quasi-complete", "overlap"}
        Whether all, some or none of the rows can be predicted perfectly. Only with
        overlap does the log loss have a minimum. With three classes or more, it is
        quasi-complete as soon as one row can rule out one rival class.
    coefficients : tuple of str
        For each column, what becomes of its coefficient as the loss approaches its
        lower bound: "finite", "+inf", "-inf", or "undetermined" if it can end up
        with either sign. With three classes or more, there is one such tuple for each
        of ``classes[1:]``, whose score is measured against that of ``classes[0]``.
    intercept : str, or tuple of str
        The same for the intercept. It is "finite" in a model that has none.
    perfect_rows : ndarray of int
        Positions of the rows whose fitted probability tends to their label.
    names : tuple of str, or None
        The columns' names, if X had any.
    positive_label : object
        The label whose log odds the signs refer to. None if y has no such row, or
        has three classes or more.
    classes : tuple or None
        The labels in order, if there are three or more.
    by_rounding : bool
        Whether rows are tied, or columns collinear, only because float32 values count
        as rounded.
    """

    kind: str
    coefficients: tuple[Any, ...]
    intercept: str | tuple[str, ...]
    perfect_rows: Indices
    names: Names
    positive_label: Any = None
    classes: tuple[Any, ...] | None = field(default=None, kw_only=True)
    by_rounding: bool = field(default=False, kw_only=True)
    _has_intercept: bool = field(default=True, kw_only=True)

    def supports(self, fit: LogisticFit) -> Mask:
        """Say for each column whether the data agree with the sign of its estimate.

        A penalty makes every coefficient finite. But it can give one that would run
        to -inf a positive value, or choose a sign that the data leave open.

        Parameters
        ----------
        fit : LogisticFit
            A fit to the data that were diagnosed.

        Returns
        -------
        ndarray of bool, of shape (features,)
            True if the coefficient is finite, or runs away on its estimate's side.

        Examples
        --------
        None of 10 treated patients fell ill, and yet Firth's estimate is of harm.

        >>> from entroplane import diagnose_separation, fit_logistic
        >>> treated, ill, patients = [0, 1], [0.01, 0], [1000, 10]
        >>> fit = fit_logistic(treated, ill, weights=patients, firth=True)
        >>> fit.coef.round(1)
        array([1.5])
        >>> diagnose_separation(treated, ill, weights=patients).supports(fit)
        array([False])
        """
        mine = self.classes, self.names, len(self.coefficients), self.positive_label
        if mine != (None, fit.names, len(fit.coef), fit.positive_label):
            raise ValueError(
                "fit has other columns or labels than this diagnosis: "
                "pass the same X and y to both calls"
            )
        fates = np.array(self.coefficients, str)
        return (fates == "finite") | (fates == np.where(fit.coef > 0, "+inf", "-inf"))

    def __repr__(self) -> str:
        models = {"": (self.coefficients, self.intercept)}
        if self.classes:
            first, *others = self.classes
            titles = [f"Class {label!r} against {first!r}:" for label in others]
            fates = zip(self.coefficients, self.intercept, strict=True)
            models = dict(zip(titles, fates, strict=True))
        lines = [headline(self.kind, len(self.perfect_rows))]
        unique = "undetermined" not in np.append(self.coefficients, self.intercept)
        if self.kind == "overlap" and unique:
            lines[0] += ", and every estimate is finite."
            models = {}
        elif self.kind == "overlap":
            lines[0] += ",\nbut collinear columns make it not unique."
        for title, (coefficients, intercept) in models.items():
            groups = self._groups(coefficients, intercept)
            lines += [title, *(f"  {group}" for group in groups)] if title else groups
        if self.positive_label is not None:
            lines.append(f"The positive class is y = {self.positive_label!r}.")
        return "\n".join(lines) + rounding_note(self.by_rounding)

    def _groups(self, coefficients: tuple[str, ...], intercept: Any) -> list[str]:
        """One line for each fate, with the terms that have it."""
        titles = column_titles(self.names, len(coefficients))
        terms = list(zip(titles, coefficients, strict=True))
        if self._has_intercept:
            terms.append(("the intercept", intercept))
        return [
            f"{heading}: {listing(group)}."
            for fate, heading in _HEADINGS.items()
            if (group := [title for title, found in terms if found == fate])
        ]


def headline(kind: str, perfect_rows: int) -> str:
    if kind == "overlap":
        return "Overlap: the log loss has a minimum"
    cause = f"{count(perfect_rows, 'row')} can be predicted perfectly"
    if not perfect_rows:
        cause = "some rows can rule out a class"
    return f"{kind.capitalize()} separation: {cause},\nso the log loss has no minimum."
