from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.losses.log import LogLoss
from lrweb.core.losses.softmax import SoftmaxLoss
from lrweb.core.objective import Objective
from lrweb.core.penalties import ElasticNet, NuclearNorm
from lrweb.core.solvers.minimise import minimise
from lrweb.core.work import finish
from tests.core.problems import mixed_blocks, outcome, written_out


def coefficients(objective):
    solution = finish(minimise(objective))
    assert solution.converged
    assert solution.value == pytest.approx(objective.value(solution.coef), abs=1e-12)
    return objective.design.to_original(objective.by_output(solution.coef))


@pytest.mark.parametrize("loss", [LogLoss(), SoftmaxLoss(3), SoftmaxLoss(3, baseline=False)])
def test_gradient_and_hessian_equal_finite_differences(loss):
    rng, blocks = np.random.RandomState(0), mixed_blocks(60)
    target = outcome(written_out(blocks), getattr(loss, "classes", 2))
    design = Design.standardized(blocks, 60)
    objective = Objective(design, target, loss, ElasticNet(0.1), rng.uniform(1, 3, 60))
    at, nudges = rng.normal(0, 0.5, objective.size), 1e-6 * np.eye(objective.size)
    slopes = (objective.values(at + nudges) - objective.values(at - nudges)) / 2e-6
    gradients = [[objective.value_and_gradient(at + s * n)[1] for n in nudges] for s in (1, -1)]
    assert_allclose(objective.value_and_gradient(at)[1], slopes, atol=1e-8)
    assert_allclose(objective.hessian(at), np.subtract(*gradients) / 2e-6, atol=1e-8)


def test_log_loss_keeps_its_digits_at_extreme_scores():
    value, slope = LogLoss().value_and_slope(np.array([50.0, -800.0]), np.ones(2))
    assert_allclose(value, [np.exp(-50), 800])
    assert_allclose(slope, [-np.exp(-50), -1])


@pytest.mark.parametrize("classes", [2, 4])
def test_the_optimum_equals_statsmodels(classes):
    blocks = mixed_blocks(900)
    matrix = written_out(blocks)
    target = outcome(matrix, classes)
    loss = LogLoss() if classes == 2 else SoftmaxLoss(classes)
    found = coefficients(Objective(Design.standardized(blocks, 900), target, loss))
    assert_allclose(found, sm.MNLogit(target, matrix).fit(disp=0, tol=1e-12).params.T, atol=1e-7)


@pytest.mark.parametrize("rare_column", [False, True])
def test_a_tall_table_fitted_with_sampled_hessians_equals_statsmodels(rare_column):
    matrix = np.random.RandomState(0).normal(size=(20_000, 41))
    matrix[:, 0] = 1
    if rare_column:
        matrix[20:, 1] = 0
    target = outcome(matrix, strength=0.1)
    found = coefficients(Objective(Design.standardized(list(matrix.T[1:]), 20_000), target))
    assert_allclose(found[0], sm.Logit(target, matrix).fit(disp=0).params, atol=1e-7)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l1_ratio", [0, 0.4, 1])
def test_a_penalised_optimum_equals_scikit_learn_with_the_same_zeros(classes, l1_ratio):
    matrix = np.random.RandomState(0).normal(size=(150, 13)) * np.linspace(0.5, 2, 13)
    target = outcome(matrix, classes)
    design = Design.standardized(list(matrix.T[1:]), 150)
    loss = LogLoss() if classes == 2 else SoftmaxLoss(3, baseline=False)
    found = coefficients(Objective(design, target, loss, ElasticNet(0.04, l1_ratio, design.scale)))
    peer = LogisticRegression(
        C=1 / (0.04 * 150), l1_ratio=l1_ratio, solver="saga", tol=1e-11, max_iter=100_000
    ).fit(matrix[:, 1:], target)
    assert_allclose(found[:, 1:], peer.coef_, atol=1e-7)
    assert ((found[:, 1:] == 0) == (peer.coef_ == 0)).all()


def test_the_nuclear_norm_reaches_a_low_rank_point_that_no_proximal_step_moves():
    blocks = mixed_blocks(300)
    target = outcome(written_out(blocks), 5)
    loss = SoftmaxLoss(5, baseline=False)
    objective = Objective(Design.standardized(blocks, 300), target, loss, NuclearNorm(0.22))
    weights = finish(minimise(objective)).coef
    gradient = objective.value_and_gradient(weights)[1]
    assert_allclose(objective.prox(weights - gradient, 1.0), weights, atol=1e-7)
    assert 0 < np.linalg.matrix_rank(objective.by_output(weights)[:, 1:], tol=1e-9) < 4


def test_a_tall_table_with_a_level_that_the_sample_misjudges_equals_statsmodels():
    rng = np.random.RandomState(0)
    codes = np.minimum(rng.geometric(0.6, 20_000) - 1, 5)
    blocks = [rng.normal(size=20_000), Coded(codes, 5)]
    target = (rng.logistic(size=20_000) < blocks[0] - 4 * (codes == 5)) * 1.0
    found = coefficients(Objective(Design.standardized(blocks, 20_000), target))
    assert_allclose(found[0], sm.Logit(target, written_out(blocks)).fit(disp=0).params, atol=1e-7)


def test_a_lasso_stops_where_its_gain_is_lost_in_the_penaltys_rounding():
    matrix = np.random.RandomState(0).normal(size=(60, 40))
    plain = Objective(Design.standardized(list(matrix.T[1:]), 60), outcome(matrix))
    for strength in np.geomspace(0.1, 0.01, 10):
        objective = replace(plain, penalty=ElasticNet(strength, 1))
        solution = finish(minimise(objective, tolerance=1e-40))
        assert solution.converged
        pulls = objective.value_and_gradient(solution.coef)[1] + strength * np.sign(solution.coef)
        assert_allclose(pulls[1:][solution.coef[1:] != 0], 0, atol=1e-8)
