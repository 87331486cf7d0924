"""Standardised risks, with their ratios and differences."""

from collections.abc import Iterator, Sequence

from lrweb.analysis.effects.risks import RiskChange, has_risks, risk_changes
from lrweb.analysis.inference.estimates import Effect
from lrweb.analysis.inference.result import Result
from lrweb.core.work import Work
from lrweb.report.families import event
from lrweb.report.further.base import Findings, Further, Subject
from lrweb.report.tables import decimals_of_points
from lrweb.report.text_table import TextTable
from lrweb.translation import N_
from lrweb.wording import fixed, paragraph, percent, ratio_with_interval, say, with_interval

_METHODS = N_(
    "Adjusted risk ratios and risk differences were obtained by standardisation: the model's "
    "predicted risks were averaged over the rows, with one predictor changed in all of them."
)
_DELTA_METHOD = N_("Intervals for these are by the delta method, on the logarithm of a ratio.")
_HOW = N_(
    "Each risk is the mean of the model's predictions, had every row that value and its own values "
    "in the other columns. A step in a number moves every row up from where it is."
)
_BY_DESIGN = N_(
    "If rows were chosen by their outcome, as in a case–control study, only odds ratios hold."
)


class Risks(Further):
    key, title = "risks", N_("Risks")
    summary = N_("Adjusted risk ratios and risk differences")

    def applies_to(self, result: Result) -> bool:
        return has_risks(result)

    def findings(self, subject: Subject) -> Work[Findings]:
        result, changes = subject.result, (yield from subject.once(risk_changes))
        intervals = result.estimates.intervals and say(_DELTA_METHOD)
        rows = [
            {"column": x.contrast.column, "comparison": x.label, "risks": [x.before, x.after]}
            | {"ratio": x.ratio.to_dict(), "difference": x.difference.to_dict()}
            for x in changes
        ]
        return Findings(
            tables=[_table(result, changes)],
            methods=paragraph(say(_METHODS), intervals),
            values={"changes": rows},
        )


RISKS = Risks()


def _table(result: Result, changes: Sequence[RiskChange]) -> TextTable:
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


def _points(difference: Effect) -> str:
    points = difference.times(100)
    return with_interval(points.value, points.low, points.high, decimals_of_points(points), fixed)


def _notes(result: Result, changes: Sequence[RiskChange]) -> Iterator[str]:
    yield say(_HOW)
    if result.study.survey:
        yield say("The means are weighted, and the intervals design-based.")
    else:
        yield say(_BY_DESIGN)
    if result.estimates.intervals:
        yield say(_DELTA_METHOD)
        if any(each.ratio.low is None for each in changes):
            yield say("An effect has no interval where its odds ratio has none.")
