"""Cox's calibration: the outcome regressed on the log-odds that a model gave it.

A bootstrap asks for hundreds of these fits. They have a few dense terms and start close to their
answer, so they take bare Newton steps, without the general solver's preparations.
"""

from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.linalg import inner, weighted_gram
from lrweb.core.losses.log import LogLoss, logit
from lrweb.core.metrics.predictions import Predictions

_MOST_STEPS = 100
_LONGEST_STEP = 10.0
_SETTLED = 1e-6
"""A step this short leaves an error of about its square."""
_FLAT = 1e-9


@dataclass(frozen=True)
class Correction:
    """What to add to a model's log-odds, as coefficients of some terms, to fit the outcomes."""

    coef: Vector
    information: Matrix
    residuals: Vector
    """Each outcome less its corrected probability."""


def calibration_line(
    predictions: Predictions, settled: float = _SETTLED
) -> tuple[float, float] | None:
    """The intercept and the slope, fitted together. None where there is no finite estimate."""
    log_odds = logit(predictions.probabilities[:, 1])
    if not has_slope(predictions, log_odds):
        return None
    centre, scale = float(log_odds.mean()), float(log_odds.std())
    terms = np.array([np.ones(len(log_odds)), (log_odds - centre) / scale])
    if (found := fit_correction(predictions, log_odds, terms, settled)) is None:
        return None
    level, tilt = found.coef.tolist()
    return level - tilt * centre / scale, 1 + tilt / scale


def calibration_slope(predictions: Predictions, settled: float = _SETTLED) -> float | None:
    """1 is right; below 1 the probabilities are too extreme."""
    line = calibration_line(predictions, settled)
    return line[1] if line else None


def calibration_intercept(predictions: Predictions, settled: float = _SETTLED) -> float | None:
    """With the slope held at 1. 0 is right; above 0 the probabilities are too low."""
    log_odds = logit(predictions.probabilities[:, 1])
    found = fit_correction(predictions, log_odds, np.ones((1, len(log_odds))), settled)
    return float(found.coef[0]) if found else None


def has_slope(predictions: Predictions, log_odds: Vector) -> bool:
    """Whether the two classes overlap, without which the slope runs to infinity."""
    counted, positive = predictions.sample_weight > 0, predictions.labels == 1
    ones, zeros = log_odds[counted & positive], log_odds[counted & ~positive]
    if not (ones.size and zeros.size):
        return False
    return bool(min(ones.max() - zeros.min(), zeros.max() - ones.min()) > _FLAT)


def fit_correction(
    predictions: Predictions, log_odds: Vector, terms: Matrix, settled: float = _SETTLED
) -> Correction | None:
    """`terms` is terms x rows, of about unit size. None where the estimate does not settle."""
    target, sample_weight = predictions.labels.astype(float), predictions.sample_weight
    if not (sample_weight @ target > 0 and sample_weight @ (1 - target) > 0):
        return None
    loss = LogLoss()
    coef, step, least = np.zeros(len(terms)), np.zeros(len(terms)), np.inf
    for _ in range(_MOST_STEPS):
        values, slopes = loss.value_and_slope(log_odds + (coef + step) @ terms, target)
        if (value := float(sample_weight @ values)) > least * (1 + 1e-12):
            step /= 2
            continue
        coef, least, misses = coef + step, value, np.abs(slopes)
        information = weighted_gram(terms, sample_weight * misses * (1 - misses))
        try:
            # The floor keeps a step finite where every probability has rounded to 0 or 1.
            floor = 1e-30 * np.eye(len(terms))
            gradient = inner(sample_weight * slopes, terms)
            step[:] = -np.linalg.solve(information + floor, gradient)
        except np.linalg.LinAlgError:
            return None
        if (length := np.abs(step).max()) < settled:
            return Correction(coef + step, information, -slopes)
        step *= min(1.0, _LONGEST_STEP / length)
    return None


def slope_of_whole_fit(pooled: float, variance: float, n_folds: int) -> tuple[float, float]:
    """The slope on new rows of the model of all rows, and its variance, from that of its folds.

    For p terms and a model chi-square B, k folds give about (B - p) / (B + p / (k - 1)), with a
    variance of 1 / B. By Stein's lemma the whole fit's averages (B - p + 2) / B, and that misses it
    with a variance of (B + p) / B ** 2. Only overfitting, a slope below 1, is so overstated.
    """
    if n_folds < 2 or pooled >= 1 or not variance > 0:
        return pooled, variance
    gain = n_folds / (n_folds - 1 + max(pooled, 0.0))
    # The 2 / B is damped, since it would run away where the columns predict nothing.
    slope = min(1.0, gain * (pooled + 2 * variance / (1 + 2 * variance)))
    return slope, variance * gain**2 * (2 - max(slope, 0.0))
