"""One fit with its inference, in two stages, so that a page can show the coefficients first."""

from dataclasses import replace

from lrweb.analysis.fitting.shrinkage import with_shrinkage
from lrweb.analysis.fitting.training import train
from lrweb.analysis.inference.assumptions import with_assumptions_tested
from lrweb.analysis.inference.cautions import fit_notices, profile_failures
from lrweb.analysis.inference.contrasts import sums_of_terms
from lrweb.analysis.inference.pooled import fit_pooled
from lrweb.analysis.inference.profiles import profiled, quoted_tests
from lrweb.analysis.inference.result import Result
from lrweb.analysis.inference.separation import separation_notices
from lrweb.analysis.inference.standard_errors import first_estimates
from lrweb.analysis.study.plan import plan_study
from lrweb.analysis.study.study import Study
from lrweb.core.work import Work
from lrweb.data.table import Table
from lrweb.settings.classify import Settings


def fitting(table: Table, settings: Settings) -> Work[Result]:
    """Both stages."""
    study = yield from plan_study(table, settings)
    return (yield from refine((yield from fit_study(study))))


def fit_study(study: Study) -> Work[Result]:
    """The first stage: coefficients, standard errors and notices."""
    if study.imputes:
        return (yield from fit_pooled(study))
    trained = yield from with_shrinkage(study, (yield from train(study)))
    estimates = yield from first_estimates(study, trained)
    estimates = replace(estimates, tests=(yield from quoted_tests(study, trained)))
    estimates = yield from with_assumptions_tested(study, trained, estimates)
    separation = yield from separation_notices(study, trained)
    notices = fit_notices(study, trained, estimates, separation)
    return Result(study, trained, estimates, notices, pending=estimates.intervals == "profile")


def refine(result: Result) -> Work[Result]:
    """The second stage, which refits the model for every bound: profile intervals and tests."""
    if not result.pending:
        return result
    estimates = yield from profiled(result.trained, result.estimates, sums_of_terms(result))
    notices = (*result.notices, *profile_failures(estimates))
    return replace(result, estimates=estimates, notices=notices, pending=False)
