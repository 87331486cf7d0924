"""A result's scores corrected by the bootstrap, and what to make of them."""

from collections.abc import Iterator

from lrweb.analysis.fitting.bootstrap import bootstrap
from lrweb.analysis.inference.result import Result
from lrweb.analysis.inference.separation import RIDGE
from lrweb.analysis.study.conflicts import allowed
from lrweb.analysis.validation.held_out import reason_of
from lrweb.analysis.validation.miscalibration import OVERFITTED
from lrweb.core.metrics.optimism import Optimism
from lrweb.core.metrics.summary import Metrics
from lrweb.core.work import Work
from lrweb.notices import Message, Notice, Refusal, Remedy


def correct_for_optimism(result: Result) -> Work[tuple[Optimism | None, list[Notice]]]:
    """Of a shrunk model, those from before: its slope was made to be 1, which shows nothing."""
    try:
        optimism = result.trained.optimism or (yield from bootstrap(result.study, result.trained))
    except Refusal as error:
        return None, [Notice(Message("not_bootstrapped", reason=reason_of(error)))]
    return optimism, list(_notices(result, optimism))


def shrinking(result: Result, optimism: Optimism) -> Remedy | None:
    """The offer to shrink, where that can be done and would show in two decimals."""
    slope = optimism.slope
    if slope is None or not 0 < round(slope, 2) < 1 or not _can_shrink(result):
        return None
    return Remedy(Message("remedy.shrink", slope=slope), "shrink=true")


def against_overfitting(result: Result) -> Iterator[Remedy]:
    """What would make this model's probabilities less extreme."""
    settings = result.study.settings
    if _can_shrink(result):
        yield Remedy(Message("remedy.shrink_by_bootstrap"), "shrink=true")
    elif result.trained.tuning is None and allowed("lambda_", "cv", settings, result.family):
        yield Remedy(Message("remedy.tune"), "lambda=cv") if settings.lambda_ else RIDGE


def _can_shrink(result: Result) -> bool:
    settings = result.study.settings
    unsuited = settings.shrink or result.trained.is_infinite or result.trained.tuning
    return not unsuited and allowed("shrink", True, settings, result.family)


def _notices(result: Result, optimism: Optimism) -> Iterator[Notice]:
    if optimism.resamples < (asked := result.study.settings.resamples):
        yield Notice(Message("fewer_resamples", fitted=optimism.resamples, asked=asked))
    if (offer := shrinking(result, optimism)) and round(optimism.slope or 1, 2) < OVERFITTED:
        yield Notice(Message("overfitted", slope=optimism.slope), remedies=(offer,))


def flattery_notices(optimism: Optimism, folds: Metrics) -> Iterator[Notice]:
    """Most of the original rows are in each resample, so a model that learns them stays ahead."""
    auc = optimism.corrected["auc"]
    if auc and folds.auc_interval and round(auc, 2) > round(folds.auc_interval[1], 2):
        yield Notice(Message("bootstrap_flatters", corrected=auc, folds=folds.auc))
