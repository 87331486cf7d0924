"""Numbers that may stand for "not recorded", such as 0, 998 and 999, far from the real values."""

import re
from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Indices, Vector
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.numbers import parse_number
from lrweb.data.cells.units import PERCENT
from lrweb.data.columns.rules import Rules
from lrweb.notices import Message

_CODE = re.compile(r"0|-[1-9]|-?(?:9+(?:\.9+)?|9+[5-8]|7{2,}|8{2,}|6{3,})|-999\.25")
_BESIDE_NINE = (7, 8)
"""Codes in surveys, but only where there is a 9 too."""
_MOST_CODES = 6
_SMALLEST_PILE = 3
_SUSPECT_ALONE = 97  # a single age of 999 is enough to hide the effect of age
_FAR = 2
"""Further out than this many times the range of the other values, a code is no real value."""
_LEVERAGE = 0.1
"""The share of a column's sum of squares that is enough to move its slope."""
_MOST_SORTED = 2000


@dataclass(frozen=True)
class _Values:
    """A column's values by spelling, with the rows of each."""

    numbers: Vector
    rows: Indices

    def without(self, codes: list[float]) -> "_Values":
        kept = ~np.isin(self.numbers, codes)
        return _Values(self.numbers[kept], self.rows[kept])

    def rows_of(self, codes: list[float]) -> int:
        return int(self.rows[np.isin(self.numbers, codes)].sum())

    @property
    def varies(self) -> bool:
        return bool(self.numbers.size and np.ptp(self.numbers))


def doubt_codes(numbers: Vector, rows: Indices, reading: ColumnReading, rules: Rules) -> None:
    """Ask about codes that would change the model, and note those that only stand apart."""
    real = np.array([parse_number(text, reading.mark) for text in rules.real])
    if reading.unit == PERCENT:
        numbers, real = np.round(100 * numbers, 9), np.round(100 * real, 9)
    if not (rules.real or ends_in_code(numbers, np.fmin.reduce(numbers), np.fmax.reduce(numbers))):
        return
    known = ~np.isnan(numbers)
    values = _Values(numbers[known], rows[known]).without(real.tolist())
    highs, lows = _codes_from(values.numbers, 1), _codes_from(values.numbers, -1)
    far: list[float] = []
    apart: list[float] = []
    for codes, opposite in ((highs, lows), (lows, highs)):
        # The codes at the other end would widen the range, and hide these.
        inner = values.without([code for code in opposite if abs(code) >= 9])
        inner = inner if inner.without(codes).varies else values
        groups = [codes[:size] for size in range(len(codes), 0, -1)]
        groups = [group for group in groups if _stand_apart(group, inner)]
        own = next((group for group in groups if _are_far(group, inner)), [])
        far += own
        apart += groups[0] if groups and not own else []
    others = values.without(far + apart).numbers
    span = {"low": others.min(), "high": others.max()} if others.size else {}
    for codes in filter(None, (far, apart)):
        rows_of = {_as_written(code, reading): values.rows_of([code]) for code in sorted(codes)}
        texts = list(rows_of)
        found = [Message("blank_code.rows", code=text, n=rows_of[text]) for text in texts]
        blank = rules.setting(Message("read.codes_as_blank", codes=texts), "blank", *texts)
        if codes is far:
            keep = rules.setting(Message("read.keep_codes", codes=texts), "real", *texts)
            rules.ask("blank_code" if span else "blank_code.only", blank, keep, found=found, **span)
        else:
            variant = "possible_blank_code" if span else "possible_blank_code.only"
            rules.note(variant, blank, found=found, **span)


def ends_in_code(numbers: Vector, low: float, high: float) -> bool:
    is_count = low == 0 and 1 in numbers
    return _is_code(high) or (_is_code(low) and not is_count)


def _as_written(code: float, reading: ColumnReading) -> str:
    digits = f"{code:.15g}".replace(".", "," if reading.mark == "comma" else ".")
    return digits + PERCENT * (reading.unit == PERCENT)


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value + 0:.15g}"))


def _codes_from(numbers: Vector, side: int) -> list[float]:
    """The values at one end, from the outside in, for as long as they look like codes."""
    codes: list[float] = []
    while numbers.size and len(codes) < _MOST_CODES:
        end = float(numbers.max() if side > 0 else numbers.min()) + 0
        if not (_is_code(end) or (end in _BESIDE_NINE and 9 in codes)):
            break
        codes.append(end)
        numbers = numbers[numbers != end]
    return codes


def _stand_apart(codes: list[float], values: _Values) -> bool:
    others, nearest = values.without(codes), codes[-1]
    is_pile = values.rows_of(codes) >= _SMALLEST_PILE
    if not others.varies or not (is_pile or abs(codes[0]) >= _SUSPECT_ALONE or codes[0] == -9):
        return False
    stride = len(others.numbers) // _MOST_SORTED + 1
    order = np.argsort(others.numbers[::stride]) * stride
    sample, shares = others.numbers[order], np.cumsum(others.rows[order]) / others.rows[order].sum()
    steps = np.diff(sample)
    steps = np.sort(steps[steps > 0])
    if nearest < 0 <= others.numbers.min() and len(steps) > 10:
        return True
    spread = sample[shares.searchsorted(0.75)] - sample[shares.searchsorted(0.25)]
    gap = np.abs(others.numbers - nearest).min()
    return bool(steps.size and gap > max(spread, 3 * steps[len(steps) // 2]))


def _are_far(codes: list[float], values: _Values) -> bool:
    # A 0 is real too often to stop for.
    if codes == [0]:
        return False
    others = values.without(codes)
    mean = np.average(others.numbers, weights=others.rows)
    squares = others.rows @ (others.numbers - mean) ** 2
    reach = _FAR * np.ptp(others.numbers)
    if codes[0] < -1 and others.numbers.min() >= 0:
        # Its sign speaks against it already, so one standard deviation is far.
        reach = np.sqrt(squares / others.rows.sum())
    own = sum(values.rows_of([code]) * (code - mean) ** 2 for code in codes)
    return bool(np.abs(others.numbers - codes[-1]).min() > reach and own > _LEVERAGE * squares)
