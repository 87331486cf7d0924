"""From a grid to the table in it: its column names and its rows of data."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.core.arrays import Mask
from lrweb.data import header
from lrweb.data.grid import Grid
from lrweb.data.limits import check_shape
from lrweb.notices import Notice, Refusal, Remedy
from lrweb.settings.reading import ReadingSettings
from lrweb.wording import count, listing, quoted

_SAMPLE_CELLS = 20_000
_SAMPLE_ROWS = 150
_MOST_OVERLONG = 0.1


@dataclass(frozen=True, eq=False)
class Body:
    grid: Grid
    readable: Grid
    """The same rows, but those whose cells cannot be matched to the columns have none."""
    names: list[str]
    """One for each column; empty where the file gives none."""
    sample: header.Sample
    title_rows: int
    header: str
    footer_rows: int
    notices: list[Notice]


def find_body(grid: Grid, settings: ReadingSettings) -> Body:
    grid = grid.take(~grid.is_empty(*grid.row_spans()))
    if not len(grid):
        raise Refusal("The file is empty. Choose one with a row for each case.")
    check_shape(1, int(grid.widths.max()))
    grid = grid.take(grid.numbers > (settings.title_rows or 0))
    if not len(grid):
        raise Refusal(f"The file has nothing below its first {count(settings.title_rows, 'row')}.")
    sample = _sample(grid)
    top = 0 if settings.title_rows is not None else _find_top(grid, sample)
    title, grid = grid.take(slice(top)), grid.take(slice(top, None))
    first_rows = _rows(grid.take(slice(2)))
    kind = _header_kind(first_rows, sample) if settings.header == "auto" else settings.header
    data = grid.take(slice({"none": 0, "names": 1, "units": 2}[kind], None))
    footer_rows = settings.footer_rows
    if footer_rows is None:
        footer_rows = header.count_footer(
            _rows(data.take(slice(1, None)).take(slice(-10, None))), sample
        )
    end = max(len(data) - footer_rows, 0)
    data, footer = data.take(slice(end)), data.take(slice(end, None))
    repeated = _repeats_of(grid.take(slice(1)), data) & (kind != "none")
    notices = [
        *_left_out(title, "above the table", "title_rows=0"),
        *_left_out(grid.take(slice(1, 1 + (kind == "units"))), "under the header", "header=names"),
        *_left_out(data.take(repeated), "that repeated the header", None),
        *_left_out(footer, "below the table", "footer_rows=0"),
    ]
    data = data.take(~repeated)
    if not len(data):
        raise Refusal("The file has a header but no rows of data under it.")
    names = _names([] if kind == "none" else first_rows[0], data)
    check_shape(len(data), len(names))
    readable, ragged = _fitted_to(len(names), data)
    title_rows = int(grid.numbers[0]) - 1 if top else settings.title_rows or 0
    return Body(data, readable, names, sample, title_rows, kind, footer_rows, notices + ragged)


def _rows(grid: Grid) -> list[header.Row]:
    return [[cell.strip() for cell in row] for row in grid.rows()]


def _sample(grid: Grid) -> header.Sample:
    """Rows from all through the table, but clear of its top and bottom."""
    margin = min(len(grid) // 4, header.MOST_TITLE_ROWS)
    first, last = min(max(margin, 1), len(grid) - 1), len(grid) - 1 - margin
    size = max(10, min(_SAMPLE_ROWS, _SAMPLE_CELLS // int(grid.widths.max())))
    rows = np.linspace(first, last, min(size, last - first + 1)).astype(np.intp)
    return header.Sample.of(_rows(grid.take(rows)))


def _find_top(grid: Grid, sample: header.Sample) -> int:
    head = grid.take(slice(max(1, min(header.MOST_TITLE_ROWS, len(grid) - 1))))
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
            f"{row_listing(data, overlong)}. A cell that holds the separator needs quotes."
        )
        if overlong.sum() > max(1, _MOST_OVERLONG * len(data)):
            raise Refusal(f"{problem} Mend the file, or choose another separator or header.")
        notices.append(Notice("long_rows", f"{problem} Such a row is read as blank."))
    if short.any():
        message = f"Cells are missing at the end of {row_listing(data, short)}, and count as blank."
        notices.append(Notice("short_rows", message))
    return replace(data, widths=np.where(overlong, 0, data.widths)), notices


def row_listing(grid: Grid, which: Mask | slice = slice(None)) -> str:
    """Some rows by their numbers in the file: "rows 3, 8 and 12"."""
    numbers = grid.numbers[which]
    shown = [str(number) for number in numbers[:5].tolist()]
    more = [f"{len(numbers) - 5:,} more"] if len(numbers) > 5 else []
    return ("row " if len(numbers) == 1 else "rows ") + listing(shown + more)


def _left_out(rows: Grid, where: str, undo: str | None) -> list[Notice]:
    if not len(rows):
        return []
    start = ", ".join(filter(None, _rows(rows.take(slice(1)))[0]))
    message = f"Left out {row_listing(rows)} {where}, starting {quoted(start[:40])}."
    remedies = (Remedy("Read as part of the table", undo),) if undo else ()
    return [Notice("rows_outside_table", message, remedies=remedies)]
