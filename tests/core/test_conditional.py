"""The conditional likelihood, against the sum over every choice of cases and a linear programme."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import gammaln, logsumexp

from lrweb.core.design.matrix import Design
from lrweb.core.families.conditional import Conditional, centred_within
from lrweb.core.metrics.concordance import Concordance
from lrweb.core.solvers.likelihood import Estimate, confirmed, limit_estimate
from lrweb.core.work import finish

MAKE_UPS = [(1, 1), (1, 4), (1, 5), (3, 1), (2, 2), (2, 5), (3, 5), (6, 3), (0, 3), (2, 0), (1, 0)]


def sets_of(make_ups, random):
    """Each row's set and label, in no order."""
    sets = np.repeat(np.arange(len(make_ups)), [sum(each) for each in make_ups])
    labels = np.concatenate([np.repeat([1, 0], each) for each in make_ups])
    order = random.permutation(len(sets))
    return sets[order], labels[order]


def objective_of(x, sets, labels):
    design = Design.standardized(centred_within(list(x.T), sets, labels), len(sets))
    return Conditional(sets=sets).objectives(design, labels, None)[0]


def slopes_of(objective, estimate):
    errors = np.sqrt(estimate.covariance.diagonal()) / objective.design.scale
    return objective.to_original(estimate.coef)[1:], errors[1:]


@pytest.mark.parametrize("size", [0, 1, 300])
def test_value_gradient_and_hessian_are_those_of_every_choice_of_cases(size):
    random = np.random.RandomState(size)
    sets, labels = sets_of(MAKE_UPS * 2, random)
    x, coef = random.normal(size=(len(sets), 3)), size * random.normal(size=3)
    value, gradient, hessian = 0.0, np.zeros(3), np.zeros((3, 3))
    for own in (sets == each for each in np.unique(sets)):
        choices = itertools.combinations(range(own.sum()), labels[own].sum())
        sums = np.array([x[own][list(each)].sum(axis=0) for each in choices])
        sums -= labels[own] @ x[own]
        chances = np.exp(sums @ coef - logsumexp(sums @ coef))
        value, gradient = value + logsumexp(sums @ coef), gradient + chances @ sums
        hessian += (sums - chances @ sums).T * chances @ (sums - chances @ sums)
    (objective,) = Conditional(sets=sets).objectives(Design.plain(x), labels, None)
    found, slopes = objective.value_and_gradient(np.append(0, coef))
    assert found * len(sets) == pytest.approx(value, rel=1e-12)
    assert slopes * len(sets) == pytest.approx(np.append(0, gradient), abs=1e-10)
    curvature = objective.hessian(np.append(0, coef))[1:, 1:] * len(sets)
    assert curvature == pytest.approx(hessian, abs=1e-10)


@pytest.mark.parametrize("table", [(1400, 1100, 900, 1600), (3, 1, 996, 4000), (2490, 10, 6, 2494)])
def test_a_set_of_5000_rows_gives_the_estimate_of_the_noncentral_hypergeometric_law(table):
    x, labels = np.repeat([1.0, 0, 1, 0], table), np.repeat([1, 1, 0, 0], table)
    objective, found = finish(confirmed(objective_of(x[:, None], 0 * labels, labels)))
    (slope,), (error,) = slopes_of(objective, found)
    cases, exposed = labels.sum(), x.sum()
    a = np.arange(max(0, cases + exposed - len(x)), min(cases, exposed) + 1)
    cells = np.array([a, cases - a, exposed - a, len(x) - cases - exposed + a])
    logs = slope * a - gammaln(cells + 1).sum(axis=0)
    chances = np.exp(logs - logsumexp(logs))
    assert chances @ a == pytest.approx(table[0], rel=1e-9)
    assert error == pytest.approx((chances @ (a - table[0]) ** 2) ** -0.5, rel=1e-6)


def separates(x, sets, labels):
    pairs = np.argwhere((sets[:, None] == sets) & (labels[:, None] > labels))
    gaps = x[pairs[:, 0]] - x[pairs[:, 1]]
    return linprog(-gaps.sum(axis=0), -gaps, np.zeros(len(gaps)), bounds=(-1, 1)).fun < -1e-7


@pytest.mark.parametrize("make_ups", [[(1, 1)] * 12, MAKE_UPS[:6], [(9, 10), (1, 2), (10, 10)]])
def test_separation_is_found_where_a_linear_programme_finds_it(make_ups):
    verdicts = []
    for seed in range(25):
        random = np.random.RandomState(seed)
        sets, labels = sets_of(make_ups, random)
        x = random.normal(size=(len(sets), 3)) + np.outer(labels, [0, seed / 5, 0])
        x[:, 0] = x[:, 0] > 1.1
        x += random.normal(size=(len(make_ups), 3))[sets].round() * 10
        objective = objective_of(x, sets, labels)
        if objective.design.numeric.any(axis=1).all():
            verdicts.append(separates(x, sets, labels))
            assert isinstance(finish(confirmed(objective))[1], Estimate) != verdicts[-1], seed
    assert 3 < sum(verdicts) < len(verdicts) - 3


@pytest.mark.parametrize("make_ups", [[(1, 2)] * 60, [(30, 40)] * 3 + [(2, 3)] * 10])
def test_a_level_of_controls_alone_leaves_the_other_estimates_as_without_its_rows(make_ups):
    random = np.random.RandomState(1)
    sets, labels = sets_of(make_ups, random)
    level = (labels == 0) & (random.rand(len(sets)) < 0.1)
    x = np.column_stack([level, random.normal(size=len(sets)) + labels])
    objective, separation = finish(confirmed(objective_of(x, sets, labels)))
    limit, finite = finish(limit_estimate(objective, separation))
    rest = finish(confirmed(objective_of(x[~level, 1:], sets[~level], labels[~level])))
    assert finite[1:].tolist() == [False, True]
    assert np.array(slopes_of(objective, limit))[:, 1:] == pytest.approx(np.array(slopes_of(*rest)))


def test_one_far_value_is_no_separation():
    random = np.random.RandomState(2)
    sets, labels = sets_of([(1, 2)] * 80, random)
    x = random.normal(size=(len(sets), 2)) + labels[:, None]
    kept = sets != sets[labels.argmax()]
    x[labels.argmax(), 0] = 99_999_999
    whole = slopes_of(*finish(confirmed(objective_of(x, sets, labels))))
    rest = slopes_of(*finish(confirmed(objective_of(x[kept], sets[kept], labels[kept]))))
    assert np.array(whole) == pytest.approx(np.array(rest), rel=1e-6)


def test_a_sample_of_a_tall_table_takes_whole_sets_and_an_offset_counts():
    random = np.random.RandomState(3)
    sets, labels = sets_of([(1, 2), (2, 2)] * 1600, random)
    x = random.normal(size=(len(sets), 1)) + labels[:, None]
    objective = objective_of(x, sets, labels)
    sample = objective.sample_rows(10)
    assert np.isin(sets, sets[sample]).sum() == len(sample) < len(sets) / 8
    shifted = replace(objective, design=replace(objective.design, offset=0.25 * x[:, 0] + sets))
    plain, beside = (slopes_of(*finish(confirmed(each)))[0] for each in (objective, shifted))
    assert beside == pytest.approx(plain - 0.25)


def test_concordance_counts_the_pairs_within_each_set():
    random = np.random.RandomState(4)
    sets, labels = sets_of(MAKE_UPS * 3, random)
    scores = random.randint(4, size=len(sets)) + 1.0 * labels
    pairs = (sets[:, None] == sets) & (labels[:, None] > labels)
    expected = (np.sign(scores[:, None] - scores)[pairs].mean() + 1) / 2
    found = Concordance.of(scores, labels, sets)
    assert found.value == pytest.approx(expected)
    assert found.interval[0] < expected < found.interval[1]
