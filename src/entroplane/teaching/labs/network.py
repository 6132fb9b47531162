"""The checks of the lab on a network."""

from functools import partial

import numpy as np

from ..checking import Lab, Step
from ._parts import Array, Given, case, logistic_loss, sigmoid

Network = tuple[Array, Array]
SMALL: Given = {
    "W": [[1.0, -1], [-2, 1]],
    "v": [2.0, -1],
    "A": [[3.0, 1], [-1, 1], [2, 1]],
}
WIDER: Given = {
    "W": [[1.0, 0.5, -0.2], [-1, 2, 0.3], [0.5, -1, 0.1], [-1, -1, -4]],
    "v": [0.5, -1.5, 1, 2],
    "A": [[1.0, 2, 1], [-1, 0.5, 1], [0.5, -1, 1], [2, 0, 1], [0, 1, 1]],
}
BATCHES = [
    case(**SMALL, y=[0, 0, 1]),
    case(**WIDER, y=[1, 0, 1, 0, 0]),
    case(
        "These logits are 1,000 and −1,000. Stay clear of `inf / inf`, of "
        "`np.log(0)` and of clipping.",
        W=[[1.0, 0], [-1, 0]],
        v=[1000.0, -1000],
        A=[[1.0, 1], [-1, 1]],
        y=[0, 1],
    ),
]
A_SUM = "That belongs to the sum of the losses. Divide by the number of samples."
DOWNHILL = "That points downhill. The gradient has the prediction minus the truth."
NO_SIGMOID = "That uses the logits as if they were probabilities. Apply the sigmoid."


def features(W: Array, A: Array) -> Array:
    return np.maximum(0, A @ W.T)


FEATURES = Step(
    features,
    [case(W=each["W"], A=each["A"]) for each in (SMALL, WIDER)],
    {
        "Those are the scores. Now replace each negative one by 0.": lambda W, A: (
            A @ W.T
        ),
        "A row of `W` is a unit, so multiply by `W.T`.": lambda W, A: features(W.T, A),
        "That has a row for each unit. Give it a row for each sample.": lambda W, A: (
            features(W, A).T
        ),
        "That only says which units are on. A unit that is on passes its score.": (
            lambda W, A: features(W, A) > 0
        ),
        "`np.max` finds the largest entry. `np.maximum` compares each entry with 0.": (
            lambda W, A: np.max(A @ W.T, 0)
        ),
        "A negative score becomes 0, and not its absolute value.": lambda W, A: abs(
            A @ W.T
        ),
    },
    advice="The scores are `A @ W.T`. `np.maximum` compares each with 0, and `np.max` "
    "does not.",
)


def mean_loss(W: Array, v: Array, A: Array, y: Array) -> float:
    return logistic_loss(features(W, A) @ v, y)


MEAN_LOSS = Step(
    mean_loss,
    BATCHES,
    {
        "That is the sum of the losses. Take their mean.": lambda W, v, A, y: (
            len(y) * mean_loss(W, v, A, y)
        ),
        "The sign of the logit is wrong. A large signed logit has a small loss.": (
            lambda W, v, A, y: mean_loss(W, -v, A, y)
        ),
        "That leaves out the bend. Use your `features`.": lambda W, v, A, y: (
            logistic_loss(A @ W.T @ v, y)
        ),
        "That bends the logit too. Only the hidden layer has a bend.": (
            lambda W, v, A, y: logistic_loss(np.maximum(0, features(W, A) @ v), y)
        ),
        "That uses the labels 0 and 1 as signs. The signs are `2 * y - 1`.": (
            lambda W, v, A, y: np.logaddexp(0, -y * (features(W, A) @ v)).mean()
        ),
        "That is the right formula, but a large logit breaks it. `np.logaddexp(0, x)` "
        "gives `log(1 + exp(x))` safely.": lambda W, v, A, y: np.log(
            1 + np.exp((1 - 2 * y) * (features(W, A) @ v))
        ).mean(),
    },
    advice="Print each stage: the features, the logits, the signed logits, and their "
    "losses.",
)


def logit_slopes(W: Array, v: Array, A: Array, y: Array) -> Array:
    return (sigmoid(features(W, A) @ v) - y) / len(y)


LOGIT_SLOPES = Step(
    logit_slopes,
    BATCHES,
    {
        A_SUM: lambda W, v, A, y: len(y) * logit_slopes(W, v, A, y),
        DOWNHILL: lambda W, v, A, y: -logit_slopes(W, v, A, y),
        NO_SIGMOID: lambda W, v, A, y: (features(W, A) @ v - y) / len(y),
        "That subtracts the signs. Subtract the labels themselves, 0 or 1.": (
            lambda W, v, A, y: logit_slopes(W, v, A, 2 * y - 1)
        ),
        "Your sigmoid falls as the logit rises. Look at the sign in its exponent.": (
            lambda W, v, A, y: logit_slopes(W, -v, A, y)
        ),
    },
    advice="Each sample has one logit, from `features(W, A) @ v`, and so one slope.",
)


def output_gradient(W: Array, v: Array, A: Array, y: Array) -> Array:
    return logit_slopes(W, v, A, y) @ features(W, A)


TWICE = "That divides by the number of samples twice. `logit_slopes` has done it."
OUTPUT_GRADIENT = Step(
    output_gradient,
    BATCHES,
    {
        TWICE: lambda W, v, A, y: output_gradient(W, v, A, y) / len(y),
        A_SUM: lambda W, v, A, y: output_gradient(W, v, A, y) * len(y),
        DOWNHILL: lambda W, v, A, y: -output_gradient(W, v, A, y),
        "That uses the scores before the bend. `v` multiplies the features.": (
            lambda W, v, A, y: logit_slopes(W, v, A, y) @ A @ W.T
        ),
        "That uses the inputs. `v` multiplies the hidden features.": (
            lambda W, v, A, y: logit_slopes(W, v, A, y) @ A
        ),
    },
    advice="Each column of the features needs its dot product with the logits' slopes.",
)


def passed_back(W: Array, v: Array, A: Array, y: Array, factor: Array) -> Array:
    return (logit_slopes(W, v, A, y)[:, None] * factor).T @ A


def hidden_gradient(W: Array, v: Array, A: Array, y: Array) -> Array:
    return passed_back(W, v, A, y, v * (features(W, A) > 0))


HIDDEN_GRADIENT = Step(
    hidden_gradient,
    BATCHES,
    {
        "A unit that is off passes nothing back. Multiply by `features(W, A) > 0`, "
        "with `>` and not `>=`.": lambda W, v, A, y: passed_back(W, v, A, y, v),
        "That leaves out `v`, through which each feature reaches the logit.": (
            lambda W, v, A, y: passed_back(W, v, A, y, features(W, A) > 0)
        ),
        "That multiplies by the feature. The bend's slope is only 1 or 0.": (
            lambda W, v, A, y: passed_back(W, v, A, y, v * features(W, A))
        ),
        "That is the transpose. Like `W`, the result has a row for each unit.": (
            lambda W, v, A, y: hidden_gradient(W, v, A, y).T
        ),
        TWICE: lambda W, v, A, y: hidden_gradient(W, v, A, y) / len(y),
        A_SUM: lambda W, v, A, y: hidden_gradient(W, v, A, y) * len(y),
        DOWNHILL: lambda W, v, A, y: -hidden_gradient(W, v, A, y),
    },
    advice="Print the shape of each table. It stays (N, K) until the last product, "
    "with `A`.",
)


def train(
    W: Array,
    v: Array,
    A: Array,
    y: Array,
    eta: float,
    steps: int,
    momentum: float = 0.9,
    in_turn: str = "",
) -> Network:
    """As a slip, the layer named by `in_turn` moves before the other's gradient."""
    move_W, move_v = np.zeros(W.shape), np.zeros(v.shape)
    for _ in range(steps):
        next_W = momentum * move_W - eta * hidden_gradient(W, v, A, y)
        next_v = momentum * move_v - eta * output_gradient(W, v, A, y)
        if in_turn == "W":
            next_v = momentum * move_v - eta * output_gradient(W + next_W, v, A, y)
        if in_turn == "v":
            next_W = momentum * move_W - eta * hidden_gradient(W, v + next_v, A, y)
        move_W, move_v = next_W, next_v
        W, v = W + move_W, v + move_v
    return W, v


TRAIN = Step(
    train,
    [
        case(**SMALL, y=[0, 0, 1], eta=0.1, steps=1),
        case(**SMALL, y=[0, 0, 1], eta=0.1, steps=2),
        case(**WIDER, y=[1, 0, 1, 0, 0], eta=0.05, steps=5),
    ],
    {
        "That has no momentum. Set the moves to 0 before the loop, and keep 0.9 of "
        "them at each step.": partial(train, momentum=0),
        "`W` moves before the gradient of `v` is found. Find both gradients first.": (
            partial(train, in_turn="W")
        ),
        "`v` moves before the gradient of `W` is found. Find both gradients first.": (
            partial(train, in_turn="v")
        ),
        "That goes uphill. Subtract the gradient.": lambda W, v, A, y, eta, n: train(
            W, v, A, y, -eta, n
        ),
        "That stops after one step. Is your `return` inside the loop?": (
            lambda W, v, A, y, eta, n: train(W, v, A, y, eta, 1)
        ),
        "The weights never move. Add the moves to them.": lambda W, v, A, y, eta, n: (
            W,
            v,
        ),
    },
    advice="Each layer keeps its own move, and `eta` multiplies only the gradient. "
    "Return `W` first.",
)


def accuracy(W: Array, v: Array, A: Array, y: Array, cut: float = 0.0) -> float:
    return np.mean((features(W, A) @ v > cut) == y)


ACCURACY = Step(
    accuracy,
    [
        case(**SMALL, y=[0, 0, 1]),
        case(**WIDER, y=[0, 0, 1, 0, 0]),
        case(
            "A small positive logit is a yes.",
            W=[[1.0, 0]],
            v=[0.25],
            A=[[1.0, 1]],
            y=[1],
        ),
        case(
            "A logit of exactly 0 is not above 0, so it is a no.",
            W=[[1.0, 0]],
            v=[1.0],
            A=[[-1.0, 1], [-2, 1], [-3, 1]],
            y=[0, 0, 1],
        ),
    ],
    {
        "That is the number of right answers. Return their share.": lambda W, v, A, y: (
            len(y) * accuracy(W, v, A, y)
        ),
        "That is a percentage. Return a share, between 0 and 1.": lambda W, v, A, y: (
            100 * accuracy(W, v, A, y)
        ),
        "That is the share of wrong answers.": lambda W, v, A, y: (
            1 - accuracy(W, v, A, y)
        ),
        "That compares the logit with 0.5. A probability of 0.5 is a logit of 0.": (
            partial(accuracy, cut=0.5)
        ),
    },
    advice="Compare each answer with its label, and take the mean of the matches. "
    "`z > 0 == y` needs brackets.",
)

check = Lab(
    features=FEATURES,
    mean_loss=MEAN_LOSS,
    logit_slopes=LOGIT_SLOPES,
    output_gradient=OUTPUT_GRADIENT,
    hidden_gradient=HIDDEN_GRADIENT,
    train=TRAIN,
    accuracy=ACCURACY,
)
