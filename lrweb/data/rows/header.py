"""Which of a file's first and last rows are titles, column names, units, totals or data."""

import itertools
import math
import re
from collections import Counter

from lrweb.data.cells.labels import fold
from lrweb.data.cells.numbers import is_number, parse_number
from lrweb.data.rows.row_sample import OrdinaryRows, Row, count_filled, is_blank, is_word
from lrweb.data.rows.survey_header import rows_above_in_a_survey

MOST_TITLE_ROWS = 50
MOST_FOOTER_ROWS = 10
_ENOUGH_CELLS = 10
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|mean|average|count)( \w+)?:?|summe|gesamt|totale|totaal|somme"
    r"|итого|всего|合计|总计|合計|합계"
)
_LEGEND = re.compile(r"-?[\d.]+( ?[=:]|\)| [-–] | means ).*[^\W\d]")
"""A note that starts with a number: 999 = not recorded."""
_YEAR = re.compile(r"(18|19|20)\d\d")
_RULE = re.compile(r"[-:=+ –—]+")


def find_start(rows: list[Row], after_gap: list[bool], body: OrdinaryRows) -> int:
    """The row with which the table starts: its header, or without one its first data."""
    for i, row in enumerate(rows[:3]):
        if i and (above := rows_above_in_a_survey(row, body)):
            return max(0, i - above)
    wide = [i for i, row in enumerate(rows) if _is_wide(row, body)]
    data = next((i for i in wide if _is_data(rows[i], body)), len(rows))
    words = {i: sum(map(is_word, body.over_numbers(rows[i]))) for i in wide if i < data}
    if named := [i for i in words if words[i]]:
        # Group names above the header and units below it are fewer, or repeat themselves.
        return max(named, key=lambda i: (_distinct(rows[i]), words[i], after_gap[i], -i))
    return next((i for i, row in enumerate(rows) if not _is_title(row, body)), 0)


def is_header(row: Row, body: OrdinaryRows) -> bool:
    over_numbers = [cell for cell in body.over_numbers(row) if not is_blank(cell)]
    words = sum(map(is_word, over_numbers))
    if not over_numbers:
        return body.repeats(row) < max(1, (len(body.columns) - len(body.numeric)) / 2)
    if words:
        return words >= len(over_numbers) / 2 or not (body.repeats(row) or _has_fraction(row))
    if not any(map(is_number, over_numbers)):
        return not body.repeats(row)
    return _counts_up(over_numbers, row, body) or _are_years(over_numbers, body)


def numbers_are_names(row: Row, body: OrdinaryRows) -> bool | None:
    """Whether a first row that passes for data is foreign to its columns. None if it may be."""
    cells = [(at, cell) for at, cell in enumerate(row[: len(body.columns)]) if cell]
    if len(body.rows) < _ENOUGH_CELLS or len({cell for _, cell in cells}) < max(2, len(cells)):
        return False
    foreign = sum(_is_foreign(cell, at, body) for at, cell in cells)
    numbers = [cell for _, cell in cells if is_number(cell)]
    counts_up = any(numbers == list(map(str, range(n, n + len(numbers)))) for n in (0, 1))
    if not counts_up or len(numbers) < 2:
        return foreign > len(cells) / 2
    if len(numbers) == 2:
        return foreign > len(cells) / 2 or (numbers[0] == "0" and foreign == 1 and len(cells) == 2)
    return foreign > 0 or (None if len(numbers) == len(cells) else False)


def is_units(row: Row, body: OrdinaryRows) -> bool:
    """Whether the row under the header describes the columns, or only rules them off."""
    if all(_RULE.fullmatch(cell) for cell in row if cell):
        # Among words alone, a single dash may be a test's result.
        return bool(body.numeric) or "---" in "".join(row[:2])
    cells = body.over_numbers(row)
    units = sum(map(is_word, cells))
    enough = units > 1 or (units == 1 and (count_filled(row) == 1 or "(" in "".join(cells)))
    return enough and not any(map(is_number, cells)) and not body.repeats(row)


def count_footer(rows: list[Row], body: OrdinaryRows) -> int:
    """How many of the last rows are totals or notes."""
    labels = Counter(row[0] for row in rows if row[0])
    verdicts = (labels[row[0]] < 2 and _is_footer(row, body) for row in reversed(rows))
    return sum(itertools.takewhile(bool, verdicts))


def may_be_a_case(row: Row, body: OrdinaryRows) -> bool:
    """Whether a row that passes for a note could also be a name with nothing else known."""
    index, label = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
    is_name = label[:1].isalnum() and ":" not in label and not _TOTAL.fullmatch(fold(label))
    return is_name and index not in body.numeric


def _is_foreign(cell: str, position: int, body: OrdinaryRows) -> bool:
    if position in body.levels and len(body.levels[position]) <= len(body.rows) / _ENOUGH_CELLS:
        known = body.levels[position]
        return fold(cell) not in known and parse_number(cell) not in map(parse_number, known)
    if position not in body.numeric or not is_number(cell):
        return False
    is_alone_whole = cell.isdecimal() and not _has_whole_numbers(body.columns[position])
    return is_alone_whole or not body.expects(position, cell)


def _has_whole_numbers(cells: list[str]) -> bool:
    """At least one in twenty."""
    if sum(map(str.isdecimal, cells)) >= len(cells) / 20:
        return True
    values = [value for value in map(parse_number, cells) if not math.isnan(value)]
    return sum(value % 1 == 0 for value in values) >= len(values) / 20


def _is_footer(row: Row, body: OrdinaryRows) -> bool:
    index, label = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
    above = body.columns[index] if index < len(body.columns) else []
    if not (is_word(label) or _LEGEND.match(label)) or label in above:
        return False
    if _TOTAL.fullmatch(fold(label)):
        return not any(map(is_word, row[index + 1 :])) and not _is_ordinary(row, index, body)
    is_wordier = label.count(" ") > max((cell.count(" ") for cell in above), default=0)
    is_prose = is_wordier or not label[0].isalnum() or index in body.numeric
    return count_filled(row) == 1 and body.filled > 1 and is_prose


def _is_ordinary(row: Row, label: int, body: OrdinaryRows) -> bool:
    """Whether all but its label is as in any other row, as it is for a "Total hip"."""
    others = ((at, cell) for at, cell in enumerate(row) if at != label)
    is_full = count_filled(row) == len(body.columns) and len(body.rows) >= _ENOUGH_CELLS
    return is_full and not any(_is_foreign(cell, at, body) for at, cell in others)


def _counts_up(numbers: Row, row: Row, body: OrdinaryRows) -> bool:
    """Whether numbers are names: the years 2019, 2020, 2021, or pandas' 0, 1, 2, 3."""
    if not all(cell.isdecimal() and len(cell) <= 5 for cell in numbers) or body.repeats(row):
        return False
    first = int(numbers[0])
    if list(map(int, numbers)) != list(range(first, first + len(numbers))):
        return False
    return len(numbers) >= (2 if first > 1900 else 4) and (first <= 1 or first > 1900)


def _are_years(numbers: Row, body: OrdinaryRows) -> bool:
    """Rising years, above columns that hold something else."""
    below = [cell for at in body.numeric[:_ENOUGH_CELLS] for cell in body.columns[at]]
    if len(numbers) < 3 or not all(map(_YEAR.fullmatch, numbers)):
        return False
    is_rising = numbers == sorted(set(numbers))
    return is_rising and sum(bool(_YEAR.fullmatch(cell)) for cell in below) < len(below) / 4


def _is_wide(row: Row, body: OrdinaryRows) -> bool:
    lacks_only_corner = 1 < len(row) == len(body.columns) and all(row[1:])
    return lacks_only_corner or count_filled(row) > max(body.filled / 2, body.filled > 1)


def _is_data(row: Row, body: OrdinaryRows) -> bool:
    numbers = sum(map(is_number, body.over_numbers(row)))
    return numbers > len(body.numeric) / 2 or body.repeats(row) > 0


def _is_title(row: Row, body: OrdinaryRows) -> bool:
    return row[0].startswith("# ") or (
        not _is_wide(row, body) and is_word(next(filter(None, row), "")) and not body.repeats(row)
    )


def _has_fraction(row: Row) -> bool:
    return any(is_number(cell) and not cell.isdecimal() for cell in row)


def _distinct(row: Row) -> int:
    """The first cell counts even if empty, since a header often leaves it so."""
    return len(set(row[1:]) - {"", row[0]}) + 1
