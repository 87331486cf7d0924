"""How a script gets from a column's text to the very values that were fitted."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from lrweb.core.arrays import Indices
from lrweb.data.prepare.checking import TRUTHS, ValueKind
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column, NumberColumn
from lrweb.export.expression import Code, Form
from lrweb.export.scripts.dating import date_arguments

Fill: TypeAlias = str | float | None

_BARE_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_PASSES_FOR_A_NUMBER = re.compile(r"\d|inf", re.IGNORECASE)
_CLOCK = re.compile(r"\d+(:\d+)+(\.\d+)?", re.ASCII)
_SAMPLE = 2000
_MOST_CODES = 200
"""More are not listed, but taken as they are spelled."""
# These mean the same to Python and to R's Perl engine.
_SIGNS = {"^(.*[0-9].*)-$": r"-\1", "[(−–]": "-"}
_NO_DIGITS = {"(?<![0-9])[eE]|[eE](?![-+]?[0-9])|[^-0-9.,:eE%]": "", "%": "e-2"}
_MARKS = {"point": {",": ""}, "comma": {"[.]": "", ",": "."}}


@dataclass(frozen=True)
class Cleaning:
    name: str
    position: int | None
    """In the file, from 0. None for a column that is taken from the prepared ones."""
    kind: ValueKind
    arguments: Mapping[str, Any] | None = None
    """For text that is read as numbers or as days: those that say how."""
    clock: bool = False
    """Whether 30:56 is to be read as minutes."""
    levels: list[Sequence[str | float]] | None = None
    """For a category: each text or number that occurs and, unless they are the same, its level."""
    fill: Fill = None
    blanks: list[str] | None = None
    """For labels that are not listed: the texts that are blank."""
    joined: dict[str, str] | None = None
    """For those labels: the few spellings that stand for another."""

    def code(self, cells: str, forms: Mapping[str, Form], literal: Callable[[Any], str]) -> str:
        """From `cells` on, in the language of these `forms`."""
        code = Code(cells)
        if self.arguments is not None:
            given = {name: literal(each) for name, each in self.arguments.items()}
            given |= {"parse": "minutes"} if self.clock else {}
            named = (forms["argument"](*map(Code, each)).text for each in given.items())
            reader = "days" if self.kind == "date" else "number"
            code = Code(f"{reader}({', '.join([cells, *named])})")
        if self.levels:
            code = forms["levels"](code, Code(", ".join(map(literal, self.levels))))
        for step, value in (("blank", self.blanks), ("recode", self.joined), ("fill", self.fill)):
            if value or value == 0:
                code = forms[step](code, Code(literal(value)))
        return code.text


@dataclass(frozen=True)
class Cleaner:
    table: Table
    source: Table
    held: Mapping[str, ValueKind] = field(default_factory=dict)
    """The columns that the preparation leaves ready for use."""

    def numbers(self, name: str, fill: Fill = None) -> Cleaning:
        column = self.table[name]
        if column.name in self.held:
            return Cleaning(column.name, None, self.held[column.name], fill=fill)
        at, clock = self._position(column), column.reading.duration
        return Cleaning(column.name, at, "number", _parsing(column), clock, fill=fill)

    def levels(
        self, name: str, levels: Sequence[str], codes: Indices, fill: Fill = None
    ) -> Cleaning:
        """`codes` has each row's position among the levels, if it has one."""
        column = self.table[name]
        if column.name in self.held or isinstance(column, NumberColumn):
            start = self.numbers(name)
        else:
            start = Cleaning(column.name, self._position(column), "text")
        keys, codes = _values(column, start.kind), column.by_spelling(codes)
        codes[column.by_spelling(column.blank)] = -1
        order = (at for at in np.argsort(codes, kind="stable").tolist() if codes[at] >= 0)
        found = {keys[at]: levels[codes[at]] for at in order}
        spellings, labels = list(found), list(found.values())
        return replace(
            start, levels=[labels] if spellings == labels else [spellings, labels], fill=fill
        )

    def labels(self, name: str) -> Cleaning:
        """These are often people, so the script does not list them."""
        column = self.table[name]
        if column.name in self.held or isinstance(column, NumberColumn):
            return self.numbers(name)
        return self._as_text(column)

    def source_column(self, name: str) -> Cleaning:
        """As an expression sees it: numbers that are only codes are labels there."""
        column = self.table[name]
        if column.kind == "number":
            return self.numbers(name)
        if isinstance(column, NumberColumn) and column.distinct <= _MOST_CODES:
            own = column.categories
            return replace(self.levels(name, own.levels, own.codes), kind="text")
        return self._as_text(column)

    def _as_text(self, column: Column) -> Cleaning:
        blanks = sorted({"", *column.spellings.texts(column.by_spelling(column.blank))})
        levels, codes = column.categories.levels, column.by_spelling(column.categories.codes)
        pairs = zip(column.spellings.texts(), codes.tolist(), strict=True)
        joined = {text: levels[code] for text, code in pairs if code >= 0 and text != levels[code]}
        return Cleaning(column.name, self._position(column), "text", blanks=blanks, joined=joined)

    def days(self, name: str) -> Cleaning:
        column = self.table[name]
        return Cleaning(column.name, self._position(column), "date", date_arguments(column))

    def _position(self, column: Column) -> int:
        return self.source.positions[self.source.names.index(column.name)]


def _values(column: Column, kind: ValueKind) -> list[Any]:
    """For each spelling, what the script holds."""
    if kind == "text":
        return column.spellings.texts()
    if kind == "truth":
        return [text == TRUTHS[True] for text in column.spellings.texts()]
    return list(column.by_spelling(column.days if kind == "date" else column.numbers).tolist())


def _parsing(column: Column) -> dict[str, object]:
    """A few `patterns`, replaced in order, cover nearly every cell. Other `cells` are listed."""
    spellings, numbers = column.spellings, column.by_spelling(column.numbers)
    unusual = spellings.plain_numbers(slice(None), "point") != numbers
    clock, patterns = column.reading.duration, {}
    if (unusual & ~np.isnan(numbers)).any():
        patterns = _SIGNS | _NO_DIGITS | _MARKS[column.mark]
        unusual[:] = True  # A pattern may also change a cell that was a plain number.
    texts = spellings.texts(np.flatnonzero(unusual))
    pairs = list(zip(texts, numbers[unusual].tolist(), strict=True))
    sample = pairs[:: len(pairs) // _SAMPLE + 1]
    fewest = len(_exceptions(sample, patterns, clock))
    for pattern in list(patterns):
        fewer = {old: new for old, new in patterns.items() if old != pattern}
        if (listed := len(_exceptions(sample, fewer, clock))) <= fewest:
            patterns, fewest = fewer, listed
    arguments = {"patterns": patterns, "cells": _exceptions(pairs, patterns, clock)}
    return {name: each for name, each in arguments.items() if each}


def _exceptions(
    pairs: list[tuple[str, float]], patterns: dict[str, str], clock: bool
) -> dict[str, float]:
    def comes_out_right(text: str, number: float) -> bool:
        for old, new in patterns.items():
            text = re.sub(old, new, text)
        if math.isnan(number):
            return not _PASSES_FOR_A_NUMBER.search(text)
        if clock and _CLOCK.fullmatch(text):
            parts = enumerate(reversed(text.split(":")))
            return math.isclose(sum(float(x) * 60.0 ** (at - 1) for at, x in parts), number)
        return bool(_BARE_NUMBER.fullmatch(text)) and float(text) == number

    return {text: number for text, number in pairs if not comes_out_right(text, number)}
