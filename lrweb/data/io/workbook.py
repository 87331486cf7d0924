"""From an Excel or OpenDocument workbook to the grid of one sheet."""

import contextlib
import datetime
import io
import re
from collections.abc import Iterable, Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lrweb.core.work import Progress, Work, finish
from lrweb.data.cells.labels import find_name
from lrweb.data.grid.grid import Grid, grid_of_rows
from lrweb.data.grid.layout import Layout
from lrweb.data.io.archive import check_archive, is_locked
from lrweb.data.io.compression import refusing_damage, zip_names
from lrweb.notices import Message, Refusal

_TABLE_ROWS = 10
"""A shorter sheet is more likely a cover or a legend."""
_LEGEND = re.compile(r"(?i)code ?book|dictionary|read ?me|legend|metadata|instructions|说明|字典")


def read_workbook(content: bytes, wanted: str | None) -> Work[tuple[Grid, Layout]]:
    yield Progress("workbook")
    with refusing_damage(lambda: "workbook.locked" if is_locked(content) else "workbook.damaged"):
        book, is_visible = yield from _opened(content)
        # calamine knows of merged cells only in Excel's formats.
        merges = "content.xml" not in zip_names(content)
        all_names, visible = tuple(is_visible), [name for name in is_visible if is_visible[name]]
        candidates = visible if wanted is None else [_sheet_named(wanted, all_names)]
        candidates.sort(key=lambda name: bool(_LEGEND.search(name)))
        sheet = _likeliest(
            book.get_sheet_by_name(name, load_merged_cells=merges) for name in candidates
        )
        native: set[int] = set()
        ranges = sheet.merged_cell_ranges if merges else []
        merged = tuple(
            (top + 1, end + 1, column) for (top, column), (end, _) in ranges if end > top
        )
        grid = yield from grid_of_rows(_rows(sheet, merged, native))
    return grid, Layout(
        sheet=sheet.name, sheets=all_names, merged=merged, native_decimals=frozenset(native)
    )


def list_sheets(content: bytes) -> tuple[str, ...]:
    with contextlib.suppress(Refusal), refusing_damage():
        return tuple(finish(_opened(content))[1])
    return ()


def _opened(content: bytes) -> Work[tuple[CalamineWorkbook, dict[str, bool]]]:
    """With its worksheets' names, and whether each is visible."""
    if content.startswith(b"PK"):
        yield from check_archive(content)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = (each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet)
    return book, {each.name: each.visible == SheetVisibleEnum.Visible for each in sheets}


def _sheet_named(wanted: str, sheets: tuple[str, ...]) -> str:
    index = find_name(wanted, sheets)
    if index is None:
        raise Refusal(Message("workbook.no_such_sheet", sheet=wanted, sheets=sheets))
    return sheets[index]


def _likeliest(sheets: Iterable[CalamineSheet]) -> CalamineSheet:
    small = []
    for sheet in sheets:
        if sheet.height >= _TABLE_ROWS and sheet.width > 1:
            return sheet
        small.append(sheet)
    if not small:
        raise Refusal(Message("workbook.no_sheets"))
    return max(small, key=lambda sheet: sheet.height * sheet.width)


def _rows(
    sheet: CalamineSheet, merged: Iterable[tuple[int, int, int]], native: set[int]
) -> Iterator[list[str]]:
    """The sheet from its corner. A cell merged down several rows holds for each of them.

    `native` gathers the columns in which a true number was given a decimal point.
    """
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]
    starting: dict[int, list[tuple[int, int]]] = {}
    for top, bottom, column in merged:
        starting.setdefault(top, []).append((column, bottom))
    spanning: dict[int, tuple[str, int]] = {}
    for index, cells in enumerate(sheet.iter_rows(), start=1):
        row = [*margin, *map(_spelled, cells)]
        for column in set(range(len(margin), len(row))) - native:
            if "." in row[column] and type(cells[column - len(margin)]) is float:
                native.add(column)
        for column, bottom in starting.get(index, ()):
            if column < len(row):
                spanning[column] = row[column], bottom
        for column, (text, bottom) in spanning.items():
            if index <= bottom:
                row[column] = text
        yield row


def _spelled(cell: object) -> str:
    """A cell as the spreadsheet would write it to CSV, but with every digit."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(cell, datetime.timedelta):
        hours, rest = divmod(abs(cell), datetime.timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours}{str(rest).removeprefix('0')}"
    return str(cell)
