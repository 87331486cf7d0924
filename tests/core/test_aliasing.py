import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from lrweb.core.design.aliasing import independent_terms
from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.inference.wald import Wald
from lrweb.core.objective import Objective
from lrweb.core.solvers.likelihood import maximum_likelihood
from lrweb.core.work import finish


def test_of_terms_that_repeat_each_other_the_earliest_stay():
    rng = np.random.RandomState(0)
    day, start, stay = (
        rng.randint(0, 3, 99),
        1.7e9 + rng.randint(0, 1e6, 99),
        rng.randint(0, 99, 99),
    )
    blocks = [Coded(day, 3), (day > 0) * 1.0, start, start + stay, stay * 1.0, np.full(99, 0.3)]
    assert independent_terms(Design.standardized(blocks, 99)).tolist() == [0, 1, 2, 5, 6]


def test_rows_of_no_weight_do_not_tell_terms_apart():
    design = Design.plain(np.array([[1.0, 1], [2, 2], [3, 3], [4, 9]]))
    assert independent_terms(design, np.array([1.0, 1, 1, 0])).tolist() == [0, 1]


def test_no_more_terms_are_kept_than_there_are_rows():
    design = Design.standardized(list(np.random.RandomState(0).normal(size=(60, 20))), 20)
    assert independent_terms(design).tolist() == list(range(20))


@pytest.mark.parametrize("gap", [1e-4, 1e-6, 1e-7])
def test_a_nearly_repeated_column_is_kept_and_fitted_to_full_accuracy(gap):
    rng = np.random.RandomState(0)
    a, b = rng.normal(size=(2, 400))
    target = (rng.logistic(size=400) < a + b) * 1.0
    design = Design.standardized([a, a + gap * b], 400)
    assert len(independent_terms(design)) == 3
    estimate = finish(maximum_likelihood(Objective(design, target)))
    wald = Wald.of(Objective(design, target), estimate.coef, estimate.covariance)
    peer = sm.Logit(target, np.column_stack([np.ones(400), a, b])).fit(disp=0)
    assert_allclose(wald.coefficients[2] * gap, peer.params[2], rtol=1e-7)
    assert_allclose(wald.standard_errors[2] * gap, peer.bse[2], rtol=1e-7)
