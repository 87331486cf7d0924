"""The bootstrap's correction for optimism in the browser, against rms::validate natively."""

from tests.benchmarks.groups._jobs import saved
from tests.benchmarks.groups._tables import made_table
from tests.benchmarks.r_reference import beside_r

TABLES = {"15 numbers": (15, ()), "8 numbers and 3 categories": (8, (2, 3, 5))}
_IN_R = """
found <- validate(fit, B = {resamples})[, "index.corrected"]
c(found[["Dxy"]] / 2 + 0.5, found[["B"]], found[["Slope"]])
"""
_FIT_IN_R = "set.seed(1); fit <- lrm(y ~ ., data, x = TRUE, y = TRUE)"
_SPREADS = 0.01, 0.005, 0.05
"""Of one resample's optimism in these tables: AUC, Brier score and slope."""


def time_validation(path, resamples):
    """All that a check does once the model is fitted, the folds for the curves too."""
    import time

    import lrweb

    link = f"target=y&positive=1&validation=bootstrap&resamples={resamples}"
    result, times = lrweb.fit(lrweb.read_table(path), lrweb.Settings.from_link(link)), []
    for _ in range(3):
        start = time.perf_counter()
        corrected = lrweb.validate(result).bootstrap.corrected
        times.append(time.perf_counter() - start)
    return min(times), [corrected[name] for name in ("auc", "brier", "calibration_slope")]


def measure(bench):
    resamples = 10 if bench.smoke else 200
    for name, shape in TABLES.items():
        path = saved(bench, made_table(2000, *shape))
        seconds, ours = bench.python.call(time_validation, bench.python.put(path), resamples)

        def check(theirs, ours=ours):
            for one, other, spread in zip(ours, theirs, _SPREADS, strict=True):
                assert abs(one - other) < 4 * spread * (2 / resamples) ** 0.5, (ours, theirs)

        what = f"Bootstrap in the browser: {resamples} resamples of 2,000 rows, {name} (15 terms)"
        code = _IN_R.format(resamples=resamples)
        yield beside_r(what, seconds, "rms::validate", path, code, ["rms"], _FIT_IN_R, check)
