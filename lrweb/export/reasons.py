"""Each row's main reasons in words, such as: Sex = female (odds × 14)."""

import math
from collections.abc import Callable
from functools import lru_cache, reduce
from string import Formatter

import numpy as np
from numpy.typing import NDArray

from lrweb.analysis.contributions import Reasons
from lrweb.core.arrays import Indices, Vector
from lrweb.data.features.terms import Category
from lrweb.translation import N_
from lrweb.wording import say, short

_REASON = N_("{values} (odds {factor})")
_FACTOR_DIGITS, _VALUE_DIGITS = 3, 4
_LARGEST_SHIFT = 700  # beyond it, exp overflows
_Texts = NDArray[np.object_]


def odds_factor(shift: float) -> str:
    """A change in log-odds as what multiplies or divides the odds."""
    return _factor(math.copysign(math.exp(min(abs(shift), _LARGEST_SHIFT)), shift or -1))


def reason_columns(reasons: Reasons, part: slice) -> list[list[str]]:
    """For each place, a text for each of these rows."""
    which, shifts = reasons.which[part], reasons.shifts[part]
    texts = np.full(which.shape, "", dtype=object)
    factors = np.sign(shifts) * np.exp(np.minimum(np.abs(shifts), _LARGEST_SHIFT))
    factor_texts = _worded(factors.ravel(), _FACTOR_DIGITS, _factor).reshape(which.shape)
    # Translated once, since wording each row anew would take longer than all the rest.
    template, between = say(_REASON), say(" with ")
    for at in np.unique(which[which >= 0]):
        rows, places = np.nonzero(which == at)
        columns = (_values(reasons, name, part, rows) for name in reasons.effects[at])
        values = reduce(lambda first, second: first + between + second, columns)
        texts[rows, places] = _filled(template, values=values, factor=factor_texts[rows, places])
    by_place: list[list[str]] = texts.T.tolist()
    return by_place


def _filled(template: str, **fields: _Texts) -> _Texts:
    """As `str.format`, for all rows at once."""
    texts = np.array([""], dtype=object)
    for words, name, *_ in Formatter().parse(template):
        texts = texts + words + fields[name] if name else texts + words
    return texts


def _values(reasons: Reasons, name: str, part: slice, rows: Indices) -> _Texts:
    each, encoded = reasons.features.needed[name], reasons.encoded
    values = encoded.values[name][part][rows]
    if isinstance(each, Category):
        shown = np.array(each.levels, dtype=object)[values]
    else:
        shown = _worded(values, _VALUE_DIGITS, _value)
    texts: _Texts = f"{name} = " + shown
    if name in encoded.blank:
        texts[encoded.blank[name][part][rows]] = say("{name} is blank", name=name)
    return texts


def _worded(numbers: Vector, digits: int, word: Callable[[float], str]) -> _Texts:
    """Numbers that round alike are worded once. One that is all but a tie is left to `word`."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(digits - 1 - np.floor(np.log10(np.abs(numbers))), 0, 15)
        scaled = numbers * scale
        whole = np.rint(scaled)
        clear = (np.abs(scaled - whole) < 0.499) & (np.abs(numbers) > 1e-9) & (np.abs(scaled) < 1e8)
    distinct, codes = np.unique(np.where(clear, whole / scale, numbers), return_inverse=True)
    return np.array(list(map(word, distinct.tolist())), dtype=object)[codes]


@lru_cache(maxsize=1 << 12)
def _factor(signed: float) -> str:
    return f"{'×' if signed > 0 else '÷'} {short(abs(signed), _FACTOR_DIGITS)}"


@lru_cache(maxsize=1 << 16)
def _value(value: float) -> str:
    return short(value, _VALUE_DIGITS)
