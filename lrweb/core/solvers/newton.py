"""Newton's method. For log loss it is also iteratively reweighted least squares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.objective import Minimisable, Objective
from lrweb.core.solvers.line_search import backtrack
from lrweb.core.solvers.step import Step

M = TypeVar("M", bound=Minimisable)
Curvature: TypeAlias = Callable[[Objective, Step], Matrix]
"""Gives the Hessian at a step, or a stand-in for it."""


@dataclass(frozen=True)
class NewtonStep(Step):
    move: Vector
    """From here to the bottom of the quadratic model."""


def exact_curvature(objective: Minimisable, step: Step) -> Matrix:
    return objective.hessian(step.coef)


def newton(
    objective: M, start: Vector, curvature: Callable[[M, Step], Matrix] = exact_curvature
) -> Iterator[NewtonStep]:
    """Head for the bottom of the bowl that matches the slope and curvature here."""
    step = Step(start, *objective.value_and_gradient(start), passes=0)
    # A Hessian takes about as much arithmetic as one gradient for every two coefficients.
    hessian_passes = len(start) / 2
    while True:
        move = objective.newton_move(step.coef, step.gradient, curvature(objective, step))
        yield NewtonStep(step.coef, step.loss, step.gradient, step.passes, move)
        paid = Step(step.coef, step.loss, step.gradient, step.passes + hessian_passes)
        step = backtrack(objective, paid, move)
