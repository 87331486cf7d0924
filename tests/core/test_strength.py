from functools import partial

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from lrweb.core.design import Design
from lrweb.core.folds import make_folds
from lrweb.core.objective import Objective
from lrweb.core.strength import PathScores, cross_validate_path, held_out_losses
from lrweb.core.work import finish


def test_the_cross_validation_curve_equals_scikit_learns():
    random = np.random.RandomState(0)
    x = random.randn(100, 8)
    y = (x[:, 0] + random.logistic(size=100) > 0).astype(int)
    strengths, folds = np.geomspace(1, 1e-3, 6), make_folds(y)
    losses_in = partial(held_out_losses, Objective(Design.plain(x), 1.0 * y), strengths)
    scores = finish(cross_validate_path(strengths, folds, losses_in))

    def expected(strength, train, test):
        model = LogisticRegression(C=1 / strength / len(train), solver="newton-cholesky", tol=1e-12)
        return log_loss(y[test], model.fit(x[train], y[train]).predict_proba(x[test]))

    losses = [[expected(each, f.train.rows, f.test.rows) for f in folds] for each in strengths]
    assert scores.mean == pytest.approx(np.mean(losses, axis=1), abs=1e-6)
    assert scores.error == pytest.approx(np.std(losses, axis=1, ddof=1) / 5**0.5, abs=1e-6)


def test_cv_is_the_best_and_cv1se_the_strongest_within_one_standard_error():
    mean = np.array([0.7, 0.54, 0.52, 0.5, 0.53])
    scores = PathScores(np.array([5.0, 4, 3, 2, 1]), mean, np.array([0.3, 0.3, 0.3, 0.03, 0.3]))
    assert (scores.pick("cv"), scores.pick("cv1se")) == (2, 3)
