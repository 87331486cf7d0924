"""The sample's characteristics by outcome: a paper's first table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrweb.analysis.study.prepared import indicators
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Vector
from lrweb.core.linalg import inner
from lrweb.core.weighted import population_quantiles, quantiles
from lrweb.core.work import Progress, Work
from lrweb.data.features.encoding import level_codes
from lrweb.data.features.learning import learn_category
from lrweb.data.features.terms import Category, Number
from lrweb.data.prepare.steps import BLANK_LEVEL
from lrweb.data.typed_columns import BLANK, UNSEEN, Column

_QUARTILES = (0.25, 0.5, 0.75)


@dataclass(frozen=True, eq=False)
class Stratum:
    """The cases that one column of the table describes."""

    kind: str
    """all, class, or left_out: the rows that the fit lost for their blanks."""
    label: str | None
    rows: Indices
    counts: Vector
    sample_weight: Vector

    @cached_property
    def size(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def shares(self) -> Vector:
        return np.asarray(self.sample_weight / self.sample_weight.sum())


@dataclass(frozen=True)
class NumberSummary:
    blanks: float
    mean: float = math.nan
    sd: float = math.nan
    lower_quartile: float = math.nan
    median: float = math.nan
    upper_quartile: float = math.nan


@dataclass(frozen=True)
class LevelSummary:
    blanks: float
    counts: dict[str, float]
    shares: dict[str, float]
    """Of the cases that are not blank."""


Summary = NumberSummary | LevelSummary


@dataclass(frozen=True)
class Characteristics:
    strata: tuple[Stratum, ...]
    columns: dict[str, list[Summary]]
    """A summary for each of `strata`."""


def characteristics(study: Study) -> Work[Characteristics]:
    """Of the model's columns as they were observed: nothing that was filled in counts."""
    strata, columns = tuple(_strata(study)), {}
    marks, added = indicators(study.prepared.preparation), blank_marks(study)
    inputs = [each for each in study.features.inputs if each.name not in added]
    for done, each in enumerate(inputs):
        column = study.table[each.name]
        if isinstance(each, Category):
            columns[each.name] = _of_levels(each, column, strata, each.name in marks)
        elif _is_flag(each, column.numbers):
            flag = learn_category(column, None, np.ones(len(column.blank)))
            columns[each.name] = _of_levels(flag, column, strata)
        else:
            columns[each.name] = [_of_numbers(column, x, bool(study.survey)) for x in strata]
        yield Progress("describing", done / len(inputs))
    return Characteristics(strata, columns)


def blank_marks(study: Study) -> set[str]:
    """The columns that say where a number is blank. A category's blanks are a level of its own."""
    return {mark for mark, name in indicators(study.prepared.preparation).items() if mark != name}


def _strata(study: Study) -> Iterator[Stratum]:
    rows, counts, sample_weight = study.rows, study.counts, study.sample_weight
    yield Stratum("all", None, rows, counts, sample_weight)
    for code in study.outcome.listed:
        own, label = np.flatnonzero(study.target == code), study.outcome.classes[code]
        observed = counts[own]
        weights = sample_weight[own] if study.survey else observed
        yield Stratum("class", label, rows[own], observed, weights)
    if study.dropped:
        rows, _, sample_weight = study.dropped
        yield Stratum("left_out", None, rows, study.counts_of(rows, sample_weight), sample_weight)


def _is_flag(number: Number, values: Vector) -> bool:
    return all(number.has_two_values(each[~np.isnan(each)]) for each in (values[:100], values))


def _of_levels(
    category: Category, column: Column, strata: Sequence[Stratum], marked: bool = False
) -> list[Summary]:
    codes, levels = level_codes(category, column), list(category.levels)
    # The rows that were left out may have a level that the model never saw.
    if (unseen := codes == UNSEEN).any() and strata[-1].kind == "left_out":
        own = column.categories
        further = np.unique(own.codes[strata[-1].rows][unseen[strata[-1].rows]])
        codes = np.where(unseen, len(levels) + np.searchsorted(further, own.codes), codes)
        levels += [own.levels[code] for code in further]
    if marked:
        codes = np.where(column.recode([BLANK_LEVEL]) == 0, BLANK, codes)
    ranks = {level: rank for rank, level in enumerate(column.categories.levels)}
    shown = [at for at, level in enumerate(levels) if not (marked and level == BLANK_LEVEL)]
    shown.sort(key=lambda at: ranks.get(levels[at], len(ranks)))
    names, summaries = [levels[at] for at in shown], list[Summary]()
    for stratum in strata:
        places = codes[stratum.rows] + 1
        counts = totals = np.bincount(places, stratum.counts, len(levels) + 1)
        if stratum.sample_weight is not stratum.counts:
            totals = np.bincount(places, stratum.sample_weight, len(levels) + 1)
        shares = totals[1:] / (totals[1:].sum() or math.nan)
        by_level = (dict(zip(names, x[shown].tolist(), strict=True)) for x in (counts[1:], shares))
        summaries.append(LevelSummary(float(counts[0]), *by_level))
    return summaries


def _of_numbers(column: Column, stratum: Stratum, surveyed: bool) -> Summary:
    values, counts, weights = column.numbers[stratum.rows], stratum.counts, stratum.sample_weight
    shares, n, blanks = stratum.shares, stratum.size, 0.0
    if column.blank.any():
        known = ~np.isnan(values)
        values, weights, n = values[known], weights[known], float(counts[known].sum())
        shares, blanks = weights / weights.sum(), float(counts[~known].sum())
    if not len(values):
        return NumberSummary(blanks)
    mean = float(inner(shares, values[None])[0])
    # The divisor goes by the cases observed, whatever they weigh.
    squares = inner(shares, np.square(values - mean)[None])[0]
    spread = squares * n / (n - 1) if n > 1 else math.nan
    quartiles = (population_quantiles if surveyed else quantiles)(values, weights, _QUARTILES)
    return NumberSummary(blanks, mean, math.sqrt(spread), *quartiles.tolist())
