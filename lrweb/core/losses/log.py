"""Log loss: minus the log of the probability given to what happened."""

import math
from dataclasses import dataclass
from typing import TypeVar, cast

import numpy as np

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.losses.base import Averaging, Loss

_MANY_ROWS = 4000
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

    def value(self, eta: Matrix, target: Vector) -> Matrix:
        return np.log1p(_tail(eta)) + eta * _miss(eta, target)

    def slope(self, eta: Matrix, target: Vector) -> Matrix:
        return _slope(eta, _tail(eta), _miss(eta, target))

    def value_and_slope(self, eta: Matrix, target: Vector) -> tuple[Matrix, Matrix]:
        tail, miss = _tail(eta), _miss(eta, target)
        return np.log1p(tail) + eta * miss, _slope(eta, tail, miss)

    def averaging(self, target: Vector, shares: Vector) -> Averaging:
        careful = super().averaging(target, shares)
        if len(target) < _MANY_ROWS or (target * target != target).any():
            return careful
        return _ByOdds(1 - 2.0 * target, shares, careful)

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


class _ByOdds:
    """For outcomes of 0 and 1: a row's loss is `log(1 + the odds against what happened)`.

    That is half the work. Where the odds overflow or vanish, the `careful` way is taken.
    """

    def __init__(self, signs: Vector, shares: Vector, careful: Averaging) -> None:
        self._signs, self._shares, self._careful = signs, shares, careful
        self._signed_shares, self._share = signs * shares, float(shares.max())
        counted = shares > 0
        self._are_even = bool(((shares == self._share) == counted).all())
        self._counted = counted.astype(float) if self._are_even and not counted.all() else None

    @np.errstate(over="ignore", invalid="ignore")
    def __call__(self, eta: Matrix) -> tuple[float, Matrix]:
        odds = eta * self._signs
        np.exp(odds, out=odds)
        if self._counted is not None:
            odds *= self._counted
        factors = 1 + odds
        if not 1e-3 < (mean := self._mean_log(factors)) < math.inf:
            return self._careful(eta)
        odds /= factors
        odds *= self._signed_shares
        return mean, odds

    def _mean_log(self, factors: Vector) -> float:
        """Of products, where it can be: a logarithm for each row would be a third of a pass."""
        if not self._are_even:
            return float(np.einsum("n,n", np.log(factors), self._shares))
        whole = len(factors) - len(factors) % _FACTORS
        products = np.multiply.reduce(factors[:whole].reshape(_FACTORS, -1))
        return self._share * float(np.log(products).sum() + np.log(factors[whole:]).sum())
