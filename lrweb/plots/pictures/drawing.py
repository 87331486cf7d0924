"""Draws any `Picture`: lines, dots, bars and notes on two axes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from bokeh.models import MultiLine, Scatter, Text, VBar

from lrweb.plots.base import STYLED, Plot, span
from lrweb.plots.charts.chart import Chart, Compute
from lrweb.plots.layer import Layer
from lrweb.plots.pictures.picture import Bars, Dots, Line, Mark, Note, Picture


def picture_chart(compute: Compute[Picture], **gestures: Any) -> Chart[Picture]:
    return Chart(compute, PicturePlot, lambda picture: picture.summary, **gestures)


class PicturePlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        bar = {"top": "y", "bottom": "base", "width": "width", "fill_alpha": "alpha"}
        self._bars = self.add(VBar, fill_color="colour", line_color=None, **bar)
        stroke = {"line_color": "colour", "line_alpha": "alpha"}
        line = {"xs": "x", "ys": "y", "line_width": "width", "line_dash": "dash"}
        self._lines = self.add(MultiLine, **line, **stroke)
        self._dots = self.add(Scatter, size="size", fill_alpha="fill", **STYLED, **stroke)
        self._notes = self.add(Text, text_align="align")

    def update(self, picture: Picture) -> None:
        marks = [mark for mark in picture.marks if isinstance(mark, Mark)]
        self._show_lines([mark for mark in marks if isinstance(mark, Line)])
        _show_all(self._dots, [_dot_columns(m) for m in marks if isinstance(m, Dots)])
        bars = [mark for mark in marks if isinstance(mark, Bars)]
        _show_all(self._bars, [_columns(each, base=each.base, width=each.width) for each in bars])
        _show_all(self._notes, [vars(note) for note in picture.marks if isinstance(note, Note)])
        self.frame(
            picture.x.span or span([], *(mark.x for mark in marks)),
            picture.y.span or span([], *(mark.y for mark in marks)),
        )
        self.label(picture.x.label, picture.y.label)
        self.name_ticks(picture.x.ticks, picture.y.ticks)
        self.key({mark.label: mark.style for mark in marks if mark.label}, "above")
        self.figure.grid.visible = picture.grid
        self.summary = picture.summary

    def _show_lines(self, lines: Sequence[Line]) -> None:
        points = [np.array(np.broadcast_arrays(line.x, line.y), dtype=float) for line in lines]
        self._lines.show(
            x=[x for x, _ in points],
            y=[y for _, y in points],
            width=[line.width for line in lines],
            dash=["dashed" if line.dashed else "solid" for line in lines],
            colour=[line.style.colour for line in lines],
            alpha=[line.alpha for line in lines],
        )


def _dot_columns(dots: Dots) -> dict[str, Any]:
    marker, fill = ("circle", 0.0) if dots.hollow else (dots.style.marker, dots.alpha)
    return _columns(dots, size=dots.size, marker=marker, fill=fill)


def _columns(mark: Mark, **more: object) -> dict[str, Any]:
    return {"x": mark.x, "y": mark.y, "colour": mark.style.colour, "alpha": mark.alpha, **more}


def _show_all(layer: Layer, marks: Sequence[Mapping[str, Any]]) -> None:
    """Join the marks' columns into one layer, repeating what is the same for a whole mark."""
    if not marks:
        layer.clear()
        return
    spread = [np.broadcast_arrays(*map(np.atleast_1d, mark.values())) for mark in marks]
    joined = map(np.concatenate, zip(*spread, strict=True))
    columns = [each.tolist() if each.dtype.kind == "U" else each.astype(float) for each in joined]
    layer.show(**dict(zip(marks[0], columns, strict=True)))
