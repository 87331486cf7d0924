"""Plots of rows ranked by their probability: ROC, precision-recall, gain and calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np
from bokeh.models import Line, MultiLine, NumeralTickFormatter, Scatter, Segment

from lrweb.core.arrays import Vector
from lrweb.core.families.catalogue import family_for
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.ranking import Confusion, Ranking
from lrweb.plots.base import STYLED, Plot, marks
from lrweb.plots.layer import Layer
from lrweb.plots.theme import MOST_CLASSES, class_style
from lrweb.translation import N_
from lrweb.wording import say

_STEP = 1 / 400
_ROWS_A_BIN = 20
_BIN_COLUMNS = ("predicted", "observed", "low", "high", "cases")
ONE_CLASS = N_("There is nothing to compare, since these rows are all of one class.")


def percent_ticks() -> NumeralTickFormatter:
    return NumeralTickFormatter(format="0.[00]%")


class SharePlot(Plot):
    """Both axes run from 0 to 100%, and a dashed guide gives the line to compare with."""

    key_location = "bottom_right"
    axes: tuple[str, str]

    def __init__(self) -> None:
        super().__init__(*map(say, self.axes))
        self.zoom(1.0)
        self.figure.axis.formatter = percent_ticks()
        self.guide = self.add(Line, line_dash=[4, 4], line_color="muted")
        self.guide.show(x=[0, 1], y=[0, 1])

    def zoom(self, top: float) -> None:
        self.frame(*[(-0.02 * top, 1.02 * top)] * 2)

    def pick_classes(self, predictions: Predictions, classes: Sequence[str]) -> dict[int, Ranking]:
        """Those to draw, by code: the positive one of two, or the commonest few, with a key."""
        ranked = {code: predictions.ranking(code) for code in predictions.scored_classes}
        drawable = [code for code, ranking in ranked.items() if ranking.has_both_classes]
        codes = sorted(sorted(drawable, key=lambda code: -ranked[code].prevalence)[:MOST_CLASSES])
        named = {classes[code]: class_style(code) for code in codes}
        self.key({} if family_for(len(classes)).has_threshold else named, self.key_location)
        return {code: ranked[code] for code in codes}


class RankedPlot(SharePlot):
    """`update` draws the curves; `mark` moves only the threshold's dot, so it suits a slider."""

    reading: str
    """What the dot at `x` and `y` says about the `positive` class."""

    def __init__(self) -> None:
        super().__init__()
        self.curves = self.add(MultiLine, line_color="colour", line_width=2)
        self.dot = self.add(Scatter, size=11, line_width=2, fill_color="ink", line_color="paper")
        self._binary: Ranking | None = None
        self._positive = ""

    def update(self, predictions: Predictions, classes: Sequence[str], threshold: float) -> None:
        rankings = self.pick_classes(predictions, classes)
        curves = [_thinned(*self.curve(ranking)) for ranking in rankings.values()]
        self.curves.show(
            xs=[x for x, _ in curves],
            ys=[y for _, y in curves],
            colour=[class_style(code).colour for code in rankings],
        )
        self._binary = rankings.get(1) if family_for(len(classes)).has_threshold else None
        self._positive = classes[1]
        self.guide.show(**self.guessing(self._binary))
        self.summary = (
            say("One curve for each class against all the others.")
            if rankings
            else say("There is no curve, since these rows are all of one class.")
        )
        self.mark(threshold)

    def mark(self, threshold: float) -> None:
        if self._binary is None:
            self.dot.clear()
            return
        confusion = self._binary.confusion(threshold)
        x, y = self.place(confusion)
        if x is None or y is None:
            self.dot.clear()
            self.summary = say("At this threshold no row is flagged.")
        else:
            self.dot.show(x=[x], y=[y])
            self.summary = say(self.reading, x=x, y=y, positive=self._positive)

    def guessing(self, binary: Ranking | None) -> dict[str, list[float]]:
        """The line that guessing would give."""
        return {"x": [0, 1], "y": [0, 1]}

    def curve(self, ranking: Ranking) -> tuple[Vector, Vector]:
        raise NotImplementedError

    def place(self, confusion: Confusion) -> tuple[float | None, float | None]:
        raise NotImplementedError


class RocPlot(RankedPlot):
    axes = N_("False positive rate (1 − specificity)"), N_("Recall (sensitivity)")
    reading = N_(
        "At the threshold (the dot), the model finds {y:percent} of the {positive:q} rows and "
        "wrongly flags {x:percent} of the others. The dashed line is guessing."
    )

    def curve(self, ranking: Ranking) -> tuple[Vector, Vector]:
        return ranking.roc()

    def place(self, confusion: Confusion) -> tuple[float | None, float | None]:
        return 1 - (confusion.specificity or 0.0), confusion.recall


class PrecisionRecallPlot(RankedPlot):
    key_location = "bottom_left"
    axes = N_("Recall (positives found)"), N_("Precision (flags right)")
    reading = N_(
        "At the threshold (the dot), {y:percent} of the flagged rows really are {positive:q}, "
        "and {x:percent} of all such rows are found. The dashed line is guessing."
    )

    def curve(self, ranking: Ranking) -> tuple[Vector, Vector]:
        # Steps, since precision does not change along a straight line between two thresholds.
        recall, precision = ranking.precision_recall()
        return np.append(0.0, np.repeat(recall, 2)[:-1]), np.repeat(precision, 2)

    def guessing(self, binary: Ranking | None) -> dict[str, list[float]]:
        return {"x": [0, 1], "y": [binary.prevalence] * 2} if binary else {"x": [], "y": []}

    def place(self, confusion: Confusion) -> tuple[float | None, float | None]:
        return confusion.recall, confusion.precision


class GainPlot(RankedPlot):
    axes = N_("Rows taken, likeliest first"), N_("Recall (positives found)")
    reading = N_(
        "The likeliest {x:percent} of rows (the dot) hold {y:percent} of the {positive:q} rows. "
        "The dashed line is picking at random."
    )

    def curve(self, ranking: Ranking) -> tuple[Vector, Vector]:
        return ranking.gain()

    def place(self, confusion: Confusion) -> tuple[float | None, float | None]:
        flagged = confusion.true_positives + confusion.false_positives
        return flagged / sum(astuple(confusion)), confusion.recall


def _thinned(x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """Without the points that share a pixel with both neighbours; there may be one for each row."""
    moved = np.diff(np.floor(x / _STEP)) != 0
    moved |= np.diff(np.floor(y / _STEP)) != 0
    kept = np.append(True, moved) | np.append(moved, True)
    return x[kept], y[kept]


class BinnedPlot(SharePlot):
    """Whether the probabilities are real rates: what was predicted against what happened."""

    key_location = "top_left"
    axes = N_("Predicted probability"), N_("How often it happened")

    def __init__(self) -> None:
        super().__init__()
        self.bins = Layer(*_BIN_COLUMNS)

    def draw_dots(self, size: int) -> None:
        dot = {"x": "predicted", "y": "observed", "size": size, **STYLED}
        self.draw(self.bins, Scatter, line_color="paper", **dot)
        tips = {
            say("Predicted"): "@predicted{0.0%}",
            say("Happened"): "@observed{0.0%}",
            say("Rows"): "@cases{0,0}",
        }
        self.hover(self.bins, tips)

    def show_bins(self, rankings: Mapping[int, Ranking], cases: float) -> dict[str, Vector]:
        """For each class by its code. Returns the columns; with none, the summary says why."""
        if not rankings:
            self.bins.clear()
            self.summary = say(ONE_CLASS)
            return {}
        count = int(np.clip(cases // _ROWS_A_BIN, 3, 10))
        bins = {code: ranking.calibration(count) for code, ranking in rankings.items()}
        columns = {x: np.concatenate([getattr(b, x) for b in bins.values()]) for x in _BIN_COLUMNS}
        styles = [class_style(code) for code, each in bins.items() for _ in each.cases]
        self.bins.show(**columns, **marks(styles))
        return columns


class CalibrationPlot(BinnedPlot):
    def __init__(self) -> None:
        super().__init__()
        ends = {"x0": "predicted", "x1": "predicted", "y0": "low", "y1": "high"}
        self.draw(self.bins, Segment, line_color="colour", line_alpha=0.5, line_width=1.5, **ends)
        self.draw_dots(9)

    def update(self, predictions: Predictions, classes: Sequence[str]) -> None:
        rankings = self.pick_classes(predictions, classes)
        if bins := self.show_bins(rankings, predictions.sample_weight.sum()):
            worst = np.abs(bins["predicted"] - bins["observed"]).argmax()
            self.summary = say(
                "Rows are grouped by their probability; on the dashed line, it is the real rate. "
                "The widest gap: {predicted:percent} predicted, {observed:percent} happened.",
                **{name: bins[name][worst] for name in ("predicted", "observed")},
            )
