"""Every optimiser by the name that links use, and what each cannot be paired with."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

import numpy as np

from lrweb.core.arrays import Vector
from lrweb.core.objective import Objective
from lrweb.core.optimizers.averaged import sag, saga
from lrweb.core.optimizers.conjugate import conjugate_gradient
from lrweb.core.optimizers.coordinate import coordinate_descent
from lrweb.core.optimizers.descent import adam, gradient_descent, momentum
from lrweb.core.optimizers.gauss_newton import gauss_newton
from lrweb.core.optimizers.hyperparameters import Hyperparameters
from lrweb.core.optimizers.quasi_newton import bfgs, lbfgs
from lrweb.core.optimizers.stochastic import ftrl, stochastic_descent
from lrweb.core.solvers.newton import newton
from lrweb.core.solvers.step import Step
from lrweb.notices import Message

_LOG_LOSS_CURVATURE = 0.25
_USUAL_TERMS = 3

Method: TypeAlias = Callable[[Objective, Vector, float, Hyperparameters], Iterator[Step]]
"""From an objective, a start, a rate and the other choices, to the steps."""


@dataclass(frozen=True)
class Optimizer:
    method: Method
    rate: float | None = None
    """Suits log loss on two z-scores. None where the optimiser finds its own step length."""
    adaptive: bool = False
    """Whether it divides by the size of the gradients, so that one rate suits every loss."""
    stochastic: bool = False
    refuses: Mapping[str, Message] = field(default_factory=dict)
    """The reason for each loss or penalty (`l1`, `nuclear`) that it cannot work with."""
    overshoots: bool = False
    """Whether it may, even with no rate: nothing checks the length of its steps."""

    def default_rate(self, objective: Objective) -> float | None:
        """Its own rate, lowered for a sharper loss, a strong ridge or many terms.

        Badly scaled features get no such help: what they do to a run is there to be seen.
        """
        if self.rate is None or self.adaptive:
            return self.rate
        at_zero, design = objective.linear_predictor(np.zeros(objective.size)), objective.design
        curvature = objective.loss.curvature(at_zero, objective.target).max()
        sharpness = max(curvature / _LOG_LOSS_CURVATURE, 1.0)
        # Over all rows, log loss soon flattens and so forgives a bold rate. Nothing else does.
        if self.stochastic or sharpness > 1:
            row_size = min(np.sum(objective.shares @ design.dense() ** 2), design.n_terms)
            sharpness *= max(row_size / _USUAL_TERMS, 1.0)
        return float(f"{1 / (sharpness / self.rate + objective.ridge.max()):.2g}")


def _full_batch(method: Callable[[Objective, Vector, float], Iterator[Step]]) -> Method:
    return lambda objective, start, rate, _: method(objective, start, rate)


def _searching(method: Callable[[Objective, Vector], Iterator[Step]]) -> Method:
    """An optimiser with a line search, which has finished once that search stays put."""

    def until_stuck(objective: Objective, start: Vector, *_: object) -> Iterator[Step]:
        last = None
        for step in method(objective, start):
            if last is not None and np.array_equal(step.coef, last.coef):
                return
            yield (last := step)

    return until_stuck


_NO_CURVATURE = {"hinge": Message("unsuitable.no_curvature")}
_BY_WEIGHT = {"nuclear": Message("unsuitable.by_weight")}
NO_CORNERS = {
    "l1": Message("unsuitable.l1_corner"),
    "nuclear": Message("unsuitable.nuclear_corners"),
}
_NOT_CONVEX = {"sigmoid-square": Message("unsuitable.not_convex")}
_CREASES = {"hinge": Message("unsuitable.creases")}
_STALE_SLOPES = {"hinge": Message("unsuitable.stale_slopes")}

OPTIMIZERS = {
    "gd": Optimizer(_full_batch(gradient_descent), rate=1.0),
    "momentum": Optimizer(_full_batch(momentum), rate=0.3),
    "adam": Optimizer(_full_batch(adam), rate=0.2, adaptive=True, refuses=_BY_WEIGHT),
    "sgd": Optimizer(stochastic_descent, rate=0.2, stochastic=True),
    "sgd-decay": Optimizer(partial(stochastic_descent, decay=True), rate=0.5, stochastic=True),
    "minibatch": Optimizer(partial(stochastic_descent, batched=True), rate=0.5, stochastic=True),
    "sag": Optimizer(sag, rate=0.1, stochastic=True, refuses=_STALE_SLOPES | NO_CORNERS),
    "saga": Optimizer(saga, rate=0.1, stochastic=True, refuses=_STALE_SLOPES),
    "ftrl": Optimizer(ftrl, rate=0.5, adaptive=True, stochastic=True, refuses=_BY_WEIGHT),
    "cg": Optimizer(_searching(conjugate_gradient), refuses=_NO_CURVATURE | NO_CORNERS),
    "bfgs": Optimizer(_searching(bfgs), refuses=_NO_CURVATURE | NO_CORNERS),
    "lbfgs": Optimizer(_searching(lbfgs), refuses=_NO_CURVATURE | NO_CORNERS),
    "newton": Optimizer(_searching(newton), refuses=_NO_CURVATURE | _NOT_CONVEX),
    "gauss-newton": Optimizer(_searching(gauss_newton), refuses=_NO_CURVATURE),
    "cd": Optimizer(coordinate_descent, refuses=_BY_WEIGHT | _CREASES),
}


def why_not(optimizer: str, loss: str, penalty: str = "") -> Message | None:
    """Why an optimiser makes no sense with this loss and penalty, or None if it does."""
    refuses = OPTIMIZERS[optimizer].refuses
    return refuses.get(loss) or refuses.get(penalty)
