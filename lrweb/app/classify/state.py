"""What Classify holds, and the one route from a file and settings to a result."""

from dataclasses import dataclass
from typing import Any

import param

from lrweb.analysis.fit import fit_study, refine
from lrweb.analysis.guesses import TargetNeeded
from lrweb.analysis.result import Result
from lrweb.analysis.study import Study, plan_study
from lrweb.app.page import ChosenFile, Page
from lrweb.app.runner import Runner
from lrweb.core.work import Work
from lrweb.data.reading import reading, rereading
from lrweb.data.table import Table
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.settings.reading import FILE_KEYS

_AFTER_THE_FIT = ("view", "hide", "threshold", "cost_fp", "cost_fn")
_REFITTING = [name for name in Settings.fields() if name not in _AFTER_THE_FIT]
_UNDONE = "The change was undone, so the previous model stands."
_KEPT_FOR_NEXT = "The link's settings will apply to the next file that you choose."
_READ, _FIT, _REFINE = "classify.read", "classify.fit", "classify.refine"


class Cancelled(Refusal):
    """The visitor stopped a fit, and there was no earlier model to go back to."""


@dataclass(frozen=True)
class Rejected:
    """A file that gave no model, and so has not replaced the model on screen."""

    file: ChosenFile
    reason: str


class State(param.Parameterized):
    """Change `settings` in place and the rest follows. What no longer holds becomes None."""

    file = param.Parameter(None, doc="The ChosenFile being analysed.")
    table = param.Parameter(None, doc="The Table read from it.")
    study = param.Parameter(None, doc="The Study: outcome, features and rows.")
    result = param.Parameter(None, doc="The Result, as soon as its coefficients are known.")
    refined = param.Parameter(None, doc="The same Result, once its slower intervals are in too.")
    refining = param.Boolean(False, doc="Whether those intervals are on their way.")
    problem = param.Parameter(None, doc="The Refusal that stands where a result would.")
    rejected = param.Parameter(None, doc="The latest Rejected file.")
    validation = param.Parameter(None, doc="The result's Validation.")
    model = param.Parameter(None, doc="The SavedModel: of the result, a model file or a link.")

    def __init__(self, page: Page, runner: Runner) -> None:
        super().__init__()
        self.page, self.runner = page, runner
        self.settings = Settings()
        self._recipe: Settings | None = None  # a link's settings, until they have found a file
        self._last: tuple[Result, Result | None] | None = None  # what a refusal goes back to
        self._fitted_links: set[str] = set()
        self._placing = False
        self.settings.param.watch(self._on_change, _REFITTING)

    @property
    def planned(self) -> bool:
        """Whether the table and the settings have led to a study, or to a reason for none."""
        return self.table is not None and (self.study or self.problem) is not None

    @property
    def latest(self) -> Result | None:
        """The result, with its slower intervals if they are in."""
        latest: Result | None = self.refined or self.result
        return latest

    def open(self, file: ChosenFile | None, settings: Settings) -> None:
        """Follow a link. With no file, its settings wait for the next one."""
        self.runner.cancel(_READ)
        if self.table is not None and file == self.file:
            self.settings.param.update(**settings.values())
        else:
            self._adopt(file, None, settings)
            self.fit()
        # Back leads to links that were made here, and those are no recipe for another file.
        returning = file is not None and _essence(settings) in self._fitted_links
        bound = returning or settings.data or settings.table or settings.model
        self._recipe = None if bound else settings

    def choose(self, file: ChosenFile) -> None:
        """Read a file. The model on screen stays until the file has proved usable."""
        self.runner.start(_READ, self._try(file))

    def open_rejected(self) -> None:
        """Give up the model on screen for the rejected file, whose settings can then be mended."""
        if self.rejected:
            self._adopt(self.rejected.file, None, self._bare())
            self.fit()

    def start_afresh(self) -> None:
        """Forget every setting but what says which file this is."""
        self._recipe = None
        self._place(self._bare("data", "table"))
        self.fit()

    def apply(self, piece: str) -> None:
        """Apply a remedy's link."""
        self.settings.param.update(**self.settings.changes_in(piece))

    def fit(self, study: Study | None = None, new_layout: bool = False) -> None:
        for key in (_FIT, _REFINE):
            self.runner.cancel(key)
        stale = dict.fromkeys(["result", "refined", "validation", "problem", "rejected"])
        self._set(study=study, refining=False, **stale)
        if self.file is not None:
            self.runner.start(_FIT, self._fitting(study, new_layout), stopped=self._stopped)

    def refine(self) -> None:
        """Work out the intervals that are too slow to wait for."""
        self.refining = True
        self.runner.start(
            _REFINE, refine(self.result), self._refined, lambda _: self._refined(None)
        )

    def _on_change(self, *events: Any) -> None:
        if not self._placing:
            self._recipe = None
            self.fit(new_layout=all(event.name in FILE_KEYS for event in events))

    def _try(self, file: ChosenFile) -> Work[None]:
        settings = self._recipe or self._bare()
        table = yield from reading(file.content, settings)
        if not self._recipe and self.table and set(self.table.names) <= set(table.names):
            # Next month's file gets this month's model.
            blank = Settings().values()
            own = {name: blank[name] for name in ("data", "table", *FILE_KEYS)}
            settings = self.settings.replace(**own)
            table = yield from rereading(table, settings)
        study = None
        try:
            study = yield from plan_study(table, settings)
        except Refusal as refusal:
            if self._last and not is_question(refusal):
                self.rejected = Rejected(file, str(refusal))
                raise
        if study is not None:
            self._recipe = None
        self._adopt(file, table, settings)
        self.fit(study)

    def _fitting(self, study: Study | None, new_layout: bool) -> Work[None]:
        try:
            study = study or (yield from self._planning(new_layout))
        except Refusal as refusal:
            if not is_question(refusal):
                raise
            self._last, self.problem = None, refusal
            return
        self._set(study=study)
        self._show((yield from fit_study(study)), None)

    def _planning(self, new_layout: bool) -> Work[Study]:
        settings, before = self.settings.replace(), self.table
        if before is None:
            self.table = yield from reading(self.file.content, settings)
        else:
            self._set(table=(yield from rereading(before, settings)))
        if not (new_layout and before and before.names != self.table.names):
            return (yield from plan_study(self.table, settings))
        # Another sheet or header has other columns, which the old settings may not suit.
        self._last = None
        try:
            return (yield from plan_study(self.table, settings))
        except Refusal:
            self._place(self._bare("data", "table", *FILE_KEYS))
            return (yield from plan_study(self.table, self.settings.replace()))

    def _show(self, result: Result, refined: Result | None) -> None:
        refined = refined if result.pending else result
        study = result.study
        self._set(
            table=study.table, study=study, result=result, refined=refined, refining=not refined
        )
        self._last = result, refined
        self._fitted_links.add(_essence(study.settings))
        if refined is None:
            self.refine()

    def _refined(self, refined: Result | None) -> None:
        self._last = self.result, refined
        self._set(refined=refined, refining=False)

    def _stopped(self, refusal: Refusal | None) -> None:
        if self.table is None:
            self._adopt(None, None, self._bare())
            return
        if self._last is None:
            problem = refusal or Cancelled("Cancelled before there was a result.")
            self._set(result=None, refined=None, problem=problem)
            return
        kept = {name: getattr(self.settings, name) for name in _AFTER_THE_FIT}
        self._place(self._last[0].study.settings.replace(**kept))
        self._show(*self._last)
        self.page.announce(_KEPT_FOR_NEXT if self._recipe else _UNDONE)

    def _adopt(self, file: ChosenFile | None, table: Table | None, settings: Settings) -> None:
        self._last = None
        self._place(settings)
        self._set(file=file, table=table, study=None, result=None, refined=None, problem=None)

    def _set(self, **values: object) -> None:
        """param takes any object set again for a change, and would have it all redrawn."""
        self.param.update(**{k: new for k, new in values.items() if getattr(self, k) is not new})

    def _place(self, settings: Settings) -> None:
        """Put these settings on screen, without the fit that a visitor's change would start."""
        self._placing = True
        try:
            self.settings.param.update(**settings.values())
        finally:
            self._placing = False

    def _bare(self, *kept: str) -> Settings:
        return Settings(**{name: getattr(self.settings, name) for name in ("hide", *kept)})


def _essence(settings: Settings) -> str:
    """The link of just what decides the fit."""
    values = settings.values()
    return Settings(**{name: values[name] for name in _REFITTING}).to_link()


def is_question(problem: Refusal | None) -> bool:
    """Whether all that is lacking is the visitor's choice of outcome."""
    return isinstance(problem, TargetNeeded) and bool(problem.candidates)
