import numpy as np
import pytest
from bokeh.document import Document
from bokeh.models import Line, PlainText, Scatter

from lrweb.plots.base import Plot, span
from lrweb.plots.contours import Contours
from lrweb.plots.layer import Layer
from lrweb.plots.theme import DARK, LIGHT, run_styles, series_style
from lrweb.settings.lab_optimizers import OPTIMIZER_CHOICES


def test_a_layer_sends_only_the_columns_that_changed():
    layer, sent, document = Layer("x", "ys"), [], Document()
    document.add_root(layer.source)
    layer.show(x=np.arange(2.0), ys=[np.ones(2), np.ones(3)])
    document.on_change(sent.append)
    layer.show(x=np.arange(2.0), ys=[np.ones(2), np.ones(3)])
    layer.show(x=np.arange(2.0), ys=[np.ones(2), np.ones(4)])
    assert [event.cols for event in sent] == [["ys"]]


def test_a_layer_has_the_columns_that_its_glyph_reads_before_anything_is_shown():
    layer = Plot().add(Scatter, y="p", size="size", marker="square", fill_color="ink")
    assert layer.source.data == {"x": [], "p": [], "size": []}


def test_axis_labels_stay_plain_text():
    plot = Plot("$$x$$")
    plot.label("$$y$$", r"\(z\)")
    labels = [axis.axis_label for axis in plot.figure.axis]
    assert [(type(each), each.text) for each in labels] == [
        (PlainText, "$$y$$"),
        (PlainText, r"\(z\)"),
    ]


def test_plots_follow_dark_mode_whenever_they_were_built():
    early = Plot()
    line = early.draw(Layer(), Line, line_color="ink").glyph
    Plot.set_dark(True)
    try:
        assert (line.line_color, Plot().figure.background_fill_color) == (
            DARK["ink"],
            DARK["paper"],
        )
    finally:
        Plot.set_dark(False)
    assert line.line_color == LIGHT["ink"]


@pytest.mark.parametrize("values", [[], [np.nan], [0], [3, 3], [1e300, -np.inf]])
def test_a_range_is_never_empty(values):
    low, high = span(values)
    assert -np.inf < low < high < np.inf


def test_an_optimiser_keeps_its_colour_and_no_two_racers_share_one():
    featured = [name for name, each in OPTIMIZER_CHOICES.items() if each.featured]
    assert run_styles(featured) == [run_styles([name])[0] for name in featured]
    assert len({style.colour for style in run_styles(["gd"] * 4 + ["newton", "cd"])}) == 6


def test_a_region_with_holes_and_parts_has_its_true_area():
    grid = np.linspace(-6, 6, 241)
    x, y = np.meshgrid(grid, grid)
    two_rings = Contours(grid, grid, np.hypot(abs(x) - 3, y)).between(1, 2)
    x, y = two_rings.T
    area = abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
    assert area == pytest.approx(2 * np.pi * (2**2 - 1**2), rel=1e-3)


def test_long_names_that_begin_alike_are_still_told_apart():
    names = [f"Neighbourhood of residence={side}" for side in ("North", "South")]
    names += ["Years at the present address", "Age"]
    cut = ["Neighbour…ence=North", "Neighbour…ence=South", "Years at the presen…", "Age"]
    plot = Plot()
    plot.key({name: series_style(at) for at, name in enumerate(names)}, longest=20)
    plot.name_ticks(y=dict(enumerate(names)), longest=20)
    assert plot.figure.renderers[-1].data_source.data["label"] == cut
    assert [each.text for each in plot.figure.yaxis[0].major_label_overrides.values()] == cut
