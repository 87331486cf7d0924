"""Gauss-Newton: Newton's method with a curvature that is never negative."""

from collections.abc import Iterator

import numpy as np

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.losses.margin import SigmoidSquareLoss
from lrweb.core.objective import Objective
from lrweb.core.optimizers.newton import newton
from lrweb.core.optimizers.step import Step


def gauss_newton(objective: Objective, start: Vector) -> Iterator[Step]:
    """Treat the model as linear around the current weights, and solve that problem."""
    return newton(objective, start, linearised_curvature)


def linearised_curvature(objective: Objective, step: Step) -> Matrix:
    """For squared error on the sigmoid, `2 J'J`, where J holds the probabilities' slopes.

    The other losses act on the score, which is linear already, so theirs is Newton's own.
    """
    if not isinstance(objective.loss, SigmoidSquareLoss):
        return objective.hessian(step.weights)
    error = objective.loss.error(objective.scores(step.weights), objective.target)
    squared_slopes = (error * (1 - error)) ** 2
    return objective.design.gram(2 * squared_slopes * objective.shares) + np.diag(objective.ridge)
