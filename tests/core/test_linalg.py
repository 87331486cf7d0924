import numpy as np
import pytest
from numpy.testing import assert_allclose

from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.linalg import diagonal_block, invert, pivots, solve_damped
from lrweb.core.losses.softmax import SoftmaxLoss
from lrweb.core.objective import Objective

ROWS = np.arange(1200)


def design_with(*further):
    numbers = np.random.RandomState(0).normal(size=len(ROWS))
    blocks = [numbers, Coded(ROWS % 120, 119), Coded(ROWS % 7, 6), *further]
    return Design.standardized(blocks, len(ROWS))


def information(classes):
    objective = Objective(design_with(), ROWS % classes * 1.0, SoftmaxLoss(classes, baseline=True))
    return objective.hessian(np.random.RandomState(1).normal(0, 0.05, objective.size))


def test_the_diagonal_block_is_the_largest_category():
    assert diagonal_block(design_with().gram(np.ones(len(ROWS)))).tolist() == list(range(2, 121))


@pytest.mark.parametrize("classes", [2, 3])
def test_eliminating_a_category_gives_the_same_solutions_inverse_and_determinant(classes):
    matrix = information(classes) if classes > 2 else design_with().gram(1 + ROWS / 1200)
    assert len(diagonal_block(matrix)) == 119
    right = np.random.RandomState(2).normal(size=(len(matrix), 3))
    for each in (right, right[:, 0]):
        assert_allclose(solve_damped(matrix, each, 0.0), np.linalg.solve(matrix, each), rtol=1e-8)
    assert_allclose(invert(matrix) @ matrix, np.eye(len(matrix)), atol=1e-10)
    assert np.log(pivots(matrix)).sum() == pytest.approx(np.linalg.slogdet(matrix)[1])


def test_a_matrix_that_is_all_diagonal_is_solved():
    assert_allclose(solve_damped(np.diag(ROWS[1:151] * 1.0), ROWS[1:151] * 2.0), 2)


def test_a_singular_matrix_is_solved_where_it_has_an_answer():
    gram = design_with(ROWS % 120 * 1.0).gram(np.full(len(ROWS), 1 / len(ROWS)))
    right = gram @ np.random.RandomState(3).normal(size=len(gram))
    assert_allclose(gram @ solve_damped(gram, right), right, atol=1e-9)


def test_a_matrix_that_is_not_symmetric_is_solved_whole():
    matrix = np.eye(150)
    matrix[149, :100] = 1.0
    solution = solve_damped(matrix, np.ones(150), symmetric=False)
    assert_allclose(matrix @ solution, 1, rtol=1e-9)
