"""How far to go along a direction."""

from lrweb.core.arrays import Vector
from lrweb.core.objective import Minimisable
from lrweb.core.solvers.step import Step

ENOUGH = 1e-4
ROUNDING = 1e-13
MOST_TRIES = 40
_NOISE = 1e-9


def predicted_decrease(objective: Minimisable, step: Step, move: Vector) -> float:
    """How far the objective would fall over a move, were the loss as straight as at its start."""
    before, after = map(objective.non_smooth_penalty, (step.coef, step.coef + move))
    return -float(step.gradient @ move + (after - before))


def backtrack(objective: Minimisable, step: Step, move: Vector) -> Step:
    """Shorten the move until it keeps a fair part of its promise. Stay put if none does."""
    gain = predicted_decrease(objective, step, move)
    length = 1.0
    for tries in range(1, MOST_TRIES + 1):
        coef = step.coef + length * move
        loss, gradient = objective.value_and_gradient(coef)
        fall = step.loss - loss
        if abs(fall) <= _NOISE * abs(loss):
            # Near the optimum the fall drowns in rounding; the slopes at both ends still tell it.
            fall = length * (gain - float((gradient - step.gradient) @ move) / 2)
        if fall >= ENOUGH * length * gain:
            return Step(coef, loss, gradient, step.passes + tries)
        # A move made with almost no curvature can be too long by many powers of ten.
        length /= 2 if tries < 4 else 8
    return Step(step.coef, step.loss, step.gradient, step.passes + MOST_TRIES)
