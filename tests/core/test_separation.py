import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from lrweb.core.design.coded import Coded
from lrweb.core.inference.wald import Wald
from lrweb.core.losses.log import sigmoid
from lrweb.core.solvers.likelihood import Estimate, limit_estimate, maximum_likelihood
from lrweb.core.solvers.separating_columns import SeparatingColumns, separating_columns
from lrweb.core.solvers.separation import Separation
from lrweb.core.work import finish
from tests.core.problems import objective_of, small_problem, written_out


def margin_rows(objective):
    unit = np.eye(objective.loss.outputs + 1)[:, 1:]
    return np.array(
        [
            np.kron(unit[own] - unit[other], row)
            for row, own in zip(objective.design.dense(), objective.target.astype(int), strict=True)
            for other in range(len(unit))
            if other != own
        ]
    )


def most_margins_raised(margins):
    """A linear programme: each margin scores up to 1, and none may fall."""
    count, size = margins.shape
    bounds = [(None, None)] * size + [(0, 1)] * count
    costs = np.r_[np.zeros(size), -np.ones(count)]
    return round(
        -linprog(costs, np.hstack([-margins, np.eye(count)]), np.zeros(count), bounds=bounds).fun
    )


def test_the_verdict_agrees_with_a_linear_programme_on_1000_problems():
    kinds = []
    for seed in range(1000):
        objective = small_problem(seed)
        margins = margin_rows(objective)
        expected, found = most_margins_raised(margins), finish(maximum_likelihood(objective))
        if expected:
            assert isinstance(found, Separation), seed
            reached = margins @ found.direction
            assert reached.min() > -1e-6, seed
            assert (reached > 0.5).sum() == expected, seed
            assert found.complete == (expected == len(margins)), seed
        else:
            assert isinstance(found, Estimate) and found.converged, seed
        kinds.append(np.sign(expected) + (expected == len(margins)))
    assert np.bincount(kinds).min() > 100


def test_a_strong_but_overlapping_predictor_is_not_separation():
    x = np.r_[np.linspace(-40, -1, 50), 0.2, -0.2, np.linspace(1, 40, 50)]
    target = np.repeat([0.0, 1.0], 51)
    objective = objective_of([x], target)
    estimate = finish(maximum_likelihood(objective))
    assert sigmoid(objective.linear_predictor(estimate.coef)).min() < 1e-15
    expected = sm.GLM(target, written_out([x]), sm.families.Binomial()).fit(tol=1e-13).params
    assert_allclose(objective.design.to_original(estimate.coef), expected, atol=1e-7)


def test_a_row_of_successes_and_failures_overlaps_with_itself():
    x = np.array([1.0, 2, 3, 4])
    assert isinstance(finish(maximum_likelihood(objective_of([x], [0, 0.3, 0.6, 1]))), Estimate)
    partial = finish(maximum_likelihood(objective_of([x], [0, 0.3, 1, 1])))
    assert partial.rows.tolist() == [True, False, True, True]


def culprits_of(blocks, target):
    objective = objective_of(blocks, target)
    widths = [getattr(block, "width", 1) for block in blocks]
    columns = np.split(np.arange(1, sum(widths) + 1), np.cumsum(widths)[:-1])
    return finish(separating_columns(objective, columns, finish(maximum_likelihood(objective))))


@pytest.mark.parametrize("rows", [80, 6000])
def test_the_columns_named_are_those_that_separate_and_no_others(rows):
    rng = np.random.RandomState(0)
    x = list(rng.normal(size=(7, rows)))
    assert culprits_of(x, x[2] + x[5] > 0) == SeparatingColumns([], [], [2, 5])
    assert culprits_of(x, x[3] > 0) == SeparatingColumns([3], [3], [])
    level = np.r_[[2, 2, 2], rng.randint(0, 2, rows - 3)]
    coin = (rng.rand(rows) < 0.5) & (level != 2)
    assert culprits_of([*x, Coded(level, 2)], coin) == SeparatingColumns([7], [], [])


def test_under_partial_separation_the_finite_estimates_are_those_of_the_other_rows():
    rng = np.random.RandomState(0)
    blocks = [rng.normal(size=200), Coded(rng.randint(0, 3, 200), 2)]
    rest = blocks[1].codes != 2
    target = (rng.logistic(size=200) < blocks[0]) & rest
    objective = objective_of(blocks, target)
    estimate, finite = finish(limit_estimate(objective, finish(maximum_likelihood(objective))))
    wald = Wald.of(objective, estimate.coef, estimate.covariance)
    peer = sm.Logit(target[rest], written_out(blocks)[rest, :3]).fit(disp=0)
    assert finite.tolist() == [True, True, True, False]
    assert_allclose(wald.coefficients[:3], peer.params, atol=1e-8)
    assert_allclose(wald.standard_errors[:3], peer.bse, atol=1e-8)
    assert -objective.value(estimate.coef) * objective.total_weight == pytest.approx(peer.llf)


def test_under_complete_separation_no_estimate_is_finite():
    objective = objective_of([np.arange(6.0)], [0, 0, 0, 1, 1, 1])
    _, finite = finish(limit_estimate(objective, finish(maximum_likelihood(objective))))
    assert not finite.any()
