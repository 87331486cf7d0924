"""The bootstrap against rms::validate, whose answers answers.R wrote to answers.json."""

import pytest

from tests.r_answers.bootstrap.cases import CASES, bootstrapped, check


@pytest.mark.parametrize("name", CASES)
def test_corrected_scores_are_those_of_rms(name):
    check(CASES[name], bootstrapped(CASES[name]["example"], CASES[name]["link"]))


def test_scores_that_are_not_corrected_would_not_pass():
    case = CASES["titanic"]
    with pytest.raises(AssertionError):
        check(case, {**case["apparent"], "apparent": case["apparent"], "resamples": 200})
