"""What the columns that a model prepares were like, so that a case can be typed without them."""

import datetime
import math
from dataclasses import dataclass

import numpy as np

from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Vector
from lrweb.core.weighted import median
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.days import EPOCH
from lrweb.data.cells.labels import answer_pair, fold
from lrweb.data.features.encoding import Values
from lrweb.data.features.learning import commonest, level_sizes
from lrweb.data.features.terms import Features, Number
from lrweb.data.typed_columns import Column

MOST_LEVELS = 200
_FEW_LEVELS = 10
_FIRST_ROWS = 100
_ANY_TEXT = "abc"


@dataclass(frozen=True)
class ColumnSummary:
    """Each part is text, as one would type it."""

    typical: str = ""
    low: str = ""
    high: str = ""
    levels: tuple[str, ...] = ()
    """Empty for a number, a date, and text that is too varied for a menu."""

    @classmethod
    def of_numbers(
        cls, reading: ColumnReading, typical: float, low: float, high: float
    ) -> "ColumnSummary":
        ends = (reading.write(float(f"{end:.6g}")) for end in (low, high))
        return cls(reading.write(typical), next(ends), next(ends))


def summarise(study: Study, names: list[str], asked: list[str]) -> dict[str, ColumnSummary]:
    """Of the fitted rows. A column that no case is asked for tells only its yes and its no."""
    rows, counts, summaries = study.source_rows, study.counts, {}
    days = {each.name: each.days[rows] for each in study.prepared.dated if each.name in asked}
    for column in map(study.source.__getitem__, names):
        if column.name not in asked:
            summary = ColumnSummary(levels=_answers(column))
        elif column.name in days:
            summary = _of_dates(days[column.name], next(iter(days.values())), counts)
        elif column.kind == "number":
            summary = _of_numbers(column, rows, counts)
        else:
            summary = _of_labels(column, rows, counts)
        summaries[column.name] = summary
    return {name: each for name, each in summaries.items() if each != ColumnSummary()}


def spacings(features: Features, values: Values) -> dict[str, float]:
    """For each number with only two values, or only whole ones, the step between them."""
    found = {}
    for each in (x for x in features.inputs if isinstance(x, Number) and x.varies):
        # A few rows settle it for most columns.
        parts = values[each.name][:_FIRST_ROWS], values[each.name]
        if all(map(each.has_two_values, parts)):
            found[each.name] = each.high - each.low
        elif all((part == np.rint(part)).all() for part in parts):
            found[each.name] = 1.0
    return found


def _middle(values: Vector, counts: Vector) -> float:
    """The value nearest the median, which between two codes would be no code. NaN for none."""
    if not (known := ~np.isnan(values)).any():
        return math.nan
    values = values[known]
    return float(values[np.abs(values - median(values, counts[known])).argmin()])


def _of_numbers(column: Column, rows: Indices, counts: Vector) -> ColumnSummary:
    values = column.numbers[rows]
    if math.isnan(typical := _middle(values, counts)):
        return ColumnSummary()
    return ColumnSummary.of_numbers(column.reading, typical, np.nanmin(values), np.nanmax(values))


def _of_dates(days: Vector, first: Vector, counts: Vector) -> ColumnSummary:
    """At the usual distance from the `first` column's: two medians could be in the wrong order."""
    if math.isnan(middle := _middle(days, counts)):
        return ColumnSummary()
    typical = _middle(first, counts) + _middle(days - first, counts)
    low, high = np.nanmin(days), np.nanmax(days)
    marks = (typical if low <= typical <= high else middle, low, high)
    start, earliest, latest = (str(EPOCH + datetime.timedelta(each)) for each in marks)
    return ColumnSummary(start, earliest, latest)


def _answers(column: Column) -> tuple[str, ...]:
    """Its levels, if they are two opposite answers."""
    if column.kind != "category" or column.distinct > _FEW_LEVELS:
        return ()
    levels = column.categories.levels
    return levels if answer_pair(set(map(fold, levels))) else ()


def _of_labels(column: Column, rows: Indices, counts: Vector) -> ColumnSummary:
    """Names, addresses and free text would be rows in all but name, so they are not kept."""
    is_date = column.kind == "date"  # Among dates in digits, any other text would be a blank.
    if column.distinct > len(column.blank) / 2 > MOST_LEVELS and not is_date:
        return ColumnSummary(_ANY_TEXT)
    if not (sizes := level_sizes(column, rows, counts)):
        return ColumnSummary(levels=_answers(column))
    typical = commonest(column, sizes)
    if len(sizes) <= min(max(_FEW_LEVELS, sum(sizes.values()) / 2), MOST_LEVELS):
        return ColumnSummary(typical, levels=_answers(column) or tuple(sizes))
    return ColumnSummary(typical if sizes[typical] > 1 or is_date else _ANY_TEXT)
