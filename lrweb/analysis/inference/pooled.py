"""One result from the fits of a study's completed tables, and a way to pool anything else."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from lrweb.analysis.fitting.averaging import fit_completed, with_imputations
from lrweb.analysis.fitting.pipeline import Pipeline
from lrweb.analysis.fitting.training import Trained, averaged, train
from lrweb.analysis.inference.assumptions import with_assumptions_tested
from lrweb.analysis.inference.cautions import fit_notices
from lrweb.analysis.inference.estimates import AncillaryEstimate, Effect, Estimates, TermTest, valid
from lrweb.analysis.inference.result import Imputed, Result
from lrweb.analysis.inference.separation import separation_notices
from lrweb.analysis.inference.standard_errors import first_estimates
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Vector
from lrweb.core.inference.rubin import Pooled, pooled_chi_square
from lrweb.core.work import Progress, Work, reporting
from lrweb.notices import Message, Refusal

T = TypeVar("T")


def each_imputation(result: Result, work: Callable[[Result], Work[T]]) -> Work[list[T]]:
    """`work` on the fit of each completed table or, where nothing was imputed, on the one fit.

    The tables are fitted again, which is quick from the pooled estimate, and spares holding them.
    """
    if result.imputed is None:
        return [(yield from work(result))]
    study, found = replace(result.study, settings=result.trained.settings), []
    for done in range(result.imputed.count):
        progress = Progress("imputed_fits", done / result.imputed.count)
        own = yield from reporting(
            fit_with_errors(study.completed(done), result.pipeline), progress
        )
        found.append((yield from reporting(work(own), progress)))
    return found


def pooled_effect(
    result: Result, values: Sequence[float] | Vector, variances: Sequence[float] | Vector
) -> Effect:
    """One number, from its value and variance in each fit of `each_imputation`."""
    if (pooled := result.estimates.pooled) is None:
        return Effect.wald(values[0], variances[0], result.estimates.df)
    within = np.mean(variances) if np.min(variances) > 0 else math.nan
    draws = np.array(values, dtype=float)[:, None]
    return Effect.pooled(Pooled(draws, np.array([[within]]), pooled.complete_df))


@dataclass(frozen=True, eq=False)
class _Completed:
    """What is kept of one completed table's fit."""

    estimates: Estimates
    coefficients: Vector
    """Of the free predictors, flat, as the covariance runs."""
    aliased: Indices
    n_parameters: int
    log_likelihood: float
    separated: bool


def fit_pooled(study: Study) -> Work[Result]:
    study = yield from with_imputations(study, study.settings.imputations)
    separated: list[tuple[Study, Trained]] = []

    def fit(completed: Study, start: Pipeline | None) -> Work[tuple[Pipeline, _Completed]]:
        own = yield from fit_with_errors(completed, start)
        trained, free = own.trained, own.family.n_free_predictors
        if trained.separation:
            separated[:] = [(completed, trained)]
        return own.pipeline, _Completed(
            (yield from with_assumptions_tested(completed, trained, own.estimates)),
            own.pipeline.coefficients[-free:].ravel(),
            trained.aliased,
            own.n_parameters or len(trained.terms),
            own.case_log_likelihood,
            trained.separation is not None,
        )

    # Rubin's rules pool standard errors, so no table needs a profile.
    wald = replace(study, settings=study.settings.replace(intervals="wald"))
    pipeline, fits = yield from fit_completed(wald, fit)
    _check_same_terms(study, fits)
    trained = averaged(wald, pipeline, fits[0].aliased, separated[0][1].fits if separated else ())
    likelihood = float(np.mean([each.log_likelihood for each in fits]))
    trained = replace(trained, mean_log_likelihood=likelihood)
    df = study.degrees_of_freedom(len(trained.terms))
    estimates = _pool(fits, df if df < math.inf else len(study.rows) - fits[0].n_parameters)
    found = (yield from separation_notices(*separated[0])) if separated else []
    n_separated = sum(each.separated for each in fits)
    how_often = Message("imputation.how_often", n=n_separated, count=len(fits))
    separation = (replace(each, finding=each.finding + how_often) for each in found)
    notices = fit_notices(wald, trained, estimates, separation)
    imputed = Imputed(len(fits), fits[0].n_parameters)
    return Result(study, trained, estimates, notices, imputed=imputed)


def fit_with_errors(study: Study, start: Pipeline | None = None) -> Work[Result]:
    """Without the notices and tests of `fit_study`, unless the study's tables must be pooled."""
    if study.imputes:
        return (yield from fit_pooled(study))
    trained = yield from train(study, start)
    return Result(study, trained, (yield from first_estimates(study, trained)), ())


def _check_same_terms(study: Study, fits: list[_Completed]) -> None:
    aliased = [set(each.aliased.tolist()) for each in fits]
    if unsteady := sorted(set.union(*aliased) - set.intersection(*aliased)):
        terms = [study.features.terms[at].name for at in unsteady]
        raise Refusal(Message("imputation.unsteady_terms", terms=terms))


def _pool(fits: list[_Completed], complete_df: float) -> Estimates:
    """What any one table leaves without an estimate, or without an error, has none."""
    own = [each.estimates for each in fits]
    first, shape = own[0], own[0].coefficients.shape
    within = sum(each.covariance for each in own if each.covariance is not None) / len(own)
    pooled = Pooled(np.array([each.coefficients for each in fits]), np.asarray(within), complete_df)
    coefficients = np.mean([each.coefficients for each in own], axis=0)
    known = np.flatnonzero(~np.isnan([each.errors for each in own]).any(axis=0))
    errors, p_values, low, high = np.full((4, *shape), np.nan)
    errors.flat[known] = np.sqrt(pooled.total.diagonal()[known])
    for at in known:
        effect = Effect.pooled(pooled.take(np.array([at])))
        low.flat[at], high.flat[at], p_values.flat[at] = effect.low, effect.high, effect.p_value
    ancillary = {
        kind: [
            _pool_ancillary(each, pooled, shape[1])
            for each in zip(*(x.ancillary[kind] for x in own), strict=True)
        ]
        for kind in first.ancillary
    }
    assumptions = {
        name: {key: _pool_tests([x.assumptions[name][key] for x in own]) for key in tests}
        for name, tests in first.assumptions.items()
        if all(name in each.assumptions for each in own)
    }
    return replace(
        first,
        coefficients=coefficients,
        errors=errors,
        p_values=p_values,
        low=low,
        high=high,
        covariance=pooled.total,
        df=max(math.floor(pooled.df[known].min()), 1) if len(known) else first.df,
        hidden=np.max([each.hidden for each in own if each.hidden is not None], axis=0),
        ancillary=ancillary,
        assumptions=assumptions,
        pooled=pooled,
    )


def _pool_ancillary(
    found: Sequence[AncillaryEstimate], pooled: Pooled, n_terms: int
) -> AncillaryEstimate:
    parameter = found[0].parameter
    if not all(each.error for each in found):
        return AncillaryEstimate(parameter, Effect(), None)
    one = pooled.take(np.array([parameter.predictor * n_terms]))
    error = abs(parameter.factor) * math.sqrt(one.total.item())
    return AncillaryEstimate(parameter, Effect.pooled(one).times(parameter.factor), valid(error))


def _pool_tests(tests: list[TermTest]) -> TermTest:
    if failed := [each for each in tests if each.reason]:
        return failed[0]
    first = tests[0]
    statistic, df = pooled_chi_square(np.array([each.statistic for each in tests]), first.df)
    return replace(first, statistic=statistic, denominator_df=min(df, first.denominator_df))
