"""A further analysis in the page. It is worked out only while it is on show."""

from collections.abc import Hashable
from typing import Any

from lrweb.analysis.inference.result import Result
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.panel import REMEDY
from lrweb.app.kit.elements import field, hint, interrupted, notice_list, select, toggle
from lrweb.app.kit.figures import Figure
from lrweb.app.kit.folds import Disclosure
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
    """Set `shown` when its fold or tab opens and closes."""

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

    @property
    def shown(self) -> bool:
        return self._shown

    @shown.setter
    def shown(self, shown: bool) -> None:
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
            state.runner.start(self._job, self._showing(result), None, self._stopped, explains=True)

    def _showing(self, result: Result) -> Work[None]:
        subject = yield from self.subject(result)
        findings = yield from self.analysis.findings(subject)
        self._show(findings, self._words(findings), self.controls(subject, findings))

    def _words(self, findings: Findings) -> Content:
        return [
            *([tag("pre", "\n".join(findings.code))] if findings.code else []),
            *(tag("p", each) for each in findings.words),
            *map(hint, findings.hints),
            *([notice_list(findings.notices, REMEDY)] if findings.notices else []),
        ]

    def _show(self, findings: Findings, words: Content, controls: Content = None) -> None:
        self.layout.css_classes = ["stack"]
        self._tables.write(findings.tables, words)
        menus = [
            field(each.label, select(each.options, each.chosen, self._pick, each.name))
            for each in findings.choices
        ]
        self._menus.write(tag("div", menus, class_="fields") if menus else None)
        for each in findings.figures:
            if each.name not in self._figures:
                self._figures[each.name] = Figure(each.title, each.make())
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
        self._show(Findings(), tag("p", text) if way_out else again, way_out)


class OnDemand(Part):
    """One fold, named after the first analysis that applies. Any others are tabs within it."""

    def __init__(self, state: State, *analyses: Further | FindingsView) -> None:
        views = [FindingsView(state, x) if isinstance(x, Further) else x for x in analyses]
        self._state, self._views = state, {view.analysis.key: view for view in views}
        self._active, self._tabs = views[0].analysis.key, Html()
        self._action = f"tabs.{self._active}"
        content = box(self._tabs, *views)
        self.fold = Disclosure(state.page, self._active, "", lambda: content)
        self.layout = self.fold.layout
        state.page.on_action(self._action, self._switch)
        state.page.keep(self._action, self, "_active", then=self._arrange)
        self.fold.param.watch(lambda _: self._arrange(), "opened")
        state.follow_later(self._arrange, "result")

    def _switch(self, action: Action) -> None:
        self._active = action.key
        self._arrange()

    def _arrange(self) -> None:
        if (result := self._state.result) is None:
            return
        offered = {k: x.analysis for k, x in self._views.items() if x.analysis.applies_to(result)}
        active = self._active if self._active in offered else next(iter(offered), None)
        self.layout.visible = bool(offered)
        if first := next(iter(offered.values()), None):
            self.fold.param.update(title=say(first.title), summary=first.summary_for(result))
        tabs = [
            toggle(say(x.title), self._action, k, k == active, "tab") for k, x in offered.items()
        ]
        self._tabs.write(tag("div", tabs, class_="tab-titles") if len(tabs) > 1 else None)
        for key, view in self._views.items():
            view.layout.visible = key == active
            view.shown = self.fold.opened and key == active
