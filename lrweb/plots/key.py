"""A legend in text glyphs. Bokeh's own is HTML, which is slow to update and can race it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bokeh.models import Range1d, Text

from lrweb.plots.layer import Layer
from lrweb.plots.theme import SYMBOLS, Style
from lrweb.widths import width

TOP_BORDER = 6
"""The room over a frame that has no key above it."""


class Key:
    _LINE_HEIGHT = 15
    _LINE_WIDTH = 280

    def __init__(self, figure: Any, draw: Callable[..., Any]) -> None:
        """`draw` is the plot's own, which keeps colours in step with light and dark."""
        self._layer = Layer()
        self._figure = figure
        self._shown: object = None
        # From 1 to 2 rather than from 0, which a logarithmic axis cannot reach.
        figure.extra_x_ranges["key"] = figure.extra_y_ranges["key"] = Range1d(start=1, end=2)
        words = partial(draw, self._layer, Text, y_offset="down", text_align="align")
        backed = {"background_fill_color": "paper", "background_fill_alpha": 0.7, "padding": (3, 1)}
        label = words(text="label", x_offset="far", border_radius=3, **backed)
        symbol = words(text="symbol", x_offset="near", text_color="colour")
        for renderer in (label, symbol):
            renderer.update(x_range_name="key", y_range_name="key", level="annotation")

    def show(self, labels: list[str], styles: list[Style], location: str) -> None:
        if (wanted := (labels, styles, location)) == self._shown:
            return
        self._shown = wanted
        vertical, side = ("top", "left") if location == "above" else location.split("_")
        rows, inwards = len(labels), 1 if side == "left" else -1
        if location == "above":
            across, lines = self._flowed(labels)
        else:
            first = {"top": 0.7, "center": (1 - rows) / 2, "bottom": 0.3 - rows}[vertical]
            across, lines = [6] * rows, [first + row for row in range(rows)]
        self._layer.show(
            x=[1 if side == "left" else 2] * rows,
            y=[{"top": 2, "center": 1.5, "bottom": 1}[vertical]] * rows,
            down=[line * self._LINE_HEIGHT for line in lines],
            align=[side] * rows,
            near=[offset * inwards for offset in across],
            far=[(offset + 12) * inwards for offset in across],
            label=labels,
            symbol=[SYMBOLS[style.marker] for style in styles],
            colour=[style.colour for style in styles],
        )

    def _flowed(self, labels: list[str]) -> tuple[list[int], list[float]]:
        """Set the entries over the frame, in lines that the narrowest card has room for."""
        across, lines, used, line = [], [], 0, 0
        for label in labels:
            # Only the browser can measure text, so this is a generous guess.
            length = 26 + 6 * width(label) + 4 * sum(map(label.count, "mwMW"))
            if used and used + length > self._LINE_WIDTH:
                used, line = 0, line + 1
            across.append(used)
            lines.append(line)
            used += length
        self._figure.min_border_top = 8 + self._LINE_HEIGHT * (line + 1) if lines else TOP_BORDER
        return across, [each - line - 0.7 for each in lines]
