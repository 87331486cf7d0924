"""95% intervals for scores, and for the share of positives in each of several bins."""

import math
from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.core.distributions import Z_95, critical_value
from lrweb.core.losses.log import logit, sigmoid


@dataclass(frozen=True)
class Bounded:
    """A score and its 95% interval. What is not defined is None."""

    value: float | None = None
    interval: tuple[float, float] | None = None

    @classmethod
    def wald(cls, value: float, variance: float, df: float) -> "Bounded":
        if not 1e-20 < variance < math.inf:
            return cls(value)
        reach = critical_value(df) * math.sqrt(variance)
        return cls(value, (value - reach, value + reach))

    @classmethod
    def ratio(cls, value: float, variance: float, df: float) -> "Bounded":
        """From the variance of its logarithm."""
        logs = cls.wald(math.log(value), variance, df).interval
        return cls(value, logs and (math.exp(logs[0]), math.exp(min(logs[1], 700))))

    def to_dict(self, name: str) -> dict[str, object]:
        return {name: self.value, f"{name}_interval": self.interval and list(self.interval)}


@dataclass(frozen=True)
class Sampled:
    """Rows that are not independent, or not equally sampled. The arrays run in parallel."""

    positive: Mask
    sample_weight: Vector
    counts: Vector
    """The cases observed."""
    units: Indices

    def effective_sizes(self, bins: Indices) -> Vector:
        """How many independent cases each bin is worth, as Korn and Graubard reckon it.

        That is never more than Kish's size, which allows for unequal weights alone. Where a bin has
        one outcome or one unit, nothing shows how units differ, so each unit counts as one case.
        """
        totals = np.bincount(bins, self.sample_weight)
        shares = np.bincount(bins, self.sample_weight * self.positive) / totals
        kish = totals**2 / np.bincount(bins, self.sample_weight**2 / self.counts)
        cells, cell = np.unique(self.units * len(totals) + bins, return_inverse=True)
        bin_of = cells % len(totals)
        residuals = np.bincount(cell, self.sample_weight * (self.positive - shares[bins]))
        spread, units = np.bincount(bin_of, residuals**2), np.bincount(bin_of)
        by_unit = totals**2 / np.bincount(bin_of, np.bincount(cell, self.sample_weight) ** 2)
        measured = (units > 1) & (shares > 0) & (shares < 1)
        variances = spread * units / np.maximum(units - 1, 1) / totals**2
        worth = shares * (1 - shares) / np.maximum(variances, 1e-300)
        return np.minimum(kish, np.where(measured, worth, by_unit))


def logit_interval(
    share: float, variance: float, df: float = math.inf
) -> tuple[float, float] | None:
    """Wald's on the logit scale, which keeps it between 0 and 1."""
    if not (0 < share < 1 and 1e-20 < variance < math.inf):
        return None
    reach = critical_value(df) * math.sqrt(variance) / (share * (1 - share))
    low, high = sigmoid(logit(share) + np.array([-reach, reach])).tolist()
    return low, high


def wilson_interval(share: Vector, size: Vector) -> tuple[Vector, Vector]:
    pull = Z_95**2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    # At none or all, rounding would leave the share just outside its own interval.
    return np.where(share == 0, 0, centre - reach), np.where(share == 1, 1, centre + reach)
