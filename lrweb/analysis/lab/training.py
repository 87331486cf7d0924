"""The objective of an experiment: its rows, its loss and its penalty."""

from dataclasses import replace

import numpy as np

from lrweb.analysis.lab.data.rows import rows
from lrweb.analysis.lab.data.terms import term_values
from lrweb.analysis.lab.experiment import Experiment, long_stage, stage
from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.design.matrix import Design
from lrweb.core.families.base import Family
from lrweb.core.families.catalogue import family_for
from lrweb.core.families.one_against_rest import EachAgainstRest
from lrweb.core.losses.base import Loss
from lrweb.core.losses.catalogue import LOSSES
from lrweb.core.objective import Objective
from lrweb.core.penalties import penalty_of
from lrweb.core.sampling.neighbours import Points
from lrweb.core.sampling.resampling import resample
from lrweb.core.work import Work
from lrweb.notices import Message, Refusal
from lrweb.settings.lab_fields import MOST_WEIGHTS

LARGEST_LOSS = 1e100
"""What is drawn in place of a loss that has overflowed."""


@stage
def family(experiment: Experiment) -> Family:
    """Only log loss has a softmax form, so the others take several classes one at a time."""
    settings = experiment.settings
    multiclass = settings.multiclass if settings.loss == "log" else EachAgainstRest.name
    return family_for(len(rows(experiment).classes), multiclass)


def loss(experiment: Experiment) -> Loss:
    return family(experiment).whole_loss(LOSSES[experiment.settings.loss])


def is_nuclear(experiment: Experiment) -> bool:
    """A run moves every class's weights together, so one against the rest can have it too."""
    return experiment.settings.nuclear and family(experiment).per_class


def penalised(experiment: Experiment, objective: Objective, strength: float) -> Objective:
    if strength == 0:
        return objective
    penalty = penalty_of(strength, experiment.settings.l1_ratio, is_nuclear(experiment))
    return replace(objective, penalty=penalty)


def objective_on(
    experiment: Experiment, values: Matrix, labels: Indices, sample_weight: Vector | None = None
) -> Objective:
    """The mean loss of these rows, without a penalty."""
    design, target = Design.plain(values), labels.astype(float)
    return Objective(design, target, loss(experiment), sample_weight=sample_weight)


def balanced(experiment: Experiment, values: Matrix, labels: Indices) -> Work[Objective]:
    """The objective on these rows. An ensemble's parts are pooled, since a run has one surface."""
    settings = experiment.settings
    if settings.balance == "none":
        return objective_on(experiment, values, labels)
    ones = np.ones(len(labels))
    parts = yield from resample(
        settings.balance, labels, ones, lambda: Points.of(list(values.T), [], ones), settings.seed
    )
    return objective_on(
        experiment,
        np.vstack([part.numbers(values) for part in parts]),
        np.concatenate([labels[part.rows] for part in parts]),
        np.concatenate([part.sample_weight for part in parts]),
    )


@long_stage
def unpenalised(experiment: Experiment) -> Work[Objective]:
    data, values = rows(experiment), term_values(experiment)
    size = loss(experiment).outputs * (values.shape[1] + 1)
    if size > MOST_WEIGHTS:
        raise Refusal(Message("lab.many_weights", n=size, most=MOST_WEIGHTS))
    return (yield from balanced(experiment, values[data.train], data.labels[data.train]))


@stage
def held_out(experiment: Experiment) -> Objective | None:
    """The plain mean loss of the test rows, if there are any."""
    data = rows(experiment)
    if not data.test.any():
        return None
    return objective_on(experiment, term_values(experiment)[data.test], data.labels[data.test])
