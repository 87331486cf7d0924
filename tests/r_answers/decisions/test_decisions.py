"""Calibration and decisions against rms, pROC and survey, whose answers answers.R wrote."""

import pytest

from tests.r_answers.decisions.cases import CASES, check, judged


@pytest.mark.parametrize("name", CASES)
def test_held_out_scores_are_those_that_r_gives(name):
    check(judged(name, CASES[name]), CASES[name])
