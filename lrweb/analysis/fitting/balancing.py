"""The pipeline's step that balances the classes, or weights them by hand."""

from dataclasses import replace
from functools import partial

import numpy as np

from lrweb.analysis.study.outcome import named_level
from lrweb.analysis.study.sample import Sample
from lrweb.core.arrays import Vector
from lrweb.core.sampling.neighbours import Points
from lrweb.core.sampling.resampling import Resample, class_weights, resample
from lrweb.core.work import Work
from lrweb.data.features.terms import Number
from lrweb.settings.validation import ValidationSettings


def balance(sample: Sample, settings: ValidationSettings) -> Work[list[Sample]]:
    """The samples to fit. Of several, the model is the mean of their coefficients."""
    if not settings.reweights_classes:
        return [sample]
    by_hand = _weights_by_hand(sample, settings)
    cases, points = (sample.strata, sample.sample_weight), partial(_points, sample)
    parts = yield from resample(settings.balance, *cases, points, settings.seed)
    return [_sample_of(sample, part, by_hand) for part in parts]


def class_emphasis(sample: Sample, settings: ValidationSettings) -> Vector:
    """For each row, how much more its class counts in the fit than in the sample."""
    emphasis = _weights_by_hand(sample, settings)[sample.target]
    if settings.balance == "none":
        return emphasis
    return emphasis * class_weights(sample.target, sample.sample_weight)


def _weights_by_hand(sample: Sample, settings: ValidationSettings) -> Vector:
    classes = list(sample.outcome.classes)
    factors = np.ones(len(classes))
    for label, factor in settings.class_weight.items():
        factors[classes.index(named_level(sample.outcome.column, label, classes))] = factor
    return factors


def _numeric(sample: Sample) -> set[str]:
    return {name for name, each in sample.features.needed.items() if isinstance(each, Number)}


def _points(sample: Sample) -> Points:
    numeric = _numeric(sample)
    return Points.of(
        [values for name, values in sample.values.items() if name in numeric],
        [values for name, values in sample.values.items() if name not in numeric],
        sample.sample_weight,
    )


def _sample_of(sample: Sample, part: Resample, by_hand: Vector) -> Sample:
    """SMOTE blends the columns, not the terms, so a new row's powers and products agree."""
    numeric = _numeric(sample)
    values = {
        name: part.numbers(column) if name in numeric else part.codes(column)
        for name, column in sample.values.items()
    }
    target = sample.target[part.rows]
    sample_weight = part.sample_weight * by_hand[target]
    return replace(sample, values=values, target=target, sample_weight=sample_weight, groups=None)
