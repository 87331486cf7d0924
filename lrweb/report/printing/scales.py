"""Where a value falls along an axis, and which values are labelled."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bokeh.models import DataRange1d, FixedTicker, LogScale
from numpy.typing import ArrayLike

from lrweb.core.arrays import Vector
from lrweb.plots.base import Plot, round_numbers
from lrweb.wording import fixed, short

_MOST_TICKS = 6
_FAR = 1e5


@dataclass(frozen=True)
class Ruler:
    """Lays the values from `start` to `end` on the pixels from `first` to `last`."""

    start: float
    end: float
    log: bool = False
    first: float = 0.0
    last: float = 1.0

    def __call__(self, values: ArrayLike) -> Vector:
        given = np.append([self.start, self.end], np.asarray(values, dtype=float))
        with np.errstate(all="ignore"):
            given = np.log(given) if self.log else given
            shares = (given[2:] - given[0]) / (given[1] - given[0])
            places: Vector = self.first + shares * (self.last - self.first)
        return places.clip(-_FAR, _FAR).round(1)

    def at(self, value: float) -> float:
        return float(self(value)[0])

    def on(self, first: float, last: float) -> "Ruler":
        return replace(self, first=first, last=last)

    def holds(self, value: float) -> bool:
        return bool(min(self.start, self.end) <= value <= max(self.start, self.end))


def rulers(figure: Any, aspect: float | None) -> tuple[dict[str, Ruler], dict[str, Ruler]]:
    """For x and y, by the range's name. `aspect` is the frame's width over its height, if known."""
    x, y = _along(figure, "x"), _along(figure, "y")
    if figure.match_aspect and aspect:
        across, up = x["default"], y["default"]
        excess = aspect / figure.aspect_scale * (up.end - up.start) / (across.end - across.start)
        x["default"], y["default"] = _widened(across, excess), _widened(up, 1 / excess)
    return x, y


def ticks(plot: Plot, axis: Any, ruler: Ruler) -> dict[float, str]:
    if (names := plot.tick_names.get(axis)) is not None:
        return {at: name for at, name in names.items() if ruler.holds(at)}
    if isinstance(axis.ticker, FixedTicker):
        values = list(axis.ticker.ticks)
    elif ruler.log:
        values = _decades(ruler)
    else:
        values = _round_numbers(ruler, getattr(axis.ticker, "min_interval", 0))
    named, shares = axis.major_label_overrides, "%" in getattr(axis.formatter, "format", "")

    def label(value: float) -> str:
        if value in named:
            return str(getattr(named[value], "text", named[value]))
        return f"{short(100 * value, 6)}%" if shares else short(value, 8)

    labels = {value: label(value) for value in values if ruler.holds(value)}
    if ruler.log or shares or named or any("×" in each for each in labels.values()):
        return labels
    decimals = max((len(each.partition(".")[2]) for each in labels.values()), default=0)
    return {value: fixed(value, decimals) for value in labels}


def _along(figure: Any, side: str) -> dict[str, Ruler]:
    log = isinstance(getattr(figure, f"{side}_scale"), LogScale)
    main, extra = getattr(figure, f"{side}_range"), getattr(figure, f"extra_{side}_ranges")
    ends = main.start, main.end
    if isinstance(main, DataRange1d):
        # The browser would find these, from the marks that the range follows.
        ends = getattr(figure, f"{side}_range").renderers[0].data_source.data[side]
    others = {name: Ruler(each.start, each.end, log) for name, each in extra.items()}
    return {"default": Ruler(ends[0], ends[1], log), **others}


def _widened(ruler: Ruler, factor: float) -> Ruler:
    room = (max(factor, 1) - 1) * (ruler.end - ruler.start) / 2
    return replace(ruler, start=ruler.start - room, end=ruler.end + room)


def _round_numbers(ruler: Ruler, least: float) -> list[float]:
    low, high = sorted([ruler.start, ruler.end])
    return round_numbers(low, high, _MOST_TICKS, least)


def _decades(ruler: Ruler) -> list[float]:
    powers = Ruler(math.log10(ruler.start), math.log10(ruler.end))
    whole = [10.0**power for power in _round_numbers(powers, 1)]
    return whole if len(whole) > 1 else _round_numbers(ruler, 0)
