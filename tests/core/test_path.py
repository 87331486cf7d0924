import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from lrweb.core.design.matrix import Design
from lrweb.core.losses.log import LogLoss
from lrweb.core.losses.softmax import SoftmaxLoss
from lrweb.core.objective import Objective
from lrweb.core.penalties import ElasticNet
from lrweb.core.solvers.path import fit_path, strength_grid
from lrweb.core.work import finish
from tests.core.problems import outcome


def path_of(rows, features, classes, l1_ratio, count):
    matrix = np.random.RandomState(0).normal(size=(rows, features + 1)) * 0.8
    target = outcome(matrix[:, :6], classes, strength=1)
    design = Design.standardized(list(matrix.T[1:]), rows)
    loss = LogLoss() if classes == 2 else SoftmaxLoss(classes, baseline=False)
    objective = Objective(design, target, loss, ElasticNet(0, l1_ratio, design.scale))
    strengths = strength_grid(objective, count)
    path = design.to_original(objective.by_output(finish(fit_path(objective, strengths))))
    return matrix[:, 1:], target, strengths, path


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize(
    ("rows", "features", "classes"), [(120, 8, 2), (120, 6, 3), (40, 90, 2)], ids=str
)
def test_a_path_equals_scikit_learn_along_its_length(rows, features, classes, l1_ratio):
    matrix, target, strengths, path = path_of(rows, features, classes, l1_ratio, 21)
    for strength, coefficients in zip(strengths[2::6], path[2::6], strict=True):
        solver = "saga" if l1_ratio else "newton-cg"
        peer = LogisticRegression(
            C=1 / (strength * rows), l1_ratio=l1_ratio, solver=solver, tol=1e-9, max_iter=10**6
        ).fit(matrix, target)
        assert_allclose(coefficients[:, 1:], peer.coef_, atol=2e-5)
        # Softmax intercepts are only fixed up to a shared constant.
        gaps = coefficients[:, 0] - peer.intercept_
        assert_allclose(gaps, gaps.mean() * (classes > 2), atol=2e-5)
        assert ((coefficients[:, 1:] == 0) == (peer.coef_ == 0)).all()


@pytest.mark.parametrize("classes", [2, 3])
def test_a_lasso_path_starts_just_where_the_first_weight_leaves_zero(classes):
    *_, path = path_of(120, 8, classes, 1, 400)
    assert not path[0, :, 1:].any()
    assert path[1, :, 1:].any()


@pytest.mark.parametrize("order", [[0, 1, 1, 2, 3], [0, 3, 1, 4, 2], [0, 1, 2, 3, 19]], ids=str)
def test_repeated_rising_or_uneven_strengths_give_the_same_fits(order):
    matrix = np.random.RandomState(0).normal(size=(120, 6))
    design = Design.standardized(list(matrix.T[1:]), 120)
    objective = Objective(design, outcome(matrix), penalty=ElasticNet(0, 1))
    strengths = strength_grid(objective, 20)
    whole, some = (finish(fit_path(objective, x)) for x in (strengths, strengths[order]))
    assert_allclose(some, whole[order], atol=1e-5)
