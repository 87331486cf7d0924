"""The Lab: controls on the left, and the player above four linked plots."""

from typing import Any

import panel as pn

from lrweb.analysis.lab.data_sets import OWN
from lrweb.app.kit.elements import button, select
from lrweb.app.kit.folds import Fold
from lrweb.app.kit.panes import Html, box
from lrweb.app.lab.board import Board
from lrweb.app.lab.tools import setting_action
from lrweb.app.page import Page
from lrweb.app.runner import Runner
from lrweb.markup import Content, tag
from lrweb.settings.lab import LabSettings

_GROUPS = {
    "data": ("Data", ["data", "about", "size", "noise"]),
    "model": ("Model", ["degree", "lambda_", "l1_ratio"]),
    "optimizer": ("Optimiser", ["optimizer", "rate", "steps"]),
}
_FOLDS = {
    "data": {"More on the data": ["feature", "share", "test_share", "outlier", "seed", "points"]},
    "model": {
        "More on the model": [
            *("loss", "scaling", "threshold", "balance", "multiclass", "nuclear", "folds")
        ],
        "Weights by hand": ["weights", "start"],
    },
    "optimizer": {
        "More optimisers": ["more-optimizers", "rates", "batch_size", "shuffle", "whole_passes"]
    },
}
_ALWAYS = ("boundary", "surface", "sigmoid")
_TABS = ("progress", "path")


class LabView(pn.viewable.Viewer):
    def __init__(self, page: Page, runner: Runner) -> None:
        super().__init__()
        self.settings = LabSettings()
        self.board = Board(self.settings, page, runner, "lab")
        self._page = page
        self._hideable: list[tuple[str, Any]] = []
        self._plots = box(classes="lab-plots")
        self._names: list[str] = []
        self._controls = box(*map(self._group, _GROUPS), classes="lab-controls")
        self._hideable.append(("controls", self._controls))
        player, equation, status = map(self.board.control, ("player", "equation", "status"))
        top = box(player, equation, status, classes="lab-top")
        self._layout = box(self._controls, box(top, self._plots, classes="lab-main"), classes="lab")
        self.settings.param.watch(self._arrange, ["tab", "hide"])

    def __panel__(self) -> pn.Column:
        return self._layout

    def open(self, fragment: str) -> list[str]:
        problems = self.board.open(fragment)
        self._arrange()
        return problems

    def share(self) -> tuple[str, str]:
        own = "It holds the settings but not your table: whoever opens it needs the file."
        return self.settings.to_link(), own if self.settings.data == OWN else ""

    def _group(self, key: str) -> pn.Column:
        title, names = _GROUPS[key]
        folds = [self._fold(title, inside) for title, inside in _FOLDS[key].items()]
        heading = Html(tag("h2", title, class_="eyebrow"))
        group = box(heading, *map(self.board.control, names), *folds, classes="lab-group")
        self._hideable.append((f"{key}-controls", group))
        return group

    def _fold(self, title: str, names: list[str]) -> pn.Column:
        fold = Fold(
            self._page, f"lab.{names[0]}", title, lambda: box(*map(self.board.control, names))
        )
        self._hideable.append(("more", fold.layout))
        return fold.layout

    def _arrange(self, *_: object) -> None:
        hidden = self.settings.hide
        for name, layout in self._hideable:
            layout.visible = name not in hidden
        tab = self.settings.tab
        fourth = next((name for name in (tab, *_TABS) if name not in hidden), None)
        names = [name for name in _ALWAYS if name not in hidden] + ([fourth] if fourth else [])
        if names == self._names:
            return
        self._names = names
        if fourth:
            self.board.chart(fourth).heading = lambda: self._tabs(fourth)
        self._plots.objects = [self.board.chart(name).layout for name in names]
        self._plots.css_classes = ["lab-plots", f"of-{len(names)}"]
        self.board.show(names)

    def _tabs(self, shown: str) -> Content:
        settings, action = self.settings, setting_action(self.board.session)
        titles = {name: title for title, name in settings.param["tab"].get_range().items()}
        offered = [name for name in titles if name not in settings.hide]
        tabs = (
            button(titles[n], action, "tab", "tab", value=n, aria_pressed=str(n == shown).lower())
            for n in offered
            if n in _TABS
        )
        more = {"progress": "More"} if shown in _TABS else {}
        more |= {name: titles[name] for name in offered if name not in _TABS}
        classes = "tab" if shown in _TABS else "tab chosen"
        menu = select(more, shown, action, "tab", aria_label="More plots", class_=classes)
        return tag("div", tabs, None if "more" in settings.hide else menu, class_="tab-titles")
