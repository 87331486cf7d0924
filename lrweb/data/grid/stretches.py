"""The cells of many consecutive rows, as an array of text for each column.

WebAssembly never gives memory back, and the gaps that a column leaves in a hundred blocks are too
small to be used again. So blocks are joined into a few stretches.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from arro3.core import Array, ChunkedArray, RecordBatch

from lrweb.data.cells.spellings import Offsets, Uncoded
from lrweb.data.grid.arrow import ArrowCells, check_room, even_block

STRETCHES = 6
Stretch: TypeAlias = dict[int, Array]


@dataclass
class EvenRows:
    """Reading a block proves that its rows are even. Keeping the cells spares a second reading."""

    text_size: int
    stretches: dict[range, Stretch] = field(default_factory=dict)
    """By the numbers of their rows."""
    _blocks: list[RecordBatch] = field(default_factory=list)
    _numbers: range = range(0)
    _size: int = 0

    def add(self, lines: bytes, separator: str, numbers: range, width: int) -> bool:
        """Whether each of these lines is one row of this width."""
        block = even_block(lines, separator, len(numbers), [True] * width)
        if block is None:
            return False
        follows = numbers.start == self._numbers.stop and width == self._blocks[0].num_columns
        if not follows or self._size * STRETCHES > self.text_size:
            self._join()
        self._numbers = range(self._numbers.start if self._blocks else numbers.start, numbers.stop)
        self._blocks.append(block)
        self._size += len(lines)
        return True

    def hand_over(self) -> list[tuple[range, Stretch]]:
        """Each stretch is given once, so that its memory can be freed."""
        self._join()
        return [(numbers, self.stretches.pop(numbers)) for numbers in list(self.stretches)]

    def _join(self) -> None:
        if self._blocks:
            self.stretches[self._numbers] = joined(self._blocks, range(self._blocks[0].num_columns))
        self._blocks, self._numbers, self._size = [], range(0), 0


def joined(blocks: Sequence[RecordBatch], positions: Sequence[int]) -> Stretch:
    """Copies: a block's columns have room to spare."""
    check_room(sum(block.nbytes for block in blocks))
    parts = list(zip(*(block.columns for block in blocks), strict=True))
    return {at: ChunkedArray(parts[at]).combine_chunks() for at in positions}


def rows_of(stretch: Stretch, rows: Offsets) -> Stretch:
    """The rows ascend."""
    if rows[-1] - rows[0] + 1 == len(rows):
        return {at: cells.slice(rows[0], len(rows)) for at, cells in stretch.items()}
    check_room(2 * sum(cells.nbytes for cells in stretch.values()))
    return {at: cells.take(rows) for at, cells in stretch.items()}


def cells_of(
    stretches: list[Stretch], positions: Sequence[int], row_numbers: Offsets
) -> Iterator[Uncoded]:
    """Empties the stretches, so that each column's text is freed once it has been read."""
    for at in positions:
        yield ArrowCells([each.pop(at) for each in stretches], row_numbers)
