"""One column's blanks, drawn given the other columns. Each blank takes an observed row's value.

A draw is proper: it varies with the uncertainty of its model, as well as with the rows' scatter.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import RandomState

from lrweb.core.arrays import Indices, Mask, Matrix, Vector
from lrweb.core.design.matrix import Design
from lrweb.core.families.catalogue import family_for
from lrweb.core.objective import Objective
from lrweb.core.penalties import ElasticNet
from lrweb.core.solvers.curvature import secant_update
from lrweb.core.solvers.minimise import minimise
from lrweb.core.solvers.step import Step
from lrweb.core.work import Work

DONORS = 5
_PRIOR = 1 / 2.5**2
"""The precision of a weak prior on each slope, by level or by standard deviation.

It keeps a model finite where columns repeat each other, or predict a level perfectly.
"""
_APART = 1e4
"""In standard deviations: farther than any two predicted means lie from each other."""


def matched_donors(
    design: Design, values: Vector, blank: Mask, random: RandomState, within: Indices | None = None
) -> Indices:
    """Predictive mean matching: one of the five rows whose predicted mean is nearest.

    A blank's mean comes from coefficients drawn from their posterior, and a donor's from the
    estimate (type 1). `within` gives groups from which a blank's donor must come.
    """
    seen = ~blank
    centred = np.where(seen, values - values[seen].mean(), 0.0)
    y = centred / (centred[seen].std() or 1.0)
    precision, moments = _precision(design, seen), design.transpose_dot(y)
    coef = np.linalg.solve(precision, moments)
    left = max(float(y @ y - coef @ moments), 0.0)
    sigma = np.sqrt(left / random.chisquare(max(int(seen.sum()) - design.n_terms, 1)))
    noise = np.linalg.solve(np.linalg.cholesky(precision).T, random.standard_normal(len(coef)))
    # Rounded, so that equal rows tie whatever the order in which their sums were taken.
    fitted, drawn = np.round(design.dot(np.array([coef, coef + sigma * noise])), 8)
    if within is not None:
        fitted, drawn = fitted + _APART * within, drawn + _APART * within
    rows = np.flatnonzero(seen)
    rows = rows[np.argsort(fitted[rows], kind="stable")]
    return np.asarray(rows[_near(fitted[rows], drawn[blank], random)])


def level_scores(design: Design, codes: Indices, blank: Mask) -> Vector:
    """For each row, a number for its level: that which the design predicts best.

    It is the first canonical variate, by which a category of many levels is matched.
    """
    rows, seen = np.flatnonzero(~blank), ~blank
    levels, sizes = np.unique(codes[rows], return_counts=True)
    members = (seen & (codes == level) for level in levels)
    sums = np.array([design.transpose_dot(each - seen * each[rows].mean()) for each in members])
    sums /= np.sqrt(sizes)[:, None]
    explained = sums @ np.linalg.solve(_precision(design, seen), sums.T)
    best = np.linalg.eigh(explained).eigenvectors[:, -1]
    scores = np.zeros(codes.max() + 1)
    scores[levels] = best / np.sqrt(sizes) * np.sign(best[np.abs(best).argmax()])
    return scores[codes]


@dataclass
class WarmStart:
    """What one fit of a model leaves to the next, whose rows and weights differ only a little."""

    coef: Vector | None = None
    hessian: Matrix | None = None

    def fit(self, objective: Objective) -> Work[Vector]:
        # The last move, of a third of a standard error at most, leaves next to nothing.
        tolerance = 0.1 / objective.total_weight
        if self.hessian is None:
            self.coef = (yield from minimise(objective, None, tolerance)).coef
            self.hessian = objective.hessian(self.coef)
            return self.coef
        hessian, last = self.hessian, None

        def updated(_: Objective, step: Step) -> Matrix:
            nonlocal hessian, last
            if last is not None:
                moved, change = step.coef - last.coef, step.gradient - last.gradient
                hessian = secant_update(hessian, moved, change)
            last = step
            return hessian

        self.coef = (yield from minimise(objective, self.coef, tolerance, updated)).coef
        return self.coef


@dataclass(frozen=True, eq=False)
class LevelModel:
    """A logistic or multinomial model of a category, fitted to a Bayesian bootstrap of its rows.

    A normal draw of the coefficients would give a rare level far too often.
    """

    blank: Mask
    labels: Indices
    """Each row's level, with the commonest first."""
    holders: Indices
    """For each level, a row that has it."""
    sample_weight: Vector

    @classmethod
    def of(cls, codes: Indices, blank: Mask, random: RandomState) -> "LevelModel":
        rows, labels = np.flatnonzero(~blank), np.zeros(len(codes), np.intp)
        _, first, own, sizes = np.unique(codes[rows], True, True, True)
        order = np.argsort(-sizes, kind="stable")
        labels[rows] = np.argsort(order)[own]
        return cls(blank, labels, rows[first[order]], random.standard_exponential(len(rows)))

    def donors(self, design: Design, start: WarmStart, random: RandomState) -> Work[Indices]:
        family, seen = family_for(len(self.holders)), ~self.blank
        (objective,) = family.objectives(design.take(seen), self.labels[seen], self.sample_weight)
        total = objective.total_weight
        objective = replace(objective, penalty=ElasticNet(_PRIOR / total, scale=_units(design)))
        coef = objective.by_output((yield from start.fit(objective)))
        eta = np.zeros((family.n_predictors, np.count_nonzero(self.blank)))
        eta[-family.n_free_predictors :] = design.take(self.blank).dot(coef)
        below = family.probabilities(eta).cumsum(axis=1)[:, :-1]
        return np.asarray(self.holders[(below < random.random_sample((len(below), 1))).sum(axis=1)])


def _units(design: Design) -> Vector:
    return np.where(design.is_numeric, 1.0, np.minimum(design.scale, 1.0))


def _precision(design: Design, seen: Mask) -> Matrix:
    prior = _PRIOR / _units(design) ** 2
    prior[0] = 0.0
    return design.gram(seen.astype(float)) + np.diag(prior)


def _near(ordered: Vector, wanted: Vector, random: RandomState) -> Indices:
    """For each wanted value, the position of one of the nearest."""
    count = min(DONORS, len(ordered))
    padded = np.concatenate([np.full(count, -np.inf), ordered, np.full(count, np.inf)])
    first = np.searchsorted(ordered, wanted)
    # The nearest are a run, which moves up for each one below that is beaten by one above.
    window = first + np.arange(count)[:, None]
    moves = (wanted - padded[window] > padded[window + count] - wanted).sum(axis=0)
    chosen = first - count + moves + (count * random.random_sample(len(wanted))).astype(np.intp)
    if (ordered[1:] != ordered[:-1]).all():
        return np.asarray(chosen)
    # Among equals no coefficient decides, so their uncertainty comes from a Bayesian bootstrap.
    edges = np.append(0, random.standard_exponential(len(ordered)).cumsum())
    low, high = (np.searchsorted(ordered, ordered[chosen], side) for side in ("left", "right"))
    places = edges[low] + random.random_sample(len(wanted)) * (edges[high] - edges[low])
    return np.asarray(np.clip(np.searchsorted(edges, places) - 1, low, high - 1))
