"""Rubin's rules: one estimate, with its uncertainty, from the fits of several completed tables."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.inference.wald import wald_statistic

_LEAST_SHARE = 1e-4
"""Of the variance that is due to blanks, when counting degrees of freedom. As in R's mice."""


@dataclass(frozen=True, eq=False)
class Pooled:
    draws: Matrix
    """Imputations x quantities."""
    within: Matrix
    """The mean of the fits' own covariances."""
    complete_df: float = math.inf
    """The residual degrees of freedom that there would be with no blanks."""

    @property
    def imputations(self) -> int:
        return len(self.draws)

    @property
    def mean(self) -> Vector:
        return np.asarray(self.draws.mean(axis=0))

    @cached_property
    def added(self) -> Matrix:
        """The covariance between imputations, raised since there are only so many of them."""
        m, deviations = self.imputations, self.draws - self.mean
        return np.asarray(deviations.T @ deviations * (1 + 1 / m) / (m - 1))

    @property
    def total(self) -> Matrix:
        return self.within + self.added

    @property
    def df(self) -> Vector:
        """Barnard and Rubin's (1999), for each quantity."""
        share = np.maximum(self._share, _LEAST_SHARE)
        with np.errstate(divide="ignore"):
            observed = _observed_df(self.complete_df) * (1 - share)
            return np.asarray(1 / (share**2 / (self.imputations - 1) + 1 / observed))

    @cached_property
    def missing_information(self) -> Vector:
        """For each quantity, the fraction of the information about it that the blanks cost."""
        return np.asarray(self._share + (1 - self._share) * 2 / (self.df + 3))

    def take(self, positions: Indices) -> "Pooled":
        within = self.within[np.ix_(positions, positions)]
        return replace(self, draws=self.draws[:, positions], within=within)

    def summed(self, sums: Matrix) -> "Pooled":
        """Of weighted sums of the quantities, a row for each."""
        return replace(self, draws=self.draws @ sums.T, within=sums @ self.within @ sums.T)

    def test(self) -> tuple[float, float]:
        """That all are zero, by Li, Raghunathan and Rubin's D1 (1991).

        Returns F times the number of quantities, and F's denominator degrees of freedom.
        """
        statistic, k = wald_statistic(self.mean, self.within), len(self.within)
        if math.isnan(statistic):
            return math.nan, self.complete_df
        errors = np.sqrt(self.within.diagonal())
        scale = np.outer(errors, errors)
        increase = float(np.trace(np.linalg.solve(self.within / scale, self.added / scale))) / k
        # The test of one term is then the one that stands beside its interval.
        df = self.df[0] if k == 1 else _joint_df(increase, k, self.imputations, self.complete_df)
        return statistic / (1 + increase), float(df)

    @property
    def _share(self) -> Vector:
        return np.asarray(self.added.diagonal() / np.maximum(self.total.diagonal(), 1e-300))


def pooled_chi_square(statistics: Vector, k: int) -> tuple[float, float]:
    """As `Pooled.test`, from chi-squares on `k` degrees of freedom alone: D2 (Li et al. 1991)."""
    m = len(statistics)
    increase = max((1 + 1 / m) * float(np.sqrt(statistics).var(ddof=1)), 1e-12)
    f = (float(statistics.mean()) / k - increase * (m + 1) / (m - 1)) / (1 + increase)
    return max(f, 0.0) * k, k ** (-3 / m) * (m - 1) * (1 + 1 / increase) ** 2


def _observed_df(complete: float) -> float:
    return complete if complete == math.inf else complete * (complete + 1) / (complete + 3)


def _joint_df(increase: float, k: int, m: int, complete: float) -> float:
    """Reiter's (2007) for a finite sample, where its series holds."""
    t, v, r = k * (m - 1), _observed_df(complete), max(increase, 1e-12)
    if t <= 4:
        large = t * (1 + 1 / k) * (1 + 1 / r) ** 2 / 2
    else:
        a = r * t / (t - 2)
        near, far = v - 2 * (1 + a), v - 4 * (1 + a)
        if 0 < far < math.inf:
            series = near / (1 + a) ** 2 + (8 * near / far + 4) / (1 + a)
            series += 4 / near + 16 * near / far**2 + 8 / far
            return 4 + far / (1 + a**2 * series / (t - 4))
        large = 4 + (t - 4) * (1 + (1 - 2 / t) / r) ** 2
    return 1 / (1 / large + (1 + r) / v)
