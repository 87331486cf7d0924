"""Newton's method, run to its end."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from lrweb.core.arrays import Vector
from lrweb.core.losses.log import LogLoss, logit, sigmoid
from lrweb.core.objective import Objective
from lrweb.core.penalties import ElasticNet
from lrweb.core.solvers.curvature import LazyHessian
from lrweb.core.solvers.line_search import predicted_decrease
from lrweb.core.solvers.newton import Curvature, newton
from lrweb.core.work import Progress, Work

TOLERANCE = 1e-16
_ROUNDING = 1e-15
_MOST_STEPS = 200
_MOST_STALLS = 10
"""Steps that go nowhere. The first few may still bring a fresh Hessian."""
_STRIDE = 10


@dataclass(frozen=True)
class Solution:
    coef: Vector
    """Working coefficients, flat."""
    value: float
    converged: bool


def minimise(
    objective: Objective,
    start: Vector | None = None,
    tolerance: float = TOLERANCE,
    curvature: Curvature | None = None,
    foreseen: float = 0.0,
) -> Work[Solution]:
    """Step until the next move promises to gain less than `tolerance`, and make that move too.

    It is enough, too, if at their present rate the gains will then have fallen below `foreseen`.
    Separated classes pass this test at huge coefficients: fit them through `maximum_likelihood`.
    """
    if start is None:
        start = yield from start_from_sample(objective)
    steps = newton(objective, start, curvature or LazyHessian())
    stalls, last, before = 0, start, 0.0
    for step in islice(steps, _MOST_STEPS):
        stalls, last = stalls + 1 if step.coef is last else 0, step.coef
        gain = predicted_decrease(objective, step, step.move)
        if stalls > _MOST_STALLS or not np.isfinite(gain + step.loss):
            break
        # A lasso's gain is a difference of two penalties, and so no finer than their rounding.
        rounding = 0.0 if objective.penalty.is_smooth else _ROUNDING * step.loss
        if abs(gain) < tolerance + rounding or gain**2 < foreseen * before:
            coef = step.coef + step.move
            intercepts = objective.by_output(coef)[:, 0]
            intercepts[:] = objective.loss.centred(intercepts)
            return Solution(coef, step.loss - gain / 2, converged=True)
        before = gain
        yield Progress("fit")
    return Solution(step.coef, step.loss, converged=False)


def start_from_sample(objective: Objective) -> Work[Vector]:
    """On a tall table, the fit of a sample: the first, wandering steps then cost little."""
    design = objective.design
    rows = objective.sample_rows(_STRIDE)
    if len(rows) < max(1000, 10 * objective.size) or not objective.shares[rows].any():
        return objective.intercept_only()
    sample = objective.take(rows)
    if not objective.penalty.strength:
        # A slight ridge on the log odds ratios holds a level that is rare in the sample.
        units = np.where(design.is_numeric, 1.0, np.minimum(design.scale, 1.0))
        sample = replace(sample, penalty=ElasticNet(0.3 / len(rows), scale=units))
    solution = yield from minimise(sample, tolerance=0.1 * objective.size / len(rows))
    return _level_by_level(objective, solution.coef)


def _level_by_level(objective: Objective, coef: Vector) -> Vector:
    """Shift each level that a sample misjudged by its log odds ratio, observed over expected.

    Newton's method would cover that distance at about one unit a step.
    """
    design, loss = objective.design, objective.loss
    plain = design.crossings and all(cells.times is None for cells in design.crossings)
    if not plain or not isinstance(loss, LogLoss) or objective.penalty.strength:
        return coef
    levels = np.flatnonzero(~design.is_numeric)
    cases = objective.shares * design.n_rows
    predicted = sigmoid(objective.linear_predictor(coef))
    by_row = [cases, cases * objective.target, cases * predicted]
    total, *events = design.level_totals(np.array(by_row))
    observed, expected = (logit((each + 0.5) / (total + 1)) for each in events)
    shifts = observed - expected
    coef[levels] += np.where(np.abs(shifts) > 0.3, shifts, 0.0) * design.scale[levels]
    return coef
