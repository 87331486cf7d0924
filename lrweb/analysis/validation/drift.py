"""Which inputs differ between the training rows and some new ones.

A size is a standardised difference: of means, or Cohen's h of two shares. So all compare.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.data.features.encoding import level_codes
from lrweb.data.features.terms import Category, Features, Input, Number
from lrweb.data.prepare.steps import INDICATOR_SUFFIX
from lrweb.data.table import Table
from lrweb.data.typed_columns import UNSEEN, Column

_NOTABLE = 0.2
"""What Cohen calls small."""
_STANDARD_ERRORS = 3
_MOST_LEVELS = 5


class WeightedRows(NamedTuple):
    table: Table
    """Prepared, so that it has the model's inputs."""
    rows: Indices
    sample_weight: Vector

    @classmethod
    def of(cls, study: Study) -> "WeightedRows":
        """With those left out for their blanks, since new rows with blanks are not left out."""
        rows, _, sample_weight = study.known_cases
        return cls(study.table, rows, sample_weight)


@dataclass(frozen=True)
class Drift:
    column: str
    kind: str
    """mean, median, above, below, level, new_levels or blanks."""
    size: float
    training: float | None
    """A mean, a median, an end of the range or a share. None where it is not known."""
    test: float
    """A mean or, for every other kind, the share of the new rows."""
    levels: tuple[str, ...] = ()


def find_drift(
    features: Features, new: WeightedRows, training: WeightedRows | None = None
) -> tuple[Drift, ...]:
    """The largest first. Without `training`, by the ranges, medians and levels in a model."""
    found: list[Drift] = []
    for each in features.inputs:
        # The blanks that such a column marks are compared in their own column.
        if each.name.removesuffix(INDICATOR_SUFFIX) in features.by_name.keys() - {each.name}:
            continue
        old = training and _Cells.of(training, each.name)
        found += _of_input(each, _Cells.of(new, each.name), old)
    return tuple(sorted(found, key=lambda each: -each.size))


@dataclass(frozen=True)
class _Cells:
    column: Column
    rows: Indices
    sample_weight: Vector

    @classmethod
    def of(cls, some: WeightedRows, name: str) -> "_Cells":
        return cls(some.table[name], some.rows, some.sample_weight)

    @property
    def filled(self) -> "_Cells":
        known = ~self.column.blank[self.rows]
        return _Cells(self.column, self.rows[known], self.sample_weight[known])

    @property
    def variance(self) -> float:
        """Of a standardised mean. Weights count cases, or are scaled to a mean of 1."""
        return 1 / float(self.sample_weight.sum())

    def share(self, marked: Mask) -> float:
        return float(np.average(marked[self.rows], weights=self.sample_weight))

    def moments(self) -> tuple[float, float]:
        values = self.column.numbers[self.rows]
        mean = float(np.average(values, weights=self.sample_weight))
        return mean, float(np.average((values - mean) ** 2, weights=self.sample_weight))


def _of_input(each: Input, new: _Cells, old: _Cells | None) -> Iterator[Drift]:
    before, after = old.share(old.column.blank) if old else None, new.share(new.column.blank)
    blanks = Drift(each.name, "blanks", _cohens_h(before or 0.0, after), before, after)
    if _is_clear(blanks, new, old):
        yield blanks
    new, old = new.filled, old and old.filled
    if not len(new.rows):
        return
    found = _of_number(each, new, old) if isinstance(each, Number) else _of_levels(each, new, old)
    yield from (x for x in found if x.kind == "new_levels" or _is_clear(x, new, old))


@np.errstate(over="ignore", invalid="ignore")  # New rows can hold anything.
def _of_number(each: Number, new: _Cells, old: _Cells | None) -> list[Drift]:
    values, found = new.column.numbers, []
    for kind, end, beyond in (("above", each.high, np.greater), ("below", each.low, np.less)):
        share = new.share(beyond(values, end))
        # One new row in n + 1 is beyond the end of n rows by chance.
        chance = min(old.variance, share) if old else 0.0
        found.append(Drift(each.name, kind, _cohens_h(chance, share), end, share))
    if old is None:
        above, below = new.share(values > each.fill), new.share(values < each.fill)
        # With ties at the median, neither side need have had half of the rows.
        size = _cohens_h(0.5, max(above, below, 0.5))
        share = above if above > below else 1 - below
        return [*found, Drift(each.name, "median", size, each.fill, share)]
    (before, spread), (after, other) = old.moments(), new.moments()
    size = abs(after - before) / math.sqrt((spread + other) / 2)
    return [*found, Drift(each.name, "mean", size, before, after)]


def _of_levels(each: Category, new: _Cells, old: _Cells | None) -> Iterator[Drift]:
    unseen = new.column.recode([*each.own_levels, *each.pooled]) == UNSEEN
    if share := new.share(unseen):
        labels, rows = new.column.categories, new.rows[unseen[new.rows]]
        sizes = np.bincount(labels.codes[rows])
        commonest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_LEVELS)]
        levels = tuple(labels.levels[at] for at in commonest)
        yield Drift(each.name, "new_levels", _cohens_h(0.0, share), 0.0, share, levels)
    if old is not None:
        before, after = _level_shares(each, old), _level_shares(each, new)
        sizes = np.array(list(map(_cohens_h, before, after)))
        # Of two levels that mirror each other, the one that grew tells it more plainly.
        at = int(np.argmax(sizes + 1e-9 * (after > before)))
        shares = before.item(at), after.item(at)
        yield Drift(each.name, "level", sizes.item(at), *shares, (each.levels[at],))


def _level_shares(each: Category, cells: _Cells) -> Vector:
    codes = level_codes(each, cells.column)[cells.rows]
    sizes = np.bincount(codes[codes >= 0], cells.sample_weight[codes >= 0], len(each.levels))
    return np.asarray(sizes / cells.sample_weight.sum())


def _is_clear(drift: Drift, new: _Cells, old: _Cells | None) -> bool:
    chance = _STANDARD_ERRORS * math.sqrt(new.variance + (old.variance if old else 0.0))
    return drift.size >= max(_NOTABLE, chance)


def _cohens_h(first: float, second: float) -> float:
    before, after = (math.asin(math.sqrt(min(each, 1.0))) for each in (first, second))
    return 2 * abs(after - before)
