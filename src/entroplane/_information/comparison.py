"""The paired comparison of two models: the mean gain, and an interval for it.

The usual interval, two standard errors each way, fails on log losses in three ways.
Rows can be near-copies, so we count groups. A few mistakes make up much of the loss, so
we correct for skew. And a confident model's mistakes may be missing from the sample
altogether, so we leave room for them.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._inputs.alignment import check_same_columns, check_same_rows
from .._inputs.arrays import (
    Floats,
    Indices,
    as_between,
    as_nonempty,
    one_per_sample,
    without_column,
)
from .._inputs.containers import column_labels
from .._inputs.errors import allow_underflow, require
from .._inputs.groups import as_groups
from .._results import Result, count

# With fewer groups than this, or fewer mistakes, their spread says too little.
_FEW = 5
# A mistake gives the truth a half or less. The margin admits a rounded log 2.
_MISTAKE = 0.69
# The sample speaks for setbacks up to this many times those that it holds.
_BEYOND = 1.25


@dataclass(frozen=True, repr=False, eq=False)
class LossComparison(Result):
    """The result of `compare_losses`.

    Attributes
    ----------
    gain : float
        The old model's mean loss minus the new one's.
    interval : tuple of float
        The lowest and highest gain on new data that these rows allow. An end is
        infinite if they set no limit.
    confidence : float
        The level of the interval.
    caution : str
        What the rows have too few of, or "" if they have enough.
    """

    gain: float
    interval: tuple[float, float]
    confidence: float
    caution: str

    @property
    def winner(self) -> Literal["old", "new"] | None:
        """The better model, or None if luck could explain the gain."""
        low, high = self.interval
        return "new" if low > 0 else "old" if high < 0 else None

    def __repr__(self) -> str:
        if self.winner:
            verdict = f"The {self.winner} model is better."
        elif self.caution:
            verdict = "These rows cannot tell which model is better."
        else:
            verdict = "The difference could be luck."
        low, high = self.interval
        return (
            f"{verdict}\nThe new model gains {self.gain:z.3g} "
            f"({100 * self.confidence:g}% interval: {low:z.3g} to {high:z.3g})."
            f"\n{self.caution}"
        ).strip()


def jackknife(gains: Floats, group: Indices) -> tuple[float, float]:
    """The standard error and skew of the mean, by leaving out each group in turn."""
    sizes = np.bincount(group)
    moves = np.bincount(group, gains - gains.mean()) / (len(gains) - sizes)
    if not (largest := abs(moves).max()):
        return 0.0, 0.0
    moves /= largest  # Their cubes could overflow, or vanish.
    error = largest * math.sqrt(moves @ moves * (1 - 1 / len(sizes)))
    return error, float(np.sum(moves**3) / (moves @ moves) ** 1.5)


def stretched(t: float, skew: float) -> float:
    """How many standard errors below the sample's mean the true one may lie."""
    # Hall's cubic t + skew t²/3 + skew² t³/27 + skew/6 removes the skew from the
    # t statistic. We invert it, but never shorten Student's interval.
    root = np.cbrt(1 + skew * (t - skew / 6))
    return max(t, 3 * (t - skew / 6) / (root**2 + root + 1))


def other_outcome(losses: Floats | np.floating) -> Floats:
    """What each row would have cost, had the truth been otherwise."""
    with np.errstate(divide="ignore"):  # A loss of 0 is certainty.
        return -np.log(-np.expm1(-losses))


def unseen_risks(mine: Floats, theirs: Floats, group: Indices) -> tuple[float, float]:
    """Of risks beyond any that I was seen to pay: their standard error, and the top."""
    worst = np.zeros(group.max() + 1)
    np.maximum.at(worst, group, mine - theirs)
    # A loss that was rounded to 0 stands for a small one.
    risk = np.subtract(*other_outcome(np.maximum([mine, theirs], 2.0**-53)))
    risk[risk <= _BEYOND * np.sort(worst)[-_FEW]] = 0
    # A fair bet that wins a or loses b has the variance ab.
    spread = np.bincount(group, np.sqrt(abs(risk * (theirs - mine)))) / len(mine)
    return math.sqrt(spread @ spread), risk.max()


@allow_underflow
def compare_losses(
    old: ArrayLike,
    new: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    confidence: float = 0.95,
) -> LossComparison:
    """Is one model really better than another, or only luckier?

    Parameters
    ----------
    old, new : array_like
        The two models' log losses in nats, on the same held-out rows, as
        ``reduction="none"`` gives them. If a row holds several losses, such as one
        for each label, they count as one group.
    groups : array_like, optional
        A label for each row. Rows that go together, such as the scans of one patient,
        share a label. By default the rows are taken to be independent.
    confidence : float, optional
        The level of the interval.

    Returns
    -------
    LossComparison
        With ``gain``, ``interval`` and ``winner``.

    Notes
    -----
    The interval is Student's, with a jackknife over the groups and Hall's correction
    for skew. Unequal groups count as fewer, and under five give no verdict. A
    *mistake* is a row whose truth was given a half or less. If a model has mistakes
    in fewer than five groups, the interval allows for those that luck may have kept
    out of the sample. It also allows for rows on which a model risked more than it
    was seen to lose. But no interval can allow for every rare loss, so a few dozen
    groups with very skewed gains can still mislead it. See the
    :ref:`measured error rates <error-rates>`.

    It compares two fitted models. To compare two methods, train each several times.

    Examples
    --------
    >>> from entroplane import compare_losses
    >>> old, new = [0.9, 0.3, 1.4, 0.2] * 10, [0.7, 0.1, 1.5, 0.1] * 10
    >>> compare_losses(old, new)
    The new model is better.
    The new model gains 0.1 (95% interval: 0.00415 to 0.14).
    >>> print(compare_losses(old, new, groups=[1, 2, 3, 4] * 10).winner)
    None
    """
    from scipy.special import stdtrit

    fix = "pass a level between 0 and 1, such as 0.95"
    confidence = as_between("confidence", confidence, 0.001, 1, fix)
    losses = {"old": _as_losses("old", old), "new": _as_losses("new", new)}
    shape, fix = losses["old"].shape, "score both models on the same rows"
    losses["new"] = one_per_sample(
        "new", losses["new"], shape, f"old has shape {shape}", fix
    )
    group = as_groups(groups, shape[:1]).repeat(math.prod(shape[1:]))
    check_same_rows(old=old, new=new, groups=groups)
    if len(shape) == 2:
        check_same_columns(old=column_labels(old), new=column_labels(new))

    gains, tail = (losses["old"] - losses["new"]).ravel(), (1 - confidence) / 2
    gain, sizes = float(gains.mean()), np.bincount(group).astype(float)
    effective = sizes.sum() ** 2 / (sizes @ sizes)  # groups, were they of one size
    if effective < _FEW:
        found = count(len(sizes), "row" if groups is None else "group")
        unequal = f", so unequal that they count as {math.floor(effective)}"
        found += unequal if len(sizes) >= _FEW else ""
        caution = f"There is too little to go on: {found}."
        return LossComparison(gain, (-math.inf, math.inf), confidence, caution)

    t, (error, skew) = -stdtrit(effective - 1, tail), jackknife(gains, group)
    # Something can happen -log(tail) times on average, and by luck not be seen.
    missed = -math.log(tail) / effective
    reach, careful = {}, []  # How much worse than it seems each model may be.
    for name, rival, sign in ("old", "new", -1), ("new", "old", 1):
        mine, theirs = losses[name].ravel(), losses[rival].ravel()
        seen = error * stretched(t, sign * skew)
        # Cheap mistakes on hard rows say nothing of costly ones on easy rows.
        hidden, top = unseen_risks(mine, theirs, group)
        unseen = min(t * math.hypot(error, hidden), seen + missed * top)
        if len(np.unique(group[mine >= _MISTAKE])) < _FEW:
            seen += missed * other_outcome(np.median(mine))
            careful.append(f"the {name} model")
        reach[name] = float(max(seen, unseen))
    interval = gain - reach["new"], gain + reach["old"]
    who = "both models" if len(careful) == 2 else "".join(careful)
    caution = who and f"It is widened, as {who} made too few mistakes to judge by."
    return LossComparison(gain, interval, confidence, caution)


def _as_losses(name: str, value: ArrayLike) -> Floats:
    losses = without_column(as_nonempty(name, value)).astype(float)
    if not losses.ndim:
        raise ValueError(
            f'{name} is a single number: pass each row\'s loss, from reduction="none"'
        )
    fix = "the truth was given probability 0; compute both losses with clip=1e-6"
    require(losses != np.inf, name, losses, fix)
    require(losses == losses, name, losses, "drop that row from both models' losses")
    fix = "a log loss is never negative; if these are log probabilities, negate them"
    require(losses >= 0, name, losses, fix)
    return losses
