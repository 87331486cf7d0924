"""Calibration and decisions in the browser."""

from tests.r_answers.decisions.cases import CASES, check, judged


def test_the_browser_judges_held_out_rows_as_r_does(browser_python):
    for name, case in CASES.items():
        check(browser_python.call(judged, name, case), case)
