"""Notices on the guesses made about a column, each with the setting that reverses it."""

from collections.abc import Iterator

import numpy as np

from lrweb.core.arrays import Mask, Vector
from lrweb.data.columns import Findings
from lrweb.data.numbers import OTHER_MARK, parse_number
from lrweb.data.table import MANY_SPELLINGS, Column, TextColumn
from lrweb.link import write_pairs
from lrweb.notices import Notice, Remedy
from lrweb.settings.reading import ReadingSettings
from lrweb.wording import count, listing, names, quoted

_MISSING_CODES = frozenset(
    {0, -1, 888, 8888, *(sign * (10**digits - 1) for digits in range(1, 8) for sign in (1, -1))}
)
_SMALLEST_PILE = 3
_SUSPECT_ALONE = 99  # a single age of 999 is enough to hide the effect of age
_MOST_SHOWN = 3


def column_notices(column: Column, found: Findings, settings: ReadingSettings) -> list[Notice]:
    if isinstance(column, TextColumn):
        return list(_merged_labels(column, settings))
    return [
        *_number_style(column.name, found),
        *_unread_cells(column.name, found, settings),
        *(_piles(column, settings) if column.kind == "number" else ()),
    ]


def blank_word_notices(words: dict[str, list[str]], settings: ReadingSettings) -> Iterator[Notice]:
    """One notice for each word that was read as blank, given the columns that hold it."""
    for word, columns in words.items():
        remedy = _remedy(f"Keep {quoted(word)} as a level", "not_blank", *settings.not_blank, word)
        message = f"{quoted(word)} was read as blank in {names(columns)}."
        yield Notice("read_as_blank", message, tuple(columns), (remedy,))


def _remedy(label: str, key: str, *values: str) -> Remedy:
    return Remedy(label, write_pairs((key, value) for value in values))


def _number_style(name: str, found: Findings) -> Iterator[Notice]:
    if cell := found.ambiguous:
        other = OTHER_MARK[found.mark]
        chosen, rejected = (f"{parse_number(cell, mark):g}" for mark in (found.mark, other))
        message = f"In {quoted(name)}, {quoted(cell)} was read as {chosen}. It could be {rejected}."
        remedy = _remedy(f"Read it as {rejected}", f"mark.{name}", other)
        yield Notice("ambiguous_number", message, (name,), (remedy,))
    if found.unit:
        yield Notice(
            "unit", f"{quoted(name)} was read as a number of {quoted(found.unit)}.", (name,)
        )
    if cell := found.percent:
        message = (
            f"In {quoted(name)}, percentages were read as a spreadsheet reads them: "
            f"{quoted(cell)} is {parse_number(cell, found.mark):g}."
        )
        yield Notice("percentages", message, (name,))


def _unread_cells(name: str, found: Findings, settings: ReadingSettings) -> Iterator[Notice]:
    as_categories = _remedy("Read the column as categories", f"type.{name}", "category")
    if found.strays is not None and found.strays.any():
        cells, examples = _cells(found, found.strays)
        message = f"{quoted(name)} has {cells} with no number, read as blank: {examples}."
        yield Notice("not_a_number", message, (name,), (as_categories,))
    if found.limits is not None and found.limits.any():
        cells, examples = _cells(found, found.limits)
        message = f"{quoted(name)} has {cells} beyond a limit, read as blank: {examples}."
        at_limit = _remedy("Use each limit as the value", "at_limit", *settings.at_limit, name)
        yield Notice("beyond_limit", message, (name,), (at_limit, as_categories))


def _cells(found: Findings, which: Mask) -> tuple[str, str]:
    """How many cells have these spellings, and the first few with their rows."""
    spellings = found.spellings
    rows = np.flatnonzero(which[spellings.codes])
    shown = rows[:_MOST_SHOWN]
    pairs = zip(spellings.texts(spellings.codes[shown]), spellings.grid.numbers[shown], strict=True)
    examples = [f"{quoted(text)} in row {row}" for text, row in pairs]
    more = [f"{len(rows) - len(shown):,} more"] if len(rows) > len(shown) else []
    return count(len(rows), "cell"), listing(examples + more)


def _piles(column: Column, settings: ReadingSettings) -> Iterator[Notice]:
    """A code for "not recorded", such as 0 or 999, piled up far from the real values."""
    values = column.numbers[~column.blank]
    if not values.size:
        return
    for code in sorted({float(values.min()), float(values.max())} & _MISSING_CODES):
        others = values[values != code]
        size = len(values) - len(others)
        suspect = size >= _SMALLEST_PILE or abs(code) >= _SUSPECT_ALONE
        if suspect and _stands_apart(code, others):
            name, text = column.name, str(int(code))
            message = (
                f"{quoted(name)} is {text} in {count(size, 'row')}, apart from its other values "
                f"({others.min():g} to {others.max():g}). It may stand for a blank."
            )
            blanks = [*settings.blank.get(name, []), text]
            remedy = _remedy(f"Read {text} as blank", f"blank.{name}", *blanks)
            yield Notice("possible_blank_code", message, (name,), (remedy,))


def _stands_apart(code: float, others: Vector) -> bool:
    if not others.size or others.min() == others.max():
        return False
    gap = np.abs(others - code).min()
    sample = np.sort(others[:: len(others) // 2000 + 1])
    steps = np.diff(sample)
    steps = np.sort(steps[steps > 0])
    if code < 0 <= others.min() and len(steps) > 10:
        return True
    spread = sample[len(sample) * 3 // 4] - sample[len(sample) // 4]
    return bool(steps.size and gap > max(spread, 3 * steps[len(steps) // 2]))


def _merged_labels(column: TextColumn, settings: ReadingSettings) -> Iterator[Notice]:
    spellings = column.spellings
    if len(spellings) > MANY_SPELLINGS or column.distinct == len(spellings):
        return
    levels, codes = column.categories.levels, column.by_spelling(column.categories.codes).tolist()
    pairs = zip(spellings.texts(), codes, strict=True)
    merged = {text: levels[code] for text, code in pairs if code >= 0 and text != levels[code]}
    if merged:
        name = column.name
        shown = [
            f"{quoted(text)} as {quoted(merged[text])}" for text in sorted(merged)[:_MOST_SHOWN]
        ]
        message = f"In {quoted(name)}, spellings of one label were joined: {listing(shown)}."
        remedy = _remedy("Keep them apart", "match_case", *settings.match_case, name)
        yield Notice("labels_merged", message, (name,), (remedy,))
