"""Made-up tables go through the analysis unseen, so that a visitor's first file meets warm code.

A browser compiles WebAssembly when it first runs, and again once it has run for a while.
"""

import importlib

import numpy as np

from lrweb.analysis.effects.ratios import all_odds_ratios
from lrweb.analysis.inference.fit import fit_study
from lrweb.analysis.study.plan import plan_study
from lrweb.analysis.validation.validate import validate
from lrweb.core.work import Progress, Work
from lrweb.data.io.reading import reading
from lrweb.report.sentences import summary
from lrweb.report.tables import odds_ratio_tables
from lrweb.report.validation import headline
from lrweb.settings.classify import Settings

_HEADER = b"age,dose,visits,ward,site,outcome\n"
_ROWS = 600
_COPIES = 40  # enough for the reader and the solver to take their ways for large tables
# One at a time, since an import cannot be cut short when the visitor acts.
_READER = ("arro3.core", "arro3.io", "arro3.compute")
_STEP = Progress("drawing")


def rehearsing() -> Work[None]:
    rows = _made_up_rows()
    yield from _analysing(_HEADER + rows, scored=True)
    for module in _READER:
        importlib.import_module(module)
        yield _STEP
    yield from _analysing(_HEADER + rows * _COPIES, scored=False)


def _analysing(content: bytes, scored: bool) -> Work[None]:
    settings = Settings()
    table = yield from reading(content, settings)
    result = yield from fit_study((yield from plan_study(table, settings)))
    yield _STEP
    scores = headline((yield from validate(result)), settings.threshold) if scored else None
    summary(result, scores)
    odds_ratio_tables(result, all_odds_ratios(result))[0].html()
    yield _STEP


def _made_up_rows() -> bytes:
    random = np.random.RandomState(0)
    age, dose = random.normal(60, 10, _ROWS).round(1), random.gamma(2, 5, _ROWS).round(4)
    visits, site = random.poisson(3, _ROWS), random.choice(list("ABCDEFGH"), _ROWS)
    ward = random.choice(["east", "north", "west"], _ROWS)
    outcome = np.where(random.logistic(size=_ROWS) < (age - 60) / 10, "yes", "no")
    columns = (each.tolist() for each in (age, dose, visits, ward, site, outcome))
    return "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True)).encode()
