"""The links between Classify's sections."""

import pytest
from playwright.sync_api import expect

from tests.e2e.harness import DESKTOP

NAMES = ["Data", "Model", "Results", "Predict", "Take it away"]
SMALL_PHONE = {"width": 360, "height": 640}


def links(visitor, name="Sections"):
    return visitor.page.get_by_role("navigation", name=name).get_by_role("link")


def current(visitor):
    return visitor.page.locator("#sections [aria-current]")


def title(visitor, name):
    return visitor.page.get_by_role("heading", name=name, exact=True, level=2)


@pytest.mark.parametrize("viewport", [DESKTOP, SMALL_PHONE], ids=["mouse", "finger"])
def test_a_link_shows_its_section_and_leaves_the_address_and_back_alone(new_visitor, viewport):
    finger = viewport is SMALL_PHONE
    visitor = new_visitor(viewport=viewport, has_touch=finger).open("view=classify")
    page = visitor.open("view=classify&data=titanic").page
    address, entries = page.url, page.evaluate("history.length")
    expect(links(visitor)).to_have_text(NAMES)
    expect(current(visitor)).to_have_text("Data")
    bar = page.locator("#sections").bounding_box()
    for name in reversed(NAMES):
        link = links(visitor).filter(has_text=name)
        expect(link).to_be_in_viewport(ratio=1)
        link.tap() if finger else link.click()
        expect(current(visitor)).to_have_text(name)
        expect(title(visitor, name)).to_be_in_viewport(ratio=1)
        if name != "Data":
            assert title(visitor, name).bounding_box()["y"] >= bar["y"] + bar["height"]
    assert (page.url, page.evaluate("history.length")) == (address, entries)
    page.go_back()
    expect(links(visitor)).to_have_count(0)


def test_the_mark_follows_the_scrolling(visitor):
    page = visitor.open("view=classify&data=titanic").page
    title(visitor, "How well it predicts").evaluate("title => title.scrollIntoView()")
    expect(current(visitor)).to_have_text("Results")
    page.mouse.wheel(0, 100_000)
    expect(current(visitor)).to_have_text("Take it away")
    page.mouse.wheel(0, -100_000)
    expect(current(visitor)).to_have_text("Data")


def test_the_keyboard_goes_on_from_the_section(visitor):
    page = visitor.open("view=classify&data=titanic").page
    links(visitor).first.focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(title(visitor, "Model")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator(".section-model select").first).to_be_focused()


def test_only_sections_that_exist_have_links(visitor):
    visitor.open("view=classify&data=titanic").go_to("Lab")
    expect(links(visitor)).to_have_count(0)
    expect(links(visitor.go_to("Classify"))).to_have_text(NAMES)
    rows = (f"{i // 2},{i * i % 7},{i % 2}" for i in range(80))
    visitor.open("view=classify&target=case&matched=pair")
    visitor.choose("\n".join(["pair,dose,case", *rows]))
    expect(links(visitor)).to_have_text(["Data", "Model", "Results", "Take it away"])


def test_the_links_follow_a_change_of_language(visitor):
    visitor.open("view=classify&data=titanic")
    visitor.page.get_by_label("Language").select_option("zh")
    links(visitor.ready(), "本页各节").filter(has_text="结果").first.click()
    expect(title(visitor, "结果")).to_be_focused()


def test_undo_covers_no_link_at_any_width(new_visitor):
    visitor = new_visitor(has_touch=True).open("view=classify&data=titanic")
    for width in (832, 833, 960, 961):
        visitor.page.set_viewport_size({"width": width, "height": 400})
        last = links(visitor).last
        last.tap(position={"x": last.bounding_box()["width"] - 2, "y": 16}, timeout=10_000)
        expect(current(visitor)).to_have_text("Take it away")
