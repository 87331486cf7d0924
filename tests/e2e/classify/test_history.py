"""Undo, Redo and questions in Classify, by button and by key."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.app.classify.driver import patients
from tests.app.classify.tables import CODEBOOK, GROUPED, OTHER, coded, without_outcome
from tests.e2e.harness import PHONE


def ratios(visitor):
    return visitor.page.get_by_role("region", name="The odds that").first


def keys(visitor, chord):
    visitor.page.keyboard.press(chord)
    return visitor.ready()


def test_the_buttons_walk_back_through_files_and_settings_and_forth_again(new_tab):
    visitor = new_tab().open("view=classify")
    page, undo = visitor.page, visitor.page.get_by_role("button", name="Undo", exact=True)
    expect(undo).to_be_disabled()
    first = ratios(visitor.choose(patients(), name="first.csv")).inner_text()
    page.get_by_label("Positive class").select_option("no")
    flipped = ratios(visitor.ready()).inner_text()
    visitor.choose(OTHER, name="second.csv").press("Close").press("Undo")
    expect(page.get_by_role("heading", name="second.csv")).to_be_visible()
    assert (ratios(visitor.press("Undo")).inner_text(), visitor.link["positive"]) == (
        flipped,
        ["no"],
    )
    assert ratios(visitor.press("Undo")).inner_text() == first != flipped
    expect(page.get_by_label("Positive class")).to_have_value("yes")
    expect(visitor.press("Undo").page.get_by_text("Predict a column")).to_be_visible()
    expect(undo).to_be_disabled()
    assert ratios(visitor.press("Redo").press("Redo")).inner_text() == flipped
    # The buttons lie over the top bar, and must leave the rest of it free.
    assert "positive=no" in visitor.copied()
    assert visitor.go_to("Lab").link["view"] == ["lab"]


def test_on_a_phone_the_buttons_stand_in_the_top_bar_and_cover_nothing(new_visitor):
    page = new_visitor(viewport=PHONE, has_touch=True).open("view=classify").choose(patients()).page
    row = [
        page.locator("#top-bar").get_by_role("link", name="Classify"),
        *(page.get_by_role("button", name=name, exact=True) for name in ("Undo", "Redo")),
        page.locator("#copy-link"),
    ]
    for width in (360, 390, 470, 580):
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        boxes, bar = [each.bounding_box() for each in row], page.locator("#top-bar").bounding_box()
        assert all(box["y"] + box["height"] <= bar["height"] for box in boxes), width
        assert all(a["x"] + a["width"] <= b["x"] for a, b in pairwise(boxes)), width


def test_the_buttons_keep_clear_of_copy_link_however_long_its_words(new_tab):
    page = new_tab().open("view=classify").page
    copy, redo = page.locator("#copy-link"), page.get_by_role("button", name="Redo", exact=True)
    for words in ("Link", "Verknüpfung in die Zwischenablage kopieren"):
        copy.evaluate("(button, words) => { button.textContent = words }", words)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        box = redo.bounding_box()
        assert 0 < copy.bounding_box()["x"] - box["x"] - box["width"] < 20


@pytest.mark.parametrize(
    ("undo", "redo"),
    [("Control+z", "Control+Shift+Z"), ("Meta+z", "Meta+Shift+Z"), ("Control+z", "Control+y")],
)
def test_the_keys_undo_and_redo(empty, undo, redo):
    empty.choose(patients()).page.get_by_label("Positive class").select_option("no")
    assert "positive" not in keys(empty.ready(), undo).link
    expect(empty.page.locator("#toast")).to_contain_text("Undid the change to Positive class")
    assert keys(empty, redo).link["positive"] == ["no"]


def test_a_text_field_and_another_view_keep_the_keys_to_themselves(empty):
    page = empty.choose(patients()).page
    page.get_by_label("Positive class").select_option("no")
    opener = empty.ready().page.get_by_role("button", name="How it was read")
    opener.click()
    field = empty.ready().page.get_by_label("this value means blank")
    field.press_sequentially("99")
    assert keys(empty, "Control+z").link["positive"] == ["no"]
    assert field.input_value() != "99"
    field.clear()
    opener.click()
    assert keys(empty.go_to("Lab"), "Control+z").go_to("Classify").link["positive"] == ["no"]


def test_a_drag_of_the_threshold_is_one_step(empty):
    page = empty.choose(patients()).page
    handle = page.get_by_role("slider", name="Threshold")
    handle.hover()
    place = handle.bounding_box()
    page.mouse.down()
    for shift in (30, 60, 90):
        page.mouse.move(place["x"] + shift, place["y"] + 5)
        empty.ready()
    page.mouse.up()
    assert float(empty.ready().link["threshold"][0]) > 0.6
    assert "threshold" not in empty.press("Undo").link


def test_a_question_is_ready_without_a_result_and_its_answer_can_be_changed(empty):
    page = empty.choose(coded()).page
    question = page.locator("#classify").get_by_role("alert")
    expect(question).to_contain_text('"years" is 999')
    expect(ratios(empty)).to_be_hidden()
    assert (empty.state, empty.alert) == ("ready", "")
    assert empty.press("Read 999 as blank").link["blank.years"] == ["999"]
    assert empty.download("Download results").json()["rows_used"] == 183
    page.get_by_text("Your answers").click()
    assert "blank.years" not in empty.press("Keep 999").link
    assert empty.download("Download results").json()["rows_used"] == 200
    empty.press("Undo").press("Undo")
    expect(question).to_be_in_viewport()
    expect(ratios(empty)).to_be_hidden()


def test_counts_out_of_trials_are_set_up_with_a_menu_and_a_click(empty):
    empty.choose(GROUPED).page.get_by_label("Outcome").first.select_option("cases")
    link = empty.ready().press("n").link
    assert (link["target"], link["trials"]) == (["cases"], ["n"])
    expect(ratios(empty)).to_contain_text("dose")


def test_on_a_phone_a_file_that_is_not_the_study_comes_into_sight_and_replaces_nothing(empty):
    visitor = empty.resize(PHONE).choose(patients())
    page, before = visitor.page, ratios(visitor).inner_text()
    page.get_by_role("button", name="Save model").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Undo", exact=True)).to_be_in_viewport()
    visitor.choose(CODEBOOK, name="codebook.csv")
    expect(page.get_by_text('"codebook.csv" has not replaced')).to_be_in_viewport()
    visitor.choose(without_outcome(patients(30)), name="june.csv").press("Predict its rows")
    expect(page.get_by_text("30 rows predicted")).to_be_in_viewport()
    assert ratios(visitor).inner_text() == before
