"""Nearly separated designs, and a refit that shares no code with the package."""

import numpy as np
from scipy import special, stats

import entroplane as ep
from tests.logistic.designs import with_ones

KINDS = "plain", "weighted", "offset"


def nearly_separated(seed):
    """A strong predictor, and rare dummies on a few rows that it predicts well."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % 3]
    while True:
        rows = rng.integers(12, 80)
        X = rng.normal(size=(rows, rng.integers(1, 4)))
        y = X[:, 0] * rng.uniform(3, 15) + rng.logistic(size=rows) > 0
        if ep.diagnose_separation(X, y).kind != "overlap":
            continue
        for _ in range(rng.integers(1, 3)):
            flagged = [rng.permutation(np.flatnonzero(y == k)) for k in (0, 1)]
            flagged = np.concatenate([part[: rng.integers(1, 3)] for part in flagged])
            X = np.c_[X, np.isin(np.arange(rows), flagged)]
        found = ep.diagnose_separation(X, y)
        if {*found.coefficients, found.intercept} == {"finite"}:
            break
    weights = rng.integers(1, 30, rows) if kind == "weighted" else np.ones(rows)
    offset = rng.normal(0, 2, rows) if kind == "offset" else np.zeros(rows)
    return X, y, weights, offset


def lowest_loss(A, offsets, weights):
    """The least summed log loss of the margins ``A @ theta + offsets``.

    Large offsets make the loss nearly a sum of hinges. So start at a temperature that
    smooths them, and cool it to 1.
    """
    theta, hottest = np.zeros(A.shape[1]), max(1, abs(offsets).max())
    for heat in np.geomspace(hottest, 1, 2 + int(np.log2(hottest))):

        def loss(theta, heat=heat):
            return weights @ np.logaddexp(0, -(A @ theta + offsets) / heat)

        for _ in range(200):
            misses = special.expit(-(A @ theta + offsets) / heat)
            hessian = (A.T * (weights * misses * (1 - misses))) @ A
            hessian += 1e-11 * np.eye(len(theta))
            step = heat * np.linalg.solve(hessian, (weights * misses) @ A)
            while loss(theta + step) > loss(theta):
                step /= 2
            theta, fall = theta + step, loss(theta) - loss(theta + step)
            if fall < 1e-12:
                break
    return loss(theta)


def worst_error(X, y, weights, offset):
    """How far the deviance at any end, or behind any p-value, is from its claim."""
    fit = ep.fit_logistic(X, y, weights=weights, offset=offset, confidence=0.95)
    signs = np.where(y, 1, -1)
    A, offsets = with_ones(X) * signs[:, None], offset * signs
    best, errors = lowest_loss(A, offsets, weights), []
    ends = np.vstack([fit.coef_interval, fit.intercept_interval])
    for j, p in enumerate([*fit.coef_p_value, fit.intercept_p_value]):
        assert ends[j, 0] < [*fit.coef, fit.intercept][j] < ends[j, 1]
        for value, tail in zip([*ends[j], 0], [0.05, 0.05, p], strict=True):
            held = lowest_loss(np.delete(A, j, 1), offsets + value * A[:, j], weights)
            if tail > 1e-300:
                errors.append(abs(2 * (held - best) - stats.chi2.isf(tail, 1)))
    return max(errors)
