"""A stretch of a long file's filled rows, of which only the ends and the odd ones are at hand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from lrweb.core.arrays import Mask
from lrweb.data.cells.spellings import Offsets
from lrweb.data.grid.grid import Grid
from lrweb.data.io.streamed.blocks import Blocks
from lrweb.data.io.streamed.decoding import MOST_HELD_BYTES, MOST_HELD_ROWS, Unstreamable
from lrweb.notices import Message, Refusal

_ROWS_AT_AN_END = 1_000
"""More than the reader ever looks at there."""


@dataclass(frozen=True, eq=False)
class Excerpt(Grid):
    """It stands for all rows from its first to its last, but for those that `take` has left."""

    blocks: Blocks
    ever_held: Offsets

    @staticmethod
    def of(blocks: Blocks, title_rows: int, footer_rows: int) -> "Excerpt":
        def end(first: int, size: int, backwards: bool) -> Iterator[Grid]:
            for block in blocks.between(first, blocks.n_rows, backwards):
                rows = np.flatnonzero(block.filled & (block.grid.numbers >= first))
                yield compact(block.grid.take(rows[-size:] if backwards else rows[:size]))
                if (size := size - len(rows)) <= 0:
                    return

        head = gathered(end(title_rows + 1, _ROWS_AT_AN_END, False))
        if not head:
            raise Refusal(
                Message("empty.below_titles" if title_rows else "empty.file", n=title_rows)
            )
        tail = list(end(int(head.numbers[-1]) + 1, _ROWS_AT_AN_END + footer_rows, True))
        held = gathered([head, *reversed(tail)])
        assert held
        return Excerpt(**vars(held), blocks=blocks, ever_held=held.numbers)

    def parts(self) -> Iterator[Grid]:
        if not len(self):
            return
        first, last = self.numbers[[0, -1]].tolist()
        left = np.setdiff1d(self.ever_held, self.numbers, assume_unique=True)
        for block in self.blocks.between(first, last):
            numbers = block.grid.numbers
            own = block.filled & (first <= numbers) & (numbers <= last) & ~np.isin(numbers, left)
            if own.any():
                yield block.grid.take(own)

    def holding(self, test: Callable[[Grid], Mask]) -> "Excerpt":
        def wanted(part: Grid) -> Grid:
            # A neighbour may be in another block, so each block's ends are held.
            passing = np.pad(test(part), 1, constant_values=True)
            near = passing[:-2] | passing[1:-1] | passing[2:]
            return compact(part.take(near | np.isin(part.numbers, self.numbers)))

        if not (held := gathered(map(wanted, self.parts()))):
            return self
        return replace(self, **vars(held), ever_held=np.union1d(self.ever_held, held.numbers))


def compact(grid: Grid) -> Grid:
    """Without the text of other rows."""
    text, starts = b"\n".join([*grid.lines(), b""]), np.cumsum(grid.lengths + 1) - grid.lengths - 1
    rest = grid.lengths, grid.widths, grid.numbers
    return Grid(text, grid.separator, grid.spaced, starts.astype(np.int32), *rest)


def gathered(grids: Iterable[Grid]) -> Grid | None:
    """As `joined`, for rows that may turn out too many to hold."""
    held, rows, size = [], 0, 0
    for grid in filter(len, grids):
        held.append(grid)
        rows, size = rows + len(grid), size + len(grid.text)
        if rows > MOST_HELD_ROWS or size > MOST_HELD_BYTES:
            raise Unstreamable("irregular")
    return joined(held) if held else None


def joined(grids: list[Grid]) -> Grid:
    sizes = np.cumsum([0, *(len(each.text) for each in grids)], dtype=np.int32)
    return Grid(
        b"".join(each.text for each in grids),
        grids[0].separator,
        grids[0].spaced,
        np.concatenate([each.starts + size for each, size in zip(grids, sizes, strict=False)]),
        np.concatenate([each.lengths for each in grids]),
        np.concatenate([each.widths for each in grids]),
        np.concatenate([each.numbers for each in grids]),
    )
