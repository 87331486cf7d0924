"""What is modelled: the outcome's classes, and each row's class and weight."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from lrweb.analysis.study.classes.cutoff import cutoff_offer
from lrweb.analysis.study.classes.order import evident_order, required_order
from lrweb.analysis.study.classes.positive import affirmative
from lrweb.analysis.study.classes.strays import ask_about_stray_classes
from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.core.families.base import Family
from lrweb.core.families.catalogue import families_for, family_for
from lrweb.core.families.conditional import Conditional
from lrweb.core.weighted import fractional
from lrweb.data.cells.labels import find_label
from lrweb.data.features.learning import commonest, level_sizes
from lrweb.data.features.ties import by_alphabet
from lrweb.data.table import Table
from lrweb.data.typed_columns import BLANK, Column
from lrweb.notices import Message, Notice, Question, Refusal, Remedy, Unanswered
from lrweb.settings.classify import Settings

Labelled: TypeAlias = tuple[Indices, Indices, Vector]
"""Rows of a table, their class codes and their weights."""

MAX_CLASSES = 100
_MANY_CLASSES = 10
_FEW = 5


@dataclass(frozen=True)
class Outcome:
    """`classes` is (negative, positive), or several with the baseline first.

    For an ordered family, they run from low to high.
    """

    column: str
    classes: tuple[str, ...]
    trials: str | None = None
    against_rest: bool = False
    """The negative class is every label but the positive one."""
    order: tuple[str, ...] = field(default=(), compare=False)
    """Several classes from low to high, if they have an order."""

    @property
    def listed(self) -> list[int]:
        """The classes' codes in the order in which to show them."""
        return [self.classes.index(label) for label in self.order or self.classes]

    @property
    def positive(self) -> str | None:
        return self.classes[1] if family_for(len(self.classes)).has_threshold else None

    def family(self, multiclass: str, sets: Indices | None = None) -> Family:
        """By that setting or, for rows in matched `sets`, the conditional one."""
        return family_for(len(self.classes), multiclass) if sets is None else Conditional(sets=sets)

    def cases(self, table: Table, rows: Indices, sample_weight: Vector) -> Labelled:
        """Rows, class codes and weights. A blank or unknown class has a negative code.

        A row of trials comes twice, for its failures and for its successes, so that nothing
        further on needs to know of trials.
        """
        column = table[self.column]
        if self.against_rest:
            levels, codes = column.categories.levels, column.categories.codes[rows]
            positive = codes == find_label(self.classes[1], levels)
            return rows, np.where(codes == BLANK, BLANK, positive), sample_weight
        if self.trials is None:
            return rows, column.recode(self.classes)[rows], sample_weight
        successes, trials = column.numbers[rows], table[self.trials].numbers[rows]
        split = (np.column_stack([trials - successes, successes]) * sample_weight[:, None]).ravel()
        kept = np.flatnonzero(split > 0)
        return rows[kept // 2], kept % 2, split[kept]


def find_outcome(
    table: Table, column: Column, rows: Indices, sample_weight: Vector, settings: Settings
) -> Outcome | None:
    """The classes that the rows have, and which is set against which. None for fewer than two."""
    if settings.trials is not None and len(rows):
        outcome = Outcome(column.name, ("failure", "success"), table[settings.trials].name)
        codes = outcome.cases(table, rows, sample_weight)[1]
        if codes.min() < codes.max():
            return outcome
        code = "outcome.all_successes" if codes[0] else "outcome.all_failures"
        raise Refusal(Message(code, Message("outcome.needs_both"), column=column.name))
    sizes = level_sizes(column, rows, sample_weight)
    if len(sizes) < 2:
        return None
    usual = family_for(len(sizes), settings.multiclass).arranged_by[0]
    arrange = _ARRANGEMENTS[usual if settings.positive is None else "positive"]
    return arrange(column, sizes, settings)


def _in_order(column: Column, sizes: dict[str, float], settings: Settings) -> Outcome:
    order = required_order(column, list(sizes), settings)
    return Outcome(column.name, order, order=order)


def _against_baseline(column: Column, sizes: dict[str, float], settings: Settings) -> Outcome:
    labels = list(sizes)
    baseline = labels[0] if column.listed else commonest(column, sizes)
    if settings.baseline is not None:
        baseline = named_level(column.name, settings.baseline, labels)
    others = (each for each in labels if each != baseline)
    return Outcome(column.name, (baseline, *others), order=evident_order(column, labels))


def _positive_last(column: Column, sizes: dict[str, float], settings: Settings) -> Outcome:
    labels = list(sizes)
    if settings.baseline is not None:
        positive = labels[labels[0] == named_level(column.name, settings.baseline, labels)]
    if settings.positive is not None:
        positive = named_level(column.name, settings.positive, labels)
    elif settings.baseline is None:
        positive = _guess_positive(column, by_alphabet(column, labels), sizes)
    labels.remove(positive)
    if len(labels) > 1:
        return Outcome(column.name, (f"not {positive}", positive), against_rest=True)
    return Outcome(column.name, (labels[0], positive))


_ARRANGEMENTS = {"order": _in_order, "baseline": _against_baseline, "positive": _positive_last}


def named_level(column: str, label: str, levels: list[str]) -> str:
    """The level that a setting names, spelled as in the file."""
    position = find_label(label, levels)
    if position is None:
        raise Refusal(Message("study.no_such_level", column=column, label=label, levels=levels))
    return levels[position]


def check_classes(table: Table, column: Column, settings: Settings) -> None:
    """Refuse a column that cannot be an outcome, before any work is done on it."""
    name, distinct, known = column.name, column.distinct, int(np.count_nonzero(~column.blank))
    if distinct == 0:
        raise Refusal(Message("outcome.blank", column=name))
    if distinct == 1:
        only = Message("outcome.constant", column=name, label=column.categories.levels[0], n=known)
        raise Refusal(only + Message("outcome.needs_two"))
    if distinct > MAX_CLASSES:
        problem = Message("outcome.limit", column=name, n=distinct, most=MAX_CLASSES)
    elif settings.positive is None and settings.weights is None and distinct > max(5, known / 2):
        problem = Message("outcome.sparse", column=name, distinct=distinct, n=known)
    else:
        return ask_about_stray_classes(column, settings)
    if column.kind != "number":
        raise Refusal(problem + Message("outcome.regroup"))
    answers = (cutoff_offer(table, column, settings),)
    raise Unanswered([Question(problem + Message("outcome.not_amounts"), (), answers)])


def class_notices(
    table: Table, settings: Settings, outcome: Outcome, target: Indices, sample_weight: Vector
) -> list[Notice]:
    """Where the classes modelled may not be the ones meant."""
    if outcome.trials or outcome.against_rest:
        return []
    column, classes, found = table[outcome.column], outcome.classes, []
    family = outcome.family(settings.multiclass)
    about = {"column": column.name, "classes": len(classes)}
    if lost := [label for label in column.categories.levels if label not in classes]:
        found.append(Message("class_lost", labels=lost, **about))
    rare = [classes[code] for code in np.flatnonzero(np.bincount(target, sample_weight) < _FEW)]
    amounts = column.kind == "number" and len(classes) > _MANY_CLASSES
    if rare and not (amounts or family.has_threshold):
        found.append(Message("doubtful_classes.rare", labels=rare, n=len(rare), few=_FEW, **about))
    notices = [Notice(each, (column.name,)) for each in found]
    # Whoever chose another family has seen the choices.
    if outcome.order and family.per_class and (amounts or family == family_for(len(classes))):
        code = "doubtful_classes.amounts" if amounts else "ordered_classes"
        message = Message(code, low=outcome.order[0], high=outcome.order[-1], **about)
        cutoff = (cutoff_offer(table, column, settings),) if amounts else ()
        ordered = (x.name for x in families_for(len(classes)).values() if "order" in x.arranged_by)
        use = Remedy.setting(Message("order.use"), "multiclass", next(ordered))
        notices.append(Notice(message, (column.name,), (use, *cutoff)))
    return notices


def read_counts(table: Table, column: Column, role: str) -> Vector:
    """`role` is weights, survey_weights, trials or successes."""
    if column.kind != "number":
        raise Refusal(Message(f"counts.text.{role}", column=column.name))
    _refuse_rows(table, column, column.numbers < 0, f"counts.negative.{role}")
    return column.numbers


def check_trials(table: Table, successes: Column, trials: Column) -> None:
    counts = read_counts(table, successes, "successes")
    most = read_counts(table, trials, "trials")
    for column in (successes, trials):
        _refuse_rows(table, column, fractional(column.numbers), "counts.fraction")
    _refuse_rows(table, successes, counts > most, "counts.excess", trials=trials.name)


def _refuse_rows(table: Table, column: Column, faulty: Mask, code: str, **values: str) -> None:
    if faulty.any():
        value, row = column.numbers[faulty][0].item(), table.row_numbers[faulty][0].item()
        fault = Message(code, column=column.name, value=value, row=row, **values)
        raise Refusal(fault + Message("counts.correct"))


def _guess_positive(column: Column, labels: list[str], sizes: dict[str, float]) -> str:
    if column.kind == "number":
        return labels[1]
    said = affirmative(labels)
    if said is None and column.listed:
        return [*sizes][-1]
    return min(reversed(labels), key=sizes.__getitem__) if said is None else labels[said]
