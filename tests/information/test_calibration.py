"""The calibration error: its value, its error rates and its refusals."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.calibration import calibration_curve

import entroplane as ep
from tests.information import worlds


def alarms(world, trials):
    rng = np.random.default_rng(1)
    results = [ep.calibration(**world(rng)) for _ in range(trials)]
    return sum(result.error > result.chance for result in results)


@pytest.mark.parametrize("case", worlds.CALIBRATED)
def test_a_calibrated_model_is_seldom_blamed(case):
    assert alarms(worlds.CALIBRATED[case], 40) <= stats.binom.ppf(0.99, 40, 0.05)


@pytest.mark.parametrize("case", worlds.MISCALIBRATED)
def test_an_overconfident_model_is_found(case):
    assert alarms(worlds.MISCALIBRATED[case], 10) >= 8


@pytest.mark.parametrize("shape", [(600,), (600, 1), (20, 30)])
def test_the_table_is_scikit_learns_reliability_diagram(shape):
    rng = np.random.default_rng(0)
    P, y = rng.dirichlet([0.3] * 3, size=600), rng.integers(3, size=600)
    P[:40] = np.eye(3)[y[:40]]
    y[40:300] = P[40:300].argmax(axis=1)
    happened, said = calibration_curve(P.argmax(1) == y, P.max(1), n_bins=15)
    rows = np.histogram(P.max(1), 15, (0, 1))[0]
    classes = np.array(["z", "a", "m"])
    P = P.reshape(20, 30, 3) if shape == (20, 30) else pd.DataFrame(P, columns=classes)
    result = ep.calibration(classes[y].reshape(shape), P, classes=classes)
    rows = rows[rows > 0]
    np.testing.assert_allclose(
        pd.DataFrame(result.table()), np.c_[said, happened, rows]
    )
    assert result.error == pytest.approx(np.average(abs(said - happened), weights=rows))


@pytest.mark.parametrize("copies", [1, 4])
def test_with_one_probability_chance_is_the_binomial_quantile(copies):
    y, groups = [1, 0] * 200 * copies, [*range(400)] * copies
    result = ep.calibration(y, [0.5] * len(y), groups=groups)
    expected = stats.binom.ppf(0.975, 400, 0.5) / 400 - 0.5
    assert result.chance == pytest.approx(expected, abs=0.006)
    assert repr(result).startswith("These rows cannot tell")


@pytest.mark.parametrize(
    "form", [list, pd.Series, pd.DataFrame, np.float32, lambda p: np.c_[1 - p, p]]
)
@pytest.mark.parametrize("classes", [[0, 1], [False, True], ["well", "ill"]])
def test_two_classes_are_measured_by_the_second(form, classes):
    y = [classes[k] for k in np.repeat([1, 0, 1, 0], [50, 50, 90, 10])]
    named = {"classes": classes} if "ill" in classes else {}
    result = ep.calibration(y, form(np.repeat([0.3, 0.7], 100)), **named)
    assert result.error == pytest.approx(0.2)
    assert result.happened.tolist() == [0.5, 0.9]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"p": [[2.0, -1.0]] * 3}, "logits"),
        ({"p": [0.5, 2.0, 0.5]}, r"p\[1\] is 2.0.*logits"),
        ({"p": [0.5, np.nan, 0.5]}, r"p\[1\] is nan"),
        ({"p": [[0.5, 0.6]] * 3}, "sum to 1"),
        ({"p": [0.5, 0.5]}, "shape"),
        ({"p": []}, "empty"),
        ({"y": [0, 0.5, 1]}, r"y\[1\] is 0.5"),
        ({"y": [1, 2, 1]}, r"y\[1\] is 2"),
        ({"y": list("aab")}, "classes"),
        ({"y": list("aab"), "classes": list("abc")}, "classes"),
        ({"y": list("aab"), "classes": list("aB")}, "is b"),
        ({"y": np.eye(2)[[0, 0, 1]], "p": [[0.5, 0.5]] * 3}, "one-hot"),
        ({"y": [[1, 1]] * 3, "p": [[0.9, 0.8]] * 3}, "several labels"),
        ({"y": pd.Series([0, 1, 1]), "p": pd.Series([0.1, 1, 1])[::-1]}, "labelled"),
        ({"groups": [1, 2]}, "groups has shape"),
        ({"bins": 0}, "bins is 0"),
    ],
)
def test_a_fault_is_named(given, cause):
    with pytest.raises(ValueError, match=cause):
        ep.calibration(**{"y": [0, 1, 1], "p": [0.1, 0.8, 0.9]} | given)
