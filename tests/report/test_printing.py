"""A printed plot has whole labels that neither overlap nor leave the page."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import lrweb
from lrweb.analysis.effects.ratios import all_odds_ratios
from lrweb.plots.odds_ratios import OddsRatioPlot
from lrweb.plots.path import PathCurves, PathPlot
from lrweb.report.printing.lettering import SIZE
from lrweb.report.svg import plot_svg
from lrweb.widths import label_width
from lrweb.wording import ratio_with_interval
from tests.app.classify.driver import Driver, patients

LONG = "Systolic blood pressure at the baseline visit, as measured by the nurse <&> {}"


def wide_table(n_terms):
    random = np.random.RandomState(0)
    columns = {LONG.format(at): random.normal(size=400) for at in range(n_terms)}
    return lrweb.table_from_columns(columns | {"ill": random.choice(["no", "yes"], 400)})


def forest(n_terms):
    ratios, plot = all_odds_ratios(lrweb.fit(wide_table(n_terms))), OddsRatioPlot()
    plot.update(ratios)
    return ratios, ElementTree.fromstring(plot_svg(plot.on_paper()))


def boxes(svg):
    for text in svg.iter("text"):
        width, x, y = label_width(text.text), float(text.get("x")), float(text.get("y"))
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        yield left, left + width, y - SIZE, y


def test_a_forest_of_thirty_terms_has_each_whole_with_its_numbers_beside_it():
    ratios, svg = forest(30)
    heights = {text.text: float(text.get("y")) for text in svg.iter("text")}
    lettering = " ".join(text.text for text in svg.iter("text"))
    dots = list(svg.iter("circle"))[-30:]
    for each, dot in zip(ratios, dots, strict=True):
        assert each.name in lettering
        numbers = ratio_with_interval(each.ratio.value, each.ratio.low, each.ratio.high)
        assert heights[numbers] == pytest.approx(float(dot.get("cy")) + 4, abs=1)
    placed = list(boxes(svg))
    assert all(left >= 0 and right <= int(svg.get("width")) for left, right, _, _ in placed)
    for a, b in combinations(placed, 2):
        assert a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2]


def test_a_forest_that_leaves_terms_out_says_so_on_its_face():
    _, svg = forest(101)
    assert "These are the 100 clearest of 101 odds ratios." in "".join(svg.itertext())


def test_a_logarithmic_axis_and_a_second_axis_place_their_marks():
    strengths, loss = np.array([1e-3, 1e-2, 1e-1, 1]), np.array([0.6, 0.5, 0.6, 0.7])
    plot = PathPlot()
    plot.update(PathCurves(strengths, 50 * loss[:, None], ("a\x07" * 20,), 0, loss, loss / 100))
    svg = ElementTree.fromstring(plot_svg(plot))
    ticks = {text.text: text for text in svg.iter("text")}
    best = next(svg.iter("circle"))
    assert float(best.get("cx")) == float(ticks["0.01"].get("x"))
    assert float(best.get("cy")) + 4 == pytest.approx(float(ticks["0.50"].get("y")), abs=0.5)
    assert " ".join("a" * 20) in ticks


def test_every_plot_in_classify_downloads_in_both_forms():
    driver = Driver().choose(patients()).unfold("probabilities", "path", "learning")
    actions = re.findall(r'data-action="([^"]*)" data-key="svg"', driver.html)
    assert len(actions) == driver.html.count('data-enlarge="true"') >= 6
    for action in actions:
        driver.act(action, "svg").act(action, "png")
    svgs = [each for each in driver.sent if each["type"] == "download"]
    pngs = [each for each in driver.sent if each["type"] == "picture"]
    assert [each["content"].decode() for each in svgs] == [each["svg"] for each in pngs]
    assert len({each["name"] for each in svgs}) == len(actions)
    assert (svgs[0]["name"], pngs[0]["name"]) == ("lrweb-odds-ratio.svg", "lrweb-odds-ratio.png")
