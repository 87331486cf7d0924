"""Summaries in which a weight of two is a repeated value."""

import math
from collections.abc import Sequence

import numpy as np

from lrweb.core.arrays import Vector


def quantiles(values: Vector, weights: Vector, shares: Sequence[float] | Vector) -> Vector:
    """R's default quantiles of the values, each repeated as often as its weight says."""
    lightest = weights.min()
    # Weights below 1 are scaled up, so that every value is there at least once.
    counts = weights / lightest if lightest < 1 else weights
    position = (counts.sum() - 1) * np.asarray(shares)
    ranks = np.concatenate([np.floor(position), np.ceil(position)])
    if counts.max() == 1:
        places = ranks.astype(np.intp)
        picked = np.partition(values, places)[places]
    else:
        order = np.argsort(values)
        places = np.searchsorted(np.cumsum(counts[order]), ranks, side="right")
        picked = values[order[places.clip(max=len(values) - 1)]]
    low, high = picked.reshape(2, -1)
    return np.asarray(low + position % 1 * (high - low))


def standard_deviation(values: Vector, weights: Vector) -> float:
    """With the divisor n - 1, as tables of summary statistics give it."""
    counts = weights / min(1.0, weights.min())
    deviations = values - np.average(values, weights=counts)
    return math.sqrt(counts @ deviations**2 / max(counts.sum() - 1, 1))
