"""A fold's memory, which sets the peak of a large analysis."""

import tracemalloc

import numpy as np

import lrweb
from lrweb.analysis.validation.validate import cross_validate
from lrweb.core.work import finish


def test_a_fold_holds_its_numbers_once():
    random = np.random.RandomState(0)
    numbers = random.normal(size=(40, 30_000))
    columns = {f"x{at}": each for at, each in enumerate(numbers)}
    columns["y"] = 1.0 * (numbers[0] > random.logistic(size=30_000))
    result = lrweb.fit(lrweb.table_from_columns(columns), lrweb.Settings(target="y"))
    tracemalloc.start()
    try:
        assert finish(cross_validate(result.study, result)).folds
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    # Its design takes 0.8 of them and the solver about 0.7. A second copy would add 0.8.
    assert peak < 2 * numbers.nbytes
