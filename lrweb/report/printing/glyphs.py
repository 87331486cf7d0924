"""Bokeh's glyphs as SVG, in the light colours whatever the page's are."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from bokeh.core.property.vectorization import Field, Value
from bokeh.core.property.visual import DashPattern
from markupsafe import Markup

from lrweb.markup import Content, tag
from lrweb.plots.theme import DARK, LIGHT
from lrweb.report.printing.lettering import LINE, SIZE, words
from lrweb.report.printing.scales import Ruler

Look: TypeAlias = dict[str, object]
_ON_PAPER = {DARK[tone]: LIGHT[tone] for tone in LIGHT}
_WHOLE = ("Line", "Patch", "VArea")
"""These make one shape of all their rows."""
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_DROPS = {"top": 0.5, "hanging": 0.5, "middle": 0, "alphabetic": -0.35}


def _around(*radii: float, first: float = 0.0) -> list[complex]:
    turns = (first + 2 * math.pi * at / len(radii) for at in range(len(radii)))
    return [r * complex(math.sin(a), -math.cos(a)) for r, a in zip(radii, turns, strict=True)]


_OUTLINES = {
    "triangle": _around(1.15, 1.15, 1.15),
    "inverted_triangle": _around(1.15, 1.15, 1.15, first=math.pi),
    "square": _around(*[1.3] * 4, first=math.pi / 4),
    "diamond": _around(1.15, 0.85, 1.15, 0.85),
    "star": _around(*[1.1, 0.45] * 5),
    "plus": [z * 1j**at for at in range(4) for z in (1 - 0.36j, 1 + 0.36j, 0.36 + 0.36j)],
}


def marker(shape: str, x: float, y: float, size: float, angle: float = 0, **look: object) -> Markup:
    if shape not in _OUTLINES:
        return tag("circle", cx=x, cy=y, r=round(size / 2, 2), **look)
    corners = complex(x, y) + np.array(_OUTLINES[shape]) * size / 2 * np.exp(-1j * angle)
    return tag("polygon", points=" ".join(f"{z.real:.1f},{z.imag:.1f}" for z in corners), **look)


@dataclass(frozen=True)
class _Pen:
    """One row of a glyph's data or, with no `row`, all of them."""

    glyph: Any
    data: Any
    x: Ruler
    y: Ruler
    row: int | None = None

    def __getitem__(self, name: str) -> Any:
        value = self.glyph.lookup(name).get_value(self.glyph)
        if isinstance(value, Field):
            column = self.data[value.field]
            return column if self.row is None else column[self.row]
        return value.value if isinstance(value, Value) else value

    def paint(self, svg: str, bokeh: str) -> dict[str, object]:
        colour, alpha = self[f"{bokeh}_color"] or "none", float(self[f"{bokeh}_alpha"])
        if colour.startswith("#") and len(colour) == 9:
            colour, alpha = colour[:7], alpha * int(colour[7:], 16) / 255
        opacity = None if alpha == 1 else round(alpha, 3)
        return {svg: _ON_PAPER.get(colour, colour), f"{svg}_opacity": opacity}

    def look(self, filled: bool) -> dict[str, object]:
        fill = self.paint("fill", "fill") if filled else {"fill": "none"}
        if not hasattr(self.glyph, "line_color") or not self["line_color"]:
            return dict(fill)
        dashes = " ".join(map(str, DashPattern().transform(self["line_dash"]))) or None
        line = {"stroke_width": self["line_width"], "stroke_dasharray": dashes}
        return {**fill, **self.paint("stroke", "line"), **line}

    def path(self, xs: Any, ys: Any, filled: bool = False) -> Content:
        """A point that is not a number lifts the pen."""
        steps, down = [], False
        for x, y in zip(self.x(xs).tolist(), self.y(ys).tolist(), strict=True):
            if known := not math.isnan(x + y):
                steps.append(f"{'L' if down else 'M'}{x:g} {y:g}")
            down = known
        return tag("path", d="".join(steps) + "Z" * filled, **self.look(filled)) if steps else None

    def box(self, left: float, right: float, bottom: float, top: float) -> Content:
        return self.path([left, right, right, left], [bottom, bottom, top, top], filled=True)

    def about(self, centre: str, size: str) -> tuple[float, float]:
        return self[centre] - self[size] / 2, self[centre] + self[size] / 2

    def dot(self) -> Content:
        if not (self.x.holds(self["x"]) and self.y.holds(self["y"]) and self["size"]):
            return None
        x, y = self.x.at(self["x"]), self.y.at(self["y"])
        return marker(self["marker"], x, y, self["size"], self["angle"], **self.look(True))

    def text(self) -> Content:
        if not (self.x.holds(self["x"]) and self.y.holds(self["y"]) and self["text"]):
            return None
        lines, size = str(self["text"]).split("\n"), self["text_font_size"]
        drop = _DROPS.get(self["text_baseline"], -0.5) * (SIZE + LINE * (len(lines) - 1))
        x, y = self.x.at(self["x"]) + self["x_offset"], self.y.at(self["y"]) + self["y_offset"]
        x += np.ravel(self["padding"])[0] * {"left": 1, "right": -1}.get(self["text_align"], 0)
        look = {
            "font_size": size,
            "font_weight": "bold" if "bold" in self["text_font_style"] else None,
        }
        look |= self.paint("fill", "text")
        return words(
            lines, x, y + drop, _ANCHORS[self["text_align"]], -math.degrees(self["angle"]), **look
        )


def _there_and_back(there: Any, back: Any) -> Any:
    return np.append(there, back[::-1])


_SHAPES: dict[str, Callable[[_Pen], Content]] = {
    "Scatter": _Pen.dot,
    "Text": _Pen.text,
    "Line": lambda p: p.path(p["x"], p["y"]),
    "MultiLine": lambda p: p.path(p["xs"], p["ys"]),
    "Segment": lambda p: p.path([p["x0"], p["x1"]], [p["y0"], p["y1"]]),
    "VSpan": lambda p: p.path([p["x"]] * 2, [p.y.start, p.y.end]),
    "HSpan": lambda p: p.path([p.x.start, p.x.end], [p["y"]] * 2),
    "Patch": lambda p: p.path(p["x"], p["y"], True),
    "Patches": lambda p: p.path(p["xs"], p["ys"], True),
    "VArea": lambda p: p.path(
        _there_and_back(p["x"], p["x"]), _there_and_back(p["y1"], p["y2"]), True
    ),
    "Quad": lambda p: p.box(p["left"], p["right"], p["bottom"], p["top"]),
    "Rect": lambda p: p.box(*p.about("x", "width"), *p.about("y", "height")),
    "VBar": lambda p: p.box(*p.about("x", "width"), p["bottom"], p["top"]),
    "HBar": lambda p: p.box(p["left"], p["right"], *p.about("y", "height")),
}


def kind_of(renderer: Any) -> str:
    return type(renderer.glyph).__name__


def shapes(renderer: Any, x: Ruler, y: Ruler) -> Iterator[Content]:
    return map(_SHAPES[kind_of(renderer)], _pens(renderer, x, y))


def bare_lines(renderers: Iterable[Any], x: Ruler, y: Ruler) -> dict[str, Look]:
    """By colour, the look of the lines that have no marks of their colour: for the key."""
    lines: dict[str, Look] = {}
    marked = set()
    for renderer in renderers:
        if kind_of(renderer) in ("Line", "MultiLine"):
            lines = {pen["line_color"]: pen.look(False) for pen in _pens(renderer, x, y)} | lines
        elif kind_of(renderer) in ("Scatter", "VBar", "HBar"):
            marked |= {pen["fill_color"] for pen in _pens(renderer, x, y)}
    return {colour: look for colour, look in lines.items() if colour not in marked}


def _pens(renderer: Any, x: Ruler, y: Ruler) -> Iterator[_Pen]:
    pen = _Pen(renderer.glyph, renderer.data_source.data, x, y)
    count = len(next(iter(pen.data.values()), ()))
    for row in [None] * bool(count) if kind_of(renderer) in _WHOLE else range(count):
        yield replace(pen, row=row)
