import json
import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression

from lrweb.analysis.fitting.training import train
from lrweb.analysis.inference.fit import fit_study, refine
from lrweb.core.work import finish
from tests.analysis.models import (
    GRADES,
    MAIN,
    blanked,
    codes,
    fit,
    fitted,
    notice,
    patients,
    planned,
    with_remedy,
)
from tests.reference_cases import assert_close, assert_same_p_values

NUMBERS = ("coefficients", "standard_errors", "p_values", "intervals")


def same_numbers(one, other, fields=NUMBERS):
    one, other = one.to_dict(), other.to_dict()
    for field in fields:
        if field == "p_values":
            assert_same_p_values(one[field], other[field], 1e-6)
        else:
            assert_close(one[field], other[field], 1e-6, field)


def test_there_is_no_hidden_penalty():
    results = fitted({"x": [0, 0, 0, 0, 1, 1, 1, 1], "y": [1, 0, 0, 0, 1, 1, 1, 0]}).to_dict()
    assert results["coefficients"] == pytest.approx({"(Intercept)": -math.log(3), "x": math.log(9)})
    assert results["standard_errors"]["x"] == pytest.approx(math.sqrt(2 + 2 / 3))
    assert results["method"] == "mle"


@pytest.mark.parametrize(
    ("link", "formula"),
    [
        ("", "age + dose"),
        ("shape.dose=log", "age + np.log(dose)"),
        ("shape.age=poly3", "age + I(age**2) + I(age**3) + dose"),
        ("shape.age=spline3", "cr(age, knots=thirds, constraints='center') + dose"),
        ("interaction=age:dose", "age * dose"),
        ("interaction=site:age", "site * age + dose"),
        ("interaction=smoker:site&reference.smoker=0", "age + dose + smoker:site"),
        ("interaction=site:dose&shape.dose=poly2", "age + site * (dose + I(dose**2))"),
        ("degree=2&omit=smoker", "age * dose + I(age**2) + I(dose**2) - smoker"),
    ],
)
def test_shapes_and_interactions_fit_as_in_statsmodels(link, formula):
    frame = pd.DataFrame(patients())
    thirds = np.quantile(frame.age, [1 / 3, 2 / 3])  # noqa: F841 (the formula reads it)
    expected = smf.logit(f"y ~ smoker + site + {formula}", frame).fit(disp=0)
    result = fitted(patients(), f"{MAIN}&{link}")
    assert result.pipeline.probabilities(result.study.table)[:, 1] == pytest.approx(
        expected.predict(), abs=1e-7
    )
    assert (result.aic, result.bic) == pytest.approx((expected.aic, expected.bic))


def test_interaction_terms_carry_the_names_of_their_own_levels():
    columns = {**patients(600), "arm": np.tile(["p", "q", "r"], 200)}
    link = "target=y&feature=site&feature=arm&interaction=site:arm&reference.site=east"
    found = fitted(columns, link).to_dict()["coefficients"]
    expected = smf.logit("y ~ site * arm", pd.DataFrame(columns)).fit(disp=0).params
    named = {k.replace("[T.", "=").replace("]", ""): v for k, v in expected.items()}
    named["(Intercept)"] = named.pop("Intercept")
    assert found == pytest.approx(named)


def test_powers_of_a_column_far_from_zero_are_all_kept():
    columns = patients()
    near = fitted(columns, f"{MAIN}&shape.age=poly4")
    far = fitted({**columns, "age": columns["age"] + 1e6}, f"{MAIN}&shape.age=poly4")
    assert far.aliased == []
    assert far.probabilities == pytest.approx(near.probabilities, abs=1e-7)


def test_columns_named_like_terms_keep_their_own_coefficients():
    columns = patients()
    odd = {"site": columns["site"], "site=west": columns["age"], "(Intercept)": columns["dose"]}
    assert len(fitted({**odd, "y": columns["y"]}).to_dict()["coefficients"]) == 5


@pytest.mark.parametrize("link", [MAIN, GRADES, f"{MAIN}&method=firth"])
def test_a_term_that_earlier_ones_determine_is_left_out(link):
    columns = patients()
    columns["inland"] = 1 * (columns["site"] != "north") + columns["smoker"]
    result = fitted(columns, f"{link}&feature=inland")
    assert result.aliased == ["inland"]
    assert notice(result, "aliased").columns == ("inland",)
    same_numbers(result, fitted(columns, link), (*NUMBERS, "aic"))


@pytest.mark.parametrize(
    "link",
    [
        MAIN,
        GRADES,
        f"{MAIN}&method=firth",
        f"{MAIN}&errors=robust",
        f"{MAIN}&missing=fill&shape.age=spline3",
    ],
)
def test_a_weight_of_two_equals_a_repeated_row(link):
    columns = patients(150)
    columns["dose"] = np.array(blanked(columns["dose"], [3, 4, 5]))
    counts = np.arange(150) % 4
    weighted = fitted({**columns, "n": counts}, f"{link}&weights=n")
    repeated = fitted(
        {name: values.repeat(counts).tolist() for name, values in columns.items()}, link
    )
    same_numbers(weighted, repeated, (*NUMBERS, "log_likelihood", "bic"))


def test_trials_equal_the_same_cases_row_by_row():
    dose, dead, tested = [1, 2, 3, 4, 5], [0, 3, 4, 9, 8], [10, 12, 9, 11, 8]
    grouped = fitted({"dose": dose, "y": dead, "n": tested}, "target=y&trials=n")
    outcomes = [int(k < d) for d, n in zip(dead, tested, strict=True) for k in range(n)]
    same_numbers(grouped, fitted({"dose": np.repeat(dose, tested), "y": outcomes}))
    assert grouped.to_dict()["rows_used"] == 5


def test_softmax_matches_statsmodels():
    frame = pd.DataFrame(patients()).assign(code=lambda f: f.grade.map("abc".index))
    expected = smf.mnlogit("code ~ age + dose", frame).fit(disp=0)
    result = fitted(patients(), "target=grade&feature=age&feature=dose&baseline=a")
    assert result.estimates.classes == ("b", "c")
    assert result.estimates.coefficients == pytest.approx(expected.params.to_numpy().T)
    assert result.estimates.errors == pytest.approx(expected.bse.to_numpy().T)


def test_one_against_the_rest_is_a_binary_model_for_each_class():
    result = fitted(patients(), f"{GRADES}&multiclass=ovr")
    alone = [fitted(patients(), f"{GRADES}&positive={x}") for x in result.estimates.classes]
    for field in NUMBERS:
        expected = {each.study.outcome.positive: each.to_dict()[field] for each in alone}
        assert_close(result.to_dict()[field], expected, 1e-7)
    chances = np.column_stack([each.probabilities[:, 1] for each in alone])
    assert result.probabilities == pytest.approx(chances / chances.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("target", ["y", "grade"])
def test_a_ridge_fit_matches_scikit_learn_and_claims_no_uncertainty(target):
    columns = patients()
    link = f"target={target}&feature=age&feature=dose&lambda=0.05&standardize=false"
    result = fitted(columns, link)
    peer = LogisticRegression(C=1 / (0.05 * 300), solver="newton-cholesky", tol=1e-12)
    peer.fit(np.column_stack([columns["age"], columns["dose"]]), result.study.target)
    assert result.estimates.coefficients[:, 1:] == pytest.approx(peer.coef_, abs=1e-7)
    assert np.isnan(result.estimates.errors).all()
    assert result.aic is None


@pytest.mark.parametrize("link", ["balance=weights", "balance=ensemble", "select=chi2"])
def test_balancing_and_selection_withhold_standard_errors(link):
    result = fitted(patients(), f"{MAIN}&select_count=2&{link}")
    assert set(result.to_dict()["p_values"].values()) == {None}
    assert ("balanced" in codes(result)) == link.startswith("balance")


def test_few_events_for_each_term_get_a_notice():
    assert "few_events" in codes(fitted(patients(60), MAIN))
    assert "few_events" not in codes(fitted(patients(300), MAIN))


def test_coefficients_come_before_the_slow_intervals():
    first = finish(fit_study(planned(patients(), f"{MAIN}&method=firth")))
    last = finish(refine(first))
    assert (first.pending, last.pending) == (True, False)
    assert np.isnan(first.estimates.low).all()
    assert np.isfinite(last.estimates.low).all()
    assert (first.estimates.coefficients == last.estimates.coefficients).all()


def test_the_link_in_the_results_gives_the_same_results():
    results = fitted(patients(), "omit=grade").to_dict()
    assert "positive=1" in results["settings"]
    assert json.dumps(fitted(patients(), results["settings"]).to_dict()) == json.dumps(results)


def test_part_of_a_study_is_fitted_as_if_the_other_rows_did_not_exist():
    columns = patients()
    columns["site"] = np.array(["lone", *columns["site"][1:]])
    columns["dose"] = np.array(blanked(columns["dose"], [5, 200]))
    link = f"{MAIN}&missing=fill&shape.age=spline3"
    whole = fitted(columns, link)
    part = finish(train(whole.study.part(np.arange(100, 300)), whole.pipeline)).pipeline
    alone = fitted({name: values[100:].tolist() for name, values in columns.items()}, link).pipeline
    assert part.features == alone.features
    table = whole.study.table
    assert part.probabilities(table) == pytest.approx(alone.probabilities(table))


class TestSeparation:
    PARTIAL = {"x": [1, 2, 3, 3, 4, 5], "y": [0, 0, 0, 1, 1, 1]}  # noqa: RUF012

    @staticmethod
    def level_without_events():
        columns = patients()
        columns["y"] = columns["y"] * (columns["site"] != "east")
        return columns

    def test_partial_separation_gives_firths_finite_estimate(self):
        result = fitted(self.PARTIAL)
        assert notice(result, "separation").columns == ("x",)
        assert result.pipeline.method == "firth"
        assert 0 < result.to_dict()["coefficients"]["x"] < 3
        assert result.trained.leaking_column is None

    def test_maximum_likelihood_gives_no_number_for_an_estimate_that_does_not_exist(self):
        results = fitted(self.PARTIAL, "target=y&method=mle").to_dict()
        assert results["method"] == "mle"
        for field in NUMBERS:
            assert results[field] == {"(Intercept)": None, "x": None}

    @pytest.mark.parametrize("intervals", ["wald", "profile"])
    def test_the_estimates_that_do_exist_are_those_of_the_other_rows(self, intervals):
        columns, link = self.level_without_events(), f"{MAIN}&method=mle&intervals={intervals}"
        results = fitted(columns, link).to_dict()
        rest = {name: values[columns["site"] != "east"] for name, values in columns.items()}
        expected = fitted(rest, link).to_dict()
        for field in NUMBERS:
            assert results[field].pop("site=east") is None
            assert_close(results[field], expected[field], 1e-5, field)

    def test_the_level_without_events_is_named(self):
        found = notice(fitted(self.level_without_events(), MAIN), "separation")
        assert found.columns == ("site",)
        assert '"east"' in found.message
        assert '"west"' not in found.message

    def test_a_reference_level_without_events_is_named_too(self):
        result = fitted(self.level_without_events(), f"{MAIN}&reference.site=east")
        assert '"east"' in notice(result, "separation").message

    @pytest.mark.parametrize("seed", range(4))
    def test_columns_that_separate_only_together_are_named_and_no_others(self, seed):
        numbers = np.random.RandomState(seed).normal(size=(5, 200)).round(4)
        columns = dict(zip(["n1", "a", "n2", "b", "n3"], numbers, strict=True))
        result = fitted({**columns, "y": 1 * (columns["a"] + columns["b"] > 0)})
        assert notice(result, "separation").columns == ("a", "b")
        assert result.pipeline.method == "penalised"
        assert "ridge" in notice(result, "separation").message

    @pytest.mark.parametrize("as_text", [False, True])
    def test_a_column_that_gives_the_answer_away_can_be_left_out_in_one_click(self, as_text):
        columns = patients()
        leak = np.array(["u", "v"])[columns["y"]] if as_text else columns["y"] * 99 + columns["age"]
        result = fitted({**columns, "leak": leak}, "target=y&omit=grade")
        assert (result.pipeline.method, result.trained.leaking_column) == ("firth", "leak")
        remedy = notice(result, "separation").remedies[0]
        mended = fit(result.study.table, with_remedy(result.study.settings, remedy))
        same_numbers(mended, fitted(columns, MAIN))

    def test_a_strong_predictor_that_overlaps_is_plain_maximum_likelihood(self):
        x = np.linspace(-10, 10, 200).round(3)
        y = 1 * (x > 0)
        y[[97, 102]] ^= 1
        result = fitted({"x": x, "y": y})
        assert result.probabilities.min() < 1e-15
        assert result.pipeline.method == "mle"
        assert "separation" not in codes(result)

    @pytest.mark.parametrize("multiclass", ["softmax", "ovr"])
    def test_partial_separation_of_several_classes_gives_firth(self, multiclass):
        columns = patients()
        columns["grade"][(columns["site"] == "east") & (columns["grade"] == "c")] = "a"
        result = fitted(columns, f"{GRADES}&multiclass={multiclass}")
        assert result.pipeline.method == "firth"
        assert result.to_dict()["intervals"]["c"]["site=east"][1] < 0
        assert notice(result, "separation").columns == ("site",)
        plain = fitted(columns, f"{GRADES}&multiclass={multiclass}&method=mle").to_dict()
        assert plain["coefficients"]["c"]["site=east"] is None
        assert plain["standard_errors"]["b"]["site=east"] > 0

    def test_more_terms_than_rows_give_a_ridge(self):
        numbers = np.random.RandomState(0).normal(size=(30, 20)).round(3)
        result = fitted({**{f"g{n}": each for n, each in enumerate(numbers)}, "y": [0, 1] * 10})
        assert result.pipeline.method == "penalised"
        assert result.aliased == []
        assert "31 terms" in notice(result, "separation").message

    def test_complete_separation_of_several_classes_gives_a_ridge(self):
        x = np.arange(30.0) / 2
        result = fitted({"x": x, "y": np.array(list("abc"))[np.digitize(x, [4.7, 9.7])]})
        assert result.pipeline.method == "penalised"


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("link", ["target=y&omit=grade", "target=y&omit=grade&method=firth"])
def test_order_units_and_reference_levels_never_change_the_probabilities(seed, link):
    random = np.random.RandomState(seed)
    columns = patients(random.randint(40, 200), seed)
    link += "&intervals=wald"
    expected = fitted(columns, link).probabilities
    order = random.permutation(len(expected))
    variants = [
        ({name: columns[name] for name in random.permutation(list(columns))}, ""),
        ({**columns, "age": columns["age"] * 3600 + 1.7e9, "dose": columns["dose"] * 1e-6}, ""),
        ({**columns, "dose": columns["dose"] * -1e5}, ""),
        (columns, "reference.site=west&reference.smoker=1"),
    ]
    for variant, more in variants:
        assert fitted(variant, f"{link}&{more}").probabilities == pytest.approx(expected, abs=1e-7)
    shuffled = fitted({name: values[order] for name, values in columns.items()}, link)
    assert shuffled.probabilities == pytest.approx(expected[order], abs=1e-7)
