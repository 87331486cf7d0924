"""All that it takes to score new rows, with nothing of the rows that were fitted."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lrweb.analysis.fitting.combinations import EmptyCells, find_empty_cells
from lrweb.analysis.fitting.pipeline import Pipeline
from lrweb.analysis.inference.result import Result
from lrweb.analysis.saved.summaries import ColumnSummary, spacings, summarise
from lrweb.analysis.study.prepared import indicators
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Matrix
from lrweb.core.work import Work
from lrweb.data.features.terms import Features
from lrweb.data.grid.layout import Layout
from lrweb.data.io.reading import Stored, reading, rereading
from lrweb.data.prepare.preparation import Preparation
from lrweb.data.table import Table
from lrweb.notices import Message, Refusal
from lrweb.settings.reading import COLUMN_KEYS, KEYS_BY_COLUMN, ReadingSettings


@dataclass(frozen=True)
class Recalibration:
    """The model's log-odds are `intercept` plus `slope` times the original model's."""

    intercept: float
    slope: float
    cases: float


@dataclass(frozen=True)
class DesignColumns:
    """The names of those that said how rows count. They say it in a test table too."""

    weights: str | None = None
    survey: bool = False
    """The weights are sampling weights, and not counts."""
    group: str | None = None
    cluster: str | None = None
    strata: str | None = None

    @classmethod
    def of(cls, study: Study) -> "DesignColumns":
        settings = study.settings
        named = study.weight_column, settings.group, settings.cluster, settings.survey_strata
        weights, *others = (name and study.table[name].name for name in named)
        return cls(weights, study.survey is not None, *others)

    @property
    def names(self) -> list[str]:
        return [name for name in (self.weights, self.group, self.cluster, self.strata) if name]


@dataclass(frozen=True, eq=False)
class SavedModel:
    pipeline: Pipeline
    threshold: float
    readings: Stored
    """How the source columns of the inputs, the outcome and the filter were read, and so are."""
    covariance: Matrix | None = None
    """Of the family's free rows of coefficients, row by row. None where it is not valid."""
    balanced: bool = False
    """Whether the classes were reweighted, so that probabilities are not real rates."""
    unnamed_columns: int | None = None
    """How many columns the fitted file had, if it had no header: they go by position."""
    empty_cells: EmptyCells = field(default_factory=dict)
    df: float = math.inf
    """The degrees of freedom of a survey's covariance."""
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    """The corrections that a version 1 model kept in place of readings. Otherwise empty."""
    preparation: Preparation = field(default_factory=Preparation)
    """The steps that lead to the inputs, the outcome and the filter."""
    summaries: Mapping[str, ColumnSummary] = field(default_factory=dict)
    """Of the source columns that those steps read."""
    spacings: Mapping[str, float] = field(default_factory=dict)
    """Of the numbers that had only two values, or only whole ones: the step between them."""
    design: DesignColumns = DesignColumns()
    recalibration: Recalibration | None = None

    @classmethod
    def of(cls, result: Result, threshold: float | None = None) -> "SavedModel":
        """`threshold` is for one that has been moved since the fit."""
        if not result.family.has_probabilities:
            raise Refusal(Message("matched.no_probabilities"))
        table, settings = result.study.source, result.study.settings
        model = cls(
            result.pipeline,
            settings.threshold if threshold is None else threshold,
            {},
            result.joint_covariance,
            settings.reweights_classes,
            len(table.columns) if table.layout.header == "none" else None,
            find_empty_cells(result.pipeline.features, result.trained.sample.values),
            math.inf if result.joint_covariance is None else result.estimates.df,
            design=DesignColumns.of(result.study),
        )
        model = model._without_idle_inputs()._prepared_as(result.study)
        return replace(
            model, spacings=spacings(model.pipeline.features, result.trained.sample.values)
        )

    @cached_property
    def sources(self) -> list[str]:
        """The columns that a file must have: those that the inputs are made from."""
        return self.preparation.sources(self.pipeline.features.needed)

    @property
    def outcome_columns(self) -> tuple[str, ...]:
        outcome = self.pipeline.outcome
        return (outcome.column, *filter(None, [outcome.trials]))

    def can_score(self, table: Table) -> bool:
        return all(table.find(name) is not None for name in self.sources)

    def read(self, content: bytes, settings: ReadingSettings | None = None) -> Work[Table]:
        """Every row of a file, in place. `settings` are corrections for that file alone.

        Unless they name a sheet, it is the first that has the inputs.
        """
        settings = self.settings_to_read(settings or ReadingSettings())
        table = yield from self._read_sheet(content, settings)
        if settings.sheet is None and not self.can_score(table):
            for sheet in (each for each in table.layout.sheets if each != table.layout.sheet):
                with suppress(Refusal):
                    other = yield from self._read_sheet(content, settings.replace(sheet=sheet))
                    if self.can_score(other):
                        return other
        return table

    def settings_to_read(self, given: ReadingSettings) -> ReadingSettings:
        return _joined(self.reading, given).replace(every_row=True)

    def doubts_layout(self, found: Layout, settings: ReadingSettings) -> bool:
        """A header is taken on trust if the fitted file had one."""
        return not self.unnamed_columns and found.header == "none" and settings.header == "auto"

    def reread(self, table: Table, settings: ReadingSettings | None = None) -> Work[Table]:
        """The same for a table that was read without the model."""
        settings = settings or ReadingSettings(**table.read_with)
        if self._would_read_alike(table) and settings.reading_values() == table.read_with:
            return table
        if table.source:
            return (yield from self.read(table.source, settings))
        # Values held in memory have no layout to find, and their numbers no mark to guess.
        settings = _for_columns_of(table, _joined(self.reading, settings))
        return (yield from rereading(table, settings, self.readings))

    def _read_sheet(self, content: bytes, settings: ReadingSettings) -> Work[Table]:
        table = yield from reading(content, settings, self.readings)
        if self.doubts_layout(table.layout, settings):
            return (yield from reading(content, settings.replace(header="names"), self.readings))
        return table

    def _would_read_alike(self, table: Table) -> bool:
        found = (name for name in self.readings if table.find(name) is not None)
        alike = all(table[name].reading == self.readings[name] for name in found)
        return alike and self.can_score(table) and not table.questions and table.has_every_row

    def _prepared_as(self, study: Study) -> "SavedModel":
        """How other columns were read or made is no business of whoever gets the model."""
        whole, inputs = study.prepared.preparation, self.pipeline.features.needed
        # An indicator that the fit has left out still tells that blanks were expected.
        marks = (mark for mark, marked in indicators(whole).items() if marked in inputs)
        used = (*inputs, *marks, *self.outcome_columns)
        preparation, asked = whole.needed_for(used, filtered=True), whole.sources(inputs)
        sources = whole.sources(used, filtered=True)
        if preparation.steps:
            sources.sort(key=study.source.names.index)
        readings = {name: study.prepared.readings[name] for name in sources}
        read = preparation.sources(step.name for step, _ in preparation.steps)
        summaries = summarise(study, read, asked)
        return replace(self, readings=readings, preparation=preparation, summaries=summaries)

    def _without_idle_inputs(self) -> "SavedModel":
        """Nobody should have to supply a column that the lasso or selection has left out."""
        features, coefficients = self.pipeline.features, self.pipeline.coefficients
        needed = self.pipeline.active_inputs
        if not 0 < len(needed) < len(features.inputs):
            return self
        fewer = Features(
            tuple(each for each in features.inputs if each.name in needed),
            tuple(pair for pair in features.interactions if needed.issuperset(pair)),
            features.degree,
            features.offset,
        )
        kept = np.array([needed.issuperset(term.columns) for term in features.terms])
        covariance = self.covariance
        if covariance is not None:
            flat = np.resize(kept, len(covariance))
            covariance = covariance[flat][:, flat]
        pipeline = replace(self.pipeline, features=fewer, coefficients=coefficients[:, kept])
        cells = {pair: each for pair, each in self.empty_cells.items() if needed.issuperset(pair)}
        return replace(self, pipeline=pipeline, covariance=covariance, empty_cells=cells)


def _joined(general: ReadingSettings, particular: ReadingSettings) -> ReadingSettings:
    values = particular.reading_values()
    for key in COLUMN_KEYS:
        first, then = getattr(general, key), values[key]
        values[key] = first | then if isinstance(first, dict) else list(dict.fromkeys(first + then))
    return ReadingSettings(**values)


def _for_columns_of(table: Table, settings: ReadingSettings) -> ReadingSettings:
    """Without what they say of absent columns, such as the outcome."""
    kept: dict[str, object] = {}
    for key in KEYS_BY_COLUMN:
        value = getattr(settings, key)
        named = [name for name in value if table.find(name) is not None]
        kept[key] = {name: value[name] for name in named} if isinstance(value, dict) else named
    return settings.replace(**kept)
