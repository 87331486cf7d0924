"""The rows that survey tools write under the names: questions, options and their own codes."""

import itertools
import re

from lrweb.data.cells.labels import fold
from lrweb.data.cells.numbers import is_number
from lrweb.data.rows.row_sample import OrdinaryRows, Row, is_blank

_ENOUGH_ROWS = 10
_SURVEY_MONKEY = {"Response", "Open-Ended Response"}
_QUALTRICS = re.compile(r"""\{["']ImportId["']""")


def is_plainly_data(row: Row, body: OrdinaryRows) -> bool:
    """Whether it has a number, or one of a column's common answers."""
    pairs = zip(row, body.columns, strict=False)
    common = (len(column) / 3 < column.count(cell) < len(column) * 0.9 for cell, column in pairs)
    return any(map(is_number, body.over_numbers(row))) or any(common)


def count_survey_rows(rows: list[Row], body: OrdinaryRows) -> int:
    """How many of these rows, from under the header, hold questions, options or a tool's codes."""
    for at in reversed(range(len(rows))):
        if rows_above_in_a_survey(rows[at], body):
            return at + 1
    return len(list(itertools.takewhile(lambda row: _describes(row, body), rows)))


def survey_names(questions: Row, options: Row) -> Row:
    """A question that spans several columns is written once, above its options."""
    names, question = [], ""
    following = [*questions[1:], "the end"]
    for own, after, option in itertools.zip_longest(questions, following, options, fillvalue=""):
        question = own or question
        spans = option and option not in _SURVEY_MONKEY and not (own and after)
        names.append(f"{question}: {option}".removeprefix(": ") if spans else own)
    return names


def rows_above_in_a_survey(row: Row, body: OrdinaryRows) -> int:
    """For a row that a survey tool is known to write, how far below the names it stands."""
    if any(map(_QUALTRICS.match, row)):
        return 2
    marked = [at for at, cell in enumerate(row[: len(body.columns)]) if cell in _SURVEY_MONKEY]
    # In a trial, "Response" is an outcome, or the name of one.
    is_outcome = any(row[at] in body.columns[at] for at in marked)
    is_data = is_outcome or any(map(is_number, body.over_numbers(row)))
    return int(not is_data and (len(marked) > 1 or "Open-Ended Response" in row))


def _describes(row: Row, body: OrdinaryRows) -> bool:
    """Whether no cell is of its column's kind. A tick box's column holds only its own option."""
    if any(map(is_number, body.over_numbers(row))):
        return False
    typed = ((at, cell) for at, cell in enumerate(row) if body.is_typed(at) and not is_blank(cell))
    telling = [(at, cell) for at, cell in typed if body.levels.get(at) != frozenset([fold(cell)])]
    if len(body.rows) < _ENOUGH_ROWS or any(body.fits(*each) for each in telling):
        return False
    return len(telling) > 1 or any(cell in _SURVEY_MONKEY for _, cell in telling)
