"""The four plots of held-out predictions. Only the one on show is built and kept up to date."""

from functools import partial

import panel as pn
from lrweb.app.classify.state import State

from lrweb.analysis.validation import Validation
from lrweb.app.kit.elements import hint
from lrweb.app.kit.folds import Tabs
from lrweb.app.kit.panes import Html, box, plot_pane
from lrweb.plots.calibration import CalibrationPlot
from lrweb.plots.gain import GainPlot
from lrweb.plots.precision_recall import PrecisionRecallPlot
from lrweb.plots.ranked import RankedPlot
from lrweb.plots.roc import RocPlot

_PLOTS: dict[str, type[RocPlot | PrecisionRecallPlot | GainPlot | CalibrationPlot]] = {
    "ROC": RocPlot,
    "Precision and recall": PrecisionRecallPlot,
    "Gain": GainPlot,
    "Calibration": CalibrationPlot,
}


class Curves(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._plots: dict[str, RankedPlot | CalibrationPlot] = {}
        self._shown: dict[str, Validation] = {}
        self._summary = Html()
        builds = {title: partial(self._build, title) for title in _PLOTS}
        self._tabs = Tabs(state.page, "classify.curves", builds)
        self._tabs.param.watch(self._draw, "active")
        state.param.watch(self._draw, "validation")
        state.settings.param.watch(self._draw, "threshold")

    def __panel__(self) -> pn.Column:
        return box(self._tabs, self._summary)

    def _build(self, title: str) -> pn.pane.Bokeh:
        self._plots[title] = _PLOTS[title]()
        return plot_pane(self._plots[title].figure)

    def _draw(self, *_: object) -> None:
        validation, title = self._state.validation, self._tabs.active
        if validation is None or not validation.folds:
            return
        plot, threshold = self._plots[title], self._state.settings.threshold
        if isinstance(plot, CalibrationPlot):
            if self._shown.get(title) is not validation:
                plot.update(validation.pooled, validation.classes)
        elif self._shown.get(title) is validation:
            plot.mark(threshold)
        else:
            plot.update(validation.pooled, validation.classes, threshold)
        self._shown[title] = validation
        self._summary.write(hint(plot.summary))
