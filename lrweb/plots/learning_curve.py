"""The learning curve: whether more rows would give a better model."""

from functools import partial

from bokeh import models

from lrweb.core.arrays import Vector
from lrweb.plots.base import Plot, span
from lrweb.plots.layer import Layer
from lrweb.plots.theme import SLATE, VIOLET, Style
from lrweb.translation import NC_, Plural
from lrweb.wording import say

_SUMMARY = Plural(
    "AUC on new rows is {first:number} after training on {n:count} row, "
    "and {last:number} after {most:count}.",
    "AUC on new rows is {first:number} after training on {n:count} rows, "
    "and {last:number} after {most:count}.",
)


class LearningCurvePlot(Plot):
    def __init__(self) -> None:
        super().__init__(say("Rows trained on"), "AUC")
        self.metrics = Layer()
        trained = say(NC_("in a key", "Rows trained on"))
        self._looks = {trained: Style(SLATE, "square"), say("New rows"): Style(VIOLET)}
        for y, (colour, marker) in zip(("training", "held_out"), self._looks.values(), strict=True):
            draw = partial(self.draw, self.metrics, x="size", y=y)
            draw(models.Line, line_color=colour, line_width=2)
            draw(models.Scatter, marker=marker, size=8, fill_color=colour, line_color="paper")
        self.figure.xaxis.formatter = models.NumeralTickFormatter(format="0,0")

    def update(self, sizes: Vector, training: Vector, held_out: Vector) -> None:
        self.metrics.show(size=sizes, training=training, held_out=held_out)
        # A range no narrower than this keeps noise from looking like a trend.
        self.frame(span(0, sizes), span(training, held_out, held_out[-1] - 0.1, margin=0.1))
        self.key(self._looks, "bottom_right" if training[0] > held_out[0] else "top_right")
        fewest, most = round(sizes[0]), round(sizes[-1])
        self.summary = say(_SUMMARY, first=held_out[0], n=fewest, last=held_out[-1], most=most)
