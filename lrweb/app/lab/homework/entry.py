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
    from lrweb.app.lab.homework.form import TaskForm


class Homework(Part):
    """`layout` is the teacher's fold. A task, and the table of answers, go into `main`."""

    def __init__(self, board: Board, main: pn.Column) -> None:
        self._board, self._main = board, main
        self._banner: TaskBanner | None = None
        self._checker: AnswerChecker | None = None
        self._form: TaskForm | None = None
        page, title = board.session.page, say("Homework")
        self._fold = Disclosure(page, "lab.homework", title, self._build_form, scrolls=True)
        self.layout = self._fold.layout

    def opened(self, draft: str) -> list[str]:
        """The Lab has followed a link. Returns a sentence on each fault in its `draft`."""
        settings = self._board.settings
        if self._checker:
            self._checker.close()
        if self._banner is None and (settings.task or settings.goal or settings.personal):
            from lrweb.app.lab.homework.banner import TaskBanner

            self._banner = TaskBanner(self._board)
            self._main.insert(0, self._banner.layout)
        if draft and self._form is None:
            self._fold.opened = True
        return self._form.restore(draft) if draft and self._form else []

    def draft(self) -> str:
        """The teacher's form as a piece of a link, once it has been written in."""
        return self._form.draft() if self._form else ""

    def remark(self) -> str:
        """On the link that is being copied."""
        return self._banner.remark() if self._banner else ""

    def _build_form(self) -> Part:
        from lrweb.app.lab.homework.checker import AnswerChecker
        from lrweb.app.lab.homework.form import TaskForm

        self._checker = AnswerChecker(self._board.session, self._main)
        self._form = TaskForm(self._board, self._checker)
        return self._form
