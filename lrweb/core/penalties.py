"""Penalties on coefficients of shape (..., outputs, terms). The intercept is spared.

A penalty has a smooth part, a ridge, which joins the gradient, and a non-smooth part, which does
not: optimisers meet that through `prox` or `model_step`, and so reach exact zeros.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.linalg import solve_damped
from lrweb.core.quadratic import lasso_step, proximal_step


@dataclass(frozen=True)
class Penalty(ABC):
    strength: float = 0.0

    def ridge(self, terms: int) -> Vector:
        """The smooth part is `ridge * coef**2 / 2`, summed."""
        return np.zeros(terms)

    @property
    def is_smooth(self) -> bool:
        return self.strength == 0

    @abstractmethod
    def non_smooth(self, coef: Matrix) -> Vector:
        """The value of the non-smooth part."""

    @abstractmethod
    def prox(self, coef: Matrix, rate: float | Matrix) -> Matrix:
        """The proximal step of the non-smooth part."""

    @abstractmethod
    def model_step(self, hessian: Matrix, gradient: Vector, coef: Matrix) -> Vector:
        """The move to the minimum of a quadratic model plus the non-smooth part."""

    @abstractmethod
    def largest_strength(self, gradient: Matrix) -> float:
        """The strength from which all slopes are zero, given the gradient there."""


@dataclass(frozen=True)
class ElasticNet(Penalty):
    """`strength * (l1_ratio * |b|_1 + (1 - l1_ratio) / 2 * |b|^2)`."""

    l1_ratio: float = 0.0
    scale: Vector | None = None
    """Pass the design's scale to penalise the original coefficients, not the working ones."""

    def ridge(self, terms: int) -> Vector:
        return self.strength * (1 - self.l1_ratio) * self._factors(terms) ** 2

    def lasso(self, terms: int) -> Vector:
        return self.strength * self.l1_ratio * self._factors(terms)

    @property
    def is_smooth(self) -> bool:
        return self.strength * self.l1_ratio == 0

    def non_smooth(self, coef: Matrix) -> Vector:
        total: Vector = (np.abs(coef) @ self.lasso(coef.shape[-1])).sum(axis=-1)
        return total

    def prox(self, coef: Matrix, rate: float | Matrix) -> Matrix:
        reach = rate * self.lasso(coef.shape[-1])
        return coef - np.minimum(np.maximum(coef, -reach), reach)

    def model_step(self, hessian: Matrix, gradient: Vector, coef: Matrix) -> Vector:
        if self.is_smooth:
            return -solve_damped(hessian, gradient)
        spared, lasso = (
            np.zeros(len(gradient) - coef.size),
            [self.lasso(coef.shape[-1])] * len(coef),
        )
        flat = np.concatenate([*coef, spared]), np.concatenate([*lasso, spared])
        return lasso_step(hessian, gradient, *flat)

    def largest_strength(self, gradient: Matrix) -> float:
        pulls = np.abs(gradient[:, 1:]) / self._factors(gradient.shape[-1])[1:]
        # No ridge ever reaches zero. Like glmnet, start where a 0.001 share of lasso would.
        return float(pulls.max(initial=0.0)) / max(self.l1_ratio, 1e-3)

    def _factors(self, terms: int) -> Vector:
        return _slopes(terms) if self.scale is None else _slopes(terms) / self.scale


@dataclass(frozen=True)
class NuclearNorm(Penalty):
    """`strength * the sum of the singular values` of the classes-by-features slopes."""

    def non_smooth(self, coef: Matrix) -> Vector:
        total: Vector = np.linalg.svd(coef[..., 1:], compute_uv=False).sum(axis=-1)
        return self.strength * total

    def prox(self, coef: Matrix, rate: float | Matrix) -> Matrix:
        left, values, right = np.linalg.svd(coef[:, 1:], full_matrices=False)
        kept = np.maximum(values - np.mean(rate) * self.strength, 0.0)
        return np.hstack([coef[:, :1], (left * kept) @ right])

    def model_step(self, hessian: Matrix, gradient: Vector, coef: Matrix) -> Vector:
        return proximal_step(hessian, gradient, coef, self.prox)

    def largest_strength(self, gradient: Matrix) -> float:
        return float(np.linalg.svd(gradient[:, 1:], compute_uv=False).max(initial=0.0))


@lru_cache
def _slopes(terms: int) -> Vector:
    """One for each term but the intercept. Every step asks for it several times."""
    return np.append(0.0, np.ones(terms - 1))


def penalty_of(
    strength: float, l1_ratio: float, nuclear: bool, scale: Vector | None = None
) -> Penalty:
    return NuclearNorm(strength) if nuclear else ElasticNet(strength, l1_ratio, scale)
