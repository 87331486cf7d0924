"""The lowest point of an experiment's objective, if it has one."""

from dataclasses import dataclass

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.problem import problem
from lrweb.analysis.lab.training import unpenalised
from lrweb.core.aliasing import independent_terms
from lrweb.core.arrays import Vector
from lrweb.core.design import Design
from lrweb.core.likelihood import Estimate, maximum_likelihood
from lrweb.core.losses.log import LogLoss
from lrweb.core.losses.one_against_rest import OneAgainstRest
from lrweb.core.losses.softmax import SoftmaxLoss
from lrweb.core.objective import Objective
from lrweb.core.optimizers.optimum import optimum as lowest_point
from lrweb.core.optimizers.run import has_no_floor
from lrweb.core.work import Work


@dataclass(frozen=True, eq=False)
class Optimum:
    """Where none exists, `loss` is the value that ever larger weights approach."""

    weights: Vector
    loss: float
    exists: bool


@long_stage
def optimum(experiment: Experiment) -> Work[Optimum]:
    solution = yield from lowest_point((yield from problem(experiment)).objective)
    return Optimum(solution.weights, solution.value, not (yield from separated(experiment)))


@long_stage
def separated(experiment: Experiment) -> Work[bool]:
    """Whether the classes separate, with a loss and penalty under which that leaves no optimum."""
    if not has_no_floor((yield from problem(experiment)).objective):
        return False
    objective = yield from unpenalised(experiment)
    loss, target = objective.loss, objective.target
    design = Design.standardized(list(objective.design.numeric[1:]), len(target))
    design = design.select(independent_terms(design, objective.row_weights))
    if isinstance(loss, SoftmaxLoss):
        fits = [Objective(design, target, SoftmaxLoss(loss.classes))]
    elif isinstance(loss, OneAgainstRest):
        fits = [Objective(design, 1.0 * (target == code)) for code in range(loss.classes)]
    else:
        fits = [Objective(design, target, LogLoss())]
    for fit in fits:
        if not isinstance((yield from maximum_likelihood(fit)), Estimate):
            return True
    return False
