"""Training and test loss as the runs go on. A click goes to that step."""

import math
from dataclasses import dataclass

import numpy as np
from bokeh.models import HSpan, MultiLine, VSpan

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.optimum import Optimum, optimum
from lrweb.analysis.lab.race import Current, Racer, current, race
from lrweb.analysis.lab.standing import standing
from lrweb.core.arrays import Vector
from lrweb.core.optimizers.run import Status
from lrweb.core.work import Work
from lrweb.plots.base import Plot, marks, span
from lrweb.plots.charts.chart import Changes, Chart, Pointer
from lrweb.plots.labels import decade_label, race_key, race_styles, run_title
from lrweb.translation import N_, NC_, Plural
from lrweb.wording import paragraph, say

_SMALLEST_GAP = 1e-16
_HEADROOM = 2.5  # times the loss at the start
_FAR_APART = 10.0
_POWERS = {power: decade_label(power) for power in range(-17, 37)}
_RUN = Plural(
    "{run}: {status} after {n:count} step, with a loss of {loss:number4}.",
    "{run}: {status} after {n:count} steps, with a loss of {loss:number4}.",
)


@dataclass(frozen=True, eq=False)
class Curves:
    """One entry a run. With `gap`, `train` is the height above the lowest loss."""

    across: str
    gap: bool
    logarithmic: bool
    """Whether heights are given as log10: for a gap, or runs too far apart to share an axis."""
    top: float
    """The greatest height worth framing. Only a run that explodes goes beyond it."""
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
    floor = min(best.loss, *(losses.min() for losses in train)) if gap else 0.0
    bounded = [racer.run.losses for racer in racers if racer.run.status is not Status.DIVERGED]
    peaks = [float(losses.max()) for losses in bounded]
    top = max(*peaks, _HEADROOM * train[0][0], 1.0)
    logarithmic = gap or (len(peaks) > 1 and max(peaks) > _FAR_APART * min(peaks))
    if logarithmic:
        train, test = (
            [np.log10(np.maximum(losses - floor, _SMALLEST_GAP)) for losses in series]
            for series in (train, [] if gap else test)
        )
        top = math.log10(top)
    return Curves(across, gap, logarithmic, top, best, xs, train, test)


@long_stage
def descent(experiment: Experiment) -> Work[Descent]:
    return Descent((yield from curves(experiment)), (yield from current(experiment)))


class ProgressPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self._floor = self.add(HSpan, line_dash=[1, 3], line_color="ink")
        self._cursor = self.add(VSpan, line_color="rule")
        dashed = {"line_width": 1.25, "line_dash": [5, 3]}
        self._test = self.add(MultiLine, "test loss", line_color="colour", **dashed)
        self._train = self.add(MultiLine, "training loss", line_color="colour", line_width=2)
        self._heads = self.add_markers("loss now", size=10)
        self._curves: Curves | None = None
        self._ceiling = 1.0

    def update(self, view: Descent) -> None:
        curves, now = view.curves, view.now
        styles = race_styles(now.racers)
        if curves is not self._curves:
            self._curves = curves
            self._show_curves(curves, [style.colour for style in styles])
            self.key(race_key(now.racers), "above")
        self.summary = paragraph(*(_in_words(now, racer) for racer in now.racers))
        runs = zip(now.racers, curves.xs, curves.train, strict=True)
        x, y = np.array([(r.at(xs, now.step), r.at(ys, now.step)) for r, xs, ys in runs]).T.copy()
        self._heads.show(x=x, y=np.fmin(y, self._ceiling), **marks(styles))
        self._cursor.show(x=[float(now.step)] if curves.across == "steps" else [])

    def _show_curves(self, curves: Curves, colours: list[str]) -> None:
        heights = np.concatenate([*curves.train, *curves.test])
        lowest = [curves.best.loss] if curves.best.exists and not curves.gap else []
        highest = min(heights.max(), curves.top)
        if curves.logarithmic:
            lowest = np.log10(np.maximum(lowest, _SMALLEST_GAP)).tolist()
            low, high = np.floor(min([heights.min(), *lowest])) - 0.2, np.ceil(highest) + 0.2
        else:
            low, high = 0.0, span(0, highest)[1]
        self._ceiling = high + 100 * (high - low)
        for layer, series in ((self._train, curves.train), (self._test, curves.test)):
            runs = len(series)
            ys = [np.fmin(each, self._ceiling) for each in series]
            layer.show(xs=curves.xs[:runs], ys=ys, colour=colours[:runs])
        self._floor.show(y=lowest)
        self.frame(x=span(*curves.xs, 1, margin=0.025), y=(low, high))
        axis = self.figure.left[0]
        axis.ticker.min_interval = float(curves.logarithmic)
        axis.major_label_overrides = _POWERS if curves.logarithmic else {}
        across = say("Step" if curves.across == "steps" else "Passes over the data")
        self.label(across, say("Gap to lowest loss" if curves.gap else "Loss"))


def _in_words(now: Current, racer: Racer) -> str:
    loss, steps = racer.at(racer.run.losses, now.step), min(int(now.step), racer.last)
    return say(_RUN, run=run_title(racer), status=standing(now, racer).label, n=steps, loss=loss)


def _caption(view: Descent) -> str:
    now, racer, best, gap = view.now, view.now.racer, view.curves.best, view.curves.gap
    train = N_("Training loss {loss:number4}")
    if now.problem.objective.penalty.strength:
        train = N_("Training loss with the penalty {loss:number4}")
    items = [say(train, loss=now.loss)]
    if racer.test_losses is not None:
        test = N_("test {loss:number4}") if gap else N_("test {loss:number4} (dashed)")
        items.append(say(test, loss=racer.at(racer.test_losses, now.step)))
    if best.exists:
        lowest = N_("lowest {loss:number4}") if gap else N_("lowest {loss:number4} (dotted)")
        items.append(say(lowest, loss=best.loss))
    whole = N_("{run}. {losses}.") if len(now.racers) > 1 else N_("{losses}.")
    return say(whole, run=run_title(racer), losses=say(NC_("between phrases", ", ")).join(items))


def _tap(experiment: Experiment, view: Descent, pointer: Pointer) -> Changes:
    if view.curves.across == "steps":
        return {"step": min(max(round(pointer.x), 0), view.now.last)}
    return {"step": int(np.abs(view.now.racer.run.passes - pointer.x).argmin())}


CHART = Chart(descent, ProgressPlot, _caption, _tap)
