"""How a column divides the rows into subgroups, and the study of an exposure within them."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.study.plan import Study
from lrweb.analysis.study.prepared import bound_to_outcome
from lrweb.analysis.study.specification import check_size
from lrweb.core.weighted import median
from lrweb.data.cells.labels import unused_name
from lrweb.data.features.learning import learn_category
from lrweb.data.features.terms import Category, Input
from lrweb.data.table import BLANK, Column, TextColumn
from lrweb.notices import Message, Refusal, ask

MOST_SUBGROUPS = 20
MOST_EXPOSURE_LEVELS = 10
_FEW_VALUES = 5
"""A number with more is split at its median."""


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    category: Category
    """The input that stands for the subgroups in a model."""
    listed: list[int]
    """Its codes, in the column's own order."""
    labels: list[Message | str]
    halves: Column | None = None
    cut: float | None = None
    """For a number that is split, the least value of its upper half."""


def possible_exposures(study: Study) -> list[str]:
    return [
        each.name
        for each in study.features.inputs
        if not isinstance(each, Category) or len(each.levels) <= MOST_EXPOSURE_LEVELS
    ]


def possible_groupings(study: Study, exposure: str) -> list[str]:
    """The model's columns, and then the table's others."""
    names = dict.fromkeys([*study.features.by_name, *study.table.names])
    return [name for name in names if not _obstacle(study, exposure, study.table[name])]


def exposure_of(study: Study, name: str) -> Input:
    column = study.table.find(name)
    if column is None or column.name not in study.features.by_name:
        names = possible_exposures(study)
        raise Refusal(Message("subgroup.no_exposure", column=name, names=names))
    if column.name not in possible_exposures(study):
        raise Refusal(Message("subgroup.many_exposures", column=name, n=MOST_EXPOSURE_LEVELS))
    return study.features.by_name[column.name]


def grouping_by(study: Study, exposure: str, name: str) -> Grouping:
    column = study.table[name]
    if obstacle := _obstacle(study, exposure, column):
        raise Refusal(obstacle)
    ask(study.table.questions, [column.name])
    category = study.features.by_name.get(column.name)
    if not isinstance(category, Category):
        if column.kind == "number" and column.distinct > _FEW_VALUES:
            return _halved(study, column)
        category = learn_category(column, study.rows, study.counts)
    if not category.varies:
        raise Refusal(Message("subgroup.one_value", column=column.name))
    ranks = {level: rank for rank, level in enumerate(column.categories.levels)}
    labels = sorted(category.levels, key=lambda level: ranks.get(level, len(ranks)))
    return Grouping(column.name, category, list(map(category.levels.index, labels)), [*labels])


def with_interaction(study: Study, exposure: str, grouping: Grouping) -> Study:
    """On the rows where both columns are known: a value that was filled in says nothing of that."""
    features, group = study.features, grouping.category
    blank = (study.table[exposure].blank | study.table[grouping.column].blank)[study.rows]
    if len(np.unique(study.target[~blank])) < len(study.outcome.classes):
        raise Refusal(Message("subgroup.too_sparse", column=grouping.column))
    if blank.any():
        study = study.part(np.flatnonzero(~blank))
    if grouping.halves:
        prepared = study.prepared
        wider = prepared.whole.with_columns([*prepared.whole.columns, grouping.halves])
        study = replace(study, prepared=replace(prepared, whole=wider))
    inputs = {**features.by_name, group.name: group}
    pairs = [pair for pair in features.interactions if set(pair) != {exposure, grouping.column}]
    pairs.append((exposure, group.name))
    features = replace(features, inputs=tuple(inputs.values()), interactions=tuple(pairs))
    check_size(features, study.family.n_classes)
    return replace(study, features=features, dropped=None)


def _obstacle(study: Study, exposure: str, column: Column) -> Message | None:
    roles = (exposure, study.outcome.column, study.outcome.trials, study.weight_column)
    if column.name in roles or column.name in bound_to_outcome(study.prepared, roles[1]):
        return Message("subgroup.has_role", column=column.name)
    used = study.features.by_name.get(column.name)
    levels = 2 if column.kind == "number" else column.distinct
    if (len(used.levels) if isinstance(used, Category) else levels) > MOST_SUBGROUPS:
        return Message("subgroup.many_levels", column=column.name, n=MOST_SUBGROUPS)
    return None


def _halved(study: Study, column: Column) -> Grouping:
    known = ~column.blank[study.rows]
    values = column.numbers[study.rows][known]
    if not len(values) or values.min() == values.max():
        raise Refusal(Message("subgroup.one_value", column=column.name))
    # Where most rows have the lowest value, they are the lower half.
    cut = float(
        values[(values >= median(values, study.counts[known])) & (values > values.min())].min()
    )
    whole = study.prepared.whole
    codes = np.where(whole[column.name].blank, BLANK, whole[column.name].numbers >= cut)
    name, levels = unused_name(f"{column.name} half", whole.names), ("lower", "upper")
    labels: list[Message | str] = [Message(f"half.{each}", cut=cut) for each in levels]
    halves = TextColumn.of(name, codes, levels)
    return Grouping(column.name, Category(name, levels, "lower"), [0, 1], labels, halves, cut)
