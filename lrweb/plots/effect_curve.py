"""The predicted probability along one column, with its 95% band."""

import numpy as np
from bokeh.models import MultiLine, NumeralTickFormatter
from bokeh.models.glyphs import Patches

from lrweb.analysis.effects.margins import ProbabilityCurve
from lrweb.plots.base import Plot, marks, span
from lrweb.plots.theme import Style, class_key, class_style
from lrweb.wording import paragraph, quoted, say, short

_MOST_NAMED = 40


class EffectCurvePlot(Plot):
    """A line in a band for a number; a dot on a bar for each level of a category."""

    def __init__(self) -> None:
        super().__init__()
        self.figure.yaxis.formatter = NumeralTickFormatter(format="0%")
        self._bands = self.add(Patches, fill_color="colour", fill_alpha=0.18, line_color=None)
        self.lines = self.add(MultiLine, line_color="colour", line_width=2)
        self.dots = self.add_markers(size=10)

    def update(self, curve: ProbabilityCurve) -> None:
        key = class_key(curve.classes) if len(curve.classes) > 1 else {}
        styles = list(key.values()) or [class_style(1)]  # a lone curve is the positive class's
        if curve.levels is None:
            self._draw_lines(curve, [style.colour for style in styles])
        else:
            self._draw_levels(curve, styles)
        self._name_levels(curve.levels)
        x = span(curve.x, margin=0.02) if curve.levels is None else (-0.5, len(curve.x) - 0.5)
        self.frame(x, (-0.02, 1.02))
        lone = say("Probability of {name}", name=curve.classes[0])
        self.label(curve.column, say("Probability") if key else lone)
        self.key(key)
        self.summary = _summary(curve)

    def _draw_lines(self, curve: ProbabilityCurve, colours: list[str]) -> None:
        codes = range(len(colours))
        self.dots.clear()
        ys = [curve.probabilities[:, code].copy() for code in codes]
        self.lines.show(xs=[curve.x] * len(colours), ys=ys, colour=colours)
        if curve.low is None or curve.high is None:
            self._bands.clear()
            return
        outlines = [np.append(curve.low[:, code], curve.high[::-1, code]) for code in codes]
        around = np.append(curve.x, curve.x[::-1])
        self._bands.show(xs=[around] * len(colours), ys=outlines, colour=colours)

    def _draw_levels(self, curve: ProbabilityCurve, styles: list[Style]) -> None:
        shown = len(styles)
        x = np.add.outer(curve.x, (np.arange(shown) - (shown - 1) / 2) * 0.5 / shown).ravel()
        looks = marks(styles * len(curve.x))
        self._bands.clear()
        self.dots.show(x=x, y=curve.probabilities[:, :shown].ravel(), **looks)
        if curve.low is None or curve.high is None:
            self.lines.clear()
            return
        bounds = np.column_stack([curve.low[:, :shown].ravel(), curve.high[:, :shown].ravel()])
        self.lines.show(xs=list(np.column_stack([x, x])), ys=list(bounds), colour=looks["colour"])

    def _name_levels(self, levels: tuple[str, ...] | None) -> None:
        named = levels if levels and len(levels) <= _MOST_NAMED else ()
        self.figure.xgrid.visible = levels is None
        self.figure.xaxis.major_label_orientation = 0.8 if len(named) > 4 else "horizontal"
        self.name_ticks(None if levels is None else dict(enumerate(named)), longest=18)


def _summary(curve: ProbabilityCurve) -> str:
    def place(at: int) -> str:
        return short(curve.x[at], 4) if curve.levels is None else quoted(curve.levels[at])

    chances = curve.probabilities[:, 0]
    first, last = sorted([int(chances.argmin()), int(chances.argmax())])
    course = say(
        "With the other columns at their medians or commonest levels, the probability of "
        "{name:q} runs from {first:percent} at {start} to {last:percent} at {end}.",
        name=curve.classes[0],
        first=chances[first],
        start=place(first),
        last=chances[last],
        end=place(last),
    )
    return paragraph(course, curve.low is not None and say("The band or bar is a 95% interval."))
