"""Which rows of a test table the model was fitted on."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Vector
from lrweb.data.table import Table
from lrweb.data.typed_columns import MANY_SPELLINGS

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STANDARD_ERRORS = 3


def count_fitted_rows(study: Study, table: Table, rows: Indices) -> int:
    """How many of the rows repeat a fitted one; 0 if chance would give that many.

    An identifier tells look-alikes apart, but a copy may have been numbered anew. So rows are
    compared on every shared column, and again on the model's alone, all as they were read.
    """
    # Rows that were left out for their blanks have still taught the model what a blank means.
    fitted = study.prepared.in_source(np.unique(study.known_cases[0]))
    shared = [name for name in study.source.names if table.find(name) is not None]
    sources = study.prepared.preparation.sources([*study.features.by_name, study.outcome.column])
    for names in (shared, [name for name in shared if name in sources]):
        old, new = np.zeros(len(fitted), np.uint64), np.zeros(len(rows), np.uint64)
        for ours, theirs in _comparable(study.source, table, names):
            old, new = _mix(old, ours[fitted]), _mix(new, theirs[rows])
        if repeats := _repeats(old, new):
            return repeats
    return 0


def _comparable(ours: Table, theirs: Table, names: list[str]) -> Iterator[tuple[Vector, Vector]]:
    for own, other in ((ours[name], theirs[name]) for name in names):
        if own.kind == "number":
            yield own.numbers, other.numbers
        elif max(len(own.spellings), len(other.spellings)) <= MANY_SPELLINGS:
            codes = other.recode(own.categories.levels)
            yield own.categories.codes.astype(float), codes.astype(float)


def _mix(keys: NDArray[np.uint64], values: Vector) -> NDArray[np.uint64]:
    # A NaN and a zero each have more than one pattern of bits.
    bits = (np.nan_to_num(values, nan=np.inf) + 0.0).view(np.uint64)
    # A spreadsheet keeps 15 digits, so the last few bits may differ in a copy.
    rounded = (bits + np.uint64(2**15)) >> np.uint64(16)
    mixed = (keys ^ rounded ^ (rounded >> np.uint64(32))) * _MIXER
    return mixed ^ (mixed >> np.uint64(29))


def _repeats(old: NDArray[np.uint64], new: NDArray[np.uint64]) -> int:
    patterns, sizes = np.unique(old, return_counts=True)
    found = np.isin(new, patterns)
    if np.array_equal(old, new[found]):
        return len(old)
    # A new row has a twin among the fitted rows about as often as one of those has (Good, 1953).
    chance = (sizes[sizes > 1].sum() + 1) / (len(old) + 2)
    error = math.sqrt(chance * (1 - chance) * (1 / len(old) + 1 / len(new)))
    return int(found.sum()) if found.mean() > chance + _STANDARD_ERRORS * error else 0
