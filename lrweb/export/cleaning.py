"""How a script gets from a column's text to the very values that were fitted."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lrweb.data.table import Column, NumberColumn, Table

_BARE_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_PASSES_FOR_A_NUMBER = re.compile(r"\d|inf", re.IGNORECASE)
_STANDS_FOR = {"%": "e-2", "(": "-", "−": "-", "–": "-"}


@dataclass(frozen=True)
class Parsing:
    """Text to numbers: whole cells are swapped first, and then single characters, in order."""

    cells: dict[str, str]
    characters: dict[str, str]


@dataclass(frozen=True)
class Cleaning:
    name: str
    position: int
    """In the file, from 0."""
    parsing: Parsing | None
    spellings: list[str | float] | None = None
    """For a category: each text, or parsed number, that occurs, in the order of the levels."""
    levels: list[str] | None = None
    """The level of each spelling."""
    fill: str | float | None = None
    blanks: list[str] | None = None
    """For labels that only group the rows: the texts that are blank."""


def numbers_from(table: Table, name: str, fill: float | None = None) -> Cleaning:
    column = table[name]
    return Cleaning(column.name, _position(table, column), _parsing(column), fill=fill)


def levels_from(
    table: Table, name: str, levels: Sequence[str], fill: str | None = None, rest: bool = False
) -> Cleaning:
    """With `rest`, the first level stands for every label that is not among the others."""
    column = table[name]
    codes = column.by_spelling(column.recode(levels))
    if rest:
        codes[codes < 0] = 0
    codes[column.by_spelling(column.blank)] = -1
    numeric = isinstance(column, NumberColumn)
    keys: list[str | float] = list(
        column.by_spelling(column.numbers).tolist() if numeric else column.spellings.texts()
    )
    order = (at for at in np.argsort(codes, kind="stable").tolist() if codes[at] >= 0)
    found = {keys[at]: levels[codes[at]] for at in order}
    if table.layout.sheets:
        # pandas spells a workbook's TRUE as True.
        found = {s: level for key, level in found.items() for s in _truth_spellings(key)}
    parsing = _parsing(column) if numeric else None
    position = _position(table, column)
    return Cleaning(column.name, position, parsing, list(found), list(found.values()), fill)


def groups_from(table: Table, name: str) -> Cleaning:
    """Groups are often people, so the script does not list them."""
    column = table[name]
    if isinstance(column, NumberColumn):
        return numbers_from(table, name)
    blanks = column.spellings.texts(column.by_spelling(column.blank))
    return Cleaning(column.name, _position(table, column), None, blanks=sorted({"", *blanks}))


def _truth_spellings(key: str | float) -> list[str | float]:
    return [key, str(key).title()] if key in ("TRUE", "FALSE") else [key]


def _position(table: Table, column: Column) -> int:
    return table.positions[table.columns.index(column)]


def _parsing(column: Column) -> Parsing:
    """A few characters to swap cover nearly every cell; the rest are listed one by one."""
    spellings, numbers = column.spellings, column.by_spelling(column.numbers)
    unusual = np.flatnonzero(spellings.plain_numbers(slice(None), "point") != numbers)
    pairs = list(zip(spellings.texts(unusual), numbers[unusual].tolist(), strict=True))
    seen = {
        each
        for text, number in pairs
        if not math.isnan(number)
        for each in text.removesuffix(column.unit)
    }
    kept = set("+-eE." if column.mark == "point" else "+-eE,")
    swapped = sorted(each for each in seen - kept if not each.isdigit())
    characters = {each: _STANDS_FOR.get(each, "") for each in [column.unit, *swapped] if each}
    if column.mark == "comma" and "," in seen:
        characters[","] = "."
    if "." in characters:
        # Taking out the points of thousands also changes cells that were plain numbers.
        pairs = list(zip(spellings.texts(), numbers.tolist(), strict=True))
    cells = {
        text: "" if math.isnan(number) else repr(number)
        for text, number in pairs
        if not _comes_out_as(number, text, characters)
    }
    if "." in characters:
        cells = {text: value.replace(".", ",") for text, value in cells.items()}
        characters[","] = "."
    return Parsing(cells, characters)


def _comes_out_as(number: float, text: str, characters: dict[str, str]) -> bool:
    for old, new in characters.items():
        text = text.replace(old, new)
    if math.isnan(number):
        return not _PASSES_FOR_A_NUMBER.search(text)
    return bool(_BARE_NUMBER.fullmatch(text)) and float(text) == number
