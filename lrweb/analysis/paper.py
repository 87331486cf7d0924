"""The table for a paper: counts by level, and crude beside adjusted odds ratios."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.contrasts import contrasts, held_at, odds_ratios, value_label
from lrweb.analysis.estimates import Effect
from lrweb.analysis.fit import fit_study, refine
from lrweb.analysis.result import Result
from lrweb.core.work import Progress, Work, reporting
from lrweb.data.features import Category, Features, Input
from lrweb.wording import count, names, quoted, short

_INTERVALS = {
    "wald": "Intervals (95%) and p-values are Wald's.",
    "robust": "Intervals (95%) and p-values use robust (sandwich) standard errors.",
    "cluster": "Intervals (95%) and p-values use cluster-robust standard errors.",
    "profile": "Intervals (95%) are by profile likelihood.",
    None: "Adjusted odds ratios have no intervals, since the usual formulas do not hold here.",
}


@dataclass(frozen=True)
class PaperRow:
    """A level of a category, a change in a number, or a term of an interaction."""

    column: str
    label: str
    cases: float | None = None
    events: float | None = None
    reference: bool = False
    crude: Effect = Effect()  # noqa: RUF009 (frozen)
    adjusted: Effect = Effect()  # noqa: RUF009


@dataclass(frozen=True)
class PaperTable:
    outcome_class: str
    rows: tuple[PaperRow, ...]
    notes: tuple[str, ...]


def paper_tables(result: Result) -> Work[list[PaperTable]]:
    """One table for two classes; otherwise one for each class that has odds ratios."""
    result = yield from refine(result)
    inputs, outcome = result.pipeline.features.inputs, result.pipeline.outcome
    classes = outcome.classes[result.pipeline.link != "ovr" :]
    rows: dict[str, list[PaperRow]] = {name: [] for name in classes}
    firth = []
    for position, column in enumerate(inputs):
        progress = Progress("Fitting each column alone", position / len(inputs))
        alone = yield from reporting(_fit_alone(result, column), progress)
        firth += [column.name] * (alone.pipeline.method == "firth")
        for name, row in _column_rows(result, alone, column, classes):
            rows[name].append(row)
    for name, row in _interaction_rows(result):
        rows[name].append(row)
    return [PaperTable(name, tuple(rows[name]), _notes(result, name, firth)) for name in classes]


def _fit_alone(result: Result, column: Input) -> Work[Result]:
    """The unpenalised model of one column, on the very same rows."""
    settings = result.study.settings
    keeps_method = result.pipeline.link == "logit" or result.pipeline.method == "firth"
    plain = settings.replace(
        lambda_=0.0,
        balance="none",
        class_weight={},
        select="none",
        method=settings.method if keeps_method else "mle",
        intervals="profile" if result.estimates.intervals == "profile" else settings.intervals,
    )
    study = replace(result.study, features=Features((column,)), settings=plain)
    return (yield from refine((yield from fit_study(study))))


def _column_rows(
    result: Result, alone: Result, column: Input, classes: tuple[str, ...]
) -> Iterator[tuple[str, PaperRow]]:
    changes = contrasts(result, column)
    ratios = [(odds_ratios(alone, each), odds_ratios(result, each)) for each in changes]
    if alone.pipeline.method == "penalised":
        ratios = [(dict.fromkeys(classes, Effect()), adjusted) for _, adjusted in ratios]
    split = isinstance(column, Category) or changes[0].kind == "pair"
    for name in classes:
        if split:
            first = changes[0].start
            counts = _counts(result, name, column.name, first)
            yield name, PaperRow(column.name, value_label(column, first), *counts, reference=True)
        for change, (crude, adjusted) in zip(changes, ratios, strict=True):
            label = value_label(column, change.end) if split else change.label
            counts = _counts(result, name, column.name, change.end if split else None)
            label += held_at(result, change)
            yield name, PaperRow(column.name, label, *counts, False, crude[name], adjusted[name])


def _interaction_rows(result: Result) -> Iterator[tuple[str, PaperRow]]:
    terms = result.pipeline.features.terms
    for position, term in enumerate(terms):
        if len(term.columns) > 1:
            for name, ratio in result.estimates.combine(np.eye(1, len(terms), position)[0]).items():
                yield name, PaperRow(term.effect, term.name, adjusted=ratio.exp())


def _counts(result: Result, name: str, column: str, value: float | None) -> tuple[float, float]:
    sample = result.trained.sample
    weights = sample.weights if value is None else sample.weights * (sample.values[column] == value)
    is_event = sample.target == result.pipeline.outcome.classes.index(name)
    return float(weights.sum()), float(weights[is_event].sum())


def _notes(result: Result, name: str, firth: list[str]) -> tuple[str, ...]:
    study, pipeline = result.study, result.pipeline
    against = "all others" if pipeline.link == "ovr" else quoted(pipeline.outcome.classes[0])
    notes = [
        f"Odds of {quoted(name)} against {against} in {quoted(pipeline.outcome.column)}, from "
        f"{count(study.class_sizes.sum(), 'observation')}.",
        "A crude odds ratio comes from a model of that column alone, on the same rows; an "
        "adjusted one from the model of all the columns shown.",
        _INTERVALS[result.estimates.intervals],
    ]
    if pipeline.method == "firth":
        notes.append("Adjusted odds ratios are Firth's bias-reduced estimates.")
    if pipeline.method == "penalised":
        notes.append(
            f"Adjusted odds ratios are shrunk by a penalty (λ = {short(pipeline.strength)})."
        )
    if firth:
        notes.append(f"Crude odds ratios are Firth's for {names(firth, limit=20)}.")
    if any(len(columns) > 1 for columns in pipeline.features.effects):
        notes.append(
            "Where columns interact, an adjusted odds ratio holds at the value shown for the "
            "other column, and the interaction's own row is a ratio of odds ratios."
        )
    return tuple(notes)
