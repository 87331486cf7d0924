"""What a column's cells mean: numbers, categories or dates, and which of them are blank."""

from collections import Counter
from dataclasses import replace

import numpy as np

from lrweb.core.arrays import Mask, gather
from lrweb.core.work import Progress, Work
from lrweb.data.cells.column_reading import ColumnReading, Kind
from lrweb.data.cells.dates import are_dates
from lrweb.data.cells.labels import BLANK_AMONG_NUMBERS, fold
from lrweb.data.cells.numbers import is_number, parse_amount
from lrweb.data.cells.order import MOST_ORDERED, order_of_answers
from lrweb.data.cells.spellings import SPELLINGS_PER_STEP, Spellings
from lrweb.data.cells.units import HOURS_FIRST, is_known
from lrweb.data.columns.doubts import note_joined_labels
from lrweb.data.columns.levels import as_ones_and_zeros, find_synonyms, judge_labels
from lrweb.data.columns.number_columns import read_numbers
from lrweb.data.columns.rules import FEW_VALUES, Rules
from lrweb.data.typed_columns import Column, NumberColumn, TextColumn

_SAMPLE = 200


def read_column(spellings: Spellings, rules: Rules, progress: Progress) -> Work[Column]:
    """The column. What there is to say or ask about it is added to `rules`."""
    yield progress
    sample = spellings.sample(_SAMPLE)
    reading = _as_corrected(rules)
    if rules.stored and rules.stored.date_forms and are_dates(rules.name, sample):
        # The model's file may have had day numbers.
        reading = replace(reading, numeric=False)
    if rules.stored or rules.type == "number":
        if reading.kind == "number" and not reading.first_version:
            reading = replace(reading, synonyms=as_ones_and_zeros(sample))
    elif not rules.match_case and (synonyms := find_synonyms(spellings, sample)):
        reading = replace(reading, synonyms=synonyms)
    if found := (yield from read_numbers(spellings, sample, reading, rules, progress)):
        reading, numbers = found[0], gather(found[1], spellings.codes)
        blank = np.isnan(numbers)
        return NumberColumn(rules.name, rules.named, reading, blank, numbers, lambda: spellings)
    if rules.stored:
        kind: Kind = "date" if reading.kind == "date" else "category"
        reading = replace(reading, kind=kind, numeric=False)
    else:
        dated = rules.dates or rules.date_order or are_dates(rules.name, sample)
        kind = "date" if dated and rules.type is None else "category"
        reading = replace(reading, kind=kind, numeric=False, unit=_common_unit(sample))
        reading = judge_labels(spellings, sample, reading, rules)
    blanks = yield from _find_blanks(spellings, reading, rules, progress)
    blank = blanks[spellings.codes] if blanks.any() else np.zeros(len(spellings.codes), bool)
    column = TextColumn(rules.name, rules.named, reading, blank, spellings)
    note_joined_labels(column, rules)
    is_short = kind == "category" and column.distinct <= MOST_ORDERED
    if is_short and (order := order_of_answers(column.categories.levels)):
        return replace(column, order=order)
    return column


def _as_corrected(rules: Rules) -> ColumnReading:
    """What a model and the settings say, before any cell is looked at."""
    stored = rules.stored or ColumnReading()
    real, zeros = set(map(fold, rules.real)), set(map(fold, rules.zero))
    blanks = dict.fromkeys([*stored.blanks, *rules.blank])
    kept = {*stored.not_blank, *map(fold, rules.settings.not_blank), *real}
    return replace(
        stored,
        header=rules.header,
        kind=rules.type or stored.kind,
        numeric=stored.numeric or rules.type == "number",
        blanks=tuple(text for text in blanks if fold(text) not in real | zeros),
        not_blank=tuple(sorted(kept & BLANK_AMONG_NUMBERS)),
        zeros=tuple(sorted(zeros.union(stored.zeros).difference(map(fold, rules.blank)))),
        hours_first=rules.unit == HOURS_FIRST if rules.unit else stored.hours_first,
        limit=rules.limit or stored.limit,
        match_case=stored.match_case if rules.match_case is None else rules.match_case,
        date_order=rules.date_order or stored.date_order,
        # With forms, the order is a model's, which this file may dispute.
        date_forms=() if rules.date_order else stored.date_forms,
    )


def _common_unit(sample: list[str]) -> str:
    """The unit of a few doses, with which they can still be scored as numbers."""
    amounts = map(parse_amount, sample) if len(sample) <= FEW_VALUES else ()
    units = Counter(amount[1] for amount in amounts if amount and not amount[2])
    return next((unit for unit in units if units[unit] > len(sample) / 2 and is_known(unit)), "")


def _find_blanks(
    spellings: Spellings, reading: ColumnReading, rules: Rules, progress: Progress
) -> Work[Mask]:
    """Which spellings of a text column are blank."""
    blanks, words = np.zeros(len(spellings), bool), []
    chosen = {"", *map(fold, reading.blanks)}
    for start in range(0, len(spellings), SPELLINGS_PER_STEP):
        part = slice(start, start + SPELLINGS_PER_STEP)
        # Identifiers have digits, and a million of them need not be looked at one by one.
        candidates = np.arange(start, min(part.stop, len(spellings)))
        if len(spellings) > _SAMPLE and not reading.blanks:
            candidates = candidates[spellings.may_be_blank_words(part)]
        for index, text in zip(candidates.tolist(), spellings.texts(candidates), strict=True):
            if reading.is_blank(text):
                blanks[index] = True
                words += [text] if fold(text) not in chosen and not is_number(text) else []
        yield progress
    if not blanks.all():
        rules.blank_words.extend(words)
    return blanks
