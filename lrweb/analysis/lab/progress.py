"""Each run's loss as it goes, in the form that the settings ask for."""

from dataclasses import dataclass

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.optimum import Optimum, optimum
from lrweb.analysis.lab.race import Current, current, race
from lrweb.core.arrays import Vector
from lrweb.core.work import Work

_SMALLEST_GAP = 1e-16


@dataclass(frozen=True, eq=False)
class Curves:
    """One entry a run. With `gap`, `train` is log10 of the height above the optimum."""

    across: str
    gap: bool
    best: Optimum
    xs: list[Vector]
    train: list[Vector]
    test: list[Vector]


@dataclass(frozen=True, eq=False)
class Descent:
    curves: Curves
    now: Current


@long_stage
def curves(experiment: Experiment) -> Work[Curves]:
    racers, best = (yield from race(experiment)), (yield from optimum(experiment))
    across, gap = experiment.settings.across, experiment.settings.gap
    xs = [r.run.passes if across == "passes" else np.arange(r.last + 1.0) for r in racers]
    train = [racer.run.losses for racer in racers]
    test = [racer.test_losses for racer in racers if racer.test_losses is not None]
    if gap:
        floor = min(best.loss, *(losses.min() for losses in train))
        train, test = [np.log10(np.maximum(each - floor, _SMALLEST_GAP)) for each in train], []
    return Curves(across, gap, best, xs, train, test)


@long_stage
def descent(experiment: Experiment) -> Work[Descent]:
    return Descent((yield from curves(experiment)), (yield from current(experiment)))
