"""Corrections to the guesses made when a file is read."""

from typing import Any

from lrweb.settings.base import BaseSettings
from lrweb.settings.fields import Choice, Many, PerColumn, Text, Whole

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
ENCODINGS = {
    "Unicode (UTF-8)": "utf-8",
    "Unicode (UTF-16)": "utf-16",
    "Western European": "cp1252",
    "Western European (old Mac)": "mac-roman",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Simplified Chinese": "gb18030",
    "Traditional Chinese": "cp950",
    "Japanese": "cp932",
    "Korean": "cp949",
}
FILE_KEYS = ("sheet", "encoding", "separator", "title_rows", "header", "footer_rows", "decimal")
"""How one file is laid out."""
COLUMN_KEYS = ("type", "mark", "blank", "not_blank", "match_case", "at_limit")
"""What the cells mean, which also holds for the next file with the same columns."""

_MARKS = {"Point (1,234.5)": "point", "Comma (1.234,5)": "comma"}


class ReadingSettings(BaseSettings):
    sheet = Text(
        default=None,
        label="Sheet",
        doc="The sheet of a workbook to read. Without it, the first that holds a table.",
    )
    encoding = Choice(
        default="auto",
        objects={"Detect": "auto", **ENCODINGS},
        label="Encoding",
        doc="How the file stores its letters. Change it if they look garbled.",
    )
    separator = Choice(
        default="auto",
        objects={"Detect": "auto", **{name.capitalize(): name for name in SEPARATORS}},
        label="Separator",
        doc="What stands between the cells of a row.",
    )
    title_rows = Whole(
        default=None,
        bounds=(0, 100_000),
        softbounds=(0, 20),
        label="Rows above the table",
        doc="How many rows at the top, empty ones included, are not part of the table.",
    )
    header = Choice(
        default="auto",
        objects={
            "Detect": "auto",
            "Column names": "names",
            "Column names, then a row of units": "units",
            "No header": "none",
        },
        label="Header",
        doc="What the table starts with. Without a header, the columns are x1, x2 and so on.",
    )
    footer_rows = Whole(
        default=None,
        bounds=(0, 100_000),
        softbounds=(0, 20),
        label="Rows below the table",
        doc="How many filled rows at the bottom are totals or notes.",
    )
    decimal = Choice(
        default="auto",
        objects={"Detect": "auto", **_MARKS},
        label="Decimal mark",
        doc="The decimal mark of the file's numbers.",
    )
    type = PerColumn(
        Choice(objects={"Number": "number", "Category": "category"}),
        label="Type",
        doc="Reads a column as numbers, where any other cell is blank, or as categories.",
    )
    mark = PerColumn(
        Choice(objects=_MARKS),
        label="Decimal mark of a column",
        doc="The decimal mark of one column, where it differs from the file's.",
    )
    blank = PerColumn(
        Many(Text(), most=100),
        label="Also blank",
        doc="A value that means 'not recorded' in a column, such as 0 or 999.",
    )
    not_blank = Many(
        Text(),
        most=100,
        label="Not blank",
        doc="A spelling such as NA or ? that is a real level in this table.",
    )
    match_case = Many(
        Text(),
        label="Match case",
        doc="A column in which labels such as Aa and AA are different levels.",
    )
    at_limit = Many(
        Text(),
        label="Use limits as values",
        doc="A column in which a cell such as <0.5 counts as 0.5 instead of as blank.",
    )

    def reading_values(self) -> dict[str, Any]:
        """All that decides how a file is read."""
        return {key: getattr(self, key) for key in (*FILE_KEYS, *COLUMN_KEYS)}

    def for_another_file(self) -> "ReadingSettings":
        """The settings with which to read a second file for the same model."""
        return ReadingSettings(**{key: getattr(self, key) for key in COLUMN_KEYS})
