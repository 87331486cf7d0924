"""Checks of a fit that need no refit: collinearity, calibration by groups, and unusual rows."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.inference.pooled import each_imputation
from lrweb.analysis.inference.result import Result
from lrweb.analysis.inference.sandwiches import cluster_codes
from lrweb.core.arrays import Indices, Vector
from lrweb.core.distributions import chi_square_p_value
from lrweb.core.inference import diagnostics
from lrweb.core.work import Progress, Work


@dataclass(frozen=True)
class Inflation:
    effect: str
    n_terms: int
    factor: float
    """The generalised variance inflation factor, which for one term is the usual one."""

    @property
    def per_term(self) -> float:
        """On the scale of a single term's factor, where 5 to 10 is commonly taken as high."""
        return float(self.factor ** (1 / self.n_terms))


@dataclass(frozen=True, eq=False)
class HosmerLemeshow:
    """The vectors run over groups of rising predicted probability."""

    statistic: float
    df: int
    p_value: float
    cases: Vector
    observed: Vector
    expected: Vector


@dataclass(frozen=True, eq=False)
class RowDiagnostics:
    """Parallel arrays over the rows used, in the file's order."""

    row_numbers: Indices
    observed: Vector
    """The share of the row's cases that are positive."""
    probability: Vector
    pearson: Vector
    deviance: Vector
    leverage: Vector
    cooks_distance: Vector

    def most_influential(self, count: int = 10) -> Indices:
        """Positions in the arrays. A row that fixes a coefficient on its own comes first."""
        return np.argsort(-np.nan_to_num(self.cooks_distance, nan=np.inf), kind="stable")[:count]


def variance_inflation(result: Result) -> list[Inflation]:
    """For two classes, weighted as the fit is (R's `car::vif`). Empty where terms are dependent."""
    trained = result.trained
    sample_weight = trained.sample.sample_weight
    if _is_plain_binary(result):
        sample_weight = sample_weight * result.probabilities.prod(axis=1)
    information = trained.design.gram(sample_weight)
    # A far value leaves its term next to no size where the fit has its weight.
    sizes = np.sqrt(np.maximum(information.diagonal(), 1e-300))
    information /= np.outer(sizes, sizes)
    if np.linalg.matrix_rank(information, hermitian=True) < len(information):
        return []
    factors = diagnostics.variance_inflation(information, trained.effects.values())
    return [
        Inflation(" × ".join(columns), len(terms), factor)
        for (columns, terms), factor in zip(trained.effects.items(), factors, strict=True)
    ]


def mean_inflation(result: Result) -> Work[list[Inflation]]:
    """Over the imputed tables, where there are any."""

    def of_one(each: Result) -> Work[list[Inflation]]:
        yield Progress("diagnostics")
        return variance_inflation(each)

    found = yield from each_imputation(result, of_one)
    return [
        replace(own[0], factor=float(np.mean([each.factor for each in own])))
        for own in zip(*found, strict=False)
    ]


def has_hosmer_lemeshow(result: Result) -> bool:
    """It takes the cases as independent and equally likely to be sampled."""
    return _is_plain_binary(result) and cluster_codes(result.study) is None


def hosmer_lemeshow(result: Result) -> HosmerLemeshow | None:
    """For an unpenalised fit of two classes whose predictions fall into three groups or more."""
    study = result.study
    if not has_hosmer_lemeshow(result):
        return None
    groups = diagnostics.risk_groups(result.probabilities[:, 1], study.target, study.sample_weight)
    df = len(groups[0]) - 2
    if df < 1:
        return None
    statistic = diagnostics.hosmer_lemeshow(*groups)
    return HosmerLemeshow(statistic, df, chi_square_p_value(statistic, df), *groups)


def row_diagnostics(result: Result) -> RowDiagnostics | None:
    """For an unpenalised fit of two classes. As in R, a row of many cases is one observation."""
    if not _is_plain_binary(result):
        return None
    study, probabilities = result.study, result.probabilities
    first, trials, events = study.by_row
    eta = result.linear_predictor[0, first]
    variance = trials * probabilities[first].prod(axis=1)
    design = result.trained.design.take(first)
    leverage = variance * design.row_quadratic(np.asarray(np.linalg.inv(design.gram(variance))))
    pearson = diagnostics.pearson_residuals(events, trials, eta)
    return RowDiagnostics(
        row_numbers=study.table.row_numbers[study.rows[first]],
        observed=events / trials,
        probability=probabilities[first, 1],
        pearson=pearson,
        deviance=diagnostics.deviance_residuals(events, trials, eta),
        leverage=leverage,
        cooks_distance=diagnostics.cooks_distances(pearson, leverage, len(result.trained.terms)),
    )


def _is_plain_binary(result: Result) -> bool:
    plain = result.trained.has_inference and not result.trained.is_infinite
    return result.family.has_threshold and plain and not result.imputed
