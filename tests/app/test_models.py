"""The short cuts through Bokeh's models give what Bokeh's own ways do."""

from bokeh.core.serialization import Serializer

from lrweb.app.transport.models import adapt_models
from lrweb.plots.odds_ratios import OddsRatioPlot


def test_a_plot_is_searched_and_serialised_as_bokeh_would(monkeypatch):
    plot = OddsRatioPlot()
    plot.name_ticks({0.0: "one"})
    plot.figure.extra_x_ranges["inside a default"] = plot.figure.y_range.clone()
    expected = plot.figure.references(), Serializer().encode(plot.figure)
    adapt_models(monkeypatch.setattr)
    assert (plot.figure.references(), Serializer().encode(plot.figure)) == expected


def test_each_model_still_has_lists_of_its_own(monkeypatch):
    adapt_models(monkeypatch.setattr)
    first, second = OddsRatioPlot().figure, OddsRatioPlot().figure
    first.css_classes.append("marked")
    assert (first.css_classes, second.css_classes) == (["marked"], [])
