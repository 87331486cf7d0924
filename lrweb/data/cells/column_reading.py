"""All that was detected or corrected for a column, as plain data that a model can keep."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from lrweb.data.cells.days import DateOrder
from lrweb.data.cells.first_version import first_amount
from lrweb.data.cells.labels import BLANK_AMONG_NUMBERS, BLANK_WORDS, fold
from lrweb.data.cells.numbers import Amount, Bound, Mark, parse_amount, parse_number
from lrweb.data.cells.units import DURATION, PERCENT, is_format

Kind: TypeAlias = Literal["number", "category", "date"]
Limit: TypeAlias = Literal["limit", "half", "blank"]
Scales: TypeAlias = tuple[tuple[str, float | None], ...]


@dataclass(frozen=True)
class ColumnReading:
    kind: Kind = "number"
    numeric: bool = True
    """Whether cells are parsed, so that 1 is 1.0. In text, 042 is not 0042."""
    mark: Mark = "point"
    """The decimal mark, for cells that could be read two ways."""
    unit: str = ""
    """Such as kg, $ or %, by the name that `unit_name` gives it."""
    scales: Scales = ()
    """What numbers in other units, "" for none, are multiplied by. None makes them blank."""
    hours_first: bool = False
    """Whether a duration of two fields, 2:15, is 135 minutes and not 2.25."""
    typical: float = 0.0
    """The usual size of a column of percentages, which tells a bare 42 from a bare 0.42."""
    blanks: tuple[str, ...] = ()
    """Blank besides the usual words."""
    not_blank: tuple[str, ...] = ()
    """Those of the usual words, folded, that are not blank here."""
    zeros: tuple[str, ...] = ()
    """Folded words and signs that mean 0."""
    limit: Limit = "limit"
    """What <0.6 becomes: 0.6, 0.3 or blank. An upper limit is never halved."""
    match_case: bool = False
    synonyms: tuple[tuple[str, str], ...] = ()
    """Folded spellings, each with what it stands for: y for Yes, or among numbers true for 1."""
    plain: bool = True
    """Whether each cell among numbers was bare or blank, so that a query need only cast it."""
    header: str = ""
    """The header cell, where it has line breaks or spaces that the column's name has not."""
    first_version: bool = False
    """For a version 1 model, which goes on reading cells as it always did."""
    date_order: DateOrder = ""
    """Of the fields in a date such as 01/02/03, where that was set or has been settled."""
    date_forms: tuple[str, ...] = ()
    """Which of the `FORMS` occur, and "weekday" for one in front. Only an expression sets it."""

    @property
    def duration(self) -> bool:
        return self.unit == DURATION

    @cached_property
    def blank_words(self) -> frozenset[str]:
        """Every folded spelling of a blank."""
        usual = BLANK_AMONG_NUMBERS if self.numeric else BLANK_WORDS
        return usual.difference(self.not_blank, self.zeros).union(map(fold, self.blanks), {""})

    @cached_property
    def blank_numbers(self) -> frozenset[float]:
        """The codes for a blank, such as 999, however they are written."""
        numbers = (parse_number(text, self.mark) for text in self.blanks)
        return frozenset(number for number in numbers if not math.isnan(number))

    def is_blank(self, text: str) -> bool:
        if self.numeric:
            return math.isnan(self.number(text))
        return fold(text) in self.blank_words or (
            bool(self.blank_numbers) and parse_number(text, self.mark) in self.blank_numbers
        )

    def number(self, text: str) -> float:
        """A cell's number, or NaN if it is blank or cannot be read this way."""
        if (word := fold(text)) in self.blank_words:
            return math.nan
        if word in self.zeros:
            return 0.0
        if (amount := self.amount(text)) is None:
            return math.nan
        number = amount[0] * self.factor(*amount[1:])
        return number if self.blank_numbers.isdisjoint((amount[0], number)) else math.nan

    def amount(self, text: str) -> Amount | None:
        if self.first_version:
            return first_amount(text, self.mark, self.unit)
        if self.synonyms:
            text = dict(self.synonyms).get(fold(text), text)
        if self.hours_first and text.count(":") == 1:
            text = f"{text.strip()}:00"
        return parse_amount(text, self.mark)

    def factor(self, unit: str, bound: Bound = "") -> float:
        """What the number of a cell in this form is multiplied by; NaN if the cell is blank."""
        scale = dict(self.scales).get(unit, 1.0 if unit in ("", self.unit) else None)
        if scale is None or (bound and self.limit == "blank"):
            return math.nan
        return scale / 2 if bound == "below" and self.limit == "half" else scale

    def key(self, text: str) -> tuple[str, str]:
        """What decides the level of a text, and the order of the levels."""
        folded = fold(text)
        if self.synonyms:
            folded = fold(dict(self.synonyms).get(folded, text))
        return folded, text if self.match_case else ""

    def write(self, number: float) -> str:
        """A number as the file would write it, which `number` reads back."""
        if self.duration:
            minutes, seconds = divmod(round(abs(number) * 60, 3), 60)
            hours = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
            start = hours if self.hours_first else f"{minutes:.0f}"
            return f"{'-' * (number < 0)}{start}:{'0' * (seconds < 10)}{seconds:g}"
        shown = self.unit == PERCENT or self.factor("") != 1
        unit = self.unit if shown else ""
        digits = f"{number * (100 if unit == PERCENT else 1):.12g}"
        digits = digits.replace(".", ",") if self.mark == "comma" else digits
        return digits + (unit if is_format(unit) else f" {unit}")
