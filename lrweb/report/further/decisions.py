"""Thresholds by three rules, and the decision curve in numbers."""

import numpy as np

from lrweb.analysis.inference.result import Result
from lrweb.analysis.validation.thresholds import decision_thresholds, suggested_thresholds
from lrweb.analysis.validation.validate import Validation
from lrweb.core.work import Work
from lrweb.report.further.base import Findings, Further, Subject
from lrweb.report.text_table import TextTable
from lrweb.settings.classify import Settings
from lrweb.translation import N_
from lrweb.wording import fixed, paragraph, percent, say, short

RULES = {
    "cost": N_("Least cost"),
    "youden": N_("Youden's index"),
    "sensitivity": N_("{wanted:short}% sensitivity"),
}
_TRADE = N_(
    "A lower threshold finds more, and raises more false alarms. Youden's index is sensitivity "
    "plus specificity, less 1. A threshold picked on these rows will do a little worse on others."
)
_METHODS = N_(
    "Thresholds by Youden's index and for a sensitivity of {wanted:short}% were found on the "
    "held-out predictions."
)
_NO_ROWS = N_("This needs held-out rows of both classes.")
_EVERY_TENTH = np.s_[9::10]


class Thresholds(Further):
    key, title = "thresholds", N_("Choose the threshold")
    summary = ""
    follows = ("validation", "threshold", "cost_fp", "cost_fn", "sensitivity")
    uses_intervals = False

    def applies_to(self, result: Result) -> bool:
        return result.family.has_threshold

    def findings(self, subject: Subject) -> Work[Findings]:
        yield from ()
        validation, settings = subject.validation, subject.settings
        if not (validation and validation.folds and validation.ranking.has_both_classes):
            return Findings(hints=[say(_NO_ROWS)])
        suggested, wanted = suggested_thresholds(validation, settings), 100 * settings.sensitivity
        rows = []
        for rule, at in suggested.items():
            calls = validation.ranking.confusion(at)
            rates = percent(calls.recall), percent(calls.specificity)
            rows.append([say(RULES[rule], wanted=wanted), short(at, 6), *rates])
        header = [say("Rule"), say("Threshold"), say("Sensitivity"), say("Specificity")]
        return Findings(
            words=[_costs(validation, settings, suggested["cost"])],
            tables=[TextTable(say("Suggested thresholds"), header, rows, [say(_TRADE)])],
            methods=say(_METHODS, wanted=wanted),
            values={"thresholds": suggested},
        )


class NetBenefit(Further):
    key, title = "benefit", N_("Net benefit")
    summary = N_("The decision curve in numbers")
    follows = ("validation",)

    def applies_to(self, result: Result) -> bool:
        return result.family.has_threshold

    def findings(self, subject: Subject) -> Work[Findings]:
        yield from ()
        validation = subject.validation
        if not (validation and validation.folds and validation.ranking.has_both_classes):
            return Findings(hints=[say(_NO_ROWS)])
        thresholds = decision_thresholds(validation.ranking)
        model, everyone = validation.ranking.net_benefit(thresholds)
        shown = np.column_stack([thresholds, model, everyone])[_EVERY_TENTH].tolist()
        rows = [[short(at), *(fixed(each, 4) for each in benefits)] for at, *benefits in shown]
        header = [say("Threshold"), say("The model"), say("Flag every row")]
        note = say("Flagging no row has a net benefit of 0.")
        return Findings(
            tables=[TextTable(say(self.title), header, rows, [note])],
            values={"thresholds": thresholds, "model": model, "flag_all": everyone},
        )


def _costs(validation: Validation, settings: Settings, best: float) -> str:
    """Of the mistakes at the present threshold, with no model, and at the best threshold."""
    costs, ranking = (settings.cost_fp, settings.cost_fn), validation.ranking
    calls = ranking.confusion(settings.threshold)
    now = N_("The mistakes at the present threshold cost {cost:short4} in all.")
    without_a_model = say(
        "Flagging no row would cost {none:short4}, and flagging every row {every:short4}.",
        none=settings.cost_fn * (calls.true_positives + calls.false_negatives),
        every=settings.cost_fp * (calls.true_negatives + calls.false_positives),
    )
    if settings.reweights_classes:
        reason = say("On these rows a threshold of {at:short} costs least.", at=best)
    else:
        reason = say("Flagging a row pays off once its probability reaches {at:short6}.", at=best)
    there = say("There they would cost {cost:short4}.", cost=ranking.confusion(best).cost(*costs))
    moved = best != settings.threshold
    return paragraph(say(now, cost=calls.cost(*costs)), without_a_model, reason, moved and there)
