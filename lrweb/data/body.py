"""From a grid to the table in it: its column names and its rows of data."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.core.arrays import Mask
from lrweb.data import header
from lrweb.data.grid import Grid
from lrweb.data.layout import Layout
from lrweb.data.limits import check_shape
from lrweb.notices import Notice, Refusal, Remedy
from lrweb.settings.reading import ReadingSettings
from lrweb.wording import count, listing, quoted

_SAMPLE_CELLS = 20_000
_SAMPLE_ROWS = 150
_MOST_OVERLONG = 0.1
_HEADER_ROWS = {"none": 0, "names": 1, "units": 2}


@dataclass(frozen=True, eq=False)
class Body:
    grid: Grid
    readable: Grid
    """The same rows, but those whose cells cannot be matched to the columns have none."""
    names: list[str]
    """One for each column; empty where the file gives none."""
    sample: header.Sample
    layout: Layout
    notices: list[Notice]


def find_body(grid: Grid, layout: Layout, settings: ReadingSettings) -> Body:
    whole = _filled_rows(grid, settings.title_rows or 0)
    sample = _sample(whole)
    top = _find_top(whole, sample) if settings.title_rows is None else 0
    first_rows = _rows(whole.take(slice(top, top + 2)))
    kind = _header_kind(first_rows, sample) if settings.header == "auto" else settings.header
    start = top + _HEADER_ROWS[kind]
    footer_rows = settings.footer_rows
    if footer_rows is None:
        last = slice(max(start + 1, len(whole) - header.MOST_FOOTER_ROWS), None)
        footer_rows = header.count_footer(_rows(whole.take(last)), sample)
    end = max(len(whole) - footer_rows, start)
    data, footer = whole.take(slice(start, end)), whole.take(slice(end, None))
    is_repeat = _repeats_of(whole.take(slice(top, top + 1)), data) & (kind != "none")
    data, repeats = data.take(~is_repeat), data.take(is_repeat)
    if not len(data):
        raise Refusal("The file has a header but no rows of data under it.")
    names = _names([] if kind == "none" else first_rows[0], data)
    check_shape(len(data), len(names))
    readable, ragged = _fitted_to(len(names), data)
    notices = [
        *_left_out(whole.take(slice(top)), "above the table", "title_rows=0"),
        *_left_out(whole.take(slice(top + 1, start)), "under the header", "header=names"),
        *_left_out(repeats, "that repeated the header", None),
        *_left_out(footer, "below the table", "footer_rows=0"),
        *ragged,
    ]
    unread = np.concatenate([repeats.numbers, data.numbers[readable.widths == 0], footer.numbers])
    layout = replace(
        layout,
        title_rows=int(whole.numbers[top]) - 1 if top else settings.title_rows or 0,
        header=kind,
        footer_rows=footer_rows,
        width=int(grid.widths.max()),
        unread_rows=tuple(sorted(unread.tolist())),
    )
    return Body(data, readable, names, sample, layout, notices)


def _filled_rows(grid: Grid, title_rows: int) -> Grid:
    grid = grid.take(~grid.is_empty(*grid.row_spans()))
    if not len(grid):
        raise Refusal("The file is empty. Choose one with a row for each case.")
    check_shape(1, int(grid.widths.max()))
    if grid.numbers[-1] <= title_rows:
        raise Refusal(f"The file has nothing below its first {count(title_rows, 'row')}.")
    return grid.take(grid.numbers > title_rows)


def _rows(grid: Grid) -> list[header.Row]:
    return [[cell.strip() for cell in row] for row in grid.rows()]


def _sample(grid: Grid) -> header.Sample:
    """Rows from all through the table, but clear of its top and bottom."""
    first = min(len(grid) // 2, header.MOST_TITLE_ROWS)
    last = len(grid) - 1 - min(len(grid) // 4, header.MOST_FOOTER_ROWS)
    size = max(10, min(_SAMPLE_ROWS, _SAMPLE_CELLS // int(grid.widths.max())))
    rows = np.linspace(first, last, min(size, last - first + 1)).astype(np.intp)
    return header.Sample.of(_rows(grid.take(rows)))


def _find_top(grid: Grid, sample: header.Sample) -> int:
    head = grid.take(slice(header.MOST_TITLE_ROWS))
    after_gap = np.diff(head.numbers, prepend=head.numbers[0]) > 1
    return header.find_top(_rows(head), after_gap.tolist(), sample)


def _header_kind(rows: list[header.Row], sample: header.Sample) -> str:
    if len(rows) == 1:
        return "none" if sample.numeric else "names"
    if not header.is_header(rows[0], sample):
        return "none"
    return "units" if header.is_units(rows[1], sample) else "names"


def _repeats_of(row: Grid, data: Grid) -> Mask:
    """Where files were joined end to end, each brought its header."""
    (line,) = row.slices(*row.row_spans())
    starts, lengths = data.row_spans()
    same: Mask = (lengths == len(line)) & (np.frombuffer(data.text, np.uint8)[starts] == line[0])
    same[same] = [other == line for other in data.slices(starts[same], lengths[same])]
    return same


def _names(given: header.Row, data: Grid) -> list[str]:
    usual = int(np.flatnonzero((counts := np.bincount(data.widths)) == counts.max())[-1])
    if not given:
        # Without a header, only the rows themselves can say how wide the table is.
        common = np.flatnonzero(counts > max(1, _MOST_OVERLONG * len(data)))
        return [""] * max([usual, *common.tolist()])
    if usual == len(given) + 1 and _has_row_names(data):
        given = ["", *given]
    return [" ".join(name.split()) for name in given]


def _has_row_names(data: Grid) -> bool:
    """R's write.table starts each row with its name, and gives that column no header cell."""
    rows = _rows(data.take(slice(_SAMPLE_ROWS)))
    names = [row[0] for row in rows]
    even = bool((data.widths == data.widths[0]).all())
    return even and len(set(names)) == len(names) and any(row[-1] for row in rows)


def _fitted_to(width: int, data: Grid) -> tuple[Grid, list[Notice]]:
    """A separator too many shifts every later cell, so such a row is not trusted at all."""
    overlong = data.widths > width
    wider = data.take(overlong)
    starts = wider.breaks[wider.first + width] + 1
    overlong[overlong] = ~data.is_empty(starts, wider.breaks[wider.first + wider.widths] - starts)
    short = data.widths < np.median(data.widths).clip(max=width)
    notices = []
    if overlong.any():
        problem = (
            f"The table has {count(width, 'column')}, but there are more cells than that in "
            f"{_row_listing(data, overlong)}. A cell that holds the separator needs quotes."
        )
        if overlong.sum() > max(1, _MOST_OVERLONG * len(data)):
            raise Refusal(f"{problem} Mend the file, or choose another separator or header.")
        notices.append(Notice("long_rows", f"{problem} Such a row is read as blank."))
    if short.any():
        message = (
            f"Cells are missing at the end of {_row_listing(data, short)}, and count as blank."
        )
        notices.append(Notice("short_rows", message))
    return replace(data, widths=np.where(overlong, 0, data.widths)), notices


def _row_listing(grid: Grid, which: Mask | slice = slice(None)) -> str:
    """Some rows by their numbers in the file: "rows 3, 8 and 12"."""
    numbers = grid.numbers[which]
    return ("row " if len(numbers) == 1 else "rows ") + listing(map(str, numbers.tolist()))


def _left_out(rows: Grid, where: str, undo: str | None) -> list[Notice]:
    if not len(rows):
        return []
    start = ", ".join(filter(None, _rows(rows.take(slice(1)))[0]))
    message = f"Left out {_row_listing(rows)} {where}, starting {quoted(start[:40])}."
    remedies = (Remedy("Read as part of the table", undo),) if undo else ()
    return [Notice("rows_outside_table", message, remedies=remedies)]
