"""A table of finished text, written once for the page, the clipboard and the report."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

from markupsafe import Markup

from lrweb.markup import join, tag
from lrweb.report.spreadsheet import as_text
from lrweb.wording import MINUS, MISSING, paragraph

_NEGATIVE = re.compile(MINUS + r"[\d.,]+")
_PASTED_STYLE = (
    "table { border-collapse: collapse } caption, th, td { padding: 2px 8px; text-align: left } "
    "thead th { border-bottom: 1px solid } tbody th { font-weight: normal } "
    ".group th { font-weight: bold } .level th { padding-left: 24px } .number { text-align: right }"
)


@dataclass(frozen=True)
class Row:
    """A row that is a `group` (a heading) or a `level` (beneath one). Short rows are padded."""

    cells: Sequence[str]
    kind: str | None = None


@dataclass(frozen=True)
class TextTable:
    """The first `labels` columns hold words, and the others numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Row | Sequence[str]]
    notes: Sequence[str] = ()
    labels: int = 1

    def trimmed(self) -> "TextTable":
        """Without the further columns that hold nothing, such as a penalised fit's p-values."""
        columns = enumerate(zip(*(row.cells for row in self.padded()), strict=True))
        kept = [at <= self.labels or set(cells) != {MISSING} for at, cells in columns]
        rows = [Row(list(compress(row.cells, kept)), row.kind) for row in self.padded()]
        return replace(self, header=list(compress(self.header, kept)), rows=rows)

    def html(self, caption: bool = True) -> Markup:
        """The table alone, without its notes."""
        header = (self._cell("th", at, text, scope="col") for at, text in enumerate(self.header))
        return tag(
            "table",
            tag("caption", self.title, class_=None if caption else "unseen"),
            tag("thead", tag("tr", header)),
            tag("tbody", map(self._row, self.padded())),
        )

    def notes_html(self) -> Markup:
        return tag("p", paragraph(*self.notes), class_="hint") if self.notes else Markup()

    def for_clipboard(self) -> tuple[str, str]:
        """Tab-separated text and HTML, in which a spreadsheet finds numbers and no formula."""
        rows = [Row(list(map(_pasteable, row.cells)), row.kind) for row in self.padded()]
        header = list(map(as_text, self.header))
        table = replace(self, title=as_text(self.title), header=header, rows=rows)
        text = io.StringIO()
        csv.writer(text, "excel-tab").writerows([header, *(row.cells for row in rows)])
        html = join(tag("style", _PASTED_STYLE), table.html(), table.notes_html())
        return text.getvalue(), str(html)

    def padded(self) -> list[Row]:
        rows = (row if isinstance(row, Row) else Row(row) for row in self.rows)
        width = len(self.header)
        return [Row([*row.cells, *[""] * (width - len(row.cells))], row.kind) for row in rows]

    def _row(self, row: Row) -> Markup:
        first, *others = row.cells
        cells = (self._cell("td", at, text) for at, text in enumerate(others, start=1))
        return tag("tr", tag("th", first, scope="row"), cells, class_=row.kind)

    def _cell(self, element: str, position: int, text: str, **more: str) -> Markup:
        return tag(element, text, class_="number" if position >= self.labels else None, **more)


def _pasteable(cell: str) -> str:
    return as_text(cell.replace(MINUS, "-") if _NEGATIVE.fullmatch(cell) else cell)
