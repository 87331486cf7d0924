"""Advice on the threshold: by costs, Youden's index or sensitivity, and for a rare class."""

import numpy as np

from lrweb.analysis.validation.validate import Validation
from lrweb.core.arrays import Vector
from lrweb.core.metrics.ranking import Ranking
from lrweb.notices import Message, Notice, Remedy
from lrweb.settings.validation import ValidationSettings

_RARE = 0.2
_CURVE_ENDS = (0.01, 0.05, 0.1, 0.2, 0.5)
_OUTERMOST = 0.01


def threshold_by_cost(validation: Validation, settings: ValidationSettings) -> float:
    """Where probabilities are real rates it is the break-even point.

    That owes nothing to the held-out rows, so their scores at it stay unbiased.
    """
    false_alarm, miss = settings.cost_fp, settings.cost_fn
    if settings.reweights_classes:
        return validation.ranking.cheapest_threshold(false_alarm, miss)
    return _tidy(false_alarm / (false_alarm + miss), 3) if false_alarm + miss else 0.5


def suggested_thresholds(validation: Validation, settings: ValidationSettings) -> dict[str, float]:
    """By rule. One that has no answer is left out."""
    found = {
        "cost": threshold_by_cost(validation, settings),
        "youden": validation.ranking.youden_threshold(),
        "sensitivity": validation.ranking.threshold_for_sensitivity(settings.sensitivity),
    }
    return {rule: at for rule, at in found.items() if at is not None}


def decision_thresholds(ranking: Ranking) -> Vector:
    """Every 1% up to 99%, or as many finer steps where hardly a row comes near that."""
    reached = ranking.probabilities[np.argmax(ranking.gain()[0][1:] >= _OUTERMOST)]
    end = next((end for end in _CURVE_ENDS if max(reached, ranking.prevalence) < end), 1.0)
    return np.array([round(step * end / 100, 6) for step in range(1, 100)])


def base_rate_threshold(validation: Validation) -> float:
    """Flags every row that is likelier than the average to be positive, much as balancing does."""
    return _tidy(validation.ranking.prevalence, 2)


def rare_class_notice(validation: Validation, settings: ValidationSettings) -> Notice | None:
    """Where the default threshold misses most of a rare positive class."""
    rate, recall = validation.ranking.prevalence, validation.ranking.confusion(0.5).recall
    untouched = settings.threshold == 0.5 and not settings.reweights_classes
    if not untouched or rate > _RARE or recall is None or recall >= 0.5:
        return None
    lower = base_rate_threshold(validation)
    remedies = (
        Remedy(Message("remedy.lower_threshold", threshold=lower), f"threshold={lower}"),
        Remedy(Message("remedy.class_weights"), "balance=weights"),
    )
    return Notice(Message("rare_class", rate=rate, label=validation.classes[1]), (), remedies)


def _tidy(share: float, digits: int) -> float:
    """Rounded to so many digits of its distance from the nearer of 0 and 1."""
    distance = float(f"{min(share, 1 - share):.{digits}g}")
    return distance if share <= 0.5 else round(1 - distance, 15)
