import numpy as np
import pytest

from lrweb.core.losses.log import LogLoss


@pytest.mark.parametrize("reach", [1, 10, 60])
def test_a_total_taken_by_products_is_the_sum_of_the_rows_even_where_it_is_tiny(reach):
    random = np.random.RandomState(reach)
    target, counted = 1.0 * (random.random((2, 5003)) < 0.7)
    eta = reach * (2 * target - 1) + random.normal(size=5003)
    values, slopes = LogLoss().value_and_slope(eta, target)
    total, same_slopes = LogLoss().total_and_slope(eta, target, counted)
    assert total == pytest.approx(values @ counted, rel=1e-13, abs=0)
    assert np.array_equal(slopes, same_slopes)
