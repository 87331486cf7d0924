"""A further analysis in the page. It is worked out only while it is on show."""

from collections.abc import Hashable
from typing import Any

from lrweb.analysis.inference.result import Result
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.panel import REMEDY
from lrweb.app.kit.elements import field, fields, hint, interrupted, notice_list, select
from lrweb.app.kit.figures import Figure
from lrweb.app.kit.folds import Disclosure, TabBar
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.kit.tables import Tables
from lrweb.app.page import Action
from lrweb.core.work import Work
from lrweb.link import write_pairs
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.report.further.base import Findings, Further, Subject
from lrweb.wording import say


class FindingsView(Part):
    """Call `reveal` when its fold or tab opens and closes."""

    def __init__(self, state: State, analysis: Further) -> None:
        self.state, self.analysis = state, analysis
        self._job, self._pick = f"classify.{analysis.key}", f"{analysis.key}.choose"
        self._shown = False
        self._chosen: dict[str, str] = {}
        self._result: Result | None = None
        self._drawn = False
        self._remembered: dict[Hashable, Any] = {}
        self._tables = Tables(state.page, analysis.key)
        self._menus, self._controls = Html(), Html()
        self._figures: dict[str, Figure[Any]] = {}
        self.layout = box(self._tables, self._menus, self._controls)
        state.page.on_action(self._job, lambda _: self.redraw())
        state.page.on_action(self._pick, self._choose)
        state.page.keep(self._pick, self, "_chosen", then=self.redraw)
        state.param.watch(lambda _: self._shown or state.opened.pop(analysis, None), "file")
        state.follow(self._follow, "result", "refined")
        state.follow(self.redraw, *analysis.follows)

    def reveal(self, shown: bool) -> None:
        self._shown = shown
        if shown:
            self.state.opened[self.analysis] = self._finding
        self._follow()

    def subject(self, result: Result) -> Work[Subject]:
        yield from ()
        state, link = self.state, write_pairs(self._chosen.items())
        return Subject(
            result, state.settings, state.validation, None, link, False, self._remembered
        )

    def controls(self, subject: Subject, findings: Findings) -> Content:
        """What only the page has, beneath the findings."""
        return None

    def way_out(self) -> Content:
        """Beneath a refusal that working it out again would only repeat."""
        return None

    def redraw(self) -> None:
        self._drawn = False
        self._follow()

    def _finding(self) -> Work[Findings]:
        assert self._result is not None
        return (yield from self.analysis.findings((yield from self.subject(self._result))))

    def _follow(self) -> None:
        state, analysis = self.state, self.analysis
        result = state.latest if analysis.uses_intervals else state.result
        if result is not self._result:
            self._result, self._drawn, self._remembered = result, False, {}
        if self._drawn:
            return
        state.runner.cancel(self._job)
        if result is None or not self._shown or not analysis.applies_to(result):
            return
        if self._tables.layout.object or self._figures:
            self.layout.css_classes = ["stack", "waiting"]
        else:
            self._tables.write((), hint(say("Working it out…")))
        if state.validation is not None or "validation" not in analysis.follows:
            self._drawn = True
            state.runner.start(
                self._job, self._showing(result), None, self._stopped, explains=True, derived=True
            )

    def _showing(self, result: Result) -> Work[None]:
        subject = yield from self.subject(result)
        findings = yield from self.analysis.findings(subject)
        self._show(findings, self.controls(subject, findings))

    def _show(self, findings: Findings, controls: Content, instead: Content = None) -> None:
        self.layout.css_classes = ["stack"]
        self._tables.write(findings.tables, instead or _words(findings))
        menus = [
            field(each.label, select(each.options, each.chosen, self._pick, each.name))
            for each in findings.choices
        ]
        self._menus.write(fields(menus) if menus else None)
        for each in findings.figures:
            if each.name not in self._figures:
                key = f"{self.analysis.key}.{each.name}"
                self._figures[each.name] = Figure(self.state.page, key, each.title, each.make())
                self.layout.insert(len(self._figures) + 1, self._figures[each.name])
            each.draw(self._figures[each.name].plot)
            self._figures[each.name].describe()
        for name, figure in self._figures.items():
            figure.layout.visible = any(each.name == name for each in findings.figures)
        self._controls.write(controls)

    def _choose(self, action: Action) -> None:
        self._chosen[action.key] = action.value
        self.redraw()

    def _stopped(self, refusal: Refusal | None) -> None:
        text, way_out = str(refusal or say("Cancelled.")), self.way_out() if refusal else None
        again = interrupted(text, say("Work it out"), self._job)
        self._show(Findings(), way_out, tag("p", text) if way_out else again)


def _words(findings: Findings) -> Content:
    code = [tag("pre", "\n".join(findings.code))] if findings.code else []
    notices = [notice_list(findings.notices, REMEDY)] if findings.notices else []
    return [*code, *(tag("p", x) for x in findings.words), *map(hint, findings.hints), *notices]


class OnDemand(Disclosure):
    """One fold, named after the first analysis that applies. Any others are tabs within it."""

    def __init__(self, state: State, *analyses: Further | FindingsView) -> None:
        views = [FindingsView(state, x) if isinstance(x, Further) else x for x in analyses]
        self._state, self._views = state, {view.analysis.key: view for view in views}
        key = views[0].analysis.key
        self._tabs = TabBar(state.page, key, self._arrange)
        content = box(self._tabs, *views)
        super().__init__(state.page, key, "", lambda: content)
        self.param.watch(lambda _: self._arrange(), "opened")
        state.follow_later(self._arrange, "result")

    def _arrange(self) -> None:
        if (result := self._state.result) is None:
            return
        offered = {k: x.analysis for k, x in self._views.items() if x.analysis.applies_to(result)}
        active = self._tabs.offer({key: each.title for key, each in offered.items()})
        self.layout.visible = bool(offered)
        if first := next(iter(offered.values()), None):
            self.param.update(title=say(first.title), summary=first.summary_for(result))
        for key, view in self._views.items():
            view.layout.visible = key == active
            view.reveal(self.opened and key == active)
