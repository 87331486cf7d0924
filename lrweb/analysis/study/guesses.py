"""Which column is the outcome. The guess is stated with the result, and a setting overrides it."""

from collections.abc import Sequence

import numpy as np

from lrweb.data.cells.labels import word_set
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.notices import Message, Refusal

_MOST_LIKELY_CLASSES = 20
_EVENTS = word_set(
    "survived died death churn churned attrition exited default defaulted defaut fraud spam "
    "diagnosis disease admit admitted approved converted purchased passed "
    "违约 是否违约 逾期 是否逾期 流失 是否流失 死亡 是否死亡 患病 是否患病 复发 是否复发"
)
# From the surest down, each with the most classes at which the name still counts: a passenger
# list has a "class" beside "survived", and a customer list a "default" beside "y".
_OUTCOME_NAMES = (
    (word_set("target label outcome 标签 结局 因变量"), _MOST_LIKELY_CLASSES),
    (word_set("y"), 2),
    (_EVENTS, 2),
    (word_set("y class response species 类别"), _MOST_LIKELY_CLASSES),
)


class TargetNeeded(Refusal):
    """No column is clearly the outcome, so the visitor must name one."""

    def __init__(self, candidates: Sequence[str]) -> None:
        self.candidates = tuple(candidates)
        code = "target_needed" if candidates else "target_needed.none"
        super().__init__(Message(code, columns=self.candidates))


def _candidates(table: Table) -> list[str]:
    """The columns that could be an outcome: the last, then the two-valued ones, then others."""
    likely = [each for each in table.columns if _has_classes(each, _MOST_LIKELY_CLASSES)]
    last, first = table.columns[-1], table.columns[0]
    likely.sort(key=lambda each: (each is not last, each.distinct > 2, each is not first))
    return [column.name for column in likely]


def guess_target(table: Table) -> Column:
    """A column with one value is picked where it looks meant, so that the refusal says why."""
    constant = []
    for words, most in _OUTCOME_NAMES:
        named = [each for each in table.columns if each.name.strip().casefold() in words]
        usable = [column for column in named if _has_classes(column, most)]
        constant += [column for column in named if column.distinct == 1]
        if len(usable) == 1:
            return usable[0]
        if usable:
            raise TargetNeeded(_candidates(table))
    first, last = table.columns[0], table.columns[-1]
    ends = [each for each in dict.fromkeys((first, last)) if each.distinct == 2]
    if len(ends) == 1 and not constant and not _recodes_another(ends[0], table):
        return ends[0]
    candidates = _candidates(table)
    if not any(table[name].distinct == 2 for name in candidates):
        constant += [each for each in (last, first) if each.distinct == 1]
    if constant:
        return constant[0]
    raise TargetNeeded(candidates)


def _recodes_another(column: Column, table: Table) -> bool:
    """As a 0/1 copy of a text column does, which people append at the end of a file."""
    others = (each for each in table.columns if each is not column and each.distinct == 2)
    return any(
        np.count_nonzero(np.bincount(3 * column.categories.codes + each.categories.codes + 4)) == 2
        for each in others
    )


def _has_classes(column: Column, most: int) -> bool:
    return 2 <= column.distinct <= min(most, max(2, len(column.blank) / 2))
