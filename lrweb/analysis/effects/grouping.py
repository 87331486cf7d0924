"""How a column divides the rows into subgroups, and the study of an exposure within them."""

from dataclasses import dataclass, replace

from lrweb.analysis.effects.characteristics import blank_marks
from lrweb.analysis.study.plan import plan_study
from lrweb.analysis.study.prepared import bound_to_outcome
from lrweb.analysis.study.specification import check_size
from lrweb.analysis.study.study import Study
from lrweb.core.weighted import median
from lrweb.core.work import Work
from lrweb.data.cells.labels import unused_name
from lrweb.data.features.terms import Category, Input
from lrweb.data.typed_columns import Column
from lrweb.expressions import write_name, write_value
from lrweb.notices import Message, Refusal
from lrweb.settings.classify import Settings

MOST_SUBGROUPS = 20
MOST_EXPOSURE_LEVELS = 10
_FEW_VALUES = 5
"""A number with more is split at its median."""


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    study: Study
    """With the subgroups among its features, and their interaction with the exposure."""
    feature: str
    """The category that stands for them there."""
    labels: dict[int, Message | str]
    """By that category's codes, in the column's own order."""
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


def grouping_by(study: Study, exposure: str, name: str) -> Work[Grouping]:
    """Its study is as if the interaction had been asked for."""
    column = study.table[name]
    if obstacle := _obstacle(study, exposure, column):
        raise Refusal(obstacle)
    name, cut, made = column.name, _cut_point(study, column), None
    if cut is not None:
        made = f'if_else({write_name(name)} < {write_value(cut)}, "lower", "upper")'
    elif name in study.skipped and not study.skipped[name].usable:
        made = write_name(name)  # A survey's strata, say, are no feature, but their copy can be.
    feature = unused_name(f"{name} subgroup", study.table.names) if made else name
    is_category = isinstance(study.features.by_name.get(feature), Category)
    if is_category and not (study.matching or study.imputes or _filled(study, exposure, name)):
        crossed = replace(study, features=study.features.crossing(exposure, name))
        check_size(crossed.features, study.family.n_classes)
    else:
        settings = _crossing(study, exposure, name, feature)
        if made:
            settings.column = settings.column | {feature: made}
        crossed = yield from plan_study(study.source, settings)
    group = crossed.features.by_name.get(feature)
    if not isinstance(group, Category):
        raise Refusal(Message("subgroup.one_value", column=name))
    if exposure not in crossed.features.by_name or crossed.outcome != study.outcome:
        raise Refusal(Message("subgroup.too_sparse", column=name))
    order = ("lower", "upper") if cut is not None else column.categories.levels
    ranks = {level: rank for rank, level in enumerate(order)}
    labels: dict[int, Message | str] = {
        group.levels.index(level): level if cut is None else Message(f"half.{level}", cut=cut)
        for level in sorted(group.levels, key=lambda level: ranks.get(level, len(ranks)))
    }
    return Grouping(name, crossed, feature, labels, cut)


def _filled(study: Study, *names: str) -> list[str]:
    """A value that was filled in says nothing about a row's subgroup, or its exposure.

    One that is imputed does, since the interaction is then in its model.
    """
    fills = study.settings.missing in ("fill", "indicator")
    return [name for name in names if fills and study.table[name].blank.any()]


def _crossing(study: Study, exposure: str, name: str, feature: str) -> Settings:
    settings, features, table = study.settings, study.features, study.table
    # The columns that mark a number's blanks are made late, and cannot be asked for.
    late = blank_marks(study)
    pairs = [pair for pair in features.interactions if set(pair) != {exposure, name}]
    tests = [f"not is_blank({write_name(each)})" for each in _filled(study, exposure, name)]
    if tests and settings.filter and settings.filter.strip():
        tests.insert(0, f"({settings.filter})")
    references = {table[x].name: level for x, level in settings.reference.items()}
    for each in {exposure}.union(*pairs) & features.references.keys():
        references[each] = features.references[each]
    return settings.replace(
        feature=[each for each in dict.fromkeys([*features.by_name, feature]) if each not in late],
        omit=[each for each in settings.omit if table.find(each) is not table[name]],
        reference={feature: ""} | references,
        interaction=[":".join(pair) for pair in (*pairs, (exposure, feature))],
        filter=" and ".join(tests) or settings.filter,
        target=study.outcome.column,
        positive=None if study.outcome.trials else study.outcome.positive,
        exposure=None,
        subgroup=[],
    )


def _obstacle(study: Study, exposure: str, column: Column) -> Message | None:
    roles = (exposure, study.outcome.column, study.outcome.trials, study.weight_column)
    if column.name in roles or column.name in bound_to_outcome(study.prepared, roles[1]):
        return Message("subgroup.has_role", column=column.name)
    used = study.features.by_name.get(column.name)
    levels = 2 if column.kind == "number" else column.distinct
    if (len(used.levels) if isinstance(used, Category) else levels) > MOST_SUBGROUPS:
        return Message("subgroup.many_levels", column=column.name, n=MOST_SUBGROUPS)
    return None


def _cut_point(study: Study, column: Column) -> float | None:
    """The median, for a number with many values. Where most have the lowest, the next above it."""
    is_category = isinstance(study.features.by_name.get(column.name), Category)
    if is_category or column.kind != "number" or column.distinct <= _FEW_VALUES:
        return None
    known = ~column.blank[study.rows]
    values = column.numbers[study.rows][known]
    if not len(values) or values.min() == values.max():
        raise Refusal(Message("subgroup.one_value", column=column.name))
    upper = (values >= median(values, study.counts[known])) & (values > values.min())
    return float(values[upper].min())
