"""Every view works for a screen reader, from the keyboard, and on a phone."""

import pytest
from playwright.sync_api import expect

from lrweb.bundle.downloads import npm_package
from tests.e2e.harness import DESKTOP, PHONE

AXE = ("axe-core", "4.14.1", "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745")
VIEWS = ["view=lab", "view=learn&lesson=stochastic", "view=classify", "view=classify&data=titanic"]

_AUDIT = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`))"""
_OVERHANG = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
_FOCUSED = """() => {
  let element = document.activeElement;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  const ringed = (each) => each && getComputedStyle(each).outlineStyle !== "none";
  return {
    name: element.ariaLabel ?? (element.labels?.[0] ?? element).innerText.split("\\n")[0],
    ringed: ringed(element) || ringed(element.closest("label")),
  };
}"""


def tab_to(visitor, name):
    """Press Tab until this control has the focus. Each stop on the way must show it."""
    for _ in range(80):
        visitor.page.keyboard.press("Tab")
        focused = visitor.page.evaluate(_FOCUSED)
        assert focused["ringed"], focused["name"]
        if focused["name"].startswith(name):
            return
    pytest.fail(f"Tab does not reach {name}")


def type_keys(visitor, *keys):
    for key in keys:
        visitor.page.keyboard.press(key)
        visitor.ready()


def test_a_model_can_be_made_changed_and_downloaded_from_the_keyboard(visitor):
    visitor.open("view=classify")
    tab_to(visitor, "Stroke")
    type_keys(visitor, "Enter")
    tab_to(visitor, "Positive class")
    type_keys(visitor, "ArrowUp")
    assert visitor.link["positive"] == ["no"]
    tab_to(visitor, "Columns")
    type_keys(visitor, "Enter")
    tab_to(visitor, "Smoking")
    type_keys(visitor, "Space")
    expect(visitor.page.get_by_role("checkbox", name="Smoking")).to_be_focused()
    tab_to(visitor, "Threshold")
    type_keys(visitor, "ArrowLeft")
    tab_to(visitor, "Download results")
    with visitor.page.expect_download():
        type_keys(visitor, "Enter")
    assert (visitor.link["omit"], visitor.link["threshold"]) == (["Smoking"], ["0.49"])


def test_the_lab_can_be_steered_from_the_keyboard(visitor):
    visitor.open("view=lab").page.get_by_role("button", name="Copy link").focus()
    tab_to(visitor, "Polynomial degree")
    type_keys(visitor, "ArrowRight")
    assert visitor.link["degree"] == ["2"]


@pytest.mark.parametrize("link", VIEWS)
def test_axe_finds_nothing_serious_and_a_phone_needs_no_sideways_scroll(visitor, link):
    page = visitor.open(link).page
    page.evaluate((npm_package(*AXE) / "axe.min.js").read_text(encoding="utf-8"))
    visitor.open_every_fold()
    faults = []
    for viewport, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        visitor.ready()
        faults += page.evaluate(_AUDIT)
        if overhang := page.evaluate(_OVERHANG):
            faults.append(f"{overhang} px too wide at {viewport['width']} px")
    assert faults == []
