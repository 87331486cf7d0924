"""An experiment's predictions, judged: their metrics, curves, confusion and probabilities."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
from bokeh.models import Rect, Scatter, Text, VSpan

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.problem import Problem
from lrweb.analysis.lab.race import current
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.work import Work
from lrweb.data.generators.draws import GOLDEN_RATIO
from lrweb.plots.base import Plot
from lrweb.plots.charts.chart import Changes, Chart, Handles, Pointer, tapping
from lrweb.plots.layer import Layer, RowMarks
from lrweb.plots.ranked import CalibrationPlot, PrecisionRecallPlot, RankedPlot, RocPlot
from lrweb.plots.theme import GREEN, ROSE, Style
from lrweb.translation import N_, Plural
from lrweb.wording import count, paragraph, say

_TEST_ROWS = Plural("{n:count} test row", "{n:count} test rows")
_TRAINING_ROWS = Plural("{n:count} training row", "{n:count} training rows")
_CELL = N_("Actually {actual}, predicted {predicted}: {n:count}.")
_NAMES = (
    Plural("{n:count}\ntrue negative", "{n:count}\ntrue negatives"),
    Plural("{n:count}\nfalse positive", "{n:count}\nfalse positives"),
    Plural("{n:count}\nfalse negative", "{n:count}\nfalse negatives"),
    Plural("{n:count}\ntrue positive", "{n:count}\ntrue positives"),
)


@dataclass(frozen=True, eq=False)
class Judged:
    """The test rows at the step shown or, if there are none, the training rows."""

    predictions: Predictions
    problem: Problem
    threshold: float
    held_out: bool

    @property
    def has_threshold(self) -> bool:
        return self.problem.family.has_threshold

    @property
    def rows(self) -> str:
        return say(_TEST_ROWS if self.held_out else _TRAINING_ROWS, n=len(self.predictions.labels))


@long_stage
def judged(experiment: Experiment) -> Work[Judged]:
    now = yield from current(experiment)
    test = now.test
    return Judged(test or now.train, now.problem, experiment.settings.threshold, bool(test))


def _metrics(view: Judged) -> str:
    predictions, threshold = view.predictions, view.threshold
    values = {"rows": view.rows, "right": predictions.accuracy(threshold), "auc": predictions.auc()}
    if not view.has_threshold:
        return say("On {rows}: accuracy {right:percent}, AUC {auc:fixed2}.", **values)
    calls = predictions.ranking().confusion(threshold)
    return say(
        "On {rows}: accuracy {right:percent}, precision {precision:percent}, "
        "recall {recall:percent}, F1 {f1:fixed2}, AUC {auc:fixed2}.",
        **values | {"precision": calls.precision, "recall": calls.recall, "f1": calls.f1},
    )


def _show_curve(plot: RankedPlot, view: Judged) -> None:
    plot.update(view.predictions, view.problem.classes, view.threshold)


def _show_calibration(plot: CalibrationPlot, view: Judged) -> None:
    plot.update(view.predictions, view.problem.classes)
    plot.summary = paragraph(say("On {rows}.", rows=view.rows), plot.summary)


class ConfusionPlot(Plot):
    def __init__(self) -> None:
        super().__init__(say("Predicted"), say("Actual"))
        self.figure.grid.visible = False
        cell = {"width": 1, "height": 1, "fill_color": "colour", "fill_alpha": "alpha"}
        self._cells = self.add(Rect, "confusion", line_width=3, line_color="paper", **cell)
        self.draw(self._cells, Text, text_align="center", text_font_size="13px")

    def update(self, view: Judged) -> None:
        classes = view.problem.classes
        size, counts = len(classes), view.predictions.confusion_matrix(view.threshold)
        self.frame((size - 0.5, -0.5), (-0.5, size - 0.5))
        self.name_ticks(dict(enumerate(classes)), dict(enumerate(classes)))
        truth, called = np.divmod(np.arange(size * size), size)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        texts = [count(cell) for cell in counts.ravel()]
        if view.has_threshold:
            texts = [say(name, n=n) for name, n in zip(_NAMES, counts.ravel(), strict=True)]
        self._cells.show(
            x=called.astype(float),
            y=truth.astype(float),
            colour=[GREEN if right else ROSE for right in truth == called],
            alpha=0.06 + 0.45 * shares.ravel(),
            text=texts,
        )
        cells = zip(product(classes, repeat=2), counts.ravel(), strict=True)
        self.summary = paragraph(*(say(_CELL, actual=a, predicted=p, n=n) for (a, p), n in cells))


class ProbabilitiesPlot(Plot):
    """Each row's probability, class by class, with a threshold that can be dragged."""

    def __init__(self) -> None:
        super().__init__()
        self.figure.ygrid.visible = False
        self._threshold = self.add(VSpan, line_width=2, line_color="accent")
        right = partial(self._draw_class, size=7, line_color=None, fill_alpha=0.55)
        wrong = partial(self._draw_class, size=8, line_color="ink")
        self._right = RowMarks(right, "called rightly")
        self._wrong = RowMarks(wrong, "called wrongly")

    def _draw_class(self, layer: Layer, style: Style, **looks: object) -> None:
        self.draw(layer, Scatter, marker=style.marker, fill_color=style.colour, **looks)

    def update(self, view: Judged) -> None:
        chances, labels = view.predictions.probabilities, view.predictions.labels
        binary, order = view.has_threshold, np.arange(len(labels))
        self.name_ticks(y=dict(enumerate(view.problem.classes)))
        self.frame((-0.02, 1.02), (-0.5, len(view.problem.classes) - 0.5))
        self.label(_measure(view), say("Actual"))
        x = chances[:, 1] if binary else chances[order, labels]
        y = labels + 0.7 * (order * GOLDEN_RATIO**0.5 % 1 - 0.5)  # spread, so that dots show
        wrong = view.problem.family.called(chances, view.threshold) != labels
        for marks, chosen in ((self._right, ~wrong), (self._wrong, wrong)):
            marks.show(labels[chosen], x=x[chosen], y=y[chosen])
        self._threshold.show(x=[view.threshold] if binary else [])
        self.summary = say(
            "{n:count} of {rows} are called wrongly at a threshold of {threshold:short}."
            if binary
            else "{n:count} of {rows} are called wrongly.",
            n=wrong.sum(),
            rows=view.rows,
            threshold=view.threshold,
        )


def _measure(view: Judged) -> str:
    real = view.problem.gives_chances
    if not view.has_threshold:
        return say("Probability of own class" if real else "Sigmoid of the score for own class")
    name = view.problem.classes[1]
    return say("Probability of {name}" if real else "Sigmoid of the score for {name}", name=name)


def _invitation(view: Judged) -> str:
    return say("Drag the line to move the threshold.") if view.has_threshold else ""


def _tap(experiment: Experiment, view: Judged, pointer: Pointer) -> Changes:
    return {"threshold": round(min(max(pointer.x, 0), 1), 2)} if view.has_threshold else {}


def _handles(experiment: Experiment, view: Judged) -> Handles:
    return Handles([view.threshold] if view.has_threshold else [])


ROC = Chart(judged, RocPlot, _metrics, show=_show_curve)
PRECISION_RECALL = Chart(judged, PrecisionRecallPlot, _metrics, show=_show_curve)
CALIBRATION = Chart(judged, CalibrationPlot, show=_show_calibration)
CONFUSION = Chart(judged, ConfusionPlot, _metrics)
PROBABILITIES = Chart(
    judged, ProbabilitiesPlot, _metrics, _tap, tapping(_tap), _handles, "threshold", _invitation
)
