"""The calls at one threshold as a diagnostic test: its rates and ratios, with 95% intervals."""

from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Mask
from lrweb.core.distributions import Z_95, critical_value
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.shares import Bounded, Sampled, wilson_interval
from lrweb.core.ties import lowest_called


@dataclass(frozen=True)
class DiagnosticRates:
    sensitivity: Bounded
    specificity: Bounded
    positive_predictive_value: Bounded
    negative_predictive_value: Bounded
    positive_likelihood_ratio: Bounded
    negative_likelihood_ratio: Bounded

    @classmethod
    def of(cls, rows: Predictions, threshold: float) -> "DiagnosticRates":
        positive, flagged = rows.labels == 1, rows.probabilities[:, 1] >= lowest_called(threshold)
        right = positive == flagged
        return cls(
            *(_share(rows, right, among) for among in (positive, ~positive, flagged, ~flagged)),
            *(_likelihood_ratio(rows, call) for call in (flagged, ~flagged)),
        )

    def to_dict(self) -> dict[str, object]:
        return {k: v for name, each in vars(self).items() for k, v in each.to_dict(name).items()}


def _share(rows: Predictions, right: Mask, among: Mask) -> Bounded:
    """Wilson's interval. With units it is for Korn and Graubard's effective size."""
    among = among & (rows.sample_weight > 0)
    if not among.any():
        return Bounded()
    sample_weight = rows.sample_weight[among]
    share, size = np.average(right[among], weights=sample_weight), sample_weight.sum()
    if rows.df < 1:
        return Bounded(float(share))
    if rows.units is not None:
        influence = among * (right - share) / size
        variance = rows.covariance(influence[None]).item()
        size = _effective_size(rows, right, among, share * (1 - share), variance)
        size *= (Z_95 / critical_value(rows.df)) ** 2
    low, high = np.clip(wilson_interval(np.array(share), np.array(size)), 0, 1).tolist()
    return Bounded(float(share), (low, high))


def _effective_size(
    rows: Predictions, right: Mask, among: Mask, spread: float, variance: float
) -> float:
    assert rows.units is not None
    sample_weight = rows.sample_weight[among]
    counts = sample_weight if rows.counts is None else rows.counts[among]
    if variance > 1e-20:
        kish = sample_weight.sum() ** 2 / (sample_weight**2 / counts).sum()
        return float(min(kish, spread / variance))
    # All are of one outcome or one unit, for which bins have their rule.
    sampled = Sampled(right[among], sample_weight, counts, rows.units[among])
    return float(sampled.effective_sizes(np.zeros(len(counts), np.intp))[0])


def _likelihood_ratio(rows: Predictions, call: Mask) -> Bounded:
    """How much commoner the call is among positives. The interval is formed on the log scale."""
    totals = np.bincount(rows.labels, rows.sample_weight, 2)
    called = np.bincount(rows.labels, rows.sample_weight * call, 2)
    if not (totals.all() and called[0]):
        return Bounded()
    if not called[1]:
        return Bounded(0.0)
    influence = (call / called[rows.labels] - 1 / totals[rows.labels]) * (2 * rows.labels - 1)
    of_negatives, of_positives = (called / totals).tolist()
    variance = rows.covariance(influence[None]).item()
    return Bounded.ratio(of_positives / of_negatives, variance, rows.df)
