"""A text's rows, found once and kept on disk in blocks. No row is cut in two."""

import itertools
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np

from lrweb.core.arrays import Mask
from lrweb.core.work import Progress, Work, finish
from lrweb.data.grid.grid import Grid, split_text, text_lines
from lrweb.data.grid.layout import Layout
from lrweb.data.io.charset import guess_encoding
from lrweb.data.io.quotes import StrayQuotes, find_stray_quotes, may_pair_dittos, may_swallow_rows
from lrweb.data.io.streamed.decoding import MOST_HELD_BYTES, MOST_HELD_ROWS, TextFile, Unstreamable
from lrweb.data.io.text import SAMPLE_BYTES, separator_of
from lrweb.data.rows.row_sample import SAMPLE_ROWS
from lrweb.settings.file import SEPARATORS, FileSettings


@dataclass(frozen=True, eq=False)
class RowBlock:
    grid: Grid
    filled: Mask


class Blocks:
    """`scratch` is an empty temporary file, which nothing else can open."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._places: list[tuple[int, int, int]] = []
        self.n_rows = self.last_written = 0
        """All rows, and the number of the last that is more than a line end."""

    def add(self, grid: Grid) -> None:
        # A file of any length has more rows than 32 bits count.
        numbers: Any = np.arange(len(grid), dtype=np.int64) + self.n_rows + 1
        grid = replace(grid, numbers=numbers)
        self._places.append((self._scratch.tell(), self.n_rows + 1, self.n_rows + len(grid)))
        pickle.dump(RowBlock(grid, ~grid.are_empty()), self._scratch, pickle.HIGHEST_PROTOCOL)
        self.n_rows += len(grid)
        self.last_written = int(grid.numbers.max(initial=self.last_written, where=grid.lengths > 0))

    def between(self, first: int, last: int, backwards: bool = False) -> Iterator[RowBlock]:
        """Those that hold any of the rows with these numbers."""
        for place, low, high in reversed(self._places) if backwards else self._places:
            if low <= last and first <= high:
                self._scratch.seek(place)
                yield pickle.load(self._scratch)


@dataclass(frozen=True, eq=False)
class SplitText:
    blocks: Blocks
    layout: Layout
    strays: StrayQuotes
    evidence: bytes
    """Of the encoding."""


def split_file(
    file: TextFile, settings: FileSettings, scratch: IO[bytes], spaced: bool = False
) -> Work[SplitText]:
    evidence = file.evidence()
    encoding = guess_encoding(evidence) if settings.encoding == "auto" else settings.encoding
    if encoding is None:
        raise Unstreamable("format")
    pieces = file.pieces(encoding, evidence)
    start, separator = separator_of(_start_of(pieces), settings)
    splitter, blocks = _BlockSplitter(SEPARATORS[separator], settings.quotes), Blocks(scratch)
    scratch.seek(0)
    for piece in itertools.chain(_in_pieces(start, file.block_bytes), pieces, [b""]):
        if grid := splitter.rows_up_to(piece):
            if grid.spaced and not spaced:
                # One space before a quote changes how every row is read, the earlier ones too.
                return (yield from split_file(file, settings, scratch, spaced=True))
            blocks.add(replace(grid, spaced=spaced))
        yield Progress("cells", file.share_read)
    return SplitText(blocks, Layout(encoding, separator), splitter.strays, evidence)


def _start_of(pieces: Iterator[bytes]) -> bytes:
    """Enough to tell the separator by."""
    start = b""
    for piece in pieces:
        start += piece
        filled = sum(1 for line in start.split(b"\n") if line.strip())
        if len(start) > (SAMPLE_BYTES if filled > SAMPLE_ROWS else MOST_HELD_BYTES):
            break
    return start


def _in_pieces(text: bytes, size: int) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


class _BlockSplitter:
    def __init__(self, separator: str, quotes: str) -> None:
        self._separator, self._quotes = separator, quotes
        self._rest, self._lines_done = b"", 0
        self._first_rows: list[bytes] = []
        self._line_above: list[str] = []
        self.strays = StrayQuotes()

    def rows_up_to(self, piece: bytes) -> Grid | None:
        """The last row waits for the next piece, into which it may go on. An empty piece ends."""
        if not (text := self._rest + (self._mended(piece) if self._quotes == "text" else piece)):
            return None
        grid, self._rest = finish(split_text(text, self._separator)), b""
        if self._separator == " ":
            # The grid has rewritten the text, so a row cannot be handed on.
            if grid.text.count(b"\n") > len(grid):
                raise self._doubt(1)
        elif piece:
            text, self._rest = text[: grid.starts[-1]], text[grid.starts[-1] :]
            grid = replace(grid.take(slice(-1)), text=text)
        if len(grid) and self._quotes == "auto" and b'"' in text:
            self._check_quotes(grid, text)
        if self._separator != " ":
            self._first_rows += grid.take(slice(SAMPLE_ROWS - len(self._first_rows))).lines()
        if self._quotes != "text":
            self._lines_done += text.count(b"\n")
        if len(self._rest) > MOST_HELD_BYTES:
            raise self._doubt(1)
        return grid

    def _check_quotes(self, grid: Grid, text: bytes) -> None:
        """What a stray mark is taken for depends on lines that may be far below."""
        if may_swallow_rows(grid, False) or may_pair_dittos(grid):
            above = b"".join(row + b"\n" for row in self._first_rows)
            lines = list(text_lines(above + text, self._separator))
            found = finish(find_stray_quotes(lines, self._separator, all_stray=False))
            if doubted := [*found.mended, *found.doubtful]:
                raise self._doubt(min(doubted) - above.count(b"\n"))

    def _mended(self, piece: bytes) -> bytes:
        """Where no mark encloses a line break, each line needs only the one above it."""
        above = len(self._line_above)
        lines = [*self._line_above, *text_lines(piece, self._separator)]
        found = finish(find_stray_quotes(lines, self._separator, all_stray=True))
        self.strays.mended |= {self._lines_done + at - above: "" for at in found.mended}
        self.strays.dittos |= found.dittos
        if len(self.strays.mended) > MOST_HELD_ROWS:
            raise Unstreamable("irregular")
        self._line_above, self._lines_done = lines[-1:], self._lines_done + len(lines) - above
        return "".join(lines[above:]).encode()

    def _doubt(self, line: int) -> Unstreamable:
        return Unstreamable("quotes", line=self._lines_done + line)
