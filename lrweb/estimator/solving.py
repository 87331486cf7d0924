"""The estimator's fit: one objective on exactly the terms that it was given."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.fitting.objectives import coefficients_of
from lrweb.core.arrays import Indices, Mask, Matrix, Vector
from lrweb.core.design.aliasing import independent_terms
from lrweb.core.design.matrix import Design
from lrweb.core.families.base import Family
from lrweb.core.inference.wald import Wald
from lrweb.core.penalties import ElasticNet
from lrweb.core.solvers.firth import firth_past_outliers
from lrweb.core.solvers.likelihood import Estimate, confirmed, running_off
from lrweb.core.solvers.minimise import minimise
from lrweb.core.work import finish


@dataclass(frozen=True)
class Solved:
    """Matrices are predictors x terms, from the intercept on. What is not valid is NaN."""

    method: str
    converged: bool
    coefficients: Matrix
    covariance: Matrix
    """Of the flattened coefficients."""
    aliased: Mask
    separated: Mask
    """By term: whether maximum likelihood sends a coefficient to infinity."""


def penalised(
    family: Family, design: Design, labels: Indices, weights: Vector, penalty: ElasticNet
) -> Solved:
    (objective,) = family.objectives(design, labels, weights, penalised=True)
    found, terms = finish(minimise(replace(objective, penalty=penalty))), np.arange(design.n_terms)
    coefficients = coefficients_of([(objective, found.coef)], family, terms, len(terms))
    unknown, none = np.full((coefficients.size,) * 2, np.nan), np.zeros(len(terms), bool)
    return Solved("penalised", found.converged, coefficients, unknown, none, none)


def unpenalised(
    family: Family, design: Design, labels: Indices, weights: Vector, firth: bool
) -> Solved:
    """By maximum likelihood, unless `firth` says otherwise or that estimate does not exist."""
    terms, every = independent_terms(design, weights), np.arange(design.n_terms)
    (objective,) = family.objectives(design.select(terms), labels, weights)
    objective, found = finish(confirmed(objective))
    separated = np.zeros(len(every), bool)
    if not isinstance(found, Estimate):
        separated[terms] = running_off(objective, found).reshape(-1, len(terms)).any(axis=0)
    if firth or not isinstance(found, Estimate):
        firth, (objective, found) = True, finish(firth_past_outliers(objective))
    coefficients = coefficients_of([(objective, found.coef)], family, terms, len(every))
    places = np.arange(coefficients.size).reshape(len(coefficients), len(every))
    free = places[-family.n_free_predictors :, terms].ravel()
    covariance = np.full((coefficients.size,) * 2, np.nan)
    covariance[np.ix_(free, free)] = Wald.of(objective, found.coef, found.covariance).covariance
    method, aliased = "firth" if firth else "mle", ~np.isin(every, terms)
    return Solved(method, found.converged, coefficients, covariance, aliased, separated)
