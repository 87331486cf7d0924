"""A long text file as tables of a block each."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from lrweb.core.work import Progress, Work, finish
from lrweb.data.cells.labels import find_name
from lrweb.data.cells.spellings import Spellings
from lrweb.data.columns.amounts import read_amounts
from lrweb.data.grid.grid import Grid, with_rows
from lrweb.data.io.reading import Stored, typed_table
from lrweb.data.io.source import with_text_findings
from lrweb.data.io.streamed.blocks import Blocks, SplitText
from lrweb.data.io.streamed.decoding import MOST_HELD_BYTES, MOST_HELD_ROWS, Unstreamable
from lrweb.data.io.streamed.excerpt import Excerpt, compact, joined
from lrweb.data.io.streamed.tally import Tally
from lrweb.data.rows.body import Body, body_among
from lrweb.data.rows.top import unique_names
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column, NumberColumn, TextColumn
from lrweb.settings.reading import ReadingSettings


@dataclass(frozen=True, eq=False)
class LongTable:
    digest: Table
    """A few rows that have the readings, the notices and the questions of them all."""
    blocks: Blocks
    outline: Body
    used: Collection[Column]

    def parts(self) -> Iterator[tuple[Table, int]]:
        """Tables in which only the used columns are read, each with the number of its own rows.

        After those come a row for each label, since Y is known for yes only by an N elsewhere.
        """
        origin = self.digest.provenance
        assert origin and origin.grid
        context = compact(origin.grid.take(self._telling_rows()))
        places = dict(zip(self.digest.columns, origin.positions, strict=True))
        for own in _rows(self.blocks, self.outline):
            grid = joined([own, context])
            cells = finish(self.outline.readable(grid).columns([places[x] for x in self.used]))
            read = {x: _read_as(x, each) for x, each in zip(self.used, cells, strict=True)}
            unread = NumberColumn.of("", np.full(len(grid), np.nan))
            columns = tuple(read.get(x) or replace(unread, name=x.name) for x in places)
            yield (
                replace(self.digest, columns=columns, provenance=replace(origin, grid=grid)),
                len(own),
            )

    def _telling_rows(self) -> np.ndarray:
        rows = [np.zeros(0, np.intp)]
        for column in self.used:
            labels = column.blank if column.kind == "number" else column.spellings.codes
            rows.append(np.unique(labels, return_index=True)[1])
        return np.unique(np.concatenate(rows))


def outline_of(text: SplitText, settings: ReadingSettings) -> Work[Body]:
    ends = Excerpt.of(text.blocks, settings.title_rows or 0, int(settings.footer_rows or 0))
    outline, _ = yield from body_among(ends, text.layout, settings)
    return outline


def long_table(
    text: SplitText,
    outline: Body,
    settings: ReadingSettings,
    stored: Stored,
    used: Collection[str],
) -> Work[LongTable]:
    """Every row is kept, in its place. `used` names the columns that will be read."""
    names = list(unique_names(outline.headers))
    readings = {find_name(name, names): stored.get(name) for name in used}
    tallies = [Tally(readings.get(at), at in readings) for at in range(len(names))]
    grid = yield from _held_rows(text.blocks, outline, tallies)
    readable = outline.readable(grid)
    cells = list(map(Tally.weighed, tallies, (yield from readable.columns(range(len(names))))))
    body = with_text_findings(replace(outline, grid=grid), text.evidence, text.strays, settings)
    digest = yield from typed_table(b"", body, settings, stored, cells)
    own = [
        (at, x) for at, x in zip(digest.positions, digest.columns, strict=True) if at in readings
    ]
    told = {find_name(name, names) for name in settings.mark}
    for at, column in own:
        is_open = column.reading.numeric and settings.decimal == "auto" and at not in told
        if is_open and tallies[at].disputes(cells[at], column.mark):
            raise Unstreamable("marks", column=column.name)
    return LongTable(digest, text.blocks, body, [column for _, column in own])


def _held_rows(blocks: Blocks, outline: Body, tallies: list[Tally]) -> Work[Grid]:
    held: list[Grid] = []
    for grid in _rows(blocks, outline):
        cells = finish(outline.readable(grid).columns(range(len(tallies))))
        groups, chosen = zip(*map(Tally.choose, tallies, cells), strict=True)
        kept = np.logical_or.reduce(chosen)
        for tally, own in zip(tallies, groups, strict=True):
            tally.pass_over(own[~kept])
        if kept.any():
            held.append(compact(grid.take(kept)))
            size = sum(len(each.text) for each in held)
            if size > MOST_HELD_BYTES or sum(map(len, held)) > MOST_HELD_ROWS:
                raise Unstreamable("irregular")
        yield Progress("columns", int(grid.numbers[-1]) / blocks.n_rows)
    return joined(held)


def _rows(blocks: Blocks, outline: Body) -> Iterator[Grid]:
    """From the header to the footer, mended."""
    first, last = outline.above + 1, outline.last or blocks.last_written
    numbers = np.array(list(outline.mended), np.int64)
    for block in blocks.between(first, last):
        grid, before = block.grid, int(block.grid.numbers[0]) - 1
        own = numbers[(before < numbers) & (numbers <= before + len(grid))].tolist()
        if own:
            mended = finish(with_rows(grid, {at - before: outline.mended[at] for at in own}))
            grid = replace(mended, spaced=grid.spaced, numbers=grid.numbers)
        yield grid.take((first <= grid.numbers) & (grid.numbers <= last))


def _read_as(column: Column, spellings: Spellings) -> Column:
    """Other cells of a column, with nothing guessed anew."""
    reading = column.reading
    if isinstance(column, TextColumn):
        blank = np.array(list(map(reading.is_blank, spellings.texts())))
        return replace(column, blank=blank[spellings.codes], cells=spellings)
    assert isinstance(column, NumberColumn)
    amounts = finish(read_amounts(spellings, reading, False, Progress("columns")))
    values = amounts.values(reading)[spellings.codes]
    return replace(column, blank=np.isnan(values), values=values, spell=lambda: spellings)
