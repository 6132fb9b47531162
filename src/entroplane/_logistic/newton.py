"""Newton's method with a line search, for the log loss plus a penalty."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .._information.logit_loss import sigmoid_losses
from .._inputs.arrays import Floats, Mask
from .._inputs.precision import EPSILON
from .fallbacks import qr_root

# Far from the minimum, a step adds about 1 to the smallest margin. Margins stay
# below 1500, since the loss has underflowed long before that.
_MAX_STEPS = 2000
# A step that moves no score by more than this share of itself is the last one. So is
# one up to 100 times as long, if the steps have just shrunk by that much.
_CONVERGED = 1e-11
# Steps this close to the end should shrink fast. If a few do not, blame the Hessian.
_CLOSE = 0.1
_SLOW = 0.3
_PATIENCE = 2
# A step this short is taken on trust, since rounding can hide the fall that it brings.
_TRUSTED = 1e-4
# A longer one must bring this share of the fall that its slope promises.
_SUFFICIENT = 1e-4
# Two values this close, as a share of their size, may differ by rounding alone.
_SAME_VALUE = 50 * EPSILON
# No rounding error promises a fall as large as this.
_REAL_FALL = 1e-3
# A Cholesky factor is kept if it is this far from singular. It then has ten digits.
_WELL_CONDITIONED = 1e-3
# The square of a shorter length would underflow, or lose digits on the way there.
_SHORTEST = 1e-140


@dataclass(frozen=True, eq=False)
class Objective:
    """The summed log loss of the margins, plus ``|penalty @ theta|² / 2``.

    A holds the signed rows s (x, 1), so that a *margin*, an entry of ``A @ theta +
    offsets``, is positive where the prediction is right. A row counts `counts` times.
    """

    A: Any
    counts: Floats
    penalty: Floats
    offsets: Floats | float = 0.0

    def information(self, weights: Floats) -> Floats:
        """AᵀWA."""
        rows = _worth_taking(weights > 0)
        Z = self.A[rows] * np.sqrt(weights[rows])[:, None]
        return Z.T @ Z

    def variances(self, root: Floats, wanted: Mask) -> Floats:
        """The squared length of each wanted row of ``A @ root``. Others may be 0."""
        rows, variances = _worth_taking(wanted), np.zeros(len(wanted))
        Z = root.T @ self.A[rows].T
        variances[rows] = np.einsum("jn,jn->n", Z, Z)
        return variances

    @cached_property
    def penalty_hessian(self) -> Floats:
        return self.penalty.T @ self.penalty

    @cached_property
    def start(self) -> Floats:
        """The theta that brings the margins nearest to 0, by least squares."""
        zero = np.zeros(self.A.shape[1])
        if not np.any(self.offsets):
            return zero
        root = Point(replace(self, offsets=0.0), zero).root
        return -root @ ((self.counts * self.offsets / 4) @ self.A @ root)


def log_loss(columns: Floats, signs: Floats, intercept: bool) -> Objective:
    """The objective with no penalty, in which each row counts once."""
    rows, d = columns.shape
    A = np.ones((rows, d + intercept), order="F")
    A[:, :d] = columns
    A *= signs[:, None]
    return Objective(A, np.ones(rows), penalty=np.empty((0, d + intercept)))


class Point:
    """An objective at one value of theta."""

    def __init__(self, objective: Objective, theta: Floats) -> None:
        self.objective, self.theta = objective, theta
        self.A, self.counts = objective.A, objective.counts
        self.penalty = objective.penalty
        self.margins = self.A @ theta + objective.offsets
        odds = np.exp(-abs(self.margins))  # Of the less likely label, so at most 1.
        likelier = 1 / (1 + odds)
        # The probability of the wrong label: `likelier` on the wrong side, or else
        # `likelier * odds`. np.maximum picks the factor, and is quicker than np.where.
        self.misses = likelier * np.maximum(odds, self.margins <= 0)
        self.weights = odds * likelier**2  # p (1 - p)

    def loss(self) -> float:
        return (self.counts * sigmoid_losses(True, self.margins)).sum()

    @cached_property
    def value(self) -> float:
        return self.loss() + np.sum((self.penalty @ self.theta) ** 2) / 2

    @cached_property
    def root(self) -> Floats:
        """S such that ``S @ S.T`` inverts XᵀWX plus the penalty's Hessian."""
        objective, weights = self.objective, self.counts * self.weights
        root = cholesky_root(objective.information(weights) + objective.penalty_hessian)
        return qr_root(self.A, weights, self.penalty) if root is None else root

    @cached_property
    def gradient(self) -> Floats:
        pull_back = self.penalty.T @ (self.penalty @ self.theta)
        return pull_back - (self.counts * self.misses) @ self.A

    def gradient_error(self) -> Floats:
        """How large the gradient could be from rounding alone."""
        A, penalty, theta = abs(self.A), abs(self.penalty), abs(self.theta)
        sizes = A @ theta + abs(self.objective.offsets)
        terms = self.counts * (self.misses + self.weights * sizes)
        return 8 * EPSILON * (terms @ A + penalty.T @ (penalty @ theta))

    def step(self, held: Floats | None = None, careful: bool = False) -> Floats:
        """Newton's step, or the best one that leaves ``held @ theta`` as it is.

        To hold the caller's coefficient j, `held` is row j of the design's `back`.
        This Hessian is exact. One that is not must take more care if `careful`.
        """
        axes = self.root if held is None else self.root @ self.free_axes(held)
        return -axes @ (self.gradient @ axes)

    def free_axes(self, held: Floats | None) -> Floats:
        """Orthonormal directions to move in, in coordinates where XᵀWX is I."""
        if held is None:
            return np.eye(len(self.theta))
        fixed = np.atleast_2d(held) @ self.root
        return np.linalg.qr(fixed.T, "complete")[0][:, len(fixed) :]

    def at(self, theta: Floats) -> "Point":
        """The same objective at another theta."""
        return type(self)(self.objective, theta)


def minimise(
    point: Point, held: Floats | None = None, enough: float = _CONVERGED
) -> Point:
    """Take Newton steps from `point` until rounding error is all that is left."""
    previous, slow_steps = np.inf, 0
    for _ in range(_MAX_STEPS):
        step = point.step(held, careful=slow_steps > _PATIENCE)
        if held is not None:  # A long root leaks rounding error into what is held.
            step -= shortest_change(held, held @ step)
        # Judge a step by how far it moves the scores. The gradient and the fall in
        # the loss can both be tiny while the minimum is still far away.
        move = move_of(point, step)
        shrinking_fast = 100 * move < previous < np.inf
        if move < (100 * enough if shrinking_fast else enough):
            return point.at(point.theta + step)
        if move > previous / 2 and _is_rounding_error(point, step, held):
            return point
        if _SLOW * previous < move < _CLOSE:
            slow_steps += 1
        point, previous = line_search(point, step, move), move
    raise np.linalg.LinAlgError("Newton's method did not converge")


def shortest_change(held: Floats, change: Floats) -> Floats:
    """The shortest change of theta that changes ``held @ theta`` by so much."""
    rows = np.atleast_2d(held)
    sizes = abs(rows).max(axis=1)
    if len(rows := rows / sizes[:, None]) == 1:
        return rows[0] * (change / sizes) / (rows[0] @ rows[0])
    return np.linalg.pinv(rows) @ (change / sizes)


def line_search(point: Point, step: Floats, move: float) -> Point:
    """Halve a step until it lowers the objective enough, or its move is tiny."""
    if not np.isfinite(move):
        raise np.linalg.LinAlgError("a step overflowed")
    slope, trial = point.gradient @ step, point.at(point.theta + step)
    while move > _TRUSTED:
        ceiling = point.value + _SUFFICIENT * slope + _SAME_VALUE * abs(point.value)
        if trial.value <= ceiling:
            break
        step, move, slope = step / 2, move / 2, slope / 2
        trial = point.at(point.theta + step)
    return trial


def move_of(point: Point, step: Floats) -> float:
    """The most that a step changes a margin, as a share of 1 plus its size."""
    return np.max(abs(point.A @ step) / (1 + abs(point.margins)))


def _is_rounding_error(point: Point, step: Floats, held: Floats | None) -> bool:
    """Whether rounding alone could explain a step that has stopped shrinking."""
    fall = float(-point.gradient @ step)
    if held is not None:  # Only the value is wanted there, and it has stopped falling.
        blur = 8 * EPSILON * (abs(point.A) @ abs(point.theta))  # of each margin
        noise = (point.counts * point.weights) @ blur**2
        return fall <= _SAME_VALUE * abs(point.value) + noise
    if not fall < _REAL_FALL:
        return False
    return bool((abs(point.gradient) <= point.gradient_error()).all())


def cholesky_root(gram: Floats) -> Floats | None:
    """A triangular S such that ``S @ S.T`` inverts `gram`, if that is accurate."""
    from scipy import linalg

    if not gram.size:
        return gram
    lengths = np.sqrt(gram.diagonal())
    if lengths.min() > _SHORTEST:
        factor, failed = linalg.lapack.dpotrf(gram / lengths / lengths[:, None])
        if not failed and linalg.lapack.dtrcon(factor)[0] > _WELL_CONDITIONED:
            return linalg.lapack.dtrtri(factor)[0] / lengths[:, None]
    return None


def _worth_taking(wanted: Mask) -> Mask | slice:
    """The wanted rows if they are few enough to be worth a copy, or else all."""
    return wanted if 2 * np.count_nonzero(wanted) < len(wanted) else slice(None)
