"""From an Excel or OpenDocument workbook to the grid of one sheet."""

import datetime
import io
import re
import zipfile
import zlib
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from lrweb.core.work import Progress, Work
from lrweb.data.grid import Grid, grid_of_rows
from lrweb.data.labels import find_name
from lrweb.data.layout import Layout
from lrweb.data.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, MEGABYTE
from lrweb.notices import Refusal
from lrweb.wording import names, quoted

_TABLE_ROWS = 10
"""A shorter sheet is more likely a cover or a legend."""
_ROW_NUMBER = re.compile(rb'row r="(\d{1,9})"')
_COLUMN_LETTERS = re.compile(rb' r="([A-Z]{1,3})\d')
_DAMAGED = (
    "The file is not a workbook that can be read: it is damaged, or is another kind of document "
    "or a zip archive. Save the data as CSV or .xlsx, and choose that file."
)


def read_workbook(content: bytes, wanted: str | None) -> Work[tuple[Grid, Layout]]:
    yield Progress("Opening the workbook")
    try:
        if content.startswith(b"PK"):
            yield from _check_size(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = tuple(
            each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet
        )
        sheet = _likeliest_sheet(book) if wanted is None else _named_sheet(book, sheets, wanted)
    except PasswordError:
        raise Refusal("The workbook is locked with a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Refusal(_DAMAGED) from None
    rows = sheet.iter_rows() if sheet.height else ()
    grid = yield from grid_of_rows([_spelled(cell) for cell in row] for row in rows)
    return grid, Layout(sheet=sheet.name, sheets=sheets)


def _named_sheet(book: CalamineWorkbook, sheets: tuple[str, ...], wanted: str) -> CalamineSheet:
    index = find_name(wanted, sheets)
    if index is None:
        raise Refusal(f"The workbook has no sheet {quoted(wanted)}. It has {names(sheets)}.")
    return book.get_sheet_by_name(sheets[index])


def _likeliest_sheet(book: CalamineWorkbook) -> CalamineSheet:
    small = []
    for each in book.sheets_metadata:
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(each.name)
            if sheet.height >= _TABLE_ROWS and sheet.width > 1:
                return sheet
            small.append(sheet)
    if not small:
        raise Refusal("The workbook has no visible sheet of cells.")
    return max(small, key=lambda sheet: sheet.height * sheet.width)


def _spelled(cell: object) -> str:
    """A cell as the spreadsheet would write it to CSV, but with every digit."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def _check_size(content: bytes) -> Work[None]:
    """Refuse before calamine runs out of memory, which would end the whole process."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise Refusal(
            f"The workbook unpacks to more than the limit of {MAX_WORKBOOK_BYTES // MEGABYTE} MB. "
            "Save the sheet as CSV, which is far smaller."
        )
    for member in archive.infolist():
        # Reading to the end also proves the stated size, by the checksum.
        with archive.open(member) as stream:
            if (yield from _cells_spanned(stream)) > MAX_SHEET_CELLS:
                raise Refusal(
                    f"A sheet spans more than the limit of {MAX_SHEET_CELLS:,} cells. Delete any "
                    "stray cells far below or beside the table, or save the sheet as CSV."
                )


def _cells_spanned(stream: IO[bytes]) -> Work[int]:
    """Rows times columns up to a sheet's farthest cell: calamine holds the empty ones too."""
    rows, letters, overlap = 0, set(), b""
    while part := stream.read(1 << 20):
        rows = max([rows, *map(int, _ROW_NUMBER.findall(overlap + part))])
        letters.update(_COLUMN_LETTERS.findall(overlap + part))
        overlap = part[-20:]
        yield Progress("Opening the workbook")
    numbers = (sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in letters)
    return rows * max(numbers, default=0)
