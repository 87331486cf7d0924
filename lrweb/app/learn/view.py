"""The Learn view: what stands beside a lesson's text. The page shows the text by itself."""

from collections.abc import Sequence

import panel as pn

from lrweb.app.kit.elements import button
from lrweb.app.kit.panes import Html, box
from lrweb.app.lab.board import Board
from lrweb.app.learn.footer import footer
from lrweb.app.page import Action, Page
from lrweb.app.runner import Runner
from lrweb.lessons.settings import LearnSettings
from lrweb.markup import tag

_CHOOSE_PLOT = "learn.choose-plot"


class LearnView(pn.viewable.Viewer):
    def __init__(self, page: Page, runner: Runner) -> None:
        super().__init__()
        self.settings = LearnSettings()
        self.board = Board(self.settings, page, runner, "learn", chart_tools=False)
        self._tabs, self._footer = Html(classes="learn-tabs"), Html(classes="learn-footer")
        self._plots, self._controls = box(classes="learn-plots"), box(classes="learn-controls")
        self._layout = box(self._tabs, self._plots, self._controls, self._footer, classes="learn")
        self._plot_names: list[str] = []
        page.on_action(_CHOOSE_PLOT, self._choose_plot)
        self.board.session.listen(self._write_footer)

    def __panel__(self) -> pn.Column:
        return self._layout

    def open(self, fragment: str) -> Sequence[str]:
        problems = self.board.open(fragment)
        settings = self.settings
        plots = [name for name in dict.fromkeys(settings.plot) if name not in settings.hide]
        self.board.show(plots)
        self._plot_names = plots
        _fill(self._plots, [self.board.chart(name).layout for name in plots])
        _fill(
            self._controls, [self.board.control(name) for name in dict.fromkeys(settings.control)]
        )
        self._bring_forward(0)
        return problems

    def share(self) -> tuple[str, str]:
        return self.settings.to_link(), ""

    def _choose_plot(self, action: Action) -> None:
        self._bring_forward(int(action.key))

    def _bring_forward(self, chosen: int) -> None:
        """A phone has room for one plot, and offers the other as a tab."""
        self._plots.css_classes = ["learn-plots", f"showing-{chosen}"]
        titles = [self.board.chart(name).chart.title for name in self._plot_names]
        tabs = (
            button(title, _CHOOSE_PLOT, str(at), "tab", aria_pressed=str(at == chosen).lower())
            for at, title in enumerate(titles)
        )
        self._tabs.write(tag("div", tabs, class_="tab-titles"))

    def _write_footer(self) -> None:
        self._footer.write(footer(self.settings, self.board.session))


def _fill(column: pn.Column, parts: list[object]) -> None:
    """Panel draws a column again whenever it is assigned to, even with the same parts."""
    objects = [pn.panel(part) for part in parts]
    if objects != column.objects:
        column.objects = objects
