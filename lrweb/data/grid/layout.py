"""How a file was understood."""

from collections.abc import Collection
from dataclasses import dataclass

from lrweb.data.cells.numbers import Mark
from lrweb.notices import Message
from lrweb.settings.file import encoding_name


@dataclass(frozen=True)
class Wrapper:
    """One layer of packing around a file."""

    kind: str
    """Either zip, or the standard library's module that undoes it: gzip, bz2 or lzma."""
    member: str = ""
    """The file's name in a zip."""


@dataclass(frozen=True)
class Layout:
    """A field named like a reading setting holds the value that was given or guessed."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    """Every sheet of a workbook; empty for text."""
    title_rows: int = 0
    header: str = "names"
    described_rows: int = 0
    """How many rows under the names hold units or a survey's questions."""
    footer_rows: int = 0
    decimal: Mark = "point"
    width: int = 0
    """The most cells in any row of the file."""
    unread_rows: tuple[int, ...] = ()
    """The numbers of the filled rows, below the first of data, whose cells were not used."""
    mended_lines: tuple[tuple[int, str], ...] = ()
    """Lines of a text file, numbered from 1, with the well-formed text that was read instead."""
    merged: tuple[tuple[int, int, int], ...] = ()
    """Each cell of a sheet that spans rows: its first and last row from 1, and column from 0."""
    native_decimals: frozenset[int] = frozenset()
    """The columns that hold true fractions, which are spelled with a point."""
    columnar: str | None = None
    """For a file that states its types: parquet, arrow_file or arrow_stream."""
    wrappers: tuple[Wrapper, ...] = ()
    """From the outside in."""

    @classmethod
    def plain(cls, width: int) -> "Layout":
        return cls("utf-8", "comma", width=width)

    @property
    def description(self) -> Message:
        members = [each.member for each in self.wrappers if each.member]
        member = Message("zip_member", name=members[-1]) if members else None
        if self.columnar:
            return Message(f"columnar.read.{self.columnar.partition('_')[0]}") + member
        if self.sheet is not None:
            source = Message("layout.sheet", sheet=self.sheet)
        else:
            name = encoding_name(self.encoding or "")
            source = Message(f"layout.text.{self.separator}", encoding=name)
        if self.header == "none":
            header = Message(f"layout.no_header.{self.decimal}")
        else:
            header = Message(f"layout.header.{self.decimal}")
        if outside := self.title_rows + self.footer_rows + self.described_rows:
            return Message("layout.part", source=source, header=header, n=outside) + member
        return Message("layout", source=source, header=header) + member


def row_list(numbers: Collection[int]) -> Message:
    return Message("row_list", rows=list(numbers), n=len(numbers))


def line_list(numbers: Collection[int]) -> Message:
    return Message("line_list", lines=list(numbers), n=len(numbers))
