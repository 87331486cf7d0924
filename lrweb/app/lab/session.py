"""Keeps results in step with the settings, and tells the parts of a board what to show.

A change is drawn twice: as a draft at once, and in full when the controls have come to rest.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.race import Current, current
from lrweb.app.page import Action, Page
from lrweb.app.runner import Runner
from lrweb.core.work import Work, finish
from lrweb.notices import Refusal
from lrweb.plots.charts.chart import Chart
from lrweb.settings.lab import LabSettings
from lrweb.wording import say

_REST_SECONDS = 0.15
# A draft this young may finish first. Otherwise a steady drag would show none at all.
_PATIENCE_SECONDS = 0.4


@dataclass(frozen=True)
class Frame:
    """All that is on screen at one moment."""

    experiment: Experiment
    now: Current
    results: dict[str, Any]
    final: bool


class Session:
    def __init__(self, settings: LabSettings, page: Page, runner: Runner, prefix: str) -> None:
        self.settings, self.page, self.runner, self.prefix = settings, page, runner, prefix
        self.charts: dict[str, Chart[Any]] = {}
        """Only these are computed."""
        self.frame: Frame | None = None
        self.problem = ""
        """Why there is no frame for these settings, if there is none."""
        self.tool = "move"
        self.typing = False
        """Whether the rule is as the visitor typed it, rather than a link's, a menu's or Undo's."""
        self._listeners: list[Callable[[], object]] = []
        self._memory = Experiment(settings)
        self._job = f"{prefix}.draw"
        self._drafting_since: float | None = None
        self._outdated = self._gliding = self._at_rest = False
        settings.param.watch(self.refresh, list(settings.fields()))
        page.keep(f"{prefix}.tool", self, "tool")

    def experiment(self, **changes: Any) -> Experiment:
        """The settings as they stand, with all that has been computed so far."""
        values = self.settings.values() | {"own_data": self.page.own_data}
        return self._memory.then(**(values | changes))

    def listen(self, listener: Callable[[], object]) -> None:
        """Call it now, and whenever there is a new frame or problem."""
        self._listeners.append(listener)
        listener()

    def action(self, name: str, handler: Callable[[Action], None]) -> str:
        """Take an action of HTML controls, and return the name that they must give it."""
        self.page.on_action(f"{self.prefix}.{name}", handler)
        return f"{self.prefix}.{name}"

    def refresh(self, *_: object) -> None:
        if self._gliding:
            return
        since = self._drafting_since
        self._outdated = since is not None and time.perf_counter() - since < _PATIENCE_SECONDS
        if not self._outdated:
            self._drafting_since = None
            self._start(self._draft(), self._drafted)

    def arrive(self) -> None:
        """Refresh after a jump, such as a link's. No control is moving, so none is waited for."""
        self._at_rest, self.typing = True, False
        self.refresh()

    def glide(self, step: float) -> bool:
        """Show a moment of the runs at once, unless they are still being computed."""
        if self.runner.running(self._job):
            return False
        self._gliding = True
        try:
            self.settings.step = int(step)
        finally:
            self._gliding = False
        self._show(finish(self._compute(self.experiment(step=step, draft=True), final=False)))
        return True

    def _start(self, work: Work[Frame], done: Callable[[Frame], None], delay: float = 0.0) -> None:
        self.runner.start(
            self._job, work, done, self._stopped, delay=delay, explains=True, derived=True
        )

    def _draft(self) -> Work[Frame]:
        self._drafting_since = time.perf_counter()
        return (yield from self._compute(self.experiment(draft=True), final=False))

    def _compute(self, experiment: Experiment, final: bool) -> Work[Frame]:
        now, results = (yield from current(experiment)), {}
        for name, chart in list(self.charts.items()):
            results[name] = yield from chart.result(experiment)
        return Frame(experiment, now, results, final)

    def _drafted(self, frame: Frame) -> None:
        self._drafting_since = None
        self._show(frame)
        if self._outdated:
            # The next draft begins in the next turn, which brings the newest values.
            self.runner.end_slice()
            self.refresh()
        else:
            work = self._compute(self.experiment(), final=True)
            self._start(work, self._show, delay=0.0 if self._at_rest else _REST_SECONDS)
            self._at_rest = False

    def _stopped(self, refusal: Refusal | None) -> None:
        self._drafting_since = None
        if refusal and self._outdated:
            self.refresh()
        else:
            self._show(None, str(refusal or say("Stopped. Change any setting to go on.")))

    def _show(self, frame: Frame | None, problem: str = "") -> None:
        self.frame, self.problem = frame, problem
        for listener in self._listeners:
            listener()
