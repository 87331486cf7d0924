"""Twenty imputations, their fits and the pooling, beside mice, glm and pool."""

import numpy as np

from tests.benchmarks.groups._jobs import saved
from tests.benchmarks.groups._tables import made_table
from tests.benchmarks.r_reference import beside_r

LINK = "target=y&positive=1&missing=impute"
MICE = """
tables <- complete(mice(data, m = 20, seed = 1, printFlag = FALSE), "all")
pooled <- summary(pool(lapply(tables, \\(each) glm(y ~ ., binomial, each))))
unlist(pooled[pooled$term == "n0", c("estimate", "std.error")])
"""
SHAPES = {
    "5,000 rows, blanks in 3 of 8 numbers": (5000, (), ("n0", "n1", "n2")),
    "5,000 rows, blanks in 2 numbers and 2 categories": (5000, (2, 4), ("n0", "n1", "c0", "c1")),
    "30,000 rows, blanks in 3 of 8 numbers": (30_000, (), ("n0", "n1", "n2")),
}


def time_imputation(path, link):
    import time

    import lrweb

    table, settings, times = lrweb.read_table(path), lrweb.Settings.from_link(link), []
    while len(times) < 2:
        start = time.perf_counter()
        found = lrweb.fit(table, settings).to_dict()
        times.append(time.perf_counter() - start)
    return min(times), found["coefficients"]["n0"], found["standard_errors"]["n0"]


def with_blanks(frame, names):
    """About a fifth of each column, and more where the outcome is 1."""
    random = np.random.RandomState(0)
    chance = 0.15 + 0.1 * frame.y
    return frame.assign(**{x: frame[x].mask(random.rand(len(frame)) < chance) for x in names})


def measure(bench):
    for name, (rows, levels, gappy) in list(SHAPES.items())[: 1 if bench.smoke else None]:
        frame = with_blanks(made_table(rows // (10 if bench.smoke else 1), 8, levels), gappy)
        path = saved(bench, frame)
        seconds, value, error = bench.python.call(time_imputation, bench.python.put(path), LINK)

        def check(found, value=value, error=error):
            # The draws differ, so the two agree only to their simulation error.
            assert abs(found[0] - value) < 0.7 * error and abs(found[1] / error - 1) < 0.25

        what = f"20 imputations, fitted and pooled, in the browser: {name}"
        yield beside_r(what, seconds, "mice", path, MICE, ["mice"], check=check)
