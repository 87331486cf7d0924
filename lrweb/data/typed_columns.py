"""The columns of a table: numbers or text, each of which can also be seen as the other."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from lrweb.core.arrays import Indices, Mask, Vector, ascending, gather
from lrweb.data.cells.column_reading import ColumnReading, Kind
from lrweb.data.cells.days import DateOrder, WrittenDates, whole_days
from lrweb.data.cells.labels import BLANK_WORDS, LabelIndex, answer_spellings, fold
from lrweb.data.cells.numbers import Mark
from lrweb.data.cells.spellings import Offsets, ShortNumbers, Spellings, coded, only_finite

BLANK = -1
UNSEEN = -2
MANY_SPELLINGS = 10_000
"""Past this, a column is identifiers or free text, and its levels are made only on demand."""


@dataclass(frozen=True, eq=False)
class Categories:
    levels: tuple[str, ...]
    """Each in its commonest spelling; numbers ascending, words by `order` or the alphabet."""
    spellings: Spellings
    by_spelling: Indices
    """Each spelling's level, or BLANK."""

    @cached_property
    def codes(self) -> Indices:
        """Each row's level, or BLANK."""
        codes = gather(self.by_spelling, self.spellings.codes)
        codes.flags.writeable = False  # A model's values share them.
        return codes

    def codes_among(self, levels: Sequence[str]) -> Indices:
        """The codes, for the same levels in another order."""
        if tuple(levels) == self.levels:
            return self.codes
        places = {level: at for at, level in enumerate(levels)}
        recoding = np.array([*map(places.get, self.levels), BLANK], np.intp)
        return gather(recoding[self.by_spelling], self.spellings.codes)

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.by_spelling + 1, self.spellings.counts, 1)[1:].astype(np.intp)


@dataclass(frozen=True, eq=False)
class Column(ABC):
    """Whatever its kind, a column can be seen as numbers and as categories."""

    name: str
    named: bool
    """False where the name was made up, such as x1."""
    reading: ColumnReading
    blank: Mask
    listed: tuple[str, ...] = field(default=(), kw_only=True)
    """The labels as a data frame's category lists them. The first is the usual reference."""

    @property
    def kind(self) -> Kind:
        return self.reading.kind

    @property
    def mark(self) -> Mark:
        return self.reading.mark

    @property
    def ordered(self) -> bool:
        """Whether the order of the levels means something."""
        return self.kind == "number"

    @property
    @abstractmethod
    def numbers(self) -> Vector:
        """Each row's number; NaN where the cell is blank or holds something else."""

    @property
    @abstractmethod
    def distinct(self) -> int:
        """How many different values there are. Far cheaper than `categories` for identifiers."""

    @property
    @abstractmethod
    def spellings(self) -> Spellings: ...

    @cached_property
    def written_dates(self) -> WrittenDates:
        return WrittenDates.of_text(self.spellings, self.blank)

    @property
    def days(self) -> Vector:
        """Each row's date, as days since 1970 began; NaN where it has none.

        So is a cell such as 1/2/2024, until `settle_dates` has given the reading an order.
        """
        return self.written_dates.days(self.reading.date_order)[self.written_dates.codes]

    def with_dates(self, order: DateOrder) -> Self:
        """A copy keeps what has been cached, none of which depends on the order."""
        forms, column = self.written_dates.forms(order), copy.copy(self)
        vars(column)["reading"] = replace(self.reading, date_order=order, date_forms=forms)
        return column

    @abstractmethod
    def take(self, rows: Indices) -> Self: ...

    @abstractmethod
    def _level_keys(self, texts: list[str]) -> list[Any]:
        """For each spelling, what decides its level and the order of the levels."""

    @cached_property
    def categories(self) -> Categories:
        texts = self.spellings.texts()
        keys, counts = self._level_keys(texts), self.spellings.counts.tolist()
        filled = np.flatnonzero(~self._blank_spellings).tolist()
        index: dict[Any, int] = {}
        levels: list[str] = []
        recoding = np.full(len(texts), BLANK, np.intp)
        for each in sorted(filled, key=lambda each: (keys[each], -counts[each], texts[each])):
            recoding[each] = index.setdefault(keys[each], len(levels))
            if len(index) > len(levels):
                levels.append(texts[each])
        return Categories(tuple(levels), self.spellings, recoding)

    def recode(self, levels: Sequence[str]) -> Indices:
        """Each row's position among another table's levels, or BLANK, or UNSEEN."""
        if self._spells_only(levels):
            return self.categories.codes_among(levels)
        texts, reading = self.spellings.texts(), self.reading
        labels = None if reading.first_version or len(texts) > MANY_SPELLINGS else texts
        found = list(map(LabelIndex(levels, reading.mark, reading.match_case, labels).find, texts))
        recoding = np.where(self._blank_spellings, BLANK, UNSEEN).astype(np.intp)
        recoding[[each is not None for each in found]] = [i for i in found if i is not None]
        return gather(recoding, self.spellings.codes)

    def _spells_only(self, levels: Sequence[str]) -> bool:
        """Whether these are its own levels, each in one spelling, so that none need be sought."""
        spellings = len(self.spellings) - np.count_nonzero(self._blank_spellings)
        few = spellings == len(levels) <= MANY_SPELLINGS
        return few and sorted(levels) == sorted(self.categories.levels)

    def among(self, labels: Sequence[str]) -> Mask:
        """Which rows have a level that is one of these, in any of its spellings."""
        texts, reading, codes = self.spellings.texts(), self.reading, self.categories.by_spelling
        known = None if len(texts) > MANY_SPELLINGS else texts
        index = LabelIndex(labels, reading.mark, reading.match_case, known, reading.numeric)
        found = np.array([index.find(text) is not None for text in texts], bool)
        if known and not reading.match_case and (answers := answer_spellings(labels, known)):
            found |= [fold(text) in answers for text in texts]
        return gather(np.isin(codes, codes[found]), self.spellings.codes) & ~self.blank

    @cached_property
    def _blank_spellings(self) -> Mask:
        blank = np.zeros(len(self.spellings), bool)
        blank[self.spellings.codes[self.blank]] = True
        return blank

    def by_spelling(self, by_row: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
        values = np.empty(len(self.spellings), by_row.dtype)
        values[self.spellings.codes] = by_row
        return values


@dataclass(frozen=True, eq=False)
class NumberColumn(Column):
    """Keeps only its numbers, and goes back to the text if its spellings are asked for."""

    values: Vector
    spell: Callable[[], Spellings]

    @classmethod
    def of(cls, name: str, values: Vector) -> "NumberColumn":
        """With no guessing. NaN is blank."""
        values = only_finite(values)
        spell = partial(ShortNumbers.of_numbers, values, rows_under_header(len(values)))
        return cls(name, True, ColumnReading(), np.isnan(values), values, spell)

    @property
    def numbers(self) -> Vector:
        return self.values

    @cached_property
    def distinct(self) -> int:
        ordered = ascending(self.values[~self.blank])
        return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(ordered.size)

    @cached_property
    def spellings(self) -> Spellings:
        return self.spell()

    def __getstate__(self) -> dict[str, Any]:
        """The way back to the text cannot be pickled, so the text is."""
        return vars(self) | {"spell": partial(coded, self.spellings)}

    @cached_property
    def written_dates(self) -> WrittenDates:
        if self.reading.plain:
            return WrittenDates.of_numbers(self.values)
        # A cell with no number may yet be a date.
        days = whole_days(self.by_spelling(self.values))
        as_text = replace(self.reading, numeric=False)
        pairs = zip(days.tolist(), self.spellings.texts(), strict=True)
        texts = [text if math.isnan(day) else f"{day:.0f}" for day, text in pairs]
        blank = np.isnan(days)
        blank[blank] = list(map(as_text.is_blank, self.spellings.texts(blank)))
        cells = Spellings(np.array(texts, object), self.spellings.codes, self.spellings.row_numbers)
        return WrittenDates.of_text(cells, blank[cells.codes])

    def take(self, rows: Indices) -> Self:
        def spell() -> Spellings:
            return self.spellings.take(rows)

        return replace(self, blank=self.blank[rows], values=gather(self.values, rows), spell=spell)

    def _level_keys(self, texts: list[str]) -> list[Any]:
        return list(self.by_spelling(self.values).tolist())


@dataclass(frozen=True, eq=False)
class TextColumn(Column):
    cells: Spellings
    order: tuple[str, ...] = ()
    """Labels from low to high, where they have such an order. Any other comes after them."""

    @classmethod
    def of(cls, name: str, codes: Indices, levels: Sequence[str]) -> "TextColumn":
        """With no guessing. Each code is a position among the levels, or BLANK."""
        distinct = np.array([*levels, ""], object)
        places = np.asarray(codes, np.int32) % len(distinct)
        folded = set(map(fold, levels))
        kept, cased = tuple(sorted(folded & BLANK_WORDS)), len(folded) < len(levels)
        reading = ColumnReading("category", numeric=False, not_blank=kept, match_case=cased)
        spellings = Spellings(distinct, places, rows_under_header(len(codes))).take(slice(None))
        blank = np.asarray(codes) == BLANK
        return cls(name, True, reading, blank, spellings)

    @property
    def ordered(self) -> bool:
        return bool(self.order)

    @cached_property
    def numbers(self) -> Vector:
        parsed = np.array(list(map(self.reading.number, self.cells.texts())))
        return np.where(self.blank, np.nan, parsed[self.cells.codes])

    @cached_property
    def distinct(self) -> int:
        if len(self.cells) > MANY_SPELLINGS:
            return int(np.count_nonzero(~self._blank_spellings))
        return len(self.categories.levels)

    @property
    def spellings(self) -> Spellings:
        return self.cells

    def take(self, rows: Indices) -> Self:
        return replace(self, blank=self.blank[rows], cells=self.cells.take(rows))

    def _level_keys(self, texts: list[str]) -> list[Any]:
        labels = self.order or self.listed
        ranks = {self.reading.key(label): rank for rank, label in enumerate(labels)}
        return [(ranks.get(key, len(labels)), key) for key in map(self.reading.key, texts)]


def rows_under_header(count: int) -> Offsets:
    return np.arange(2, count + 2, dtype=np.int32)
