"""Unpenalised fits, and what is done when the classes separate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.core.design.far_rows import far_rows
from lrweb.core.families.base import Family
from lrweb.core.objective import Objective
from lrweb.core.solvers.firth import firth_past_outliers
from lrweb.core.solvers.likelihood import Estimate, confirmed, limit_estimate, running_off
from lrweb.core.solvers.separating_columns import separating_columns
from lrweb.core.solvers.separation import Separation
from lrweb.core.work import Work
from lrweb.data.features.terms import Effects
from lrweb.notices import Message, Refusal

_FEW_DIRECTIONS = 10


@dataclass(frozen=True, eq=False)
class Fit:
    """One likelihood: the whole model's, or that of one class against the rest."""

    objective: Objective
    """The estimate's working coefficients are on this objective's design."""
    terms: Indices
    """The features' terms that the objective has."""
    method: str
    """mle, firth, or penalised where the separation calls for a ridge and there is no estimate."""
    estimate: Estimate | None
    separation: Separation | None = None
    leaking_column: str | None = None
    """A column that separates every row by itself."""
    finite: Mask | None = None
    """For maximum likelihood under separation: the coefficients that exist."""

    @cached_property
    def touched(self) -> Mask:
        """The coefficients that have no maximum-likelihood estimate, because of separation."""
        if self.separation is None:
            return np.zeros(self.objective.loss.outputs * len(self.terms), dtype=bool)
        return running_off(self.objective, self.separation)


def fit_likelihood(
    family: Family,
    objective: Objective,
    terms: Indices,
    effects: Effects,
    method: str,
    start: Vector | None,
) -> Work[Fit]:
    """`method` is the setting.

    Firth's fit never uses `start`. Its likelihood can have several peaks, and a start that has
    seen a fold's held-out rows would pick the one that suits them.
    """
    if method == "firth" and not family.has_firth:
        raise Refusal(Message("no_firth"))
    objective, found = yield from confirmed(objective, start)
    if isinstance(found, Estimate):
        if method == "firth":
            objective, found = yield from firth_past_outliers(objective)
        return Fit(objective, terms, "firth" if method == "firth" else "mle", _converged(found))

    leaking_column = None
    if family.has_threshold and found.complete:
        leaking_column = yield from _leaking_column(objective, effects_among(effects, terms), found)
    # With nothing to predict, the finite estimates and their errors are worth more than a ridge.
    if method == "mle" or not family.has_probabilities:
        estimate, finite = yield from limit_estimate(objective, found)
        return Fit(objective, terms, "mle", _converged(estimate), found, leaking_column, finite)
    suits_firth = leaking_column is not None or not _is_widespread(objective, found)
    if method == "firth" or (family.has_firth and suits_firth):
        objective, estimate = yield from firth_past_outliers(objective)
        # A ridge is no stand-in beside a far value: it would flatten that column's slope.
        if estimate.converged or method == "firth" or far_rows(objective.design).any():
            return Fit(objective, terms, "firth", _converged(estimate), found, leaking_column)
    # Firth's estimate predicts poorly where many columns separate the classes together.
    return Fit(objective, terms, "penalised", None, found, leaking_column)


def effects_among(effects: Effects, terms: Indices) -> Effects:
    """The effects that have any of these terms, by position among them."""
    position = {term: at for at, term in enumerate(terms.tolist())}
    kept = {key: [position[t] for t in own if t in position] for key, own in effects.items()}
    return {columns: own for columns, own in kept.items() if own}


def _is_widespread(objective: Objective, separation: Separation) -> bool:
    """Complete or, among several classes, leaving much of a sizeable model undetermined."""
    free = separation.free.shape[1]
    much = free > _FEW_DIRECTIONS and 3 * free >= objective.size
    return separation.complete or (much and objective.n_slopes > 1)


def _leaking_column(objective: Objective, effects: Effects, whole: Separation) -> Work[str | None]:
    for columns, own in effects.items():
        if len(columns) == 1:
            separating = yield from separating_columns(objective, [np.array(own)], whole)
            if separating.decisive:
                return columns[0]
    return None


def _converged(estimate: Estimate) -> Estimate:
    if not estimate.converged:
        raise Refusal(Message("not_converged"))
    return estimate
