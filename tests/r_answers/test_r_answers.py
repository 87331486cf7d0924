"""The shipped examples against R's answers, which answers.R wrote to answers.json."""

import json
from pathlib import Path

import pytest

from lrweb.analysis.effects.model_tests import effect_tests
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import EXAMPLES, PLAIN_EXAMPLES
from lrweb.settings.classify import Settings
from tests.analysis.models import fit
from tests.reference_cases import assert_close, assert_same_p_values

CASES = json.loads(Path(__file__).with_name("answers.json").read_text(encoding="utf-8"))
del CASES["made_with"]


def test_every_example_has_an_answer():
    """Those with a design have theirs in the folders beside this file."""
    assert {case["example"] for case in CASES.values()} >= set(PLAIN_EXAMPLES)


@pytest.mark.parametrize("name", CASES)
def test_an_example_gives_the_answer_that_r_gives(name):
    case = CASES[name]
    result = fit(EXAMPLES[case["example"]].read(), Settings.from_link(case["link"]))
    found = result.to_dict()
    for field, expected in case["expect"].items():
        if field == "method":
            assert found[field] == expected
        elif field == "p_values":
            assert_same_p_values(found[field], expected, 1e-7)
        else:
            profiled = field == "intervals" and found["interval_method"] == "profile"
            assert_close(found[field], expected, 1e-4 if profiled else 1e-7, field)
    if "tests" in case:
        tests = finish(effect_tests(result)).effects
        assert_same_p_values({key: tests[key].p_value for key in tests}, case["tests"], 1e-7)


def test_tiny_p_values_do_not_all_pass_for_each_other():
    assert_same_p_values({"x": 1e-30}, {"x": 1.0000001e-30}, 1e-7)
    with pytest.raises(AssertionError):
        assert_same_p_values({"x": 1e-30}, {"x": 1.001e-30}, 1e-7)
