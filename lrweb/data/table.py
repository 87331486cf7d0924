"""A table of typed columns. Readers attach where it came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from lrweb.core.arrays import Indices
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.labels import find_name
from lrweb.data.cells.spellings import Rows, Spellings
from lrweb.data.grid.grid import Grid, padded
from lrweb.data.grid.layout import Layout
from lrweb.data.typed_columns import Column, rows_under_header
from lrweb.notices import Message, Notice, Question, Refusal
from lrweb.settings.reading import ReadingSettings


class TypedSource(Protocol):
    """A data frame, as `io/columnar/frames.py` holds it."""

    @property
    def columns(self) -> Sequence[Any]: ...

    def as_file(self) -> bytes: ...


@dataclass(frozen=True, eq=False)
class Provenance:
    """What a table was read from and how, so that it can be read again in another way."""

    source: bytes | Mapping[str, Spellings] | TypedSource
    """A file, columns held in memory, or a data frame."""
    layout: Layout
    read_with: dict[str, Any]
    """The reading settings that made this table of its source."""
    positions: tuple[int, ...]
    """Where each column is in the source, which may also hold empty ones."""
    stored: Mapping[str, ColumnReading] = field(default_factory=dict)
    """The readings of a model, by which the columns of these names were read."""
    grid: Grid | None = None
    """The table's rows in the file."""


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    notices: tuple[Notice, ...] = ()
    questions: tuple[Question, ...] = ()
    """What the source leaves open. Whoever uses a column must `ask` them first."""
    provenance: Provenance | None = None
    numbered: Indices | None = None
    """For a table made from another one: the `row_numbers` there."""

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].blank)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def find(self, name: str) -> Column | None:
        """The column of this name, or the only one that differs just in case and spacing."""
        index = find_name(name, self.names)
        return None if index is None else self.columns[index]

    def __getitem__(self, name: str) -> Column:
        return self.columns[position_of(name, self.names)]

    def with_columns(self, columns: Iterable[Column]) -> "Table":
        """The same rows, and what was said of them, with no tie to a file."""
        return Table(tuple(columns), self.notices, self.questions, numbered=self.row_numbers)

    def take(self, rows: Indices) -> "Table":
        some = self.with_columns(each.take(rows) for each in self.columns)
        return replace(some, numbered=self.row_numbers[rows])

    def __repr__(self) -> str:
        return f"<{Message('table', n=self.n_rows, names=self.names)}>"

    @cached_property
    def _origin(self) -> Provenance:
        """A table from nowhere passes for a plain CSV file, which exported scripts can read."""
        width, plain = len(self.columns), ReadingSettings().reading_values()
        return self.provenance or Provenance({}, Layout.plain(width), plain, tuple(range(width)))

    @property
    def layout(self) -> Layout:
        return self._origin.layout

    @property
    def read_with(self) -> dict[str, Any]:
        return self._origin.read_with

    @property
    def positions(self) -> tuple[int, ...]:
        return self._origin.positions

    @property
    def source(self) -> bytes:
        """The file's bytes. A table that is from no file has none."""
        return self._origin.source if isinstance(self._origin.source, bytes) else b""

    @property
    def frame(self) -> Any:
        """The `TypedSource` that it was read from, if any."""
        return None if isinstance(source := self._origin.source, bytes | Mapping) else source

    def has_source_of(self, other: "Table") -> bool:
        if self.source or other.source:
            return self.source == other.source
        return self is other or self.cells(slice(None)) == other.cells(slice(None))

    @cached_property
    def row_numbers(self) -> Indices:
        """Each row's number as a spreadsheet shows it: under a header, the first is 2."""
        if self.numbered is not None:
            return self.numbered
        grid = self._origin.grid
        return (grid.numbers if grid else rows_under_header(self.n_rows)).astype(np.intp)

    @property
    def has_every_row(self) -> bool:
        """Whether no row of the source but a header was left out."""
        if (grid := self._origin.grid) is None:
            return True
        rest = grid.text[grid.starts[-1] + grid.lengths[-1] :].strip(b"\n")
        return bool(grid.numbers[-1] == self.n_rows + (self.layout.header != "none")) and not rest

    def cells(self, rows: Rows) -> list[list[str]]:
        """The cells of some rows, as the source has them."""
        if (grid := self._origin.grid) is None:
            columns = (each.spellings.written(each.spellings.codes[rows]) for each in self.columns)
            return list(map(list, zip(*columns, strict=True)))
        positions = self.positions
        full = [padded(row, positions[-1] + 1) for row in grid.take(rows).parsed()]
        if positions[-1] + 1 == len(positions):
            return full
        return [[row[position] for position in positions] for row in full]


def position_of(name: str, names: Sequence[str]) -> int:
    if (position := find_name(name, names)) is None:
        raise Refusal(Message("no_such_column", name=name, names=tuple(names)))
    return position
