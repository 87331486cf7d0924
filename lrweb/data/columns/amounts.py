"""The number, unit and limit of each of a column's spellings, before any of them is judged."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.core.work import Progress, Work
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.labels import fold
from lrweb.data.cells.numbers import Bound
from lrweb.data.cells.spellings import SPELLINGS_PER_STEP, Spellings


@dataclass(frozen=True, eq=False)
class Amounts:
    """Arrays are by spelling."""

    spellings: Spellings
    numbers: Vector
    """As written, or NaN."""
    forms: list[tuple[str, Bound]]
    """Each unit and bound that occurs. The first is that of a bare number."""
    form: Indices
    words: dict[int, str]
    """The spellings that are blanks or zeros in words."""
    plain: bool
    """Whether every number is bare, as 12, -0.5 and 1e-3 are."""

    @cached_property
    def units(self) -> Counter[str]:
        """The rows in each unit. A bare zero is the same in all, and so is in none."""
        if len(self.forms) == 1:
            return Counter({"": 1})
        telling = ~np.isnan(self.numbers) & ((self.numbers != 0) | (self.form > 0))
        rows = np.bincount(self.form, self.spellings.counts * telling, len(self.forms))
        units: Counter[str] = Counter()
        for (unit, _), times in zip(self.forms, rows.tolist(), strict=True):
            units[unit] += int(times)
        return +units

    def in_unit(self, unit: str) -> Mask:
        matches = np.array([own == unit for own, _ in self.forms])
        found: Mask = matches[self.form] & ~np.isnan(self.numbers)
        return found

    def beyond(self, *bounds: Bound) -> Mask:
        matches = np.array([bound in bounds for _, bound in self.forms])
        return matches[self.form] if matches.any() else np.zeros(len(self.form), bool)

    @np.errstate(over="ignore")  # A model file can hold any factor.
    def values(self, reading: ColumnReading) -> Vector:
        """What `reading.number` gives for each spelling."""
        factors = np.array([reading.factor(*form) for form in self.forms])
        values: Vector = self.numbers * (factors[self.form] if len(factors) > 1 else factors[0])
        if reading.blank_numbers:
            values[np.isin(values, list(reading.blank_numbers))] = np.nan
        for index, word in self.words.items():
            values[index] = reading.number(word)
        return values

    def strays(self, reading: ColumnReading) -> Mask:
        """The spellings that are neither blank nor a number in a unit that has been judged."""
        judged = {"", reading.unit, *dict(reading.scales)}
        foreign = np.array([unit not in judged for unit, _ in self.forms])
        strays: Mask = np.isnan(self.numbers) | foreign.take(self.form)
        strays[list(self.words)] = False
        return strays

    def sizes(self, unit: str) -> Vector:
        """The magnitudes in a unit, without zeros."""
        sizes: Vector = np.abs(self.numbers[self.in_unit(unit) & (self.numbers != 0)])
        return sizes

    def first(self, which: Mask) -> str:
        """The first of these spellings, or "" for none."""
        return "".join(self.spellings.texts(np.flatnonzero(which)[:1]))

    def example(self, unit: str) -> str:
        return self.first(self.in_unit(unit))

    def count(self, which: Mask) -> int:
        """How many cells have these spellings."""
        return int(self.spellings.counts[which].sum())


def read_amounts(
    spellings: Spellings, reading: ColumnReading, native: bool, progress: Progress
) -> Work[Amounts]:
    """`native` says that bare numbers have a point, whatever the mark of the others."""
    numbers, form = np.empty(len(spellings)), np.zeros(len(spellings), np.intp)
    forms: dict[tuple[str, Bound], int] = {("", ""): 0}
    plain, words, known = True, {}, reading.blank_words.union(reading.zeros)
    # Few words have a digit, so most numbers need not be folded to know that they are none.
    fold_all = any(letter.isdigit() for word in reading.blanks + reading.zeros for letter in word)
    for start in range(0, len(spellings), SPELLINGS_PER_STEP):
        part = slice(start, start + SPELLINGS_PER_STEP)
        numbers[part] = spellings.plain_numbers(part, "point" if native else reading.mark)
        others = np.flatnonzero(np.isnan(numbers[part])) + start
        texts = spellings.texts(others)
        found = list(map(reading.amount, texts))
        for at, text in enumerate(texts):
            if (fold_all or found[at] is None) and fold(text) in known:
                words[int(others[at])], found[at] = text, None
        if any(found):
            numbers[others] = [each[0] if each else np.nan for each in found]
            form[others] = [forms.setdefault(each[1:], len(forms)) if each else 0 for each in found]
            plain = False
        yield progress
    for code in reading.blank_numbers:
        for index in np.flatnonzero(numbers == code).tolist():
            numbers[index], words[index] = np.nan, ""
    return Amounts(spellings, numbers, list(forms), form, words, plain)
