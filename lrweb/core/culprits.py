"""Which columns are behind a separation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lrweb.core.aliasing import condition, independent_terms
from lrweb.core.arrays import Indices
from lrweb.core.objective import Objective
from lrweb.core.separation import Separation, find_separation
from lrweb.core.work import Work

_SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Culprits:
    """Columns, by their place in the list that was given."""

    alone: list[int]
    """Each of these separates some rows by itself."""
    decisive: list[int]
    """Those of `alone` that separate every row."""
    together: list[int]
    """A set that separates as the whole does, and from which no column can be left out.

    Empty when single columns explain the separation.
    """


def separating_columns(
    objective: Objective, columns: Sequence[Indices], whole: Separation
) -> Work[Culprits]:
    """`columns` lists the terms of each column."""
    free = np.abs(objective.by_output(whole.free.T)).max(axis=(0, 1)) > 1e-7
    suspects = [at for at, terms in enumerate(columns) if free[terms].any()]
    alone, decisive = [], []
    for at in suspects:
        if separation := (yield from _separation_by(objective, [columns[at]])):
            alone.append(at)
            decisive += [at] * separation.complete
    if decisive or (alone and not whole.complete):
        return Culprits(alone, decisive, [])

    use = np.abs(objective.by_output(whole.direction)).max(axis=0)
    needed = sorted(suspects, key=lambda at: use[columns[at]].max())
    # Leave out the least used first, in ever smaller batches: most columns go in a few tries.
    batch = len(needed)
    while batch > 1:
        batch, start = batch // 2, 0
        while start < len(needed):
            rest = needed[:start] + needed[start + batch :]
            separation = yield from _separation_by(objective, [columns[at] for at in rest])
            if separation and separation.complete == whole.complete:
                needed = rest
            else:
                start += batch
    return Culprits(alone, [], sorted(needed))


def _separation_by(objective: Objective, columns: list[Indices]) -> Work[Separation | None]:
    part = objective.select(np.unique(np.concatenate([np.zeros(1, np.intp), *columns])))
    if part.design.n_rows > 2 * _SAMPLE_ROWS:
        # Overlap among some rows that pin down every term is overlap among all.
        stride = part.design.n_rows // _SAMPLE_ROWS
        sample = part.take(np.flatnonzero(part.shares)[::stride])
        pinned = len(independent_terms(sample.design)) == part.design.n_terms
        if pinned and not (yield from _well_posed_search(sample)):
            return None
    return (yield from _well_posed_search(part))


def _well_posed_search(objective: Objective) -> Work[Separation | None]:
    return find_separation(objective.on(condition(objective.design, objective.shares).design))
