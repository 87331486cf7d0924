"""The Prepare fold: the steps in force, each with its result, and the ways to add one."""

from functools import partial

import panel as pn

from lrweb.app.classify.history.moment import Moment
from lrweb.app.classify.history.state import State
from lrweb.app.classify.history.steps import (
    EDIT_STEP,
    REMOVE_STEP,
    StepKey,
    awaits_answer,
    steps_in,
    without_steps,
)
from lrweb.app.classify.history.words import step_in_words
from lrweb.app.classify.prepare.changes import Settled, dependents, settling
from lrweb.app.classify.prepare.editor import Editor
from lrweb.app.classify.prepare.forms.base import StepForm
from lrweb.app.classify.prepare.forms.conditions import FilterForm, RuleForm
from lrweb.app.classify.prepare.forms.levels import MergeForm, OrderForm, PoolForm
from lrweb.app.classify.prepare.forms.numbers import CutForm, DateForm, FormulaForm
from lrweb.app.classify.prepare.preview import fault, step_result
from lrweb.app.kit.elements import button, buttons, callout, details, flow, hint, scrolling
from lrweb.app.kit.folds import Disclosure
from lrweb.app.kit.panes import Html, box
from lrweb.app.page import Action
from lrweb.markup import Content, tag
from lrweb.report.preparation import steps_table
from lrweb.translation import NC_, Plural
from lrweb.wording import paragraph, say, shortened

_ADD = "prepare.add"
_FORMS: dict[str, type[StepForm]] = {
    **{"filter": FilterForm, "formula": FormulaForm, "rule": RuleForm, "cut": CutForm},
    **{"merge": MergeForm, "levels": OrderForm, "pool": PoolForm, "date": DateForm},
}
_MOST_LISTED = 300


class PrepareFold(Disclosure):
    def __init__(self, state: State) -> None:
        super().__init__(state.page, "prepare", say("Prepare"), self._contents)
        self._state, self._steps, self._offers = state, Html(), Html()
        self._editor: Editor | None = None
        self._leaving: StepKey | None = None  # a step that others use, until that is settled
        state.page.on_action(_ADD, self._add)
        state.page.on_action(EDIT_STEP, self._edit)
        state.page.on_action(REMOVE_STEP, self._remove)
        state.follow(self._follow, "prepared", "study", "problem")
        self.param.watch(lambda _: self._draw_steps(), "opened")

    def _contents(self) -> pn.Column:
        self._editor = Editor(self._state)
        return box(self._steps, self._offers, self._editor)

    def _find(self, action: Action) -> StepKey | None:
        """A click can be on its way while the steps change."""
        steps = steps_in(self._state.now.settings) if self._state.planned else {}
        return next((each for each in steps if str(each) == action.key), None)

    def _add(self, action: Action) -> None:
        state = self._state
        if state.prepared:
            self._show(_FORMS[action.key](state.prepared, state.now.settings, None))

    def _edit(self, action: Action) -> None:
        """In the first form whose menus can write the step, or else as text."""
        state = self._state
        if key := self._find(action):
            kinds = [each for each in _FORMS.values() if each.role == key.role]
            forms = [each(state.prepared, state.now.settings, key) for each in kinds]
            self._show(min(forms, key=lambda each: each.typed is not None))

    def _show(self, form: StepForm) -> None:
        self.opened = True
        assert self._editor is not None
        self._editor.show(form)

    def _remove(self, action: Action) -> None:
        """The value answers for the steps that use this one: `all`, `alone` or `keep`."""
        state, key, self._leaving = self._state, self._find(action), None
        settings = state.now.settings
        users = dependents(key, settings, state.table.names) if key else []
        if users and not action.value:
            self._leaving, self.opened = key, True
            state.page.reveal("leaving")
        elif key and action.value != "keep":
            asked = without_steps(settings, [key, *users] if action.value == "all" else [key])
            work = settling(state.prepared, settings, asked)
            state.runner.start(
                "classify.draft", work, partial(self._removed, state.now), urgent=True
            )
        self._draw_steps()

    def _removed(self, began: Moment, settled: Settled) -> None:
        if self._state.now.same_choices(began):
            settled.apply(self._state, say("The step is removed."))

    def _follow(self) -> None:
        if self._state.planned:
            self._leaving, self.summary = None, self._in_force()
            self._draw_steps()
        classes = ["fold", "prepare", *["in-force"] * bool(self.summary)]
        self.layout.param.update(visible=self._state.prepared is not None, css_classes=classes)

    def _in_force(self) -> str:
        state = self._state
        steps = [each for each in steps_in(state.now.settings) if each not in state.unfit]
        new = [x for x in steps if x.role == "column" and not state.table.find(x.name)]
        changed = {each.name for each in steps if each.name} - {each.name for each in new}
        counts = {
            Plural("{n:count} step cannot be used", "{n:count} steps cannot be used"): state.unfit,
            Plural("{n:count} new column", "{n:count} new columns"): new,
            Plural("{n:count} column changed", "{n:count} columns changed"): changed,
        }
        phrases = [say(words, n=len(items)) for words, items in counts.items() if items]
        if state.prepared.kept is not None and not awaits_answer(StepKey("filter"), state.prepared):
            rows = {"kept": state.prepared.table.n_rows, "n": state.table.n_rows}
            phrases.append(say("filter keeps {kept:count} of {n:count}", **rows))
        return say(NC_("between phrases", ", ")).join(phrases)

    def _draw_steps(self) -> None:
        state, settings = self._state, self._state.now.settings
        if not (self.opened and state.planned):
            return
        items = [self._item(*each) for each in list(steps_in(settings).items())[:_MOST_LISTED]]
        listed = tag("ul", items, class_="steps", aria_label=say(NC_("preparation", "Steps")))
        counts = None
        if state.study and (rows := steps_table(state.study)):
            counts = details(
                "rows", rows.title, "", scrolling(rows.title, rows.html(caption=False))
            )
        self._steps.write(flow(listed, counts) if items else None)
        offered = (
            button(say(form.title), _ADD, name, "small")
            for name, form in _FORMS.items()
            if form.applies(state.prepared, settings)
        )
        title = say("Add")
        offers = buttons(tag("span", title, class_="muted"), offered)
        self._offers.write(tag("div", offers, role="group", aria_label=title))

    def _item(self, key: StepKey, value: object) -> Content:
        state, words = self._state, step_in_words(key, value)
        if key in state.unfit:
            result: Content = callout(flow(fault(state.unfit[key])), tone="problem")
        else:
            result = hint(self._pooled(key) or step_result(key, state.now.settings, state.prepared))
        step = shortened(words, 80)
        act = partial(button, key=str(key), kind="quiet small")
        actions = buttons(
            act(say("Edit"), EDIT_STEP, aria_label=say("Edit {step}", step=step)),
            act(say("Remove"), REMOVE_STEP, aria_label=say("Remove {step}", step=step)),
        )
        asked = self._question(key) if key == self._leaving else None
        return tag("li", tag("div", tag("p", words), result), actions, asked)

    def _pooled(self, key: StepKey) -> str:
        """Only the study knows which rows are fitted."""
        study = self._state.study
        if study is None or key.role != "pool":
            return ""
        said = (each for each in study.notices if each.code in ("pooled", "not_pooled"))
        own = [x.message for x in said if study.table[key.name].name in x.columns]
        return paragraph(*own) or say("No effect: the model does not use the column as categories.")

    def _question(self, key: StepKey) -> Content:
        state, settings = self._state, self._state.now.settings
        steps, users = steps_in(settings), dependents(key, settings, state.table.names)
        used = [shortened(step_in_words(each, steps[each]), 60) for each in users]
        text = say("Other steps use {name:q}: {steps:names}.", name=key.name, steps=used)
        answers = {"all": say("Remove them too"), "alone": say("Remove only this step")}
        if state.table.find(key.name) is None:
            del answers["alone"]  # They would have no column to fall back on.
        answers["keep"] = say("Keep it")
        choices = (button(x, REMOVE_STEP, str(key), "small", value=k) for k, x in answers.items())
        asked = callout(tag("p", text, role="alert"), buttons(choices), tone="caution")
        return tag("div", asked, data_place="leaving")
