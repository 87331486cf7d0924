"""Long columns of varied numbers. Finding their distinct spellings would take longer than a fit.

A sample is read as any column is. Its reading holds for the whole column if the sample raised no
doubt, and the other cells have nothing that could raise one.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from lrweb.core.arrays import Mask, Vector
from lrweb.core.work import Progress, finish
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.dates import DAY_ROWS, are_day_numbers
from lrweb.data.cells.labels import fold
from lrweb.data.cells.spellings import Spellings, Uncoded
from lrweb.data.columns.blank_codes import ends_in_code
from lrweb.data.columns.codes import EXACT_UP_TO, may_be_padded
from lrweb.data.columns.detection import read_column
from lrweb.data.columns.marks import evident_mark
from lrweb.data.columns.rules import Rules
from lrweb.data.columns.strays import MAYBE_ZERO
from lrweb.data.typed_columns import NumberColumn

LONG = 10_000
_NEARLY_DATES = 0.8
_JUDGED = 100
_FEW_BLANKS = 10


def read_measurements(
    cells: Uncoded, rules: Rules, spell: Callable[[], Spellings]
) -> NumberColumn | None:
    """None if the column has to be judged by all of its spellings."""
    if len(cells) < LONG or rules.real:
        return None
    stride = len(cells) // cells.SAMPLED + 1
    sample = cells.coded(np.r_[:DAY_ROWS, DAY_ROWS : len(cells) : stride])
    if len(sample) <= cells.VARIED or not (trial := _undoubted(sample, rules)):
        return None
    texts = sample.sample(_JUDGED)
    # Among whole numbers, a single 1.200 may be a thousand and more, so it must not pass for bare.
    whole = not (rules.native or rules.mark or evident_mark(texts) == trial.mark)
    if whole and not _are_blank((x for x in texts if "." in x or "," in x), trial.reading):
        return None
    numbers = cells.numbers(None if whole else "point" if rules.native else trial.mark)
    blank = np.isnan(numbers)
    if _has_telling_end(numbers, blank) or (may_be_padded(texts) and cells.has_leading_zero()):
        return None
    if blank.any():
        others = cells.coded(np.flatnonzero(blank))
        if len(others) > _FEW_BLANKS or not _are_blank(others.texts(), trial.reading):
            return None
    return replace(trial, blank=blank, values=numbers, spell=spell)


def _undoubted(sample: Spellings, rules: Rules) -> NumberColumn | None:
    trial = replace(rules, notices=[], questions=[], blank_words=[])
    column = finish(read_column(sample, trial, Progress("columns")))
    if trial.notices or trial.questions or not isinstance(column, NumberColumn):
        return None
    if not _is_bare(column.reading) or are_day_numbers(rules.name, column.values, _NEARLY_DATES):
        return None
    return column


def _is_bare(reading: ColumnReading) -> bool:
    converts = reading.unit or reading.scales or reading.blanks or reading.synonyms
    return reading.kind == "number" and reading.plain and not converts


def _are_blank(texts: Iterable[str], reading: ColumnReading) -> bool:
    return set(map(fold, texts)) <= reading.blank_words - MAYBE_ZERO


def _has_telling_end(numbers: Vector, blank: Mask) -> bool:
    # In the browser, `fmin` takes several times as long.
    least, most = (np.fmin, np.fmax) if blank.any() else (np.minimum, np.maximum)
    low, high = least.reduce(numbers), most.reduce(numbers)
    return not max(-low, high) < EXACT_UP_TO or ends_in_code(numbers, low, high)
