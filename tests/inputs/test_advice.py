"""Make each mistake, do what its error says, and get an answer known in another way."""

from math import log

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import entroplane as ep

rng = np.random.default_rng(0)
X = rng.normal(size=(300, 2))
Y = 1 * (X[:, 0] + rng.logistic(size=300) > 0)
Z = rng.normal(size=(6, 3))
P, K = special.softmax(Z, axis=1), np.array([0, 1, 2, 2, 1, 0])
LOSSES = -np.log(P[np.arange(6), K])
fit, softmax_loss = ep.fit_logistic, ep.softmax_cross_entropy
categorical, binary = ep.categorical_cross_entropy, ep.binary_cross_entropy


def says(advice, function, *data, **options):
    """Require an error with these words, or with each of them in turn."""
    with pytest.raises(ValueError) as caught:
        function(*data, **options)
    rest = str(caught.value)
    for words in [advice] if isinstance(advice, str) else advice:
        assert words in rest
        rest = rest.partition(words)[2]


def close(found, expected, tolerance=1e-6):
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)


def peer(X, y, C=1e300):
    return (
        LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y).coef_[0]
    )


# Labels and order.


def test_an_index_that_was_lost_and_one_that_was_kept():
    table = pd.DataFrame({"x": X[:, 0], "y": Y}).sample(frac=1, random_state=0)
    rebuilt, kept = pd.DataFrame(table[["x"]].to_numpy()), table[["x"]].sort_index()
    advice = ["lost its labels", ".to_numpy()", "Only if each label", ".reindex()"]
    for features in rebuilt, kept:
        says(advice, fit, features, table.y)
    close(fit(rebuilt, table.y.to_numpy()).coef, peer(X[:, :1], Y))
    close(fit(kept, table.y.reindex(kept.index)).coef, peer(X[:, :1], Y))


def test_outcomes_in_another_order():
    p, q = pd.Series({"a": 0.9, "b": 0.1}), pd.Series({"b": 0.2, "a": 0.8})
    says(".reindex()", ep.kl_divergence, p, q)
    close(ep.kl_divergence(p, q.reindex(p.index)), stats.entropy(p, [0.8, 0.2]))


def test_columns_in_another_order():
    p, y = (pd.DataFrame(A, columns=list("abc")) for A in (P, np.eye(3)[K]))
    says(["in one order", "mean nothing"], categorical, y[list("cab")], p)
    close(categorical(y[list("cab")][p.columns], p), LOSSES.mean())
    table = pd.DataFrame(X, columns=["a", "b"])
    model = fit(table, Y)
    says("pass a, b, in that order", model.predict_proba, table[["b", "a"]])
    close(model.predict_proba(table[["a", "b"]]), fit(X, Y).predict_proba(X))


def test_labels_that_are_not_column_numbers():
    p = pd.DataFrame(P, columns=[1, 2, 3])
    says("classes=p.columns", categorical, K + 1, p)
    close(categorical(K + 1, p, classes=p.columns), LOSSES.mean())
    for labels in np.array([1, 2, 3]), np.array(["c", "a", "b"]):
        says("in column order in `classes`", categorical, labels[K], P)
        close(categorical(labels[K], P, classes=labels), LOSSES.mean())
    for y in 2 * (K > 0) - 1, np.where(K > 0, "yes", "no"):
        says("y == positive_label", binary, y, P[:, 0])
        close(binary(y == y[1], P[:, 0]), metrics.log_loss(y, P[:, 0]))


@pytest.mark.parametrize("kind", [int, float, str])
def test_column_labels_that_are_also_positions(kind):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 3)), columns=["age", "bmi", "smoker"])
    stage = pd.Series(rng.integers(1, 4, 300)).astype(kind)
    table = table.join(pd.get_dummies(stage, drop_first=True))
    labels, test = list(map(str, table.columns[3:])), ep.likelihood_ratio_test
    says([f"pass {labels[0]!r}", "X.to_numpy()"], test, table, Y, [2, 3])

    def deviance(dropped):
        A = np.delete(table.to_numpy(float), dropped, axis=1)
        model = LogisticRegression(C=1e300, tol=1e-12).fit(A, Y)
        return 2 * metrics.log_loss(Y, model.predict_proba(A), normalize=False)

    close(test(table, Y, labels).statistic, deviance([3, 4]) - deviance([]), 1e-4)
    by_position = test(table.to_numpy(), Y, [2, 3]).statistic
    close(by_position, deviance([2, 3]) - deviance([]), 1e-4)
    close(test(table, Y, [0, -1]).statistic, deviance([0, 4]) - deviance([]), 1e-4)


# Weights.


def test_weights_for_each_label_or_each_row():
    y, logits = np.array([[1, 0, 0], [0, 1, 0]]), np.zeros((2, 3))

    def total(weights):
        return ep.sigmoid_cross_entropy(y, logits, weights=weights, reduction="sum")

    says(["each label", "np.broadcast_to(weights, y.shape)"], total, [1, 1, 8])
    close(total(np.broadcast_to([1, 1, 8], y.shape)), 20 * log(2))
    weights = np.array([1, 4])
    says(["each row", "np.broadcast_to(weights[:, None], y.shape)"], total, weights)
    close(total(np.broadcast_to(weights[:, None], y.shape)), 15 * log(2))


def test_weights_for_each_class():
    advice, weights = "np.where(y == label, weight, 1)", np.array([1, 5, 1])
    expected = np.average(LOSSES, weights=weights[K])
    for labels in np.array([0, 1, 2]), np.array([2, 0, 1]), np.array(list("abc")):
        y = labels[K]
        says(advice, categorical, y, P, classes=labels, weights=weights)
        mended = np.where(y == labels[1], 5, 1)
        close(categorical(y, P, classes=labels, weights=mended), expected)
    y = np.eye(3)[K]
    says("y @ weights", categorical, y, P, weights=weights)
    close(categorical(y, P, weights=y @ weights), expected)
    y, rows = 2 * Y - 1, np.arange(300).repeat(1 + 2 * Y)
    says(advice, fit, X, y, weights=[1, 3])
    close(fit(X, y, weights=np.where(y == 1, 3, 1)).coef, peer(X[rows], y[rows]))


def test_leaving_a_sample_out():
    weights, z = np.arange(6) > 0, Z.copy()
    z[0] = -np.inf
    says("use weights of 0", softmax_loss, np.eye(3)[K], Z, ignore=0)
    says("leave the sample out", softmax_loss, K, z)
    close(softmax_loss(np.eye(3)[K], z, weights=weights), LOSSES[1:].mean())
    says("give it weight 0", ep.sigmoid_cross_entropy, [1, 1], [np.nan, 0])
    close(ep.sigmoid_cross_entropy([1, 1], [np.nan, 0], weights=[0, 1]), log(2))
    says("reduction='sum'", softmax_loss, K, Z, weights=0 * K)
    assert softmax_loss(K, Z, weights=0 * K, reduction="sum") == 0


def test_counts_and_proportions():
    events, trials = np.array([2, 12]), np.array([10, 20])
    says("divide counts by the weights", fit, [0, 1], events, weights=trials)
    says("percentages by 100", fit, [0, 1], [20, 60], weights=trials)
    says("number of trials as weights", fit, [0, 1], events / trials)
    says("without rescaling", fit, [0, 1], events / trials, weights=trials / 30)
    found = fit([0, 1], events / trials, weights=trials)
    close(found.coef, log(6))
    close(found.coef_stderr, np.sqrt(1 / 2 + 1 / 8 + 1 / 12 + 1 / 8))


@pytest.mark.parametrize(
    ("labels", "weights"), [([2, 10], Y * 0 + 1), ([0, 0.5], None)]
)
def test_numbers_that_are_labels_keep_their_order(labels, weights):
    y = np.array(labels)[Y]
    says(["pandas.Categorical(y)", "y == positive_label"], fit, X, y, weights=weights)
    for mended in pd.Categorical(y), y == labels[1]:
        close(fit(X, mended, weights=weights).coef, peer(X, Y))


# Probabilities and logits.


def test_two_columns_for_a_binary_loss():
    y, logits = K % 2, Z[:, :2]
    p = special.softmax(logits, axis=1)
    says("pass p[:, 1]", binary, y, p)
    close(binary(y, p[:, 1]), metrics.log_loss(y, p))
    says("pass logits[:, 1] - logits[:, 0]", ep.sigmoid_cross_entropy, y, logits)
    found = ep.sigmoid_cross_entropy(y, logits[:, 1] - logits[:, 0])
    close(found, metrics.log_loss(y, p))


def test_one_score_for_each_sample():
    y, z = K % 2, Z[:, :1]
    expected = metrics.log_loss(y, special.expit(z))
    says("use sigmoid_cross_entropy", softmax_loss, y, z)
    says("use sigmoid_cross_entropy", binary, y, z)
    close(ep.sigmoid_cross_entropy(y, z), expected)
    says("use binary_cross_entropy", categorical, y, special.expit(z))
    close(binary(y, special.expit(z)), expected)
    z = X[:, 0]
    says("np.c_[0 * z, z]", ep.fit_temperature, Y, z)
    slope = fit(z, Y, fit_intercept=False).coef
    close(ep.fit_temperature(Y, np.c_[0 * z, z]), 1 / slope)


def test_probabilities_and_logits_swapped():
    says(["logarithms", "categorical_cross_entropy", "logits - 1"], softmax_loss, K, P)
    close([softmax_loss(K, np.log(P)), categorical(K, P)], LOSSES.mean())
    close(softmax_loss(K, P - 1), metrics.log_loss(K, special.softmax(P, axis=1)))
    says(["logarithms", "kl_divergence"], ep.softmax_kl_divergence, P, P[::-1])
    expected = stats.entropy(P, P[::-1], axis=1)
    close(ep.softmax_kl_divergence(np.log(P), np.log(P[::-1])), expected)
    close(ep.kl_divergence(P, P[::-1]), expected)
    says("apply softmax to logits", categorical, K, Z)
    close(categorical(K, ep.softmax(Z)), LOSSES.mean())
    says("normalise counts", ep.entropy, [2, 6])
    close(ep.entropy(np.array([2, 6]) / 8), stats.entropy([2, 6]))


def test_rows_that_do_not_sum_to_one():
    p = P.round(2)
    says("rounded, divide by the sum", categorical, K, p)
    close(categorical(K, p / p.sum(axis=1, keepdims=True)), LOSSES.mean(), 0.02)
    y, p = 1 * (Z > -0.5), special.expit(Z)
    says("several labels, use binary_cross_entropy", categorical, y, p)
    close(binary(y, p), metrics.log_loss(y.ravel(), p.ravel()))
    y, p = (A.reshape(3, 2, 3).swapaxes(1, 2) for A in (np.eye(3)[K], P))
    says(["every argument", "np.moveaxis(y, 1, -1)"], categorical, y, p)
    close(categorical(np.moveaxis(y, 1, -1), np.moveaxis(p, 1, -1)), LOSSES.mean())


def test_no_best_temperature():
    logits = np.array([[0, 1.0]] * 4)
    says("include some mistakes", ep.fit_temperature, [1, 1, 1, 1], logits)
    says("order of the classes", ep.fit_temperature, [1, 1, 1, 0], logits[:, ::-1])
    masked = [*logits, [0, -np.inf]]
    says("leave its sample out", ep.fit_temperature, [1, 1, 1, 0, 1], masked)
    close(ep.fit_temperature([1, 1, 1, 0], logits), 1 / log(3))


def test_bins():
    a, b = [0, 1, 3], [1, 4]
    says(["shared_edges", "-inf and inf"], ep.bin_probabilities, b, [0, 2, 3])
    close(ep.bin_probabilities(b, ep.shared_edges(a, b, bins=2)), [0.5, 0.5])
    close(ep.bin_probabilities(b, [-np.inf, 2, np.inf]), [0.5, 0.5])
    huge = np.array([-1e308, 1e308, 1e308])
    says("centre and rescale", ep.shared_edges, huge)
    small = huge / 1e308
    close(ep.bin_probabilities(small, ep.shared_edges(small, bins=2)), [1 / 3, 2 / 3])


# Tables.


def test_categories_as_text_or_as_numbers():
    level = np.arange(300) % 3
    expected = peer(np.c_[X[:, 0], level == 1, level == 2], Y)
    for column in np.array(list("abc"))[level], pd.Categorical(level):
        table = pd.DataFrame({"x": X[:, 0], "level": column})
        says("pandas.get_dummies(X, drop_first=True)", fit, table, Y)
        close(fit(pd.get_dummies(table, drop_first=True), Y).coef, expected)
    says("convert it to float", fit, table, Y)
    close(fit(table.astype(float), Y).coef, peer(np.c_[X[:, 0], level], Y))


@pytest.mark.parametrize("gap", ["?", None, np.nan])
def test_a_missing_number(gap):
    table = pd.DataFrame({"x": [gap, *X[1:, 0]]})
    says(["drop or fill"] + ["get_dummies"] * (gap == "?"), fit, table, Y)
    close(fit(table[1:].astype(float), Y[1:]).coef, peer(X[1:, :1], Y[1:]))


def test_columns_that_hold_other_things():
    days = np.arange(300) % 7
    dates = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))
    says("days since a start", fit, dates, Y)
    close(fit((dates - dates.min()).dt.days, Y).coef, peer(days[:, None], Y))
    says("np.stack(column)", fit, column := pd.Series(list(X)), Y)
    close(fit(np.stack(column), Y).coef, peer(X, Y))
    says("convert it to real numbers", fit, X.astype(str), Y)
    close(fit(X.astype(str).astype(float), Y).coef, peer(X, Y))
    says(".collect()", fit, lazy := pl.DataFrame(X).lazy(), Y)
    close(fit(lazy.collect(), Y).coef, peer(X, Y))
    says("cast to Int64", fit, long := pl.Series(days).cast(pl.Int128), Y)
    close(fit(long.cast(pl.Int64), Y).coef, peer(days[:, None], Y))
    frame = pd.DataFrame(X, np.arange(300) ** 2, ["a", "b"])
    says("frame.reset_index(drop=True)", fit, pa.table(frame), Y)
    close(fit(pa.table(frame.reset_index(drop=True)), Y).coef, peer(X, Y))


def test_long_integers():
    steps = np.arange(300) % 7
    times = 1_700_000_000_000_000_000 + steps
    says(["subtract the column's smallest", "neither an intercept"], fit, times, Y)
    close(fit(times - times.min(), Y).coef, peer(steps[:, None], Y))
    says("subtract the column's smallest", ep.separability, times, steps > 3)
    assert ep.separability(times - times.min(), steps > 3).verify(steps, steps > 3)
    x = 1 + np.array([0, 5, 5, 20]) * 2.0**-48 + [0, 0, 17 * 2.0**-52, 0]
    says("smallest value, which keeps the margin", ep.max_margin, x, [0, 0, 1, 1])
    assert ep.max_margin(x - x.min(), [0, 0, 1, 1]).margin == (x[2] - x[1]) / 2


# Fits and planes with no answer.


def test_separation_and_one_class():
    x, y = np.array([[0], [0], [0], [1], [1]]), [0, 1, 0, 1, 1]
    says(["firth=True", "l2=1.0"], fit, x, y)
    says("pass firth=True", fit, x, y, l2=1, confidence=0.95)
    # Firth's fit of a two-by-two table adds a half to each cell.
    close(fit(x, y, firth=True, confidence=0.95).coef, log(2.5 / 0.5 / (1.5 / 2.5)))
    close(fit(x, y, l2=1.0).coef, peer(x, y, C=1))
    says("firth=True", fit, x, [1] * 5)
    close(fit(x, [1] * 5, firth=True).intercept, log(3.5 / 0.5))


def test_collinear_columns():
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "sum": X.sum(axis=1)})
    with pytest.raises(ValueError, match="l2 > 0") as caught:
        fit(table, Y)
    rest = table.drop(columns=str(caught.value).split("drop ")[1].split(",")[0])
    close(fit(rest, Y).predict_proba(rest), fit(X, Y).predict_proba(X))
    close(fit(table, Y, l2=1).coef, peer(table, Y, C=1))
    says("fit_intercept=False", fit, ones := np.c_[X, np.ones(300)], Y)
    close(fit(ones, Y, fit_intercept=False).coef[:2], peer(X, Y))
    says("l2 > 0", fit, wide := X.reshape(6, 100), K % 2)
    close(fit(wide, K % 2, l2=1).coef, peer(wide, K % 2, C=1))


def test_three_classes():
    x, y = np.arange(6.0)[:, None], np.array(list("aabbcc"))
    says(["y == 'a'", "multiclass_separability"], ep.separability, x, y)
    assert ep.separability(x, y == "a") and ep.multiclass_separability(x, y)
    says(["L2 penalty", "LogisticRegression(C=1.0)"], fit, x, y)
    model = LogisticRegression(C=1.0, tol=1e-10).fit(x, y)
    misses = (y[:, None] == model.classes_) - model.predict_proba(x)
    close(misses.T @ x, model.coef_, 1e-5)  # A minimum, although the classes separate.


def test_offsets():
    model = fit(X[:, 0], Y, offset=X[:, 1])
    says(["each row's offset", "offset=0"], model.predict_proba, X[:, 0])
    scores = X[:, 0] * model.coef + model.intercept
    close(model.predict_proba(X[:, 0], offset=X[:, 1]), special.expit(scores + X[:, 1]))
    close(model.predict_proba(X[:, 0], offset=0), special.expit(scores))


def test_values_at_the_edge_of_their_type():
    x, y = np.array([[-1, -1], [1, -1.5]]) * 1e308, [0, 1]
    says("rescale it", ep.perceptron, x, y)
    assert ep.perceptron(x / 1e308, y).hyperplane.side(x / 1e308).tolist() == [-1, 1]
    x = np.float32([0.3, np.nextafter(np.float32(0.3), np.float32(1))])
    says("X.astype(float)", ep.max_margin, x, y)
    assert ep.max_margin(x.astype(float), y).margin == np.ptp(x) / 2
    says("use side", ep.Hyperplane([0], -1).distance, 5)
    assert ep.Hyperplane([0], -1).side(5) == 1
    says("standardise the columns", fit, X * 1e-310, Y)
    close(fit(X * 1e-310 / 1e-310, Y).coef, peer(X, Y))


def test_a_dead_column():
    rng = np.random.default_rng(0)
    A, y = rng.normal(size=(400, 70)), np.arange(400) % 2
    A[:, 7] = np.where(y, 1e-32, -1e-32)
    says(["x[7]", "drop such a column", "rescale it"], ep.max_margin, A, y)
    assert not ep.separability(np.delete(A, 7, axis=1), y)
    A[:, 7] *= 1e32
    close(ep.max_margin(A, y).margin, 1)


# Comparing and calibrating.


def test_losses_to_compare():
    p, q = special.expit(X[:, 0]), np.full(300, 0.5)
    old, new = (binary(Y, model, reduction="none") for model in (q, p))
    says('reduction="none"', ep.compare_losses, binary(Y, q), binary(Y, p))
    says("negate them", ep.compare_losses, -old, -new)
    close(ep.compare_losses(old, new).gain, log(2) - metrics.log_loss(Y, p))
    says("from both models", ep.compare_losses, old, np.r_[np.nan, new[1:]])
    close(ep.compare_losses(old[1:], new[1:]).gain, log(2) - new[1:].mean())
    p[0] = 1 - Y[0]
    says("clip=1e-6", ep.compare_losses, old, binary(Y, p, reduction="none"))
    clipped = (binary(Y, model, clip=1e-6, reduction="none") for model in (q, p))
    expected = log(2) - metrics.log_loss(Y, p.clip(1e-6, 1 - 1e-6))
    close(ep.compare_losses(*clipped).gain, expected)


def test_predictions_to_calibrate():
    y, p = np.eye(2)[[0, 1, 1, 1]], np.tile([0.1, 0.9], (4, 1))
    says(["y.argmax(-1)", "one column of each"], ep.calibration, y, p)
    close(ep.calibration(y.argmax(-1), p).error, 0.15)
    close(ep.calibration(y[:, 0], p[:, 0]).error, 0.15)
    says("apply the sigmoid", ep.calibration, y[:, 1], logits := [log(9)] * 4)
    close(ep.calibration(y[:, 1], special.expit(logits)).error, 0.15)
