"""Cells among numbers that hold none: slips, words for a blank, and words for zero."""

import re

import numpy as np

from lrweb.core.arrays import Mask, Vector
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.labels import fold
from lrweb.data.cells.units import is_money
from lrweb.data.columns.amounts import Amounts
from lrweb.data.columns.rules import Rules
from lrweb.notices import Message

MAYBE_ZERO = frozenset(
    {"-", "--", "none", "nil", "zero", "no", "never", "free", "trace", "neg", "negative"}
    | {"<lod", "<loq", "<lloq", "blq", "bql", "bdl", "nd", "n.d", "not detected", "undetectable"}
    | {"无", "没有", "从不", "免费", "微量", "阴性", "未检出"}
)
_NOT_RECORDED = re.compile(
    r"\D*(\b(not|no|unk\w*|missing|refused?|declined?|skipped|pending|tbd|tba|dk|n/?[adkr]|error"
    r"|invalid|blank|empty|undefined|keine?|nicht|unbekannt|fehlt|inconnu|sin)\b|n't|未|不|缺|暂无|拒)\D*"
    r"|[?x*_#]+"
)
_MOST_JUDGED = 200
_MOST_SLIPS = 0.02


def doubtful_zeros(
    amounts: Amounts, values: Vector, strays: Mask, reading: ColumnReading, rules: Rules
) -> list[str]:
    """Ask about a dash or "none", unless the column has a plain 0, or no use for one."""
    if not amounts.words and not strays.any():
        return []
    unread = amounts.spellings.texts(np.flatnonzero(strays)[:_MOST_JUDGED])
    undecided = MAYBE_ZERO.difference(reading.zeros, map(fold, reading.blanks))
    words = sorted({text for text in [*amounts.words.values(), *unread] if fold(text) in undecided})
    known = values[~np.isnan(values)]
    if not words or not known.size or (known == 0).any():
        return []
    as_zero = rules.setting(Message("read.as_zero"), "zero", *words)
    if _could_be_zero(words, known, reading.unit):
        as_blank = rules.setting(Message("read.as_blank"), "blank", *words)
        rules.ask("zero_or_blank", as_zero, as_blank, words=words)
        return list(map(fold, words))
    if "-" in map(fold, words):
        rules.note("dash_as_blank", as_zero, words=words)
    return []


def doubt_strays(amounts: Amounts, strays: Mask, rules: Rules) -> None:
    """A slip costs its row. Many cells such as 10-20 or "high" are a habit, and say something."""
    if not strays.any():
        return
    spellings, odd = amounts.spellings, np.flatnonzero(strays)[:_MOST_JUDGED]
    silent = [bool(_NOT_RECORDED.fullmatch(fold(text[:60]))) for text in spellings.texts(odd)]
    n, cells = amounts.count(strays), spellings.cite_first(strays)
    telling = n - spellings.counts[odd[silent]].sum()
    as_categories = rules.setting(Message("read.column_as_categories"), "type", "category")
    if telling > max(2, _MOST_SLIPS * len(spellings.codes)) and not (rules.type or rules.stored):
        as_blank = rules.setting(Message("read.cells_as_blank"), "type", "number")
        rules.ask("not_a_number", as_blank, as_categories, n=n, cells=cells)
    else:
        rules.note("not_a_number.blank", as_categories, n=n, cells=cells)


def _could_be_zero(words: list[str], known: Vector, unit: str) -> bool:
    low, middle = known.min(), np.median(known)
    if words == ["None"]:
        # That is also how Python writes a blank, so only a count is in doubt.
        return bool(low == 1 and (known == np.floor(known)).all())
    are_years = low > 1800 and known.max() < 2100
    is_sum = is_money(unit) or (middle >= 500 and not are_years)
    return bool(is_sum or low <= max(1, middle / 4))
