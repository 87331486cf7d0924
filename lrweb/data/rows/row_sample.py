"""What a table's ordinary rows look like, against which a doubtful row is judged."""

import itertools
import math
import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lrweb.data.cells.labels import BLANK_AMONG_NUMBERS, fold
from lrweb.data.cells.numbers import Mark, is_number, parse_number
from lrweb.data.columns.marks import evident_mark
from lrweb.data.grid.grid import Grid

Row = list[str]

SAMPLE_ROWS = 150
_CELLS_TO_JUDGE = 9
_MOST_LEVELS = 20
_CELLS_A_LEVEL = 2
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class OrdinaryRows:
    rows: list[Row]
    columns: list[list[str]]
    """The filled cells of each column."""
    numeric: list[int]
    filled: float
    """How many cells a typical row fills."""
    _ranges: dict[int, tuple[float, float]] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, rows: list[Row]) -> "OrdinaryRows":
        by_column = itertools.zip_longest(*rows, fillvalue="")
        columns = [list(filter(None, cells)) for cells in by_column]
        numeric = [index for index, cells in enumerate(columns) if _mostly_numbers(cells)]
        return cls(rows, columns, numeric, statistics.median(map(count_filled, rows)))

    @classmethod
    def among(cls, sound: Grid, width: int) -> "OrdinaryRows":
        height = sound.count_rows()
        rows = sound.rows_at(np.arange(0, height, height // SAMPLE_ROWS + 1))
        return cls.of([row[:width] for row in rows])

    def over_numbers(self, row: Row) -> Row:
        return [row[index] for index in self.numeric if index < len(row)]

    def repeats(self, row: Row) -> int:
        """How many of a row's words also occur in other rows, in the same column."""
        own, pairs = self.rows.count(row), zip(row, self.columns, strict=False)
        return sum(column.count(cell) > own and is_word(cell) for cell, column in pairs)

    @cached_property
    def levels(self) -> dict[int, frozenset[str]]:
        """The folded cells of each column that has only a few different ones."""
        return _few(self.columns, fold)

    @cached_property
    def _shapes(self) -> dict[int, frozenset[str] | None]:
        """None stands for any number."""
        return {**_few(self.columns, _shape), **dict.fromkeys(self.numeric)}

    def is_typed(self, position: int) -> bool:
        """Whether the column has a pattern that a cell could break: numbers, levels or dates."""
        return position in self._shapes

    def fits(self, position: int, cell: str) -> bool:
        if position not in self._shapes or is_blank(cell):
            return True
        shapes = self._shapes[position]
        return is_number(cell) if shapes is None else _shape(cell) in shapes

    def expects(self, position: int, cell: str) -> bool:
        """Whether a cell fits the column and, if a number, is within reach of its others."""
        if position in self.numeric and not math.isnan(value := parse_number(cell, self._mark)):
            low, high = self._range(position)
            return low - (high - low) <= value <= high + (high - low)
        return self.fits(position, cell)

    @cached_property
    def _mark(self) -> Mark:
        return evident_mark(cell for at in self.numeric for cell in self.columns[at]) or "point"

    def _range(self, position: int) -> tuple[float, float]:
        if position not in self._ranges:
            values = [parse_number(cell, self._mark) for cell in set(self.columns[position])]
            self._ranges[position] = float(np.nanmin(values)), float(np.nanmax(values))
        return self._ranges[position]


def is_word(cell: str) -> bool:
    """Text that could not be a mistyped or censored number."""
    return not re.match(r"[<>≤≥]?=? ?-?\d", cell) and not is_blank(cell) and not is_number(cell)


def is_blank(cell: str) -> bool:
    return fold(cell) in BLANK_AMONG_NUMBERS


def count_filled(row: Row) -> int:
    return len(row) - row.count("")


def _shape(cell: str) -> str:
    return _DIGITS.sub("0", fold(cell))


def _few(columns: list[list[str]], key: Callable[[str], str]) -> dict[int, frozenset[str]]:
    keys = (frozenset(map(key, set(cells))) for cells in columns)
    return {
        position: distinct
        for position, distinct in enumerate(keys)
        if 0 < len(distinct) <= min(_MOST_LEVELS, len(columns[position]) / _CELLS_A_LEVEL)
    }


def _mostly_numbers(cells: list[str]) -> bool:
    known = itertools.filterfalse(is_blank, reversed(cells))
    verdicts = list(map(is_number, itertools.islice(known, _CELLS_TO_JUDGE)))
    return sum(verdicts) >= max(1, round(len(verdicts) * 0.6))
