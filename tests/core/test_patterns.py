import numpy as np
import pytest

from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.families.catalogue import family_for
from lrweb.core.solvers.patterns import by_pattern

ROWS = 6000


@pytest.mark.parametrize(("classes", "kind"), [(2, "softmax"), (3, "softmax"), (4, "ordinal")])
@pytest.mark.parametrize("weighted", [False, True])
def test_rows_that_are_alike_are_the_same_objective_as_one_row_with_their_weight(
    classes, kind, weighted
):
    random = np.random.RandomState(classes)
    blocks = [Coded(random.randint(levels, size=ROWS), levels - 1) for levels in (2, 5, 9)]
    weights = random.choice([0, 1, 2.5], ROWS) if weighted else None
    design, labels = Design.standardized(blocks, ROWS), random.randint(classes, size=ROWS)
    (whole,) = family_for(classes, kind).objectives(design, labels, weights)
    few, coef = by_pattern(whole), whole.intercept_only() + random.normal(0, 0.05, whole.size)
    assert few.design.n_rows == 90 * classes
    assert few.total_weight == whole.total_weight
    for ours, theirs in zip(*(x.value_and_gradient(coef) for x in (few, whole)), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-13)
    np.testing.assert_allclose(few.hessian(coef), whole.hessian(coef), atol=1e-12)


def test_rows_that_differ_in_a_number_stay_apart():
    random = np.random.RandomState(0)
    level, number = random.randint(3, size=ROWS), random.normal(size=ROWS)
    for blocks in ([Coded(level, 2), number], [Coded(level, 2, number)]):
        design = Design.standardized(blocks, ROWS)
        (whole,) = family_for(2).objectives(design, random.randint(2, size=ROWS), None)
        assert by_pattern(whole) is whole
