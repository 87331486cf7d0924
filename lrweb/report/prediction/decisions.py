"""Calls at a threshold as tables: predictive values, likelihood ratios and net benefit."""

import numpy as np

from lrweb.analysis.validation.validate import Validation
from lrweb.core.metrics.rates import DiagnosticRates
from lrweb.report.prediction.scores import score_row
from lrweb.report.text_table import TextTable
from lrweb.translation import N_
from lrweb.wording import MISSING, fixed, number, percent, say

_SHARES = {
    "sensitivity": N_("Sensitivity (recall)"),
    "specificity": N_("Specificity"),
    "positive_predictive_value": N_("Positive predictive value"),
    "negative_predictive_value": N_("Negative predictive value"),
}
_RATIOS = {
    "positive_likelihood_ratio": N_("Positive likelihood ratio"),
    "negative_likelihood_ratio": N_("Negative likelihood ratio"),
}
_MEANING = N_(
    "Predictive values are the shares of flags (precision) and of passes that are right, and hold "
    "only where {rate:percent1} of rows are {label:q}. A likelihood ratio is what a flag, or a "
    "pass, multiplies the odds by. F1 blends recall and precision."
)


def rates_table(validation: Validation, threshold: float) -> TextTable:
    rates = vars(DiagnosticRates.of(validation.pooled, threshold))
    rows = [score_row(say(title), rates[key], 1, percent) for key, title in _SHARES.items()]
    rows += [score_row(say(title), rates[key], 3, number) for key, title in _RATIOS.items()]
    rows.append(("F1", fixed(validation.ranking.confusion(threshold).f1), MISSING))
    if threshold < 1:
        benefit = validation.ranking.net_benefit(np.array([threshold]))[0].item()
        rows.append((say("Net benefit"), fixed(benefit), MISSING))
    note = say(_MEANING, rate=validation.ranking.prevalence, label=validation.classes[1])
    title = say("At a threshold of {threshold:short6}", threshold=threshold)
    return TextTable(title, [say("Measure"), say("Value"), say("95% interval")], rows, [note])
