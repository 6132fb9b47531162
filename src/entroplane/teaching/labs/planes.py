"""The checks of the lab on planes."""

import numpy as np

from ..checking import Lab, Step
from ._parts import Array, Given, case

Plane = tuple[Array, float]
TOLERANCE = 1e-6
XOR: Given = {"X": [[0.0, 0], [0, 1], [1, 0], [1, 1]], "s": [-1, 1, 1, -1]}
THREE: Given = {"X": [[1.0, 1], [3, 2], [2, 4]], "s": [-1, 1, 1]}


def distances(X: Array, a: Array, b: float) -> Array:
    return (X @ a - b) / np.linalg.norm(a)


DISTANCES = Step(
    distances,
    [
        case(X=[[3.0, 4], [0, 0], [3, -1]], a=[3.0, 4], b=5.0),
        case(X=[[1.0, 2], [-2, 0]], a=[1.0, -2], b=-1.0),
        case(
            "There may be any number of features.",
            X=[[1.0, 0, 2], [0, 0, 0]],
            a=[1.0, 2, 2],
            b=1.0,
        ),
    ],
    {
        "Those are the scores. Divide them by the length of `a`.": lambda X, a, b: (
            X @ a - b
        ),
        "That divides by the squared length of `a`. Take its square root.": (
            lambda X, a, b: (X @ a - b) / (a @ a)
        ),
        "The plane is where `a @ x` equals `b`, so subtract `b`.": lambda X, a, b: (
            distances(X, a, -b)
        ),
        "That leaves out the offset `b`.": lambda X, a, b: distances(X, a, 0),
        "Keep the sign, since it says which side a point is on.": lambda X, a, b: abs(
            distances(X, a, b)
        ),
        "The sign is wrong. The side to which `a` points is positive.": (
            lambda X, a, b: -distances(X, a, b)
        ),
        "Subtract `b` first, and then divide the whole score.": lambda X, a, b: (
            distances(X, a, 0) - b
        ),
        "Subtract `b` first, and then divide. Is a pair of brackets missing?": (
            lambda X, a, b: X @ a - b / np.linalg.norm(a)
        ),
    },
    advice="Each row needs its dot product with `a`, which is `X @ a` and not `X * a`.",
)


def separates(X: Array, s: Array, a: Array, b: float) -> bool:
    return bool(np.all(s * (X @ a - b) > 0))


SEPARATES = Step(
    separates,
    [
        case(**THREE, a=[1.0, 1], b=4.0),
        case(**THREE, a=[1.0, 0], b=2.5),
        case(**THREE, a=[0.0, 1], b=0.0),
        case(
            "The class with the sign 1 must be on the side to which `a` points.",
            **THREE,
            a=[-1.0, -1],
            b=-4.0,
        ),
        case("A point on the plane is on neither side.", **THREE, a=[1.0, 1], b=2.0),
        case("A point on the plane is on neither side.", **THREE, a=[1.0, 1], b=5.0),
        case("A normal of zeros separates nothing.", **THREE, a=[0.0, 0], b=0.0),
        case(
            "A narrow gap is still a gap. Compare with 0 itself.",
            X=[[0.0], [1e-12]],
            s=[-1, 1],
            a=[1.0],
            b=5e-13,
        ),
    ],
    {
        "A point that lies on the plane is on neither side. Use `>`, not `>=`.": (
            lambda X, s, a, b: np.all(s * (X @ a - b) >= 0)
        ),
        "One right point is not enough. All of them must be right.": (
            lambda X, s, a, b: np.any(s * (X @ a - b) > 0)
        ),
        "That asks for every score to be positive. Multiply each by its sign first.": (
            lambda X, s, a, b: np.all(X @ a - b > 0)
        ),
    },
    advice="Every score, times its sample's sign, must be above 0.",
)


def perceptron(X: Array, s: Array, passes: int) -> Plane | None:
    a, b = np.zeros(X.shape[1]), 0.0
    for _ in range(passes):
        for x, sign in zip(X, s, strict=True):
            if sign * (x @ a - b) <= 0:
                a, b = a + sign * x, b - sign
        if separates(X, s, a, b):
            return a, b
    return None


def judge_plane(plane: Plane, X: Array, s: Array, passes: int) -> str | None:
    a, b = plane
    if separates(X, s, a, b):
        return None
    if not a.any() and b == 0:
        return "Your plane never moved from 0. A score of exactly 0 is a mistake too."
    if separates(X, s, a, -b):
        return "Your offset has the wrong sign. The score is `a @ x - b`."
    if separates(X, -s, a, b):
        return "Your plane has each class on the other's side."
    row = np.flatnonzero(~(s * (X @ a - b) > 0))[0]
    return (
        f"Your plane does not have row {row} on its own side. Stop only when a whole "
        "pass finds no mistake."
    )


def gave_up(X: Array, s: Array, passes: int) -> None:
    return None


PERCEPTRON = Step(
    perceptron,
    [
        case(X=[[1.0, 3], [3, 1], [-1, -2], [0, -3]], s=[1, -1, 1, -1], passes=100),
        case(
            "This plane cannot pass through the origin, and it takes several passes. "
            "After a mistake, `b` moves against the sign: `b - s[n]`.",
            X=[[1.0, 0], [2, 0], [3, 0], [4, 0]],
            s=[-1, -1, 1, 1],
            passes=200,
        ),
        case(
            "There may be any number of features.",
            X=[[1.0, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]],
            s=[1, 1, 1, -1],
            passes=200,
        ),
        case(
            "No plane separates these points. When the passes run out, return `None`.",
            **XOR,
            passes=20,
        ),
    ],
    {
        "Your function returns `None`, although these points have a plane. Return "
        "`a, b` as soon as they separate. If you do, look at the signs in your "
        "update, and count a score of 0 as a mistake.": gave_up
    },
    judge_plane,
    advice="Start with `a` as an array of floats, one for each column of `X`.",
)


def totals_are_one(s: Array, alpha: Array) -> bool:
    return all(abs(alpha[s == side].sum() - 1) <= TOLERANCE for side in (-1, 1))


def gap(X: Array, s: Array, alpha: Array) -> float:
    return float(np.linalg.norm((alpha * s) @ X))


def is_witness(X: Array, s: Array, alpha: Array) -> bool:
    are_weights = bool(np.all(alpha >= 0)) and totals_are_one(s, alpha)
    return are_weights and gap(X, s, alpha) <= TOLERANCE


TOTALS = "The weights of each class must add up to 1."
ROUNDING = "Rounding leaves tiny errors, so allow a difference of 1e-6."
IS_WITNESS = Step(
    is_witness,
    [
        case(**XOR, alpha=[0.5, 0.5, 0.5, 0.5]),
        case(**XOR, alpha=[1.0, 1, 0, 0]),
        case(
            "A weight of 0 is allowed.",
            X=[[0.0], [1], [2], [5]],
            s=[-1, 1, -1, 1],
            alpha=[0.5, 1, 0.5, 0],
        ),
        case(
            "The two points must agree in every coordinate.",
            **XOR,
            alpha=[0.5, 1, 0, 0.5],
        ),
        case(
            "No weight may be negative, since that reaches outside the hull.",
            X=[[0.0], [1], [2]],
            s=[-1, -1, 1],
            alpha=[-1.0, 2, 1],
        ),
        case(
            "A gap counts in either direction.",
            X=[[1.0], [0]],
            s=[-1, 1],
            alpha=[1.0, 1],
        ),
        case(TOTALS, **XOR, alpha=[0.0, 0, 0, 0]),
        case(TOTALS, X=[[1.0], [3]], s=[-1, 1], alpha=[1.5, 0.5]),
        case(TOTALS, X=[[1.0], [2]], s=[-1, 1], alpha=[2.0, 1]),
        case(TOTALS, X=[[1.0], [2]], s=[-1, 1], alpha=[1.0, 0.5]),
        case(
            ROUNDING,
            X=[[0.0], [0.3], [0.1]],
            s=[-1, -1, 1],
            alpha=[0.6666667, 0.3333334, 1],
        ),
        case(
            "These points are 0.0001 apart, which is more than 1e-6. Compare the "
            "distance itself, and not its square.",
            X=[[0.0], [0.0001]],
            s=[-1, 1],
            alpha=[1.0, 1],
        ),
    ],
    {
        "You do not test for negative weights, which reach outside the hull.": (
            lambda X, s, w: totals_are_one(s, w) and gap(X, s, w) <= TOLERANCE
        ),
        "You do not test that each class's weights add up to 1.": lambda X, s, w: (
            np.all(w >= 0) and gap(X, s, w) <= TOLERANCE
        ),
        "You do not test that the two weighted means are the same point.": (
            lambda X, s, w: np.all(w >= 0) and totals_are_one(s, w)
        ),
    },
    advice="Make the three tests one at a time, and print each. Sum the weights of "
    "each class apart.",
)


def bottom(a: Array, change: Array) -> float:
    return -(a @ change) / (change @ change) if change.any() else 0.0


def best_amount(a: Array, change: Array, most: float) -> float:
    return min(max(bottom(a, change), 0.0), most)


SOME_ZEROS = "This `change` is not all zeros. Look at your test for that."
BEST_AMOUNT = Step(
    best_amount,
    [
        case(a=[1.0, 1], change=[-4.0, 1], most=1.0),
        case(a=[3.0, 1, 2], change=[-2.0, 1, -3], most=1.0),
        case(SOME_ZEROS, a=[-1.0, 1], change=[4.0, -4], most=1.0),
        case(SOME_ZEROS, a=[1.0, 1], change=[0.0, -4], most=1.0),
        case("The amount may not pass `most`.", a=[3.0, 1], change=[-1.0, 0], most=0.5),
        case("The amount may not be negative.", a=[1.0, 1], change=[2.0, 0], most=1.0),
        case(
            "When `change` is all zeros, return 0 before you divide.",
            a=[1.0, 1],
            change=[0.0, 0],
            most=1.0,
        ),
    ],
    {
        "The sign is wrong. Solve for the `t` at which the slope is 0.": (
            lambda a, change, most: best_amount(a, -change, most)
        ),
        "That divides by the length of `change`. Divide by its squared length.": (
            lambda a, change, most: np.clip(
                bottom(a, change) * np.linalg.norm(change), 0, most
            )
        ),
        "That is the bottom of the parabola. Now keep it between 0 and `most`.": (
            lambda a, change, most: bottom(a, change)
        ),
    },
    advice="Both `a @ change` and `change @ change` are single numbers. The best `t` "
    "comes from those two.",
)


def even_weights(X: Array, s: Array, rounds: int = 0) -> Array:
    return np.where(s > 0, 1 / np.sum(s > 0), 1 / np.sum(s < 0))


def nearest_weights(X: Array, s: Array, rounds: int) -> Array:
    alpha = even_weights(X, s)
    for side in [1, -1] * rounds:
        a = (alpha * s) @ X
        depth = s * (X @ a)
        near = np.where(s == side, depth, np.inf).argmin()
        far = np.where((s == side) & (alpha > 0), depth, -np.inf).argmax()
        amount = best_amount(a, side * (X[near] - X[far]), alpha[far])
        alpha[near] += amount
        alpha[far] -= amount
    return alpha


def judge_weights(alpha: Array, X: Array, s: Array, rounds: int) -> str | None:
    if not np.isfinite(alpha).all():
        return "Some weights are not finite. Did you divide by 0?"
    if alpha.min() < 0:
        return "A weight is negative. Never move more than the far sample has."
    if not totals_are_one(s, alpha):
        return (
            f"{TOTALS} Start them so, and take from one sample what you give to "
            "another of its class. Are `near` and `far` row numbers in all of `X`?"
        )
    yours, least = gap(X, s, alpha), gap(X, s, nearest_weights(X, s, rounds))
    if yours <= least + 1e-3:
        return None
    if np.allclose(alpha, even_weights(X, s)):
        return (
            "Your weights never moved. Give weight to the sample with the least depth, "
            "and look at the sign of `change`."
        )
    advice = "Compute `a` afresh for each move, and choose `far` among weights above 0."
    for side in 1, -1:
        if np.allclose(alpha[s == side], even_weights(X, s)[s == side]):
            advice = (
                f"The weights of class {side} never moved. Both `depth` and `change` "
                "need the class's sign."
            )
    return (
        f"Your segment is {yours:.4f} long, and the shortest is {least:.4f}. {advice}"
    )


NEAREST_WEIGHTS = Step(
    nearest_weights,
    [
        case(X=[[0.0], [1], [3], [5]], s=[-1, -1, 1, 1], rounds=100),
        case(
            X=[[0.0, 0], [0, 3], [3, 0], [3, 2], [5, 2], [4, 5]],
            s=[-1, -1, -1, 1, 1, 1],
            rounds=100,
        ),
        case(
            "Here the hulls meet, so the segment must shrink to nothing.",
            X=[[0.0, 0], [1, 1], [4, 0], [0, 4]],
            s=[-1, 1, -1, -1],
            rounds=100,
        ),
        case(
            "The classes may come in any order, with any number of features.",
            X=[[2.0, 2, 1], [0, 0, 0], [3, 3, 3], [2, 0, 0], [0, 2, 1]],
            s=[1, -1, 1, -1, -1],
            rounds=100,
        ),
    ],
    {},
    judge_weights,
    advice="`near` and `far` must be row numbers in the whole of `X`, and the weights "
    "must be floats.",
)


def ends(X: Array, s: Array, alpha: Array) -> tuple[Array, Array]:
    return alpha[s > 0] @ X[s > 0], alpha[s < 0] @ X[s < 0]


def halfway_plane(X: Array, s: Array, alpha: Array) -> Plane:
    plus, minus = ends(X, s, alpha)
    return plus - minus, (plus - minus) @ (plus + minus) / 2


def judge_halfway(plane: Plane, X: Array, s: Array, alpha: Array) -> str | None:
    (a, b), (plus, minus) = plane, ends(X, s, alpha)
    cosine = a @ (plus - minus) / np.linalg.norm(a) / gap(X, s, alpha)
    if cosine < -1 + 1e-9:
        return "Your normal points the wrong way. It must point to the class of sign 1."
    if not cosine > 1 - 1e-9:
        return (
            "Your normal does not lie along the segment. Each end is the sum of its "
            "class's rows, each times its weight."
        )
    above, below = distances(np.array([plus, minus]), a, b)
    if abs(above + below) <= TOLERANCE:
        return None
    if abs(distances((plus + minus) / 2, a, -b)) <= TOLERANCE:
        return "Your offset has the wrong sign. The score is `a @ x - b`."
    return (
        "Your normal is right, but the plane is not halfway. The segment's midpoint "
        "must have the score 0."
    )


HALFWAY_PLANE = Step(
    halfway_plane,
    [
        case(X=[[1.0, 1], [3, 2]], s=[-1, 1], alpha=[1.0, 1]),
        case(**THREE, alpha=[1, 0.75, 0.25]),
        case(
            X=[[2.0, 2, 1], [0, 0, 0], [3, 3, 3], [2, 0, 0]],
            s=[1, -1, 1, -1],
            alpha=[1, 0.25, 0, 0.75],
        ),
    ],
    {},
    judge_halfway,
    advice="The normal is an array, with a number for each feature. The offset is one "
    "number.",
)

check = Lab(
    distances=DISTANCES,
    separates=SEPARATES,
    perceptron=PERCEPTRON,
    is_witness=IS_WITNESS,
    best_amount=BEST_AMOUNT,
    nearest_weights=NEAREST_WEIGHTS,
    halfway_plane=HALFWAY_PLANE,
)
