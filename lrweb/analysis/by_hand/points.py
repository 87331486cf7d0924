"""A model in whole points, to be added up in the head, and what that rounding costs."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from lrweb.analysis.by_hand.scales import Scale, Scales
from lrweb.analysis.inference.result import Result
from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.metrics.predictions import Predictions
from lrweb.data.features.encoding import Encoded, encode

LONGEST = (5, 10, 20, 50)
"""The points that the strongest input can be given."""
_USUAL_NOISE = 0.2
"""In log-odds: the standard deviation of rounding errors that is accepted for a shorter table."""
_CUT_SLACK = 0.15
"""In points: how far a cut may be moved, to lie on a round number."""


@dataclass(frozen=True, eq=False)
class Item:
    """One scale in whole points: those of each level, or of each band between its `cuts`."""

    scale: Scale
    points: Indices
    cuts: tuple[float, ...] = ()
    """A band holds its lower cut, and not its upper one."""

    def of(self, values: Vector) -> Indices:
        edges = self.scale.values[1:] if self.scale.levels else self.cuts
        return np.asarray(self.points[np.searchsorted(edges, values, side="right")])


@dataclass(frozen=True)
class RoundingCost:
    """On the fitted rows. The differences are in the probability of any class."""

    auc: float | None
    auc_of_points: float | None
    mean_difference: float
    largest_difference: float


@dataclass(frozen=True, eq=False)
class PointsTable:
    scales: Scales
    items: tuple[Item, ...]
    unit: float
    """The log-odds of one point."""
    start: float
    """What a total of 0 stands for, in log-odds above `scales.least`."""
    most: int
    worst: float
    """In log-odds: how far rounding can move a case within the ranges."""

    @property
    def bound(self) -> float:
        """The most that rounding can move a probability, at any total."""
        sums = self.start + self.unit * np.arange(self.most + 1)
        moved = (self.scales.probabilities(sums + by) for by in np.linspace(-1, 1, 41) * self.worst)
        stated = self.scales.probabilities(sums)
        return max(float(np.abs(each - stated).max()) for each in moved)

    def probabilities(self, totals: Indices) -> Matrix:
        return self.scales.probabilities(self.start + self.unit * totals)

    def totals(self, encoded: Encoded) -> Indices:
        found = (self.scales.rows_on(item.scale, encoded) for item in self.items)
        pairs = zip(self.items, found, strict=True)
        return np.asarray(sum(rows * item.of(values) for item, (rows, values) in pairs))

    def cost(self, result: Result) -> RoundingCost:
        study, pipeline = result.study, self.scales.model.pipeline
        encoded = encode(pipeline.features, study.table, study.rows)
        exact, rough = pipeline.probabilities_for(encoded), self.probabilities(self.totals(encoded))
        cases = study.target, study.sample_weight
        auc, of_points = (Predictions.of(each, *cases).auc() for each in (exact, rough))
        gaps = np.abs(exact - rough).max(axis=1)
        mean = float(np.average(gaps, weights=study.sample_weight))
        return RoundingCost(auc, of_points, mean, float(gaps.max()))


def usual_longest(scales: Scales) -> int:
    """It asks nothing of the rows, so a saved model gives the table that its fit gave."""
    noise = scales.longest * math.sqrt(len({each.name for each in scales.scales}) / 12)
    return next((x for x in LONGEST[1:] if noise / x <= _USUAL_NOISE), LONGEST[-1])


def points_table(scales: Scales, longest: int) -> PointsTable:
    unit, start, most, worst = scales.longest / longest, 0.0, 0, 0.0
    items = [_item(each, each.log_odds / unit) for each in scales.scales]
    for _, own in itertools.groupby(items, lambda x: (x.scale.name, x.scale.of_blank)):
        group = list(own)
        errors = np.concatenate([_errors(each, unit) for each in group])
        # Rounding that errs one way for all of an input's values is put right in the risks.
        start += (errors.max() + errors.min()) / 2
        worst += (errors.max() - errors.min()) / 2
        most += max(int(each.points.max()) for each in group)
    return PointsTable(scales, tuple(items), unit, float(start), most, float(worst))


def _errors(item: Item, unit: float) -> Vector:
    """At each value of the scale, and on both sides of each cut."""
    scale = item.scale
    errors = scale.log_odds - unit * item.of(scale.values)
    if scale.whole or not item.cuts:
        return errors
    at_cuts = np.interp(item.cuts, scale.values, scale.log_odds)
    sides = at_cuts - unit * item.points[:-1], at_cuts - unit * item.points[1:]
    return np.concatenate([errors, *sides])


def _item(scale: Scale, exact: Vector) -> Item:
    """A band ends where the rounded points change, so no value is off by much over half a point."""
    points, x = np.rint(exact).astype(np.intp), scale.values
    if scale.levels:
        return Item(scale, points)
    bands: dict[float, int] = {}
    for at in np.flatnonzero(np.diff(points)) + 1:
        near = np.abs(exact - (points[at - 1] + points[at]) / 2) <= _CUT_SLACK
        first = np.flatnonzero(~near[:at]).max(initial=0) + 1
        last = at + np.flatnonzero(~near[at:]).min(initial=len(x) - at - 1)
        low, high = x[min(first, at)], x[last if scale.whole else max(last - 1, at)]
        cut = _roundest(low, high, x[at])
        bands[max([cut, *bands])] = points[at]
    return Item(scale, np.array([points[0], *bands.values()]), tuple(bands))


def _roundest(low: float, high: float, near: float) -> float:
    """The number with the fewest digits in a range and, of several, the one nearest to `near`."""
    top = math.ceil(math.log10(max(abs(low), abs(high)) or 1))
    for power in range(top, top - 15, -1):
        for lead in (10, 5):
            step = lead * 10.0 ** (power - 1)
            first, last = math.ceil(low / step), math.floor(high / step)
            if first <= last:
                return round(float(min(max(round(near / step), first), last) * step), 1 - power)
    return float(near)
