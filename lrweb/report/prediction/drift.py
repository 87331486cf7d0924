"""How new rows differ from the training rows, in plain words."""

from collections.abc import Sequence

from lrweb.analysis.validation.drift import Drift
from lrweb.report.text_table import TextTable
from lrweb.translation import N_, Plural
from lrweb.wording import say

_MOST_ROWS = 8
_CHANGES = {
    "mean": N_("It averages {test:short3}, against {training:short3} in training."),
    "level": N_("{test:percent} are {levels:names}, against {training:percent} in training."),
    "above": N_("{test:percent} are above {training:short4}, the highest value that was fitted."),
    "below": N_("{test:percent} are below {training:short4}, the lowest value that was fitted."),
    "new_levels": N_("{test:percent} have a level that was not fitted, such as {levels:names_or}."),
    "blanks": N_("{test:percent} are blank, against {training:percent} in training."),
}
_BLANK = N_("{test:percent} are blank.")
_HIGHER = N_("{share:percent} are above {training:short4}, the median in training.")
_LOWER = N_("{share:percent} are below {training:short4}, the median in training.")
_SIZES = {0.8: N_("large"), 0.5: N_("moderate"), 0.0: N_("small")}
_MORE = Plural("{n:count} smaller change is not shown.", "{n:count} smaller changes are not shown.")
NO_DRIFT = N_("No input has clearly drifted from the training rows.")


def drift_table(drift: Sequence[Drift]) -> TextTable | None:
    if not drift:
        return None
    rows = [
        [each.column, _change(each), say(next(v for k, v in _SIZES.items() if each.size >= k))]
        for each in drift[:_MOST_ROWS]
    ]
    notes = [
        say(_MORE, n=len(drift) - _MOST_ROWS) if len(drift) > _MOST_ROWS else "",
        say("Drift can explain a change in the scores, but need not harm the model."),
    ]
    header = [say("Input"), say("In the test rows"), say("Change")]
    return TextTable(say("Inputs that have drifted"), header, rows, notes, labels=3)


def _change(drift: Drift) -> str:
    if drift.kind == "median":
        higher = drift.test > 0.5
        share = drift.test if higher else 1 - drift.test
        return say(_HIGHER if higher else _LOWER, share=share, training=drift.training)
    template = _BLANK if drift.training is None else _CHANGES[drift.kind]
    return say(template, test=drift.test, training=drift.training, levels=drift.levels)
