from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from lrweb.core.design.matrix import Design
from lrweb.core.objective import Objective
from lrweb.core.solvers.discriminant import discriminant


def two_clouds(share=0.3, apart=1.0):
    random = np.random.RandomState(0)
    target = (random.rand(500) < share) * 1.0
    matrix = random.normal(size=(500, 3)) + np.outer(target, [apart, 0.0, -0.5])
    return matrix, Objective(Design.standardized(list(matrix.T), 500), target)


def start_of(objective):
    return discriminant(objective, objective.design.gram(objective.shares))


def test_the_start_is_scikit_learns_linear_discriminant():
    matrix, objective = two_clouds()
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(matrix, objective.target)
    found = objective.to_original(start_of(objective))
    assert_allclose(found, np.append(peer.intercept_, peer.coef_), rtol=1e-8)


def test_an_offset_that_the_terms_can_make_leaves_the_scores_alone():
    matrix, objective = two_clouds()
    shifted = replace(objective, design=replace(objective.design, offset=3 + 2 * matrix[:, 1]))
    scores = (each.linear_predictor(start_of(each)) for each in (objective, shifted))
    assert_allclose(*scores, atol=1e-9)


@pytest.mark.parametrize("shape", [{"share": 0.03}, {"apart": 8.0}], ids=str)
def test_there_is_no_start_for_a_rare_class_or_classes_far_apart(shape):
    assert start_of(two_clouds(**shape)[1]) is None
