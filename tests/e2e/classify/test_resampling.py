"""The bootstrap, shrinking and held-out rows in the browser."""

import json

from playwright.sync_api import expect

from tests.e2e.classify.test_classify import unfold
from tests.e2e.classify.test_prepare import add, choose
from tests.r_answers.bootstrap.cases import CASES, bootstrapped, check


def test_the_browser_corrects_scores_as_rms_does(browser_python):
    for case in CASES.values():
        check(case, browser_python.call(bootstrapped, case["example"], case["link"]))


def test_a_model_is_corrected_shrunk_and_tested_on_held_out_rows(visitor):
    unfold(visitor.open("view=classify&data=stroke&resamples=40"), "How it is checked")
    choose(visitor, {"Check by": "Bootstrap"})
    slope = json.loads(visitor.download("Download results").content)["bootstrap"][
        "calibration_slope"
    ]
    visitor.page.get_by_role("button", name=f"Shrink by {slope:.2f}").last.click()
    assert visitor.ready().link["shrink"] == ["true"]
    assert json.loads(visitor.download("Download results").content)["shrinkage"] == slope

    add(visitor, "Hold out rows by a rule", {"Column": "Age", "Value": "80"})
    assert visitor.link["holdout"] == ["Age >= 80"]
    drift = visitor.page.get_by_role("table", name="Inputs that have drifted")
    expect(drift).to_contain_text("100% are above 79")
