"""On a small phone, nothing that matters is cut short or lies off to the side."""

from pathlib import Path

import pytest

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
