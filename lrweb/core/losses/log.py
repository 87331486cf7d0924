"""Log loss: minus the log of the probability given to what happened."""

from dataclasses import dataclass
from typing import TypeVar, cast

import numpy as np

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.losses.base import Loss

_FACTORS = 64
Chances = TypeVar("Chances", float, Matrix)


def sigmoid(eta: Matrix) -> Matrix:
    tail = _tail(eta)
    return np.where(eta > 0, 1.0, tail) / (1 + tail)


def log_sigmoid(eta: Matrix) -> Matrix:
    return np.minimum(eta, 0.0) - np.log1p(_tail(eta))


def logit(probability: Chances) -> Chances:
    """The log-odds. Certainty is taken to be a hair short of it, so the result is finite."""
    chance = np.clip(probability, 1e-16, 1 - 1e-16)
    return cast(Chances, np.log(chance / (1 - chance)))


@dataclass(frozen=True)
class LogLoss(Loss):
    """`log(1 + exp(eta)) - target * eta`, for a target from 0 to 1."""

    def probabilities(self, eta: Matrix) -> Matrix:
        return sigmoid(eta)

    def value(self, eta: Matrix, target: Vector) -> Matrix:
        return np.log1p(_tail(eta)) + eta * _miss(eta, target)

    def slope(self, eta: Matrix, target: Vector) -> Matrix:
        return _slope(eta, _tail(eta), _miss(eta, target))

    def value_and_slope(self, eta: Matrix, target: Vector) -> tuple[Matrix, Matrix]:
        tail, miss = _tail(eta), _miss(eta, target)
        return np.log1p(tail) + eta * miss, _slope(eta, tail, miss)

    def total_and_slope(self, eta: Matrix, target: Vector, counted: Vector) -> tuple[float, Matrix]:
        tail, miss = _tail(eta), _miss(eta, target)
        total = _sum_of_log1p(tail * counted) + float(np.einsum("n,n", eta * miss, counted))
        return total, _slope(eta, tail, miss)

    def curvature(self, eta: Matrix, target: Vector) -> Matrix:
        tail = _tail(eta)
        return tail / (1 + tail) ** 2

    def intercepts(self, target: Vector, shares: Vector) -> float:
        return logit(float(shares @ target))


def _tail(eta: Matrix) -> Matrix:
    """The odds of the less likely class. exp(eta) itself overflows past 709."""
    return np.exp(np.copysign(eta, -1.0))


def _miss(eta: Matrix, target: Vector) -> Matrix:
    """The more likely class, 0 or 1, less the target."""
    return np.copysign(0.5, eta) + (0.5 - target)


def _slope(eta: Matrix, tail: Matrix, miss: Matrix) -> Matrix:
    # Written as `probability - target`, the slope of a confident row would round to zero.
    return miss - np.copysign(tail / (1 + tail), eta)


def _sum_of_log1p(tails: Vector) -> float:
    """As logarithms of products: one for each row would be a third of a pass."""
    whole = len(tails) - len(tails) % _FACTORS
    products = np.multiply.reduce((1 + tails[:whole]).reshape(_FACTORS, -1))
    total = np.log(products).sum() + np.log1p(tails[whole:]).sum()
    # Adding 1 rounds off the tiny tails that are all that separated classes leave.
    return float(total if total > 1e-3 * len(tails) else np.log1p(tails).sum())
