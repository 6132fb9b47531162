"""Profile-likelihood intervals and likelihood-ratio tests.

Hold one parameter at a value, and refit the others. The *profile* is how far the
objective then stands above its minimum. Its *height*, the square root of twice that, is
the distance in standard errors if the objective is a parabola, and is read as one.

No end of an interval is returned until a last refit there has confirmed it.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from statistics import NormalDist
from typing import TypeVar

import numpy as np

from .._inputs.arrays import Floats
from .._inputs.precision import EPSILON
from .._results import logged
from .firth import FirthPoint, is_apart, is_lower, with_neighbours
from .newton import Objective, Point, minimise, move_of, shortest_change

T = TypeVar("T")

# A refit's value has an error of about the square of this.
_ENOUGH = 1e-6
# An end of an interval is found once its height is this near the limit.
_SETTLED = 1e-6
# It is confirmed if the objective there is right to within the first of these. Its own
# rounding may excuse more, but never more than the second.
_CONFIRMED = 1e-5
_WORST = 0.01
_MAX_STEPS = 200
# No step along a profile is more than this many times the way already come.
_LONGEST_STEP = 4
# Near separation a standard error can be astronomical. The unit of a search is then
# the step that changes some margin by this many times its size.
_LONGEST_UNIT = 10
# A refit may stray from its held value by this share of the value's terms.
_DRIFT = 1e-9
# In a refit, doubling any margin is taken to cost at least about this much.
_LEAST_CURVATURE = 1e-12


class _Refit(Point):
    """The plain log loss, with a floor under each row's curvature.

    Far along a profile, every row of a rare category can have a weight of nearly 0.
    Newton's step is then so long that its rounding error moves the held parameter. The
    floor shortens that step, and changes neither the loss nor its minimum.
    """

    def __init__(self, objective: Objective, theta: Floats) -> None:
        super().__init__(objective, theta)
        floor = _LEAST_CURVATURE / (self.counts * (1 + self.margins**2))
        self.weights = np.maximum(self.weights, floor)


def profiles(minima: list[Point], parameters: Floats, confidence: float) -> Floats:
    """For each entry of ``parameters @ theta``, both ends and the p-value against 0."""
    rows = logged("intervals", parameters)
    return np.array([_interval_and_p_value(minima, row, confidence) for row in rows])


def _interval_and_p_value(
    minima: list[Point], held: Floats, confidence: float
) -> tuple[float, float, float]:
    best, limit = minima[0], -NormalDist().inv_cdf((1 - confidence) / 2)
    null = _refit_at_zero(minima, held)
    # An objective with several minima can dip below the limit again. Span all of that.
    inside = [point for point in (*minima, null) if _height(point, best) < limit]
    inside.sort(key=lambda point: held @ point.theta)
    low = -_end(inside[0], minima, -held, limit)
    high = _end(inside[-1], minima, held, limit)
    return low, high, math.erfc(_height(null, best) / math.sqrt(2))


def deviance_at_zero(minima: list[Point], held: Floats) -> float:
    """Twice the rise in the objective when all of ``held @ theta`` must be 0."""
    return _height(_refit_at_zero(minima, held), minima[0]) ** 2


def _refit_at_zero(minima: list[Point], held: Floats) -> Point:
    origin = minima[0].at(minima[0].objective.start)
    return with_neighbours([_lowest_refit([origin, *minima], held, 0.0)], held)[0]


def _end(point: Point, minima: list[Point], held: Floats, limit: float) -> float:
    """Follow a minimum up to the limit, and carry on from any that is lower there."""
    while True:
        value, point = _follow(point, minima[0], held, limit)
        lowest = _lowest_refit([point, *minima[1:]], held, value)
        lowest = with_neighbours([lowest], held)[0]
        another = is_lower(lowest, point) and is_apart(lowest, point)
        if not (another and _height(lowest, minima[0]) < limit - _SETTLED):
            _confirm(lowest, minima[0], held, value, limit)
            return value
        point = lowest


def _confirm(end: Point, best: Point, held: Floats, value: float, limit: float) -> None:
    """Require a point that holds the value, stands at the limit, and can go no lower.

    The first two show that the interval is not too wide. The last shows that it is not
    too narrow, if the objective is convex, as the plain log loss is.
    """
    allowed = min(_CONFIRMED + _blur(end), _WORST)
    at_limit = abs(end.value - best.value - limit**2 / 2) <= allowed
    at_rest = abs(end.gradient @ end.step(held)) <= allowed
    if not (_holds(end, best, held, value) and at_limit and at_rest):
        raise np.linalg.LinAlgError("the end of an interval could not be confirmed")


def _holds(point: Point, start: Point, held: Floats, value: float) -> bool:
    """Whether ``held @ theta`` has the value, but for rounding since `start`."""
    sizes = abs(held) @ (1 + abs(point.theta) + abs(start.theta))
    return bool(np.all(abs(held @ point.theta - value) <= _DRIFT * sizes))


def _blur(point: Point) -> float:
    """How far rounding could move the objective's value."""
    sizes = abs(point.A) @ abs(point.theta) + abs(point.objective.offsets)
    return 8 * EPSILON * (abs(point.value) + (point.counts * point.misses) @ sizes)


def _follow(
    point: Point, best: Point, held: Floats, limit: float
) -> tuple[float, Point]:
    """The value of ``held @ theta``, above `point`, where the height is `limit`.

    Each refit starts from the last one inside the limit, so that it stays with one
    local minimum. A general root finder would jump between them.
    """
    per_unit = move_of(best, _cheapest(best, held, 1.0))
    error = min(math.hypot(*(held @ best.root)), _LONGEST_UNIT / per_unit)
    low, high = float(held @ point.theta), math.inf
    inside, goal = point, low + error * max(limit - _height(point, best), 0.1 * limit)
    for _ in range(_MAX_STEPS):
        try:
            point = _lowest_refit([inside], held, goal)
        except np.linalg.LinAlgError:  # Too far to refit in one go.
            goal = (low + goal) / 2
            continue
        height = _height(point, best)
        if height < limit:
            inside, low = point, goal
        else:
            high = goal
        # At a refit the gradient is a multiple of `held`: the profile's slope.
        slope = float(point.gradient @ _cheapest(point, held, 1.0))
        # Newton's step for the height, whose own slope is slope / height.
        step = (limit - height) * height / slope if slope > 0 else math.inf
        if abs(limit - height) <= _SETTLED and slope > 0:
            return goal + step, point
        if high - low <= 4 * EPSILON * abs(goal):  # Rounding hides the rest.
            return goal, point
        so_far = low - float(held @ best.theta) + error
        furthest = min(high, low + _LONGEST_STEP * so_far)
        goal = goal + step if low < goal + step < furthest else (low + furthest) / 2
    raise np.linalg.LinAlgError("a profile interval did not converge")


def _height(point: Point, best: Point) -> float:
    """The square root of the deviance.

    If Firth's is negative, the fit was wrong, and `with_restarts` begins again.
    """
    if isinstance(best, FirthPoint) and is_lower(point, best):
        raise _Lower(point)
    return math.sqrt(2 * abs(point.value - best.value))  # Rounding has either sign.


class _Lower(Exception):
    """A refit came out below the best fit. It is the exception's argument."""


def with_restarts(
    minima: list[Point], work: Callable[[list[Point]], T]
) -> tuple[Point, T]:
    """The best fit, and the result of some work that is redone if it finds a better.

    `minima` are the objective's known local minima, lowest first.
    """
    while True:
        try:
            return minima[0], work(minima)
        except _Lower as lower:
            (refit,) = lower.args
            best = min(minimise(refit), refit, key=lambda point: point.value)
            minima = with_neighbours([best, *minima])


def _cheapest(point: Point, held: Floats, change: Floats | float) -> Floats:
    """The change of theta that changes ``held @ theta`` so at the least cost."""
    Q, R = np.linalg.qr((np.atleast_2d(held) @ point.root).T)
    return point.root @ (Q @ np.linalg.solve(R.T, np.atleast_1d(change)))


def _slid(point: Point, held: Floats, value: float) -> Point:
    if type(point) is Point:
        point = _Refit(point.objective, point.theta)
    theta = point.theta + _cheapest(point, held, value - held @ point.theta)
    return point.at(theta + shortest_change(held, value - held @ theta))


def _lowest_refit(starts: list[Point], held: Floats, value: float) -> Point:
    """The lowest point with ``held @ theta == value`` that any start leads to."""
    refits = []
    for start in starts:
        with suppress(np.linalg.LinAlgError):
            refit = minimise(_slid(start, held, value), held, _ENOUGH)
            if _holds(refit, start, held, value):
                refits.append(refit)
    if not refits:
        raise np.linalg.LinAlgError("a profile could not be refitted")
    return min(refits, key=lambda point: point.value)
