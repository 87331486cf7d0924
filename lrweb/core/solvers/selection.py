"""Choosing a few features. A feature is a group of terms, such as the levels of a category.

The objective is the family's, and its target holds class codes. Its penalty plays no part.
"""

import heapq
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.design.matrix import Design
from lrweb.core.families.base import Family
from lrweb.core.families.binomial import Binomial
from lrweb.core.linalg import solve_damped
from lrweb.core.objective import Objective
from lrweb.core.penalties import ElasticNet
from lrweb.core.solvers.minimise import minimise
from lrweb.core.work import Progress, Work

Subset = tuple[int, ...]

_SELECTING = Progress("selection")
_MOST_SUBSETS = 20_000
_SHORTLIST = 10
_BINOMIAL = Binomial()
_FINITE = ElasticNet(1e-8)
"""Just enough ridge to give a subset that separates the classes a finite fit."""


@dataclass(frozen=True)
class Association:
    """What the score test needs: the terms' covariance, and theirs with the classes' scores."""

    covariance: Matrix
    with_classes: Matrix

    @classmethod
    def of(
        cls, family: Family, design: Design, labels: Indices, sample_weight: Vector
    ) -> "Association":
        if design.offset is not None or not family.has_probabilities:
            return cls._at_null_fit(family.objectives(design, labels, sample_weight)[0])
        gram = design.gram(sample_weight)
        total, sums = gram[0, 0], gram[0]
        shares = np.bincount(labels, sample_weight, family.n_classes) / total
        # The scores are made uncorrelated, with a mean of 0 and a variance of 1.
        roots = np.sqrt(np.maximum(shares, 1e-300))
        basis = np.linalg.qr(np.vstack([roots, roots * family.class_scores(shares)]).T).Q
        scores = basis[:, 1:].T / roots * (shares > 0)
        with_classes = design.transpose_dot(sample_weight * scores[:, labels])
        # Scaled by each term's size, so that one cut-off tells a constant term in any units.
        size = np.sqrt(np.where(np.diag(gram) > 0, np.diag(gram), 1.0))
        covariance = (gram - np.outer(sums, sums) / total) / np.outer(size, size)
        return cls(covariance, with_classes.T / size[:, None])

    @classmethod
    def _at_null_fit(cls, objective: Objective) -> "Association":
        """Beside an offset, or in matched sets, rows differ in their chances without any term."""
        null, total = objective.intercept_only(), objective.total_weight
        information, count = total * objective.hessian(null), objective.design.n_terms
        score = -total * objective.value_and_gradient(null)[1][:count]
        fitted = objective.positions(np.zeros(1, np.intp))
        shared = information[fitted, :count]
        explained = shared.T @ solve_damped(information[np.ix_(fitted, fitted)], shared)
        size = np.sqrt(np.where(np.diag(information) > 0, np.diag(information), 1.0))[:count]
        covariance = (information[:count, :count] - explained) / np.outer(size, size)
        return cls(covariance, (score / size)[:, None])

    def chi_square(self, terms: Sequence[int]) -> tuple[float, int]:
        """The statistic for "these terms say nothing of the class", and its degrees of freedom."""
        variances, directions = np.linalg.eigh(self.covariance[np.ix_(terms, terms)])
        varying = variances > 1e-10
        along = directions[:, varying].T @ self.with_classes[list(terms)]
        statistic = float((along**2 / variances[varying, None]).sum())
        return statistic, int(varying.sum()) * self.with_classes.shape[1]


def chi_square(
    objective: Objective, features: Sequence[Sequence[int]], count: int, family: Family = _BINOMIAL
) -> Work[Subset]:
    """The `count` features with the smallest p-values, each tested alone.

    Among plain classes the test is Pearson's for a category, and that for a trend for a number.
    """
    strengths = []
    for terms in features:
        yield _SELECTING
        alone = _association(family, objective.select(np.array([0, *terms])))
        strengths.append(_normal_deviate(*alone.chi_square(range(1, len(terms) + 1))))
    return tuple(sorted(np.argsort(-np.round(strengths, 9), kind="stable")[:count].tolist()))


def best_subset(
    objective: Objective, features: Sequence[Sequence[int]], count: int, family: Family = _BINOMIAL
) -> Work[Subset]:
    """The `count` features with the lowest AIC together.

    The score test, which needs no fit, ranks the subsets; only the first ten are fitted. Where
    there are over 20,000, it looks at those that adding and swapping features lead to.
    """
    if count >= len(features):
        return tuple(range(len(features)))
    association = _association(family, objective)
    search = _Search(association, features)
    if math.comb(len(features), count) <= _MOST_SUBSETS:
        yield from search.best(itertools.combinations(range(len(features)), count))
    else:
        yield from search.add_and_swap(count)
    complete = (subset for subset in search.merits if len(subset) == count)
    aic = {}
    for subset in heapq.nlargest(_SHORTLIST, complete, key=search.merits.__getitem__):
        terms = terms_of(features, subset)
        freedom = association.chi_square(terms[1:].tolist())[1]
        fitted = yield from minimise(replace(objective.select(terms), penalty=_FINITE), None, 1e-10)
        aic[subset] = round(2 * objective.total_weight * fitted.value + 2 * freedom, 4)
    return min(aic, key=aic.__getitem__)


def terms_of(features: Sequence[Sequence[int]], subset: Subset) -> Indices:
    """The terms of the chosen features, after the intercept."""
    return np.array(sorted({0}.union(*(features[each] for each in subset))), dtype=np.intp)


def _association(family: Family, objective: Objective) -> Association:
    sample_weight = objective.shares * objective.total_weight
    return Association.of(family, objective.design, objective.target.astype(np.intp), sample_weight)


class _Search:
    """Remembers the merit of each subset that it has looked at."""

    def __init__(self, association: Association, features: Sequence[Sequence[int]]) -> None:
        self._association, self._features = association, features
        self.merits: dict[Subset, float] = {}

    def best(self, subsets: Iterable[Subset]) -> Work[Subset]:
        candidates = [tuple(sorted(subset)) for subset in subsets]
        for subset in candidates:
            if subset not in self.merits:
                yield _SELECTING
                terms = [term for each in subset for term in self._features[each]]
                statistic, freedom = self._association.chi_square(terms)
                self.merits[subset] = round(statistic - 2 * freedom, 6)
        return max(candidates, key=self.merits.__getitem__)

    def add_and_swap(self, count: int) -> Work[None]:
        chosen: Subset = ()
        while len(chosen) < count:
            chosen = yield from self.best(self._one_more(chosen))
        before: Subset = ()
        while chosen != before and len(self.merits) < 2 * _MOST_SUBSETS:
            before = chosen
            for leaving in before:
                rest = tuple(each for each in chosen if each != leaving)
                chosen = yield from self.best([chosen, *self._one_more(rest)])

    def _one_more(self, subset: Subset) -> list[Subset]:
        return [(*subset, each) for each in range(len(self._features)) if each not in subset]


def _normal_deviate(statistic: float, freedom: int) -> float:
    """Wilson and Hilferty's, which orders as the p-value does and never underflows."""
    if not freedom:
        return -math.inf
    variance = 2 / (9 * freedom)
    return (math.cbrt(statistic / freedom) - 1 + variance) / math.sqrt(variance)
