"""Undo and Redo for a board. A drag is one step, and so is a spell of Play or of typing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lrweb.app.history import History
from lrweb.app.kit.undo import UndoButtons
from lrweb.app.lab.session import Session

Values = dict[str, Any]

# A link that changes one of these is another page, and not an edit of this one.
_SETTING_OF_THE_PAGE = ("lesson", "hide", "task", "goal", "lock", "personal")


class Edits:
    """A step lies between two states at rest, however many changes led from one to the other."""

    def __init__(self, session: Session, restore: Callable[[Values], None]) -> None:
        self._session, self._restore = session, restore
        self._history = history = History[Values]()
        self._first = self._at_rest = session.settings.values()
        self._typed = False  # whether the last step was
        undo, redo = partial(self._travel, history.undo), partial(self._travel, history.redo)
        self.buttons = UndoButtons(session.page, session.prefix, history, undo, redo)
        history.follow_drags(session.page, self._settle, self._go_to)
        history.keep(session.page, session.prefix)
        session.listen(self._settle)

    def open(self, values: Values) -> None:
        """Go where a link leads. That can be undone, unless the visitor has only just arrived."""
        left, history = self._settle(), self._history
        arriving = left == self._first and not (history.can_undo or history.can_redo)
        if arriving or any(left.get(key) != values.get(key) for key in _SETTING_OF_THE_PAGE):
            history.replace([], [])
        elif values != left:
            history.record(left)
        self._go_to(values)

    def _settle(self) -> Values:
        present = self._session.settings.values()
        if self._session.runner.animating:
            present["step"] = self._at_rest["step"]
        if present != self._at_rest:
            typed = self._session.typing and present["rule"] != self._at_rest["rule"]
            if not (typed and self._typed):
                self._history.record(self._at_rest)
            self._at_rest, self._typed = present, typed
        return self._at_rest

    def _travel(self, way: Callable[[Values], Values]) -> None:
        self._go_to(way(self._settle()))

    def _go_to(self, values: Values) -> None:
        self._at_rest, self._typed = values, False
        self._restore(values)
