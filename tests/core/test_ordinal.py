"""Proportional odds against finite differences, statsmodels, scipy and a linear programme."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, linprog, minimize
from scipy.special import expit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.families.catalogue import families_for
from lrweb.core.families.ordinal import Ordinal
from lrweb.core.penalties import ElasticNet
from lrweb.core.solvers.likelihood import Estimate, maximum_likelihood
from lrweb.core.solvers.minimise import minimise
from lrweb.core.solvers.path import fit_path, strength_grid
from lrweb.core.work import finish


def problem(classes, rows=300, seed=0, strength=1.0, columns=3):
    """The objective, and its terms but the intercept, written out."""
    random = np.random.RandomState(seed)
    numbers, codes = 5 + 2 * random.normal(size=(columns, rows)), random.randint(3, size=rows)
    latent = strength * (0.5 * numbers[0] + (codes == 2)) + random.logistic(size=rows)
    labels = np.argsort(np.argsort(latent)) * classes // rows
    weights = 1.0 * random.randint(1, 4, rows)
    design = Design.standardized([*numbers, Coded(codes, 2)], rows, weights)
    (objective,) = Ordinal(classes).objectives(design, labels, weights)
    return objective, np.column_stack([*numbers, codes == 1, codes == 2])


@pytest.mark.parametrize("classes", [3, 4, 7])
def test_the_derivatives_are_those_of_the_value(classes):
    objective = replace(problem(classes)[0], penalty=ElasticNet(0.1))
    coef = objective.intercept_only() + np.random.RandomState(1).normal(0, 0.05, objective.size)
    gradient = approx_fprime(coef, objective.value, 1e-7)
    hessian = approx_fprime(coef, lambda at: objective.value_and_gradient(at)[1], 1e-7)
    assert_allclose(objective.value_and_gradient(coef)[1], gradient, atol=1e-6)
    assert_allclose(objective.hessian(coef), hessian, atol=1e-5)


@pytest.mark.parametrize(("classes", "rows"), [(3, 300), (6, 300), (4, 12_000)])
def test_the_estimate_is_that_of_statsmodels(classes, rows):
    objective, terms = problem(classes, rows)
    copies = np.repeat(np.arange(rows), objective.sample_weight.astype(int))
    peer = OrderedModel(objective.target[copies], terms[copies], distr="logit")
    expected = peer.fit(method="newton", disp=False)
    estimate = finish(maximum_likelihood(objective))
    found = objective.to_original(estimate.coef).reshape(classes - 1, -1)
    assert_allclose(found[:, 1:], np.tile(expected.params[:5], (classes - 1, 1)), atol=1e-6)
    assert_allclose(-found[:, 0], peer.transform_threshold_params(expected.params)[1:-1], atol=1e-6)
    assert -objective.value(estimate.coef) * objective.total_weight == pytest.approx(expected.llf)


@pytest.mark.parametrize("l1_ratio", [0.0, 0.5, 1.0])
def test_a_penalty_spares_the_cutpoints(l1_ratio):
    objective, _ = problem(4)
    scaled, labels = objective.design.dense()[:, 1:], objective.target.astype(int)

    def cost(point):  # Slopes are split into their positive and negative parts.
        cuts, up, down = np.split(point, [3, 8])
        ends, eta = np.r_[-np.inf, np.cumsum(cuts), np.inf], scaled @ (up - down)
        chances = expit(ends[labels + 1] - eta) - expit(ends[labels] - eta)
        size = l1_ratio * (up + down).sum() + (1 - l1_ratio) / 2 * ((up - down) ** 2).sum()
        return -objective.shares @ np.log(chances) + 0.04 * size

    bounds = [(None, None), *[(1e-6, None)] * 2, *[(0, None)] * 10]
    best = minimize(cost, np.r_[-1, 1, 1, np.zeros(10)], bounds=bounds, tol=1e-15).x
    found = objective.expanded(
        finish(minimise(replace(objective, penalty=ElasticNet(0.04, l1_ratio)))).coef
    )
    assert_allclose(-found[:, 0], np.cumsum(best[:3]), atol=1e-5)
    assert_allclose(found[0, 1:], best[3:8] - best[8:], atol=1e-5)
    assert (found[0, 1:] == 0).any() == (l1_ratio == 1)


@pytest.mark.parametrize("l1_ratio", [0.0, 1.0])
def test_a_path_on_more_terms_than_rows_gives_each_strengths_own_fit(l1_ratio):
    objective = replace(problem(4, rows=60, columns=90)[0], penalty=ElasticNet(1, l1_ratio))
    strengths = strength_grid(objective, 8)[:6]
    path = finish(fit_path(objective, strengths, 1e-16))
    for strength, coef in zip(strengths, path, strict=True):
        alone = finish(minimise(replace(objective, penalty=ElasticNet(strength, l1_ratio))))
        assert_allclose(coef, alone.coef, atol=1e-6)


def separates(terms, labels, classes):
    """Whether some slopes and cut-points put no row on a wrong side, and one on its right side."""
    sides = [
        sign * np.r_[row, -np.eye(classes - 1)[cut]]
        for row, label in zip(terms, labels, strict=True)
        for sign, cut in ((1, label - 1), (-1, label))
        if 0 <= cut < classes - 1
    ]
    margins = np.array(sides)
    return linprog(-margins.sum(axis=0), -margins, np.zeros(len(sides)), bounds=(-1, 1)).fun < -1e-7


def test_separation_is_found_just_where_a_linear_programme_finds_it():
    verdicts = []
    for seed in range(60):
        objective, terms = problem(3 + seed % 2, rows=16, seed=seed, strength=4, columns=2)
        verdicts.append(not isinstance(finish(maximum_likelihood(objective)), Estimate))
        assert verdicts[-1] == separates(terms, objective.target.astype(int), 3 + seed % 2), seed
    assert 10 < sum(verdicts) < 50


@pytest.mark.parametrize("family", [*families_for(2).values(), *families_for(4).values()], ids=repr)
def test_every_familys_probabilities_and_slopes_agree(family):
    eta = -np.sort(3 * np.random.RandomState(0).normal(size=(family.n_predictors, 20)), axis=0)
    probabilities = family.probabilities(eta)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert np.isfinite(family.log_probabilities(300 * eta)).all()
    steps = 1e-6 * np.eye(family.n_predictors)[-family.n_free_predictors :, :, None]
    moved = [family.log_probabilities(eta + x) - family.log_probabilities(eta - x) for x in steps]
    for label in family.shown if family.joint else ():
        slopes = family.log_probability_slopes(probabilities, label)
        assert_allclose(slopes, np.array(moved)[:, label] / 2e-6, atol=1e-6, rtol=1e-6)
