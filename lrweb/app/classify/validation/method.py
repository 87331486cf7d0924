"""How the model is checked: folds, the bootstrap, a test file or held-out rows."""

import panel as pn

from lrweb.analysis.validation.external import model_for_testing
from lrweb.analysis.validation.validate import Validation, validate
from lrweb.app.classify.data.second_file import SecondFile
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.panel import REMEDY
from lrweb.app.classify.validation.holdout import HoldoutEditor
from lrweb.app.kit.bound import Control
from lrweb.app.kit.controls import Entry, Menu, Switch
from lrweb.app.kit.elements import button, buttons, file_button, flow, hint
from lrweb.app.kit.folds import Disclosure
from lrweb.app.kit.panes import Html, box
from lrweb.core.work import Work
from lrweb.markup import Content, tag
from lrweb.notices import Message, Notice, Refusal, Unanswered
from lrweb.translation import N_
from lrweb.wording import paragraph, say

FORGET_TEST = "classify.forget-test"
_EDIT_HOLDOUT = "classify.holdout"
_WAYS = N_("Folds, bootstrap, or test rows")
_FOLDS = N_(
    "The rows are cut into folds. Each fold in turn is predicted by a model that learnt "
    "everything from the others: fill values, features, balancing and the penalty too."
)
_TEST_ROWS = N_("The model is scored on test rows, which play no part in building it.")
_BOOTSTRAP = N_(
    "The bootstrap repeats the whole analysis on rows drawn with replacement, and measures by how "
    "much a model's own rows flatter it."
)


class Method(Disclosure):
    def __init__(self, state: State) -> None:
        super().__init__(state.page, "classify.method", say("How it is checked"), self._controls)
        self._state = state
        self.test = SecondFile(state, "test", say("How the test rows were read"))
        self._unused: Message | None = None
        self._fields: dict[str, Control] = {}
        self._holdout: HoldoutEditor | None = None
        self._about, self._chooser = Html(), Html()
        state.page.on_action(_EDIT_HOLDOUT, self._edit_holdout)
        state.page.on_action(FORGET_TEST, lambda _: self.test.choose(None))
        state.param.watch(lambda _: self._report(None), "test_file")
        state.follow(self._draw_choices, "prepared", "study")

    def validating(self) -> Work[Validation]:
        """A test file that cannot be used stays, to be corrected; meanwhile, cross-validate."""
        result, unused = self._state.result, None
        if self.test.file is not None:
            try:
                table = yield from self.test.reading(model_for_testing(result))
                validation = yield from validate(result, table)
            except Unanswered:
                raise
            except Refusal as refusal:
                unused = Message("test_file_unused", refusal=refusal.args[0])
            self._report(unused)
        if self.test.file is None or unused:
            validation = yield from validate(result)
        return validation.noting(Notice(unused)) if unused else validation

    def _report(self, unused: Message | None) -> None:
        if unused and unused != self._unused:
            self._state.page.alert(str(unused))
        self._unused = unused
        self._draw_choices()

    def _controls(self) -> pn.Column:
        settings = self._state.settings
        fields = {
            "validation": Menu(settings, "validation"),
            "resamples": Entry(settings, "resamples"),
            "folds": Entry(settings, "folds"),
            "group": Menu(settings, "group", options=self._columns()),
            "seed": Entry(settings, "seed"),
        }
        self._fields = {**fields, "shrink": Switch(settings, "shrink")}
        self._holdout = HoldoutEditor(self._state)
        self._draw_choices()
        parts = self._fields["shrink"], self._chooser, self._holdout, self.test
        return box(self._about, box(*fields.values(), classes="fields"), *parts, classes="stack")

    def _columns(self) -> dict[str, str | None]:
        names = self._state.prepared.table.names if self._state.prepared else ()
        return {say("(no column)"): None} | {name: name for name in names}

    @property
    def _has_probabilities(self) -> bool:
        return self._state.study is None or self._state.study.family.has_probabilities

    def _edit_holdout(self, _: object) -> None:
        if self._holdout is not None:
            self._holdout.begin()

    def _draw_choices(self) -> None:
        settings, file = self._state.settings, self.test.file
        bootstrap = settings.validation == "bootstrap" or settings.shrink
        if file is not None:
            summary = N_("{name} was not used") if self._unused else N_("On {name}")
            self.summary = say(summary, name=file.name)
        elif settings.holdout:
            self.summary = say("On held-out rows")
        elif not self._has_probabilities:
            self.summary = say("In folds of whole sets")
        else:
            self.summary = say("By the bootstrap" if bootstrap else _WAYS)
        if not self._fields:
            return
        self._fields["group"].offer(self._columns())
        self._fields["validation"].reveal(self._state.allows("validation", "bootstrap"))
        self._fields["resamples"].reveal(bootstrap)
        self._fields["shrink"].reveal(bootstrap and self._state.allows("shrink", True))
        tested = file is not None or settings.holdout
        about = paragraph(say(_TEST_ROWS if tested else _FOLDS), bootstrap and say(_BOOTSTRAP))
        self._about.write(hint(about))
        self._chooser.write(flow(self._file_choice(), self._holdout_choice()))

    def _file_choice(self) -> Content:
        if self.test.file is None:
            if not self._has_probabilities:
                return None
            beside = tag("span", say("It needs the same columns, the outcome too."), class_="hint")
        else:
            held = self._state.settings.holdout
            instead = say("Do without the test file" if held else "Cross-validate instead")
            beside = button(instead, FORGET_TEST, kind="quiet")
        return buttons(file_button(say("Choose a test file"), say("Test file"), "test"), beside)

    def _holdout_choice(self) -> Content:
        if rule := self._state.settings.holdout:
            stop = button(say("Hold out no rows"), REMEDY, "holdout=", "quiet")
            return buttons(button(say("Change the rule"), _EDIT_HOLDOUT), tag("code", rule), stop)
        if not self._state.allows("holdout", "true"):
            return None
        beside = tag("span", say("Such as the latest dates, or one site."), class_="hint")
        return buttons(button(say("Hold out rows by a rule"), _EDIT_HOLDOUT), beside)
