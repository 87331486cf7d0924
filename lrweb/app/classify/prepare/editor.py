"""The draft of one step. It is checked and previewed, and changes nothing until it is applied."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from lrweb.app.classify.history.planning import planning
from lrweb.app.classify.history.state import State
from lrweb.app.classify.history.steps import alike, awaits_answer, find_step, steps_in, with_steps
from lrweb.app.classify.prepare.changes import Settled, settling
from lrweb.app.classify.prepare.forms.base import ExpressionForm, StepForm
from lrweb.app.classify.prepare.forms.conditions import RuleForm
from lrweb.app.classify.prepare.preview import fault, first_rows, step_result, syntax
from lrweb.app.kit.elements import AS_TYPED, button, buttons, callout, field, flow, hint, text_area
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.page import Action
from lrweb.core.work import Work
from lrweb.markup import Content, tag
from lrweb.notices import Refusal, Unanswered
from lrweb.settings.classify import Settings
from lrweb.wording import paragraph, say

_JOB = "classify.draft"


class Editor(Part):
    """Leaving a field starts a check, just as a click begins. So the buttons have a pane of their
    own, which stays as it is, and all that can change its height stands below them.
    """

    scope = StepForm.scope

    def __init__(self, state: State) -> None:
        self._state, scope = state, self.scope
        self.form: StepForm | None = None
        self._awaited = False  # whether a button asked for the verdict, which may be off screen
        self._menus, self._verdict, self._syntax = Html(), Html(), Html()
        self._text = Html(classes="draft-text")
        actions = buttons(
            button(say("Apply"), f"{scope}.apply", kind="primary"),
            button(say("Preview"), f"{scope}.check"),
            button(
                say("Cancel"), f"{scope}.cancel", "", "quiet", aria_label=say("Cancel this step")
            ),
        )
        panes = self._menus, self._text, Html(actions), self._verdict, self._syntax
        self.layout = box(*panes, classes="stack draft")
        self.layout.visible = False
        for name, handler in (("menu", self._choose), ("entry", self._enter), ("text", self._type)):
            state.page.on_action(f"{scope}.{name}", partial(self._change, handler))
        state.page.on_action(f"{scope}.check", lambda _: self._press(self._previewing))
        state.page.on_action(f"{scope}.apply", lambda _: self._press(self._applying))
        state.page.on_action(f"{scope}.cancel", lambda _: self.show(None))
        state.param.watch(lambda _: self.show(None), "prepared")
        state.page.keep(f"{scope}.draft", self, "form", then=self._resume)

    def show(self, form: StepForm | None) -> None:
        self._state.runner.cancel(_JOB)
        self.form, self.layout.visible = form, form is not None
        self._awaited = False
        self._verdict.write()
        if form:
            self._state.page.announce("")  # A remark on the last step would cover this one's.
            self._syntax.write(syntax() if isinstance(form, ExpressionForm) else None)
            self._draw_menus(form)
            self._draw_text(form)
            self._start(self._previewing)
            self._state.page.reveal(f"{self.scope}-draft")

    def _resume(self) -> None:
        """A draft that was begun on another table is of no use any more."""
        form = self.form
        self.show(form if form and alike(self._state.prepared, form.prepared) else None)

    def _change(self, handler: Callable[[StepForm, Action], None], action: Action) -> None:
        # A change can be on its way while the form closes.
        if self.form:
            self._awaited = False
            handler(self.form, action)
            self._start(self._previewing)

    def _choose(self, form: StepForm, action: Action) -> None:
        form.typed = None
        form.set(action.key, action.value)
        self._draw_menus(form)
        self._draw_text(form)

    def _enter(self, form: StepForm, action: Action) -> None:
        form.set(action.key, action.value)
        if action.key != "name":
            form.typed = None
            self._draw_text(form)

    def _type(self, form: StepForm, action: Action) -> None:
        form.typed = action.value.strip()

    def _draw_menus(self, form: StepForm) -> None:
        title = tag("h3", say(form.title), class_="eyebrow")
        self._menus.rewrite(flow(title, form.menus(), data_place=f"{self.scope}-draft"))

    def _draw_text(self, form: StepForm) -> None:
        if form.text_label is None:
            self._text.write()
            return
        area = text_area(form.text, f"{self.scope}.text", rows=2, **AS_TYPED)
        help = say("The menus write this. You can edit it; using them again writes it anew.")
        self._text.rewrite(field(say(form.text_label), area, help))

    def _press(self, work: Callable[[StepForm], Work[None]]) -> None:
        self._awaited = True
        self._start(work)

    def _report(self, verdict: Content) -> None:
        self._verdict.write(flow(verdict, data_place=f"{self.scope}-verdict") if verdict else None)
        if self._awaited:
            self._state.page.reveal(f"{self.scope}-verdict")

    def _start(self, work: Callable[[StepForm], Work[None]]) -> None:
        if self.form:
            runner = self._state.runner
            runner.start(_JOB, work(self.form), stopped=self._refuse, urgent=True, explains=True)

    def _refuse(self, refusal: Refusal | None) -> None:
        reason = flow(fault(refusal), role="alert") if refusal else None
        self._report(reason and callout(reason, tone="problem"))

    def _previewing(self, form: StepForm) -> Work[None]:
        if form.value():
            self._report(flow((yield from self._preview(form)), role="status"))
        else:
            self._verdict.write()

    def _applying(self, form: StepForm) -> Work[None]:
        began = self._state.now
        if not form.value():
            raise Refusal(say("There is nothing to apply yet. Fill in the form first."))
        apply = yield from self._trying(form)
        if self._state.now.same_choices(began):
            self.show(None)
            apply()

    def _trying(self, form: StepForm) -> Work[Callable[[], None]]:
        """Gives what applies the step. One that left no model would be undone, its draft lost."""
        state, settled = self._state, (yield from self._checking(form))
        if state.at_stake:
            with suppress(Unanswered):
                yield from planning(settled.prepared.source, settled.settings)
        return partial(settled.apply, state, say("The step is applied."))

    def _checking(self, form: StepForm) -> Work[Settled]:
        state, key = self._state, form.key
        settled = yield from settling(state.prepared, state.now.settings, self._asked(form), key)
        if key in settled.unfit:
            raise settled.unfit[key]
        if broken := [each for each in settled.unfit if each not in state.unfit]:
            raise Refusal(paragraph(say("It would break another step."), settled.unfit[broken[0]]))
        return settled

    def _asked(self, form: StepForm) -> Settings:
        state, key = self._state, form.key
        settings, steps = state.now.settings, steps_in(state.now.settings)
        twin = find_step(key.role, key.name, steps)
        if twin not in (None, form.edited) and key.name and isinstance(form, ExpressionForm):
            raise Refusal(say("A step makes {name:q} already. Choose another name.", name=key.name))
        place = form.edited or twin or key
        steps[place] = form.value()
        renamed = {key if x == place else x: v for x, v in steps.items() if x == place or x != twin}
        settings = form.further(with_steps(settings, renamed))
        is_new = key.role == "column" and not (form.edited or state.table.find(key.name))
        if is_new and settings.feature and not isinstance(form, RuleForm):
            settings.feature = [*settings.feature, key.name]
        return settings

    def _preview(self, form: StepForm) -> Work[Content]:
        settled = yield from self._checking(form)
        key, prepared = form.key, settled.prepared
        if awaits_answer(key, prepared):
            return hint(say("A question about the cells comes first. Apply the step to see it."))
        result = step_result(key, settled.settings, prepared)
        is_outcome = settled.settings.target == key.name != self._state.settings.target
        outcome = say("It becomes the outcome.") if is_outcome and key.role == "column" else None
        old = prepared.source.find(key.name) if key.role == "column" else None
        replaces = old and say("It replaces the column {name:q}.", name=old.name)
        doubts = [x.message for x in prepared.notices if x not in self._state.prepared.notices]
        return [
            tag("p", paragraph(result, replaces, outcome, settled.remark)),
            callout(tag("p", paragraph(*doubts)), tone="caution") if doubts else None,
            first_rows(key, form.table, prepared),
        ]
