"""Pooling a category's rare levels: what to say of it, and when to offer it."""

from collections.abc import Iterator

import numpy as np

from lrweb.analysis.study.outcome import Labelled
from lrweb.core.arrays import Indices, Vector
from lrweb.core.families.base import Family
from lrweb.data.cells.labels import find_name
from lrweb.data.features.learning import SLACK, level_sizes, rare_levels
from lrweb.data.features.terms import Category, Features
from lrweb.data.table import Table
from lrweb.data.typed_columns import MANY_SPELLINGS, Column
from lrweb.notices import Message, Notice, Remedy
from lrweb.settings.classify import Settings

_FEW_CASES = 10
_SMALL_SHARE = 0.1
_MOST_KEPT = 50
_ROUND_SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 5, 3)


def pool_settings(table: Table, settings: Settings) -> dict[str, int]:
    """By column, the number of cases below which a level is rare."""
    return {table[name].name: size for name, size in settings.pool.items() if size}


def pool_size(size: int, settings: Settings) -> Message:
    """So many of whatever is counted."""
    if settings.trials:
        return Message("pooled.trials", n=size)
    return Message("pooled.cases" if settings.weights else "pooled.rows", n=size)


def pooling_notices(
    table: Table, settings: Settings, features: Features, rows: Indices, counts: Vector
) -> Iterator[Notice]:
    for name, size in pool_settings(table, settings).items():
        category = features.by_name.get(name)
        if isinstance(category, Category):
            sizes = level_sizes(table[name], rows, counts)
            yield Notice(_what_was_pooled(category, sizes, pool_size(size, settings)), (name,))
        elif category is not None:
            idle = Message("setting_unused.amounts", setting=f"pool.{name}")
            yield Notice(idle, (name,), (categorising(name),))


def categorising(name: str) -> Remedy:
    return Remedy.setting(Message("study.categorise", column=name), f"reference.{name}", "")


def all_rare(category: Category, settings: Settings) -> tuple[Message, Remedy]:
    """Why pooling has left a column nothing, and the way back."""
    undo = Message("pooled.undo", column=category.name)
    reason = Message("skip.all_rare", least=pool_size(category.pool_below, settings))
    return reason, Remedy.setting(undo, _key(category.name, settings), "")


def pooling_to_use(
    column: Column, settings: Settings, rows: Indices, counts: Vector
) -> tuple[Remedy, ...]:
    """For a column of too many levels: a round size that leaves it a few, if there is one."""
    if column.distinct <= MANY_SPELLINGS or column.spellings.counts.max() >= _FEW_CASES:
        sizes = level_sizes(column, rows, counts)
        for size in _ROUND_SIZES:
            if 0 < len(sizes) - len(rare_levels(sizes, size)) <= _MOST_KEPT:
                return (_pool(column.name, size, settings),)
    return ()


def pooling_to_overlap(
    column: Column, cases: Labelled, family: Family, settings: Settings
) -> tuple[Remedy, ...]:
    """The least pooling after which the column separates no classes, if its rare levels do."""
    (rows, target, counts), categories = cases, column.categories
    codes, by_class = categories.codes[rows], np.zeros((len(categories.levels), family.n_classes))
    np.add.at(by_class, (codes[codes >= 0], target[codes >= 0]), counts[codes >= 0])
    sizes = by_class.sum(axis=1)
    # Blanks that are filled join the commonest level, though they do not count towards its size.
    by_class[sizes.argmax()] += np.bincount(target[codes < 0], counts[codes < 0], family.n_classes)
    by_class, sizes = by_class[sizes > 0], sizes[sizes > 0]
    at_fault = family.separating_gaps(by_class > 0).any(axis=1)
    if not at_fault.any() or sizes[at_fault].max() >= max(_FEW_CASES, _SMALL_SHARE * sizes.sum()):
        return ()
    whole = np.floor(sizes + SLACK).astype(int)
    for size in (np.unique(whole) + 1).tolist():
        rare = whole < size
        pooled = np.vstack([by_class[~rare], by_class[rare].sum(axis=0)])
        if not rare.all() and not family.separating_gaps(pooled > 0).any():
            return (_pool(column.name, size, settings),)
    return ()


def _what_was_pooled(category: Category, sizes: dict[str, float], least: Message) -> Message:
    about = {"column": category.name, "least": least}
    rare = rare_levels(sizes, category.pool_below)
    if category.other is not None:
        return Message("pooled", labels=rare, n=len(rare), other=category.other, **about)
    return Message("not_pooled.one" if rare else "not_pooled", labels=rare, **about)


def _pool(name: str, size: int, settings: Settings) -> Remedy:
    action = Message("pooled.offer", column=name, least=pool_size(size, settings))
    return Remedy.setting(action, _key(name, settings), str(size))


def _key(name: str, settings: Settings) -> str:
    """As the settings spell the column already, so that there are not two."""
    spelled = (each for each in settings.pool if find_name(each, [name]) is not None)
    return f"pool.{next(spelled, name)}"
