"""The sample's characteristics by outcome, as a table."""

from collections.abc import Iterator, Sequence

from lrweb.analysis.effects.characteristics import (
    Characteristics,
    LevelSummary,
    NumberSummary,
    Stratum,
    Summary,
)
from lrweb.analysis.study.study import Study
from lrweb.report.text_table import Row, TextTable
from lrweb.translation import N_
from lrweb.wording import MISSING, count, number, percent, say, short

METHODS = N_(
    "The sample is described by means with standard deviations, medians with quartiles, and counts "
    "with percentages of the values observed."
)
_LEFT_OUT = N_("The last column has the rows that the model left out for their blanks.")
_WEIGHTED = N_(
    "Counts are of the sample. Percentages, means, standard deviations and quartiles are weighted."
)


def characteristics_table(study: Study, found: Characteristics) -> TextTable:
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
    quartiles = summary.lower_quartile, summary.median, summary.upper_quartile
    low, median, high = (short(each, _digits(summary)) for each in quartiles)
    bounds = say("{low} to {high}", low=low, high=high)
    return median if median == MISSING else f"{median} ({bounds})"


def _digits(summary: NumberSummary) -> int:
    """More where the spread is small beside the mean, as that of a pH is."""
    return 3 + sum(abs(summary.mean) > summary.sd * 10**power > 0 for power in (1, 2, 3))
