"""Firth's estimate, which is finite even where the classes separate."""

from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.curvature import ThriftyCurvature
from lrweb.core.likelihood import Estimate, well_conditioned
from lrweb.core.minimise import intercept_only, minimise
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
        augmented = self.augmented(weights)
        return augmented.hessian(weights) * augmented.total_weight

    def augmented(self, weights: Vector) -> Objective:
        """The plain likelihood, with the extra cases that the penalty stands for here."""
        extra = self._leverages(self.loss.curvature(self.scores(weights), self.target))[1]
        shares = self.shares + extra
        target = self.target + (0.5 - self.target) * extra / np.maximum(shares, 1e-300)
        return Objective(self.design, target, row_weights=shares)

    def _leverages(self, curvature: Vector) -> tuple[float, Vector]:
        """The log determinant, and each row's leverage over the total weight."""
        weights = self.shares * curvature
        information = self.design.gram(weights)
        try:
            pivots = np.diag(np.linalg.cholesky(information))
            inverse = np.asarray(np.linalg.inv(information), dtype=float)
        except np.linalg.LinAlgError:
            inverse = None
        if inverse is None or not np.abs(inverse).max() < 1e100:
            # A trial step went so far that rows lost all their curvature.
            return -np.inf, np.zeros_like(weights)
        leverages = self.design.row_quadratic(inverse) * weights / self.total_weight
        return 2 * float(np.log(pivots).sum()), leverages


def firth(objective: Objective, start: Vector | None = None) -> Work[Estimate]:
    """For two classes, with no penalty and no aliased terms. The likelihood is the plain one."""
    objective, basis = well_conditioned(objective)
    penalised = FirthObjective.of(objective)
    if start is None:
        # Leverages are dear, so get near on two sets of them before following them step by step.
        start = intercept_only(objective)
        for _ in range(2):
            nearer = minimise(penalised.augmented(start), start, 0.1 / objective.total_weight)
            start = (yield from nearer).weights
    else:
        start = np.asarray(np.linalg.solve(basis, start), dtype=float)
    solution = yield from minimise(penalised, start, 1e-16, ThriftyCurvature(exact=False))
    weights, total = solution.weights, objective.total_weight
    covariance = np.asarray(np.linalg.inv(objective.hessian(weights) * total))
    estimate = Estimate(weights, covariance, -objective.value(weights) * total, solution.converged)
    return estimate.rebased(basis)
