"""From an Excel or OpenDocument workbook to the grid of one sheet."""

import contextlib
import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from lrweb.core.work import Progress, Work, finish
from lrweb.data.cells.labels import find_name
from lrweb.data.grid.grid import Grid, grid_of_rows
from lrweb.data.grid.layout import Layout
from lrweb.data.io.archive import check_archive, is_locked
from lrweb.notices import Message, Refusal

_TABLE_ROWS = 10
"""A shorter sheet is more likely a cover or a legend."""
_LEGEND = re.compile(r"(?i)code ?book|dictionary|read ?me|legend|metadata|instructions|说明|字典")
_READER_ERRORS = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    EOFError,
    RuntimeError,
    ValueError,
)


def read_workbook(content: bytes, wanted: str | None) -> Work[tuple[Grid, Layout]]:
    yield Progress("workbook")
    with _refusing_damage(content):
        members = (yield from check_archive(content)) if content.startswith(b"PK") else []
        # calamine knows of merged cells only in Excel's formats.
        merges = "content.xml" not in members
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = _worksheets(book)
        all_names = tuple(each.name for each in sheets)
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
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
    with contextlib.suppress(Refusal), _refusing_damage(content):
        if content.startswith(b"PK"):
            finish(check_archive(content))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return tuple(each.name for each in _worksheets(book))
    return ()


def _worksheets(book: CalamineWorkbook) -> list[SheetMetadata]:
    return [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]


@contextlib.contextmanager
def _refusing_damage(content: bytes) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in calamine's Rust arrives as a class that cannot be imported.
        if isinstance(error, _READER_ERRORS) or type(error).__name__ == "PanicException":
            cause = Message("workbook.locked" if is_locked(content) else "workbook.damaged")
            raise Refusal(cause) from None
        raise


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
