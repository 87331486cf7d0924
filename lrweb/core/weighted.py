"""Summaries in which a weight of two is a repeated value."""

import math
from collections.abc import Sequence

import numpy as np

from lrweb.core.arrays import Vector


def quantiles(values: Vector, sample_weight: Vector, shares: Sequence[float] | Vector) -> Vector:
    """R's default quantiles of the values, each repeated as often as its weight says."""
    order = np.argsort(values)
    ends = np.cumsum(_counts(sample_weight)[order])
    position = (ends[-1] - 1) * np.asarray(shares)
    places = np.searchsorted(ends, [np.floor(position), np.ceil(position)], side="right")
    low, high = values[order[places.clip(max=len(values) - 1)]]
    return np.asarray(low + position % 1 * (high - low))


def population_quantiles(values: Vector, sample_weight: Vector, shares: Sequence[float]) -> Vector:
    """The least value that reaches each share of the weight, as R's `svyquantile` has it."""
    order = np.argsort(values)
    reached = np.cumsum(sample_weight[order])
    places = np.searchsorted(reached, reached[-1] * np.asarray(shares) * (1 - 1e-12))
    return np.asarray(values[order[places]])


def median(values: Vector, sample_weight: Vector) -> float:
    """Every fit takes one of each column, so equal weights are spared the sort."""
    if (sample_weight != sample_weight[0]).any():
        return float(quantiles(values, sample_weight, [0.5])[0])
    lower, upper = (len(values) - 1) // 2, len(values) // 2
    below, middle = _around_the_middle(values)
    if not below <= lower <= upper < below + len(middle):
        below, middle = 0, values
    places = [lower - below, upper - below]
    return float(np.partition(middle, places)[places].mean())


def _around_the_middle(values: Vector) -> tuple[int, Vector]:
    """A stretch that very likely holds the median, and how many values lie below it.

    Comparing with two bounds from a sample is several times quicker than partitioning it all.
    """
    if len(values) < 20_000:
        return 0, values
    sample = values[:: len(values) // 1000]
    places = [len(sample) * 45 // 100, len(sample) * 55 // 100]
    low, high = np.partition(sample, places)[places]
    from_low = values >= low
    inside = np.flatnonzero(from_low & (values <= high))
    return len(values) - int(np.count_nonzero(from_low)), values[inside]


def standard_deviation(values: Vector, sample_weight: Vector) -> float:
    """With the divisor n - 1, as tables of summary statistics give it."""
    counts = _counts(sample_weight)
    deviations = values - np.average(values, weights=counts)
    return math.sqrt(counts @ deviations**2 / max(counts.sum() - 1, 1))


def _counts(sample_weight: Vector) -> Vector:
    """Weights below 1 are scaled up, so that every value is there at least once."""
    # Rescaled whole numbers must come back whole, or a quantile could slip by one value.
    return np.round(sample_weight / min(1.0, float(sample_weight.min())), 9)
