"""From the chosen columns and the settings to the features of a model."""

import math
from collections.abc import Sequence

import numpy as np

from lrweb.analysis.study.applicable import idle_notices
from lrweb.analysis.study.classes.positive import affirmative
from lrweb.analysis.study.columns import MAX_COEFFICIENTS, MOST_REMEDIES, first_values
from lrweb.analysis.study.outcome import named_level
from lrweb.analysis.study.pooling import categorising, pool_settings
from lrweb.core.arrays import Indices, Vector
from lrweb.core.families.base import Family
from lrweb.core.weighted import fractional
from lrweb.core.work import Progress, Work
from lrweb.data.features.encoding import Selection, selection_of
from lrweb.data.features.learning import commonest, learn_category, learn_number, level_sizes
from lrweb.data.features.terms import Category, Features, Input, Number
from lrweb.data.prepare.steps import BLANK_LEVEL
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.notices import Message, Notice, Refusal
from lrweb.settings.classify import Settings

_FEW_VALUES = range(3, 11)


def by_column(table: Table, setting: dict[str, str]) -> dict[str, str]:
    """A setting's values under the table's own spelling of each name."""
    return {table[name].name: value for name, value in setting.items()}


def learn_inputs(
    table: Table, columns: list[Column], settings: Settings, rows: Indices, sizes: Vector
) -> Work[list[Input]]:
    references, shapes = by_column(table, settings.reference), by_column(table, settings.shape)
    pools, some = pool_settings(table, settings), selection_of(rows, table)
    inputs: list[Input] = []
    for column in columns:
        name, reference = column.name, references.get(column.name)
        if column.kind == "number" and reference is None:
            inputs.append(_number(column, some, sizes, shapes.get(name, "linear")))
        else:
            inputs.append(_category(column, some, sizes, reference, pools.get(name, 0)))
        yield Progress("features")
    return inputs


def _number(column: Column, rows: Selection, counts: Vector, shape: str) -> Number:
    number = learn_number(column, rows, counts, shape)
    if shape == "log" and number.low < 0:
        raise Refusal(Message("study.no_logarithm", column=column.name, low=number.low))
    return number


def _category(
    column: Column, rows: Selection, counts: Vector, reference: str | None, pool_below: int
) -> Category:
    # Sorting the levels of an identifier in a large file would hold up a certain refusal.
    if column.distinct > 10 * MAX_COEFFICIENTS and pool_below < 2:
        raise _too_many(Message("size.levels", column=column.name, n=column.distinct))
    category = learn_category(column, rows, counts, pool_below)
    if reference and category.other:
        # A label that was pooled stands for the pool.
        labels = list(dict.fromkeys([*category.levels, *category.pooled]))
        first = named_level(column.name, reference, labels)
        return category.against(first if first in category.levels else category.other)
    if reference:
        return category.against(named_level(column.name, reference, list(category.levels)))
    levels = [each for each in category.own_levels if each != BLANK_LEVEL]
    if column.listed and levels:
        return category.against(levels[0])
    if len(levels) == 2 and (said := affirmative(levels)) is not None:
        return category.against(levels[1 - said])
    if levels and category.fill == BLANK_LEVEL:
        sizes = level_sizes(column, rows, counts)
        return category.against(commonest(column, {each: sizes[each] for each in levels}))
    return category.against(category.fill)


def assemble(
    table: Table, inputs: Sequence[Input], offset: Number | None, settings: Settings, family: Family
) -> tuple[Features, list[Notice]]:
    order = {each.name: position for position, each in enumerate(inputs)}
    pairs, notices = [], idle_notices(table, settings, family)
    for text in settings.interaction:
        pair = split_interaction(table, text)
        if unused := [name for name in pair if name not in order]:
            message = Message("interaction_skipped", interaction=text, columns=unused)
            notices.append(Notice(message, tuple(unused)))
        else:
            pairs.append((min(pair, key=order.__getitem__), max(pair, key=order.__getitem__)))
    features = Features(tuple(inputs), tuple(dict.fromkeys(pairs)), settings.degree, offset)
    check_size(features, family.n_classes)
    _check_magnitudes(features)
    return features, notices


def few_whole_values(column: Column, number: Number) -> bool:
    """Whether the values could as well be codes of categories as amounts."""
    if number.low % 1 or number.high % 1 or number.shape != "linear":
        return False
    if len(set(first_values(column).tolist())) > _FEW_VALUES[-1]:
        return False
    return column.distinct in _FEW_VALUES and not fractional(column.numbers).any()


def category_offer(table: Table, features: Features) -> list[Notice]:
    numbers = (each for each in features.inputs if isinstance(each, Number))
    columns = tuple(each.name for each in numbers if few_whole_values(table[each.name], each))
    if not columns:
        return []
    remedies = tuple(map(categorising, columns[:MOST_REMEDIES]))
    return [Notice(Message("maybe_category", columns=columns, n=len(columns)), columns, remedies)]


def split_interaction(table: Table, text: str) -> tuple[str, str]:
    # A name may have a colon of its own, so each one is tried.
    halves = [(text[:at], text[at + 1 :]) for at, letter in enumerate(text) if letter == ":"]
    found = [pair for pair in halves if all(map(table.find, pair))]
    pair = [table[name].name for half in (found or halves)[:1] for name in half]
    if len(set(pair)) != 2:
        raise Refusal(Message("study.bad_interaction", interaction=text))
    return pair[0], pair[1]


def check_size(features: Features, n_classes: int) -> None:
    most = MAX_COEFFICIENTS // (n_classes - 1)
    if features.count_terms(most) <= most:
        return
    facts = [Message("size.classes", classes=n_classes, n=most)] * (most < MAX_COEFFICIENTS)
    categories = [each for each in features.inputs if isinstance(each, Category)]
    largest = max(categories, key=lambda each: len(each.levels), default=None)
    if largest and len(largest.levels) > most / 10:
        facts.append(Message("size.levels", column=largest.name, n=len(largest.levels)))
    raise _too_many(*facts)


def _check_magnitudes(features: Features) -> None:
    """A fit squares every term, so these would overflow or vanish."""
    ends = {x.name: np.array([x.low, x.high]) for x in features.inputs if isinstance(x, Number)}
    with np.errstate(all="ignore"):
        for curves in (product.curves for product in features.products):
            size = math.prod(np.abs(curve(ends[curve.column])).max() for curve in curves)
            if not 1e-100 < size < 1e100:
                code = "study.too_small" if size < 1 else "study.too_large"
                names = [curve.name for curve in curves]
                raise Refusal(Message(code, Message("study.magnitudes"), names=names))


def _too_many(*facts: Message) -> Refusal:
    return Refusal(Message("size.limit", *facts, Message("size.advice"), n=MAX_COEFFICIENTS))
