"""DeLong's test of two models' AUCs on the same cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lrweb.core.distributions import t_p_value
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.shares import Bounded
from lrweb.core.metrics.summary import mean_placement


@dataclass(frozen=True)
class AucDifference:
    first: float
    second: float
    difference: Bounded
    """The second less the first."""
    p_value: float | None
    """None where the placements' differences do not vary, as when the two rank alike."""


def delong_test(
    first: Sequence[Predictions], second: Sequence[Predictions]
) -> AucDifference | None:
    """Both hold the same cases, fold by fold. The second's weights and units are those that count.

    Each case is placed within its own fold. None where no fold has both classes.
    """
    folds, aucs, gains = [], [], []
    for old, new in zip(first, second, strict=True):
        before, after = old.ranking(), new.ranking()
        if after.has_both_classes:
            folds.append(new)
            aucs.append((before.auc(), after.auc()))
            gains.append(new.placements(after) - old.placements(before))
    if not folds:
        return None
    gain, variance, df = mean_placement(folds, gains)
    difference = Bounded.wald(gain, variance, df)
    p_value = t_p_value(gain / math.sqrt(variance), df) if difference.interval else None
    first_auc, second_auc = np.array(aucs).mean(axis=0).tolist()
    return AucDifference(first_auc, second_auc, difference, p_value)
