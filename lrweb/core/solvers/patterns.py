"""Rows that are alike in every term and in their class, as one row with the weight of them all."""

import math
from dataclasses import replace

import numpy as np

from lrweb.core.objective import Objective
from lrweb.core.weighted import fractional

_MANY_ROWS = 4000
_MOST_CELLS_A_ROW = 8


def by_pattern(objective: Objective) -> Objective:
    """The same function of the coefficients, on half the rows or fewer; or else `objective`.

    Only categories are looked at, since finding equal numbers would take longer than the fit.
    """
    design, target = objective.design, objective.target
    others = (design.offset, *(each.times for each in design.crossings))
    if design.n_rows < _MANY_ROWS or len(design.numeric) > 1 or not design.crossings:
        return objective
    if any(each is not None for each in others) or fractional(target).any():
        return objective
    size = (int(target.max()) + 1) * math.prod(each.size for each in design.crossings)
    if size > _MOST_CELLS_A_ROW * design.n_rows:
        return objective
    cells = target.astype(np.intp)
    for each in design.crossings:
        cells = cells * each.size + each.codes
    totals = np.bincount(cells, objective.sample_weight).astype(float)
    if 2 * len(filled := np.flatnonzero(totals > 0)) > design.n_rows:
        return objective
    some_row = np.empty(len(totals), np.intp)
    some_row[cells] = np.arange(design.n_rows)
    return replace(objective.take(some_row[filled]), sample_weight=totals[filled])
