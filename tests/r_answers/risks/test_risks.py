"""Standardised risks, subgroups and Riley's criteria against R's stored answers."""

import json
from pathlib import Path

import pytest

from lrweb.analysis.effects.characteristics import characteristics
from lrweb.analysis.effects.risks import risk_changes, risk_fields
from lrweb.analysis.effects.subgroups import divide, overall_effects
from lrweb.analysis.inference.sample_size import SampleSize, sample_size
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.settings.classify import Settings
from tests.analysis.models import fit

ANSWERS, SIZES = (
    json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    for name in ("answers.json", "sample_size.json")
)


def fitted(case):
    return fit(EXAMPLES[case["example"]].read(), Settings.from_link(case["link"]))


def assert_same_effect(found, expected):
    assert found["value"] == pytest.approx(expected["value"], rel=1e-6)
    assert found["interval"] == pytest.approx(expected["interval"], rel=1e-6)


def check_risk_fields(fields, case):
    for term, expected in case["levels"].items():
        assert_same_effect(fields["risk_ratios"][term], expected["ratio"])
        assert_same_effect(fields["risk_differences"][term], expected["difference"])


def check_subgroups(columns, case):
    assert list(columns) == list(case["columns"])
    for name, expected in case["columns"].items():
        found = columns[name]
        assert found["interaction"]["p_value"] == pytest.approx(
            expected["p_value"], rel=1e-6, abs=0
        )
        assert found["subgroups"].keys() == expected["subgroups"].keys()
        for level, (own,) in found["subgroups"].items():
            wanted = expected["subgroups"][level]
            assert_same_effect(own["odds_ratio"], wanted["odds_ratio"])
            assert (own["events"], own["cases"]) == (wanted["events"], wanted["cases"])


@pytest.mark.parametrize("name", ANSWERS["risks"])
def test_standardised_risks_are_the_same_sums_as_from_glm(name):
    case = ANSWERS["risks"][name]
    result = fitted(case)
    check_risk_fields(finish(risk_fields(result)), case)
    (age,) = (each for each in finish(risk_changes(result)) if each.contrast.column == "Age")
    expected = case["steps"]["Age"]
    assert [age.before, age.after] == pytest.approx(expected["risks"], rel=1e-6)
    assert_same_effect(age.ratio.to_dict(), expected["ratio"])
    assert_same_effect(age.difference.to_dict(), expected["difference"])


@pytest.mark.parametrize("name", ANSWERS["subgroups"])
def test_subgroups_are_those_of_glm_with_the_interaction(name):
    case = ANSWERS["subgroups"][name]
    result = fitted(case)
    settings = result.study.settings
    analysis = overall_effects(result, settings.exposure)
    analysis.divisions.extend(
        finish(divide(result, settings.exposure, x)) for x in settings.subgroup
    )
    check_subgroups(analysis.to_dict()["columns"], case)


def described(example, link):
    """For all rows and then each class. The browser runs this too, so it makes its own imports."""
    import lrweb
    from lrweb.analysis.effects.characteristics import characteristics
    from lrweb.core.work import finish
    from lrweb.data.examples.catalogue import EXAMPLES

    study = lrweb.fit(EXAMPLES[example].read(), link).study
    return {
        name: [getattr(each, "counts", None) or list(vars(each).values())[1:] for each in own[:3]]
        for name, own in finish(characteristics(study)).columns.items()
    }


def check_described(found, case):
    assert found.keys() == case["columns"].keys()
    for name, expected in case["columns"].items():
        assert found[name] == [pytest.approx(each, rel=1e-9) for each in expected]


@pytest.mark.parametrize("name", ANSWERS["characteristics"])
def test_characteristics_are_those_of_base_r(name):
    case = ANSWERS["characteristics"][name]
    check_described(described(case["example"], case["link"]), case)


def test_a_surveys_numbers_are_described_as_the_survey_package_does():
    study = fitted(ANSWERS["risks"]["survey"]).study
    ages = finish(characteristics(study)).columns["Age"]
    for found, expected in zip(ages[:3], ANSWERS["survey_ages"], strict=True):
        assert list(vars(found).values())[1:] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("name", SIZES["examples"])
def test_an_example_needs_the_cases_that_pmsampsize_asks_for(name):
    case = SIZES["examples"][name]
    result = fitted(case)
    size = sample_size(result.study, result.trained)
    assert size.r_squared == pytest.approx(case["r_squared"], rel=1e-6)
    assert list(size.needed.values()) == case["criteria"]
    assert f"needs {case['needed']:,}." in str(size.verdict)


def test_each_criterion_is_pmsampsizes():
    for case in SIZES["grid"]:
        size = SampleSize(100, case["parameters"], case["prevalence"], case["r_squared"], False)
        assert list(size.needed.values()) == case["criteria"]
