"""Writing an update rule on a phone."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from lrweb.settings.lab_optimizers import USUAL_RULE
from tests.e2e.harness import PHONE, Visitor


def test_a_rule_is_typed_mended_shared_and_undone(browser, host):
    visitor = Visitor.arrive(browser, host, viewport=PHONE, has_touch=True)
    page = visitor.open().page
    box, mark = page.get_by_role("textbox", name="Update rule"), page.locator(".rule-mistake mark")
    chip = page.get_by_role("group", name="More optimisers").get_by_text("Your rule")

    def linked():
        visitor.ready()
        return parse_qs(urlsplit(page.url).fragment).get("rule", [USUAL_RULE])[0]

    visitor.press("Controls").press("More optimisers")
    expect(chip).to_be_in_viewport()
    chip.tap()
    expect(box).to_be_in_viewport(ratio=1)
    box.tap()
    expect(box).to_have_attribute("autocapitalize", "off")
    page.keyboard.press("Control+Home")
    page.keyboard.press("End")
    for key in " / lr":  # the page answers each one, and the caret stays in the first line
        page.keyboard.type(key)
        visitor.ready()
    expect(mark).to_have_text("lr")
    expect(mark).to_be_in_viewport()
    assert linked().replace(" \n", "\n") == USUAL_RULE
    for key in ("Backspace", "Backspace", "2", "0"):
        page.keyboard.press(key)
        visitor.ready()
    edited = USUAL_RULE.replace("g\n", "g / 20\n")
    expect(mark).to_have_count(0)
    assert box.input_value() == edited
    assert linked() == edited

    visitor.press("Undo")
    expect(box).to_have_value(USUAL_RULE)
    visitor.press("Redo")
    expect(box).to_have_value(edited)

    box.fill("w = w - g")
    for _ in range(2):
        chip.tap()
        visitor.ready()
    expect(box).to_have_value("w = w - g")

    visitor.open("optimizer=custom&rule=</textarea><img src=x onerror=alert(1)>")
    expect(box).to_have_value("</textarea><img src=x onerror=alert(1)>")
    visitor.assert_no_faults()
    visitor.leave()
