"""How often a case scores above a control of its own matched set."""

import math
from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Indices, Vector
from lrweb.core.distributions import critical_value
from lrweb.core.losses.conditional import set_sizes
from lrweb.core.losses.log import logit, sigmoid

_FEWEST_SETS = 10
_DECIMALS = 9
"""Rows that are alike must tie, whatever the rounding of their scores."""


@dataclass(frozen=True, eq=False)
class Concordance:
    """By set: its pairs of a case and a control, and those in the right order. A tie is a half."""

    pairs: Vector
    concordant: Vector

    @classmethod
    def of(cls, scores: Vector, labels: Indices, sets: Indices) -> "Concordance":
        scores = np.round(scores, _DECIMALS)
        order = np.lexsort((scores, sets))
        scores, labels, sets = scores[order], labels[order], sets[order]
        new = np.append(True, (np.diff(scores) != 0) | (np.diff(sets) != 0))
        tied_cases, tied_controls = set_sizes(new.cumsum() - 1, labels)
        cases, controls = set_sizes(sets, labels)
        below = tied_controls.cumsum() - (controls.cumsum() - controls)[sets[new]]
        concordant = np.bincount(sets[new], tied_cases * (below - tied_controls / 2))
        pairs = 1.0 * cases * controls
        return cls(pairs[pairs > 0], concordant[pairs > 0].astype(float))

    @property
    def value(self) -> float:
        return float(self.concordant.sum() / self.pairs.sum())

    @property
    def interval(self) -> tuple[float, float] | None:
        """At 95%, from how the sets vary, on the logit scale so that it stays within 0 and 1."""
        value, n = self.value, len(self.pairs)
        misses = self.concordant - value * self.pairs
        if n < _FEWEST_SETS or not misses.any():
            return None
        error = math.sqrt(misses @ misses * n / (n - 1)) / self.pairs.sum()
        reach = critical_value(n - 1) * error / (value * (1 - value))
        low, high = sigmoid(logit(value) + np.array([-reach, reach])).tolist()
        return low, high

    def to_dict(self) -> dict[str, object]:
        interval = self.interval
        return {"concordance": self.value, "concordance_interval": interval and list(interval)}
