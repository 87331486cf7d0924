"""Checks a zipped workbook's size first, since calamine out of memory ends the whole process.

calamine holds every cell up to the farthest filled one, so a tiny file can ask for gigabytes.
"""

import io
import re
import zipfile
from collections.abc import Callable
from xml.parsers import expat

from lrweb.core.work import Progress, Work
from lrweb.data.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, MEGABYTE
from lrweb.notices import Refusal

_ROW_NUMBER = re.compile(rb"""row r=["'](\d+)""")
_COLUMN_LETTERS = re.compile(rb""" r=["']([A-Za-z]+)\d""")


def check_archive(content: bytes) -> Work[list[str]]:
    """The names of the members, once all are known to be within the limits."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise Refusal(
            f"The workbook unpacks to more than the limit of {MAX_WORKBOOK_BYTES // MEGABYTE} MB. "
            "Save the sheet as CSV, which is far smaller."
        )
    if "xl/workbook.bin" in archive.namelist():
        raise Refusal("The file is a binary workbook (.xlsb). Save it as .xlsx or as CSV.")
    for member in archive.infolist():
        feed = _OpenDocument().feed if member.filename == "content.xml" else _excel_feed()
        # Reading to the end also proves the stated size, by the checksum.
        with archive.open(member) as stream:
            while part := stream.read(1 << 20):
                feed(part)
                yield Progress("Opening the workbook")
    return archive.namelist()


def _check_span(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise Refusal(
            f"A sheet spans more than the limit of {MAX_SHEET_CELLS:,} cells. Delete any stray "
            "cells far below or beside the table, or save the sheet as CSV."
        )


def _excel_feed() -> Callable[[bytes], None]:
    """Each row states its number, and each cell its column's letters."""
    rows, columns, overlap = 0, 0, b""

    def feed(part: bytes) -> None:
        nonlocal rows, columns, overlap
        part, overlap = overlap + part, part[-30:]
        rows = max([rows, *map(int, _ROW_NUMBER.findall(part))])
        for letters in set(_COLUMN_LETTERS.findall(part)):
            places = enumerate(letters.upper()[:-8:-1])
            columns = max(columns, sum((letter - 64) * 26**place for place, letter in places))
        _check_span(rows, columns)

    return feed


class _OpenDocument:
    """Rows and cells state only how often they repeat, and empty ones run to the sheet's edge."""

    def __init__(self) -> None:
        self._rows = self._column = self._columns = 0
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start

    def feed(self, part: bytes) -> None:
        self._parser.Parse(part)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table":
            self._rows = self._columns = 0
        elif name == "table:table-row":
            self._rows += int(attributes.get("table:number-rows-repeated", 1))
            self._column = 0
        elif name.endswith("table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") for key in attributes):
                self._columns = max(self._columns, self._column)
                _check_span(self._rows, self._columns)
