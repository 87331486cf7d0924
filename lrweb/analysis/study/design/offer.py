"""Finds columns that speak of a design that has not been set: counts, or a survey's."""

import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from lrweb.analysis.study.design.weights import is_tally
from lrweb.core.arrays import Indices
from lrweb.data.cells.labels import name_words
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.link import write_pairs
from lrweb.notices import Message, Notice, Remedy
from lrweb.settings.classify import Settings

_COUNTS = r"freq|frequency|counts?|频数|人数|例数"
_SAMPLING = r"(sampl?(e|ing)?|survey|final|p) ?(weights?|wg?t)|wt(mec|int) ?\d ?yr|抽样权重"
_WEIGHTS = r"weights?|wg?t|pw|权重"
"""Only beside a survey's other columns: alone, it may be a body's."""
_UNITS = r"(sdmv|\w+ )?psu"
_STRATA = r"strat(a|um)|sdmvstra"


def design_offer(
    table: Table, settings: Settings, target: Column, features: Sequence[Column], rows: Indices
) -> list[Notice]:
    given = settings.weights, settings.survey_weights, settings.survey_strata, settings.matched
    if any(given) or settings.trials:
        return []
    columns = {each: name_words(each.name) for each in table.columns if each is not target}
    suspects = [*_named(_COUNTS, columns), *_beside_a_full_grid(target, features, len(rows))]
    for column in filter(_may_weigh, suspects):
        others = [each for each in features if each is not column]
        whole = not (column.numbers[rows] % 1).any()
        if whole and others and is_tally(table, others, column, target, rows):
            use = Message("maybe_counts.use", column=column.name)
            remedy = Remedy.setting(use, "weights", column.name)
            return [Notice(Message("maybe_counts", column=column.name), (column.name,), (remedy,))]
    return _survey_offer(columns, settings)


def _beside_a_full_grid(target: Column, features: Sequence[Column], n_rows: int) -> list[Column]:
    """The last column, whatever its name, if there is a row for each combination of the others."""
    *others, last = features
    for column in (target, *others):
        n_rows, rest = divmod(n_rows, column.distinct)
        if rest:
            return []
    return [last] if n_rows == 1 and len(others) > 1 else []


def _survey_offer(columns: dict[Column, str], settings: Settings) -> list[Notice]:
    unit, stratum = (next(_named(each, columns), None) for each in (_UNITS, _STRATA))
    weights = [*_named(_SAMPLING, columns), *(_named(_WEIGHTS, columns) if unit else ())]
    if (weight := next(filter(_may_weigh, weights), None)) is None:
        return []
    unit = None if settings.cluster else unit
    roles = {"survey_weights": weight, "survey_strata": stratum, "cluster": unit}
    found = {role: column.name for role, column in roles.items() if column}
    names = tuple(found.values())
    remedy = Remedy(Message("maybe_survey.use"), write_pairs(found.items()))
    return [Notice(Message("maybe_survey", columns=names, n=len(names)), names, (remedy,))]


def _named(pattern: str, columns: dict[Column, str]) -> Iterator[Column]:
    """Each column comes with the words of its name."""
    return itertools.compress(columns, map(re.compile(pattern).fullmatch, columns.values()))


def _may_weigh(column: Column) -> bool:
    return column.kind == "number" and column.distinct > 1 and not np.any(column.numbers < 0)
