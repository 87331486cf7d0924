"""The sigmoid, with each row at its score and tied to the probability that it is given."""

import math
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from bokeh.models import FixedTicker, Line, Scatter, Segment

from lrweb.core.arrays import Indices, Vector
from lrweb.core.losses.log import logit, sigmoid
from lrweb.core.ties import lowest_called
from lrweb.plots.base import Plot
from lrweb.plots.layer import Layer, RowMarks
from lrweb.plots.theme import Style, class_key
from lrweb.translation import N_
from lrweb.wording import paragraph, say

if TYPE_CHECKING:
    from lrweb.analysis.inference.result import Result

_MOST_ROWS = 600
_REACHES = (4, 6, 8, 12, 20, 30, 50)


@dataclass(frozen=True)
class Scored:
    """With a threshold, `eta` is the log-odds of class 1; without, of each row's own class."""

    eta: Vector
    labels: Indices
    classes: tuple[str, ...]
    threshold: float | None = None
    reach: float = 0.0
    """The axis spans at least this far, so that it holds still while the scores grow."""
    chances: bool = True
    """Whether the loss makes the sigmoid of a score an estimate of a probability."""
    order: tuple[str, ...] = ()
    rows: Indices | None = None
    """Where a row may come twice, as one of trials does: the row that each entry is of."""


class SigmoidPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.figure.yaxis.ticker = FixedTicker(ticks=[0, 0.25, 0.5, 0.75, 1])
        self.frame(y=(-0.08, 1.08))
        self._cut = self.add(Line, line_dash=[4, 3], line_color="muted")
        self._curve = self.add(Line, line_width=2, line_color="ink")
        self._glyphs: list[tuple[Segment, Scatter, Scatter]] = []
        self._rows = RowMarks(self._draw_class, "scores")

    def _draw_class(self, layer: Layer, style: Style) -> None:
        stem = self.draw(layer, Segment, x0="x", y0="y", x1="x", y1="p", line_color=style.colour)
        dot = partial(self.draw, layer, Scatter, fill_color=style.colour, line_color=None)
        on_curve, outcome = dot(y="p", size=5), dot(size=7, marker=style.marker)
        self._glyphs.append((stem.glyph, on_curve.glyph, outcome.glyph))

    def update(self, rows: Scored) -> None:
        shown = _evenly(rows.eta)
        eta, labels = rows.eta[shown], rows.labels[shown]
        reach = _reach(max(rows.reach, float(np.abs(eta).max(initial=0))))
        outcomes = np.ones(len(labels)) if rows.threshold is None else labels.astype(float)
        self._rows.show(labels, x=eta, y=outcomes, p=sigmoid(eta))
        curve = np.concatenate([[-max(reach, 12)], np.linspace(-10, 10, 81), [max(reach, 12)]])
        self._curve.show(x=curve, y=sigmoid(curve))
        self.frame(x=(-reach, reach))
        if rows.threshold is not None and 0 < rows.threshold < 1:
            cut = logit(rows.threshold)
            self._cut.show(x=[-reach, cut, cut], y=[rows.threshold, rows.threshold, -0.08])
        else:
            self._cut.clear()
        self.label(say("Score z (log-odds)" if rows.chances else "Score z"), _height(rows))
        # Many rows are drawn fainter, so that neither class hides the other.
        crowd = 2 ** max(0, math.ceil(math.log2(len(labels) / 160)))
        for stem, on_curve, outcome in self._glyphs:
            stem.line_alpha, outcome.fill_alpha = 0.28 / crowd, 0.6 / crowd**0.5
            on_curve.fill_alpha = 0.75 / crowd
        self.key_order = rows.order
        self.key(class_key(rows.classes), "center_right")
        self.summary = _summary(rows, shown)


def _height(rows: Scored) -> str:
    if not rows.chances:
        return "σ(z)"
    return say("P(own class)") if rows.threshold is None else f"P({rows.classes[1]})"


def _evenly(eta: Vector) -> Indices | slice:
    """All rows, or so many as a plot can show, evenly spread from the lowest to the highest."""
    if len(eta) <= _MOST_ROWS:
        return slice(None)
    return np.argsort(eta)[np.linspace(0, len(eta) - 1, _MOST_ROWS).astype(np.intp)]


def _reach(largest: float) -> float:
    needed = 1.03 * largest
    return next((reach for reach in _REACHES if reach >= needed), 2.0 ** math.frexp(needed)[1])


def _summary(rows: Scored, shown: Indices | slice) -> str:
    eta, threshold, drawn = rows.eta, rows.threshold, len(rows.eta[shown])
    if rows.rows is not None:
        eta, drawn = eta[np.unique(rows.rows, True)[1]], len(np.unique(rows.rows[shown]))
    extent = say(
        "The scores of {n:count} rows ({drawn:count} are drawn) run from {low:number} to "
        "{high:number}."
        if drawn < len(eta)
        else "The scores of {n:count} rows run from {low:number} to {high:number}.",
        n=len(eta),
        drawn=drawn,
        low=eta.min(),
        high=eta.max(),
    )
    if threshold is None:
        return paragraph(say("Here a score is the log-odds given to the row's own class."), extent)
    called = N_("{height} is at least {threshold:short} for {n:count} of them.")
    n_called = (sigmoid(eta) >= lowest_called(threshold)).sum()
    return paragraph(extent, say(called, height=_height(rows), threshold=threshold, n=n_called))


def scored_rows(result: "Result", threshold: float) -> Scored:
    """A fitted table's rows."""
    study = result.study
    if result.family.has_threshold:
        eta, rows = result.linear_predictor[0], study.rows if study.outcome.trials else None
        return Scored(eta, study.target, study.outcome.classes, threshold, rows=rows)
    own = result.probabilities[np.arange(len(study.target)), study.target]
    return Scored(logit(own), study.target, study.outcome.classes, order=study.outcome.order)
