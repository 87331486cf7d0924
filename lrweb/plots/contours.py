"""Lines and regions of equal height, which stay sharp at any size though the grid is coarse."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from lrweb.core.arrays import Matrix, Vector


class Contours:
    """Heights are ys x xs, as `xs` and `ys` are on a turned grid. Shapes come as points x 2."""

    def __init__(self, xs: Vector, ys: Vector, heights: Matrix) -> None:
        # The checks in `contour_generator` take longer than tracing a draft does.
        x, y = np.meshgrid(xs, ys) if xs.ndim == 1 else (xs, ys)
        self._generator = SerialContourGenerator(
            x,
            y,
            heights,
            ~np.isfinite(heights),
            corner_mask=True,
            line_type=LineType.Separate,
            fill_type=FillType.ChunkCombinedOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )

    def lines(self, levels: Iterable[float]) -> list[Matrix]:
        return [np.asarray(line) for level in levels for line in self._generator.lines(level)]

    def broken_line(self, levels: Iterable[float]) -> Matrix:
        """All the lines as one, with a point that is not a number around each."""
        gap = np.full((1, 2), np.nan)
        return np.vstack([gap, *(part for line in self.lines(levels) for part in (line, gap))])

    def between(self, low: float, high: float) -> Matrix:
        """One outline for the whole region. Its parts and holes hang on threads of no width."""
        region: Any = self._generator.filled(low, high)
        (points,), (offsets,) = region
        if points is None:
            return np.empty((0, 2))
        if len(offsets) == 2:
            return np.asarray(points)
        return np.asarray(np.insert(points, offsets[2:].astype(np.intp), points[0], axis=0))


def columns(shapes: Sequence[Matrix]) -> dict[str, list[Vector]]:
    """The `xs` and `ys` of a layer of lines or patches."""
    return {"xs": [s[:, 0].copy() for s in shapes], "ys": [s[:, 1].copy() for s in shapes]}
