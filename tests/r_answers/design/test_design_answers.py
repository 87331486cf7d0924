import pytest

from tests.r_answers.design.cases import CASES, answers, check


@pytest.mark.parametrize("name", CASES)
def test_a_survey_or_an_offset_gives_the_answer_that_r_gives(name):
    check(CASES[name], answers)
