"""Judging held-out predictions in the browser, against rms and pROC."""

import numpy as np
import pandas as pd

from tests.benchmarks.groups._jobs import saved
from tests.benchmarks.r_reference import beside_r

_IN_R = {
    "Calibration": ("val.prob", "rms", 'val.prob(data$p, data$y, pl = FALSE)[["Slope"]]'),
    "DeLong's test": (
        "roc.test",
        "pROC",
        'curves <- lapply(data[c("p", "q")], roc, response = data$y, direction = "<", quiet = TRUE)'
        '; roc.test(curves$p, curves$q, method = "delong")$p.value',
    ),
}


def measure(bench):
    rows, random = 500 if bench.smoke else 100_000, np.random.RandomState(0)
    log_odds = random.normal(size=rows)
    p, q = 1 / (1 + np.exp(-log_odds - random.normal(0, 0.5, (2, rows))))
    frame = pd.DataFrame({"p": p, "q": q, "y": 1 * (log_odds + random.logistic(size=rows) > 0)})
    path = saved(bench, frame)
    timings = bench.python.call(time_judging, bench.python.put(path))
    for (what, (peer, package, code)), (seconds, ours) in zip(_IN_R.items(), timings, strict=True):
        yield beside_r(
            f"{what}, in the browser: {rows:,} rows",
            seconds,
            peer,
            path,
            code,
            [package],
            check=lambda theirs, ours=ours: np.testing.assert_allclose(theirs, [ours], rtol=1e-5),
            at_least=1,
        )


def time_judging(path):
    """For each: its least seconds, and the number to set against R's."""
    import time

    import lrweb
    from lrweb.analysis.validation.validate import Validation
    from lrweb.core.families.catalogue import family_for
    from lrweb.core.metrics.delong import delong_test
    from lrweb.core.metrics.predictions import Predictions

    table = lrweb.read_table(path)
    first, second = (Predictions.of(table[x].numbers, table["y"].numbers) for x in "pq")

    def calibration():
        validation = Validation(("0", "1"), family_for(2), (first,))
        assert validation.calibration[0].curve
        return validation.to_dict(0.5)["calibration_slope"]

    def timed(job):
        start = time.perf_counter()
        answer = job()
        return time.perf_counter() - start, answer

    jobs = calibration, lambda: delong_test([first], [second]).p_value
    return [min(timed(job) for _ in range(3)) for job in jobs]
