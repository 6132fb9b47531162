"""The checks of the lab on losses."""

from collections.abc import Callable

import numpy as np

from ..checking import Lab, Step
from ._parts import Array, case

PADDING = -100
IN_BITS = "That is in bits. For nats, use `np.log`."
A_SUM = "That is the sum of the losses. Take their mean."
NO_MINUS = "The sign is wrong. A surprise is minus the logarithm."
LARGE = "With logits this large, `np.exp` overflows. Build on your `log_softmax`."


def log_loss(y: Array, p: Array) -> float:
    return -np.log(np.where(y == 1, p, 1 - p)).mean()


LOG_LOSS = Step(
    log_loss,
    [
        case(y=[1, 0], p=[0.5, 0.75]),
        case(y=[0, 1, 1], p=[0.1, 0.8, 0.3]),
        case(
            "An answer that is sure and right costs 0. Choose the label's probability "
            "first, so that you never take the logarithm of the other one.",
            y=[1, 0, 1],
            p=[1.0, 0.0, 0.5],
        ),
        case(
            "A tiny probability has a large surprise. Do not clip it, or add to it.",
            y=[1],
            p=[1e-30],
        ),
        case(
            "An answer that is sure and wrong costs infinity, which is `np.inf`.",
            y=[0, 1],
            p=[1.0, 0.5],
        ),
    ],
    {
        IN_BITS: lambda y, p: log_loss(y, p) / np.log(2),
        "That logarithm has base 10. For nats, use `np.log`.": lambda y, p: (
            log_loss(y, p) / np.log(10)
        ),
        A_SUM: lambda y, p: len(y) * log_loss(y, p),
        "That is the first sample's loss. Is your `return` inside the loop?": (
            lambda y, p: log_loss(y[:1], p[:1])
        ),
        NO_MINUS: lambda y, p: -log_loss(y, p),
        "That treats every label as 1. A label of 0 got `1 - p`.": lambda y, p: (
            -np.log(p).mean()
        ),
        "The samples whose label is 0 have a loss too.": lambda y, p: (
            -(y * np.log(p)).mean()
        ),
        "The labels are swapped. `p` is the probability of a 1.": lambda y, p: log_loss(
            1 - y, p
        ),
        "Take each sample's logarithm first, and the mean last.": lambda y, p: (
            -np.log(np.where(y == 1, p, 1 - p).mean())
        ),
        "That is the right formula, but `0 * np.log(0)` is `nan`. Choose the label's "
        "probability first, and then take one logarithm.": lambda y, p: (
            -(y * np.log(p) + (1 - y) * np.log(1 - p)).mean()
        ),
    },
    advice="`y` and `p` are whole arrays, and each sample makes its own choice between "
    "`p` and `1 - p`. Take the mean over all of them, and do not round it.",
)


def unshifted(logits: Array, axis: int | None = -1) -> Array:
    return logits - np.log(np.exp(logits).sum(axis=axis, keepdims=True))


def shifted(logits: Array) -> Array:
    return logits - logits.max(axis=-1, keepdims=True)


def log_softmax(logits: Array) -> Array:
    return unshifted(shifted(logits))


def softmax(logits: Array) -> Array:
    return np.exp(log_softmax(logits))


LOG_SOFTMAX = Step(
    log_softmax,
    [
        case(logits=[[2.0, 1.0], [0.0, 3.0]]),
        case(logits=[[2.0, 1.0, -1.0], [0.0, 0.0, 0.0]]),
        case(
            "`np.exp(1002)` overflows. Subtract each row's largest logit first.",
            logits=[[1002.0, 1001.0, 999.0]],
        ),
        case(
            "Each row needs a shift of its own.",
            logits=[[1002.0, 1001.0], [-1002.0, -1001.0]],
        ),
        case(
            "Shift by the largest logit, so that nothing overflows. A probability this "
            "small rounds to 0, so work with its logarithm alone.",
            logits=[[1000.0, 0.0, -1000.0]],
        ),
        case(
            "A logit of `-inf` rules a class out, and the others share all the "
            "probability.",
            logits=[[0.0, -np.inf, 0.0]],
        ),
    ],
    {
        "Those are the probabilities. Return their logarithms.": softmax,
        "The sign is wrong. The logarithm of a probability is never positive.": (
            lambda z: -log_softmax(z)
        ),
        "That subtracts the sum itself. Subtract its logarithm.": lambda z: (
            shifted(z) - np.exp(shifted(z)).sum(axis=1, keepdims=True)
        ),
        "That makes each column a distribution. Work along the rows, with `axis=1`.": (
            lambda z: log_softmax(z.T).T
        ),
        "That sums over the whole table. Each row needs its own sum.": lambda z: (
            unshifted(z - z.max(), None)
        ),
        "The shift is right, but the sum is over the whole table. Use `axis=1`.": (
            lambda z: unshifted(shifted(z), None)
        ),
        "That sums down the columns. Each row needs its own sum: use `axis=1`.": (
            lambda z: unshifted(shifted(z), 0)
        ),
        "Each row's sum is taken from a column, not from that row. Keep the sums "
        "upright with `keepdims=True`.": lambda z: (
            shifted(z) - np.log(np.exp(shifted(z)).sum(axis=1))
        ),
        "Each row's number is taken from a column, not from that row. Keep it upright "
        "with `keepdims=True`.": lambda z: z - np.log(np.exp(z).sum(axis=1)),
        "You shifted the logits inside the sum, but not outside it. Use the shifted "
        "ones in both places.": lambda z: log_softmax(z) + z - shifted(z),
        "That is the right formula, but `np.exp` overflows. Subtract each row's "
        "largest logit first.": unshifted,
        "You subtract the largest logit of the whole table, so a low row rounds to 0. "
        "Give each row its own shift.": lambda z: unshifted(z - z.max()),
        "The softmax rounds a tiny probability to 0, and its logarithm is then `-inf`. "
        "Subtract the logarithm of the sum, and do not divide.": lambda z: np.log(
            softmax(z)
        ),
    },
    advice="Each row needs its own largest logit and its own sum. Did you use `axis=1`"
    " and `keepdims=True` for both?",
)


def at_labels(labels: Array, table: Array) -> Array:
    return table[np.arange(len(labels)), labels]


def one_hot(labels: Array, logits: Array) -> Array:
    return np.eye(logits.shape[1])[labels]


def cross_entropy(labels: Array, logits: Array) -> float:
    return -at_labels(labels, log_softmax(logits)).mean()


BATCHES = [
    case(labels=[0, 2], logits=[[2.0, 1.0, -1.0], [0.0, 3.0, 1.0]]),
    case(labels=[1, 0, 1], logits=[[0.5, 1.0], [2.0, -1.0], [1.0, 0.0]]),
    case(
        "A class may be missing from the labels. Count the classes from `logits`.",
        labels=[0, 0],
        logits=[[1.0, 2.0, 0.0], [3.0, 1.0, 1.0]],
    ),
    case(LARGE, labels=[1, 0], logits=[[1000.0, 0.0], [1001.0, 1000.0]]),
    case(
        "A class that is ruled out does no harm, but `0 * -np.inf` is `nan`.",
        labels=[0],
        logits=[[0.0, -np.inf, 0.0]],
    ),
]

CROSS_ENTROPY = Step(
    cross_entropy,
    BATCHES,
    {
        A_SUM: lambda c, z: len(c) * cross_entropy(c, z),
        NO_MINUS: lambda c, z: -cross_entropy(c, z),
        IN_BITS: lambda c, z: cross_entropy(c, z) / np.log(2),
        "That divides by the number of classes too. Divide by the samples alone.": (
            lambda c, z: cross_entropy(c, z) / z.shape[1]
        ),
        "`[:, labels]` takes every label from every row. Give each row its own: pair "
        "the labels with the row numbers.": lambda c, z: -log_softmax(z)[:, c].mean(),
        "Those are the raw logits. Turn them into log-probabilities first.": (
            lambda c, z: -at_labels(c, z).mean()
        ),
        "That averages over all the classes. Only the true one counts.": lambda c, z: (
            -log_softmax(z).mean()
        ),
        "That applies the softmax twice. `log_softmax` takes the logits themselves.": (
            lambda c, z: cross_entropy(c, softmax(z))
        ),
        "A tiny probability has rounded to 0. Stay with logarithms all the way.": (
            lambda c, z: -np.log(at_labels(c, softmax(z))).mean()
        ),
        "A one-hot row multiplies `-inf` by 0, which is `nan`. Look the true class up "
        "by its index.": lambda c, z: -(one_hot(c, z) * log_softmax(z)).sum() / len(c),
    },
    advice="The labels come first. Give `log_softmax` the whole table, and from row "
    "`n` of its result take only column `labels[n]`.",
)


def gradient(labels: Array, logits: Array) -> Array:
    return (softmax(logits) - one_hot(labels, logits)) / len(labels)


GRADIENT = Step(
    gradient,
    BATCHES,
    {
        "That is the gradient of the sum. The loss is a mean, so divide by the number "
        "of samples.": lambda c, z: len(c) * gradient(c, z),
        "The sign is wrong. It is the prediction minus the truth.": lambda c, z: (
            -gradient(c, z)
        ),
        "That divides by the number of classes. Divide by the number of samples.": (
            lambda c, z: gradient(c, z) * len(c) / z.shape[1]
        ),
        "That divides by the number of logits. Divide by the number of samples.": (
            lambda c, z: gradient(c, z) / z.shape[1]
        ),
        "That uses the log-probabilities. `np.exp` turns them into probabilities.": (
            lambda c, z: (log_softmax(z) - one_hot(c, z)) / len(c)
        ),
        "That is the prediction alone. Subtract 1 at each row's true class.": (
            lambda c, z: softmax(z) / len(c)
        ),
        "`[:, labels]` subtracts every label in every row. Pair the labels with the "
        "row numbers.": lambda c, z: (softmax(z) - one_hot(c, z).max(axis=0)) / len(c),
    },
    advice="Start from the probabilities, subtract 1 at each row's true class, and "
    "divide last.",
)

Function = Callable[[Array], float]


def differences(f: Function, z: Array, up: float, down: float) -> Array:
    nudges = np.eye(z.size).reshape(z.size, *z.shape)
    return np.reshape([f(z + up * e) - f(z - down * e) for e in nudges], z.shape)


def measured_slopes(f: Function, z: Array, h: float) -> Array:
    return differences(f, z, h, h) / (2 * h)


def never_put_back(f: Function, z: Array, h: float) -> Array:
    slopes = np.zeros(z.shape)
    for place in np.ndindex(z.shape):
        z[place] += h
        above = f(z)
        z[place] -= 2 * h
        slopes[place] = (above - f(z)) / (2 * h)
    return slopes


def sum_of_cubes(z: Array) -> float:
    return np.sum(z**3)


def product_of_entries(z: Array) -> float:
    return float(np.prod(z))


MEASURED_SLOPES = Step(
    measured_slopes,
    [
        case(f=product_of_entries, z=[[2.0, 3.0]], h=0.25),
        case(f=sum_of_cubes, z=[[1.0, 2.0]], h=0.5),
        case(f=product_of_entries, z=[[1.0, 2.0, 3.0], [4.0, 0.5, -1.0]], h=0.1),
        case(f=sum_of_cubes, z=[[1.0], [-2.0]], h=0.001),
    ],
    {
        "That steps up only. Step both ways, which is far more accurate.": (
            lambda f, z, h: differences(f, z, h, 0) / h
        ),
        "The two points are `2 * h` apart, so divide by that.": lambda f, z, h: (
            differences(f, z, h, h) / h
        ),
        "`/ 2 * h` multiplies by `h`. Write `/ (2 * h)`.": lambda f, z, h: (
            differences(f, z, h, h) / 2 * h
        ),
        "The sign is wrong. Subtract the value below from the value above.": (
            lambda f, z, h: -measured_slopes(f, z, h)
        ),
        "That moves all the entries at once. Move one at a time.": lambda f, z, h: (
            np.full(z.shape, (f(z + h) - f(z - h)) / (2 * h))
        ),
        "Every slope is 0, so your two points are the same. `b = a` makes no new "
        "array, but `b = a.copy()` does.": lambda f, z, h: 0 * z,
        "An entry stays moved while you measure the next. Start from `z` each time.": (
            never_put_back
        ),
    },
    advice="Give `f` the whole table, with one entry moved. See that none of the "
    "entries before it are still moved.",
)


def mean_loss(labels: Array, logits: Array) -> float:
    real = labels != PADDING
    return cross_entropy(labels[real], logits[real])


def perplexity(labels: Array, logits: Array) -> float:
    return np.exp(mean_loss(labels, logits))


PERPLEXITY = Step(
    perplexity,
    [
        case(labels=[[0, 1]], logits=[[[1.0, 0.0], [2.0, 0.0]]]),
        case(
            labels=[[0, 1], [1, PADDING]],
            logits=[[[1.0, 0.0], [2.0, 0.0]], [[0.0, 3.0], [1.0, 5.0]]],
        ),
        case(
            "The logits at a padded position may hold anything. Leave them out, "
            "since `0 * np.nan` is still `nan`.",
            labels=[[2, PADDING]],
            logits=[[[1.0, 0.0, 1.0], [np.nan] * 3]],
        ),
        case(
            "One text may be all padding.",
            labels=[[1], [PADDING]],
            logits=[[[1.0, 0.0]], [[0.0, 0.0]]],
        ),
        case(LARGE, labels=[[0, 0]], logits=[[[1000.0, 0.0], [1000.0, 1001.0]]]),
    ],
    {
        "That is the mean loss. The perplexity is its exponential.": mean_loss,
        "The loss is in nats, so raise e to it, not 2.": lambda c, z: (
            2 ** mean_loss(c, z)
        ),
        "The sign in the exponent is wrong. A perplexity is at least 1.": lambda c, z: (
            1 / perplexity(c, z)
        ),
        "That counts the padding when it divides. Divide by the real tokens alone.": (
            lambda c, z: perplexity(c, z) ** np.mean(c != PADDING)
        ),
        "That scores the padding as class 0. Leave those positions out.": lambda c, z: (
            perplexity(np.maximum(c, 0), z)
        ),
        "That leaves out the label 0, which is a real class. Only -100 is padding.": (
            lambda c, z: perplexity(np.where(c > 0, c, PADDING), z)
        ),
        "That gives each text the same weight. Give each token the same weight.": (
            lambda c, z: np.exp(np.mean(list(map(mean_loss, c, z))))
        ),
        "That averages the texts' perplexities. Average all the tokens' losses, and "
        "take the exponential last.": lambda c, z: np.mean(list(map(perplexity, c, z))),
    },
    advice="Leave out the positions whose label is -100, and give the rest to "
    "`cross_entropy` as a table with one row for each token.",
)

check = Lab(
    log_loss=LOG_LOSS,
    log_softmax=LOG_SOFTMAX,
    cross_entropy=CROSS_ENTROPY,
    gradient=GRADIENT,
    measured_slopes=MEASURED_SLOPES,
    perplexity=PERPLEXITY,
)
