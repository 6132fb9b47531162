"""The checks of the lab on logistic regression."""

import numpy as np

from ..checking import Function, Lab, Step
from ._parts import Array, Given, case, logistic_loss, sigmoid

FOUR: Given = {"A": [[0.0, 1], [1, 1], [2, 1], [3, 1]], "y": [0, 1, 0, 1]}
FIVE: Given = {
    "A": [[1.0, 0, 1], [0, 2, 1], [-1, 1, 1], [2, 1, 1], [1, 1, 1]],
    "y": [1, 0, 1, 1, 0],
}
APART: Given = {"A": [[-1.0, 1], [0, 1], [2, 1]], "y": [0, 0, 1]}
A_SUM = "That belongs to the sum of the losses. Divide by the number of samples."

SIGMOID = Step(
    sigmoid,
    [
        case(z=[0.0, 2.0]),
        case(z=[-1.0, 0.5, 3.0]),
        case("It must work for large scores of both signs.", z=[1000.0, -1000.0]),
    ],
    {
        "That falls as the score rises. Look at the sign in the exponent.": lambda z: (
            sigmoid(-z)
        ),
        "The whole of `1 + np.exp(-z)` goes under the line. Add brackets.": lambda z: (
            1 + np.exp(-z)
        ),
        "For a large score that is `inf / inf`. Write it with one exponential.": (
            lambda z: np.exp(z) / (1 + np.exp(z))
        ),
    },
    advice="A score of 0 must give 0.5, and every entry of `z` needs its own result.",
)


def mean_loss(theta: Array, A: Array, y: Array) -> float:
    return logistic_loss(A @ theta, y)


def textbook_loss(theta: Array, A: Array, y: Array) -> float:
    p = sigmoid(A @ theta)
    return -(y * np.log(p) + (1 - y) * np.log(1 - p)).mean()


MODELS = [
    case(theta=[1.0, -2], **FOUR),
    case(theta=[0.5, -1, 0.25], **FIVE),
    case(
        "These scores are 1,000 and −1,000. Stay clear of `np.exp(1000)`, of "
        "`np.log(0)` and of clipping.",
        theta=[1000.0, 0],
        A=[[1.0, 1], [-1, 1], [1, 1]],
        y=[0, 1, 1],
    ),
]

MEAN_LOSS = Step(
    mean_loss,
    MODELS,
    {
        "That is the sum of the losses. Take their mean.": lambda t, A, y: (
            len(y) * mean_loss(t, A, y)
        ),
        "The sign of the score is wrong. A large signed score has a small loss.": (
            lambda t, A, y: mean_loss(-t, A, y)
        ),
        "The sign is wrong. A loss is never negative.": lambda t, A, y: (
            -mean_loss(t, A, y)
        ),
        "That uses the labels 0 and 1 as signs. The signs are `2 * y - 1`.": (
            lambda t, A, y: np.logaddexp(0, -y * (A @ t)).mean()
        ),
        "That treats every label as 1. Multiply each score by its label's sign.": (
            lambda t, A, y: mean_loss(t, A, np.ones(len(y)))
        ),
        "A probability has rounded to 0 or 1. Compute the loss from the signed score, "
        "with `np.logaddexp`.": textbook_loss,
        "That is the right formula, but a large score breaks it. `np.logaddexp(0, x)` "
        "gives `log(1 + exp(x))` safely.": lambda t, A, y: np.log(
            1 + np.exp((1 - 2 * y) * (A @ t))
        ).mean(),
    },
    advice="Print each stage: the scores `A @ theta`, the signed scores, and their "
    "losses.",
)


def gradient(theta: Array, A: Array, y: Array) -> Array:
    return A.T @ (sigmoid(A @ theta) - y) / len(y)


GRADIENT = Step(
    gradient,
    MODELS,
    {
        A_SUM: lambda t, A, y: len(y) * gradient(t, A, y),
        "That points downhill. The gradient has the prediction minus the truth.": (
            lambda t, A, y: -gradient(t, A, y)
        ),
        "That uses the scores. Turn them into probabilities with your `sigmoid`.": (
            lambda t, A, y: A.T @ (A @ t - y) / len(y)
        ),
        "That subtracts the signs. Subtract the labels themselves, 0 or 1.": (
            lambda t, A, y: gradient(t, A, 2 * y - 1)
        ),
        "That divides by the number of weights. Divide by the number of samples.": (
            lambda t, A, y: gradient(t, A, y) * len(y) / len(t)
        ),
    },
    advice="Each column of `A` needs its dot product with the array `p - y`.",
)


def descend(A: Array, y: Array, eta: float, steps: int) -> Array:
    theta = np.zeros(A.shape[1])
    for _ in range(steps):
        theta = theta - eta * gradient(theta, A, y)
    return theta


TOO_FEW = "That takes one step too few."
TOO_MANY = "That takes one step too many."
ONLY_ONE = "That stops after one step. Is your `return` inside the loop?"
NO_STEPS = "After no steps, the weights are still all zero."

DESCEND = Step(
    descend,
    [
        case(**FOUR, eta=0.5, steps=1),
        case(**FIVE, eta=0.3, steps=3),
        case(**APART, eta=2.0, steps=20),
        case(NO_STEPS, **FOUR, eta=0.5, steps=0),
    ],
    {
        "That goes uphill. Subtract the gradient.": lambda A, y, eta, n: descend(
            A, y, -eta, n
        ),
        "That leaves out the step size `eta`.": lambda A, y, eta, n: descend(
            A, y, 1, n
        ),
        "The gradient never changes. Compute it afresh inside the loop.": (
            lambda A, y, eta, n: n * descend(A, y, eta, 1)
        ),
        TOO_FEW: lambda A, y, eta, n: descend(A, y, eta, n - 1),
        TOO_MANY: lambda A, y, eta, n: descend(A, y, eta, n + 1),
        ONLY_ONE: lambda A, y, eta, n: descend(A, y, eta, min(n, 1)),
    },
    advice="Start from one zero for each column of `A`, and call `gradient(theta, A, "
    "y)` with its arguments in that order.",
)


def weighted(A: Array, weights: Array) -> Array:
    return A.T * weights @ A / len(A)


def hessian(theta: Array, A: Array) -> Array:
    return weighted(A, sigmoid(A @ theta) * sigmoid(-A @ theta))


HESSIAN = Step(
    hessian,
    [case(m.note, theta=m.arguments["theta"], A=m.arguments["A"]) for m in MODELS],
    {
        A_SUM: lambda t, A: len(A) * hessian(t, A),
        "The sign is wrong. A bowl curves upward.": lambda t, A: -hessian(t, A),
        "Every sample has the weight 1. Give each its curvature, `p * (1 - p)`.": (
            lambda t, A: weighted(A, np.ones(len(A)))
        ),
        "A sample has the weight `p`. Its curvature is `p * (1 - p)`.": lambda t, A: (
            weighted(A, sigmoid(A @ t))
        ),
        "The curvature is in there twice. Multiply only one copy of `A` by it.": (
            lambda t, A: weighted(A, (sigmoid(A @ t) * sigmoid(-A @ t)) ** 2)
        ),
        "That uses the scores. Turn them into probabilities with your `sigmoid`.": (
            lambda t, A: weighted(A, (A @ t) * (1 - A @ t))
        ),
    },
    advice="Multiply each row of `A` by its curvature, and then sum over the samples "
    "with `A.T @`.",
)


def newton(A: Array, y: Array, steps: int, penalty: Array | float = 0.0) -> Array:
    theta = np.zeros(A.shape[1])
    for _ in range(steps):
        slope = gradient(theta, A, y) + penalty * theta
        curvature = hessian(theta, A) + penalty * np.eye(len(theta))
        theta = theta - np.linalg.solve(curvature, slope)
    return theta


def jumping(A: Array, y: Array, steps: int, jump: Function) -> Array:
    theta = np.zeros(A.shape[1])
    for _ in range(steps):
        theta = theta - jump(hessian(theta, A), gradient(theta, A, y))
    return theta


def stale_newton(A: Array, y: Array, steps: int) -> Array:
    first = hessian(np.zeros(A.shape[1]), A)
    return jumping(A, y, steps, lambda H, g: np.linalg.solve(first, g))


NEWTON = Step(
    newton,
    [
        case(**FOUR, steps=1),
        case(**FIVE, steps=2),
        case(**APART, steps=5),
        case(NO_STEPS, **FOUR, steps=0),
    ],
    {
        "The Hessian never changes. Compute it afresh inside the loop.": stale_newton,
        "That goes uphill. Subtract the jump.": lambda A, y, n: jumping(
            A, y, n, lambda H, g: -np.linalg.solve(H, g)
        ),
        "That multiplies by the Hessian. Solve the equations with `np.linalg.solve`.": (
            lambda A, y, n: jumping(A, y, n, np.matmul)
        ),
        "That is gradient descent. Let the Hessian choose the step.": lambda A, y, n: (
            descend(A, y, 1, n)
        ),
        TOO_FEW: lambda A, y, n: newton(A, y, n - 1),
        TOO_MANY: lambda A, y, n: newton(A, y, n + 1),
        ONLY_ONE: lambda A, y, n: newton(A, y, min(n, 1)),
    },
    advice="One cannot divide by a table. Find the jump with `np.linalg.solve`, giving"
    " the Hessian first.",
)


def fit(A: Array, y: Array, strength: float) -> Array:
    return newton(A, y, 30, np.r_[np.full(A.shape[1] - 1, strength), 0])


def judge_fit(theta: Array, A: Array, y: Array, strength: float) -> str | None:
    """Any method may find the minimum, so it need only come close."""
    near = {
        None: fit(A, y, strength),
        "That penalises the intercept too. Leave the last weight free.": newton(
            A, y, 30, strength
        ),
        "That frees the first weight. The intercept is the last.": newton(
            A, y, 30, np.r_[0, np.full(A.shape[1] - 1, strength)]
        ),
        "Your penalty is twice too strong. The slope of `w**2 / 2` is `w`.": fit(
            A, y, 2 * strength
        ),
        "Your penalty is half as strong as it should be. The slope of `w**2 / 2` is "
        "`w`.": fit(A, y, strength / 2),
        "Your penalty is too weak. Do not divide it by the number of samples.": fit(
            A, y, strength / len(y)
        ),
        "That is the fit with no penalty. Add the penalty's slope to the gradient.": (
            newton(A, y, 10)
        ),
    }
    for why, weights in near.items():
        if np.allclose(theta, weights, rtol=1e-3, atol=1e-3):
            return why
    return (
        "That is not the minimum. Add the penalty to the gradient and to the Hessian's "
        "diagonal alone, and take enough steps."
    )


FIT = Step(
    fit,
    [
        case(**FOUR, strength=0.1),
        case(**FIVE, strength=1.0),
        case(
            "These classes are separable. The Hessian's diagonal needs the penalty.",
            **APART,
            strength=0.01,
        ),
    ],
    {},
    judge_fit,
    advice="Add the penalty to the gradient, and to the Hessian's diagonal alone.",
)

check = Lab(
    sigmoid=SIGMOID,
    mean_loss=MEAN_LOSS,
    gradient=GRADIENT,
    descend=DESCEND,
    hessian=HESSIAN,
    newton=NEWTON,
    fit=FIT,
)
