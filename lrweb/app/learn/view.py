"""The Learn view: what stands beside a lesson's text. The page shows the text by itself."""

from collections.abc import Sequence

import panel as pn

from lrweb.app.kit.panes import Html, box
from lrweb.app.lab.board import Board
from lrweb.app.learn.footer import footer
from lrweb.app.learn.plots import Plots
from lrweb.app.page import Page
from lrweb.app.runner import Runner
from lrweb.lessons.settings import LearnSettings


class LearnView(pn.viewable.Viewer):
    def __init__(self, page: Page, runner: Runner) -> None:
        super().__init__()
        self.settings = LearnSettings.from_link("")
        self.board = Board(self.settings, page, runner, "learn", chart_tools=False)
        self.plots = Plots(self.board)
        self.controls, self.footer = box(classes="learn-controls"), Html()
        self.board.session.listen(self._write_footer)

    def __panel__(self) -> pn.Column:
        return box(self.plots.tabs, self.plots.layout, self.controls, self.footer, classes="learn")

    def open(self, fragment: str) -> Sequence[str]:
        problems, settings = self.board.open(fragment), self.settings
        self.plots.show(
            [name for name in dict.fromkeys(settings.plot) if name not in settings.hide]
        )
        controls = [pn.panel(self.board.control(name)) for name in dict.fromkeys(settings.control)]
        # Panel draws a column again whenever it is assigned to, even with the same parts.
        if controls != self.controls.objects:
            self.controls.objects = controls
        return problems

    def share(self) -> tuple[str, str]:
        return self.settings.to_link(), ""

    def _write_footer(self) -> None:
        self.footer.write(footer(self.settings, self.board.session))
