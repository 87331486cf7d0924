"""What a relief shows, from whichever side it is seen.

It stands in a box: x and y run from −1 to 1, and heights from 0 to 1. Points are n x 3.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lrweb.analysis.lab.window import Window
from lrweb.core.arrays import Matrix, Vector
from lrweb.plots.base import round_numbers
from lrweb.plots.contours import Contours
from lrweb.plots.theme import Style
from lrweb.wording import short

FLOOR = -0.4
"""The height at which the contours lie."""
_WIRES, _WIRE_POINTS = 17, 65
_MOST_TICKS = 6


class BoxAxis(NamedTuple):
    title: str
    ticks: Mapping[float, str]
    """By their places in the box."""

    @classmethod
    def over(cls, title: str, values: tuple[float, float], start: float = -1.0) -> "BoxAxis":
        ticks = round_numbers(*values, _MOST_TICKS)
        places = np.interp(ticks, values, (start, 1.0)).tolist()
        return cls(title, {at: short(tick, 6) for at, tick in zip(places, ticks, strict=True)})


@dataclass(frozen=True, eq=False)
class Terrain:
    """`rise` makes heights of `values`, an even grid of ys x xs.

    The values are interpolated first, so a cliff or a peak between two grid lines stays smooth.
    """

    values: Matrix
    rise: Callable[[Matrix], Matrix]
    axes: tuple[BoxAxis, BoxAxis, BoxAxis]
    colours: Mapping[float, str]
    """At some heights from 0 to 1, in order. Those between are blended."""
    levels: Sequence[float]
    """The values whose contours are drawn beneath."""

    def on(self, places: Matrix) -> Matrix:
        """The points of the surface over these places."""
        values = interpolated(self.values, *self._in_grid(*places.T))
        return np.column_stack([places, self.rise(values)])

    def heights_and_slopes(self, x: Matrix, y: Matrix) -> tuple[Matrix, Matrix]:
        """The slopes along x, and then along y."""
        sampled = interpolated(self._with_slopes, *self._in_grid(x, y))
        heights, small = self.rise(sampled[0]), 1e-4
        return heights, (self.rise(sampled[0] + small * sampled[1:]) - heights) / small

    def contours(self, levels: Sequence[float]) -> Matrix:
        lines = np.linspace(-1, 1, len(self.values))
        return Contours(lines, lines, self.values).broken_line(levels)

    @cached_property
    def map(self) -> Matrix:
        return on_floor(self.contours(self.levels))

    @cached_property
    def wires(self) -> tuple[Matrix, Matrix]:
        """The lines of the mesh, and its rim."""
        along, lines = np.linspace(-1, 1, _WIRE_POINTS), np.linspace(-1, 1, _WIRES)
        grid = np.stack(np.meshgrid(np.append(along, np.nan), lines), axis=-1)
        both = np.stack([grid, grid[..., ::-1]])
        return self.on(both[:, 1:-1].reshape(-1, 2)), self.on(both[:, [0, -1]].reshape(-1, 2))

    @cached_property
    def _with_slopes(self) -> Matrix:
        along_y, along_x = np.gradient(self.values, 2 / (len(self.values) - 1))
        return np.array([self.values, along_x, along_y])

    def _in_grid(self, x: Matrix, y: Matrix) -> tuple[Matrix, Matrix]:
        half = (len(self.values) - 1) / 2
        return (y + 1) * half, (x + 1) * half


class Trail(NamedTuple):
    """A line, which breaks at each point that is not a number."""

    points: Matrix
    colour: str
    width: float
    lying: bool = True
    """Whether it lies on top of the surface, and so is not seen from below."""


class Pins(NamedTuple):
    points: Matrix
    style: Style
    size: float
    outline: str = "#fffffe"
    lying: bool = True


@dataclass(frozen=True, eq=False)
class Scene:
    terrain: Terrain
    trails: Sequence[Trail]
    pins: Sequence[Pins]
    key: Mapping[str, Style]
    caption: str
    summary: str
    uphill: Matrix
    """Heights that decide from where it is seen until it is turned. Play must not change them."""
    focus: Vector | None = None
    """A place that should be in sight until then."""
    title: str = ""
    footnote: str = ""
    steps: Matrix = field(default_factory=lambda: np.empty((0, 5)))
    """Points that answer a pointer, each followed by its step and its true loss."""


def in_box(window: Window, places: Matrix) -> Matrix:
    low, high = np.transpose([window.x, window.y])
    return np.asarray(2 * (places - low) / (high - low) - 1)


def on_floor(places: Matrix) -> Matrix:
    return np.column_stack([places[:, :2], np.full(len(places), FLOOR)])


def interpolated(grid: Matrix, rows: Matrix, columns: Matrix) -> Vector:
    """Bilinear, in the last two axes. A place beyond the edge takes the edge's value."""
    height, width = grid.shape[-2:]
    rows = np.fmin(np.fmax(rows, 0), height - 1.000001)
    columns = np.fmin(np.fmax(columns, 0), width - 1.000001)
    row, column = rows.astype(np.intp), columns.astype(np.intp)
    flat, first, share = grid.reshape(*grid.shape[:-2], -1), row * width + column, columns - column
    a, b, c, d = (flat.take(first + step, axis=-1) for step in (0, 1, width, width + 1))
    near, far = a + (b - a) * share, c + (d - c) * share
    return np.asarray(near + (far - near) * (rows - row))
