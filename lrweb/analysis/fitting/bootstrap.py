"""Harrell's bootstrap: by how much a model's scores on its own rows flatter it.

Each resample's model is scored on that resample and on the original rows. The mean difference is
the optimism, which is taken off the scores of the model itself.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from lrweb.analysis.fitting.refits import Refits
from lrweb.analysis.fitting.training import Trained
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Matrix, Vector
from lrweb.core.inference.calibration import calibration_intercept, calibration_slope
from lrweb.core.metrics.optimism import Optimism, Scores, less
from lrweb.core.metrics.predictions import Predictions, mean_of
from lrweb.core.sampling.bootstrap import resampled_cases, resampled_units
from lrweb.core.work import Progress, Work, reporting
from lrweb.notices import Message, Refusal

_COMPARED = {"auc": Predictions.auc, "brier": Predictions.brier, "log_loss": Predictions.log_loss}
_SETTLED = 3e-3
"""A last step this short leaves an error of 1e-5, far below that of the simulation."""
_CALIBRATION = {
    "calibration_slope": partial(calibration_slope, settled=_SETTLED),
    "calibration_intercept": partial(calibration_intercept, settled=_SETTLED),
}


def bootstrap(study: Study, trained: Trained) -> Work[Optimism]:
    """A resample that lacks a class, or cannot be fitted, is passed over."""
    refits, asked = Refits(study, trained), study.settings.resamples
    gaps: list[Scores] = []
    tests: list[Scores] = []
    for done, sample_weight in enumerate(islice(resamples_of(study), asked)):
        yield (progress := Progress("bootstrap", done / asked))
        if not np.bincount(study.target, sample_weight).all():
            continue
        try:
            probabilities = yield from reporting(refits.probabilities(sample_weight), progress)
        except Refusal:
            continue
        own = Predictions(probabilities, study.target, sample_weight)
        tests.append(test := _scores(study, probabilities))
        gaps.append({name: less(score(own), test[name]) for name, score in _COMPARED.items()})
    if 2 * len(tests) < asked:
        raise Refusal(Message("bootstrap.too_few", fitted=len(tests), asked=asked))
    apparent = _scores(study, trained.pipeline.probabilities(study.table, study.rows))
    # A fit is calibrated on its own rows by construction, so there the test score is the answer.
    corrected = {name: mean_of(each[name] for each in tests) for name in apparent}
    corrected |= {x: less(apparent[x], mean_of(each[x] for each in gaps)) for x in _COMPARED}
    return Optimism(apparent, corrected, len(tests))


def resamples_of(study: Study) -> Iterator[Vector]:
    """Weights for `study.rows`, without end. What must share a fold is drawn whole."""
    seed = study.settings.seed
    if study.groups is None:
        return resampled_cases(study.sample_weight, seed)
    strata = study.survey.strata[study.rows] if study.survey else None
    return resampled_units(study.sample_weight, study.groups, seed, strata)


def _scores(study: Study, probabilities: Matrix) -> Scores:
    predictions = Predictions(probabilities, study.target, study.sample_weight)
    wanted = _COMPARED | (_CALIBRATION if study.family.has_threshold else {})
    return {name: score(predictions) for name, score in wanted.items()}
