import numpy as np
import pytest

from lrweb.core.weighted import median, quantiles, standard_deviation


@pytest.mark.parametrize("size", [1, 2, 7, 30])
@pytest.mark.parametrize("heaviest", [1, 4])
def test_weighted_summaries_are_those_of_the_repeated_values(size, heaviest):
    random = np.random.RandomState(size)
    values, counts = random.normal(size=size), random.randint(1, heaviest + 1, size)
    repeated, weights, shares = values.repeat(counts), counts.astype(float), [0, 0.25, 0.4, 1]
    assert quantiles(values, weights, shares) == pytest.approx(np.quantile(repeated, shares))
    assert median(values, weights) == pytest.approx(np.median(repeated))
    if size > 1:
        assert standard_deviation(values, weights) == pytest.approx(repeated.std(ddof=1))


def test_weights_that_add_up_to_one_still_spread_the_quantiles():
    values, weights = np.array([1.0, 2.0, 3.0]), np.array([0.25, 0.25, 0.5])
    assert quantiles(values, weights, [0, 0.5, 1]).tolist() == [1, 2.5, 3]


@pytest.mark.parametrize("rows", [1, 2, 7, 30_000, 30_001])
def test_the_median_equals_numpys_even_where_a_sample_of_the_rows_misleads(rows):
    random = np.random.RandomState(0)
    spread = random.normal(size=rows)
    periodic = spread + 100 * (np.arange(rows) % 30 == 0)
    for values in (spread, np.sort(spread), spread.round(), periodic, np.arange(rows) % 2 * 1.0):
        assert median(values, np.ones(rows)) == np.median(values)
        quartiles = quantiles(values, np.ones(rows), [0, 0.25, 0.75, 1])
        np.testing.assert_allclose(quartiles, np.quantile(values, [0, 0.25, 0.75, 1]), rtol=1e-12)
