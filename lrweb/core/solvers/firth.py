"""Firth's estimate, which is finite even where the classes separate."""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from lrweb.core.arrays import Mask, Matrix, Vector
from lrweb.core.design.aliasing import independent_terms
from lrweb.core.design.far_rows import outlying_rows
from lrweb.core.linalg import pivots, solve_damped
from lrweb.core.losses.log import sigmoid
from lrweb.core.losses.softmax import SoftmaxLoss, log_softmax
from lrweb.core.objective import Objective
from lrweb.core.solvers.curvature import LazyHessian
from lrweb.core.solvers.likelihood import Estimate, well_conditioned
from lrweb.core.solvers.minimise import minimise
from lrweb.core.work import Work


@dataclass(frozen=True)
class FirthObjective(Objective):
    """Mean log loss, less half the log determinant of the information over the total weight.

    This one is for log loss.
    """

    @staticmethod
    def of(objective: Objective) -> "FirthObjective":
        design = objective.design.for_many_passes()
        loss, weights = objective.loss, objective.sample_weight
        kind = _SoftmaxFirth if isinstance(loss, SoftmaxLoss) else FirthObjective
        return kind(design, objective.target, loss, sample_weight=weights)

    def value(self, coef: Vector) -> float:
        return self.value_and_gradient(coef)[0]

    def value_and_gradient(self, coef: Vector) -> tuple[float, Vector]:
        losses, slopes = self.loss.value_and_slope(self._remembered_predictor(coef), self.target)
        log_determinant, chances, extra = self._remembered(self._extra_cases, coef)
        pulls = self.shares * slopes + (chances * extra.sum(axis=0) - extra)[1:]
        value = float(self._mean(losses)) - log_determinant / (2 * self.total_weight)
        return value, self.design.transpose_dot(pulls).ravel()

    def hessian(self, coef: Vector) -> Matrix:
        """With the leverages held fixed. Their own derivative would cost terms times more."""
        augmented = self.augmented(coef)
        return augmented.hessian(coef) * augmented.total_weight

    def augmented(self, coef: Vector) -> Objective:
        """The plain likelihood, with the extra cases that the penalty stands for here."""
        extra = self._remembered(self._extra_cases, coef)[2]
        shares = self.shares + extra.sum(axis=0)
        target = (self.shares * self.target + extra[1]) / np.maximum(shares, 1e-300)
        return Objective(self.design, target, sample_weight=shares)

    def _extra_cases(self, coef: Vector) -> tuple[float, Matrix, Matrix]:
        """The log determinant, the probabilities and the extra shares, both classes x rows.

        The penalty pulls as if each row had further cases of every class, in proportion to its
        leverage. In a table of counts they come to half a case in every cell.
        """
        chances = self._probabilities(self._remembered_predictor(coef))
        information = super().hessian(coef)
        try:
            log_determinant = float(np.log(pivots(information)).sum())
            inverse = solve_damped(information, np.eye(self.size), 0.0)
        except np.linalg.LinAlgError:
            # A trial step went so far that rows lost all their curvature.
            return -np.inf, chances, np.zeros_like(chances)
        extra = self._leverages(inverse, chances) * (self.shares / (2 * self.total_weight))
        return log_determinant, chances, extra

    def _probabilities(self, eta: Matrix) -> Matrix:
        return sigmoid(np.array([-eta, eta]))

    def _leverages(self, inverse: Matrix, chances: Matrix) -> Matrix:
        # Softmax's general form would lose a confident row's leverage to rounding.
        return np.tile(self.design.row_quadratic(inverse) * chances[0] * chances[1], (2, 1))


class _SoftmaxFirth(FirthObjective):
    """With a baseline."""

    loss: SoftmaxLoss

    def augmented(self, coef: Vector) -> Objective:
        extra = self._remembered(self._extra_cases, coef)[2].copy()
        extra[self.target.astype(np.intp), np.arange(self.design.n_rows)] += self.shares
        shares = extra.sum(axis=0)
        target = (extra / np.maximum(shares, 1e-300)).T
        return Objective(self.design, target, _Mixed(len(extra)), sample_weight=shares)

    def _probabilities(self, eta: Matrix) -> Matrix:
        return self.loss.probabilities(eta)

    def _leverages(self, inverse: Matrix, chances: Matrix) -> Matrix:
        outputs = self.loss.outputs
        blocks = inverse.reshape((outputs, self.design.n_terms) * 2)
        # With V the covariance of a row's predictors: its diagonal, and V times the probabilities.
        own, mixed = np.zeros((2, *chances.shape))
        for a, b in combinations_with_replacement(range(outputs), 2):
            block = blocks[a, :, b]
            covariance = self.design.row_quadratic(block if a == b else (block + block.T) / 2)
            mixed[a + 1] += covariance * chances[b + 1]
            if a == b:
                own[a + 1] = covariance
            else:
                mixed[b + 1] += covariance * chances[a + 1]
        leverages = chances * np.maximum(own - 2 * mixed + (chances * mixed).sum(axis=0), 0.0)
        return np.asarray(leverages + chances * leverages.sum(axis=0) / outputs)


class _Mixed(SoftmaxLoss):
    """For a target of rows x classes, which holds each class's share of the row."""

    def value(self, eta: Matrix, target: Vector) -> Matrix:
        return self.value_and_slope(eta, target)[0]

    def value_and_slope(self, eta: Matrix, target: Vector) -> tuple[Matrix, Matrix]:
        logs = log_softmax(self._shifted(eta))
        return -(logs * target.T).sum(axis=0), (np.exp(logs) - target.T)[1:]


def firth(objective: Objective) -> Work[Estimate]:
    """With no penalty and no aliased terms."""
    objective, basis = well_conditioned(objective)
    penalised = FirthObjective.of(objective)
    # Leverages are dear, so get near on two sets of them before following them step by step.
    start = objective.intercept_only()
    for _ in range(2):
        nearer = minimise(penalised.augmented(start), start, 0.1 / objective.total_weight)
        start = (yield from nearer).coef
    solution = yield from minimise(penalised, start, 1e-16, LazyHessian(exact=False))
    information = objective.hessian(solution.coef) * objective.total_weight
    covariance = solve_damped(information, np.eye(objective.size), 0.0)
    loss = objective.value(solution.coef)
    return Estimate(solution.coef, covariance, solution.converged, loss).rebased(basis)


def firth_past_outliers(objective: Objective) -> Work[tuple[Objective, Estimate]]:
    """An outlier can give Firth's likelihood a second peak, at a slope of next to nothing.

    If the other rows' estimate predicts the outlier with certainty, that estimate is a peak too,
    and the one near maximum likelihood. It comes with an objective that gives the row no weight.
    """
    plain = yield from firth(objective)
    aside = outlying_rows(objective.design)
    settled = _certain(objective, plain) & plain.converged
    while (aside & ~settled).any():
        bulk = replace(objective, sample_weight=objective.shares * objective.total_weight * ~aside)
        if len(independent_terms(bulk.design, bulk.sample_weight)) < bulk.design.n_terms:
            break
        estimate = yield from firth(bulk)
        certain = _certain(objective, estimate) & estimate.converged
        if certain[aside].all():
            return bulk, estimate
        aside &= certain
    return objective, plain


def _certain(objective: Objective, estimate: Estimate) -> Mask:
    return objective.loss.value(objective.linear_predictor(estimate.coef), objective.target) < 1e-15
