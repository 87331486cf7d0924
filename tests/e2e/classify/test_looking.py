"""Paging through a table, its columns' pictures, and an analysis saved and opened elsewhere."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.app.classify.driver import patients
from tests.e2e.harness import DESKTOP, PHONE

STORED = Path(__file__).parents[2] / "stored" / "analysis-v1.lrweb"
HOSTILE = "<img src=x onerror=alert(1)>"


def test_a_saved_analysis_opens_in_another_browser_with_its_results_and_pin(empty, new_visitor):
    def compared(visitor):
        return visitor.page.get_by_role("row").filter(has_text="AIC").all_inner_texts()

    def open_comparison(visitor):
        return visitor.unfold("More analyses").unfold("Compare with another model")

    first = empty.open("view=classify&filter=age>45").choose(patients(), name="wards.csv")
    open_comparison(first).press("Pin this model")
    first.page.get_by_role("button", name="Columns Using").click()
    first.page.get_by_role("checkbox", name="ward").uncheck()
    file = first.ready().unfold("More downloads").download("Save analysis")
    expect(first.page.locator("#toast")).to_contain_text("holds your whole table")
    second = new_visitor(viewport=PHONE).open("view=classify").choose(file.content, name=file.name)
    expect(second.page.get_by_role("heading", name="wards.csv")).to_be_visible()
    assert second.download("Download results").json() == first.download("Download results").json()
    assert compared(open_comparison(second)) == compared(first) != []
    second.choose(file.content[:-40], name=file.name)
    assert "cut short" in second.alert
    expect(second.press("Undo").page.get_by_text("Predict a column")).to_be_visible()


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_pages_and_pictures_work_by_keyboard_and_keep_cells_as_text(new_tab, viewport):
    visitor = new_tab(viewport=viewport).open("view=classify")
    page = visitor.choose(patients().replace("west", HOSTILE)).page
    table = visitor.press("All rows").page.get_by_role("region", name="The table")
    page.get_by_role("button", name="Last rows").press("Enter")
    expect(table.get_by_role("rowheader").last).to_have_text("201")
    expect(page.get_by_role("button", name="Last rows")).to_be_focused()
    page.get_by_label("Go to row").fill("100")
    page.keyboard.press("Enter")
    expect(table.get_by_role("rowheader").first).to_have_text("100")
    expect(table.get_by_role("cell", name=HOSTILE).first).to_have_text(HOSTILE)
    page.get_by_role("button", name="Columns Using").click()
    columns = page.get_by_role("region", name="Columns", exact=True)
    expect(columns.get_by_role("img", name=HOSTILE)).to_contain_text(HOSTILE)
    assert columns.evaluate("box => box.scrollWidth <= box.clientWidth")
    assert page.locator("img[src=x]").count() == 0


def test_a_crash_keeps_what_was_changed_since_the_analysis_was_opened(empty):
    visitor = empty.choose(STORED)
    visitor.page.get_by_label("Positive class").select_option("no")
    before = visitor.ready().download("Download results").json()
    visitor.page.workers[0].evaluate("close()")
    expect(visitor.page.locator("#alert")).to_contain_text("started again")
    assert visitor.ready().download("Download results").json() == before
