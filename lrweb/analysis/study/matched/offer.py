"""Finds a column that looks like matched sets: it spreads the cases far more evenly than chance."""

import numpy as np

from lrweb.analysis.study.outcome import Outcome
from lrweb.core.arrays import Indices, Mask
from lrweb.core.distributions import chi_square_p_value
from lrweb.core.families.base import Family
from lrweb.core.losses.conditional import set_sizes
from lrweb.core.weighted import fractional
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.notices import Message, Notice, Remedy
from lrweb.settings.classify import Settings

_FEWEST_SETS = 15
_MOST_ROWS = 200
"""In larger sets, a term for each does no harm."""
_MIXED = 0.75
"""The least share of the sets that must have both a case and a control."""
_CHANCE = 1e-6


def matching_offer(
    table: Table, settings: Settings, outcome: Outcome, family: Family, known: Mask
) -> list[Notice]:
    """`known` rows have an outcome. Blanks elsewhere would break up the sets."""
    # A tally lists each pattern once for each outcome, which is as even as can be.
    if not family.has_threshold or outcome.against_rest or settings.weights or settings.trials:
        return []
    columns = [x for x in table.columns if x.name != outcome.column and _has_small_groups(x)]
    if not columns:
        return []
    rows, target, _ = outcome.cases(table, np.flatnonzero(known), np.ones(known.sum()))
    counts = {each.name: _count_sets(each, rows, target) for each in columns}
    # The variables that were matched on look alike, but their groups are coarser.
    name = max(counts, key=counts.__getitem__)
    if not counts[name]:
        return []
    finding = Message("maybe_matched", column=name, n=counts[name], label=outcome.classes[1])
    remedy = Remedy.setting(Message("matched.use", column=name), "matched", name)
    return [Notice(finding, (name,), (remedy,))]


def _has_small_groups(column: Column) -> bool:
    """By a few rows' groups, since to count every column's values would slow each first fit."""
    n_rows = len(column.blank)
    if column.kind == "date":
        return False
    if column.kind != "number":
        return max(_FEWEST_SETS, n_rows / _MOST_ROWS) <= column.distinct <= 0.6 * n_rows
    probes = column.numbers[n_rows // 8 :: max(n_rows // 4, 1)].tolist()
    if any(each % 1 > 0 for each in probes):
        return False
    sizes = sorted(int(np.count_nonzero(column.numbers == each)) for each in probes)
    return sizes[-1] > 1 and sizes[len(sizes) // 2] <= min(_MOST_ROWS, n_rows / 5)


def _codes(column: Column, rows: Indices) -> Indices:
    """Equal for equal values. Small whole numbers serve as they are, which spares a sort."""
    if column.kind != "number":
        return column.categories.codes[rows]
    values = column.numbers[rows]
    if 0 <= values.min() <= values.max() < 4 * len(rows) and not fractional(values).any():
        return values.astype(np.intp)
    return np.unique(values, return_inverse=True)[1]


def _count_sets(column: Column, rows: Indices, target: Indices) -> int:
    """0 unless Pearson's statistic lies far out in its lower tail."""
    known = ~column.blank[rows]
    if np.count_nonzero(known) < _MIXED * len(rows):
        return 0
    if not known.all():
        rows, target = rows[known], target[known]
    sizes = np.array(set_sizes(_codes(column, rows), target))
    cases, controls = sizes[:, sizes.any(axis=0)]
    n_sets, share = len(cases), target.mean()
    if n_sets < _FEWEST_SETS or np.mean(cases * controls > 0) < _MIXED:
        return 0
    expected = (cases + controls) * share
    statistic = float(np.sum((cases - expected) ** 2 / (expected * (1 - share))))
    even = statistic < 0.6 * n_sets and chi_square_p_value(statistic, n_sets - 1) > 1 - _CHANCE
    return n_sets if even else 0
