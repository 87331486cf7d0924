"""A survey's fit and a fit with an offset, in the browser, against R's on the same table."""

import numpy as np

from lrweb.data.examples.catalogue import EXAMPLES
from tests.benchmarks.groups._jobs import saved
from tests.benchmarks.groups._tables import made_table
from tests.benchmarks.r_reference import beside_r

_SVYGLM = """
design <- svydesign(~{unit}, strata = ~{stratum}, weights = ~{weight}, nest = TRUE, data = data)
SE(svyglm({formula}, design, family = quasibinomial()))[["{term}"]]
"""


def time_fit(path, link, term):
    """From a table in memory, with the design: the least seconds, and one standard error."""
    import time

    import lrweb

    table, settings, times = lrweb.read_table(path), lrweb.Settings.from_link(link), []
    while len(times) < 20 and sum(times) < 1:
        start = time.perf_counter()
        estimates = lrweb.fit(table, settings).estimates
        times.append(time.perf_counter() - start)
    return min(times), estimates.errors[0, estimates.terms.index(term)]


def _row(bench, what, path, link, term, peer, code):
    seconds, error = bench.python.call(time_fit, bench.python.put(path), link, term)

    def check(answer):
        # R stops at its default tolerance, one step before the errors are final.
        assert abs(answer[0] / error - 1) < 1e-3

    return beside_r(what, seconds, peer, path, code, ["survey"] * (peer == "svyglm"), "", check)


def measure(bench):
    example, path = EXAMPLES["nhanes"], bench.folder / "nhanes.csv"
    path.write_bytes(example.content())
    formula = "High.cholesterol ~ Age + Sex + Ethnicity"
    code = _SVYGLM.format(
        unit="Unit", stratum="Stratum", weight="Sampling.weight", formula=formula, term="Sexmale"
    )
    link = f"target={example.target}&{example.design}"
    what = "Survey in the browser: NHANES, 8,591 rows, 31 units, 8 terms"
    yield _row(bench, what, path, link, "Sex=male", "svyglm", code)

    for n in (2_000,) if bench.smoke else (5_000, 50_000):
        yield from _made(bench, n)


def _made(bench, n):
    random = np.random.RandomState(0)
    frame = made_table(n, 6, (3, 5, 12))
    features = list(frame.columns[:-1])
    formula = f"y ~ {' + '.join(features)}"
    link = "target=y&positive=1" + "".join(f"&feature={name}" for name in features)
    frame = frame.assign(
        stratum=random.randint(50, size=n),
        unit=random.randint(4, size=n),
        weight=random.lognormal(size=n).round(4),
        prior=random.normal(0, 0.5, n).round(4),
    )
    path = saved(bench, frame)
    code = _SVYGLM.format(
        unit="unit", stratum="stratum", weight="weight", formula=formula, term="n0"
    )
    design = f"{link}&survey_weights=weight&survey_strata=stratum&cluster=unit"
    what = f"Survey in the browser: {n:,} rows, 200 units, 24 terms"
    yield _row(bench, what, path, design, "n0", "svyglm", code)

    code = f'sqrt(vcov(glm({formula} + offset(prior), binomial, data))["n0", "n0"])'
    what = f"Offset in the browser: {n:,} rows, 24 terms"
    yield _row(bench, what, path, f"{link}&offset=prior", "n0", "glm", code)
