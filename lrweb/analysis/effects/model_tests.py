"""Measures of fit, and tests of the model, its columns and their shapes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.inference.cautions import events_per_term
from lrweb.analysis.inference.estimates import TermTest
from lrweb.analysis.inference.fit import refine
from lrweb.analysis.inference.pooled import fit_with_errors
from lrweb.analysis.inference.profiles import likelihood_ratio_test
from lrweb.analysis.inference.result import Result
from lrweb.analysis.inference.term_tests import contrast_test, with_interactions
from lrweb.core.inference.diagnostics import saturated_log_likelihoods
from lrweb.core.work import Progress, Work, reporting
from lrweb.data.features.curves import SplineBasis
from lrweb.data.features.learning import learn_number
from lrweb.data.features.terms import Number, Term
from lrweb.notices import Message, Refusal, Remedy

_CURVE = "spline3"


@dataclass(frozen=True)
class FitStatistics:
    """`residual_df` is None without a count of free coefficients. Imputed fits have no deviance."""

    deviance: float | None
    null_deviance: float
    residual_df: float | None
    mcfadden: float
    nagelkerke: float
    events_per_term: float


@dataclass(frozen=True)
class EffectTests:
    model: TermTest
    effects: dict[str, TermTest]
    """By column or interaction. A column's test takes its interactions out with it."""


@dataclass(frozen=True)
class LinearityCheck:
    """A small p-value says that the log-odds bend along the column."""

    column: str
    test: TermTest
    remedy: Remedy


def fit_statistics(result: Result) -> FitStatistics:
    study, fitted, free = result.study, result.case_log_likelihood, result.n_parameters
    cases = float(study.sample_weight.sum())
    null = cases * _null_log_likelihood(result)
    saturated, observations = 0.0, cases * len(result.family.compared)
    if study.outcome.trials:
        _, trials, events = study.by_row
        saturated = float(saturated_log_likelihoods(events, trials).sum())
        observations = study.rows_used
    left = None if free is None or study.matching else observations - free
    return FitStatistics(
        deviance=None if result.imputed else max(2 * (saturated - fitted), 0.0),
        null_deviance=2 * (saturated - null),
        residual_df=result.estimates.df if study.survey and free else left,
        mcfadden=1 - fitted / null,
        nagelkerke=math.expm1(2 * (null - fitted) / cases) / math.expm1(2 * null / cases),
        events_per_term=events_per_term(study, result.trained),
    )


def _null_log_likelihood(result: Result) -> float:
    """For each case, without any slope. As in R, an offset stays."""
    sample, shares = result.trained.sample, result.study.class_shares
    if sample.features.offset is None and result.family.has_probabilities:
        return float(shares @ np.log(shares))
    design = sample.design.select(np.zeros(1, np.intp))
    (null,) = result.family.objectives(design, sample.target, sample.sample_weight)
    return -null.value(null.intercept_only())


def effect_tests(result: Result) -> Work[EffectTests | None]:
    """None where the fit has no valid inference, or no joint likelihood."""
    effects = result.trained.effects
    if result.n_parameters is None or not effects:
        return None
    if result.pipeline.method == "firth":
        # The test of a single term is then the very one that stands beside its interval.
        result = yield from refine(result)
    tests = {}
    for done, columns in enumerate(effects):
        progress = Progress("column_tests", done / len(effects))
        tests[" × ".join(columns)] = result.estimates.tests.get(columns) or (
            yield from reporting(terms_test(result, with_interactions(effects, columns)), progress)
        )
    if len(tests) == 1:
        return EffectTests(next(iter(tests.values())), tests)
    every = list(range(1, len(result.trained.terms)))
    return EffectTests((yield from terms_test(result, every)), tests)


def linearity_checks(result: Result) -> Work[list[LinearityCheck]]:
    """For each column that enters as a straight line and has enough values to bend."""
    features = result.study.features
    if result.n_parameters is None or features.degree > 1:
        return []
    lines = [x for x in features.inputs if isinstance(x, Number) and x.shape == "linear"]
    checks = []
    for done, line in enumerate(lines):
        progress = Progress("shapes", done / len(lines))
        if test := (yield from reporting(_test_bends(result, line), progress)):
            curve = Message("let_curve", column=line.name)
            remedy = Remedy.setting(curve, f"shape.{line.name}", _CURVE)
            checks.append(LinearityCheck(line.name, test, remedy))
    return checks


def _test_bends(result: Result, line: Number) -> Work[TermTest | None]:
    study = result.study
    curved = learn_number(study.table[line.name], study.rows, study.counts, _CURVE)
    if len(curved.knots) < 3:
        return None
    inputs = tuple(curved if each is line else each for each in study.features.inputs)
    features = replace(study.features, inputs=inputs)
    settings = study.settings.replace(method=result.pipeline.method)
    study = replace(study, features=features, settings=settings)
    try:
        bent = yield from fit_with_errors(study)
    except Refusal:
        return TermTest(math.nan, len(curved.knots) - 2, reason=Message("no_spline"))
    terms = enumerate(bent.trained.terms)
    bends = [at for at, term in terms if _bends(features.terms[term], line)]
    if not bends:
        return None
    return (yield from terms_test(bent, bends))


def _bends(term: Term, line: Number) -> bool:
    return any(isinstance(x, SplineBasis) and x.column == line.name for x in term.curves)


def terms_test(result: Result, terms: list[int]) -> Work[TermTest]:
    """A likelihood takes the cases as independent and as observed, or else the test is Wald's."""
    if result.study.errors != "model" or result.imputed:
        return contrast_test(result.estimates, result.trained.terms[terms])
    (fit,) = result.trained.fits
    return (yield from likelihood_ratio_test(fit, terms))
