"""A terrain as seen from one angle: where its points fall in the picture, and which are hidden.

It is sampled along lines that run straight away from the eye, each a column of the picture. Along
one, a point is seen only if it tops all before it, or from below if it is under them all. So moving
each point to that horizon leaves the hidden parts no area, and nothing need be sorted by depth.
"""

import math

import numpy as np

from lrweb.core.arrays import Mask, Matrix, Vector
from lrweb.plots.relief.scene import FLOOR, Terrain, interpolated
from lrweb.settings.lab_fields import Angle

REACH = math.sqrt(2)
TALL = 1.75
"""From any angle, the box fits within −REACH to REACH across, and 0 to TALL up."""
CORNERS = np.array([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])

_COLUMNS, _DEPTHS = 65, 44
STEEPNESS = 1.6  # the surface's height, where the box is 2 wide
_LIGHT = np.array([-0.34, -0.36, 0.87])  # it shines over the viewer's left shoulder
_GRAZING = 0.008


class Sight:
    def __init__(self, terrain: Terrain, angle: Angle) -> None:
        # A hair off the whole degree, so that no edge of the box runs along a column.
        turn, tilt = math.radians(angle.turn + 0.01), math.radians(angle.tilt)
        cos, sin = math.cos(turn), math.sin(turn)
        self.turning = np.array([[cos, sin], [-sin, cos]])
        """Takes (x, y) to (across, depth)."""
        rise, recede = STEEPNESS * math.cos(tilt), math.sin(tilt)
        scale = TALL / (rise * (1 - FLOOR) + recede * 2 * REACH)
        self._rise, self._recede = rise * scale, recede * scale

        corners = (CORNERS @ self.turning)[:, 0]
        across = np.union1d(np.linspace(-1, 1, _COLUMNS)[1:-1] * corners.max(), corners)
        sides = np.array([[-1.0], [1.0]])
        ends = np.sort([(sides - across * cos) / sin, (sides + across * sin) / cos], axis=1)
        self._across, self._near, self._far = across, ends[:, 0].max(axis=0), ends[:, 1].min(axis=0)
        depth = np.linspace(self._near, self._far, _DEPTHS)
        self._places = across * cos + depth * sin, depth * cos - across * sin
        self._heights, slopes = terrain.heights_and_slopes(*self._places)
        up = self._up(depth, self._heights)
        self._horizons = np.array([np.minimum.accumulate(up), np.maximum.accumulate(up)])
        x, y = STEEPNESS * slopes
        light_x, light_y = self.turning @ _LIGHT[:2]
        self._dark = 1 - (_LIGHT[2] - x * light_x - y * light_y) / np.sqrt(1 + x * x + y * y)

    def sheet(self) -> tuple[Matrix, Matrix, Matrix, Matrix]:
        """What is seen of the underside and then the top, as one grid from the bottom upwards.

        For each point: across, up, its height, and how dark it is, from 0 to about 1.
        """
        lowest, highest = self._horizons
        # Rows beyond the last that shows would only be work.
        below = slice(int(lowest.argmin(axis=0).max()), None, -1)
        above = slice(int(highest.argmax(axis=0).max()) + 1)
        up = np.vstack([lowest[below], highest[above]])
        heights = np.vstack([self._heights[below], self._heights[above]])
        dark = np.vstack([0.5 + 0.25 * self._dark[below], self._dark[above]])
        return np.tile(self._across, (len(up), 1)), up, heights, dark

    def project(self, points: Matrix) -> tuple[Vector, Vector]:
        across, depth = self._turned(points)
        return across, self._up(depth, points[:, 2])

    def sees(self, points: Matrix, from_below: bool) -> Mask:
        across, depth = self._turned(points)
        column = np.interp(across, self._across, np.arange(len(self._across)))
        near, far = (np.interp(across, self._across, end) for end in (self._near, self._far))
        row = (depth - near) / np.fmax(far - near, 1e-9) * (_DEPTHS - 1)
        lowest, highest = interpolated(self._horizons, row - 0.5, column)
        up = self._up(depth, points[:, 2])
        return np.asarray((up >= highest - _GRAZING) | from_below & (up <= lowest + _GRAZING))

    def place_at(self, across: float, up: float) -> Vector | None:
        """The x and y of the surface that is seen there, if any is."""
        column = int(np.abs(self._across - across).argmin())
        lowest, highest = self._horizons[:, :, column]
        if abs(across) > self._across[-1] or not lowest[-1] <= up <= highest[-1]:
            return None
        horizon, up = (highest, up) if up >= highest[0] else (-lowest, -up)
        return np.array([np.interp(up, horizon, axis[:, column]) for axis in self._places])

    def _turned(self, points: Matrix) -> tuple[Vector, Vector]:
        (cos, sin), x, y = self.turning[0], points[:, 0], points[:, 1]
        return x * cos - y * sin, x * sin + y * cos

    def _up(self, depth: Matrix, heights: Matrix) -> Matrix:
        return np.asarray((heights - FLOOR) * self._rise + (depth + REACH) * self._recede)
