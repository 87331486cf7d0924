"""Routes links to the views, building each when it is first opened."""

import pkgutil
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from panel.viewable import Viewable

from lrweb.app.page import Page
from lrweb.app.runner import Runner
from lrweb.settings.base import BaseSettings
from lrweb.wording import paragraph

VIEWS = {
    "lab": "lrweb.app.lab.view:LabView",
    "learn": "lrweb.app.learn.view:LearnView",
    "classify": "lrweb.app.classify.view:ClassifyView",
}


class View(Protocol):
    """Built once as `View(page, runner)` and opened before it is shown."""

    @property
    def settings(self) -> BaseSettings:
        """The address follows these, whether they are changed in place or replaced."""

    def open(self, fragment: str) -> Sequence[str]:
        """Show what the link describes. Returns a sentence for each part that was of no use."""

    def share(self) -> tuple[str, str]:
        """The fragment for Copy link, and a sentence on what it leaves out (or "")."""

    def __panel__(self) -> Viewable: ...


class Shell:
    """Holds the views that have been opened. Each keeps its own settings."""

    def __init__(self, page: Page, runner: Runner, left: Iterable[str] = ()) -> None:
        self._page = page
        self._runner = runner
        self.views: dict[str, View] = {}
        self._left = set(left)  # those that were open in another language
        self._prepared: dict[str, View] = {}
        self.name = ""

    def successor(self, page: Page, runner: Runner) -> "Shell":
        """Each view is built anew when it is next shown, and takes up what its parts have kept."""
        shell = Shell(page, runner, [*self._left, *self.views])
        if self.name:
            shell.switch(self.name, "")
        return shell

    @property
    def view(self) -> View:
        return self.views[self.name]

    def open(self, fragment: str) -> None:
        """Follow a link."""
        self._show(BaseSettings.read_link(fragment)[0].view)
        if problems := self.view.open(fragment):
            self._page.alert(paragraph(*problems))

    def switch(self, name: str, fragment: str) -> None:
        """Go to a view as the visitor left it, or to `fragment` if it has not been open."""
        if name in self.views or name in self._left:
            self._show(name)
        else:
            self.open(fragment)

    def prepare(self, name: str) -> View:
        """Build a view that has not been shown, ahead of its first link."""
        if name not in self._prepared:
            self._prepared[name] = pkgutil.resolve_name(VIEWS[name])(self._page, self._runner)
        return self._prepared[name]

    def address(self) -> str:
        """The open view's fragment. A view whose settings do not say it all has an `address`."""
        write: Callable[[], str] = getattr(self.view, "address", self.view.settings.to_link)
        return write()

    def copy_link(self) -> None:
        self._page.copy_link(*self.view.share())

    def _show(self, name: str) -> None:
        if name not in self.views:
            self.views[name] = self.prepare(name)
            self._page.keep.hand_on()
        self.name = name
