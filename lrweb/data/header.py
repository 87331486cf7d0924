"""Which of a file's first and last rows are titles, column names, units, totals or data."""

import itertools
import re
import statistics
from collections import Counter
from dataclasses import dataclass

from lrweb.data.labels import BLANK_AMONG_NUMBERS, fold
from lrweb.data.numbers import is_number

Row = list[str]

MOST_TITLE_ROWS = 50
MOST_FOOTER_ROWS = 10
_CELLS_TO_JUDGE = 9
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|mean|average|count)( \w+)?:?|summe|gesamt|totale|totaal|somme"
    r"|итого|всего|合计|总计|合計|합계"
)
_RULE = re.compile(r"[-:=+ –—]+")


@dataclass(frozen=True)
class Sample:
    """Rows from a table's body, against which the rows at its edges are judged."""

    rows: list[Row]
    columns: list[list[str]]
    """The filled cells of each column."""
    numeric: list[int]
    filled: float
    """How many cells a typical row fills."""

    @classmethod
    def of(cls, rows: list[Row]) -> "Sample":
        columns = [
            [cell for cell in cells if cell] for cells in itertools.zip_longest(*rows, fillvalue="")
        ]
        numeric = [index for index, cells in enumerate(columns) if _mostly_numbers(cells)]
        return cls(rows, columns, numeric, statistics.median(map(_filled, rows)))

    def over_numbers(self, row: Row) -> Row:
        return [row[index] for index in self.numeric if index < len(row)]

    def repeats(self, row: Row) -> int:
        """How many of a row's words also occur in other rows, in the same column."""
        own, pairs = self.rows.count(row), zip(row, self.columns, strict=False)
        return sum(column.count(cell) > own and _is_word(cell) for cell, column in pairs)


def find_top(rows: list[Row], after_gap: list[bool], body: Sample) -> int:
    """The row with which the table starts: its header, or without one its first data."""
    wide = [i for i, row in enumerate(rows) if _is_wide(row, body)]
    data = next((i for i in wide if _is_data(rows[i], body)), len(rows))
    words = {i: sum(map(_is_word, body.over_numbers(rows[i]))) for i in wide if i < data}
    if named := [i for i in words if words[i]]:
        # Group names above the header and units below it are fewer, or repeat themselves.
        return max(named, key=lambda i: (_distinct(rows[i]), words[i], after_gap[i], -i))
    return next((i for i, row in enumerate(rows) if not _is_title(row, body)), 0)


def is_header(row: Row, body: Sample) -> bool:
    over_numbers = [
        cell for cell in body.over_numbers(row) if fold(cell) not in BLANK_AMONG_NUMBERS
    ]
    words = sum(map(_is_word, over_numbers))
    if not over_numbers:
        return body.repeats(row) < max(1, (len(body.columns) - len(body.numeric)) / 2)
    if words:
        return words >= len(over_numbers) / 2 or not (body.repeats(row) or _has_fraction(row))
    if not any(map(is_number, over_numbers)):
        return not body.repeats(row)
    return _counts_up(over_numbers, row, body)


def is_units(row: Row, body: Sample) -> bool:
    """Whether the row under the header describes the columns, or only rules them off."""
    if all(_RULE.fullmatch(cell) for cell in row if cell):
        # Among words alone, a single dash may be a test's result.
        return bool(body.numeric) or "---" in "".join(row[:2])
    cells = body.over_numbers(row)
    units = sum(map(_is_word, cells))
    enough = units > 1 or (units == 1 and (_filled(row) == 1 or "(" in "".join(cells)))
    return enough and not any(map(is_number, cells)) and not body.repeats(row)


def count_footer(rows: list[Row], body: Sample) -> int:
    """How many of the last rows are totals or notes."""
    labels = Counter(row[0] for row in rows if row[0])
    footer = itertools.takewhile(
        lambda row: labels[row[0]] < 2 and _is_footer(row, body), reversed(rows)
    )
    return len(list(footer))


def _is_footer(row: Row, body: Sample) -> bool:
    index, label = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
    above = body.columns[index] if index < len(body.columns) else []
    if not _is_word(label) or label in above:
        return False
    if _TOTAL.fullmatch(fold(label)):
        return all(not _is_word(cell) for cell in row[index + 1 :])
    is_wordier = label.count(" ") > max((cell.count(" ") for cell in above), default=0)
    is_prose = is_wordier or not label[0].isalnum() or index in body.numeric
    return _filled(row) == 1 and body.filled > 1 and is_prose


def _counts_up(numbers: Row, row: Row, body: Sample) -> bool:
    """Whether numbers are names: the years 2019, 2020, 2021, or pandas' 0, 1, 2, 3."""
    if not all(cell.isdecimal() and len(cell) <= 5 for cell in numbers) or body.repeats(row):
        return False
    first = int(numbers[0])
    if list(map(int, numbers)) != list(range(first, first + len(numbers))):
        return False
    return len(numbers) >= (2 if first > 1900 else 4) and (first <= 1 or first > 1900)


def _is_wide(row: Row, body: Sample) -> bool:
    lacks_only_corner = 1 < len(row) == len(body.columns) and all(row[1:])
    return lacks_only_corner or _filled(row) > max(body.filled / 2, body.filled > 1)


def _is_data(row: Row, body: Sample) -> bool:
    numbers = sum(map(is_number, body.over_numbers(row)))
    return numbers > len(body.numeric) / 2 or body.repeats(row) > 0


def _is_title(row: Row, body: Sample) -> bool:
    return row[0].startswith("# ") or (
        not _is_wide(row, body) and _is_word(next(filter(None, row), "")) and not body.repeats(row)
    )


def _is_word(cell: str) -> bool:
    """Text that could not be a mistyped or censored number."""
    return (
        not re.match(r"[<>≤≥]?=? ?-?\d", cell)
        and fold(cell) not in BLANK_AMONG_NUMBERS
        and not is_number(cell)
    )


def _has_fraction(row: Row) -> bool:
    return any(is_number(cell) and not cell.isdecimal() for cell in row)


def _mostly_numbers(cells: list[str]) -> bool:
    known = (cell for cell in reversed(cells) if fold(cell) not in BLANK_AMONG_NUMBERS)
    verdicts = list(map(is_number, itertools.islice(known, _CELLS_TO_JUDGE)))
    return sum(verdicts) >= max(1, round(len(verdicts) * 0.6))


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _distinct(row: Row) -> int:
    """The first cell counts even if empty, since a header often leaves it so."""
    return len(set(row[1:]) - {"", row[0]}) + 1
