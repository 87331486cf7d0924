import numpy as np
import pytest
from numpy.testing import assert_allclose

from lrweb.core import linalg
from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from tests.core.problems import mixed_blocks, written_out


@pytest.fixture(params=[True, False], ids=["blas", "as in the browser"], autouse=True)
def arithmetic(request, monkeypatch):
    monkeypatch.setattr(linalg, "HAS_BLAS", request.param)


def assert_products_match(design, matrix):
    rng = np.random.RandomState(1)
    rows, terms = matrix.shape
    weights, values = rng.normal(size=(2, terms)), rng.normal(size=(2, rows))
    square = rng.normal(size=(terms, terms))
    square += square.T
    assert_allclose(design.dense(), matrix, atol=1e-12)
    assert_allclose(design.dot(weights), weights @ matrix.T, atol=1e-10)
    assert_allclose(design.dot(weights[0]), matrix @ weights[0], atol=1e-10)
    assert_allclose(design.transpose_dot(values), values @ matrix, atol=1e-9)
    assert_allclose(design.gram(values[0]), (matrix.T * values[0]) @ matrix, atol=1e-8)
    assert_allclose(design.row_quadratic(square), ((matrix @ square) * matrix).sum(1), atol=1e-9)


@pytest.mark.parametrize("rows", [30, 500, 40_000])
def test_products_on_codes_equal_those_on_indicators(rows):
    blocks = mixed_blocks(rows) + list(np.random.RandomState(2).normal(size=(5, rows)))
    design = Design.standardized(blocks, rows)
    matrix = (written_out(blocks) - design.centre) / design.scale
    assert_products_match(design, matrix)
    some_rows, some_terms = np.arange(0, rows, 3), np.array([0, 2, 4, 7, 8, 15])
    assert_products_match(design.take(some_rows), matrix[some_rows])
    assert_products_match(design.select(some_terms), matrix[:, some_terms])
    assert_products_match(design.select(np.array([0])), matrix[:, :1])


def test_scale_is_the_standard_deviation_with_a_weight_as_a_repeated_row():
    blocks, counts = mixed_blocks(200), np.random.RandomState(3).randint(1, 4, 200)
    design = Design.standardized(blocks, 200, counts.astype(float))
    assert_allclose(design.scale[1:], np.repeat(written_out(blocks), counts, 0).std(0)[1:])


def test_original_coefficients_give_the_same_scores():
    blocks = mixed_blocks(100)
    design = Design.standardized(blocks, 100)
    weights = np.random.RandomState(4).normal(size=(3, design.n_terms))
    coefficients = design.to_original(weights)
    assert_allclose(coefficients @ written_out(blocks).T, design.dot(weights))
    assert_allclose(design.to_working(coefficients), weights)


def test_a_constant_is_not_scaled_up_from_its_rounding_error():
    design = Design.standardized([np.full(70, 0.1), Coded(np.ones(70, np.intp), 2)], 70)
    assert_allclose(design.dense(), np.tile([1, 0, 1, 0], (70, 1)))


def test_products_hold_when_all_categories_share_one_crossing():
    blocks = mixed_blocks(400)[:-1]
    design = Design.standardized(blocks, 400)
    assert len(design.crossings) == 1
    assert_products_match(design, (written_out(blocks) - design.centre) / design.scale)
