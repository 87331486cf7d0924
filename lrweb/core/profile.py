"""Intervals and tests from the likelihood itself, with one coefficient held at a time."""

import math
from dataclasses import dataclass, replace

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.curvature import ThriftyCurvature
from lrweb.core.distributions import Z_95, normal_p_value
from lrweb.core.likelihood import well_conditioned
from lrweb.core.linalg import solve_damped
from lrweb.core.minimise import intercept_only, minimise
from lrweb.core.objective import Objective
from lrweb.core.subspace import Holding, Within
from lrweb.core.wald import original
from lrweb.core.work import Progress, Work, reporting

_MOST_TRIES = 40
_UNDERFLOW = 38.6
"""Past this many standard errors a p-value is too small for a float."""


def profile_intervals(objective: Objective, weights: Vector) -> Work[Matrix]:
    """A row of low and high for each original coefficient, at 95%; NaN where a fit failed.

    `weights` minimise `objective`. For Firth's intervals, pass the FirthObjective.
    """
    profiles, intervals = _profiles(objective, weights), []
    for done, profile in enumerate(profiles):
        progress = Progress("Profiling the intervals", done / len(profiles))
        low = yield from reporting(profile.bound(-1), progress)
        high = yield from reporting(profile.bound(+1), progress)
        intervals.append((low, high))
    return np.array(intervals)


def likelihood_ratio_p_values(objective: Objective, weights: Vector) -> Work[Vector]:
    """For each original coefficient, the test that it is zero; NaN where a fit failed."""
    profiles, p_values = _profiles(objective, weights), []
    for done, profile in enumerate(profiles):
        progress = Progress("Testing each term", done / len(profiles))
        p_values.append((yield from reporting(profile.p_value(), progress)))
    return np.array(p_values)


def deviance_lost(objective: Objective, weights: Vector, terms: Indices) -> Work[float]:
    """The likelihood-ratio statistic for holding some terms at zero; NaN if the fit failed.

    The terms are held, not removed, because Firth's penalty must stay that of the whole model.
    """
    kept = np.tile(~np.isin(np.arange(objective.design.n_terms), terms), objective.loss.outputs)
    held = replace(objective, penalty=Within(directions=np.eye(objective.size)[:, kept]))
    start = min(weights * kept, intercept_only(objective), key=objective.value)
    total = objective.total_weight
    solution = yield from minimise(held, start, 1e-10 / total, ThriftyCurvature(exact=False))
    lost = max(2 * total * (solution.value - objective.value(weights)), 0.0)
    return lost if solution.converged else math.nan


@dataclass(frozen=True)
class _Point:
    """The best fit with the coefficient held `offset` away from its estimate."""

    offset: float
    weights: Vector
    root: float
    """The square root of the deviance lost, which grows almost in proportion to the offset."""


@dataclass(frozen=True)
class _Profile:
    objective: Objective
    best: _Point
    lowest: float
    hessian: Matrix
    contrast: Vector
    """`contrast @ weights` is the coefficient."""
    response: Vector
    """The inverse Hessian times the contrast: how the other weights give way."""

    @property
    def estimate(self) -> float:
        return float(self.contrast @ self.best.weights)

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.contrast @ self.response / self.objective.total_weight)

    def bound(self, side: int) -> Work[float]:
        """The secant method on the root, kept inside what is known to bracket the bound."""
        before, last = self.best, self.best
        inside, outside = 0.0, math.inf
        distance = Z_95 * self.standard_error
        curvature = ThriftyCurvature(self.hessian, exact=False)
        for _ in range(_MOST_TRIES):
            point = yield from self._fit(side * distance, before, last, curvature, 1e-6)
            if math.isnan(point.root):
                # The leap was too long to recover from.
                before, distance = last, (distance + abs(last.offset)) / 2
                curvature = ThriftyCurvature(exact=False)
                continue
            before, last = last, point
            inside, outside = (distance, outside) if point.root < Z_95 else (inside, distance)
            if outside - inside < 1e-4 * inside:
                # Firth's profile can jump past the bound, where the best fit changes peak.
                return self.estimate + side * outside
            slope = (point.root - before.root) / (distance - abs(before.offset) or math.inf)
            guess = distance + (Z_95 - point.root) / max(slope, 1e-300)
            if abs(point.root - Z_95) < 1e-3 and inside <= guess <= outside:
                return self.estimate + side * guess
            distance = guess if inside < guess < outside else (inside + outside) / 2
            distance = min(distance, 3 * abs(point.offset))
        return math.nan

    def p_value(self) -> Work[float]:
        """Walk to zero in stages: Firth's likelihood can have other peaks far from the estimate."""
        before, last = self.best, self.best
        curvature = ThriftyCurvature(self.hessian, exact=False)
        distance = Z_95 * self.standard_error
        while last.offset != -self.estimate and last.root < _UNDERFLOW:
            distance *= 3
            arrived = distance >= abs(self.estimate)
            offset = -self.estimate if arrived else math.copysign(distance, -self.estimate)
            slack = 1e-8 * min(1.0, (offset / self.standard_error) ** 2) if arrived else 1e-2
            before, last = last, (yield from self._fit(offset, before, last, curvature, slack))
        return normal_p_value(last.root)

    def _fit(
        self, offset: float, before: _Point, last: _Point, curvature: ThriftyCurvature, slack: float
    ) -> Work[_Point]:
        """Start on the line through the last two points. `slack` is in units of deviance."""
        if last is before:
            trend = self.response / (self.contrast @ self.response)
        else:
            trend = (last.weights - before.weights) / (last.offset - before.offset)
        start = last.weights + (offset - last.offset) * trend
        held = replace(self.objective, penalty=Holding(contrast=self.contrast))
        total = self.objective.total_weight
        solution = yield from minimise(held, start, max(slack / total, 1e-18), curvature)
        root = math.sqrt(max(2 * total * (solution.value - self.lowest), 0.0))
        yield Progress("Fitting")
        return _Point(offset, solution.weights, root if solution.converged else math.nan)


def _profiles(objective: Objective, weights: Vector) -> list[_Profile]:
    conditioned, basis = well_conditioned(objective)
    best = _Point(0.0, np.asarray(np.linalg.solve(basis, weights)), 0.0)
    lowest, hessian = conditioned.value(best.weights), conditioned.hessian(best.weights)
    contrasts = original(objective.design, basis.T)
    return [
        _Profile(conditioned, best, lowest, hessian, contrast, response)
        for contrast, response in zip(contrasts.T, solve_damped(hessian, contrasts).T, strict=True)
    ]
