"""The plots of held-out predictions. Only the one on show is built and kept up to date."""

from collections.abc import Sequence

from lrweb.analysis.validation.validate import Validation
from lrweb.app.kit.figures import Figure
from lrweb.app.kit.folds import PlotChooser, Tabs
from lrweb.app.kit.panes import Part
from lrweb.app.page import Page
from lrweb.plots.base import Plot
from lrweb.plots.clinical.decision_curve import DecisionCurvePlot
from lrweb.plots.clinical.held_out import CURVES, curves_for
from lrweb.plots.ranked import RankedPlot


class CurveTabs(Part):
    def __init__(self, page: Page, key: str) -> None:
        self._page, self._key = page, key
        self._subject: tuple[Validation, Sequence[str], float] | None = None
        self._figures: dict[str, Figure[Plot]] = {}
        self._shown: dict[str, Validation] = {}
        titles = {tab: curve.title for tab, curve in CURVES.items()}
        self._tabs = Tabs(PlotChooser(page, key, self._draw), titles, self._build)
        self.layout = self._tabs.layout

    def show(self, validation: Validation, order: Sequence[str], threshold: float) -> None:
        """`order` is that of classes that run from low to high."""
        self._subject = validation, order, threshold
        self._draw()

    def _build(self, tab: str) -> Part:
        self._figures[tab] = Figure(self._page, f"{self._key}.{tab}", "", CURVES[tab].make())
        return self._figures[tab]

    def _draw(self) -> None:
        if self._subject is None:
            return
        validation, order, threshold = self._subject
        tab = self._tabs.offer(curves_for(validation.family))
        plot = self._figures[tab].plot
        if self._shown.get(tab) is not validation:
            plot.key_order = order
            CURVES[tab].draw(plot, validation, threshold)
        elif isinstance(plot, RankedPlot | DecisionCurvePlot):
            plot.mark(threshold)
        self._shown[tab] = validation
        self._figures[tab].describe()
