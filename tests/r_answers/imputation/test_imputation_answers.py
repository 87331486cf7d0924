"""Multiple imputation against R's mice, whose answers imputation.R wrote to imputation.json."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from lrweb.analysis.effects.crude_adjusted import crude_and_adjusted
from lrweb.analysis.inference.fit import fit_study
from lrweb.analysis.inference.term_tests import effect_test
from lrweb.analysis.study.plan import plan_study
from lrweb.core.inference.rubin import pooled_chi_square
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.data.features.imputations import Imputations
from lrweb.link import write_pairs
from lrweb.settings.classify import Settings
from tests.analysis.models import fit
from tests.reference_cases import assert_same_p_values

ANSWERS = json.loads(Path(__file__).with_name("imputation.json").read_text(encoding="utf-8"))
MODELS = {
    "titanic": ("target=Survived", "Class Sex Age Fare Embarked"),
    "credit": ("target=Status&positive=good", "Seniority Home Records Job Income Assets Amount"),
}


def link(example, outcome=None, features=None):
    outcome, features = outcome or MODELS[example][0], (features or MODELS[example][1]).split()
    references = ANSWERS[example]["references"] | {"Survived": "no"}
    pairs = [(f"reference.{name}", references[name]) for name in features if name in references]
    return f"{outcome}&missing=impute&" + write_pairs([("feature", x) for x in features] + pairs)


def on_mices_tables(example, text):
    study = finish(plan_study(EXAMPLES[example].read(), Settings.from_link(text)))
    donors = tuple({k: np.array(v) for k, v in x.items()} for x in ANSWERS[example]["donors"])
    blanks = {name: np.flatnonzero(study.table[name].blank) for name in donors[0]}
    given = Imputations(study.features, study.rows, blanks, donors)
    return finish(fit_study(replace(study, imputations=given)))


def assert_pooled_as(found, expected):
    assert found["imputations"] == 5 and set(found["coefficients"]) == set(expected)
    fields = {"estimate": "coefficients", "error": "standard_errors"}
    fields |= {"df": "degrees_of_freedom", "fmi": "missing_information"}
    for term, own in expected.items():
        for key, field in fields.items():
            assert found[field][term] == pytest.approx(own[key], rel=1e-6, abs=0), (term, key)
        assert found["intervals"][term] == pytest.approx([own["low"], own["high"]], rel=1e-6)
    assert_same_p_values(found["p_values"], {term: x["p"] for term, x in expected.items()}, 1e-6)


def assert_tested_as(test, expected):
    found = {"f": test.f, "df": test.df, "denominator_df": test.denominator_df}
    assert found == pytest.approx({key: expected[key] for key in found}, rel=1e-6)
    assert_same_p_values(test.p_value, expected["p"], 1e-6)


@pytest.mark.parametrize(("example", "column"), [("titanic", "Embarked"), ("credit", "Home")])
def test_the_same_completed_tables_pool_as_in_mice(example, column):
    result = on_mices_tables(example, link(example))
    assert_pooled_as(result.to_dict(), ANSWERS[example]["pooled"])
    assert_tested_as(effect_test(result, (column,)), ANSWERS[example]["test"])


def test_an_interaction_its_test_and_a_sum_of_its_terms():
    answers = ANSWERS["titanic"]
    result = on_mices_tables("titanic", link("titanic") + "&interaction=Sex:Age")
    assert_pooled_as(result.to_dict(), answers["interaction"])
    assert_tested_as(effect_test(result, ("Age",)), answers["interaction_test"])
    shares = np.isin(result.estimates.terms, ["Age", "Sex=male:Age"]).astype(float)
    value, variance, df = (answers["sum"][key] for key in ("qbar", "t", "df"))
    reach = stats.t.ppf(0.975, df) * math.sqrt(variance)
    men = result.estimates.combine(shares)["yes"]
    assert [men.low, men.high] == pytest.approx([value - reach, value + reach], rel=1e-6)


def test_a_crude_model_rests_on_the_same_tables():
    (table,) = finish(crude_and_adjusted(on_mices_tables("titanic", link("titanic"))))
    (age,) = (row.crude for row in table.rows if row.column == "Age")
    expected = [ANSWERS["titanic"]["crude"]["Age"][key] for key in ("estimate", "low", "high")]
    assert np.log([age.value, age.low, age.high]) == pytest.approx(expected, rel=1e-6)


def test_an_ordinal_model_with_its_cutpoints():
    outcome = "target=Class&multiclass=ordinal&order=first&order=second&order=third"
    result = on_mices_tables("titanic", link("titanic", outcome, "Survived Sex Age Embarked"))
    expected = dict(ANSWERS["titanic"]["ordinal"])
    for each in result.estimates.ancillary["cutpoint"]:
        own = expected.pop("{below}|{above}".format(**each.parameter.classes))
        found = [each.effect.value, each.error, each.effect.low]
        assert found == pytest.approx([own["estimate"], own["error"], own["low"]], rel=1e-6)
    assert_pooled_as(result.to_dict(), expected)


def test_a_survey_starts_from_the_designs_degrees_of_freedom():
    unit = "PassengerId" + "".join(f" - 30 * (PassengerId >= {30 * k})" for k in range(1, 30))
    design = write_pairs([("column.unit", unit), ("column.w", "Fare + 10")])
    text = link("titanic", None, "Class Sex Age Embarked")
    result = on_mices_tables("titanic", f"{text}&{design}&survey_weights=w&cluster=unit")
    assert_pooled_as(result.to_dict(), ANSWERS["titanic"]["survey"])


def test_chi_squares_pool_as_d2():
    answer = ANSWERS["d2"]
    statistic, df = pooled_chi_square(np.array(answer["chi_squares"]), answer["k"])
    assert [statistic / answer["k"], df] == pytest.approx([answer["f"], answer["df"]], rel=1e-9)


def assert_near_mice(found, example):
    """mice made 200 imputations. Either mean has the simulation error sqrt(between / m)."""
    m = found["imputations"]
    for term, own in ANSWERS[example]["many"].items():
        noise = math.sqrt(own["between"] * (1 / m + 1 / 200))
        assert abs(found["coefficients"][term] - own["estimate"]) < 4 * noise, term
        # A variance between m imputations is itself off by a share of sqrt(2 / m).
        share = 4 * own["fmi"] * math.sqrt(2 / m + 2 / 200) / 2
        assert found["standard_errors"][term] == pytest.approx(own["error"], rel=share), term


@pytest.mark.parametrize("example", MODELS)
def test_own_imputations_agree_with_mice_within_simulation_error(example):
    result = fit(EXAMPLES[example].read(), Settings.from_link(link(example)))
    assert_near_mice(result.to_dict(), example)
