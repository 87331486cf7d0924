"""The states that Undo and Redo lead to."""

import operator
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import param

from lrweb.app.page import Page

T = TypeVar("T")

MOST_STEPS = 1000


class Snapshot(NamedTuple, Generic[T]):
    """A state, and the history as it then stood."""

    present: T
    past: list[T]
    future: list[T]


class History(param.Parameterized, Generic[T]):
    """Whole states, which must not change once handed over. The view holds the present one."""

    can_undo = param.Boolean(False)
    can_redo = param.Boolean(False)

    def __init__(self) -> None:
        super().__init__()
        # Both are stacks, with the state that is one step away last.
        self.past: list[T] = []
        self.future: list[T] = []
        self.before_drag: Snapshot[T] | None = None

    def keep(self, page: Page, view: str) -> None:
        """Outlast a change of language."""
        page.keep(f"history.{view}", self, "past", "future", "can_undo", "can_redo")

    def follow_drags(
        self,
        page: Page,
        present: Callable[[], T],
        restore: Callable[[T], None],
        same: Callable[[T, T], bool] = operator.eq,
    ) -> None:
        """Make a drag one step, or none if it ends where it began or turns out to be a scroll."""

        def follow(event: Any) -> None:
            now, before, self.before_drag = present(), self.before_drag, None
            if before and same(before.present, now):
                self.replace(before.past, before.future)
            elif before and event.new == "cancelled":
                self.replace(before.past, before.future)
                restore(before.present)
            if event.new == "begun":
                self.before_drag = self.snapshot(now)

        page.param.watch(follow, "stroke")

    def snapshot(self, present: T) -> Snapshot[T]:
        return Snapshot(present, [*self.past], [*self.future])

    def record(self, left: T) -> None:
        """The visitor has left this state."""
        left, past, _ = self.before_drag or self.snapshot(left)
        self.replace([*past, left][-MOST_STEPS:], [])

    def undo(self, present: T) -> T:
        """The state before `present`, or `present` if there is none."""
        return self._move(self.past, self.future, present)

    def redo(self, present: T) -> T:
        return self._move(self.future, self.past, present)

    def replace(self, past: list[T], future: list[T]) -> None:
        self.past, self.future = past, future
        self.param.update(can_undo=bool(past), can_redo=bool(future))

    def _move(self, source: list[T], target: list[T], present: T) -> T:
        if not source:
            return present
        target.append(present)
        reached = source.pop()
        self.replace(self.past, self.future)
        return reached
