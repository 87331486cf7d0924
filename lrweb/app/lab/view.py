"""The Lab: controls on the left, and the player above four linked plots."""

from typing import Any

import panel as pn

from lrweb.analysis.lab.data_sets import OWN
from lrweb.app.kit.elements import button
from lrweb.app.kit.folds import Fold
from lrweb.app.kit.panes import Html, box
from lrweb.app.lab.board import Board
from lrweb.app.lab.tools import setting_action, setting_menu
from lrweb.app.page import Page
from lrweb.app.runner import Runner
from lrweb.markup import Content, tag
from lrweb.settings.lab import LabSettings

_GROUPS = {
    "data": ("Data", ["data", "about", "feature", "size", "noise"]),
    "model": ("Model", ["degree", "lambda_", "l1_ratio"]),
    "optimizer": ("Optimiser", ["optimizer", "rate", "steps"]),
}
_FOLDS = {
    "data": {"More on the data": ["share", "test_share", "outlier", "seed", "points"]},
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
_TABS = {"progress": "Loss", "path": "Penalty path", "scores": "Scores"}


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
        fourth = next((name for name in (tab, *_TABS) if not self._is_hidden(name)), None)
        names = [name for name in _ALWAYS if name not in hidden] + ([fourth] if fourth else [])
        if names == self._names:
            return
        self._names = names
        if fourth:
            self.board.chart(fourth).heading = lambda: self._tabs(fourth)
        self._plots.objects = [self.board.chart(name).layout for name in names]
        self.board.show(names)

    def _is_hidden(self, chart: str) -> bool:
        return bool({chart, _tab_of(chart)} & set(self.settings.hide))

    def _tabs(self, chart: str) -> Content:
        session = self.board.session
        action, shown = setting_action(session), _tab_of(chart)
        tabs = (
            button(title, action, "tab", "tab", value=name, aria_pressed=str(name == shown).lower())
            for name, title in _TABS.items()
            if not self._is_hidden(name)
        )
        which = setting_menu(session, "tab", leaving_out=("progress", "path"))
        return [tag("div", tabs, class_="tab-titles"), which if shown == "scores" else None]


def _tab_of(chart: str) -> str:
    """The plots that judge the predictions share one tab."""
    return chart if chart in _TABS else "scores"
