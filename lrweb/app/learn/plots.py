"""A lesson's one or two plots. A phone has room for one, and offers the other as a tab."""

import panel as pn

from lrweb.app.kit.elements import button
from lrweb.app.kit.panes import Html, box
from lrweb.app.lab.board import Board
from lrweb.markup import tag


class Plots:
    """A plot that has been shown stays in the page, hidden: drawing it anew is slow."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._names: list[str] = []
        self._boxes: dict[str, pn.Column] = {}
        self._action = board.session.action("plot", lambda action: self._choose(int(action.key)))
        self.tabs, self.layout = Html(classes="learn-tabs"), box(classes="learn-plots")

    def show(self, names: list[str]) -> None:
        self._names = names
        self._board.show(names)
        for name, held in self._boxes.items():
            held.visible = name in names
        for place, name in enumerate(names):
            if name not in self._boxes:
                self._boxes[name] = box(self._board.chart(name))
                self.layout.append(self._boxes[name])
            self._boxes[name].css_classes = ["learn-plot", f"place-{place}"]
        self._choose(0)

    def _choose(self, chosen: int) -> None:
        self.layout.css_classes = ["learn-plots", f"showing-{chosen}"]
        titles = (self._board.chart(name).chart.title for name in self._names)
        tabs = (
            button(
                title, self._action, str(place), "tab", aria_pressed=str(place == chosen).lower()
            )
            for place, title in enumerate(titles)
        )
        self.tabs.write(tag("div", tabs, class_="tab-titles"))
