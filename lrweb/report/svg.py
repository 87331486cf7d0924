"""A plot as a static SVG, so that a report prints anywhere and runs no script.

It redraws the Bokeh figure that the page would show, for the few glyphs that reports use.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from bokeh.core.property.vectorization import Field
from bokeh.models import FixedTicker, NumeralTickFormatter
from markupsafe import Markup

from lrweb.markup import tag
from lrweb.plots.base import Plot
from lrweb.plots.theme import DARK, LIGHT
from lrweb.wording import percent, short

_Row: TypeAlias = Callable[[str], Any]
_WIDTH, _HEIGHT = 440, 290
_TOP, _RIGHT, _BOTTOM = 8, 12, 42
_LETTER_WIDTH = 6.2
_ON_PAPER = {DARK[tone]: LIGHT[tone] for tone in LIGHT}


def plot_svg(plot: Plot) -> Markup:
    drawing = _Drawing(plot.figure)
    glyphs = [drawing.glyph(renderer) for renderer in plot.figure.renderers]
    box = f"0 0 {_WIDTH} {_HEIGHT}"
    return tag("svg", drawing.axes(), glyphs, viewBox=box, role="img", aria_label=plot.summary)


def svg_file(svg: Markup) -> str:
    return str(svg).replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1) + "\n"


def is_wide(plot: Plot) -> bool:
    return bool(plot.beside)


class _Drawing:
    def __init__(self, figure: Any) -> None:
        self._figure = figure
        self._x_ticks = _ticks(figure.xaxis[0], figure.x_range)
        self._y_ticks = _ticks(figure.yaxis[0], figure.y_range)
        self._left = 26 + round(_LETTER_WIDTH * max(map(len, self._y_ticks.values()), default=0))

    def axes(self) -> Iterator[Markup]:
        left, right, bottom = self._left, _WIDTH - _RIGHT, _HEIGHT - _BOTTOM
        for value, label in self._x_ticks.items():
            yield tag("path", d=f"M{self._x(value)} {_TOP}V{bottom}", class_="rule")
            yield tag("text", label, x=self._x(value), y=bottom + 15)
        for value, label in self._y_ticks.items():
            yield tag("path", d=f"M{left} {self._y(value)}H{right}", class_="rule")
            yield tag("text", label, x=left - 5, y=self._y(value) + 4, class_="end")
        axes = self._figure.xaxis[0], self._figure.yaxis[0]
        x_name, y_name = (getattr(axis.axis_label, "text", "") for axis in axes)
        yield tag("text", x_name, x=(left + right) / 2, y=_HEIGHT - 6)
        yield tag("text", y_name, transform=f"translate(11 {(_TOP + bottom) / 2}) rotate(-90)")

    def glyph(self, renderer: Any) -> Iterator[Markup]:
        glyph, data = renderer.glyph, renderer.data_source.data
        kind = type(glyph).__name__
        count = len(next(iter(data.values())))
        for at in range(min(count, 1) if kind == "Line" else count):
            row = partial(_property, glyph, data, at)
            if kind == "Scatter":
                yield self._dot(row)
            elif kind == "Text":
                yield self._key_text(row, self._figure.extra_x_ranges[renderer.x_range_name])
            elif kind == "Line":
                yield self._line(row, data[glyph.x], data[glyph.y])
            elif kind == "Segment":
                yield self._line(row, [row("x0"), row("x1")], [row("y0"), row("y1")])
            else:
                yield self._line(row, row("xs"), row("ys"))

    def _dot(self, row: _Row) -> Markup:
        place = {"cx": self._x(row("x")), "cy": self._y(row("y")), "r": row("size") / 2}
        fill = {"fill": _colour(row("fill_color")), "fill_opacity": row("fill_alpha")}
        return tag("circle", **place, **fill, stroke=_colour(row("line_color")))

    def _key_text(self, row: _Row, extent: Any) -> Markup:
        return tag(
            "text",
            row("text"),
            x=_place(row("x"), extent, self._left, _WIDTH - _RIGHT) + row("x_offset"),
            y=_place(row("y"), extent, _HEIGHT - _BOTTOM, _TOP) + row("y_offset") + 4,
            class_="start" if row("text_align") == "left" else "end",
            style=f"fill: {_colour(row('text_color'))}",
        )

    def _line(self, row: _Row, xs: Any, ys: Any) -> Markup:
        return tag(
            "polyline",
            points=" ".join(f"{self._x(x)},{self._y(y)}" for x, y in zip(xs, ys, strict=True)),
            stroke=_colour(row("line_color")),
            stroke_width=row("line_width"),
            stroke_opacity=row("line_alpha"),
            stroke_dasharray=" ".join(map(str, row("line_dash"))) or None,
        )

    def _x(self, value: float) -> float:
        return _place(value, self._figure.x_range, self._left, _WIDTH - _RIGHT)

    def _y(self, value: float) -> float:
        return _place(value, self._figure.y_range, _HEIGHT - _BOTTOM, _TOP)


def _property(glyph: Any, data: Any, position: int, name: str) -> Any:
    """For one row of a glyph's data. It is a column's name or a constant."""
    value = getattr(glyph, name)
    column = value.field if isinstance(value, Field) else value
    return data[column][position] if isinstance(column, str) and column in data else value


def _colour(colour: str | None) -> str:
    return _ON_PAPER.get(colour, colour) if colour else "none"


def _place(value: float, extent: Any, start: float, end: float) -> float:
    share = (value - extent.start) / (extent.end - extent.start)
    return round(float(start + min(max(share, 0), 1) * (end - start)), 1)


def _ticks(axis: Any, extent: Any) -> dict[float, str]:
    if isinstance(axis.ticker, FixedTicker):
        values = list(axis.ticker.ticks)
    else:
        least = (extent.end - extent.start) / 6
        power = 10 ** math.floor(math.log10(least))
        step = next(lead * power for lead in (1, 2, 5, 10) if lead * power >= least)
        values = (step * np.arange(math.ceil(extent.start / step), extent.end // step + 1)).tolist()
    write = percent if isinstance(axis.formatter, NumeralTickFormatter) else short
    named = axis.major_label_overrides
    return {value: named[value].text if value in named else write(value) for value in values}
