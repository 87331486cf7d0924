"""The plots of held-out predictions. Only the one on show is built and kept up to date."""

from lrweb.analysis.validation.validate import Validation
from lrweb.app.classify.history.state import State
from lrweb.app.kit.figures import Figure
from lrweb.app.kit.folds import Tabs
from lrweb.app.kit.panes import Part
from lrweb.plots.base import Plot
from lrweb.plots.clinical.decision_curve import DecisionCurvePlot
from lrweb.plots.clinical.held_out import CURVES, curves_for
from lrweb.plots.ranked import RankedPlot


class CurveTabs(Part):
    def __init__(self, state: State) -> None:
        self._state = state
        self._figures: dict[str, Figure[Plot]] = {}
        self._shown: dict[str, Validation] = {}
        titles = {tab: curve.tab for tab, curve in CURVES.items()}
        self._tabs = Tabs(state.page, "classify.curves", titles, self._build)
        self.layout = self._tabs.layout
        self._tabs.param.watch(self._draw, "active")
        state.follow(self._draw, "validation", "threshold")

    def _build(self, tab: str) -> Part:
        self._figures[tab] = Figure("", CURVES[tab].make())
        return self._figures[tab]

    def _draw(self, *_: object) -> None:
        validation = self._state.validation
        if self._state.result is None or validation is None or not validation.folds:
            return
        self._tabs.offer(curves_for(validation.family))
        tab = self._tabs.active
        plot, threshold = self._figures[tab].plot, self._state.settings.threshold
        if self._shown.get(tab) is not validation:
            plot.key_order = self._state.result.study.outcome.order
            CURVES[tab].draw(plot, validation, threshold)
        elif isinstance(plot, RankedPlot | DecisionCurvePlot):
            plot.mark(threshold)
        self._shown[tab] = validation
        self._figures[tab].describe()
