"""The recipes that fit and report a logistic regression."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from firthmodels import FirthLogisticRegression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.site.recipes import follow

pytestmark = pytest.mark.usefixtures("site")


PAPER = "from-a-dataframe-to-a-table-for-a-paper"
GROUPED = "grouped-data-successes-out-of-trials"


@pytest.fixture
def patients():
    """Gaps in each column, unused and coded categories, and a repeated index."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "died": pd.Categorical(rng.choice(["yes", "no"], 90)),
            "age": pd.array(rng.integers(20, 90, 90), "Int64"),
            "ward": pd.Categorical(rng.choice(list("bcd"), 90), list("abcd")),
            "stage": rng.integers(1, 3, 90),
            "smoker": pd.array(rng.random(90) < 0.5, "boolean"),
        }
    )
    table.loc[table["ward"] == "d", "died"] = "yes"
    table = table.mask(np.eye(90, 5, dtype=bool)).assign(notes=None)
    return table.set_axis(np.arange(90) % 45)


def paper(table, **references):
    references = {"ward": "c", "stage": 2, "smoker": False} | references
    data = {"outcome": "died", "numbers": ["age"], "references": references}
    return follow(PAPER, table=table, **data)


def test_the_table_for_a_paper_agrees_with_firthmodels(patients):
    got, rows = paper(patients), patients.iloc[5:]
    columns = rows.age, rows.ward == "b", rows.ward == "d", rows.stage == 1, rows.smoker
    X = np.column_stack([column.to_numpy(float) for column in columns])
    peer = FirthLogisticRegression().fit(X, rows.died == "yes").lrt()
    estimates = np.c_[np.r_[peer.coef_, peer.intercept_], peer.conf_int(method="pl")]
    expected = np.roll(np.c_[np.exp(estimates), peer.lrt_pvalues_], 1, axis=0)
    np.testing.assert_allclose(got.paper, expected, rtol=2e-3)
    assert "85 of 90 rows" in got.printed and "+inf: ward: d." in got.printed


def test_the_table_for_a_paper_names_a_fault(patients):
    with pytest.raises(KeyError, match="'C'"):
        paper(patients, ward="C")
    with pytest.raises(ValueError, match="age"):
        paper(patients.assign(age="unknown"))
    with pytest.raises(ValueError, match="'Yes'"):
        paper(patients.assign(died=["yes", "no", "Yes"] * 30))


def test_grouped_data_gives_the_answers_of_the_full_table():
    events, trials = [1, 4, 0, 0, 18], [10, 12, 0, 8, 18]
    groups = pd.DataFrame({"drug": range(5), "events": events, "trials": trials})
    X = np.repeat(groups[["drug"]].to_numpy(), trials, axis=0)
    y = np.concatenate([np.arange(n) < k for k, n in zip(events, trials, strict=True)])
    peer = FirthLogisticRegression().fit(X, y)
    said = follow(GROUPED, groups=groups).printed
    row = re.search(r"(?m)^drug(.*)", said)[1].split()
    expected = np.exp([peer.coef_[0], *peer.conf_int(method="pl")[0]])
    np.testing.assert_allclose(np.array(row[:3], float), expected, rtol=2e-3)


def test_no_recipe_prints_a_raised_risk_for_a_level_with_no_cases():
    groups = pd.DataFrame(np.eye(3)[:, 1:], columns=["b", "c"]).assign(
        ward=list("abc"), events=[3, 100, 0], trials=[1000, 500, 20]
    )
    rows = groups.loc[groups.index.repeat(groups.trials)]
    rows = rows.assign(ill=rows.groupby("ward").cumcount() < rows.events)
    for got in (
        follow(GROUPED, groups=groups, features=["b", "c"]),
        follow(
            "why-did-my-logistic-regression-blow-up", X=rows[["b", "c"]], y=rows.ill
        ),
    ):
        assert got.fit.coef[1] > 0 and got.report.iloc[1, 0] > 1
        assert re.search(r"(?m)^c +NaN", got.printed)
    data = {"outcome": "ill", "features": ["ward"], "formula": "ward"}
    said = follow(FORMULA, table=rows, **data).printed
    assert "– ward[T.c]" in said and "– ward[T.b]" not in said


@pytest.mark.parametrize("small", "abc")
def test_a_formula_gives_no_p_value_whichever_level_is_too_small(small):
    wards = [ward for ward in "abc" for _ in range(10 if ward == small else 300)]
    table = pd.DataFrame({"ward": wards, "ill": np.arange(610) % 100 == 50})
    data = {"outcome": "ill", "features": ["ward"], "formula": "ward"}
    assert "ward: too few cases" in follow(FORMULA, table=table, **data).printed


@pytest.mark.parametrize("events", [[21, 5], [21, 21], [21, 0], [None, 5], [-1, 5]])
def test_grouped_data_refuses_impossible_counts(events):
    groups = pd.DataFrame({"drug": [0, 1], "events": events, "trials": 20})
    groups = groups.convert_dtypes()
    with pytest.raises(ValueError, match="events"):
        follow(GROUPED, groups=groups)


@pytest.fixture
def mixed():
    """Columns in wild units, a boolean and a constant, on a shuffled index."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 3))
    ill = X.sum(axis=1) + rng.logistic(size=120) > 0
    table = pd.DataFrame(X * [1e-6, 1, 1e6], rng.permutation(120), list("abc"))
    return table.assign(flag=X[:, 0] > 1, one=1, target=np.where(ill, "ill", "fit"))


@pytest.mark.parametrize("data", [{}, {"folds": TimeSeriesSplit(3)}])
def test_tuning_agrees_with_a_grid_search(mixed, data):
    got = follow("tune-the-l2-penalty", table=mixed, **data)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10)),
        {"logisticregression__C": 1 / got.grid},
        scoring="neg_log_loss",
        cv=got.folds,
    ).fit(got.X, got.y)
    np.testing.assert_allclose(got.losses, -search.cv_results_["mean_test_score"], 1e-5)
    np.testing.assert_allclose(got.p, search.predict_proba(got.X[:2])[:, 1], 1e-5)
    assert "end of the grid" not in got.printed


def test_tuning_says_when_it_reaches_an_end_of_the_grid():
    y = np.arange(40) % 2
    got = follow("tune-the-l2-penalty", table=pd.DataFrame({"x": y, "target": y}))
    assert got.best == got.grid[0] and "end of the grid" in got.printed


def test_tuning_names_a_column_with_a_gap(mixed):
    mixed.loc[7, "b"] = np.nan
    with pytest.raises(ValueError, match="'b'"):
        follow("tune-the-l2-penalty", table=mixed)


FINISHED = "a-finished-table-and-a-forest-plot"
FORMULA = "a-formula-with-an-interaction"
RISK = "a-predicted-risk-with-its-interval"


def wards(events, sizes):
    """One row for each patient, in wards a, b and so on."""
    ill = [np.arange(n) < k for k, n in zip(events, sizes, strict=True)]
    ward = np.repeat(list("abc")[: len(sizes)], sizes)
    return pd.DataFrame({"ward": ward, "ill": np.concatenate(ill)})


def finished(table, reference="a"):
    data = {"outcome": "ill", "numbers": [], "references": {"ward": reference}}
    return follow(FINISHED, table=table, **data).paper


def test_the_finished_table_has_counts_a_reference_and_one_p_value():
    table = finished(wards([3, 0, 6], [12] * 3))
    assert table.index.tolist() == ["ward", "ward: a", "ward: b", "ward: c"]
    assert table["True/all"].tolist() == ["", "3/12", "0/12", "6/12"]
    assert table["p"].tolist() == ["0.018", "", "", ""]
    ratios = [cell.split()[0] for cell in table.iloc[1:, 1]]
    assert ratios == ["1", f"{0.5 / 12.5 * 9.5 / 3.5:.3f}", f"{9.5 / 3.5:.2f}"]


@pytest.mark.parametrize("events", [[10, 0], [990, 10]])
@pytest.mark.parametrize("reference", "ab")
def test_an_estimate_that_could_have_the_wrong_sign_is_left_out(events, reference):
    cell = finished(wards(events, [1000, 10]), reference).iloc[-1, 1]
    low, high = map(float, re.fullmatch(r"– \((\S+) to (\S+)\)", cell).groups())
    assert low < 1 < high


def ratio_in_both_tables(table, numbers, term):
    data = {"outcome": "ill", "numbers": numbers, "references": {"ward": "a"}}
    cell = follow(FINISHED, table=table, **data).paper.loc[term].iloc[1]
    got = follow(PAPER, table=table, **data)
    return np.exp(got.fit.coef[-1]), cell[0], got.paper.loc[term, "odds ratio"]


def test_a_level_with_no_cases_is_judged_against_the_reference():
    table = wards([3, 100, 0], [1000, 500, 20])
    firth, finished, plain = ratio_in_both_tables(table, [], "ward: c")
    assert firth == pytest.approx(6.95, abs=0.01)
    assert finished == "–" and np.isnan(plain)


def test_a_level_with_no_cases_is_judged_after_adjusting():
    table = wards([100, 0], [500, 20])  # Ward b has only the young, who are seldom ill.
    table["age"] = np.r_[20, np.linspace(60, 80, 199), np.linspace(20, 30, 320)]
    table.loc[1:199, "age"] = np.random.default_rng(0).permutation(table.age[1:200])
    firth, finished, plain = ratio_in_both_tables(table, ["age"], "ward: b")
    assert firth > 1 and finished == "–" and np.isnan(plain)


def test_a_factor_with_tiny_levels_gets_no_p_value():
    ward = np.repeat(list("abcdefghijklmnopqrstu"), [2000] + [10] * 20)
    table = pd.DataFrame({"ward": ward, "ill": np.arange(2200) % 200 == 0})
    assert finished(table).loc["ward", "p"] == "–"
    data = {"outcome": "ill", "features": ["ward"], "formula": "ward"}
    assert "ward: too few cases" in follow(FORMULA, table=table, **data).printed
    merged = table.assign(ward=np.where(ward == "a", "a", "others"))
    assert float(finished(merged).loc["ward", "p"]) > 0.05


def test_the_finished_table_has_the_numbers_of_the_plain_one(patients):
    references = {"ward": "c", "stage": 2, "smoker": False}
    data = {"outcome": "died", "numbers": ["age"], "references": references}
    got, plain = follow(FINISHED, table=patients, **data).paper, paper(patients).paper
    for term, row in plain.iloc[1:].iterrows():
        numbers = re.findall(r"[\d.]+", got.loc[term].iloc[1])
        assert [float(n) for n in numbers] == [float(f"{x:.3g}") for x in row.iloc[:3]]
    assert got.loc["stage", "p"] == f"{plain.loc['stage: 1.0', 'p']:.3f}"
    assert not re.search(r"\de[+-]", follow(FINISHED).printed)
    data |= {"numbers": ["age", "stage"], "references": {}}
    with pytest.raises(ValueError, match="stage has two values"):
        follow(FINISHED, table=patients, **data)


@pytest.mark.parametrize(
    "formula",
    [
        "C(stage) * center(age)",
        "age * C(stage, contr.treatment(2))",
    ],
)
def test_a_formula_tests_its_interaction_as_statsmodels_does(patients, formula):
    plain = [('"firth": True', '"firth": False')]
    data = {"table": patients, "outcome": "died", "features": ["age", "stage"]}
    got = follow(FORMULA, plain, formula=formula, **data)
    rows = patients[["died", "age", "stage"]].dropna().reset_index(drop=True)
    rows = rows.assign(died=rows.died == "yes").astype(float)
    small, full = (smf.logit(f"died ~ age {s} stage", rows).fit(disp=0) for s in "+*")
    assert got.test.statistic == pytest.approx(2 * (full.llf - small.llf))
    assert got.printed.count("p =") == 1 and "87 of 90" in got.printed


def test_a_formula_gives_a_factor_one_test():
    table = wards([3, 0, 6], [12] * 3)
    test = follow(
        FORMULA, table=table, outcome="ill", features=["ward"], formula="ward"
    ).test
    assert [test.statistic, test.p_value] == pytest.approx([8.029156, 0.018051], 1e-4)


def test_a_formula_leaves_out_a_level_that_no_row_has(patients):
    got = follow(
        FORMULA, table=patients, outcome="died", features=["ward"], formula="ward"
    )
    assert got.test.degrees_of_freedom == 2


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_a_formula_takes_converted_columns(backend):
    plain = follow(FORMULA)
    table = plain.table.convert_dtypes(dtype_backend=backend)
    assert follow(FORMULA, table=table).printed == plain.printed


def test_a_formula_with_an_outcome_in_it_is_explained():
    with pytest.raises(ValueError, match="only what follows the ~"):
        follow(FORMULA, formula="sex ~ species")


def test_a_risk_has_its_profile_interval():
    got = follow(RISK)
    expected = [0.490602, 0.308299, 0.667852]
    assert [got.risk, got.low, got.high] == pytest.approx(expected, abs=1e-6)


def test_a_risk_is_the_models_prediction_for_the_named_values(mixed):
    X, new = mixed[["b", "flag"]], {"flag": True, "b": -2}
    data = {"X": X, "y": mixed["target"], "weights": None, "firth": True}
    peer = FirthLogisticRegression().fit(X.to_numpy(float), mixed["target"])
    risk = follow(RISK, new=new, **data).risk
    assert risk == pytest.approx(peer.predict_proba([[-2, 1]])[0, 1], 1e-3)
    with pytest.raises(ValueError, match="each of"):
        follow(RISK, new={"b": 1}, **data)


def test_a_risk_is_the_same_for_unsigned_integers():
    X = pd.DataFrame({"dose": np.uint8([0, 1, 2, 3])})
    got = follow(RISK, X=X, new={"dose": np.uint8(2)})
    assert got.risk == follow(RISK, new={"dose": 2}).risk


def test_the_saved_table_names_its_outcome():
    assert follow(PAPER).paper.to_csv().startswith("odds of sex = male,")
