"""Standardised risks, with their ratios and differences, as a table and as sentences."""

from collections.abc import Iterator, Sequence

from lrweb.analysis.effects.risks import COMMON, RiskChange
from lrweb.analysis.inference.estimates import Effect
from lrweb.analysis.inference.result import Result
from lrweb.report.families import event
from lrweb.report.text_table import TextTable
from lrweb.translation import N_
from lrweb.wording import fixed, percent, ratio_with_interval, say

METHODS = N_(
    "Adjusted risk ratios and risk differences were obtained by standardisation: the model's "
    "predicted risks were averaged over the rows, with one predictor changed in all of them."
)
DELTA_METHOD = N_("Intervals for these are by the delta method, on the logarithm of a ratio.")
_HOW = N_(
    "Each risk is the mean of the model's predictions, had every row that value and its own values "
    "in the other columns. A step in a number moves every row up from where it is."
)
_BY_DESIGN = N_(
    "If rows were chosen by their outcome, as in a case–control study, only odds ratios hold."
)


def risk_table(result: Result, changes: Sequence[RiskChange]) -> TextTable:
    rows = [
        [
            each.contrast.column,
            str(each.label),
            ratio_with_interval(each.ratio.value, each.ratio.low, each.ratio.high),
            _points(each.difference),
            say("{end} against {start}", end=percent(each.after, 1), start=percent(each.before, 1)),
        ]
        for each in changes
    ]
    figures = say("Risk ratio"), say("Difference in points")
    if result.estimates.intervals:
        figures = say("Risk ratio (95% CI)"), say("Difference in points (95% CI)")
    header = [say("Column"), say("Comparison"), *figures, say("Risks")]
    title = say(
        "The risk that {event}, adjusted", event=event(result, result.study.outcome.classes[1])
    )
    return TextTable(title, header, rows, list(_notes(result, changes)), labels=2)


def risk_sentence(change: RiskChange) -> str | None:
    """To follow a sentence on the odds, where they would be a poor guide to the risk."""
    if change.before is None or change.after is None or max(change.before, change.after) < COMMON:
        return None
    return say(
        "On average the risk is {after:percent1} against {before:percent1}: a risk ratio of "
        "{ratio:number}.",
        after=change.after,
        before=change.before,
        ratio=change.ratio.value,
    )


def _points(difference: Effect) -> str:
    points = difference.times(100)
    # A rare outcome, or a small step, changes the risk by a fraction of a point.
    largest = max(abs(x or 0) for x in (points.value, points.low, points.high))
    decimals = 1 + (largest < 1) + (largest < 0.1) + (largest < 0.01)
    value, low, high = (fixed(x, decimals) for x in (points.value, points.low, points.high))
    if points.low is None:
        return value
    return f"{value} ({say('{low} to {high}', low=low, high=high)})"


def _notes(result: Result, changes: Sequence[RiskChange]) -> Iterator[str]:
    yield say(_HOW)
    if result.study.survey:
        yield say("The means are weighted, and the intervals design-based.")
    else:
        yield say(_BY_DESIGN)
    if result.estimates.intervals:
        yield say(DELTA_METHOD)
        if any(each.ratio.low is None for each in changes):
            yield say("An effect has no interval where its odds ratio has none.")
