"""Vickers and Elkin's decision curve: what the model gains over flagging every row or none."""

import numpy as np
from bokeh.models import Line, Scatter

from lrweb.analysis.validation.thresholds import decision_thresholds
from lrweb.analysis.validation.validate import Validation
from lrweb.core.metrics.ranking import Ranking
from lrweb.plots.base import Plot
from lrweb.plots.ranked import ONE_CLASS, percent_ticks
from lrweb.plots.theme import BLUE, SLATE, Style, class_style
from lrweb.translation import N_
from lrweb.wording import paragraph, say

_MODEL, _ALL, _NONE = class_style(1), Style(BLUE), Style(SLATE, "square")
_MEANING = N_("Net benefit is rows rightly flagged, less false alarms at the threshold's odds.")
_AT = N_("At {at:short6} it is {model:short} in 100 rows, against {rival:short} with no model.")


class DecisionCurvePlot(Plot):
    def __init__(self) -> None:
        super().__init__(say("Threshold"), say("Net benefit"))
        self.figure.xaxis.formatter = percent_ticks()
        self.add(Line, line_color=_NONE.colour, line_width=1.5).show(x=[0, 1], y=[0, 0])
        self.everyone = self.add(Line, line_color=_ALL.colour, line_width=1.5, line_dash=[4, 4])
        self.model = self.add(Line, line_color=_MODEL.colour, line_width=2)
        self.dot = self.add(Scatter, size=11, line_width=2, fill_color="ink", line_color="paper")
        self._ranking: Ranking | None = None

    def update(self, validation: Validation, threshold: float) -> None:
        ranking = validation.ranking
        self._ranking = ranking if ranking.has_both_classes else None
        self.key({say("Model"): _MODEL, say("Flag all"): _ALL, say("Flag none"): _NONE}, "above")
        if self._ranking is None:
            self.model.clear()
            self.everyone.clear()
        else:
            x = decision_thresholds(ranking)
            model, everyone = ranking.net_benefit(x)
            self.model.show(x=x, y=model)
            self.everyone.show(x=x, y=everyone)
            self.frame((0, x[0] + x[-1]), (-0.15 * ranking.prevalence, 1.1 * ranking.prevalence))
        self.mark(threshold)

    def mark(self, threshold: float) -> None:
        if self._ranking is None or threshold >= 1:
            self.dot.clear()
            self.summary = say(ONE_CLASS if self._ranking is None else _MEANING)
            return
        model, everyone = (each.item() for each in self._ranking.net_benefit(np.array([threshold])))
        self.dot.show(x=[threshold], y=[model])
        here = say(_AT, at=threshold, model=100 * model, rival=100 * max(everyone, 0.0))
        self.summary = paragraph(say(_MEANING), here)
