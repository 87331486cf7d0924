"""Folds and tabs, whose content is built when it is first shown."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import panel as pn
import param

from lrweb.app.kit.elements import button, toggle
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.page import Page
from lrweb.markup import tag
from lrweb.wording import say


class Disclosure(Part, param.Parameterized):
    """A heading that opens. `key` is unique in the page; `summary` is a remark beside the title."""

    opened = param.Boolean(False)
    title = param.String("")
    summary = param.String("")
    scrolls = param.Boolean(False, doc="Whether opening it brings its content into view.")

    def __init__(
        self, page: Page, key: str, title: str, build: Callable[[], Any], **params: Any
    ) -> None:
        super().__init__(title=title, **params)
        self._page, self._action, self._build = page, f"fold.{key}", build
        self._heading = Html()
        self._body: pn.Column | None = None
        self.layout: pn.Column = box(self._heading, classes="fold")
        page.on_action(self._action, self._toggle)
        page.keep(self._action, self, "opened")
        self.param.watch(self._draw, ["opened", "title", "summary"])
        self._draw()

    def _toggle(self, _: object) -> None:
        self.opened = not self.opened
        if self.opened and self.scrolls:
            self._page.reveal(self._action)

    def _draw(self, *_: object) -> None:
        label = [tag("span", self.title), tag("small", self.summary) if self.summary else None]
        state = {"aria_expanded": str(self.opened).lower()}
        state |= {"data_place": self._action} if self.scrolls else {}
        self._heading.write(button(label, self._action, kind="opener", **state))
        if self._body is not None:
            self._body.visible = self.opened
        elif self.opened:
            self._body = box(self._build(), classes="stack unfolded")
            self.layout.append(self._body)


class Tabs(Part, param.Parameterized):
    """One of several contents. `key` is unique in the page; `titles` and `build` go by tab id."""

    active = param.String("", doc="The id of the tab that is shown; at first, the first.")

    def __init__(
        self, page: Page, key: str, titles: Mapping[str, str], build: Callable[[str], Any]
    ) -> None:
        super().__init__(active=next(iter(titles)))
        self._action, self._titles, self._build = f"tabs.{key}", titles, build
        self._offered, self._bar = list(titles), Html()
        self._bodies: dict[str, pn.Column] = {}
        self.layout = box(self._bar, classes="stack tabs")
        page.on_action(self._action, lambda action: setattr(self, "active", action.key))
        page.keep(self._action, self, "active")
        self.param.watch(self._draw, "active")
        self._draw()

    def offer(self, tabs: Iterable[str]) -> None:
        """Only these, of which the first takes the place of one that goes."""
        if (offered := list(tabs)) != self._offered:
            self._offered = offered
            self.active = self.active if self.active in offered else offered[0]
            self._draw()

    def _draw(self, *_: object) -> None:
        tabs = (
            toggle(say(self._titles[tab]), self._action, tab, tab == self.active, "tab")
            for tab in self._offered
        )
        self._bar.write(tag("div", tabs, class_="tab-titles"))
        for tab, body in self._bodies.items():
            body.visible = tab == self.active
        if self.active not in self._bodies:
            self._bodies[self.active] = box(self._build(self.active))
            self.layout.append(self._bodies[self.active])
