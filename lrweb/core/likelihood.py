"""The maximum likelihood estimate, or the proof that there is none."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.core.aliasing import condition
from lrweb.core.arrays import Mask, Matrix, Vector
from lrweb.core.linalg import solve_damped
from lrweb.core.minimise import Solution, intercept_only, minimise
from lrweb.core.objective import Objective
from lrweb.core.optimizers.newton import exact_curvature
from lrweb.core.separation import Separation, find_separation
from lrweb.core.subspace import Within
from lrweb.core.wald import original
from lrweb.core.work import Work

_TRUSTED_VARIANCE = 1e7
_CERTAIN_MARGIN = 200.0


@dataclass(frozen=True)
class Estimate:
    weights: Vector
    """Working weights, flat."""
    covariance: Matrix
    """Of the working weights: the inverse of the information."""
    log_likelihood: float
    converged: bool

    def rebased(self, basis: Matrix) -> "Estimate":
        return replace(
            self, weights=basis @ self.weights, covariance=basis @ self.covariance @ basis.T
        )


def maximum_likelihood(
    objective: Objective, start: Vector | None = None
) -> Work[Estimate | Separation]:
    """For log loss or softmax with a baseline, with no penalty and no aliased terms."""
    if not _level_lacks_a_class(objective):
        solution = yield from minimise(objective, start, tolerance=1e-14)
        estimate, overlap = _polish(objective, solution)
        if overlap and solution.converged:
            return estimate

    objective, basis = well_conditioned(objective)
    if separation := (yield from find_separation(objective)):
        free = np.linalg.qr(basis @ separation.free).Q
        return replace(separation, direction=basis @ separation.direction, free=free)
    solution = yield from minimise(objective, curvature=exact_curvature)
    return _polish(objective, solution)[0].rebased(basis)


def limit_estimate(objective: Objective, separation: Separation) -> Work[tuple[Estimate, Mask]]:
    """Where the likelihood is heading under separation, and which coefficients stay finite there.

    Only those coefficients, and their standard errors, mean anything.
    """
    free = separation.free
    pinned = np.linalg.qr(free, mode="complete").Q[:, free.shape[1] :]
    start = intercept_only(objective) + _CERTAIN_MARGIN * separation.direction
    held = replace(objective, penalty=Within(directions=pinned))
    solution = yield from minimise(held, start, curvature=exact_curvature)
    information = pinned.T @ objective.hessian(solution.weights) @ pinned * objective.total_weight
    covariance = pinned @ solve_damped(information, pinned.T, 1e-15)
    log_likelihood = -solution.value * objective.total_weight
    contrasts = original(objective.design, np.eye(objective.size)).T
    drift = np.linalg.norm(contrasts @ free, axis=1) / np.linalg.norm(contrasts, axis=1)
    return Estimate(solution.weights, covariance, log_likelihood, solution.converged), drift < 1e-7


def well_conditioned(objective: Objective) -> tuple[Objective, Matrix]:
    """The objective on terms that are far from collinear, and the way back for its weights."""
    conditioned = condition(objective.design, objective.shares)
    basis = np.asarray(np.kron(np.eye(objective.loss.outputs), conditioned.basis), dtype=float)
    return replace(objective, design=conditioned.design), basis


def _polish(objective: Objective, solution: Solution) -> tuple[Estimate, bool]:
    """The exact Hessian gives the covariance, a last Newton move, and perhaps proof of overlap.

    If that move changes no score by 1/2, the probabilities of the wrong classes, corrected to
    first order, are still positive, and they weight the rows to a sum of exactly zero: then no
    direction separates (Stiemke's lemma). This is trusted only far from a singular Hessian.
    """
    weights, total = solution.weights, objective.total_weight
    for _ in range(3):
        loss, gradient = objective.value_and_gradient(weights)
        inverse = solve_damped(objective.hessian(weights), np.eye(objective.size), 1e-15)
        move = -inverse @ gradient
        shift = np.abs(objective.scores(move)).max()
        if not shift < 0.01:
            break
        weights = weights + move
        # Otherwise the curvature of some rows, and so a standard error, is not final yet.
        if shift < 2e-7:
            break
    variances = np.diag(inverse)
    overlap = shift < 2e-7 and 0 < variances.min() <= variances.max() < _TRUSTED_VARIANCE
    return Estimate(weights, inverse / total, -loss * total, solution.converged), bool(overlap)


def _level_lacks_a_class(objective: Objective) -> bool:
    """The commonest separation, seen without the many steps that its weights take to run off."""
    if not objective.design.crossings:
        return False
    others = objective.target != np.arange(objective.loss.outputs + 1)[:, None]
    members = others if objective.loss.outputs == 1 else ~others
    return not objective.design.transpose_dot(members * objective.shares).all()
