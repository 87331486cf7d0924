"""What a comparison within matched sets can use, and what to say of the rest."""

from dataclasses import dataclass

import numpy as np

from lrweb.analysis.study.columns import Skip
from lrweb.analysis.study.outcome import Labelled, Outcome
from lrweb.analysis.study.specification import split_interaction
from lrweb.core.arrays import Indices
from lrweb.core.families.catalogue import family_for
from lrweb.core.losses.conditional import informative_rows, set_sizes
from lrweb.data.features.terms import Features
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.notices import Message, Notice, Question, Refusal, Remedy, Unanswered
from lrweb.settings.classify import Settings

MOST_ROWS_A_SET = 5000
MOST_CELLS = 20_000_000
"""Rows times terms: centred within sets, even indicators must be written out."""
_BETWEEN_SETS = Skip(Message("skip.between_sets"))
_UNMATCH = Remedy(Message("matched.remove"), "matched=")
_MOST_CLASSES_OFFERED = 4


@dataclass(frozen=True)
class Matching:
    """The column that names the sets, and the sets that were left out of the fit."""

    column: str
    without_case: int
    without_control: int
    rows_left_out: int

    def sets(self, table: Table, rows: Indices) -> Indices:
        return table[self.column].categories.codes[rows].astype(np.intp)

    def to_dict(self, table: Table, rows: Indices) -> dict[str, object]:
        return {
            "column": self.column,
            "sets": int(np.count_nonzero(np.bincount(self.sets(table, rows)))),
            "sets_without_case": self.without_case,
            "sets_without_control": self.without_control,
        }

    def notices(self, outcome: Outcome) -> list[Notice]:
        lost = {"case": self.without_case, "control": self.without_control}
        said = [
            Message(f"sets_dropped.no_{kind}", n=n, label=outcome.classes[1])
            for kind, n in lost.items()
            if n
        ]
        rest = Message("sets_dropped", n=self.rows_left_out)
        return [Notice(sum([*said[1:], rest], said[0]), (self.column,))] if said else []


def match(
    table: Table, settings: Settings, outcome: Outcome, usable: Labelled
) -> tuple[Matching | None, Labelled]:
    """Of the usable rows, classes and weights, keep the sets with both a case and a control."""
    if settings.matched is None:
        return None, usable
    column, (rows, target, sample_weight) = table[settings.matched], usable
    if column.name == outcome.column:
        raise _refusal(Message("matched.outcome", column=column.name))
    if not family_for(len(outcome.classes)).has_threshold:
        choices = (
            Remedy.setting(Message("matched.cases_are", label=x), "positive", x)
            for x in outcome.classes[:_MOST_CLASSES_OFFERED]
        )
        raise _refusal(Message("matched.classes", column=outcome.column), *choices)
    sets = column.categories.codes[rows].astype(np.intp)
    cases, controls = set_sizes(sets, target)
    kept = informative_rows(sets, target)
    if not kept.any():
        raise _refusal(Message("matched.no_sets", column=column.name, label=outcome.classes[1]))
    sizes = np.bincount(sets[kept])
    if sizes.max() > MOST_ROWS_A_SET:
        largest = {"label": column.categories.levels[sizes.argmax()], "n": int(sizes.max())}
        raise _refusal(
            Message("matched.large", column=column.name, most=MOST_ROWS_A_SET, **largest)
        )
    lacking = (int(np.sum((x == 0) & (cases + controls > 0))) for x in (cases, controls))
    matching = Matching(column.name, next(lacking), next(lacking), int(np.sum(~kept)))
    return matching, (rows[kept], target[kept], sample_weight[kept])


def between_sets(
    table: Table, columns: list[Column], settings: Settings, matching: Matching, rows: Indices
) -> dict[str, Skip]:
    """The columns that only differ between sets, unless an interaction needs them."""
    interacting = {name for text in settings.interaction for name in split_interaction(table, text)}
    sets = matching.sets(table, rows)
    others = (each for each in columns if each.name not in interacting)
    return {each.name: _BETWEEN_SETS for each in others if not _varies_within(each, rows, sets)}


def matched_on(skipped: dict[str, Skip]) -> list[str]:
    """The columns that were skipped for that reason, and so can still interact."""
    return [name for name, skip in skipped.items() if skip == _BETWEEN_SETS]


def check_cells(features: Features, n_rows: int) -> None:
    if n_rows * (terms := len(features.terms) - 1) > MOST_CELLS:
        raise Refusal(Message("matched.cells", rows=n_rows, terms=terms, most=MOST_CELLS))


def _varies_within(column: Column, rows: Indices, sets: Indices) -> bool:
    """A blank is no difference, although its fill would make one."""
    known = ~column.blank[rows]
    values = (column.numbers if column.kind == "number" else column.categories.codes)[rows[known]]
    one_of_each = np.zeros(sets.max() + 1, values.dtype)
    one_of_each[sets[known]] = values
    return bool((values != one_of_each[sets[known]]).any())


def _refusal(message: Message, *answers: Remedy) -> Refusal:
    return Unanswered([Question(message, (), (*answers, _UNMATCH))])
