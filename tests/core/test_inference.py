import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.distributions import (
    Z_95,
    chi_square_p_value,
    critical_value,
    f_p_value,
    normal_p_value,
)
from lrweb.core.inference.profile import _Point, _Profile, deviance_lost, profile
from lrweb.core.inference.wald import Wald
from lrweb.core.losses.log import LogLoss
from lrweb.core.losses.softmax import SoftmaxLoss
from lrweb.core.objective import Objective
from lrweb.core.solvers.firth import FirthObjective, firth
from lrweb.core.solvers.likelihood import maximum_likelihood
from lrweb.core.work import finish
from tests.core.problems import mixed_blocks, outcome, small_problem, written_out


@pytest.mark.parametrize("statistic", [0, 0.01, 3.84, 50, 1200])
def test_tail_areas_equal_scipy(statistic):
    assert_allclose(normal_p_value(-(statistic**0.5)), stats.chi2.sf(statistic, 1), rtol=1e-10)
    for degrees in (1, 2, 3, 8, 1001):
        expected = stats.chi2.sf(statistic, degrees)
        assert_allclose(chi_square_p_value(statistic, degrees), expected, rtol=1e-10)


@pytest.mark.parametrize("classes", [2, 3])
def test_wald_statistics_equal_statsmodels_with_a_weight_as_a_repeated_row(classes):
    blocks, counts = mixed_blocks(400), np.random.RandomState(5).randint(1, 4, 400)
    matrix = written_out(blocks)
    target, loss = outcome(matrix, classes), LogLoss() if classes == 2 else SoftmaxLoss(3)
    design = Design.standardized(blocks, 400, counts * 1.0)
    objective = Objective(design, target, loss, sample_weight=counts * 1.0)
    estimate = finish(maximum_likelihood(objective))
    wald = Wald.of(Objective(design, target, loss), estimate.coef, estimate.covariance)
    peer = sm.MNLogit(np.repeat(target, counts), np.repeat(matrix, counts, 0)).fit(disp=0)
    assert_allclose(wald.standard_errors, peer.bse.T.ravel(), rtol=1e-7)
    assert_allclose(wald.p_values, peer.pvalues.T.ravel(), rtol=1e-6)
    assert_allclose(wald.intervals, peer.conf_int().reshape(-1, 2), atol=1e-7)
    assert -objective.value(estimate.coef) * counts.sum() == pytest.approx(peer.llf, rel=1e-12)


def test_firth_on_a_two_by_two_table_adds_a_half_to_each_cell():
    design = Design.standardized([Coded(np.array([0, 0, 1]), 1)], 3)
    objective = Objective(design, np.array([0.0, 1, 1]), sample_weight=np.array([7.0, 3, 5]))
    found = design.to_original(finish(firth(objective)).coef)
    assert_allclose(found, np.log([3.5 / 7.5, (5.5 / 0.5) / (3.5 / 7.5)]), atol=1e-8)


def deviance(coefficients, matrix, target, penalised):
    scores = matrix @ coefficients
    information = (matrix.T * special.expit(scores) * special.expit(-scores)) @ matrix
    plain = 2 * (np.logaddexp(0, scores) - target * scores).sum()
    return plain - penalised * np.linalg.slogdet(information)[1]


@pytest.mark.parametrize("penalised", [False, True], ids=["mle", "firth"])
def test_profile_bounds_and_tests_equal_a_direct_search(penalised):
    rng = np.random.RandomState(1)
    blocks = [rng.normal(3, 1, 40), Coded(rng.randint(0, 2, 40), 1)]
    matrix = written_out(blocks)
    target = (rng.logistic(size=40) < blocks[0] - 3 - 50 * penalised * blocks[1].codes) * 1.0
    objective = Objective(Design.standardized(blocks, 40), target)
    weights = finish((firth if penalised else maximum_likelihood)(objective)).coef
    profiled = FirthObjective.of(objective) if penalised else objective
    best = optimize.minimize(deviance, np.zeros(3), (matrix, target, penalised), tol=1e-9)
    assert_allclose(objective.design.to_original(weights), best.x, atol=1e-5)

    def lost(term, value):
        def held(others):
            return deviance(np.insert(others, term, value), matrix, target, penalised)

        return optimize.minimize(held, np.delete(best.x, term), tol=1e-9).fun - best.fun

    found = finish(profile(objective, weights, np.eye(3), penalised))
    intervals = found[:, :2]
    at_bounds = [[lost(term, bound) for bound in intervals[term]] for term in range(3)]
    assert_allclose(at_bounds, stats.chi2.ppf(0.95, 1), atol=1e-3)
    assert (intervals[:, 0] < best.x).all() and (best.x < intervals[:, 1]).all()
    if penalised:
        expected = stats.chi2.sf([lost(term, 0.0) for term in range(3)], 1)
        assert_allclose(stats.chi2.sf(found[:, 2] ** 2, 1), expected, rtol=1e-6)
    assert_allclose(finish(deviance_lost(profiled, weights, [2])), lost(2, 0.0), atol=1e-6)


def test_firth_converges_where_rounding_hides_its_last_gains():
    columns = np.random.RandomState(0).normal(size=(5, 50_000))
    design = Design.standardized(list(columns), 50_000)
    assert finish(firth(Objective(design, (columns[0] + columns[1] > 0) * 1.0))).converged


@pytest.mark.parametrize("seed", [1029, 1082])
def test_firth_bounds_are_found_where_the_profile_has_two_peaks(seed):
    objective = small_problem(seed)
    weights = finish(firth(objective)).coef
    low, high, _ = finish(profile(objective, weights, np.eye(objective.size), True)).T
    coefficients = objective.design.to_original(weights)
    assert (low < coefficients).all() and (coefficients < high).all()


def test_a_profile_that_jumps_past_its_bound_ends_at_the_jump():
    class Jumping(_Profile):
        def _fit(self, offset, *_):
            yield
            return _Point(offset, np.zeros(1), abs(offset) / 10 + 3 * (abs(offset) > 1.5))

    objective = Objective(Design.raw([], 1), np.ones(1))
    one = np.ones(1)
    jumping = Jumping(objective, _Point(0.0, np.zeros(1), 0.0), 0.0, np.eye(1), one, one)
    assert finish(jumping.bound(-1, jumping.best)) == pytest.approx(-1.5, rel=1e-3)


@pytest.mark.parametrize(
    ("root_at", "at_zero", "low"),
    [
        (lambda offset: abs(offset) if offset > -2.9 else -offset / 4, 0.75, 3 - 4 * Z_95),
        (lambda offset: 3.0 if abs(offset + 3) < 0.2 else abs(offset) / 4, 3.0, 0.2),
    ],
    ids=["a second peak takes in zero", "a gap at zero"],
)
def test_a_bound_is_sought_again_where_it_contradicts_the_test(root_at, at_zero, low):
    class TwoPeaks(_Profile):
        def _hold(self, offset, *_):
            yield
            return _Point(offset, np.array([3 + offset]), root_at(offset))

    objective, one = Objective(Design.raw([], 1), np.ones(1)), np.ones(1)
    peaks = TwoPeaks(objective, _Point(0.0, 3 * one, 0.0), 0.0, np.eye(1), one, one)
    found = finish(peaks.summary(tested=True))
    assert (found[0], found[2]) == pytest.approx((low, at_zero), abs=1e-3)


@pytest.mark.parametrize("degrees", [0.2, 0.65, 1, 7.5])
def test_an_interval_is_student_s_even_below_one_degree_of_freedom(degrees):
    assert critical_value(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=1e-9)


@pytest.mark.parametrize("statistic", [0, 2.5, np.inf, np.nan])
@pytest.mark.parametrize("degrees", [1, 2, 5])
def test_tail_areas_hold_at_their_limits(statistic, degrees):
    expected = pytest.approx(stats.chi2.sf(statistic, degrees), nan_ok=True)
    assert chi_square_p_value(statistic, degrees) == expected
    assert f_p_value(statistic / degrees, degrees, np.inf) == expected
