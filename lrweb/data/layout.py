"""How a file was understood."""

from dataclasses import dataclass

from lrweb.data.numbers import Mark
from lrweb.settings.reading import ENCODINGS
from lrweb.wording import count, quoted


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
    footer_rows: int = 0
    decimal: Mark = "point"
    width: int = 0
    """The most cells in any row of the file."""
    unread_rows: tuple[int, ...] = ()
    """The numbers of the filled rows, below the first of data, whose cells were not used."""

    def describe(self) -> str:
        if self.sheet is not None:
            parts = [f"Read from the sheet {quoted(self.sheet)}"]
        else:
            encoding = {code: name for name, code in ENCODINGS.items()}.get(self.encoding or "")
            parts = [f"Read as {self.separator}-separated text in {encoding or self.encoding}"]
        parts.append("with no header" if self.header == "none" else "with a header")
        if self.decimal == "comma":
            parts[-1] += " and decimal commas"
        if outside := self.title_rows + self.footer_rows + (self.header == "units"):
            parts.append(f"leaving out {count(outside, 'row')} around the data")
        return ", ".join(parts) + "."
