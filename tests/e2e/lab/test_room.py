"""The layout follows the room there is: a frame, a phone either way up, or a projector."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.harness import PHONE
from tests.e2e.pointers import frame

MANUAL = Path(__file__).parents[3] / "docs" / "links.md"
FRAMES = [(1100, 560), (800, 600), (700, 560), (640, 360), (480, 640), (480, 360)]
RACE = "view=lab&optimizer=gd&optimizer=momentum&optimizer=newton"

# The controls are a list that is longer than any window.
_SCROLLERS = """() => [...Bokeh.index.all_views()].map(({ el }) => el)
  .filter((el) => el?.matches(":not(.lab-controls)"))
  .filter((el) => /auto|scroll/.test(getComputedStyle(el).overflow))
  .concat(document.documentElement)
  .filter((el) => el.scrollHeight > el.clientHeight + 1 || el.scrollWidth > el.clientWidth + 1)
  .map((el) => el.className || el.localName)"""
# For each plot on show: is all of it uncovered, and painted for the box that it has?
_PLOTS = """() => [...Bokeh.index.all_views()]
  .filter(({ frame, model, el }) => frame && model.type === "Figure" && el.offsetWidth)
  .map(({ el, canvas_view, frame, axis_views }) => {
    const { left, right, top, bottom, height } = el.getBoundingClientRect();
    const uncovered = [[left + 2, top + 2], [right - 2, bottom - 2]]
      .every((corner) => el.getRootNode().elementFromPoint(...corner) === el);
    const fitted = Math.abs(canvas_view.bbox.height - height) <= 1
      && !axis_views.some(({ layout }) => layout.has_size_changed());
    return { uncovered, fitted, height: frame.bbox.height };
  })"""

# The sizes with which the data plot's glyphs are painted.
_SIZES = """(plot) => [...Bokeh.index.all_views()]
  .filter(({ glyph }) => glyph?.data_size)
  .filter(({ parent }) => parent.model.name === (plot ?? "boundary plot"))
  .filter(({ parent }) => parent.el.offsetWidth)
  .flatMap(({ glyph }) => ["size", "line_width", "text_font_size"]
    .filter((name) => glyph[name]).map((name) => [name, parseFloat(glyph[name].get(0))]))"""


def plots(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate(_PLOTS)


def assert_plots_in_view(page, least_height):
    shown = plots(page)
    assert shown
    for plot in shown:
        assert plot["uncovered"], shown
        assert plot["fitted"], shown
        assert plot["height"] >= least_height, shown


def assert_within(locator, width, height):
    for box in (each.bounding_box() for each in locator.all()):
        assert 0 <= box["x"] <= width - box["width"]
        assert 0 <= box["y"] <= height - box["height"]


def test_an_embed_fits_any_frame_with_no_scrolling(new_tab, host):
    (embed,) = re.findall(r"<iframe.*?</iframe>", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    embed = embed.replace("https://example.org/lrweb/", host.url)
    course = f'<link rel="icon" href="icon.svg"><body style="margin: 0">{embed}'
    host.overrides["/course.html"] = lambda handler: handler.answer(course.encode(), "text/html")
    page = new_tab().page
    page.goto(f"{host.url}course.html")
    lab = page.frames[1]
    for link in (None, f"{RACE}&hide=bar", "view=lab"):
        if link:
            lab.evaluate("link => (location.hash = link)", link)
            expect(lab.locator(".status .run")).to_have_count(link.count("optimizer") or 1)
        lab.locator("html[data-state=ready]").wait_for()
        for width, height in FRAMES:
            size = f"border: 0; width: {width}px; height: {height}px"
            page.locator("iframe").evaluate("(frame, size) => (frame.style = size)", size)
            while lab.evaluate("[innerWidth, innerHeight]") != [width, height]:
                page.wait_for_timeout(20)
            assert_plots_in_view(lab, least_height=90)
            assert lab.evaluate(_SCROLLERS) == [], (link, width, height)
            assert_within(lab.locator(".lab-main").get_by_role("button"), width, height)
    expect(lab.locator(".chart:visible")).to_have_count(1)
    lab.get_by_role("button", name="Sigmoid", exact=True).click()
    expect(lab.get_by_role("button", name="Sigmoid: options")).to_be_visible()


@pytest.fixture
def page(visitor):
    yield visitor.page
    unfolded = visitor.page.get_by_role("button", name="Controls", expanded=True)
    if unfolded.count():
        unfolded.click()


@pytest.mark.parametrize(("width", "height"), [(390, 844), (360, 640), (844, 390), (640, 360)])
def test_on_a_phone_the_controls_fold_and_never_cover_the_plot(visitor, page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    noise = visitor.open("view=lab").page.get_by_role("slider", name="Noise")
    expect(noise).to_be_hidden()
    assert plots(page)[0]["uncovered"]
    visitor.press("Controls")
    expect(noise).to_be_visible()
    assert_plots_in_view(page, least_height=90)
    assert_within(page.locator(".lab-main").get_by_role("button"), width, height)
    visitor.press("Controls")
    expect(noise).to_be_hidden()


@pytest.mark.parametrize("student", ["", "&student=Bo"])
def test_a_task_and_the_controls_leave_a_small_phone_room_for_the_plot(visitor, page, student):
    page.set_viewport_size({"width": 360, "height": 640})
    visitor.open(f"data=circles&task=Bend it&goal=accuracy>=0.9&personal=true{student}")
    assert_plots_in_view(visitor.press("Controls").page, least_height=90)
    expect(visitor.open("view=lab").page.locator("#lab .equation")).to_be_visible()


def test_play_stays_at_hand_beside_the_last_plot_of_a_phone(visitor, page):
    page.set_viewport_size(PHONE)
    visitor.open("view=lab").page.locator(".chart").last.scroll_into_view_if_needed()
    assert plots(page)[-1]["uncovered"]
    assert_within(page.get_by_role("button", name="Play"), **PHONE)


def test_the_plot_in_view_stays_in_view_as_the_controls_open_and_close(visitor, page):
    page.set_viewport_size(PHONE)
    visitor.open("view=lab").page.locator(".chart").nth(2).evaluate(
        "chart => chart.scrollIntoView({ block: 'center' })"
    )
    sigmoid = page.get_by_role("button", name="Sigmoid: options")
    visitor.press("Controls")
    expect(sigmoid).to_be_in_viewport()
    assert page.evaluate("scrollY") == 0
    visitor.press("Surface").press("Controls")
    assert plots(page)[1]["uncovered"]
    assert page.evaluate("scrollY") > 0
    page.evaluate("scrollTo(0, 0)")


def test_a_caption_that_is_cut_short_unfolds_when_pressed(visitor, page):
    page.set_viewport_size({"width": 360, "height": 640})
    caption = visitor.open("view=learn&lesson=score").page.locator("#learn .caption:visible")
    is_cut = "caption => caption.scrollWidth > caption.clientWidth"
    assert caption.evaluate(is_cut)
    caption.click()
    assert not caption.evaluate(is_cut)
    expect(caption).to_be_in_viewport(ratio=1)


def test_an_enlarged_plot_has_larger_marks_lines_and_key_until_it_is_closed(visitor, page):
    small = visitor.open("view=lab").page.evaluate(_SIZES)
    assert {name for name, _ in small} == {"size", "line_width", "text_font_size"}
    large = visitor.plot_menu("Decision boundary").press("Enlarge").page.evaluate(_SIZES)
    assert large == [[name, 1.5 * size] for name, size in small]
    assert visitor.press("Close").page.evaluate(_SIZES) == small


def test_a_plot_that_goes_into_relief_while_enlarged_is_magnified_too(visitor, page):
    visitor.open("view=lab&hide=sigmoid").plot_menu("Loss surface").press("Enlarge")
    visitor.plot_menu("Loss surface").press("3D")
    large = page.evaluate(_SIZES, "surface relief plot")
    small = visitor.press("Close").page.evaluate(_SIZES, "surface relief plot")
    assert "text_font_size" in dict(small)
    assert large == [[name, 1.5 * size] for name, size in small]


def test_the_tools_for_six_classes_stay_within_a_phone(visitor, page):
    page.set_viewport_size(PHONE)
    visitor.open("view=lab&data=low-rank").page.evaluate("scrollTo(0, 0)")
    buttons = page.locator(".chart-head").first.get_by_role("button")
    expect(buttons).to_have_count(6 + 4)
    assert_within(buttons, **PHONE)


def test_plots_shrink_with_their_axis_titles_when_the_status_wraps(visitor, page):
    page.set_viewport_size({"width": 1280, "height": 800})
    heights = {plots(visitor.open("view=lab&noise=0.5").page)[2]["height"]}
    for name in ("Momentum", "Newton", "Adam", "L-BFGS"):
        page.get_by_role("checkbox", name=name, exact=True).check(force=True)
        assert_plots_in_view(visitor.ready().page, least_height=100)
        heights.add(plots(page)[2]["height"])
    assert len(heights) > 1


def test_an_enlarged_plot_can_be_played_and_is_left_by_escape(visitor, page):
    before = frame(visitor.open("view=lab"), "surface")
    visitor.plot_menu("Loss surface").press("Enlarge")
    assert [plot["height"] > 500 for plot in plots(page) if plot["uncovered"]] == [True]
    expect(page.get_by_role("slider", name="Noise")).to_be_hidden()
    assert visitor.press("Reset").link["step"] == ["0"]
    page.keyboard.press("Escape")
    assert_plots_in_view(page, least_height=100)
    assert frame(visitor.open("view=lab"), "surface")["corners"] == before["corners"]


@pytest.mark.parametrize("link", ["view=learn&lesson=gradient", "view=classify&data=titanic"])
def test_any_plot_fills_the_window_until_it_is_closed(visitor, page, link):
    menu = visitor.open(link).page.get_by_role("button", name=": options").first
    menu.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    menu.click()
    visitor.press("Enlarge")
    (plot,) = (plot for plot in plots(page) if plot["uncovered"])
    assert plot["height"] > 350
    assert plot["fitted"]
    expect(page.get_by_role("button", name="Close")).to_be_focused()
    visitor.press("Close")
    expect(menu).to_be_focused()
    assert page.evaluate("scrollY") == place


def test_a_link_that_takes_an_enlarged_plot_away_brings_the_page_back(visitor, page):
    visitor.open("view=lab").plot_menu("Sigmoid").press("Enlarge").open("view=lab&hide=sigmoid")
    expect(page.get_by_role("heading", level=1)).to_have_count(1)
    expect(page.get_by_role("slider", name="Noise")).to_be_visible()


def test_a_menu_stays_open_and_on_screen_while_its_options_are_changed(visitor, page):
    page.set_viewport_size({"width": 360, "height": 640})
    visitor.open("view=lab").plot_menu("Loss surface")
    for axis in ("Across", "Up"):
        menu = page.get_by_role("combobox", name=axis)
        menu.focus()
        menu.select_option(index=1)
        visitor.ready()
        expect(menu).to_be_focused()
        expect(page.locator(":popover-open")).to_be_in_viewport(ratio=1)
    assert "plane" in visitor.link
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Loss surface: options")).to_be_focused()
