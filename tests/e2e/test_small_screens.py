"""On a small phone, nothing that matters is cut short or lies off to the side."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.tables import patients

CUT_SHORT = (Path(__file__).parent / "cut_short.js").read_text(encoding="utf-8")


@pytest.fixture
def phone(visitor):
    return visitor.resize({"width": 360, "height": 640})


@pytest.mark.parametrize(
    "link",
    ["data=stroke&tab=precision-recall", "view=learn&lesson=score", "view=classify&data=titanic"],
)
def test_tabs_and_menus_show_their_whole_words(phone, link):
    assert phone.open(link).open_every_fold().page.evaluate(CUT_SHORT) == []


@pytest.mark.parametrize("tab", ["Risks", "Coefficients", "Odds ratios"])
def test_the_estimates_need_no_sideways_scrolling(phone, tab):
    table = patients().replace("zq_dose", "systolic_blood_pressure_at_first_visit")
    page = phone.open("view=classify&target=zq_relapse").choose(table).press(tab).page
    estimates = page.locator(".section-results .tabs .scrolling:visible").first
    assert "systolic_blood" in estimates.inner_text()
    assert estimates.evaluate("box => box.scrollWidth - box.clientWidth") == 0


def test_an_interval_has_one_line_and_a_wide_table_keeps_its_names_in_sight(phone):
    page = phone.open("view=classify&data=titanic").press("Odds ratios").page
    lines = """cell => {
      const range = document.createRange();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }"""
    assert page.get_by_role("cell", name="0.942 to 0.973", exact=True).evaluate(lines) == 1
    paper = phone.unfold("Table for a paper").page.get_by_role("region", name="crude and adjusted")
    paper.get_by_role("cell", name="14.0 (9.03 to 21.6)").scroll_into_view_if_needed()
    assert paper.evaluate("box => box.scrollLeft") > 100
    expect(paper.get_by_role("rowheader", name="female")).to_be_in_viewport(ratio=0.99)
