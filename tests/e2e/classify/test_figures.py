"""A plot as a file for a paper, and a model that is checked on another file."""

import io
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

import lrweb
from lrweb.analysis.saved.writing import model_link
from tests.analysis.saved.test_new_rows import NEW, csv, saved
from tests.e2e.harness import PHONE

_TEXT_OUTSIDE = """(svg) => {
  const edge = svg.getBoundingClientRect();
  return [...svg.querySelectorAll("text")].filter((text) => {
    const { left, right } = text.getBoundingClientRect();
    return left < edge.left || right > edge.right;
  }).map((text) => text.textContent);
}"""


def test_a_dark_page_gives_a_light_svg_and_the_same_as_a_png_of_300_dpi(new_visitor):
    visitor = new_visitor(viewport=PHONE, color_scheme="dark").open("view=classify&data=titanic")
    svg = visitor.plot_menu("Odds ratios").download("SVG, for any size")
    expect(visitor.page.get_by_role("button", name="PNG, 300 dpi")).to_have_count(0)
    png = visitor.plot_menu("Odds ratios").download("PNG, 300 dpi")
    drawing = ElementTree.fromstring(svg.content)
    assert "Odds ratio (95% interval)" in "".join(drawing.itertext())
    Image.open(io.BytesIO(png.content)).verify()
    picture = Image.open(io.BytesIO(png.content))
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert picture.width / 300 == pytest.approx(int(drawing.get("width")) / 96, abs=0.01)
    colours = sorted(picture.convert("RGB").getcolors(10**6), reverse=True)
    assert colours[0][1] == (255, 255, 255)
    assert (0x45, 0x50, 0xC4) in [colour for _, colour in colours[:4]]


def test_long_labels_stay_inside_a_figure_where_there_is_no_arial(visitor, browser):
    name = "systolic blood pressure at the follow-up visit number 12"
    rows = [f"{at % 7},{'yes' if at % 3 else 'no'}" for at in range(60)]
    visitor.open("view=classify&target=y").choose("\n".join([f"{name},y", *rows]))
    svg = visitor.plot_menu("Odds ratios").download("SVG, for any size").text
    assert "systolic blood pressure" in svg
    with browser.new_page() as page:
        page.set_content(f"<style>text {{ font-family: 'DejaVu Sans', Verdana }}</style>{svg}")
        assert page.locator("svg").evaluate(_TEXT_OUTSIDE) == []


def test_a_shared_model_is_scored_and_recalibrated_as_it_is_natively(empty):
    visitor = empty.open(model_link(saved())).choose(csv(NEW), "File to predict")
    visitor.page.get_by_role("button", name="Curves and all scores").click()
    scores = visitor.ready().download("Download scores").json()
    native = lrweb.validate(saved(), csv(NEW)).to_dict(0.5)
    for name in ("auc", "calibration_slope", "calibration_intercept"):
        assert scores[name] == pytest.approx(native[name], rel=1e-6)
    model = visitor.press("Recalibrate the intercept and slope").download("Save model").json()
    assert model["recalibration"]["slope"] == pytest.approx(native["calibration_slope"], rel=1e-6)
    assert visitor.download("Download scores").json()["recalibrated_on_these_rows"]
