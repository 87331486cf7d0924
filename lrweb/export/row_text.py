"""A table's own cells as the start of each line of CSV."""

import csv
from collections.abc import Iterable
from itertools import repeat
from types import SimpleNamespace

import numpy as np
from numpy.typing import NDArray

from lrweb.core.arrays import Indices, Mask
from lrweb.data.grid.grid import Grid
from lrweb.data.table import Table
from lrweb.report.spreadsheet import all_as_text, as_text

_QUOTE, _NEWLINE = b'"\n'
_IS_SIGN = np.isin(np.arange(256), list(b"+-"))
_MAY_START_A_FORMULA = _IS_SIGN | np.isin(np.arange(256), [*range(33), *b"=@\xc2\xe1\xe2\xe3\xef"])
"""By a cell's first byte. The last five start wide signs and rare spaces."""
_Bytes = NDArray[np.uint8]


def row_texts(table: Table, rows: slice, separator: str) -> list[bytes]:
    """Without line ends."""
    grid, width = table.provenance and table.provenance.grid, len(table.positions)
    if grid and table.positions[-1] + 1 == width:
        texts = _as_written(grid.take(rows), width, separator)
        if texts is not None:
            return texts
    return written_rows(table.cells(rows), separator)


def written_rows(rows: Iterable[list[str]], separator: str) -> list[bytes]:
    return _lines(([*all_as_text(cells), ""] for cells in rows), separator)


def written_columns(columns: list[list[str]], separator: str) -> list[bytes]:
    """The same rows, sooner where they are many and short."""
    return _lines(zip(*map(all_as_text, columns), repeat("")), separator)


def _lines(rows: Iterable[Iterable[str]], separator: str) -> list[bytes]:
    """Each row ends with a spare cell, or else a row of one empty cell would be quoted."""
    lines: list[str] = []
    # It quotes only the characters of its own line end, so that has to be the usual \r\n.
    csv.writer(SimpleNamespace(write=lines.append), delimiter=separator).writerows(rows)
    return [line[:-3].encode() for line in lines]


def _as_written(grid: Grid, width: int, separator: str) -> list[bytes] | None:
    """What `written_rows` gives, with no cell made a string. None for rows that need more care."""
    if grid.spaced or (grid.widths != width).any():
        return None
    if (grid.starts[1:] == (grid.starts + grid.lengths + 1)[:-1]).all():
        text = grid.text[grid.starts[0] : grid.starts[-1] + grid.lengths[-1]] + b"\n"
    else:
        text = b"\n".join(grid.lines()) + b"\n"
    letters = np.frombuffer(text, np.uint8).copy()
    is_end = (letters == ord(grid.separator)) | (letters == _NEWLINE)
    if len(quotes := np.flatnonzero(letters == _QUOTE)):
        beside = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])
        if len(quotes) % 2 or not (is_end[beside] | (letters[beside] == _QUOTE)).all():
            return None
        is_end &= ~np.logical_xor.accumulate(letters == _QUOTE)
    ends = np.flatnonzero(is_end)
    starts = np.concatenate([[0], ends[:-1] + 1])
    quoted = letters[starts] == _QUOTE
    if len(ends) != len(grid) * width or _has_formula(text, starts + quoted, ends - quoted):
        return None
    inner = np.flatnonzero(((letters == ord(separator)) | (letters == _NEWLINE)) & ~is_end)
    doubled = quotes[1::2][letters[quotes[1::2] + 1] == _QUOTE]
    needs_quotes = np.zeros(len(ends), bool)
    needs_quotes[np.searchsorted(ends, np.concatenate([inner, doubled]))] = True
    letters[ends] = ord(separator)
    # The reader leaves no zero in a text, so that can mark the rows' ends.
    letters[ends[width - 1 :: width]] = 0
    return _requoted(letters, starts, ends, quoted, needs_quotes).tobytes().split(b"\0")[:-1]


def _requoted(letters: _Bytes, starts: Indices, ends: Indices, has: Mask, needs: Mask) -> _Bytes:
    if (has == needs).all():
        return letters
    kept = np.ones(len(letters), bool)
    kept[starts[has & ~needs]] = kept[ends[has & ~needs] - 1] = False
    places = np.concatenate([starts[needs & ~has], ends[needs & ~has]])
    return np.compress(np.insert(kept, places, True), np.insert(letters, places, _QUOTE))


def _has_formula(text: bytes, starts: Indices, ends: Indices) -> bool:
    letters = np.frombuffer(text, np.uint8)
    suspects = np.flatnonzero(_MAY_START_A_FORMULA[letters[starts]] & (starts < ends))
    starts, ends = starts[suspects], ends[suspects]
    if (signed := _IS_SIGN[letters[starts]]).any():
        # Most are a sign and then only digits and points.
        is_other = ((letters < ord("0")) | (letters > ord("9"))) & (letters != ord("."))
        others = np.cumsum(is_other, dtype=np.int32)
        doubtful = ~signed | (others[ends - 1] > others[starts])
        starts, ends = starts[doubtful], ends[doubtful]
    cells = {text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)}
    return any(as_text(cell) != cell or '"' in cell for cell in map(bytes.decode, cells))
