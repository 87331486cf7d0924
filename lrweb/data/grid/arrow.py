"""Large text, read by arro3. It is a large download, so small tables do without this module."""

import io
import re
from collections.abc import Iterator, Sequence

import numpy as np
from arro3 import compute, core
from arro3.core import Array, DataType, Field, RecordBatch, Schema
from arro3.io import read_csv, write_csv

from lrweb.core.arrays import Mask, Vector
from lrweb.data.cells.numbers import Mark
from lrweb.data.cells.spellings import Offsets, Rows, Spellings, only_finite

_TEXT, _SKIPPED = DataType.string(), DataType.null()
_LEADING_ZERO = re.compile(rb"\n[ '\"]*0\d")


class ArrowSpellings(Spellings):
    def written(self, which: Rows) -> list[str]:
        texts: list[str] = self._some(which).to_numpy().tolist()
        return texts

    def plain_numbers(self, which: Rows, mark: Mark) -> Vector:
        texts = self._some(which)
        numbers = only_finite(_as_numbers(_with_points(texts) if mark == "comma" else texts))
        # `cast` takes no padding.
        if (others := np.isnan(numbers)).any():
            numbers[others] = super().plain_numbers(self._positions(which)[others], mark)
        return numbers

    def has_leading_zero(self) -> Mask:
        if _LEADING_ZERO.search(b"\n" + _as_lines(self.distinct)):
            return super().has_leading_zero()
        return np.zeros(len(self), bool)

    def _parse(self, texts: list[str]) -> Vector:
        return _as_numbers(Array(texts, _TEXT))

    def _positions(self, which: Rows) -> Offsets:
        if isinstance(which, slice):
            return np.arange(*which.indices(len(self)), dtype=np.int32)
        return (np.flatnonzero(which) if which.dtype == bool else which).astype(np.int32)

    def _some(self, which: Rows) -> Array:
        positions = self._positions(which)
        check_room(len(positions) * (2 * self.distinct.nbytes // len(self) + 100))
        distinct: Array = self.distinct
        if isinstance(which, slice) and not which.step:
            return distinct.slice(which.start or 0, len(positions))
        return distinct.take(positions)


def is_even(lines: bytes, separator: str, height: int, width: int) -> bool:
    """Whether each of these lines is one row of this width."""
    # An open quote would swallow the added row, and arro3 passes over an empty line.
    closed = lines + b"x" + separator.encode() * (width - 1)
    try:
        return read_block(closed, separator, height + 1, [False] * width).num_rows == height + 1
    except MemoryError:
        raise
    except Exception:  # arro3 has no narrower class for a row of another width.
        return False


def read_block(rows: bytes, separator: str, height: int, wanted: Sequence[bool]) -> RecordBatch:
    check_room(4 * len(rows) + 24 * height * len(wanted))
    schema = Schema([Field("", _TEXT if each else _SKIPPED) for each in wanted])
    blocks = read_csv(rows, schema, has_header=False, batch_size=height, delimiter=separator)
    return blocks.read_next_batch()


def columns_of(blocks: Sequence[RecordBatch], positions: Sequence[int]) -> dict[int, Array]:
    """Joined into copies: a block's columns have room to spare, and can only be freed together."""
    check_room(sum(block.nbytes for block in blocks))
    parts = {at: [block.column(at) for block in blocks] for at in positions}
    return {at: core.ChunkedArray(parts[at]).combine_chunks() for at in positions}


def spellings_of(
    stretches: list[dict[int, Array]], positions: Sequence[int], row_numbers: Offsets
) -> Iterator[Spellings]:
    """Empties the stretches, so that each column's text is freed once it has been encoded."""
    for at in positions:
        yield encoded(core.ChunkedArray([each.pop(at) for each in stretches]), row_numbers)


def warm_up() -> None:
    """A browser compiles code when it first runs, which is better done before a file arrives."""
    block = read_block(b"1,\n,\n", ",", 2, [True, False])
    (column,) = spellings_of([columns_of([block], [0])], [0], np.arange(2, dtype=np.int32))
    column.plain_numbers(slice(None), "point")


def check_room(size: int) -> None:
    """Out of memory, arro3 ends the whole process, where numpy raises an error."""
    np.empty(size, np.uint8)


def encoded(column: core.ChunkedArray, row_numbers: Offsets) -> Spellings:
    check_room(4 * column.nbytes + 24 * len(column))
    cells = column.combine_chunks()
    del column
    if cells.null_count:
        # An empty cell arrives as null, which would get no code.
        places = np.where(compute.is_null(cells).to_numpy(), len(cells), np.arange(len(cells)))
        with_empty = core.ChunkedArray([cells, Array([""], _TEXT)]).combine_chunks()
        cells = with_empty.take(places)
    coded = compute.dictionary_encode(cells)
    codes, distinct = core.dictionary_indices(coded), core.dictionary_dictionary(coded)
    # Copies, since these have room for a spelling in every row.
    own = distinct if 2 * len(distinct) > len(cells) else distinct.take(np.arange(len(distinct)))
    return ArrowSpellings(own, codes.to_numpy().copy(), row_numbers)


def _as_lines(texts: Array) -> bytes:
    """arro3 cannot search or replace in text, and this is far quicker than making strings."""
    check_room(3 * texts.nbytes)
    write_csv(RecordBatch({"": texts}), lines := io.BytesIO(), header=False, delimiter=";")
    return lines.getvalue()


def _with_points(texts: Array) -> Array:
    swapped = _as_lines(texts).translate(bytes.maketrans(b",.", b".,"))
    return read_block(swapped, ";", len(texts), [True]).column(0)


def _as_numbers(texts: Array) -> Vector:
    parsed = compute.cast(texts, DataType.float64())
    if not parsed.null_count:
        return parsed.to_numpy()
    known, numbers = compute.is_not_null(parsed), np.full(len(texts), np.nan)
    numbers[known.to_numpy()] = compute.filter(parsed, known).to_numpy()
    return numbers
