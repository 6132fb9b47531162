"""The expected calibration error, and how large chance alone would make it.

Put the probabilities into bins. The error is the mean gap between what the model said
and what happened, with each bin weighted by its size.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._inputs.alignment import check_same_rows
from .._inputs.arrays import Floats, Indices, Mask, as_array, as_count, as_nonempty
from .._inputs.errors import Place, allow_underflow, require
from .._inputs.groups import as_groups
from .._inputs.targets import multiclass_batch
from .._results import Result, frozen

_DRAWS = 999


@dataclass(frozen=True, repr=False, eq=False)
class Calibration(Result):
    """The result of `calibration`.

    Attributes
    ----------
    error : float
        The expected calibration error, or ECE.
    chance : float
        What a calibrated model that says the same things stays under, 19 times in
        20. Only a larger error is evidence against the model.
    said, happened, rows : ndarray
        For each bin that is not empty: the mean probability, the share that came
        true, and the number of rows.
    """

    error: float
    chance: float
    said: Floats
    happened: Floats
    rows: NDArray[np.int64]

    def table(self) -> dict[str, NDArray]:
        """The columns of a reliability plot, ready for ``pandas.DataFrame``."""
        names = "said", "happened", "rows"
        return {name: getattr(self, name).copy() for name in names}

    def __repr__(self) -> str:
        if self.error > self.chance:
            verdict = "The model is not calibrated."
        else:
            verdict = "These rows cannot tell the model from a calibrated one."
        return (
            f"{verdict}\nECE {self.error:.3g}, where chance gives up to "
            f"{self.chance:.3g}, 19 times in 20."
        )


def binned_errors(
    said: Floats, happened: Mask, group: Indices, bins: int
) -> Calibration:
    """The error of these outcomes, and of outcomes drawn as the model says."""
    place = np.digitize(said, np.arange(1, bins) / bins, right=True)
    place = np.unique(place, return_inverse=True)[1]  # Leave out the empty bins.
    rows, promised = np.bincount(place), np.bincount(place, said)

    def error(happened: Mask) -> float:
        return float(abs(np.bincount(place, happened) - promised).sum() / len(said))

    # One draw for each group makes its rows agree as closely as they can.
    rng, groups = np.random.default_rng(0), group.max() + 1
    luck = sorted(error(rng.random(groups)[group] < said) for _ in range(_DRAWS))
    return Calibration(
        error(happened),
        luck[math.floor(0.95 * _DRAWS)],
        frozen(promised / rows),
        frozen(np.bincount(place, happened) / rows),
        frozen(rows, np.int64),
    )


@allow_underflow
def calibration(
    y: ArrayLike,
    p: ArrayLike,
    *,
    classes: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    bins: int = 15,
) -> Calibration:
    """Do the probabilities come true as often as they say?

    Parameters
    ----------
    y : array_like
        One held-out label for each sample: a class index, or a label from ``classes``.
    p : array_like
        Predicted probabilities, with classes along the last axis. With two classes
        we measure the probability of the second, and ``p`` may hold just that. With
        more we measure the probability of the top answer.
    classes : array_like, optional
        The label of each class, in the order of the columns.
    groups : array_like, optional
        A label for each sample. Samples that go together, such as the scans of one
        patient, share a label. By default they are taken to be independent.
    bins : int, optional
        The number of bins, which have equal widths.

    Returns
    -------
    Calibration
        With ``error``, ``chance`` and ``table()``.

    Notes
    -----
    ``chance`` comes from 999 seeded simulations, in which the samples of a group are
    as alike as their probabilities allow. If they are less alike than that, it is
    too high, and a fault is harder to find. See the
    :ref:`measured error rates <error-rates>`.

    Examples
    --------
    >>> from entroplane import calibration
    >>> calibration([1] * 70 + [0] * 30, [0.9] * 100)
    The model is not calibrated.
    ECE 0.2, where chance gives up to 0.06, 19 times in 20.
    """
    bins, labels = as_count("bins", bins), as_array("y", y)
    batch = multiclass_batch(y, "p", _with_columns(labels, p), classes, None)
    group = as_groups(groups, batch.samples)
    check_same_rows(y=y, p=p, groups=groups)
    whole = Place(slice(None), batch.samples)
    table = batch.predictions.reshape(len(group), -1)
    batch.check_p(whole, table)
    truth = batch.read_targets(whole, batch.y.ravel())

    column = np.ones_like(truth) if table.shape[1] == 2 else table.argmax(axis=1)
    said = table[np.arange(len(table)), column].astype(float)
    return binned_errors(said, truth == column, group, bins)


def _with_columns(labels: NDArray, p: Any) -> Any:
    """Give one probability for each sample the columns of its two classes."""
    numbers = as_nonempty("p", p)
    if numbers.size != labels.size:
        return p
    if any(array.size != len(np.atleast_1d(array)) for array in (labels, numbers)):
        raise ValueError(
            f"y has shape {labels.shape} and p has shape {numbers.shape}, but each "
            "sample needs one label: for one-hot rows pass y.argmax(-1), and with "
            "several labels to a row, pass one column of each at a time"
        )
    fix = "probabilities lie in [0, 1]; for logits, apply the sigmoid first"
    require((numbers >= 0) & (numbers <= 1), "p", numbers, fix)
    second = numbers.ravel().astype(float)
    return np.column_stack([1 - second, second])
