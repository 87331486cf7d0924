"""The threshold that the costs of the two kinds of mistake call for."""

from lrweb.analysis.validation import Validation
from lrweb.settings.validation import ValidationSettings
from lrweb.wording import percent, short


def cost_advice(validation: Validation, settings: ValidationSettings) -> tuple[float, str]:
    """The threshold, and why.

    Where probabilities are real rates it is the break-even point. That owes nothing to the
    held-out rows, so their scores at it stay unbiased.
    """
    false_alarm, miss = settings.cost_fp, settings.cost_fn
    if settings.reweights_classes:
        threshold = validation.ranking.cheapest_threshold(false_alarm, miss)
        reason = f"On these rows a threshold of {short(threshold)} costs least"
    else:
        threshold = false_alarm / (false_alarm + miss) if false_alarm + miss else 0.5
        threshold = (
            1 - float(f"{1 - threshold:.3g}") if threshold > 0.99 else float(f"{threshold:.3g}")
        )
        reason = f"Flagging a row pays off once its probability reaches {percent(threshold, 1)}"
    cost = validation.ranking.confusion(threshold).cost(false_alarm, miss)
    return round(threshold, 15), f"{reason}; there they cost {short(cost, 4)}."
