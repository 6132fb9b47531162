"""The cone of directions in which no row's loss rises.

A direction is a hyperplane with no row on its wrong side. A row is *tied* if it
lies on every such plane, and *perfect* otherwise. The loss approaches its lower
bound only along directions that have all the perfect rows strictly on their side.

The ties come from `search`. Where it finds no plane it gives a *witness*: weights
under which some signed rows, its `contests`, cancel. Those rows must be tied.
"""

from typing import NamedTuple

import numpy as np

from .._geometry.solver.problems import TwoClasses
from .._geometry.solver.search import search
from .._geometry.solver.ties import Mixture
from .._inputs.arrays import Floats, Indices, Mask
from .._inputs.precision import FLOAT64_ROUNDING, is_coarse
from .._results import logged
from .fallbacks import magnify, unmagnify
from .flat import Bounded, Flat, flat_through, sample
from .shortcuts import overlapping_rows

# A witness's row is believed to be tied if it has this share of the largest weight.
# A smaller weight may be rounding error. If it is not, a later witness has its row.
_HEAVY = 0.01
# A witness may settle only one dimension. With more than this many left, a Newton fit
# that settles them together is quicker.
_MANY_DIMENSIONS = 8
# The first search for signs asks for one of them in this many dimensions.
_FIRST_GROUP = 5
_NOTHING = Bounded(np.empty((0, 0)), np.empty((0, 0)))


class Cone(NamedTuple):
    """The rows split into tied and perfect, and the directions that remain.

    A direction is a combination u of the planes through all the tied rows. If no row
    is perfect there is none, and the last three fields are empty.
    """

    perfect: Mask
    flat: Flat | None  # through the tied rows
    margins: Bounded = _NOTHING  # times u, the signed scores of the perfect rows
    parameters: Bounded = _NOTHING  # times u, the coefficients and then the intercept
    inside: Floats = np.empty(0)  # a u that gives every perfect row a positive score

    def fates(self, wanted: Mask) -> list[str]:
        """What becomes of each wanted parameter as the loss nears its lower bound."""
        if not self.perfect.any():
            return ["finite"] * int(wanted.sum())
        values, errors = (part[wanted] for part in self.parameters)
        both_ways = Bounded(np.vstack([values, -values]), np.vstack([errors, errors]))
        up, down = self._can_be_positive(both_ways).reshape(2, -1)
        fates = np.where(up == down, "undetermined", np.where(up, "+inf", "-inf"))
        return np.where(values.any(axis=1), fates, "finite").tolist()

    def _can_be_positive(self, goals: Bounded) -> Mask:
        """Whether some direction has a positive product with each row of `goals`.

        One direction often serves many goals, so a search asks for a group of them.
        The group grows after a yes, and shrinks after a no.
        """
        (values, errors), margins = goals, self.margins
        reached = values @ self.inside > errors @ abs(self.inside)
        # One row can say no to a goal along an axis, as a row of a rare category does.
        lone = margins.values[np.count_nonzero(margins.values, axis=1) == 1]
        blocked = np.where(values > 0, (lone < 0).any(axis=0), (lone > 0).any(axis=0))
        refuted = np.count_nonzero(values, axis=1) <= (blocked & (values != 0)).any(1)

        size = 1 + len(self.inside) // _FIRST_GROUP
        for goal in logged("signs of coefficients", range(len(values))):
            while not (reached[goal] or refuted[goal]):
                group = np.flatnonzero(~(reached | refuted))[:size]
                found = self._towards(Bounded(values[group], errors[group]))
                if isinstance(found, Mixture):
                    blamed = group[np.isin(np.arange(len(group)), found.contests)]
                    if len(group) == 1 or len(blamed) == 1:
                        refuted[blamed if len(blamed) else group] = True
                    size = max(1, len(group) // 2)
                else:
                    reached |= values @ found > errors @ abs(found)
                    reached[group], size = True, size + 1 + size // 4
        return reached

    def _towards(self, goals: Bounded) -> Floats | Mixture:
        """A direction that reaches every goal, or a witness that numbers them first."""
        margins = self.margins
        subsets: list[Indices | slice] = [slice(None)]
        if len(goals.values) == 1 and (step := sample(margins.values).step) > 1:
            # The rows nearest to a known plane are usually enough to say no.
            order = (margins.values @ self.inside).argsort()
            subsets.insert(0, order[: len(order) // step])
        for rows in subsets:
            A = np.vstack([goals.values, margins.values[rows]])
            found = _direction(A, np.vstack([goals.errors, margins.errors[rows]]))
            if isinstance(found, Mixture):
                break
        return found


def find_cone(X: Floats, signs: Floats, rounding: Floats, zero: Floats) -> Cone:
    """The cone of independent columns. The intercept is the score at `zero`."""
    few = sample(X)
    if few.step > 1 and np.ptp(X[few], axis=0).all():
        flat = find_cone(X[few], signs[few], rounding, zero).flat
        if flat and not len(flat.free):  # They overlap, and more rows cannot undo that.
            return Cone(np.zeros(len(X), bool), flat)

    cone = _split(X, signs, rounding, zero)
    if cone.perfect.any() or is_coarse(rounding) or not cone.flat:
        return cone
    # Ties that are only rounding error must not add up to an overlap.
    if magnified := magnify(X, zero, cone.flat):
        Z, zero, axes = magnified
        closer = _split(Z, signs, rounding, zero)
        if closer.perfect.any():
            parameters = unmagnify(closer.parameters, axes)
            return closer._replace(flat=None, parameters=parameters)
    return cone


def _split(X: Floats, signs: Floats, rounding: Floats, zero: Floats) -> Cone:
    if signs.min() == signs.max():  # The intercept alone wins every row.
        plane = np.append(np.zeros(X.shape[1]), signs[0])
        return _without_ties(X, signs, rounding, zero, plane)
    if not X.shape[1]:  # Both classes lie at one point.
        return Cone(np.zeros(len(X), bool), None)
    found = search(TwoClasses(X, signs, rounding))
    if isinstance(found, Mixture):
        return _with_ties(X, signs, rounding, zero, found)
    return _without_ties(X, signs, rounding, zero, found[0])


def _without_ties(
    X: Floats, signs: Floats, rounding: Floats, zero: Floats, plane: Floats
) -> Cone:
    """Every plane is allowed: u is its normal, then its score at one row."""
    scores = X @ plane[:-1] + plane[-1]
    nearest = abs(scores).argmin()
    origin, inside = X[nearest], np.append(plane[:-1], scores[nearest])
    margins = Bounded(
        signs[:, None] * np.column_stack([X - origin, np.ones(len(X))]),
        np.column_stack([rounding * (abs(X) + abs(origin)), np.zeros(len(X))]),
    )
    parameters = np.eye(len(inside))
    parameters[-1, :-1] = zero - origin
    errors = np.append(rounding, FLOAT64_ROUNDING) * abs(parameters)
    perfect = np.ones(len(X), bool)
    return Cone(perfect, None, margins, Bounded(parameters, errors), inside)


def _with_ties(
    X: Floats, signs: Floats, rounding: Floats, zero: Floats, witness: Mixture
) -> Cone:
    """Confine the plane to each witness's rows, until the others can be split."""
    perfect, spanning = np.ones(len(X), bool), np.zeros(len(X), bool)
    witnesses = 0
    while True:
        witnesses += 1
        order = np.argsort(-witness.weights, kind="stable")
        order = order[witness.weights[order] >= _HEAVY * witness.weights.max()]
        heavy = witness.contests[order]
        perfect[heavy] = False
        # A witness's last row already lies in the flat through its other rows.
        needed = max(1, len(np.unique(witness.contests)) - 1)
        spanning[heavy[:needed]] = True
        flat = flat_through(X[spanning], rounding)
        # The first witness may be the only tie, as the point 0 is without an intercept.
        if witnesses == 2 and len(flat.free) > _MANY_DIMENSIONS:
            if in_bulk := overlapping_rows(X, signs, rounding):
                spanning, flat = in_bulk
            perfect &= ~spanning

        rows = np.flatnonzero(perfect)
        heights, errors = flat.heights(X[rows])
        perfect[rows] = off = heights.any(axis=1)  # A row on the flat is tied too.
        if not off.any():
            return Cone(perfect, flat)
        margins = Bounded(signs[rows[off], None] * heights[off], errors[off])
        found = _direction(*margins)
        if not isinstance(found, Mixture):
            coefficients, intercept = flat.axis_heights(), flat.heights(zero[None])
            values = np.vstack([coefficients.values, intercept.values])
            errors = np.vstack([coefficients.errors, intercept.errors])
            return Cone(perfect, flat, margins, Bounded(values, errors), found)
        witness = Mixture(rows[off][found.contests], found.weights)


def _direction(A: Floats, errors: Floats) -> Floats | Mixture:
    """A u with ``A @ u > 0`` despite the errors, or rows that cancel.

    `search` allows for an error in each column. These rows were computed, and have one
    in each entry, so this loop moves the doubtful rows itself.
    """
    units = abs(A).max(axis=0)
    units[units == 0] = 1
    A = A / units
    lengths = abs(A).max(axis=1, keepdims=True)
    A /= lengths
    points, source = np.vstack([np.zeros(len(units)), A]), np.arange(-1, len(A))
    rounding = np.full(len(units), FLOAT64_ROUNDING)
    while True:
        # Such a u is the normal of a plane that separates the rows from the point 0.
        found = search(TwoClasses(points, np.where(source < 0, -1.0, 1.0), rounding))
        if isinstance(found, Mixture):
            rows = source[found.contests]
            return Mixture(rows[rows >= 0], found.weights[rows >= 0])
        u = found[0, :-1]
        # Asking for half of the errors, and moving by all of them, ends the loop.
        doubtful = np.flatnonzero(A @ u <= errors @ abs(u / units) / lengths[:, 0] / 2)
        if not len(doubtful):
            return u / units
        # Add these rows as rounding could have made them, at their worst for this u.
        moves = errors[doubtful] / units / lengths[doubtful] * np.sign(u)
        points = np.vstack([points, A[doubtful] - moves])
        source = np.append(source, doubtful)
