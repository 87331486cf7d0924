"""The regularisation path. A click or a drag sets λ."""

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.path import path
from lrweb.analysis.lab.problem import problem
from lrweb.core.work import Work
from lrweb.plots.charts.chart import Changes, Chart, Handles, Pointer, tapping
from lrweb.plots.labels import coef_labels
from lrweb.plots.path import PathCurves, PathPlot
from lrweb.wording import paragraph, say


@long_stage
def path_curves(experiment: Experiment) -> Work[PathCurves]:
    task, found = (yield from problem(experiment)), (yield from path(experiment))
    slopes = np.flatnonzero(np.arange(task.objective.size) % task.objective.design.n_terms)
    names, losses = coef_labels(task), found.losses
    kept = len((losses or found).strengths)
    return PathCurves(
        found.strengths[:kept],
        found.coef[:kept, slopes],
        tuple(names[index] for index in slopes),
        task.objective.penalty.strength,
        *((losses.mean, losses.error) if losses else ()),
    )


def _caption(curves: PathCurves) -> str:
    lowest = ""
    if curves.loss is not None:
        best = curves.strengths[curves.loss.argmin()]
        lowest = say("The cross-validated loss (dashed) is lowest (○) at {at:short}.", at=best)
    return paragraph(say("The best weights for each λ."), lowest)


def _invitation(curves: PathCurves) -> str:
    return say("Click to set λ, now {now:short}.", now=curves.chosen)


def _tap(experiment: Experiment, curves: PathCurves, pointer: Pointer) -> Changes:
    strength = np.clip(pointer.x, curves.strengths.min(), min(curves.strengths.max(), 1e9))
    return {"lambda_": float(f"{strength:.2g}")}


def _handles(experiment: Experiment, curves: PathCurves) -> Handles:
    return Handles([curves.chosen or curves.strengths.min()])


CHART = Chart(
    path_curves, PathPlot, _caption, _tap, tapping(_tap), _handles, "lambda_", _invitation
)
