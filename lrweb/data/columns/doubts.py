"""Notices on how a column's cells were read, each with the setting that reverses it."""

from collections.abc import Iterator
from typing import get_args

from lrweb.core.arrays import Mask
from lrweb.data.cells.column_reading import ColumnReading, Limit
from lrweb.data.cells.units import PERCENT, is_format
from lrweb.data.columns.amounts import Amounts
from lrweb.data.columns.rules import Rules
from lrweb.data.typed_columns import MANY_SPELLINGS, TextColumn
from lrweb.notices import Message, Notice, Remedy
from lrweb.settings.reading import ReadingSettings

_MOST_SHOWN = 3


def note_numbers(amounts: Amounts, strays: Mask, reading: ColumnReading, rules: Rules) -> None:
    if len(amounts.forms) > 1:
        _note_unit(amounts, reading, rules)
        _note_limits(amounts, amounts.beyond("below", "above") & ~strays, reading, rules)
    if "none" not in reading.zeros:
        nones = (word for word in amounts.words.values() if word.casefold() == "none")
        rules.blank_words.extend(word for word in nones if word not in rules.blank)


def blank_word_notices(words: dict[str, list[str]], settings: ReadingSettings) -> Iterator[Notice]:
    """One notice for each word that was read as blank, given the columns that hold it."""
    for word, columns in words.items():
        keep = Message("read.keep_level", word=word)
        remedy = Remedy.setting(keep, "not_blank", *settings.not_blank, word)
        yield Notice(Message("read_as_blank", word=word, names=columns), tuple(columns), (remedy,))


def note_joined_labels(column: TextColumn, rules: Rules) -> None:
    spellings = column.spellings
    if len(spellings) > MANY_SPELLINGS or column.distinct == len(spellings):
        return
    levels, codes = column.categories.levels, column.categories.by_spelling.tolist()
    pairs = zip(spellings.texts(), codes, strict=True)
    merged = {text: levels[code] for text, code in pairs if code >= 0 and text != levels[code]}
    shown = sorted(merged)[:_MOST_SHOWN]
    if joined := [Message("cells.joined", cell=text, level=merged[text]) for text in shown]:
        apart = rules.setting(Message("read.apart"), "match_case")
        rules.note("labels_merged", apart, pairs=joined)


def _note_unit(amounts: Amounts, reading: ColumnReading, rules: Rules) -> None:
    cell = amounts.example(reading.unit)
    if cell and reading.duration:
        is_open = cell.count(":") == 1 and not reading.hours_first
        code = "durations.or_hours" if is_open else "durations"
        rules.note(code, cell=cell, value=reading.number(cell))
    elif cell and reading.unit == PERCENT:
        rules.note("percentages", cell=cell, value=reading.number(cell))
    elif cell and not is_format(reading.unit):
        rules.note("unit", cell=cell, value=reading.number(cell))
    for other, factor in reading.scales:
        if factor != 1 and (cell := amounts.example(other)):
            code = "other_unit.blank" if factor is None else "other_unit"
            value, n = reading.number(cell), amounts.count(amounts.in_unit(other))
            rules.note(code, cell=cell, value=value, n=n)


def _note_limits(amounts: Amounts, beyond: Mask, reading: ColumnReading, rules: Rules) -> None:
    if not beyond.any():
        return
    idle = {reading.limit} | (set() if amounts.beyond("below").any() else {"half"})
    ways = (way for way in get_args(Limit) if way not in idle)
    remedies = [rules.setting(Message(f"read.limit.{way}"), "limit", way) for way in ways]
    n, cells = amounts.count(beyond), amounts.spellings.cite_first(beyond)
    rules.note(f"beyond_limit.{reading.limit}", *remedies, n=n, cells=cells)
