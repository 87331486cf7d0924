"""What reasons add to a prediction, and how long a model takes to be written out."""

from tests.benchmarks.frame import Row, within
from tests.benchmarks.groups._jobs import saved
from tests.benchmarks.groups._tables import made_table


def measure(bench):
    rows = 1_000 if bench.smoke else 100_000
    path = saved(bench, made_table(rows, 7, (2, 4, 6)))
    plain, reasoned, *written = bench.python.call(time_uses, bench.python.put(path))
    size = f"in the browser: {rows:,} rows, 17 terms"
    yield within(f"Predictions with reasons as CSV, {size}", reasoned, "those without", plain)
    for what, seconds in zip(("The equation", "A points table"), written, strict=True):
        yield Row(f"{what}, {size}", 1000 * seconds, " ms")


def time_uses(path):
    """For each, the least seconds of two."""
    import timeit

    import lrweb
    from lrweb.core.work import finish
    from lrweb.export.predictions import predictions_csv

    table = lrweb.read_table(path)
    result = lrweb.fit(table, lrweb.Settings(target="y"))
    jobs = (
        lambda: finish(predictions_csv(lrweb.predict(result, table))),
        lambda: finish(predictions_csv(lrweb.predict(result, table, reasons=True))),
        lambda: lrweb.further(result, "equation"),
        lambda: lrweb.further(result, "points"),
    )
    return [min(timeit.repeat(job, number=1, repeat=2)) for job in jobs]
