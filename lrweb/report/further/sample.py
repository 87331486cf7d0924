"""The sample: its characteristics by outcome, and whether it is large enough."""

from collections.abc import Iterator, Sequence

from lrweb.analysis.effects.characteristics import (
    Characteristics,
    LevelSummary,
    NumberSummary,
    Stratum,
    Summary,
    characteristics,
)
from lrweb.analysis.inference.result import Result
from lrweb.analysis.inference.sample_size import sample_size
from lrweb.analysis.study.study import Study
from lrweb.core.work import Work
from lrweb.report.further.base import Findings, Further, Subject
from lrweb.report.text_table import Row, TextTable
from lrweb.translation import N_
from lrweb.wording import MISSING, count, number, paragraph, percent, say, short, with_interval

_METHODS = N_(
    "The sample is described by means with standard deviations, medians with quartiles, and counts "
    "with percentages of the values observed."
)
_LEFT_OUT = N_("The last column has the rows that the model left out for their blanks.")
_WEIGHTED = N_(
    "Counts are of the sample. Percentages, means, standard deviations and quartiles are weighted."
)
_NEEDS = N_(
    "It takes a sample of {shrinkage:count} to overstate the effects by 10% at most, "
    "{optimism:count} to overstate Nagelkerke's R² by 0.05 at most, and {overall_risk:count} to "
    "know the overall risk within 5 points."
)
_OWN_R_SQUARED = N_(
    "The Cox–Snell R² on new rows was taken to be {x:number}: this fit's, less its optimism."
)
_ASSUMED_R_SQUARED = N_(
    "The Cox–Snell R² on new rows was taken to be {x:number}, or 15% of the highest possible, "
    "since this fit gives no estimate of it."
)


class SampleDescription(Further):
    key, title = "characteristics", N_("Characteristics")
    summary = N_("Means, medians, counts and blanks, by outcome")
    uses_intervals = False

    def findings(self, subject: Subject) -> Work[Findings]:
        found = yield from subject.once(_describing)
        groups = [{"kind": x.kind, "class": x.label, "cases": x.size} for x in found.strata]
        return Findings(
            tables=[_table(subject.result.study, found)],
            methods=say(_METHODS),
            values={"groups": groups, "columns": found.columns},
        )


class RileyCriteria(Further):
    key, title = "sample_size", N_("Sample size")
    summary = N_("Riley's criteria")
    uses_intervals = False

    def applies_to(self, result: Result) -> bool:
        return sample_size(result.study, result.trained) is not None

    def findings(self, subject: Subject) -> Work[Findings]:
        yield from ()
        if (size := sample_size(subject.result.study, subject.result.trained)) is None:
            return Findings()
        basis = say(_ASSUMED_R_SQUARED if size.assumed else _OWN_R_SQUARED, x=size.r_squared)
        return Findings(
            words=[str(size.verdict)],
            hints=[paragraph(say(_NEEDS, **size.needed), basis)],
            methods=paragraph(size.verdict, basis),
            values={**vars(size), "criteria": size.needed, "needed": max(size.needed.values())},
        )


def _describing(result: Result) -> Work[Characteristics]:
    return characteristics(result.study)


def _table(study: Study, found: Characteristics) -> TextTable:
    rows = [Row(["N", *(count(each.size) for each in found.strata)], "group")]
    for name, summaries in found.columns.items():
        rows.append(Row([name], "group"))
        rows += (Row(cells, "level") for cells in _cells(summaries))
    notes = [say("Percentages are of the values that are not blank.")]
    notes += [say(_WEIGHTED)] * bool(study.survey) + [say(_LEFT_OUT)] * bool(study.dropped)
    if study.outcome.trials:
        notes.append(say("Each trial counts as one case."))
    title = say("Characteristics of the sample, by {column:q}", column=study.outcome.column)
    return TextTable(title, [say("Characteristic"), *map(_heading, found.strata)], rows, notes)


def _heading(stratum: Stratum) -> str:
    return stratum.label or (say("All") if stratum.kind == "all" else say("Left out"))


def _cells(summaries: Sequence[Summary]) -> Iterator[list[str]]:
    if numbers := [each for each in summaries if isinstance(each, NumberSummary)]:
        yield [say("Mean (SD)"), *map(_mean, numbers)]
        yield [say("Median (quartiles)"), *map(_median, numbers)]
    if tallies := [each for each in summaries if isinstance(each, LevelSummary)]:
        for level in tallies[0].counts:
            shares = (f"{count(x.counts[level])} ({percent(x.shares[level], 1)})" for x in tallies)
            yield [level, *shares]
    if any(each.blanks for each in summaries):
        yield [say("Blank"), *(count(each.blanks) for each in summaries)]


def _mean(summary: NumberSummary) -> str:
    mean = number(summary.mean, _digits(summary))
    return mean if mean == MISSING else f"{mean} ({number(summary.sd)})"


def _median(summary: NumberSummary) -> str:
    low, high = summary.lower_quartile, summary.upper_quartile
    return with_interval(summary.median, low, high, _digits(summary), short)


def _digits(summary: NumberSummary) -> int:
    """More where the spread is small beside the mean, as that of a pH is."""
    return 3 + sum(abs(summary.mean) > summary.sd * 10**power > 0 for power in (1, 2, 3))
