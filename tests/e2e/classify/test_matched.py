"""Matched sets in the browser."""

from playwright.sync_api import expect

from tests.r_answers.matched.test_matched import (
    CASES,
    assert_as_clogit,
    content_of,
    matched_answers,
)


def test_the_browser_gives_the_answers_of_clogit(browser_python):
    for case in CASES.values():
        path = browser_python.put(content_of(case["table"]))
        assert_as_clogit(browser_python.call(matched_answers, path, case["link"]), case)


def test_infert_is_offered_its_sets_and_then_has_nothing_to_predict(new_tab):
    visitor = new_tab().open("view=classify&target=case")
    visitor.choose(content_of("infert"))
    visitor.press('Compare within the sets of "stratum"')
    results = visitor.download("Download results").json()
    assert round(results["odds_ratios"]["spontaneous"], 2) == 7.29
    assert "matched=stratum" in visitor.page.url
    expect(visitor.page.get_by_text("Predict", exact=True).filter(visible=True)).to_have_count(0)
