"""Simulated test sets, in which we know whether there is anything to find.

Each takes a generator, and returns the arguments of the function under test.
"""

from functools import partial

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit


def log_loss(y, logits):
    return np.logaddexp(0, np.where(y, -logits, logits))


def rare_cases(rng, rows, copies=1):
    """1% positives. Always saying 0.002 costs as much as always saying 0.028387."""
    y = (rng.random(rows) < 0.01).repeat(copies)
    old, new = (-np.log(np.where(y, p, 1 - p)) for p in (0.002, 0.028387))
    return {"old": old, "new": new, "groups": np.arange(rows).repeat(copies)}


def rare_and_hard(rng, rows, hard, noise=0.0):
    """The same, beside a share of rows on which both models are often wrong."""
    is_hard = rng.random(rows) < hard
    y = rng.random(rows) < np.where(is_hard, 0.5, 0.01)
    old, new = (
        log_loss(y, np.where(is_hard, rng.normal(0, noise, rows), logit(p)))
        for p in (0.002, 0.028387)
    )
    return {"old": old, "new": new}


def two_labels(rng, rows):
    """Each row has that rare label, and a common one that neither model can tell."""
    rare = rare_cases(rng, rows)
    return {k: np.c_[rare[k], np.full(rows, np.log(2))] for k in ("old", "new")}


NODES, SHARES = np.polynomial.hermite_e.hermegauss(150)


def expected_loss(scale, spread, flips=0.0):
    z = spread * NODES
    risk = flips + (1 - 2 * flips) * expit(z)
    costs = risk * log_loss(1, scale * z) + (1 - risk) * log_loss(0, scale * z)
    return SHARES @ costs / SHARES.sum()


def scaled(rng, rows, scales, spread=6, copies=1, flips=0.0):
    """Two models, whose logits are the true ones times the two scales."""
    z = rng.normal(0, spread, rows)
    y = rng.random(rows) < flips + (1 - 2 * flips) * expit(z)
    old, new = (log_loss(y, scale * z).repeat(copies) for scale in scales)
    return {"old": old, "new": new, "groups": np.arange(rows).repeat(copies)}


# A timid model that is exactly as good as one that is three times too sure.
TIMID = brentq(lambda s: expected_loss(s, 6) - expected_loss(3, 6), 0.01, 1)
# And one that is as good as the true logits, once 2% of the labels are flipped.
WARY = brentq(
    lambda s: expected_loss(s, 8, 0.02) - expected_loss(1, 8, 0.02), 0.01, 0.5
)


def reckless(rng, rows):
    """One model always says a half. The other is wrong 2% of the time, and as good."""
    costs = np.where(rng.random(rows) < 0.02, 50 * np.log(2), 2.0**-50)
    return {"old": np.full(rows, np.log(2)), "new": costs}


def twins(rng, rows, noise=(1, 1)):
    """Each model sees the true logits through noise of its own."""
    z = rng.normal(0, 2, rows)
    y = rng.random(rows) < expit(z)
    old, new = (log_loss(y, z + rng.normal(0, size, rows)) for size in noise)
    return {"old": old, "new": new}


def grouped(rng, sizes, gain=0.0):
    """Each model suits some groups better than others."""
    groups = np.arange(len(sizes)).repeat(sizes)
    old, new = (
        rng.gamma(4, 0.2, len(sizes))[groups] + rng.exponential(0.3, len(groups))
        for _ in range(2)
    )
    return {"old": old + gain, "new": new, "groups": groups}


ONE_LARGE = [140] + [6] * 35
EQUAL_MODELS = {
    "1% positives, 200 rows": partial(rare_cases, rows=200),
    "1% positives, 500 rows": partial(rare_cases, rows=500),
    "1% positives, 1,000 rows": partial(rare_cases, rows=1000),
    "1% positives, 2,000 rows": partial(rare_cases, rows=2000),
    "1% positives, 500 rows three times each": partial(rare_cases, rows=500, copies=3),
    "1% positives beside coin tosses, 200 rows": partial(
        rare_and_hard, rows=200, hard=0.5
    ),
    "1% positives beside noisy guesses, 300 rows": partial(
        rare_and_hard, rows=300, hard=0.3, noise=0.2
    ),
    "a rare label and a common one, 200 rows": partial(two_labels, rows=200),
    "2% wrong labels, 100 rows": partial(
        scaled, rows=100, scales=(1, WARY), spread=8, flips=0.02
    ),
    "timid and overconfident, 30 rows": partial(scaled, rows=30, scales=(TIMID, 3)),
    "timid and overconfident, 100 rows": partial(scaled, rows=100, scales=(TIMID, 3)),
    "timid and overconfident, 500 rows": partial(scaled, rows=500, scales=(TIMID, 3)),
    "a half and nearly certain, 100 rows": partial(reckless, rows=100),
    "equal noise, 20 rows": partial(twins, rows=20),
    "equal noise, 500 rows": partial(twins, rows=500),
    "8 groups of 10": partial(grouped, sizes=[10] * 8),
    "36 groups, one with 40% of the rows": partial(grouped, sizes=ONE_LARGE),
    "40 groups, with sizes as 1/rank": partial(grouped, sizes=120 // np.arange(1, 41)),
}


def lopsided(rng, rows):
    """Whole texts. The old model is a little better on most, and far worse on a few."""
    return {
        "old": 100 + rng.lognormal(size=rows),
        "new": np.full(rows, 100 + np.e**0.5),
    }


# Known to fall short: these are measured and published, but meet no limit.
SKEWED_GAINS = {
    f"log-normal gains, {rows} texts": partial(lopsided, rows=rows)
    for rows in (10, 100)
}
BETTER_MODELS = {
    "less noise, 200 rows": partial(twins, rows=200, noise=(1.5, 0.5)),
    "less noise, 500 rows": partial(twins, rows=500, noise=(1.5, 0.5)),
    "overconfidence mended, 500 rows": partial(scaled, rows=500, scales=(3, 1)),
    "timidity mended, 200 rows": partial(scaled, rows=200, scales=(0.3, 1)),
    "36 groups of 10": partial(grouped, sizes=[10] * 36, gain=0.3),
}


def forecasts(rng, sizes, shape=(1, 1), scale=1, alike=True):
    """The rows of a group are copies, or else have nothing to do with each other."""
    groups = np.arange(len(sizes)).repeat(sizes)
    source = groups if alike else np.arange(len(groups))
    risk = rng.beta(*shape, source[-1] + 1)
    y = rng.random(len(risk)) < risk
    p = risk**scale / (risk**scale + (1 - risk) ** scale)
    return {"y": y[source], "p": p[source], "groups": groups}


def ten_classes(rng, rows):
    p = rng.dirichlet([0.05] * 10, rows)
    return {"y": rng.multinomial(1, p).argmax(axis=1), "p": p}


CALIBRATED = {
    "200 rows": partial(forecasts, sizes=[1] * 200),
    "1% positives, 300 rows": partial(forecasts, sizes=[1] * 300, shape=(0.5, 49.5)),
    "ten classes, confident, 200 rows": partial(ten_classes, rows=200),
    "200 rows three times each": partial(forecasts, sizes=[3] * 200),
    "36 groups, one with 40% of the rows": partial(forecasts, sizes=ONE_LARGE),
    "200 groups of 3 unrelated rows": partial(forecasts, sizes=[3] * 200, alike=False),
}
MISCALIBRATED = {
    "logits doubled, 500 rows": partial(forecasts, sizes=[1] * 500, scale=2),
    "logits doubled, 500 rows three times each": partial(
        forecasts, sizes=[3] * 500, scale=2
    ),
    "logits doubled, 50 groups of 10 unrelated rows": partial(
        forecasts, sizes=[10] * 50, scale=2, alike=False
    ),
}
