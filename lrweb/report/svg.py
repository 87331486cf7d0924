"""A plot as a static SVG in a light print style, for the report and to download.

It redraws the Bokeh figure that the page shows, with whole labels and as much room as they need.
Looks are attributes, not CSS, which word processors and drawing programs read poorly.
"""

import math
from collections.abc import Iterator
from typing import Any

from bokeh.core.enums import RenderLevel
from markupsafe import Markup

from lrweb.markup import Content, tag
from lrweb.plots.base import Plot
from lrweb.plots.theme import LIGHT
from lrweb.report.printing.glyphs import bare_lines, kind_of, shapes
from lrweb.report.printing.lettering import FONT, LINE, SIZE, legal, words, wrapped
from lrweb.report.printing.margins import GAP, Beside, HorizontalAxis, Legend, VerticalAxis, rule
from lrweb.report.printing.scales import rulers
from lrweb.translation import language

_OBLONG, _SQUARE, _ROWS = (330, 240), (300, 300), (250, 60)
"""Frames, in pixels of which 96 make an inch. Labels may stretch them."""
_BARE_WIDTH = 640
_GRID = "#e4e6e9"


def plot_svg(plot: Plot) -> Markup:
    """Give it a plot's `on_paper()`."""
    sheet = _Printed(plot)
    size = {"width": sheet.width, "height": sheet.height}
    return tag(
        "svg",
        tag("rect", **size, fill=LIGHT["paper"]),
        sheet.draw(),
        **size,
        viewBox=f"0 0 {sheet.width} {sheet.height}",
        font_family=FONT,
        font_size=SIZE,
        fill=LIGHT["ink"],
        stroke_linejoin="round",
        role="img",
        aria_label=legal(sheet.plot.summary),
    )


def svg_file(svg: Markup) -> str:
    """It states its language, by which a viewer tells Chinese characters from Japanese ones."""
    start = f'<svg xmlns="http://www.w3.org/2000/svg" xml:lang="{language()}"'
    return str(svg).replace("<svg", start, 1) + "\n"


class _Printed:
    def __init__(self, plot: Plot) -> None:
        self.plot, figure = plot, plot.figure
        across, up = _least_frame(plot)
        xs, ys = rulers(figure, across / up)
        self._below = HorizontalAxis(plot, figure.below[0], xs["default"]) if figure.below else None
        self._left, self._right = (
            [(VerticalAxis(plot, axis, ys[axis.y_range_name]), axis.y_range_name) for axis in side]
            for side in (figure.left, figure.right)
        )
        self._beside = Beside(plot.beside)
        up = max([up, *(side.length(up) for side, _ in self._left)])
        across = self._below.length(across) if self._below else across
        before, after = self._below.overhang(across) if self._below else (0, 0)
        left = math.ceil(GAP + max([before, *(side.depth(up) for side, _ in self._left)]))
        after = max([after, self._beside.width, *(side.depth(up) for side, _ in self._right)])
        self.width = math.ceil(left + across + after + 2 * GAP)
        self._legend = Legend(plot.key_entries, self.width - left - GAP)
        top = math.ceil(2 * GAP + self._legend.height + self._beside.height)
        right, bottom = round(left + across), round(top + up)
        self._footnote = wrapped(plot.footnote, self.width - 2 * GAP) if plot.footnote else []
        depth = self._below.depth(across) if self._below else 0
        self.height = math.ceil(bottom + depth + GAP + (LINE + GAP) * len(self._footnote))
        self._xs = {name: each.on(left, right) for name, each in xs.items()}
        self._ys = {name: each.on(bottom, top) for name, each in ys.items()}
        self._x, self._y = self._xs["default"], self._ys["default"]

    def draw(self) -> Iterator[Content]:
        figure, x, y = self.plot.figure, self._x, self._y
        drawn = [each for each in figure.renderers if each.visible and each.x_range_name != "key"]
        drawn.sort(key=lambda each: list(RenderLevel).index(each.level))
        yield self._grid()
        yield (self._marks(each) for each in drawn if kind_of(each) != "Text")
        # Paper over whatever leaves the frame, since not every program honours a clipping path.
        frame = f"M{x.first} {y.last}V{y.first}H{x.last}V{y.last}Z"
        yield tag("path", d=f"M0 0H{self.width}V{self.height}H0Z{frame}", fill=LIGHT["paper"])
        yield (self._marks(each) for each in drawn if kind_of(each) == "Text")
        yield self._below.draw(x, y.first) if self._below else None
        yield (side.draw(self._ys[name], x.first) for side, name in self._left)
        yield (side.draw(self._ys[name], x.last, 1) for side, name in self._right)
        yield self._legend.draw(x.first, GAP, bare_lines(drawn, x, y)), self._beside.draw(y, x.last)
        middle = self.height - GAP - LINE * len(self._footnote) / 2
        yield words(self._footnote, GAP, middle, "start", fill=LIGHT["muted"])

    def _marks(self, renderer: Any) -> Content:
        return shapes(renderer, self._xs[renderer.x_range_name], self._ys[renderer.y_range_name])

    def _grid(self) -> Content:
        figure, x, y, lines = self.plot.figure, self._x, self._y, []
        if self._below and figure.xgrid[0].visible:
            lines += [f"M{x.at(at)} {y.first}V{y.last}" for at in self._below.labels]
        if self._left and figure.ygrid[0].visible:
            lines += [f"M{x.first} {y.at(at)}H{x.last}" for at in self._left[0][0].labels]
        return rule("".join(lines), _GRID)


def _least_frame(plot: Plot) -> tuple[float, float]:
    figure = plot.figure
    if not any(axis.visible for axis in figure.axis):
        return _BARE_WIDTH, figure.height
    if plot.beside:
        return _ROWS
    x, y = figure.x_range, figure.y_range
    return _SQUARE if (x.start, x.end) == (y.start, y.end) and math.isfinite(x.start) else _OBLONG
