"""Bokeh's models as the elements that Bokeh makes of them, so that the same style sheets apply."""

from pathlib import Path
from typing import Any

from bokeh import models
from bokeh.models.widgets import inputs, markups, sliders
from markupsafe import Markup

from lrweb.app.still.plot import stretching_plot, tone_styles
from lrweb.markup import Content, join, tag


def still_of(root: Any) -> str:
    """Its own styles, then the view. Give it a view in light colours."""
    styles = Path(__file__).with_name("still.css").read_text("utf-8") + tone_styles()
    return str(join(tag("style", Markup(styles)), _element(root)))


def _element(model: Any) -> Content:
    """A template stands for a shadow root."""
    if not model.visible:
        return None
    kind, content = _inside(model)
    styles = ";".join(f"{name}:{value}" for name, value in dict(model.styles).items())
    classes = " ".join([f"still-{kind}", *model.css_classes])
    return tag("div", tag("template", content), class_=classes, style=styles or None)


def _inside(model: Any) -> tuple[str, Content]:
    match model:
        case models.Column():
            return "box", map(_element, model.children)
        case markups.Markup():
            return "pane", tag("div", Markup(model.text))
        case models.Plot():
            return "plot bk-Figure", stretching_plot(model)
        case sliders.Slider():
            return "widget", tag("div", _slider(model), class_="bk-input-group")
        case inputs.Select():
            return "widget", tag("div", _menu(model), class_="bk-input-group")
    raise NotImplementedError(f"{type(model).__name__} has no still")


def _slider(slider: Any) -> Content:
    name, _, words = slider.title.partition("\n")
    start, end, value = slider.start, slider.end, slider.value
    stops = {"min": start, "max": end, "step": slider.step, "value": value}
    filled = f"--share:{(value - start) / (end - start):.4f}"
    track = tag("input", type="range", **stops, style=filled, aria_label=name, aria_valuetext=words)
    looks = {"class_": "bk-slider-value", "style": f"--letters:{len(words)}"}
    field = tag("input", type="text", value=words, aria_label=name, **looks)
    return track, tag("div", name, field, class_="bk-slider-title")


def _menu(menu: Any) -> Content:
    def options(pairs: Any) -> Content:
        return (tag("option", x, value=value, selected=value == menu.value) for value, x in pairs)

    groups = (tag("optgroup", options(pairs), label=name) for name, pairs in menu.options.items())
    label = tag("label", menu.title, for_="input")
    return label, tag("select", groups, id="input", class_="bk-input")
