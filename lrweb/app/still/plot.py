"""SVG that fills a box of any size, with its frame and ticks where BokehJS has them."""

import math
from collections.abc import Iterator
from itertools import groupby, product
from typing import Any

import numpy as np
from bokeh.core.enums import RenderLevel
from bokeh.models import FixedTicker
from markupsafe import Markup

from lrweb.markup import Content, tag
from lrweb.plots.theme import DARK, LIGHT
from lrweb.report.printing.glyphs import kind_of, shapes
from lrweb.report.printing.scales import Ruler, rulers
from lrweb.wording import short

Ticks = tuple[list[float], list[float]]
_UNITS = 1000
_ASPECTS = np.geomspace(0.25, 8, 300).round(3).tolist()
"""The widths over heights of a frame for which ticks are chosen."""
_DESIRED_TICKS = 6


def tone_styles() -> str:
    """CSS that gives the plots' tones, and turns the light ones of the SVG dark with the page."""
    light, dark = (f".frame{{--rule:{x['rule']};--grid:{x['grid']}}}" for x in (LIGHT, DARK))
    for tone, paint in product(LIGHT, ("fill", "stroke")):
        dark += f'[{paint}="{LIGHT[tone]}"]{{{paint}:{DARK[tone]}}}'
    return f"{light}@media (prefers-color-scheme: dark){{{dark}}}"


def stretching_plot(figure: Any) -> Content:
    """Marks lie in the `window`, which is the frame or, where the scales match, its middle."""
    xs, ys = rulers(figure, None)
    x, y = xs["default"], ys["default"]
    inside: list[Content] = []
    over: list[Content] = []
    for each in sorted(figure.renderers, key=lambda each: list(RenderLevel).index(each.level)):
        layer = _layer(each, xs[each.x_range_name], ys[each.y_range_name]) if each.visible else None
        (over if each.level == "annotation" else inside).append(layer)
    choices = []
    for index, (least_aspect, ticks) in enumerate(_tick_sets(figure)):
        name = f"set-{index}"
        inside.insert(0, tag("div", _grid(figure, x, y, ticks), class_=f"ticks {name}"))
        over.append(tag("div", _labels(figure, x, y, ticks), class_=f"ticks {name}"))
        shown = f".ticks{{display:none}}.{name}{{display:block}}"
        choices.append(f"@container (aspect-ratio >= {least_aspect}){{{shown}}}")
    window = "window matched" if figure.match_aspect else "window"
    frame = tag(
        "div",
        tag("div", tag("div", inside, class_=window), class_="clipped"),
        tag("div", over, class_=window),
        class_="frame",
        inert=True,
        style=f"--top:{figure.min_border_top}px;--right:{figure.min_border_right}px;"
        f"--left:{figure.min_border_left}px;--shape:{(x.end - x.start) / (y.end - y.start):.5f}",
    )
    return tag("style", Markup("".join(choices))), frame


def _layer(renderer: Any, x: Ruler, y: Ruler) -> Content:
    """Lines and areas stretch with the window. Dots and words keep their size, and only move."""
    if kind_of(renderer) not in ("Scatter", "Text"):
        outlines = shapes(renderer, x.on(0, _UNITS), y.on(_UNITS, 0))
        return tag("svg", outlines, viewBox=f"0 0 {_UNITS} {_UNITS}", preserveAspectRatio="none")
    data = renderer.data_source.data
    places = zip(
        _percent(x, data[renderer.glyph.x]), _percent(y, data[renderer.glyph.y]), strict=True
    )
    marks = zip(shapes(renderer, x.on(0, 0), y.on(0, 0)), places, strict=True)
    moved = (
        tag("g", mark, style=f"translate:{a:.4g}% {100 - b:.4g}%") for mark, (a, b) in marks if mark
    )
    return tag("svg", moved)


def _percent(ruler: Ruler, values: Any) -> list[float]:
    return list(ruler.on(0, _UNITS)(values) * 100 / _UNITS)


def _tick_sets(figure: Any) -> list[tuple[float, Ticks]]:
    """Each with the least aspect at which it applies. Only matching scales make several."""

    def at(aspect: float) -> Ticks:
        xs, ys = rulers(figure, aspect)
        return _ticks(figure.below[0], xs["default"]), _ticks(figure.left[0], ys["default"])

    aspects = [0, *_ASPECTS] if figure.match_aspect else [0]
    runs = groupby(aspects, lambda aspect: at(aspect or _ASPECTS[0]))
    return [(next(run), ticks) for ticks, run in runs]


def _ticks(axis: Any, ruler: Ruler) -> list[float]:
    """BokehJS takes the round step that comes nearest to the desired count."""
    if isinstance(axis.ticker, FixedTicker):
        return [each for each in axis.ticker.ticks if ruler.holds(each)]
    length = ruler.end - ruler.start
    power = 10.0 ** math.floor(math.log10(length / _DESIRED_TICKS))
    steps = (lead * power for lead in (0.5, 1, 2, 5, 10))
    step = min(steps, key=lambda each: abs(length / each - _DESIRED_TICKS))
    multiples = range(math.ceil(ruler.start / step), math.floor(ruler.end / step) + 1)
    return [step * each for each in multiples]


def _grid(figure: Any, x: Ruler, y: Ruler, ticks: Ticks) -> Iterator[Content]:
    if figure.xgrid[0].visible:
        yield (tag("i", class_="x", style=f"left:{at:.4g}%") for at in _percent(x, ticks[0]))
    if figure.ygrid[0].visible:
        yield (tag("i", class_="y", style=f"bottom:{at:.4g}%") for at in _percent(y, ticks[1]))


def _labels(figure: Any, x: Ruler, y: Ruler, ticks: Ticks) -> Iterator[Content]:
    sides = ("x", "left", figure.below[0], x), ("y", "bottom", figure.left[0], y)
    for (name, edge, axis, ruler), values in zip(sides, ticks, strict=True):
        # Minor ticks take their room though they are not drawn.
        minor = 0 if isinstance(axis.ticker, FixedTicker) else axis.minor_tick_out
        gap = axis.major_label_standoff + minor
        words = [short(value, 8) for value in values]
        for word, at in zip(words, _percent(ruler, values), strict=True):
            yield tag("span", word, class_=name, style=f"{edge}:{at:.4g}%;--gap:{gap}px")
        # The widest label, unseen, keeps the title clear of them all.
        title = tag("s", max(words, key=len)), tag("b", axis.axis_label.text)
        yield tag("p", title, class_=name, style=f"--gap:{gap}px")
