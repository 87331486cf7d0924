"""Rows whose values lie so far out that, beside them, all the other rows look alike.

One value of 99,999,999 among counts makes up the column's whole standard deviation. The other rows
then differ by less than a search for separation can see, and the far row seems to stand alone.
"""

from dataclasses import replace

import numpy as np

from lrweb.core.arrays import Mask, Vector
from lrweb.core.design.matrix import Design

_FAR = 1e3
_OUTLYING = 100
_ENOUGH_VALUES = 2000


def on_the_scale_of(design: Design, rows: Mask) -> Design | None:
    """The same terms, with those that barely vary in these rows scaled to them. None if none do."""
    part = design.take(rows)
    # Taking off one row's values leaves a constant term exactly zero.
    first = np.append(0.0, part.numeric[1:, 0])
    part = replace(part, numeric=part.numeric - first[:, None])
    spread = np.sqrt(part.gram(np.full(part.n_rows, 1 / part.n_rows)).diagonal())
    squashed = (spread > 0) & (spread < 1 / _FAR)
    if not squashed.any():
        return None
    shifted = np.flatnonzero(squashed & design.is_numeric)
    numeric, centre, slots = design.numeric.copy(), design.centre.copy(), design.slots[shifted]
    numeric[slots] -= first[slots, None]
    centre[shifted] += first[slots]
    scale = design.scale * np.where(squashed, spread, 1.0)
    return replace(design, numeric=numeric, centre=centre, scale=scale)


def far_rows(design: Design) -> Mask:
    return _sizes(design) > _FAR


def outlying_rows(design: Design) -> Mask:
    """Far rows, and those beyond a hundred times a term's usual distance from its median."""
    outlying = far_rows(design)
    for column in design.numeric[1:]:
        distances = np.abs(column - _middle(column))
        if distances.any():
            outlying |= distances > _OUTLYING * _middle(distances[distances > 0])
    return outlying


def drawn_in(design: Design, beyond: float = _FAR, to: float = 1.0) -> Design:
    """With each far row shrunk, intercept and all. The sign of every score stays as it is."""
    sizes = _sizes(design)
    if sizes.max() <= beyond:
        return design
    factors = np.where(sizes > beyond, to / np.maximum(sizes, beyond), 1.0)
    crossings = tuple(replace(cells, times=cells.scaled(factors)) for cells in design.crossings)
    return replace(design, numeric=design.numeric * factors, crossings=crossings)


def _middle(values: Vector) -> float:
    """The median: of very many values, that of a sample."""
    return float(np.median(values[:: 1 + len(values) // _ENOUGH_VALUES]))


def _sizes(design: Design) -> Vector:
    """Each row's length. Plain indicators are never far, so they need not be added in."""
    if any(cells.times is not None for cells in design.crossings):
        return np.sqrt(design.row_quadratic(np.eye(design.n_terms)))
    squares = np.zeros(design.n_rows)
    for term in np.flatnonzero(design.is_numeric):
        squares += (design.numeric[design.slots[term]] / design.scale[term]) ** 2
    return np.sqrt(squares)
