"""Hessians for Newton's method at the least cost."""

import math

import numpy as np
from numpy.linalg import norm

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.linalg import diagonal_block, plus_diagonal
from lrweb.core.objective import Objective
from lrweb.core.solvers.step import Step

_CHEAP_PASSES = 2.0
_SAMPLE_ROWS_PER_TERM = 100
_SAMPLED_TIMES = 4
_SLOW = 0.3
_FAR = 0.05
_APT = 0.015
"""A Hessian whose step leaves less of the gradient than this will do for the few that remain."""


def secant_update(hessian: Matrix, moved: Vector, gradient_change: Vector) -> Matrix:
    """The BFGS update: the nearest Hessian that explains how the gradient changed over a move."""
    expected = hessian @ moved
    seen, assumed = moved @ gradient_change, moved @ expected
    if not (assumed > 0 and seen > 1e-8 * assumed):
        return hessian
    gained = np.outer(gradient_change, gradient_change / seen)
    updated: Matrix = hessian + gained - np.outer(expected, expected / assumed)
    return updated


class LazyHessian:
    """Keeps a Hessian up to date from the gradients, and forms a new one when progress slows.

    On a tall table the first few new ones come from a sample of the rows. One instance can serve
    a series of fits that differ only in their penalty.
    """

    def __init__(self, hessian: Matrix | None = None, exact: bool = True) -> None:
        """Without `exact`, the objective's own Hessian is an approximation, as Firth's is."""
        self._exact = exact
        self._hessian = hessian
        """Of the loss alone."""
        self._objective: Objective | None = None
        self._last: Step | None = None
        self._last_distance = math.inf
        self._formed = 0
        self._inherited = False
        """The Hessian is an earlier fit's, and its updates have had time to learn."""
        self._sample: Objective | None = None

    def __call__(self, objective: Objective, step: Step) -> Matrix:
        last = self._last if objective is self._objective else None
        self._objective, self._last = objective, step
        if self._hessian is None:
            self._hessian = self._form(objective, step.coef)
        elif last is None:
            self._last_distance, self._inherited = math.inf, True
        else:
            moved = step.coef - last.coef
            change = step.gradient - last.gradient - objective.ridge * moved
            distance = math.sqrt(abs(moved @ change))
            if self._is_stale(objective, distance, last.gradient, step.gradient):
                self._hessian = self._form(objective, step.coef)
            elif not (self._exact and len(diagonal_block(self._hessian))):
                # An update would fill in the zeros that make hundreds of levels quick to solve for.
                self._hessian = secant_update(self._hessian, moved, change)
        return plus_diagonal(self._hessian, objective.ridge)

    def _is_stale(
        self, objective: Objective, distance: float, before: Vector, after: Vector
    ) -> bool:
        """By a move's length in the curvature's own measure, and the gradients at its ends."""
        slow = distance >= _SLOW * self._last_distance
        self._last_distance = distance
        if not self._exact:
            # The updates soon know more than a new approximation would.
            return distance > _FAR
        if slow or distance > _FAR:
            return True
        worth_it = distance > 3e-3 and _hessian_cost(objective) < _CHEAP_PASSES
        return worth_it and not (self._inherited or norm(after) < _APT * norm(before))

    def _form(self, objective: Objective, coef: Vector) -> Matrix:
        self._formed += 1
        if self._exact and self._formed == 1 and _hessian_cost(objective) > _CHEAP_PASSES:
            self._sample = _row_sample(objective)
        source = self._sample if self._sample and self._formed <= _SAMPLED_TIMES else objective
        return plus_diagonal(source.hessian(coef), -source.ridge)


def _hessian_cost(objective: Objective) -> float:
    """In loss-and-gradient passes."""
    return objective.design.gram_cost * (objective.loss.outputs + 1) / 2


def _row_sample(objective: Objective) -> Objective | None:
    """A sample of the rows, if a small one shows the spread of every term."""
    design = objective.design
    count = _SAMPLE_ROWS_PER_TERM * design.n_terms
    if design.n_rows < 4 * count:
        return None
    rows = objective.sample_rows(design.n_rows // count)
    if not objective.shares[rows].any():
        return None
    sample = objective.take(rows)
    # Standardised terms have a mean square near one, unless the sample missed their rare values.
    return sample if np.diag(sample.design.gram(sample.shares)).min() > 0.5 else None
