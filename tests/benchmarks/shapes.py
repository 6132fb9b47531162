"""Time and memory on shapes that a plain method finds hard."""

import warnings
from contextlib import suppress
from functools import partial

import numpy as np
import torch
from firthmodels import FirthLogisticRegression, detect_separation
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

import entroplane as ep
from tests.benchmarks.geometry import all_can_score_one
from tests.benchmarks.harness import comparison, extra_mebibytes, seconds, write_table
from tests.geometry.families import ranked
from tests.logistic.designs import rare_categories
from tests.logistic.exact import estimates, objective


def noise(rows, columns):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, columns)), rng.random(rows) < 0.5


def logits():
    return np.random.default_rng(0).standard_normal((2, 1024, 50257), np.float32)


def refused(function, *data):
    with suppress(ValueError):
        function(*data)
        raise AssertionError(f"{function.__name__} gave an answer")


def kl_by_torch(P, Q):
    log_p, log_q = (torch.from_numpy(Z).log_softmax(1) for Z in (P, Q))
    terms = torch.nn.functional.kl_div(log_q, log_p, reduction="none", log_target=True)
    return terms.sum(1)


def many_classes_by_linprog(X, y):
    """The two-class linear program, on Kesler's rows."""
    marks, padded = np.eye(y.max() + 1), np.c_[X, np.ones(len(X))]
    n, rival = np.nonzero(1 - marks[y])
    rows = (marks[y[n]] - marks[rival])[:, :, None] * padded[n, None]
    return all_can_score_one(rows.reshape(len(n), -1))


def against_peers():
    """Yield a name, the data, our function, the peer's name, and its function."""
    ours = partial(ep.fit_logistic, firth=True)
    theirs = FirthLogisticRegression(max_iter=1000)
    for dummies in 100, 300:
        data, shape = rare_categories(0, 10_000, dummies), f"10,000 × {dummies} dummies"
        data = data[0], data[1].astype(int)
        assert ep.diagnose_separation(*data).kind == "quasi-complete"
        yield (
            f"diagnose, {shape}",
            data,
            ep.diagnose_separation,
            "firthmodels",
            detect_separation,
        )
        yield f"Firth, {shape}", data, ours, "firthmodels", theirs.fit

    X, _ = noise(2000, 200)
    data = X, (X @ np.random.default_rng(1).normal(size=200) > 0).astype(int)
    peer = np.append(theirs.fit(*data).coef_, theirs.intercept_)
    lowest = objective(*data, estimates(ours(*data)), firth=True)
    assert lowest <= objective(*data, peer, firth=True) + 1e-9
    yield "Firth, separated, 2,000 × 200", data, ours, "firthmodels", theirs.fit

    data, ours = noise(200, 20_000), partial(ep.fit_logistic, l2=1)
    theirs = LogisticRegression(tol=1e-10, max_iter=10_000)
    np.testing.assert_allclose(theirs.fit(*data).coef_[0], ours(*data).coef, atol=1e-5)
    yield "L2, 200 × 20,000", data, ours, "scikit-learn", theirs.fit

    data, ours = logits(), ep.softmax_kl_divergence
    np.testing.assert_allclose(kl_by_torch(*data), ours(*data), rtol=1e-4)
    yield "KL from logits, 1,024 × 50,257", data, ours, "PyTorch", kl_by_torch

    data, ours = load_digits(return_X_y=True), ep.multiclass_separability
    assert ours(*data).separable and many_classes_by_linprog(*data)
    yield "ten digits, 1,797 × 64", data, ours, "linprog", many_classes_by_linprog


def against_separability():
    """Yield a name, the data, and a function that does more than `separability`."""
    yield (
        "refusing a separated fit, 400 × 300",
        noise(400, 300),
        partial(refused, ep.fit_logistic),
    )

    X, y = noise(800, 200)
    X = (X - X.mean(axis=1, keepdims=True)).astype(np.float32)
    yield "diagnosis after a layer norm, 800 × 200", (X, y), ep.diagnose_separation

    X, y = noise(600, 150)
    X[:, -1] = np.where(y, 1e-32, -1e-32) * (1 + abs(X[:, -1]))
    yield "naming a dead column, 600 × 150", (X, y), partial(refused, ep.max_margin)

    digits = load_digits(return_X_y=True)
    yield "diagnosis of the ten digits, 1,797 × 64", digits, ep.diagnose_separation


def cost(case, data, function):
    two = len(np.unique(data[1])) == 2
    verdict = ep.separability if two else ep.multiclass_separability
    ours, plain = (seconds(partial(f, *data)) for f in (function, verdict))
    return {
        "Case": case,
        "Time (ms)": f"{1000 * ours:,.0f}",
        "÷ the verdict": f"{ours / plain:.1f}",
    }


def memory():
    cases = {
        "L2, 200 × 20,000": (partial(ep.fit_logistic, l2=1), noise(200, 20_000)),
        "KL from logits, 1,024 × 50,257": (ep.softmax_kl_divergence, logits()),
        "ten classes, 10,000 × 100": (
            ep.multiclass_separability,
            ranked(10_000, 100, 10),
        ),
    }
    return [
        {
            "Case": case,
            "Input (MiB)": f"{sum(part.nbytes for part in data) / 2**20:.0f}",
            "Extra (MiB)": f"{extra_mebibytes(partial(function, *data)):.0f}",
        }
        for case, (function, data) in cases.items()
    ]


def speed():
    return [
        comparison(
            case, seconds(partial(ours, *data)), peer, seconds(partial(theirs, *data))
        )
        for case, data, ours, peer, theirs in against_peers()
    ]


def run():
    with warnings.catch_warnings(action="ignore"):  # The peer warns of separation.
        write_table("shapes-speed", speed())
    write_table("shapes-cost", [cost(*case) for case in against_separability()])
    write_table("shapes-memory", memory())
