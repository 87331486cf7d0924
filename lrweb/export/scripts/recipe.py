"""What a script must do to repeat an analysis, whatever its language."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lrweb.analysis.fitting.balancing import class_emphasis
from lrweb.analysis.inference.result import Result
from lrweb.data.features.encoding import level_codes
from lrweb.data.features.terms import Category, Number, Term
from lrweb.data.prepare.checking import ValueKind
from lrweb.data.prepare.preparation import Preparation
from lrweb.data.prepare.steps import HOLDOUT
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.export.expression import Form
from lrweb.export.scripts.cleaning import Cleaner, Cleaning
from lrweb.export.scripts.imputing import ScriptImputation
from lrweb.export.scripts.preparing import Statement, StepWriter
from lrweb.expressions import write_number
from lrweb.settings.classify import Settings

_MOST_ROWS_A_SET = 800
_CERTAIN = 30
"""A probability rounds to 1 at log-odds of 37, and a search may overshoot on its way."""


@dataclass(frozen=True)
class Recipe:
    result: Result

    @property
    def settings(self) -> Settings:
        return self.result.trained.settings

    @property
    def method(self) -> str:
        """The pipeline's, or "given" where no library would arrive at the same coefficients."""
        trained, settings = self.result.trained, self.settings
        nuclear = trained.pipeline.method == "penalised" and settings.nuclear
        random = settings.balance not in ("none", "weights")
        # With no slope to move, scikit-learn stops before the intercept has settled.
        flat = not self.result.estimates.coefficients[:, trained.terms[1:]].any(axis=1).all()
        far_rows = any(not fit.objective.shares.all() for fit in trained.fits)
        shrunk = trained.pipeline.shrinkage is not None
        given = nuclear or random or flat or far_rows or shrunk
        return "given" if given else trained.pipeline.method

    @cached_property
    def imputing(self) -> ScriptImputation | None:
        return None if self.method == "given" else ScriptImputation.of(self.result)

    @cached_property
    def preparation(self) -> Preparation:
        """Only the steps that the model needs."""
        study = self.result.study
        names = [study.outcome.column, study.outcome.trials, self.weights, self.cluster]
        names += [self.strata, self.matched, *study.features.needed, HOLDOUT]
        return study.prepared.preparation.needed_for(filter(None, names), filtered=True)

    @cached_property
    def source_columns(self) -> dict[str, Column]:
        """Those that the steps start from."""
        prepared, names = self.result.study.prepared, (x.name for x, _ in self.preparation.steps)
        columns = {each.name: each for each in (*prepared.source.columns, *prepared.dated)}
        return {name: columns[name] for name in self.preparation.sources(names, filtered=True)}

    @cached_property
    def sources(self) -> list[Cleaning]:
        cleaner = Cleaner(Table(tuple(self.source_columns.values())), self.result.study.source)
        dated = {each.name for each in self.result.study.prepared.dated}
        names = self.source_columns
        return [cleaner.days(x) if x in dated else cleaner.source_column(x) for x in names]

    def _cleaner(self, table: Table) -> Cleaner:
        held: dict[str, ValueKind] = {x.name: x.kind for x in self.sources if x.kind == "number"}
        held |= {step.name: tree.kind for step, tree in self.preparation.steps}
        return Cleaner(table, self.result.study.source, held)

    @cached_property
    def cleanings(self) -> list[Cleaning]:
        return self._cleanings(self.result.study.table)

    @property
    def scores_held_rows(self) -> bool:
        return bool(self.result.study.prepared.n_held and self.result.family.has_threshold)

    @property
    def test_cleanings(self) -> list[Cleaning]:
        """For rows to predict, in which every input is filled and no cluster is needed."""
        study = self.result.study
        fills = {each.name: each.fill for each in study.features.inputs}
        needed = (*study.features.needed, study.outcome.column, study.outcome.trials, self.weights)
        found = (x for x in self._cleanings(study.prepared.whole) if x.name in needed)
        return [replace(each, fill=fills.get(each.name)) for each in found]

    @property
    def blank_shifts(self) -> list[tuple[Cleaning, float]]:
        cleaner = self._cleaner(self.result.study.prepared.whole)
        return [
            (cleaner.labels(x), by.item()) for x, by in self.result.pipeline.blank_shifts.items()
        ]

    def _cleanings(self, table: Table) -> list[Cleaning]:
        study = self.result.study
        cleaner, outcome = self._cleaner(table), study.outcome
        if outcome.trials:
            found = [cleaner.numbers(outcome.column), cleaner.numbers(outcome.trials)]
        else:
            codes = table[outcome.column].recode(outcome.classes)
            codes = np.maximum(codes, 0) if outcome.against_rest else codes
            found = [cleaner.levels(outcome.column, outcome.classes, codes)]
        fills = self.settings.missing != "drop" and not self.imputing
        for each in study.features.inputs:
            column, is_design = table[each.name], each.name in (self.cluster, self.strata)
            fill = each.fill if fills and not is_design and column.blank.any() else None
            if isinstance(each, Number):
                found.append(cleaner.numbers(each.name, fill))
            else:
                codes = level_codes(each, column)
                found.append(cleaner.levels(each.name, each.levels, codes, fill))
        amounts, labels = (self.weights, self.offset), (self.cluster, self.strata, self.matched)
        for name in filter(None, (*amounts, *labels)):
            if all(each.name != name for each in found):
                found.append(cleaner.numbers(name) if name in amounts else cleaner.labels(name))
        return found

    @cached_property
    def design(self) -> dict[str, Cleaning]:
        """A stratified survey's columns by role, for every row and with no level pooled."""
        if self.strata is None or self.sandwich is None:
            return {}
        cleaner = self._cleaner(self.result.study.prepared.whole)
        labels = {"stratum": self.strata, "unit": self.cluster}
        found = {role: cleaner.labels(name) for role, name in labels.items() if name}
        return found | ({"weight": cleaner.numbers(self.weights)} if self.weights else {})

    def statements(
        self, forms: Mapping[str, Form], quote: Callable[[Any], str], refer: Callable[[str], str]
    ) -> list[Statement]:
        n_rows = self.result.study.source.n_rows
        writer = StepWriter(forms, quote, refer, dict(self.source_columns), n_rows)
        return list(writer.statements(self.preparation))

    @property
    def weights(self) -> str | None:
        return self._column(self.result.study.weight_column)

    @property
    def over_mean_weight(self) -> str:
        """To follow sampling weights, which are divided by their mean as in R's survey package."""
        study = self.result.study
        if study.survey is None or study.survey.column is None:
            return ""
        row = study.rows[0]
        mean = study.table[study.survey.column].numbers[row] / study.survey.sample_weight[row]
        return "" if mean == 1 else f" / {write_number(mean)}"

    @property
    def cluster(self) -> str | None:
        return self._column(self.settings.cluster)

    @property
    def strata(self) -> str | None:
        return self._column(self.settings.survey_strata)

    @property
    def matched(self) -> str | None:
        return self._column(self.settings.matched)

    @property
    def overflows(self) -> bool:
        """For matched sets: the libraries' recursion fails on a huge one, or under separation."""
        sets, separated = self.result.study.sets, self.result.trained.separation is not None
        return sets is not None and (separated or bool(np.bincount(sets).max() > _MOST_ROWS_A_SET))

    @property
    def has_certain_rows(self) -> bool:
        return bool(np.abs(self.result.linear_predictor).max() > _CERTAIN)

    @property
    def offset(self) -> str | None:
        return self._column(self.settings.offset)

    @property
    def class_factors(self) -> list[float] | None:
        """How much more each class counts in the fit than in the file."""
        if not self.settings.reweights_classes:
            return None
        sample = self.result.trained.sample
        factors = np.ones(sample.n_classes)
        factors[sample.target] = class_emphasis(sample, self.settings)
        return list(factors.tolist())

    @property
    def sandwich(self) -> str | None:
        """robust, cluster or survey, where the standard errors are not the model's own."""
        kind = self.result.estimates.intervals
        return kind if kind in ("robust", "cluster", "survey") else None

    @property
    def sums_by_row(self) -> bool:
        """Whether a sandwich's unit is the file's row, however many cases it stands for."""
        by_row = self.sandwich == "survey" or self.result.study.outcome.trials
        return bool(by_row and not self.cluster)

    def small_sample_factor(self, units: str) -> str:
        """To follow the middle of a sandwich. `units` counts the clusters that were fitted."""
        if survey := self.result.study.survey:
            units = str(survey.n_units)
        return "" if self.sandwich == "robust" else f" * {units} / ({units} - 1)"

    def terms(self) -> Iterator[Category | Term]:
        """The fitted terms after the intercept. A category stands for all of its own."""
        features, start = self.result.pipeline.features, 1
        fitted = set(self.result.trained.terms.tolist())
        for product in features.products:
            own, start = range(start, start + product.width), start + product.width
            if len(product.categories) == 1 and not product.curves and fitted.issuperset(own):
                yield product.categories[0]
            else:
                yield from (features.terms[at] for at in own if at in fitted)

    @property
    def coefficients(self) -> list[list[float]]:
        """Of the intercept and `terms`."""
        return list(self.result.pipeline.coefficients[:, self.result.trained.terms].tolist())

    @property
    def reported_slopes(self) -> list[float]:
        """Of `terms`, in the first row, with NaN for those that do not exist."""
        return list(self.result.estimates.coefficients[0, self.result.trained.terms[1:]].tolist())

    def _column(self, name: str | None) -> str | None:
        return None if name is None else self.result.study.table[name].name
