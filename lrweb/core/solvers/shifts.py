"""How far a fitted model's log-odds are off in marked groups of rows, shrunk towards zero."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.design.matrix import Design
from lrweb.core.families.base import Family
from lrweb.core.solvers.minimise import minimise
from lrweb.core.solvers.newton import exact_curvature
from lrweb.core.subspace import Only
from lrweb.core.work import finish


@dataclass(frozen=True)
class Shifts:
    values: Matrix
    """Predictors x groups."""
    gain: float
    """In log-likelihood, less the prior's penalty."""


def fit_shifts(
    family: Family, eta: Matrix, groups: Matrix, labels: Indices, sample_weight: Vector
) -> Shifts:
    """The posterior mode of `eta + shifts @ groups`, with a standard normal prior on log-odds.

    `groups` is groups x rows, of 0 and 1.
    """
    if not len(labels):
        return Shifts(np.zeros((len(eta), len(groups))), 0.0)
    objectives = family.objectives(Design.plain(groups.T), labels, sample_weight, penalised=True)
    # Against a baseline, a log-odds is the difference of two shifts.
    precision, rows, gain = 1.0 + family.has_baseline, [], 0.0
    for objective, offset in zip(objectives, np.split(eta, len(objectives)), strict=True):
        free = np.delete(np.arange(objective.size), objective.positions(np.zeros(1, np.intp)))
        total, start = objective.total_weight, np.zeros(objective.size)
        offset = offset.reshape(objective.linear_predictor(start).shape)
        design = replace(objective.design, offset=offset)
        held = replace(objective, design=design, penalty=Only(precision / total, free=free))
        solution = finish(minimise(held, start, curvature=exact_curvature))
        rows.append(held.expanded(solution.coef)[:, 1:])
        gain += (held.value(start) - solution.value) * total
    values = np.vstack(rows)
    return Shifts(values - values[0] * family.has_baseline, gain)
