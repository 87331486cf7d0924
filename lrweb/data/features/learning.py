"""What features learn from the training rows: fill values, ranges, knots and levels."""

import math
from dataclasses import replace

import numpy as np

from lrweb.core.arrays import Indices, Vector
from lrweb.core.weighted import median, quantiles
from lrweb.data.cells.labels import fold, unused_name
from lrweb.data.features.encoding import Selection, pick
from lrweb.data.features.terms import Category, Features, Input, Number
from lrweb.data.features.ties import by_alphabet
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column

SLACK = 1e-6
"""Ten tenths are one case, though their sum falls a hair short."""


def learn_number(column: Column, rows: Selection, sample_weight: Vector, shape: str) -> Number:
    values = pick(column.numbers, rows)
    blank = np.isnan(values)
    if blank.any():
        values, sample_weight = values[~blank], sample_weight[~blank]
    if not len(values):
        return Number(column.name, 0.0, 0.0, 0.0)
    low, high = float(values.min()), float(values.max())
    knots: tuple[float, ...] = ()
    if shape.startswith("spline"):
        shares = np.linspace(0, 1, int(shape.removeprefix("spline")) + 1)
        knots = tuple(sorted(set(quantiles(values, sample_weight, shares).tolist())))
        if len(knots) < len(shares):
            # A pile of equal values has taken several knots, so each value counts once instead.
            knots = tuple(np.quantile(np.unique(values), shares).tolist())
    return Number(
        column.name, median(values, sample_weight), low, high, shape, _centre(low, high), knots
    )


def learn_category(
    column: Column, rows: Selection, sample_weight: Vector, pool_below: int = 0
) -> Category:
    """The levels that the rows have, in the column's order, and then one for any that are rare."""
    sizes = level_sizes(column, rows, sample_weight)
    if not sizes:
        return Category(column.name, ("",), "")
    fill, rare = commonest(column, sizes), rare_levels(sizes, pool_below)
    if len(rare) < 2:
        return Category(column.name, tuple(sizes), fill, pool_below=pool_below)
    kept = [level for level, size in sizes.items() if size + SLACK >= pool_below]
    other = unused_name("Other (pooled)" if "other" in map(fold, kept) else "Other", kept)
    return Category(column.name, (*kept, other), fill if kept else other, other, rare, pool_below)


def rare_levels(sizes: dict[str, float], pool_below: int) -> tuple[str, ...]:
    return tuple(level for level, size in sizes.items() if size + SLACK < pool_below)


def level_sizes(column: Column, rows: Selection, sample_weight: Vector) -> dict[str, float]:
    """The weight of the rows at each level that they have, in the column's order."""
    levels, codes = column.categories.levels, pick(column.categories.codes, rows)
    totals = np.bincount(codes + 1, sample_weight)[1:].tolist()
    return {level: total for level, total in zip(levels, totals, strict=False) if total}


def commonest(column: Column, sizes: dict[str, float]) -> str:
    largest = max(sizes.values())
    return by_alphabet(column, (level for level in sizes if sizes[level] == largest))[0]


def relearn(features: Features, table: Table, rows: Indices, sample_weight: Vector) -> Features:
    """The same choices of column, shape and reference, knowing only these rows."""

    def anew(old: Input) -> Input:
        column = table[old.name]
        if isinstance(old, Number):
            return learn_number(column, rows, sample_weight, old.shape)
        return learn_category(column, rows, sample_weight, old.pool_below).against(old.levels[0])

    offset = features.offset
    offset = offset and learn_number(table[offset.name], rows, sample_weight, offset.shape)
    return replace(features, inputs=tuple(map(anew, features.inputs)), offset=offset)


def _centre(low: float, high: float) -> float:
    """A round number amid values so far from 0 that their raw powers would be nearly collinear."""
    span = high - low
    if not 0 < span < max(low, -high):
        return 0.0
    return round(low + span / 2, -math.floor(math.log10(span)))
