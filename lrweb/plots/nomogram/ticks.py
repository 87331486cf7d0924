"""Round values along an axis that need not be linear, as many as there is room for."""

import math
import unicodedata
from typing import NamedTuple

import numpy as np

from lrweb.core.arrays import Vector
from lrweb.wording import short

GAP = 7
"""Pixels between two labels."""
_LETTER_WIDTH = 6.3
_LEAST_STEP = 5
"""Pixels between two marks."""
_DECADES, _MOST_CANDIDATES = 5, 3000


class Tick(NamedTuple):
    x: float
    label: str = ""


def text_width(text: str) -> float:
    return _LETTER_WIDTH * sum(1 + 0.8 * (unicodedata.east_asian_width(x) in "WF") for x in text)


def written(value: float, digits: int = 12) -> str:
    """A year has no comma."""
    text = short(value, digits)
    return text.replace(",", "") if abs(value) < 1e4 else text


def end_labels(values: Vector, unit: str = "") -> tuple[str, str]:
    first, last = float(values[0]), float(values[-1])
    digits = 3 + max(0, int(math.log10(max(abs(first), abs(last)) / abs(last - first))))
    return written(first, digits) + unit, written(last, digits) + unit


def ticks_along(
    values: Vector, xs: Vector, unit: str = "", whole: bool = False, ends: bool = True
) -> list[Tick]:
    """`values` rise, and `xs`, their places in pixels, rise or fall."""
    start = list(map(Tick, (xs[0], xs[-1]), end_labels(values, unit))) if ends else []
    tried = (_by_steps(values, xs, start, middle, unit, whole) for middle in (5, 2))
    return max(tried, key=lambda ticks: sum(bool(each.label) for each in ticks))


def has_room(new: Tick, others: list[Tick]) -> bool:
    labelled = (each for each in others if each.label)
    return all(abs(x - new.x) >= text_width(label + new.label) / 2 + GAP for x, label in labelled)


def _by_steps(
    values: Vector, xs: Vector, start: list[Tick], middle: int, unit: str, whole: bool
) -> list[Tick]:
    """From coarse steps to fine. A value is labelled only where its neighbours could be too."""
    ticks, low, high = list(start), float(values[0]), float(values[-1])
    top = math.ceil(math.log10(high - low))
    powers = range(top - 1, top - 1 - _DECADES, -1)
    for step in (lead * 10.0**power for power in powers for lead in (middle, 1)):
        if (whole and step < 1) or (high - low) / step > _MOST_CANDIDATES:
            break
        marks = step * np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        places, before, after = (np.interp(marks + by, values, xs) for by in (0, -step, step))
        gaps = np.abs([before - places, after - places])
        gaps[0, marks - step < low], gaps[1, marks + step > high] = np.inf, np.inf
        rooms = gaps.min(axis=0)
        for at in np.flatnonzero(rooms >= _LEAST_STEP):
            tick = Tick(float(places[at]), written(round(marks[at] / step) * step) + unit)
            widest = max(text_width(written(marks[at] + by) + unit) for by in (-step, 0))
            if rooms[at] >= widest + GAP and has_room(tick, ticks):
                ticks.append(tick)
            elif all(abs(each.x - tick.x) >= _LEAST_STEP - 1 for each in ticks):
                ticks.append(Tick(tick.x))
    return ticks
