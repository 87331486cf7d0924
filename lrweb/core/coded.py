"""Categories kept as integer codes, and the products of the indicators that they stand for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.linalg import combine, inner

_MOST_CELLS = 256


@dataclass(frozen=True)
class Coded:
    """A categorical column. Code 0 is the reference level; codes 1 to `width` are its terms."""

    codes: Indices
    width: int
    times: Vector | None = None
    """A numeric column that multiplies every indicator, for an interaction."""


@dataclass(frozen=True)
class Cells:
    """One or more categorical columns, crossed into a single code a row.

    Every product costs one pass over the rows for each Cells or pair of them, however many
    columns and levels they hold. The rest is work on small tables of cells.
    """

    codes: Indices
    shape: tuple[int, ...]
    times: Vector | None
    indicators: Matrix | None
    """Terms by cells. None for a lone column, whose cells are its levels."""

    @classmethod
    def cross(cls, columns: Sequence[Coded]) -> "Cells":
        shape = tuple(column.width + 1 for column in columns)
        codes = np.asarray(columns[0].codes, dtype=np.intp)
        if len(columns) == 1:
            return cls(codes, shape, columns[0].times, None)
        for column in columns[1:]:
            codes = codes * (column.width + 1) + column.codes
        levels = np.indices(shape).reshape(len(shape), -1)
        indicators = [
            level == np.arange(1, count)[:, None]
            for level, count in zip(levels, shape, strict=True)
        ]
        return cls(codes, shape, None, np.concatenate(indicators).astype(float))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def width(self) -> int:
        return sum(self.shape) - len(self.shape)

    def take(self, rows: Indices | slice) -> "Cells":
        times = None if self.times is None else self.times[rows]
        return replace(self, codes=np.ascontiguousarray(self.codes[rows]), times=times)

    def spread(self, by_term: Matrix) -> Matrix:
        """Along the last axis: from a value for each term to their sum in each cell."""
        if self.indicators is None:
            return np.concatenate([np.zeros((*by_term.shape[:-1], 1)), by_term], axis=-1)
        return combine(by_term, self.indicators)

    def collect(self, by_cell: Matrix) -> Matrix:
        """Along the last axis: from a total for each cell to a total for each term."""
        return by_cell[..., 1:] if self.indicators is None else inner(by_cell, self.indicators)

    def scaled(self, by_row: Matrix) -> Matrix:
        return by_row if self.times is None else by_row * self.times

    def dot(self, coefficients: Matrix) -> Matrix:
        return self.scaled(self.spread(coefficients).take(self.codes, axis=-1, mode="clip"))

    def transpose_dot(self, values: Matrix) -> Matrix:
        if values.ndim > 1:
            return np.array([self.transpose_dot(each) for each in values])
        return self.collect(_totals(self.codes, self.scaled(values), self.size))

    def gram(self, other: "Cells", weights: Vector) -> Matrix:
        """This set's terms by the other's."""
        weights = other.scaled(self.scaled(weights))
        if other is self:
            table = np.diag(_totals(self.codes, weights, self.size))
        else:
            table = _totals(self._pairs(other), weights, self.size * other.size)
        return self.collect(other.collect(table.reshape(self.size, other.size)).T).T

    def row_quadratic(self, other: "Cells", matrix: Matrix) -> Vector:
        """For each row, `own terms @ matrix @ the other's terms`."""
        table = other.spread(self.spread(matrix.T).T)
        return other.scaled(self.scaled(table.ravel().take(self._pairs(other), mode="clip")))

    def _pairs(self, other: "Cells") -> Indices:
        return self.codes * other.size + other.codes


def plan_crossings(columns: Sequence[Coded], n_rows: int) -> list[list[int]]:
    """Which columns to cross, so that a table of two crossings has no more cells than rows."""
    limit = min(_MOST_CELLS, math.isqrt(n_rows))
    plan: list[list[int]] = []
    room: list[int] = []
    for index in sorted(range(len(columns)), key=lambda index: -columns[index].width):
        levels = columns[index].width + 1
        shares = columns[index].times is None
        place = next((at for at, left in enumerate(room) if shares and left >= levels), len(plan))
        if place == len(plan):
            plan.append([])
            room.append(limit if shares else 0)
        plan[place].append(index)
        room[place] //= levels
    return plan


def _totals(codes: Indices, values: Vector, size: int) -> Vector:
    return np.asarray(np.bincount(codes, values, size), dtype=float)
