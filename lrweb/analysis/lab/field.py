"""How sure the model is of each class, all over the plane of the first two features."""

from dataclasses import dataclass

import numpy as np

from lrweb.analysis.lab.data.rows import Rows, rows, unedited_rows
from lrweb.analysis.lab.data.terms import terms
from lrweb.analysis.lab.experiment import Experiment, long_stage, stage
from lrweb.analysis.lab.race import Current, current
from lrweb.analysis.lab.window import Window
from lrweb.core.arrays import Mask, Matrix, Vector
from lrweb.core.families.catalogue import family_for
from lrweb.core.losses.log import logit
from lrweb.core.work import Work

_CURVE_POINTS = 241


@dataclass(frozen=True, eq=False)
class TermGrid:
    """A grid over the data plot, with the terms at each of its points, row after row."""

    window: Window
    xs: Vector
    ys: Vector
    values: Matrix


@dataclass(frozen=True, eq=False)
class ProbabilityField:
    now: Current
    term_grid: TermGrid
    leads: Matrix
    """Classes x ys x xs: how far each class's score is ahead of the best other."""
    threshold: float
    wrong: Mask

    @property
    def cut(self) -> float:
        """The lead at which the called class changes."""
        return logit(self.threshold) if self.now.family.has_threshold else 0.0


def places(data: Rows) -> tuple[Vector, Vector]:
    """Where rows are drawn. With one feature, a row's height is its class."""
    if len(data.names) == 1:
        return data.features[:, 0], data.labels / (len(data.classes) - 1)
    x, y = (data.features[:, :2] + data.fan).T
    return x, y


@stage
def term_grid(experiment: Experiment) -> TermGrid:
    data = rows(experiment)
    # The frame holds the rows as first drawn too, so it stays put while one is dragged.
    x, y = np.hstack([places(data), places(unedited_rows(experiment))])
    window = Window.around(x, y, margin=0.06, same_units=False)
    if len(data.names) == 1:
        xs, ys = window.grid(_CURVE_POINTS)[0], window.grid(2)[1]
    elif experiment.settings.degree == 1 and not family_for(len(data.classes)).per_class:
        xs, ys = window.grid(2)  # the score is a plane, which its corners fix
    else:
        xs, ys = window.grid(45 if experiment.draft else 101)
    return TermGrid(window, xs, ys, terms_over(experiment, xs, ys))


def terms_over(experiment: Experiment, xs: Vector, ys: Vector) -> Matrix:
    """On a grid of the first two features, with any others at their means."""
    data = rows(experiment)
    features = np.tile(data.features[data.train].mean(axis=0), (len(xs) * len(ys), 1))
    drawn = min(2, len(data.names))
    features[:, :drawn] = np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)])[:, :drawn]
    return terms(experiment).of(features)


@long_stage
def field(experiment: Experiment) -> Work[ProbabilityField]:
    now, grid = (yield from current(experiment)), term_grid(experiment)
    eta = now.problem.linear_predictor_of_terms(now.weights, grid.values)
    if now.family.per_class:
        second, best = np.sort(eta, axis=0)[-2:]
        leads = eta - np.where(eta == best, second, best)
    else:
        leads = np.array([-eta, eta])
    threshold = experiment.settings.threshold
    leads = leads.reshape(-1, len(grid.ys), len(grid.xs))
    return ProbabilityField(now, grid, leads, threshold, now.wrong(threshold))
