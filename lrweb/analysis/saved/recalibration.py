"""A model whose log-odds are moved, and perhaps stretched, to match what happened in new rows."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from lrweb.analysis.saved.model import Recalibration, SavedModel
from lrweb.core.inference.calibration import calibration_intercept, calibration_line
from lrweb.core.metrics.predictions import Predictions
from lrweb.notices import Message, Refusal

RECALIBRATIONS = {"intercept": False, "slope": True}
"""By name, whether the slope changes as well as the intercept."""
_SLOPES = (1e-3, 1e3)
_EXACT = 1e-7


def recalibrated(model: SavedModel, scored: Predictions, slope: bool = False) -> SavedModel:
    """`scored` are this model's predictions. The order of the rows, and so the AUC, stays."""
    shift, factor = _correction(model, scored, slope)
    pipeline = model.pipeline.rescaled(factor, shift)
    if earlier := model.recalibration:
        shift, factor = shift + factor * earlier.intercept, factor * earlier.slope
    return replace(
        model,
        pipeline=pipeline,
        # It would leave out the uncertainty of the correction.
        covariance=None,
        df=np.inf,
        balanced=False,
        recalibration=Recalibration(shift, factor, float(scored.sample_weight.sum())),
    )


def possible_recalibrations(model: SavedModel, scored: Predictions) -> list[str]:
    found = []
    with suppress(Refusal):
        for name, slope in RECALIBRATIONS.items():
            _correction(model, scored, slope)
            found.append(name)
    return found


def was_fitted_to(scored: Predictions) -> bool:
    """Maximum likelihood makes the expected cases equal the observed, as luck never quite does.

    So a model that holds no rows still knows its own, though not a part of them.
    """
    weights, n_classes = scored.sample_weight, scored.probabilities.shape[1]
    observed = np.bincount(scored.labels, weights, n_classes)
    gaps = weights @ scored.probabilities - observed
    return bool(observed.all() and (np.abs(gaps) < _EXACT * np.sqrt(weights.sum())).all())


def _correction(model: SavedModel, scored: Predictions, slope: bool) -> tuple[float, float]:
    pipeline = model.pipeline
    if not pipeline.family.has_threshold:
        raise Refusal(Message("recalibrate.classes"))
    if slope and (offset := pipeline.features.offset):
        raise Refusal(Message("recalibrate.offset", column=offset.name))
    if (intercept := calibration_intercept(scored)) is None:
        raise Refusal(Message("recalibrate.no_intercept"))
    if not slope:
        return intercept, 1.0
    if (line := calibration_line(scored)) is None:
        raise Refusal(Message("recalibrate.no_slope"))
    if not _SLOPES[0] < line[1] < _SLOPES[1]:
        raise Refusal(Message("recalibrate.bad_slope", slope=line[1]))
    return line
