"""One moment on screen: its settings, and the table, study and result that follow from them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import param

from lrweb.analysis.inference.fit import fit_study, refine
from lrweb.analysis.inference.result import Result
from lrweb.analysis.study.conflicts import allowed
from lrweb.analysis.study.study import Study
from lrweb.app.classify.history.arrival import Arrival
from lrweb.app.classify.history.moment import BESIDE_A_FILE, Moment
from lrweb.app.classify.history.planning import laying_out, planning, usable
from lrweb.app.classify.history.steps import Unfit, alike, prepared_for, preparing
from lrweb.app.page import Page
from lrweb.app.runner import Runner
from lrweb.core.work import Work, finish
from lrweb.data.io.reading import rereading
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.table import Table
from lrweb.notices import Refusal
from lrweb.report.further.base import Findings, Further
from lrweb.settings.classify import Settings
from lrweb.wording import paragraph, say

_CHOSEN = ("file", "loaded", *BESIDE_A_FILE)
_FIT, _REFINE = "classify.fit", "classify.refine"


class Cancelled(Refusal):
    """The visitor stopped a fit, and there was no earlier model to go back to."""


class Present(param.Parameterized):
    """What the panels watch. Whatever no longer holds becomes None."""

    file = param.Parameter(None, doc="The ChosenFile being analysed.")
    table = param.Parameter(None, doc="The Table read from it.")
    prepared = param.Parameter(None, doc="That table, Prepared by the steps that can be taken.")
    study = param.Parameter(None, doc="The Study: outcome, features and rows.")
    result = param.Parameter(None, doc="The Result, as soon as its coefficients are known.")
    refined = param.Parameter(None, doc="The same Result, once its slower intervals are in too.")
    refining = param.Boolean(False, doc="Whether those intervals are on their way.")
    problem = param.Parameter(None, doc="The Refusal or Unanswered that stands for a result.")
    offered = param.Parameter(None, doc="The Arrival of a file that has not replaced this one.")
    pin = param.Parameter(None, doc="The Moment to compare with.")
    test_file = param.Parameter(None, doc="The Attached file to judge the model on.")
    predict_file = param.Parameter(None, doc="The Attached file to predict.")
    validation = param.Parameter(None, doc="The result's Validation.")
    unscored = param.Parameter(None, doc="The Refusal or Unanswered that stands for a Validation.")
    loaded = param.Parameter(None, doc="The SavedModel of a model file or a link.")
    model_problem = param.String("", doc="Why the address's model cannot be used.")
    model = param.Parameter(None, doc="The SavedModel to predict with: loaded, or the result's.")

    def __init__(self, page: Page, runner: Runner) -> None:
        super().__init__()
        self.page, self.runner = page, runner
        self.settings = Settings()
        self.now = Moment(Settings())
        self.unfit = Unfit()  # the steps that cannot be taken, each with its reason
        # The further analyses that have been on show, which the report therefore holds.
        self.opened: dict[Further, Callable[[], Work[Findings]]] = {}

    @property
    def planned(self) -> bool:
        """Whether the table and the settings have led to a study, or to a reason for none."""
        return self.prepared is not None and (self.study or self.problem) is not None

    @property
    def latest(self) -> Result | None:
        """The result, with its slower intervals if they are in."""
        latest: Result | None = self.refined or self.result
        return latest

    def allows(self, name: str, value: object) -> bool:
        """Whether a setting could take this value beside the others."""
        return allowed(name, value, self.settings, self.study.family if self.study else None)

    def follow(self, draw: Callable[[], object], *names: str) -> None:
        """Call `draw` now, and whenever one of these changes, here or in the settings."""
        for source in (self, self.settings):
            if own := [name for name in names if (name in self.param) == (source is self)]:
                source.param.watch(lambda *_: draw(), own)
        draw()

    def follow_later(self, draw: Callable[[], object], *names: str) -> None:
        """As `follow`, for what is drawn from a result: it lets the coefficients leave first."""
        key = f"classify.draw.{id(draw)}"

        def drawing() -> Work[None]:
            draw()
            yield from ()

        def queue() -> None:
            if self.result is not None:
                self.runner.start(key, drawing(), stopped=lambda _: draw(), urgent=True)

        self.follow(queue, *names)

    def moments(self) -> Iterator[Moment]:
        """Those whose settings another layout of the file may take up again."""
        yield self.now

    def fit(self, study: Study | None = None) -> None:
        self._set(study=study, problem=None, **self._preparation_of(study))
        work = self._fitting(study)
        self.runner.start(_FIT, work, self._fitted, self._stopped, explains=True, derived=True)

    def refine(self) -> None:
        """Work out the intervals that are too slow to wait for."""
        self.refining = True
        work, stopped = refine(self.result), lambda _: self._set(refining=False)
        self.runner.start(_REFINE, work, self._refined, stopped, derived=True)

    def _show(self, moment: Moment, arrival: Arrival | None = None) -> None:
        before = self.now
        same_fit = moment.same_fit(before) and not isinstance(self.problem, Cancelled)
        if same_fit:
            found = {name: getattr(before, name) for name in ("columns", "sheet", "result")}
            moment = replace(moment, **found)
        self._place(moment)
        chosen = {name: getattr(moment, name) for name in _CHOSEN}
        chosen["model_problem"] = str(moment.model_problem)
        if same_fit:
            self._set(offered=None, **chosen)
            return
        for key in (_FIT, _REFINE):
            self.runner.cancel(key)
        table = arrival.table if arrival else self.table if moment.file == before.file else None
        stale = ["study", "result", "refined", "validation", "problem", "offered"]
        stale += ["prepared"] * (moment.file != before.file)
        self._set(table=table, refining=False, **dict.fromkeys(stale), **chosen)
        if moment.result is not None:
            self._fitted(moment.result)
        elif arrival and arrival.problem:
            self._halt(arrival.problem)
        elif moment.file is not None:
            self.fit(arrival.study if arrival else None)

    def _place(self, moment: Moment) -> None:
        self.now = moment
        shown, wanted = self.settings.values(), moment.settings.values()
        if wanted != shown:
            self.settings.param.update(**wanted)

    def _fitting(self, study: Study | None) -> Work[Result]:
        if study is None:
            try:
                table, settings = yield from laying_out(self.now, self.table, self.moments())
            except Refusal:
                self._set(table=None, prepared=None)
                raise
            yield from self._read(table, settings)
            self._set(table=(yield from rereading(table, self.now.settings)))
            study = yield from planning(self.table, self.now.settings)
            self._set(study=study, **self._preparation_of(study))
        return (yield from fit_study(study))

    def _read(self, table: Table, settings: Settings) -> Work[None]:
        if not self.now.columns:
            # The settings are a link's, which opens with what is valid in it.
            settings, unused = yield from usable(table, settings)
            if unused:
                self.page.alert(paragraph(*unused))
        # Otherwise a threshold that was moved during the reading would jump back.
        if not Moment(settings, self.file).same_fit(self.now):
            self.now = replace(self.now, settings=settings)
        self._place(replace(self.now, columns=table.names, sheet=table.layout.sheet))
        self._set(table=table)

    def _fitted(self, result: Result) -> None:
        self._place(replace(self.now, result=result))
        study, refined = result.study, None if result.pending else result
        found = self._preparation_of(study)
        self._set(study=study, result=result, refined=refined, refining=not refined, **found)
        if refined is None:
            self.refine()

    def _refined(self, refined: Result) -> None:
        self._place(replace(self.now, result=refined))
        self._set(refined=refined, refining=False)

    def _stopped(self, refusal: Refusal | None) -> None:
        self._halt(refusal or Cancelled(say("Cancelled before there was a result.")))

    def _halt(self, problem: Refusal) -> None:
        found, self.unfit = {}, Unfit()
        if self.table is not None:
            # It may be the preparation that was too slow to wait for.
            settings = Settings() if isinstance(problem, Cancelled) else self.now.settings
            prepared, self.unfit = finish(preparing(self.table, settings))
            found["prepared"] = self._unless_shown(prepared)
        self._set(problem=problem, **found)
        self.page.reveal("problem")

    def _preparation_of(self, study: Study | None) -> dict[str, object]:
        if study is None:
            return {}
        self.unfit = Unfit()
        return {"table": study.source, "prepared": self._unless_shown(prepared_for(study))}

    def _unless_shown(self, new: Prepared) -> Prepared:
        """The one on screen if it is the same, so that what was drawn from it stays."""
        return self.prepared if alike(self.prepared, new) else new

    def _set(self, **values: object) -> None:
        """param takes any object set again for a change, and would have it all redrawn."""
        self.param.update(**{k: new for k, new in values.items() if getattr(self, k) is not new})
