"""Surveys and offsets in the browser."""

from playwright.sync_api import expect

from tests.r_answers.design.cases import CASES, answers, check


def test_the_browser_fits_surveys_and_offsets_as_r_does(browser_python):
    def run(content, link, wanted):
        return browser_python.call(answers, browser_python.put(content), link, wanted)

    for case in CASES.values():
        check(case, run)


def test_the_survey_opens_with_its_design_and_strata_can_be_taken_off(visitor):
    visitor.open("view=classify&data=nhanes")
    assert visitor.download("Download results").json()["degrees_of_freedom"] == 9
    visitor.page.get_by_text("More options").click()
    visitor.ready()
    strata = visitor.page.get_by_role("combobox", name="Strata")
    expect(strata).to_be_visible()
    strata.select_option(label="(none)")
    visitor.ready()
    assert "survey_weights" in visitor.link and "survey_strata" not in visitor.link
