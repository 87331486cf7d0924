"""The predictions and a result's tables, as the sheets of a workbook."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence

from lrweb.analysis.effects.crude_adjusted import crude_and_adjusted
from lrweb.analysis.effects.ratios import all_odds_ratios
from lrweb.analysis.inference.estimates import finite
from lrweb.analysis.inference.result import Result
from lrweb.analysis.prediction import Prediction
from lrweb.analysis.validation.validate import Validation
from lrweb.core.work import Work
from lrweb.data.cells.numbers import Mark, parse_amount
from lrweb.data.typed_columns import NumberColumn
from lrweb.export.predictions import header, rows_per_step
from lrweb.export.reasons import reason_columns
from lrweb.export.workbook import Cell, Sheet, Shown
from lrweb.report.further.base import Subject
from lrweb.report.further.catalogue import FURTHER
from lrweb.report.metrics import score_tables
from lrweb.report.preparation import steps_table
from lrweb.report.tables import coefficient_tables, crude_and_adjusted_tables, odds_ratio_tables
from lrweb.report.text_table import TextTable
from lrweb.widths import width
from lrweb.wording import MINUS, say

_DIGITS = re.compile(r"[-+]?\d*([.,]\d+)*([eE][-+]?\d+)?", re.ASCII)
_CODE = re.compile(r"[-+]?(0\d|\d{16,}$)")
"""Excel would drop its leading zeros, or its digits past the fifteenth."""
_SHOWN_NUMBER = re.compile(rf"{MINUS}?\d[\d,]*(\.\d+)?(%?)", re.ASCII)


def predictions_sheet(prediction: Prediction) -> Sheet:
    names = header(prediction)
    rows = itertools.chain[Sequence[Cell]]([names], _predicted_rows(prediction))
    return Sheet(say("Predictions"), rows, prediction.table.n_rows + 1, list(map(width, names)))


def _predicted_rows(prediction: Prediction) -> Iterator[Sequence[Cell]]:
    table, called, notes = prediction.table, prediction.called, prediction.notes
    # A true number in the file is spelled with a point, whatever the mark of its text cells.
    native = (at in table.layout.native_decimals for at in table.positions)
    marks: list[Mark | None] = [
        None if not isinstance(column, NumberColumn) else "point" if is_native else column.mark
        for column, is_native in zip(table.columns, native, strict=True)
    ]
    labels: Sequence[Cell] = [_own_cell(label, "point") for label in prediction.classes]
    if any(isinstance(each, str) for each in labels) or len(set(labels)) < len(labels):
        labels = prediction.classes
    probabilities = prediction.probabilities[:, prediction.family.shown]
    step = rows_per_step(prediction)
    for start in range(0, table.n_rows, step):
        part = slice(start, start + step)
        reasons = reason_columns(prediction.reasons, part) if prediction.reasons else []
        answers = probabilities[part].tolist(), called[part].tolist(), notes[part], *reasons
        for cells, shares, code, *words in zip(table.cells(part), *answers, strict=True):
            answer = [*shares, labels[code]] if code >= 0 else [None] * (len(shares) + 1)
            yield [*map(_own_cell, cells, marks), *answer, *words]


def _own_cell(text: str, mark: Mark | None) -> Cell:
    """A bare number in a column of numbers is one. Anything else is kept as it is written."""
    digits = text.strip()
    if mark is None or not _DIGITS.fullmatch(digits) or _CODE.match(digits):
        return text
    if mark == "point" and "," not in digits and digits.count(".") < 2 and digits[:1].isdigit():
        return value if math.isfinite(value := float(digits)) else text
    amount = parse_amount(digits, mark)
    return amount[0] if amount and not amount[1] else text


def result_sheets(
    result: Result, validation: Validation | None, threshold: float
) -> Work[list[Sheet]]:
    """The tables as they are shown, and then the coefficients with every digit."""
    paper = yield from crude_and_adjusted(result)
    subject = Subject(result, result.study.settings, strict=False)
    tests = yield from FURTHER["tests"].findings(subject)
    further: dict[str | None, Sequence[TextTable]] = {}
    for each in (FURTHER[key] for key in ("risks", "characteristics", "subgroups")):
        further[say(each.title)] = (yield from each.findings_if_any(subject)).tables
    groups: dict[str | None, Sequence[TextTable | None]] = {
        say("Odds ratios"): odds_ratio_tables(result, all_odds_ratios(result)),
        say("Crude and adjusted"): crude_and_adjusted_tables(result, paper),
        **further,
        None: [
            *coefficient_tables(result),
            *tests.tables,
            *(score_tables(result.pipeline.outcome, validation, threshold) if validation else ()),
            steps_table(result.study),
        ],
    }
    sheets = [_sheet(name, each) for name in groups for each in filter(None, groups[name])]
    return [*sheets, _unrounded(result)]


def _sheet(name: str | None, table: TextTable) -> Sheet:
    texts = [table.header, *(row.cells for row in table.padded())]
    body = ([*row[: table.labels], *map(_shown, row[table.labels :])] for row in texts[1:])
    notes = ([note] for note in table.notes if note)
    rows: list[Sequence[Cell]] = [[table.title], table.header, *body, [], *notes]
    widths = [max(map(width, column)) for column in zip(*texts, strict=True)]
    return Sheet(name or table.title, rows, len(rows), widths, heading_rows=2)


def _shown(text: str) -> Cell:
    if not (found := _SHOWN_NUMBER.fullmatch(text)):
        return text
    digits = text.replace(MINUS, "-").replace(",", "").replace("%", "e-2")
    return Shown(float(digits), "#,##0" + re.sub(r"\d", "0", found[1] or "") + found[2])


def _unrounded(result: Result) -> Sheet:
    names = [say("Class"), say("Term"), say("Coefficient"), say("Standard error")]
    names += [say("95% interval, from"), say("95% interval, to"), say("p-value")]
    rows = [names, *_coefficients(result)]
    return Sheet(say("Unrounded coefficients"), rows, len(rows), [20] * len(names))


def _coefficients(result: Result) -> Iterator[Sequence[Cell]]:
    estimates = result.estimates
    for row, label in enumerate(estimates.classes):
        for at, term in result.listed_terms.items():
            each, error = estimates.at(row, at), finite(estimates.errors[row, at])
            yield [label, term, each.value, error, each.low, each.high, each.p_value]
    for own in itertools.chain(*estimates.ancillary.values()):
        yield [None, own.parameter.label, own.effect.value, own.error]
