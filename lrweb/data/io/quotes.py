"""Quotation marks that open no cell, such as ditto marks, and would swallow the rows below."""

import contextlib
import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from lrweb.core.work import Progress, Work
from lrweb.data.grid.grid import Grid, written_row
from lrweb.data.grid.layout import line_list
from lrweb.data.rows.row_sample import SAMPLE_ROWS, OrdinaryRows, Row
from lrweb.notices import Message, Notice, Question, Remedy

_ENOUGH_ROWS = 10
_LINES_TO_JUDGE = 50
_LINES_PER_STEP = 5_000
_CLEARLY_ROWS = 0.8
_AS_TEXT = Remedy(Message("stray_quotes.as_text"), "quotes=text")
_AS_CELLS = Remedy(Message("stray_quotes.as_cells"), "quotes=cells")


@dataclass
class StrayQuotes:
    """Lines are numbered from 1."""

    mended: dict[int, str] = field(default_factory=dict)
    """Each line with a stray mark, as it should have been written."""
    doubtful: list[int] = field(default_factory=list)
    dittos: bool = False

    def notices(self) -> Iterator[Notice]:
        if self.mended:
            message = Message("stray_quotes", lines=line_list(self.mended))
            message += Message("stray_quotes.ditto") if self.dittos else None
            yield Notice(message, remedies=(_AS_CELLS,))

    def questions(self) -> Iterator[Question]:
        if self.doubtful:
            message = Message("stray_quotes.doubt", lines=line_list(self.doubtful))
            yield Question(message, (), (_AS_TEXT, _AS_CELLS))


def may_swallow_rows(grid: Grid, any_will_do: bool) -> bool:
    """Whether a row of several lines is ill formed, or holds the separators of two."""
    # A quote may be open to the very end.
    spanning = list(grid.take(slice(-1, None)).lines())
    if len(grid) < grid.text.count(b"\n"):
        spanning = [row for row in grid.lines() if b"\n" in row] + spanning
        separator, least = grid.separator.encode(), 2 * (int(np.median(grid.widths)) - 1)
        if any_will_do or any(row.count(separator) >= least for row in spanning[:-1]):
            return True
    texts = map(bytes.decode, spanning)
    try:
        list(csv.reader(texts, delimiter=grid.separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def may_pair_dittos(grid: Grid) -> bool:
    """Whether a row may be short because two ditto marks enclose the separators between them."""
    if grid.widths.min() == grid.widths.max():
        return False
    separator, text = grid.separator.encode(), grid.text
    at_both_ends = b'\n"' + separator in text and separator + b'"\n' in text
    return at_both_ends or separator + b'"' + separator in text


def find_stray_quotes(lines: list[str], separator: str, all_stray: bool) -> Work[StrayQuotes]:
    """A mark is stray where the lines that it would take in are rows of the table themselves."""
    splitter = _Splitter(lines, separator)
    sample, found = splitter.sample(), StrayQuotes()
    at = swallowed_until = 0
    for step in itertools.count():
        if at >= len(lines):
            break
        if step % _LINES_PER_STEP == 0:
            yield Progress("quotes", at / len(lines))
        if cells := splitter.with_dittos(at):
            _mend(splitter, at, cells, found)
        elif splitter.stays_open(at):
            stray: bool | None = True
            # Within a swallowed stretch, each further mark would end where the first did.
            if not all_stray and at >= swallowed_until:
                swallowed_until, well_formed = splitter.end_of_record(at)
                stray = _are_rows(splitter, range(at, swallowed_until), sample, well_formed)
            if stray:
                _mend(splitter, at, splitter.alone(at), found)
            else:
                found.doubtful += [at + 1] * (stray is None)
                at = swallowed_until - 1
        at += 1
    return found


class _Splitter:
    def __init__(self, lines: list[str], separator: str) -> None:
        self.lines, self.separator = lines, separator
        self._reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        between = re.escape(separator)
        enclosed = rf'"((?:[^"]|"")*)"(?={between}|$)'
        self._cell = re.compile(rf"{between} *(?:{enclosed}|([^{between}]*))")

    def alone(self, at: int) -> Row:
        """A line's cells, where only a mark that is closed on that line encloses one."""
        cells = self._cell.findall(self.separator + self.lines[at].removesuffix("\n"))
        return [(enclosed.replace('""', '"') or bare).strip() for enclosed, bare in cells]

    def with_dittos(self, at: int) -> Row | None:
        """A line's cells, if only marks that pair up make it shorter than the line above."""
        if not at or self.lines[at].count('"') < 2:
            return None
        cells = [cell.strip() for cell in self.lines[at].split(self.separator)]
        if cells.count('"') < 2:
            return None
        return cells if len(self.alone(at)) < len(cells) == len(self.alone(at - 1)) else None

    def stays_open(self, at: int) -> bool:
        line = self.lines[at]
        return '"' in line and next(self._reader([line]))[-1].endswith("\n")

    def end_of_record(self, start: int) -> tuple[int, bool]:
        """Where the usual rules end the row that starts here, and whether it keeps to them."""
        for strict in (True, False):
            below = map(self.lines.__getitem__, range(start, len(self.lines)))
            reader = self._reader(below, strict=strict)
            with contextlib.suppress(csv.Error):
                next(reader)
                break
        return start + reader.line_num, strict

    def sample(self) -> OrdinaryRows:
        reader = self._reader(self.lines)
        rows = [[cell.strip() for cell in row] for row in itertools.islice(reader, SAMPLE_ROWS)]
        if len(rows) < _ENOUGH_ROWS:
            rows = list(map(self.alone, range(min(len(self.lines), SAMPLE_ROWS))))
        widths = Counter(len(row) for row in rows if any(row)) or Counter([1])
        width = max(widths, key=lambda each: (each > 1, widths[each]))
        usual = [row for row in rows if len(row) == width]
        return OrdinaryRows.of(usual[1:] or usual or [[""]])


def _are_rows(
    splitter: _Splitter, span: range, sample: OrdinaryRows, well_formed: bool
) -> bool | None:
    """None where the lines do not tell."""
    width = len(sample.columns)
    rows = [row for row in map(splitter.alone, span[:_LINES_TO_JUDGE]) if any(row)] or [[]]
    # In a sorted file the swallowed rows have levels of their own, so numbers are the better test.
    typed = sample.numeric or list(filter(sample.is_typed, range(width)))
    fitting = (
        len(row) == width and all('"' in row[at] or sample.fits(at, row[at]) for at in typed)
        for row in rows
    )
    share = sum(fitting) / len(rows)
    if len(span) == 1 or (share > _CLEARLY_ROWS and typed and (width > 1 or not well_formed)):
        return True
    plain_cell = width == 1 or share <= 0.5 or (share < 1 and not typed)
    return False if well_formed and plain_cell else None


def _mend(splitter: _Splitter, at: int, cells: Row, found: StrayQuotes) -> None:
    above = splitter.alone(at - 1) if at else []
    if '"' in cells and len(above) == len(cells):
        cells = [upper if cell == '"' else cell for cell, upper in zip(cells, above, strict=True)]
        found.dittos = True
    found.mended[at + 1] = written_row(cells, splitter.separator)
    splitter.lines[at] = found.mended[at + 1] + "\n"
