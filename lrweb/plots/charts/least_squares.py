"""The least-squares line beside the sigmoid. Where the data has an outlier, it can be dragged."""

from collections.abc import Callable
from dataclasses import replace

from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.pictures.least_squares import least_squares
from lrweb.analysis.lab.pictures.picture import Picture
from lrweb.data.generators.catalogue import GENERATORS
from lrweb.plots.chart import Changes, Pointer
from lrweb.plots.picture import picture_chart
from lrweb.settings.lab import LabSettings

_REACH = 0.06  # of the plot's width


def _grab(
    experiment: Experiment, picture: Picture, start: Pointer
) -> Callable[[Pointer], Changes] | None:
    generator = GENERATORS.get(experiment.settings.data)
    if not (generator and generator.has_outlier and picture.facts and picture.x.span):
        return None
    left, right = picture.x.span
    if abs(start.x - picture.facts["largest"]) > _REACH * (right - left):
        return None
    low, high = LabSettings.param["outlier"].bounds
    return lambda pointer: {"outlier": min(max(round(pointer.x, 1), low), high)}


CHART = replace(picture_chart("Straight line and sigmoid", least_squares), grab=_grab)
