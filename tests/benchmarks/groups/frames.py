"""From a data frame to a fit, natively."""

import numpy as np
import statsmodels.formula.api as smf

import lrweb
from tests.benchmarks.frame import faster, timed, within
from tests.benchmarks.groups._tables import made_table


def measure(bench):
    rows = 2_000 if bench.smoke else 100_000
    lrweb.fit(made_table(200, 2, (2,)), target="y").to_frame()  # Imports are not timed.
    for kind, frame in (
        ("numbers", made_table(rows, 50)),
        ("numbers and categories", made_table(rows, 40, (2, 3, 4, 5, 8) * 2)),
    ):
        reading, table = timed(lambda frame=frame: lrweb.read_table(frame))
        fitting, _ = timed(lambda table=table: lrweb.fit(table, target="y"))
        what = f"A pandas frame of {rows:,} rows and 50 {kind} becomes a table"
        yield within(what, reading, "its fit", fitting, at_most=1)

    frame = made_table(rows, 10, (3, 5, 8, 12, 20))
    formula = "y ~ " + " + ".join(frame.columns.drop("y"))
    seconds, ours = timed(lambda: lrweb.fit(frame, target="y").coefficients)
    peer, theirs = timed(lambda: smf.logit(formula, frame).fit(disp=False).bse)
    np.testing.assert_allclose(np.sort(ours["standard_error"]), np.sort(theirs), rtol=1e-5)
    what = f"A pandas frame to a fit with errors: {rows:,} rows, {len(ours)} terms"
    yield faster(what, seconds, "statsmodels' formulas", peer, at_least=3)
