"""Homework's place in the Lab. Its parts are imported and built when they are first needed."""

from typing import TYPE_CHECKING

import panel as pn

from lrweb.app.kit.folds import Disclosure
from lrweb.app.kit.panes import Part
from lrweb.app.lab.board import Board
from lrweb.wording import say

if TYPE_CHECKING:
    from lrweb.app.lab.homework.banner import TaskBanner
    from lrweb.app.lab.homework.checker import AnswerChecker


class Homework(Part):
    """`layout` is the teacher's fold. A task, and the table of answers, go into `main`."""

    def __init__(self, board: Board, main: pn.Column) -> None:
        self._board, self._main = board, main
        self._banner: TaskBanner | None = None
        self._checker: AnswerChecker | None = None
        fold = Disclosure(board.session.page, "lab.homework", say("Homework"), self._form)
        self.layout = fold.layout

    def opened(self) -> None:
        """The Lab has followed a link."""
        settings = self._board.settings
        if self._checker:
            self._checker.close()
        if self._banner is None and (settings.task or settings.goal or settings.personal):
            from lrweb.app.lab.homework.banner import TaskBanner

            self._banner = TaskBanner(self._board)
            self._main.insert(0, self._banner.layout)

    def remark(self) -> str:
        """On the link that is being copied."""
        return self._banner.remark() if self._banner else ""

    def _form(self) -> Part:
        from lrweb.app.lab.homework.checker import AnswerChecker
        from lrweb.app.lab.homework.form import TaskForm

        self._checker = AnswerChecker(self._board.session, self._main)
        return TaskForm(self._board, self._checker)
