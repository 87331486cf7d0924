"""The floor, the two far walls and the three axes of a relief."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from bokeh.models import MultiLine, Text
from bokeh.models.glyphs import Patch

from lrweb.core.arrays import Matrix, Vector
from lrweb.plots.base import Plot
from lrweb.plots.layer import Layer
from lrweb.plots.relief.scene import FLOOR, BoxAxis, Terrain, on_floor
from lrweb.plots.relief.sight import CORNERS, Sight
from lrweb.widths import width

_LETTER = 6.5  # pixels, at a generous guess
_END_ON = 0.4  # an edge that looks shorter has no room for words
_TICK_ROOM = (0.3, 0.12)  # across and up, for a number in a small plot


class _Word(NamedTuple):
    x: float
    y: float
    text: str
    right: float
    down: float
    align: str
    angle: float = 0.0


class Box:
    """Add it first: from above, all of it lies behind the surface."""

    def __init__(self, plot: Plot) -> None:
        self._floor = plot.add(Patch, fill_color="grid", fill_alpha=0.7, line_color="rule")
        self._walls = plot.add(MultiLine, line_color="rule", line_alpha=0.55)
        self._words = Layer()
        placed = {"x_offset": "right", "y_offset": "down", "text_align": "align", "angle": "angle"}
        words = plot.draw(self._words, Text, text_color="muted", **placed)
        words.level = "annotation"  # which may leave the frame

    def show(self, terrain: Terrain, sight: Sight) -> None:
        across, up = sight.project(on_floor(CORNERS))
        self._floor.show(x=across, y=up)
        # Anticlockwise from the nearest corner.
        near, right, far, left = np.roll(CORNERS, -int(up.argmin()), axis=0)
        walls, height = np.array([left, far, right]), terrain.axes[2]
        lines = [_at(walls, level) for level in height.ticks]
        lines += [_at(np.array([corner, corner]), np.array([FLOOR, 1])) for corner in walls]
        xs, ys = zip(*map(sight.project, lines), strict=True)
        self._walls.show(xs=list(xs), ys=list(ys))
        words = [*_upright(height, left, sight)]
        for end in (left, right):
            along = int(near[0] == end[0])
            words += _level(terrain.axes[along], along, near, sight)
        columns = zip(_Word._fields, zip(*words, strict=True), strict=True)
        self._words.show(**{name: list(column) for name, column in columns})


def _at(places: Matrix, heights: Vector | float) -> Matrix:
    return np.column_stack([places, np.broadcast_to(heights, len(places))])


def _upright(axis: BoxAxis, corner: Vector, sight: Sight) -> Iterator[_Word]:
    heights = np.array([*axis.ticks, 0.5])
    *ticks, middle = np.transpose(sight.project(_at(np.tile(corner, (len(heights), 1)), heights)))
    for (x, y), text in _spaced(ticks, axis):
        yield _Word(x, y, text, -5.0, 0.0, "right")
    yield _Word(middle[0], middle[1], axis.title, -14 - _widest(axis), 0.0, "center", math.pi / 2)


def _level(axis: BoxAxis, along: int, near: Vector, sight: Sight) -> Iterator[_Word]:
    """Beside the floor's near edge that runs along x (0) or y (1)."""
    places = np.tile(near, (len(axis.ticks) + 2, 1))
    places[:, along] = [*axis.ticks, -1.0, 1.0]
    *ticks, start, end = np.transpose(sight.project(on_floor(places)))
    if math.dist(start, end) < _END_ON:
        return
    slant = math.atan((end[1] - start[1]) / (end[0] - start[0]))
    right, down = math.sin(slant), math.cos(slant)  # outwards, on screen
    aside = abs(right) > 0.3
    align = ("left" if right > 0 else "right") if aside else "center"
    for (x, y), text in _spaced(ticks, axis):
        yield _Word(x, y, text, 8 * right, 9 * down, align)
    clear = 19 + 4 * down + abs(right) * _widest(axis) / (1 if aside else 2)
    x, y = (start + end) / 2
    yield _Word(x, y, axis.title, clear * right, clear * down, "center", slant)


def _widest(axis: BoxAxis) -> float:
    return _LETTER * max(map(width, axis.ticks.values()), default=0)


def _spaced(places: list[Vector], axis: BoxAxis) -> list[tuple[Vector, str]]:
    """Every tick, or fewer where the axis is seen so nearly end on that they would collide."""
    ticks = list(zip(places, axis.ticks.values(), strict=True))
    if len(ticks) < 2:
        return ticks
    room = (np.abs(places[-1] - places[-2]) / _TICK_ROOM).max()
    return ticks[:: int(np.ceil(1 / max(room, 0.1)))]
