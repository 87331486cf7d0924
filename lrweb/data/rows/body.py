"""From a grid to the table in it: its column names and its rows of data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lrweb.core.work import Work
from lrweb.data.grid.grid import Grid, with_rows, written_row
from lrweb.data.grid.layout import Layout, row_list
from lrweb.data.grid.limits import check_shape
from lrweb.data.rows import header
from lrweb.data.rows.ragged import settle_long_rows
from lrweb.data.rows.row_sample import SAMPLE_ROWS, OrdinaryRows, Row
from lrweb.data.rows.short_rows import settle_short_rows
from lrweb.data.rows.top import Top, find_top, repeats_of, sample_of, unique_names
from lrweb.data.rows.totals import find_totals
from lrweb.notices import Message, Notice, Question, Refusal, Remedy
from lrweb.settings.file import SEPARATORS, FileSettings

_UNCOMMON = 0.1


@dataclass(frozen=True, eq=False)
class Body:
    """Where the table is in its file, and what is amiss with its rows. Rows go by their numbers."""

    grid: Grid
    """The rows of data."""
    headers: list[str]
    """One for each column, as the file has it; empty where it gives none."""
    sample: OrdinaryRows
    layout: Layout
    notices: list[Notice]
    questions: list[Question]
    above: int
    """The last row before the data."""
    last: int | None
    """The last row of data, if a footer follows."""
    mended: dict[int, Row]
    unread: list[int]
    """Those that are no case, or that do not match the columns."""

    def readable(self, rows: Grid) -> Grid:
        """The same rows, but those that are not to be read have no cells."""
        if not self.unread:
            return rows
        return replace(rows, widths=np.where(np.isin(rows.numbers, self.unread), 0, rows.widths))


def find_body(grid: Grid, layout: Layout, settings: FileSettings) -> Work[Body]:
    whole = _filled_rows(grid, settings.title_rows or 0)
    layout = replace(layout, width=int(grid.widths.max()))
    body, footer = yield from body_among(whole, layout, settings)
    data, layout = body.grid, body.layout
    if mended := body.mended:
        lines = dict(layout.mended_lines) | dict(_mended_lines(grid, mended, layout))
        layout = replace(layout, mended_lines=tuple(sorted(lines.items())))
        grid = yield from with_rows(grid, mended)
        data = grid.take(data.numbers - 1)
    if settings.every_row:
        # Bare line ends at the end of a file are no rows.
        last = body.last or int(grid.numbers[grid.lengths > 0][-1])
        data = grid.take(slice(body.above, last))
    below = [each for each in body.unread if each >= data.numbers[0]] + footer.numbers.tolist()
    return replace(body, grid=data, layout=replace(layout, unread_rows=tuple(sorted(below))))


def body_among(whole: Grid, layout: Layout, settings: FileSettings) -> Work[tuple[Body, Grid]]:
    """From the filled rows, none of which is mended yet. With it comes the footer."""
    sample = sample_of(whole)
    top = find_top(whole, sample, settings)
    end = max(len(whole) - _count_footer(whole, top, sample, settings), top.end)
    data, footer = whole.take(slice(top.end, end)), whole.take(slice(end, None))
    repeating = partial(repeats_of, whole.take(slice(top.start, top.end)))
    data = data.holding(repeating)
    is_repeat = repeating(data)
    data, repeats = data.take(~is_repeat), data.take(is_repeat)
    if not len(data):
        raise Refusal(Message("empty.header_only"))
    is_total = np.zeros(len(data), bool)
    if settings.footer_rows != 0 and len(numbers := find_totals(data, footer, sample)):
        data = data.holding_rows(numbers)
        is_total = np.isin(data.numbers, numbers)
    data, totals = data.take(~is_total), data.take(is_total)
    headers = _headers(top.names, data)
    names = list(unique_names(headers))
    check_shape(len(data), len(names))
    layout = replace(
        layout,
        title_rows=int(whole.numbers[top.start]) - 1 if top.start else settings.title_rows or 0,
        header=top.kind,
        described_rows=max(0, top.end - top.start - 1),
        footer_rows=len(footer),
    )
    long = yield from settle_long_rows(data, names, layout, settings)
    shifted, short_notices = yield from settle_short_rows(data, len(names), settings)
    notices = [
        *_left_out(whole.take(slice(top.start)), "above", "title_rows=0"),
        *_left_out(whole.take(slice(top.start + 1, top.end)), "units", "header=names"),
        *_left_out(repeats, "repeats", None),
        *_left_out(totals, "totals", "footer_rows=0"),
        *_left_out(footer, "below", "footer_rows=0"),
        *long.notices,
        *short_notices,
    ]
    body = Body(
        data,
        headers,
        sample,
        layout,
        notices,
        top.questions + long.questions,
        above=int(whole.numbers[top.end - 1]) if top.end else layout.title_rows,
        last=int(whole.numbers[end - 1]) if len(footer) else None,
        mended=dict(sorted((long.mended | shifted).items())),
        unread=[*repeats.numbers.tolist(), *totals.numbers.tolist(), *long.unread],
    )
    return body, footer


def _filled_rows(grid: Grid, title_rows: int) -> Grid:
    grid = grid.take(~grid.are_empty())
    if not len(grid):
        raise Refusal(Message("empty.file"))
    check_shape(1, int(grid.widths.max()))
    if grid.numbers[-1] <= title_rows:
        raise Refusal(Message("empty.below_titles", n=title_rows))
    return grid.take(grid.numbers > title_rows)


def _count_footer(whole: Grid, top: Top, sample: OrdinaryRows, settings: FileSettings) -> int:
    if settings.footer_rows is not None:
        return int(settings.footer_rows)
    last = whole.take(slice(max(top.end + 1, len(whole) - header.MOST_FOOTER_ROWS), None))
    rows = last.trimmed_rows()
    found = header.count_footer(rows, sample)
    while found and settings.every_row and header.may_be_a_case(rows[-found], sample):
        if whole.numbers[-found] > whole.numbers[-found - 1] + 1:
            break
        found -= 1
    return found


def _mended_lines(grid: Grid, mended: dict[int, Row], layout: Layout) -> Iterator[tuple[int, str]]:
    starts = grid.starts[np.array(list(mended)) - 1]
    line, counted = 1, 0
    for start, cells in zip(starts.tolist(), mended.values(), strict=True):
        line, counted = line + grid.text.count(b"\n", counted, start), start
        text = written_row(cells, SEPARATORS[layout.separator or "comma"])
        yield from enumerate(text.split("\n"), line)


def _headers(given: Row, data: Grid) -> list[str]:
    usual = int(np.flatnonzero((counts := data.count_widths()) == counts.max())[-1])
    if not given:
        # Without a header, only the rows themselves can say how wide the table is.
        common = np.flatnonzero(counts > max(1, _UNCOMMON * counts.sum()))
        return [""] * max([usual, *common.tolist()])
    if usual == len(given) + 1 and _has_row_names(data):
        return ["", *given]
    return given


def _has_row_names(data: Grid) -> bool:
    """R's write.table starts each row with its name, and gives that column no header cell."""
    rows = data.take(slice(SAMPLE_ROWS)).trimmed_rows()
    names = [row[0] for row in rows]
    even = int(np.count_nonzero(data.count_widths())) == 1
    return even and len(set(names)) == len(names) and any(row[-1] for row in rows)


def _left_out(rows: Grid, where: str, undo: str | None) -> list[Notice]:
    if not len(rows):
        return []
    start = ", ".join(filter(None, rows.take(slice(1)).trimmed_rows()[0]))
    which = row_list(rows.numbers.tolist())
    message = Message(f"rows_outside_table.{where}", rows=which, start=start[:40])
    remedies = (Remedy(Message("rows_outside_table.undo"), undo),) if undo else ()
    return [Notice(message, remedies=remedies)]
