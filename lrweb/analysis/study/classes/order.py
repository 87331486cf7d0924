"""An outcome's classes from low to high, for a model that needs them so."""

import itertools

from lrweb.analysis.study.classes.strays import leave_out_classes
from lrweb.data.cells.labels import find_label
from lrweb.data.cells.order import natural_order, order_of_answers
from lrweb.data.typed_columns import Column, TextColumn
from lrweb.notices import Message, Question, Refusal, Remedy, Unanswered
from lrweb.settings.classify import Settings

_MOST_PERMUTED = 3
_GRADE_LETTERS = 2


def evident_order(column: Column, labels: list[str]) -> tuple[str, ...]:
    """Labels, which come as the column lists them, from low to high; or none if in doubt."""
    known = set(labels) <= set(column.order) if isinstance(column, TextColumn) else column.ordered
    return tuple(labels) if known else natural_order(labels) or ()


def required_order(column: Column, labels: list[str], settings: Settings) -> tuple[str, ...]:
    """By the `order` setting, or else as is evident, or else by asking."""
    if settings.order:
        return _stated_order(column, labels, settings.order)
    if order := evident_order(column, labels):
        return order
    message = Message("order", column=column.name, labels=labels)
    raise Unanswered([Question(message, (column.name,), _answers(column, labels, settings))])


def _stated_order(column: Column, labels: list[str], stated: list[str]) -> tuple[str, ...]:
    """It may name a level whose rows are all left out."""
    levels, order = column.categories.levels, list[str]()
    advice = Message("order.advice", labels=labels)
    for label in stated:
        if (at := find_label(label, levels)) is None:
            raise Refusal(Message("order.invents", advice, column=column.name, label=label))
        if levels[at] in order:
            raise Refusal(Message("order.repeats", advice, label=levels[at]))
        order.append(levels[at])
    if omitted := [each for each in labels if each not in order]:
        raise Refusal(Message("order.omits", advice, labels=omitted))
    return tuple(each for each in order if each in labels)


def _answers(column: Column, labels: list[str], settings: Settings) -> tuple[Remedy, ...]:
    unordered = Remedy(Message("order.none"), "multiclass=softmax")
    if graded := order_of_answers(labels):
        others = [each for each in labels if each not in graded]
        return leave_out_classes(column, others, settings), unordered
    orders: list[tuple[str, ...]] = []
    if len(labels) <= _MOST_PERMUTED:
        orders = list(itertools.permutations(labels))
    elif max(map(len, labels)) <= _GRADE_LETTERS:
        orders = [tuple(labels), tuple(reversed(labels))]
    answers = (Remedy.setting(Message("order.rising", labels=x), "order", *x) for x in orders)
    return *answers, unordered
