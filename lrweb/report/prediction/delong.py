"""DeLong's test against a pinned model, in words."""

from lrweb.analysis.validation.paired import PairedAucs
from lrweb.core.distributions import SIGNIFICANCE
from lrweb.report.further.base import Findings
from lrweb.report.prediction.calibration import bounds
from lrweb.translation import N_
from lrweb.wording import fixed, paragraph, say

_AUCS = N_(
    "On the same held-out rows, the current model's AUC is {test.second:fixed} and the pinned "
    "model's {test.first:fixed}."
)
_HIGHER = N_("The current one ranks rows clearly better ({figures}).")
_LOWER = N_("The pinned one ranks rows clearly better ({figures}).")
_UNCLEAR = N_("Neither ranks rows clearly better ({figures}).")
_FIGURES = N_("difference {gain:fixed}, 95% interval {bounds}; DeLong's test, {p:p}")
_SOURCE = N_(
    "Both AUCs are from {source}. The test covers the luck of the rows scored, not of those fitted."
)
_METHODS = N_("The two models' AUCs, from {source}, were compared by DeLong's test.")
_BY_UNIT = N_("Its placements were summed by cluster or sampling unit (Obuchowski).")


def delong_findings(paired: PairedAucs | None) -> Findings:
    if paired is None:
        return Findings(values={"delong": None})
    test, verdict = paired.test, ""
    gain = test.difference
    if test.p_value is not None and gain.value is not None:
        figures = say(_FIGURES, gain=gain.value, bounds=bounds(gain, fixed), p=test.p_value)
        clear = _HIGHER if gain.value > 0 else _LOWER
        verdict = say(clear if test.p_value < SIGNIFICANCE else _UNCLEAR, figures=figures)
    values = {"pinned_auc": test.first, "current_auc": test.second, **gain.to_dict("difference")}
    return Findings(
        words=[paragraph(say(_AUCS, test=test), verdict)],
        hints=[say(_SOURCE, source=paired.source)],
        methods=paragraph(say(_METHODS, source=paired.source), paired.by_unit and say(_BY_UNIT)),
        values={"delong": values | {"p_value": test.p_value}},
    )
