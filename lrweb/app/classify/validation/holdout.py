"""Writing the rule that holds rows out, with the menus that write a filter."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from lrweb.analysis.study.holdout import check_holdout
from lrweb.analysis.study.plan import plan_study
from lrweb.app.classify.history.steps import StepKey
from lrweb.app.classify.prepare.editor import Editor
from lrweb.app.classify.prepare.forms.base import StepForm
from lrweb.app.classify.prepare.forms.conditions import ConditionForm
from lrweb.app.kit.elements import hint
from lrweb.core.work import Work
from lrweb.data.prepare.preparation import Prepared, prepare
from lrweb.markup import Content, tag
from lrweb.notices import Unanswered
from lrweb.settings.classify import Settings
from lrweb.translation import N_
from lrweb.wording import say

_HOLDS = N_("Holds out {n:count} of {passing:count} rows for testing.")


class HoldoutForm(ConditionForm):
    title, role, scope = N_("Hold out the rows where"), "holdout", "holdout"

    def __init__(self, prepared: Prepared, settings: Settings) -> None:
        super().__init__(prepared, settings, None)
        if settings.holdout:
            self._take_up("", settings.holdout)

    @property
    def key(self) -> StepKey:
        return StepKey(self.role)


class HoldoutEditor(Editor):
    scope = HoldoutForm.scope

    def begin(self) -> None:
        if self._state.prepared is not None:
            self.show(HoldoutForm(self._state.prepared, self._state.now.settings))

    def _preview(self, form: StepForm) -> Work[Content]:
        try:
            prepared = yield from prepare(self._state.table, form.settings, holdout=form.value())
        except Unanswered:
            return hint(say("A question about the cells comes first. Apply to see it."))
        check_holdout(prepared)
        return tag("p", say(_HOLDS, n=prepared.n_held, passing=prepared.n_passing))

    def _trying(self, form: StepForm) -> Work[Callable[[], None]]:
        settings = self._state.now.settings.replace(holdout=form.value())
        with suppress(Unanswered):
            yield from plan_study(self._state.table, settings)
        # A test file would be scored in their place.
        return partial(self._state.change, settings, test_file=None)
