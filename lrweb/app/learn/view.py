"""The Learn view: what stands beside a lesson's text. The page shows the text by itself."""

from typing import Any

import panel as pn

from lrweb.app.kit.bound import Control
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.lab.board import Board
from lrweb.app.lab.optimizers import OptimizerChips
from lrweb.app.lab.session import Session
from lrweb.app.lab.stage import Stage
from lrweb.app.lab.weights import WeightSliders
from lrweb.app.learn.credit import Credit
from lrweb.app.learn.footer import footer
from lrweb.app.page import Page
from lrweb.app.runner import Runner
from lrweb.lessons.settings import LearnSettings
from lrweb.lessons.translated import lesson_named


class LearnView(Part):
    def __init__(self, page: Page, runner: Runner) -> None:
        self.settings = LearnSettings.from_link("")
        page.keep.through("learn.link", self.settings.to_link, self.open)
        session = Session(self.settings, page, runner, "learn")
        self.board = Board(session, chart_tools=False)
        self.stage = Stage(self.board, self._keep_tab)
        self.controls, self.footer = box(classes="learn-controls accompanies"), Html()
        session.listen(lambda: self.footer.write(footer(self.settings, session)))
        self._credit = Credit(self.settings, session)
        self.settings.param.watch(self._arrange, ["lesson", "plot", "show", "control", "hide"])
        foot = box(self.footer, self.board.undo, classes="learn-foot")
        self.layout = box(self.stage.layout, self.controls, foot, classes="learn")

    def open(self, fragment: str) -> list[str]:
        problems = self.board.open(fragment)
        self._credit.arrive()
        return problems

    def share(self) -> tuple[str, str]:
        return self.settings.to_link(), ""

    def _arrange(self, *_: object) -> None:
        settings = self.settings
        plots = [name for name in dict.fromkeys(settings.plot) if name not in settings.hide]
        self.stage.show(plots)
        if plots:
            self.stage.select(settings.show if settings.show in plots else plots[0])
        controls = [pn.panel(self._control(name)) for name in dict.fromkeys(settings.control)]
        # Panel draws a column again whenever it is assigned to, even with the same parts.
        if controls != self.controls.objects:
            self.controls.objects = controls

    def _control(self, name: str) -> Any:
        """The board's control, with the name, range or choices that this lesson gives it."""
        part = self.board.control(name)
        lesson = self.settings.lesson and lesson_named(self.settings.lesson)
        if lesson and isinstance(part, Control):
            part.relabel(lesson.labels.get(name, ""))
        elif lesson and isinstance(part, WeightSliders):
            part.ranges = lesson.ranges
        elif lesson and isinstance(part, OptimizerChips):
            part.offered = lesson.optimizers
        return part

    def _keep_tab(self, name: str) -> None:
        self.settings.show = None if name == self.settings.plot[0] else name
