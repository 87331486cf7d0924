"""The unit of a column of numbers, and what becomes of cells in another."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.units import (
    AS_WRITTEN,
    CREDIT,
    DURATION,
    HOURS_FIRST,
    MULTIPLES,
    NO_UNIT,
    PERCENT,
    conversion,
    is_format,
    is_known,
    is_money,
    multiple_of,
    side,
    unit_name,
)
from lrweb.data.columns.amounts import Amounts
from lrweb.data.columns.rules import Rules
from lrweb.data.columns.scale_answers import scale_answers
from lrweb.notices import Message

_ORDINALS = ("st", "nd", "rd", "th")
_MOST_JUDGED = 2000
_CLOCKS_APART = 20
_FAR = 50
"""Bare numbers this many times those beside 万 are not in 万."""
_NEAR = 5
"""Sizes within this ratio are on one scale, where the other scale is 100 times away."""


def choose_scale(amounts: Amounts, reading: ColumnReading, rules: Rules) -> ColumnReading:
    """The reading with its unit and scales. Where they are in doubt, it asks."""
    units = _units(amounts, reading, rules)
    if len(amounts.forms) > 1:
        reading = _scaled(reading, dict.fromkeys(_singulars(units, amounts), 1.0))
    if rules.unit:
        reading = _as_told(units, reading, rules)
    elif rules.stored:
        reading = _as_stored(units, amounts, reading, rules)
    elif units != [""]:
        reading = _as_found(units, amounts, reading, rules)
    if reading.unit == PERCENT and not rules.stored:
        return replace(reading, typical=float(f"{_size(amounts, PERCENT):.1g}"))
    return reading


def _units(amounts: Amounts, reading: ColumnReading, rules: Rules) -> list[str]:
    """The column's units, commonest first. Any other letters after a number are a slip."""
    rows, has_k = amounts.units, amounts.units["k"] > 1
    expected = {reading.unit, *dict(reading.scales), unit_name(rules.unit or "")}

    def is_unit(unit: str) -> bool:
        if is_format(unit) or side(unit) or unit in expected or (unit in MULTIPLES and has_k):
            return True
        if not unit.isascii() and any(_is_multiple(unit, x) or _is_multiple(x, unit) for x in rows):
            return True
        if is_known(unit):
            is_lone = rows[unit] == 1 and rows[""] == rows.total() - 1 > 0
            return not is_lone or bool(reading.unit)
        is_word = (len(unit) > 1 or not unit.isascii()) and " " not in unit
        return is_word and unit not in _ORDINALS and rows[unit] > rows.total() / 2

    return [unit for unit, _ in rows.most_common() if is_unit(unit)] or [""]


def _is_single(unit: str) -> bool:
    return multiple_of(unit)[0] == 1


def _is_multiple(unit: str, other: str) -> bool:
    return unit != other == multiple_of(unit)[1]


def _singulars(units: list[str], amounts: Amounts) -> Iterator[str]:
    """Words that stand only beside a 1 and start as the column's unit does: anno, among anni."""
    for word in amounts.units.keys() - units:
        is_akin = len(word) > 2 and word[:2] == units[0][:2] and not is_known(word)
        if is_akin and (amounts.numbers[amounts.in_unit(word)] == 1).all():
            yield word


def _as_told(units: list[str], reading: ColumnReading, rules: Rules) -> ColumnReading:
    if rules.unit == AS_WRITTEN:
        reading = reading if rules.stored else replace(reading, unit=units[0])
        return _scaled(reading, dict.fromkeys(units, 1.0))
    if rules.unit == HOURS_FIRST:
        return replace(reading, unit=DURATION)
    told = "" if rules.unit == NO_UNIT else unit_name(rules.unit or "")
    into = reading.unit if conversion(told, reading.unit) and rules.stored else told
    factors = {unit: conversion(unit or told, into) for unit in [*units, ""]}
    if into == PERCENT:
        factors[""] = 0.01
    elif not into and PERCENT in factors:
        factors[PERCENT] = 100.0
    return _scaled(replace(reading, unit=into), factors)


def _as_found(
    units: list[str], amounts: Amounts, reading: ColumnReading, rules: Rules
) -> ColumnReading:
    written = [unit for unit in units if unit]
    reading = replace(reading, unit=written[0])
    if "k" in written and set(written) <= set(MULTIPLES):
        return _scaled(replace(reading, unit=""), {unit: MULTIPLES[unit] for unit in written})
    if _differ_by_multiples(units, amounts):
        base = multiple_of(written[0])[1]
        return _scaled(replace(reading, unit=base), {x: conversion(x, base) for x in written})
    if signs := _ledger_signs(units, amounts):
        return _scaled(replace(reading, unit=max(signs, key=signs.__getitem__)), signs)
    # Beside 1h 30m, 45m is no length.
    minutes = {unit: conversion("min" if unit == "m" else unit, DURATION) for unit in units}
    if DURATION in units and all(minutes.values()):
        _doubt_clocks(amounts, rules)
        return _scaled(replace(reading, unit=DURATION), minutes)
    if len(written) == 1 and ("" not in units or _suits_bare_numbers(units, amounts)):
        return reading
    found = [Message("scale.rows", cell=amounts.example(x), n=amounts.units[x]) for x in units]
    rules.ask("mixed_scales", *scale_answers(units, amounts, rules), found=found)
    return _scaled(reading, dict.fromkeys(units, 1.0))


def _differ_by_multiples(units: list[str], amounts: Amounts) -> bool:
    """As 8000 and 1.2万 do, or 500元 and 3亿元. Beside 350万, 420 may have left its 万 out."""
    if len(units) < 2 or any(unit.isascii() and unit in MULTIPLES for unit in units):
        return False
    if len({multiple_of(unit)[1] for unit in units}) > 1:
        return False
    if "" not in units:
        return True
    smallest = min(filter(None, units), key=multiple_of)
    return _size(amounts, "") > _FAR * _size(amounts, smallest)


def _ledger_signs(units: list[str], amounts: Amounts) -> dict[str, float]:
    """A debit is negative beside a credit, and either is beside unmarked amounts."""
    marked = [unit for unit in units if side(unit)]
    unmarked = [unit for unit in units if not side(unit)]
    currencies = {unit.removesuffix(side(unit)).strip() for unit in units}
    if not marked or len(units) != 2 or len(currencies) > 1:
        return {}
    # In India, 1.2 Cr beside 4500000 is twelve million.
    if unmarked and not _are_alike(amounts, marked[0], unmarked[0]):
        return {}
    positive = unmarked[0] if unmarked else next(x for x in marked if side(x) == CREDIT)
    return {unit: 1.0 if unit == positive else -1.0 for unit in units}


def _doubt_clocks(amounts: Amounts, rules: Rules) -> None:
    """Beside 1:02:15, 59:30 is minutes and seconds. Beside 2:15:30, 2:15 may not be."""
    own = np.flatnonzero(amounts.in_unit(DURATION))[:_MOST_JUDGED]
    texts = amounts.spellings.texts(own)
    colons = np.array([text.count(":") for text in texts])
    short, long = (np.abs(amounts.numbers[own[colons == each]]) for each in (1, 2))
    if short.size and long.size and np.median(long) > _CLOCKS_APART * np.median(short):
        cell, other = (texts[np.argmax(colons == each)] for each in (1, 2))
        hours = rules.setting(Message("scale.hours_first"), "unit", HOURS_FIRST)
        minutes = rules.setting(Message("scale.minutes_first"), "unit", AS_WRITTEN)
        rules.ask("mixed_scales.clocks", hours, minutes, cell=cell, other=other)


def _suits_bare_numbers(units: list[str], amounts: Amounts) -> bool:
    """Whether numbers without the column's one unit can only have left it out."""
    unit = units[0] or units[1]
    if unit == PERCENT:
        bare = np.abs(amounts.numbers[amounts.in_unit("")])
        return bool(bare.max() <= 1) and _is_near(_size(amounts, ""), _size(amounts, PERCENT))
    # A unit on a few cells alone is written because it is not that of the rest.
    is_usual = unit == units[0] and unit != DURATION and _is_single(unit)
    return is_money(unit) or (is_usual and _are_alike(amounts, "", unit))


def _are_alike(amounts: Amounts, unit: str, other: str) -> bool:
    """Whether the usual number in either unit is within reach of those in the other."""
    one, two = amounts.sizes(unit), amounts.sizes(other)
    few, many = (one, two) if one.size < two.size else (two, one)
    return not few.size or bool(many.min() / _NEAR <= np.median(few) <= many.max() * _NEAR)


def _as_stored(
    units: list[str], amounts: Amounts, reading: ColumnReading, rules: Rules
) -> ColumnReading:
    own, scales = reading.unit, dict(reading.scales)
    foreign = [unit for unit in units if unit not in ("", own, *scales)]
    if own == PERCENT and "" in units and "" not in scales:
        factor = _percent_factor(amounts, reading.typical)
        reading = _scaled(reading, {"": factor or 1.0})
        foreign += [] if factor else [""]
    is_lone = len(foreign) == 1 and foreign[0] not in (PERCENT, DURATION) and _is_single(foreign[0])
    if not own and is_lone and _suits_bare_numbers([*units, ""], amounts):
        # The model's file named no unit, so nothing says that this is another.
        return replace(reading, unit=foreign[0])
    if foreign:
        answers = scale_answers([own, *foreign], amounts, rules, own)
        cells = map(amounts.example, foreign)
        rules.ask("another_unit" if own else "another_unit.plain", *answers, unit=own, cells=cells)
    return reading


def _percent_factor(amounts: Amounts, typical: float) -> float | None:
    """Whether bare numbers are shares (1) or percentages (0.01), if their size tells."""
    size, bare = _size(amounts, ""), amounts.numbers[amounts.in_unit("")]
    too_large = typical < 1 and (size > 1 or (bare == np.floor(bare)).all())
    if not size or (size < _NEAR * typical and not too_large):
        return 1.0
    fits = size / 100 < _NEAR * typical if too_large else _is_near(size / 100, typical)
    return 0.01 if fits else None


def _scaled(reading: ColumnReading, factors: Mapping[str, float | None]) -> ColumnReading:
    scales = {**dict(reading.scales), **factors}
    # That bare numbers among percentages are shares does not go without saying.
    usual = {(reading.unit, 1.0), ("" if reading.unit != PERCENT else PERCENT, 1.0)}
    needed = (pair for pair in scales.items() if pair not in usual)
    return replace(reading, scales=tuple(sorted(needed)))


def _size(amounts: Amounts, unit: str) -> float:
    sizes = amounts.sizes(unit)
    return float(np.median(sizes)) if sizes.size else 0.0


def _is_near(size: float, other: float) -> bool:
    return other / _NEAR < size < other * _NEAR
