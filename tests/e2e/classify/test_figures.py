"""A plot as a file for a paper."""

import io
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.e2e.harness import PHONE


def test_a_dark_page_gives_a_light_svg_and_the_same_as_a_png_of_300_dpi(new_visitor):
    visitor = new_visitor(viewport=PHONE, color_scheme="dark").open("view=classify&data=titanic")
    svg = visitor.press("Download Odds ratios").download("SVG, for any size")
    expect(visitor.page.get_by_role("button", name="PNG, 300 dpi")).to_have_count(0)
    png = visitor.press("Download Odds ratios").download("PNG, 300 dpi")
    drawing = ElementTree.fromstring(svg.content)
    assert "Odds ratio (95% interval)" in "".join(drawing.itertext())
    Image.open(io.BytesIO(png.content)).verify()
    picture = Image.open(io.BytesIO(png.content))
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert picture.width / 300 == pytest.approx(int(drawing.get("width")) / 96, abs=0.01)
    colours = sorted(picture.convert("RGB").getcolors(10**6), reverse=True)
    assert colours[0][1] == (255, 255, 255)
    assert (0x45, 0x50, 0xC4) in [colour for _, colour in colours[:4]]
