"""Firth's estimate, which is finite even where the classes separate."""

from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.curvature import ThriftyCurvature
from lrweb.core.likelihood import Estimate, well_conditioned
from lrweb.core.minimise import minimise
from lrweb.core.objective import Objective
from lrweb.core.work import Work


@dataclass(frozen=True)
class FirthObjective(Objective):
    """Mean log loss, less half the log determinant of the information over the total weight."""

    @classmethod
    def of(cls, objective: Objective) -> "FirthObjective":
        return cls(objective.design, objective.target, row_weights=objective.row_weights)

    def value(self, weights: Vector) -> float:
        return self.value_and_gradient(weights)[0]

    def value_and_gradient(self, weights: Vector) -> tuple[float, Vector]:
        scores = self.scores(weights)
        losses, slopes = self.loss.value_and_slope(scores, self.target)
        log_determinant, leverages = self._leverages(self.loss.curvature(scores, self.target))
        # The penalty acts as if each row had another `leverage` of a case, half of each class.
        pulls = self.shares * slopes + leverages * (slopes + self.target - 0.5)
        value = float(self._mean(losses)) - log_determinant / (2 * self.total_weight)
        return value, self.design.transpose_dot(pulls)

    def hessian(self, weights: Vector) -> Matrix:
        """With the leverages held fixed. Their own derivative would cost terms times more."""
        curvature = self.loss.curvature(self.scores(weights), self.target)
        return self.design.gram((self.shares + self._leverages(curvature)[1]) * curvature)

    def _leverages(self, curvature: Vector) -> tuple[float, Vector]:
        """The log determinant, and each row's leverage over the total weight."""
        weights = self.shares * curvature
        information = self.design.gram(weights)
        try:
            pivots = np.diag(np.linalg.cholesky(information))
            inverse = np.asarray(np.linalg.inv(information), dtype=float)
        except np.linalg.LinAlgError:
            # A trial step went so far that rows lost all their curvature.
            return -np.inf, np.zeros_like(weights)
        leverages = self.design.row_quadratic(inverse) * weights / self.total_weight
        return 2 * float(np.log(pivots).sum()), leverages


def firth(objective: Objective, start: Vector | None = None) -> Work[Estimate]:
    """For two classes, with no penalty and no aliased terms. The likelihood is the plain one."""
    objective, basis = well_conditioned(objective)
    start = None if start is None else np.asarray(np.linalg.solve(basis, start), dtype=float)
    curvature = ThriftyCurvature(exact=False)
    solution = yield from minimise(FirthObjective.of(objective), start, 1e-18, curvature)
    weights, total = solution.weights, objective.total_weight
    covariance = np.asarray(np.linalg.inv(objective.hessian(weights) * total))
    estimate = Estimate(weights, covariance, -objective.value(weights) * total, solution.converged)
    return estimate.rebased(basis)
