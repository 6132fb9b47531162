"""Apply a formula to every sample, a block at a time, then weigh and add up.

A NumPy formula makes one pass and one temporary array per operation. On a small
block those passes never leave the processor's cache, and the temporaries stay small.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._inputs.arrays import Floats, Mask, as_class_axis, nats_per_unit
from .._inputs.distributions import (
    as_distributions,
    check_distributions,
    check_logits,
    check_pair,
)
from .._inputs.errors import Place
from .._inputs.precision import float_type, sum_tolerance
from .._inputs.targets import Batch

Total = Literal["mean", "sum"]
Reduction = Literal["mean", "sum", "none"]
Formula = Callable[[NDArray, NDArray], NDArray]

BLOCK_SIZE = 2**16  # entries
# A block has a fixed cost too, which very long rows repay only a few at a time.
_LEAST_ROWS = 4


def rows_per_block(width: int) -> int:
    return max(_LEAST_ROWS, BLOCK_SIZE // width)


def blocks(
    samples: tuple[int, ...], *arrays: NDArray, keep: Mask | None = None
) -> Iterator[tuple[Place, list[NDArray]]]:
    """Yield matching blocks of `arrays`, with one sample to a row.

    The shape of each array starts with `samples`. Samples whose entry in the flat
    mask `keep` is false are left out. No whole array is ever reshaped, because that
    would copy a view such as ``logits[:, :-1]``.
    """
    width = max(array.size for array in arrays) // math.prod(samples)
    stop = 0
    for piece in _pieces(samples, rows_per_block(width)):
        parts = [a[*piece, ...].reshape(-1, *a.shape[len(samples) :]) for a in arrays]
        start, stop = stop, stop + len(parts[0])
        if keep is None or keep[start:stop].all():
            yield Place(slice(start, stop), samples), parts
        elif (kept := np.flatnonzero(keep[start:stop])).size:
            yield Place(start + kept, samples), [part[kept] for part in parts]


def _pieces(samples: tuple[int, ...], size: int) -> Iterator[tuple]:
    """Indices that cover `samples` in order, at most `size` at a time."""
    if not samples:
        yield ()
    elif step := size // math.prod(samples[1:]):
        for start in range(0, samples[0], step):
            yield (slice(start, start + step),)
    else:
        for first in range(samples[0]):
            for rest in _pieces(samples[1:], size):
                yield (first, *rest)


class _Logits(NamedTuple):
    """An argument that holds logits, with the shape of its samples."""

    name: str
    array: NDArray
    samples: tuple[int, ...]
    keep: Mask | None = None

    def blocks(self) -> Iterator[tuple[Place, list[NDArray]]]:
        return blocks(self.samples, self.array, keep=self.keep)


def _apply(
    formula: Callable[..., NDArray], parts: list[NDArray], *logits: _Logits
) -> NDArray:
    """The formula's values on one block.

    Bad logits always give NaN. Only then are they searched for the entry to blame,
    which spares good ones a pass of checking.
    """
    with np.errstate(invalid="ignore", over="ignore"):
        values = formula(*parts)
    if logits and np.isnan(values).any():
        for argument in logits:
            for place, (block,) in argument.blocks():
                check_logits(argument.name, place, block)
    return values


def _refuse_probabilities(logits: _Logits, instead: str) -> None:
    """Refuse logits whose rows, two or more, are all distributions and not all whole.

    Rows of zeros are padding, and do not count. Real logits fail the test in their
    first row, which is all that they pay for.
    """
    rows, whole = 0, True
    for _, (block,) in logits.blocks():
        for part in block[:1], block:
            if not (0 <= part[0, 0] <= 1 and part.min() >= 0 and part.max() <= 1):
                return
            if not _may_sum_to_one(part[part.any(axis=1)].astype(float)):
                return
        rows += int(block.any(axis=1).sum())
        whole = whole and bool(((block == 0) | (block == 1)).all())
    if rows > 1 and not whole:
        raise ValueError(
            f"every row of {logits.name} lies in [0, 1] and sums to about 1, so these "
            f"look like probabilities: pass their logarithms ({instead} takes them "
            "as they are). If they really are logits, subtract any constant, as in "
            f"{logits.name} - 1, which changes no result"
        )


def _may_sum_to_one(rows: Floats) -> bool:
    """Whether each row could have summed to 1 before it was rounded."""
    # Probabilities saved with two decimals may each be off by 0.005.
    excess, classes = rows.sum(axis=1) - 1, rows.shape[1]
    if (abs(excess) <= min(0.005 * classes, 0.05) + 1e-3).all():
        return True
    # Many classes can be further off, if their values show that they were rounded. The
    # comparison leaves room for a later conversion to 16 bits.
    for decimals in range(2, 7):
        if np.allclose(rows, rows.round(decimals), rtol=2**-8, atol=0):
            half = 0.5 / 10**decimals
            gained = half * np.count_nonzero(rows, axis=1)
            return bool(((-half * classes <= excess) & (excess <= gained)).all())
    return False


# Functions of whole rows, with no targets.


def sum_terms(
    terms: Callable[..., NDArray], base: float, **given: ArrayLike
) -> float | NDArray:
    """Sum ``terms(p)`` or ``terms(p, q)`` over the outcomes, in float64."""
    arrays = []
    for name, value in given.items():
        arrays.append(array := as_distributions(name, value))
        for place, (block,) in blocks(array.shape[:-1], array):
            check_distributions(name, array, sum_tolerance(value, array), place, block)
    if len(arrays) == 2:
        check_pair(given, *arrays)

    def total(*parts: NDArray) -> NDArray:
        return terms(*(np.ascontiguousarray(part, float) for part in parts)).sum(axis=1)

    return _one_per_row(total, arrays, base)


def compare_logits(
    formula: Formula, base: float, **given: ArrayLike
) -> float | NDArray:
    """Apply a formula that gives one value for each pair of rows."""
    arrays = [as_class_axis(name, value) for name, value in given.items()]
    check_pair(given, *arrays)
    logits = []
    for name, z in zip(given, arrays, strict=True):
        logits.append(_Logits(name, z, z.shape[:-1]))
        _refuse_probabilities(logits[-1], "kl_divergence")
    return _one_per_row(formula, arrays, base, *logits)


def map_logits(formula: Callable[[NDArray], NDArray], logits: ArrayLike) -> NDArray:
    """Apply a formula that gives one value for each logit."""
    z = as_class_axis("logits", logits)
    argument = _Logits("logits", z, z.shape[:-1])
    values = (
        (place, _apply(formula, parts, argument)) for place, parts in argument.blocks()
    )
    return _gather(values, argument.samples, z.shape, float_type(z))


def _one_per_row(
    formula: Callable[..., NDArray],
    arrays: list[NDArray],
    base: float,
    *logits: _Logits,
) -> float | NDArray:
    unit = nats_per_unit(base)
    together = np.broadcast_arrays(*arrays)
    samples = together[0].shape[:-1]
    values = (
        (place, _apply(formula, parts, *logits) / unit)
        for place, parts in blocks(samples, *together)
    )
    if not samples:
        return float(_gather(values, (), (), float))
    return _gather(values, samples, samples, np.result_type(*map(float_type, arrays)))


def _gather(
    values: Iterable[tuple[Place, NDArray]],
    samples: tuple[int, ...],
    shape: tuple[int, ...],
    dtype: DTypeLike,
) -> NDArray:
    """Put each block's values in their place. Samples that were left out get 0."""
    result = np.zeros(shape, dtype)
    flat = result.reshape(-1, *shape[len(samples) :])
    with np.errstate(over="ignore"):  # A float32 beyond 3e38 is inf.
        for place, block in values:
            flat[place.rows] = block
    return result


# Losses, with their targets and weights.


def loss(formula: Formula, batch: Batch, reduction: Reduction) -> float | NDArray:
    """Apply ``formula(y, predictions)``, then weigh and reduce."""
    if reduction != "none":
        return float(total(formula, batch, reduction))
    values = _weighted(formula, batch, reduction)
    return _gather(values, batch.samples, batch.samples, float_type(batch.predictions))


def gradient(formula: Formula, batch: Batch, reduction: Reduction) -> NDArray:
    """Apply a formula for each sample's gradient, and weigh it as the loss is."""
    values, z = _weighted(formula, batch, reduction), batch.predictions
    return _gather(values, batch.samples, z.shape, float_type(z)).reshape(batch.shape)


def total(formula: Formula, batch: Batch, reduction: Total) -> Floats:
    """The weighted sum or mean of a formula's values, over the samples."""
    values = _weighted(formula, batch, reduction)
    with np.errstate(over="ignore"):  # A sum beyond 1e308 is inf.
        return np.add.reduce([block.sum(axis=0) for _, block in values])


def _weighted(
    formula: Formula, batch: Batch, reduction: Reduction
) -> Iterator[tuple[Place, Floats]]:
    """Yield each block's weighted values, in float64."""
    factors = _factors(batch, reduction)
    keep = None if batch.weights is None else batch.weights > 0
    logits = _Logits(batch.name, batch.predictions, batch.samples, keep)
    for place, (y, x) in blocks(batch.samples, batch.y, batch.predictions, keep=keep):
        y = batch.read_targets(place, y)
        if batch.name == "p":
            batch.check_p(place, x)
            values = formula(y, x)
        else:
            values = _apply(formula, [y, x], logits)
        yield place, (values.T * (factors if keep is None else factors[place.rows])).T
    if batch.name == "logits" and batch.predictions.shape != batch.samples:
        _refuse_probabilities(logits, "categorical_cross_entropy")


def _factors(batch: Batch, reduction: Reduction) -> Floats:
    """What each sample's value is multiplied by, or one number for them all."""
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f"reduction is {reduction!r}: use 'mean', 'sum' or 'none'")
    if batch.weights is None:
        count = math.prod(batch.samples)
        return np.array(1 / count if reduction == "mean" else 1.0)
    if reduction != "mean":
        return batch.weights
    if not batch.weights.any():
        raise ValueError(
            "every sample in y is ignored or has 0 in weights, so there is no "
            "mean: keep a sample, or use reduction='sum'"
        )
    shares = batch.weights / batch.weights.max()  # Now the sum cannot overflow.
    shares /= shares.sum()
    # A share that underflowed to 0 would turn an infinite loss into NaN.
    return np.maximum(shares, math.ulp(0), out=shares)
