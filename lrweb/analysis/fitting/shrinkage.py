"""Uniform shrinkage: every slope times the bootstrap's calibration slope."""

from dataclasses import replace

from lrweb.analysis.fitting.bootstrap import bootstrap
from lrweb.analysis.fitting.training import Trained
from lrweb.analysis.study.study import Study
from lrweb.core.inference.calibration import calibration_intercept
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.work import Work
from lrweb.notices import Message, Refusal


def with_shrinkage(study: Study, trained: Trained) -> Work[Trained]:
    """As the settings ask. The factor is found anew for each model, and never enlarges one."""
    if not study.settings.shrink:
        return trained
    if trained.is_infinite:
        raise Refusal(Message("shrink.separated"))
    optimism = yield from bootstrap(study, trained)
    if optimism.slope is None or optimism.slope <= 0:
        raise Refusal(Message("shrink.no_slope"))
    trained = shrunk(study, trained, min(optimism.slope, 1.0))
    return replace(trained, optimism=replace(optimism, shrunk=True))


def shrunk(study: Study, trained: Trained, factor: float) -> Trained:
    """With the intercept fitted again. The errors were those of the fit before, so they go."""
    probabilities = trained.pipeline.rescaled(factor).probabilities(study.table, study.rows)
    level = calibration_intercept(Predictions(probabilities, study.target, study.sample_weight))
    if level is None:
        raise Refusal(Message("not_converged"))
    pipeline = replace(trained.pipeline.rescaled(factor, level), shrinkage=factor)
    return replace(trained, pipeline=pipeline, has_inference=False)
