"""The fold for one case, whose other tabs give the model to be worked out by hand."""

from lrweb.analysis.saved.model import SavedModel
from lrweb.app.classify.history.state import State
from lrweb.app.classify.predict.case import CaseForm
from lrweb.app.classify.results.on_demand import FindingsView
from lrweb.app.kit.elements import button, buttons
from lrweb.app.kit.folds import Disclosure, TabBar
from lrweb.app.kit.panes import box
from lrweb.core.work import Work
from lrweb.link import write_pairs
from lrweb.markup import Content
from lrweb.report.further.base import Findings, Subject
from lrweb.report.further.by_hand.analyses import BY_HAND, ModelSubject, OfModel
from lrweb.translation import N_
from lrweb.wording import say

_CASE, _COPY = "case", "classify.copy-equation"


class ModelView(FindingsView):
    """It shows a loaded model too, which has no result."""

    analysis: OfModel

    def __init__(self, state: State, analysis: OfModel) -> None:
        self.code = ""
        super().__init__(state, analysis)
        self._tables.layout.css_classes = [f"by-hand-{analysis.key}"]
        # The tables can be long, so what acts on them comes first.
        self.layout.objects = [self._menus, self._controls, self._tables]
        state.param.watch(lambda _: self.redraw(), "loaded")

    def controls(self, subject: Subject | ModelSubject, findings: Findings) -> Content:
        self.code = "\n".join(findings.code)
        return buttons(button(say("Copy equation"), _COPY, kind="small")) if self.code else None

    def _follow(self) -> None:
        super()._follow()
        model = self.state.loaded
        if model and self._shown and not self._drawn:
            self._drawn, work = True, self._showing_loaded(model)
            self.state.runner.start(
                self._job, work, None, self._stopped, explains=True, derived=True
            )

    def _showing_loaded(self, model: SavedModel) -> Work[None]:
        subject = ModelSubject(model, link=write_pairs(self._chosen.items()), strict=False)
        findings = yield from self.analysis.of_model(subject)
        self._show(findings, self.controls(subject, findings))


class CaseFold(Disclosure):
    def __init__(self, state: State) -> None:
        super().__init__(state.page, "classify.case", say("Try one case"), self._content)
        self.summary = say("Or its equation, nomogram and points")
        self._state = state
        self._tabs, self._form = TabBar(state.page, "by-hand", self._arrange), box()
        self._views: dict[str, ModelView] = {}
        self._whole = box(self._tabs, self._form)
        state.page.on_action(_COPY, lambda _: state.page.copy(self._views["equation"].code))
        self.param.watch(lambda _: self._arrange(), "opened")
        state.follow(self._arrange, "model")

    def _content(self) -> object:
        self._form.append(CaseForm(self._state))
        return self._whole

    def _arrange(self) -> None:
        if (model := self._state.model) is None or not (self.opened or self._views):
            return
        offered = {each.key: each for each in BY_HAND if each.suits(model.pipeline.family)}
        active = self._tabs.offer({_CASE: N_("One case")} | {k: x.tab for k, x in offered.items()})
        self._form.visible = active == _CASE
        if active in offered and active not in self._views:
            self._views[active] = ModelView(self._state, offered[active])
            self._whole.append(self._views[active])
        for key, view in self._views.items():
            view.layout.visible = key == active
            view.reveal(self.opened and key == active)
