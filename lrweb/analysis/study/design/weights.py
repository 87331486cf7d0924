"""What a column of weights is: counts of cases, or sampling weights."""

from collections.abc import Sequence

import numpy as np

from lrweb.core.arrays import Indices, Vector
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.link import write_pairs
from lrweb.notices import Message, Question, Remedy
from lrweb.settings.model import ModelSettings

_SMALL_MEAN = 10
_SMALL_MOST = 20
_FULL_ENOUGH = 0.25
"""Of the combinations of its columns' values, a tally lists at least this share."""


def doubtful_counts(
    table: Table, settings: ModelSettings, target: Column, features: Sequence[Column], rows: Indices
) -> list[Question]:
    """Taken for counts, sampling weights make any noise significant."""
    if settings.weights is None or settings.weights_are == "counts":
        return []
    column = table[settings.weights]
    weights: Vector = column.numbers[rows]
    small = weights.mean() <= _SMALL_MEAN or weights.max() <= _SMALL_MOST
    if (weights % 1).any():
        doubt = "weights.fractions"
    elif small or is_tally(table, features, column, target, rows):
        return []
    else:
        doubt = "weights.large"
    sizes = {"low": weights.min(), "high": weights.max(), "cases": weights.sum(), "n": len(rows)}
    sampling = write_pairs([("weights", ""), ("survey_weights", column.name)])
    answers = (
        Remedy(Message("weights.are_sampling"), sampling),
        Remedy(Message("weights.are_counts"), "weights_are=counts"),
    )
    message = Message("weights", column=column.name) + Message(doubt, **sizes)
    return [Question(message + Message("weights.kinds"), (), answers)]


def _describing(
    table: Table, features: Sequence[Column], others: Sequence[Column], rows: Indices
) -> list[Column]:
    """A tally may be by more columns than the model uses, but not by a row's own number."""
    taken = {column.name for column in (*features, *others)}
    unused = (column for column in table.columns if column.name not in taken)
    return [*features, *(column for column in unused if column.distinct <= len(rows) / 2)]


def is_tally(
    table: Table, features: Sequence[Column], counts: Column, target: Column, rows: Indices
) -> bool:
    """No row repeats another, although so many are alike that rows of a sample would."""
    columns = _describing(table, features, (counts, target), rows)
    patterns, possible = np.zeros(len(rows), dtype=np.int64), 1
    for column in columns:
        patterns = _crossed(patterns, column, rows)
        possible *= len(np.unique(column.categories.codes[rows]))
    if _crossed(patterns, target, rows).max() + 1 < len(rows):
        return False
    sizes = np.bincount(patterns)
    paired = sizes[sizes > 1].sum() >= len(rows) / 2
    # One column alone, such as a measurement, always lists all of its own values.
    crossed = len(sizes) > max(column.distinct for column in columns)
    return bool(paired or (crossed and possible <= len(sizes) / _FULL_ENOUGH))


def _crossed(patterns: Indices, column: Column, rows: Indices) -> Indices:
    categories = column.categories
    pairs = patterns.astype(np.int64) * (len(categories.levels) + 1) + categories.codes[rows]
    return np.unique(pairs, return_inverse=True)[1]
