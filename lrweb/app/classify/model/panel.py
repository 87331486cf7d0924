"""The Model section: the outcome, the columns that predict it, and the rarer choices."""

import panel as pn
from markupsafe import Markup

from lrweb.analysis.study.study import Study
from lrweb.app.classify.data.problem import Obstacle
from lrweb.app.classify.history.planning import outcome_of
from lrweb.app.classify.history.state import State
from lrweb.app.classify.history.words import describe_settings
from lrweb.app.classify.model.columns import ColumnsTable
from lrweb.app.classify.model.interactions import Interactions
from lrweb.app.classify.model.options import OPTIONS, Options
from lrweb.app.kit.elements import button, buttons, field, fields, hint, select
from lrweb.app.kit.folds import Disclosure
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.page import Action
from lrweb.markup import Content, tag
from lrweb.notices import Unanswered
from lrweb.settings.classify import OF_ONE_OUTCOME
from lrweb.translation import N_
from lrweb.wording import say

_TARGET, _POSITIVE, _BASELINE = "model.target", "model.positive", "model.baseline"
_ORDER = "model.order"


class ModelSection(Part):
    def __init__(self, state: State) -> None:
        self._state, page = state, state.page
        self._outcome = Html()
        self._order: list[str] = []
        self._columns = Disclosure(page, "columns", say("Columns"), self._columns_body)
        self._options = Disclosure(page, "options", say("More options"), lambda: Options(state))
        folds = box(self._columns, self._options, classes="folds")
        self.layout = box(Obstacle(state, with_table=True), self._outcome, folds)
        page.on_action(_TARGET, lambda a: self._set(target=a.value or None, **OF_ONE_OUTCOME))
        page.on_action(
            _POSITIVE, lambda a: self._set(positive=a.value or None, baseline=None, order=[])
        )
        page.on_action(_BASELINE, lambda a: self._set(baseline=a.value))
        page.on_action(_ORDER, self._rearrange)
        state.follow(self._draw, "study", "problem")

    def _columns_body(self) -> pn.Column:
        return box(ColumnsTable(self._state, self._columns), Interactions(self._state))

    def _set(self, **changes: object) -> None:
        self._outcome.revise()
        self._state.settings.param.update(**changes)

    def _draw(self) -> None:
        state = self._state
        if not state.planned:
            return
        study = state.study
        self._outcome.write(fields(self._target(), study and _classes(study), self._order_field()))
        self._columns.summary = _columns_used(study) if study else ""
        in_force = say("; ").join(describe_settings(state.settings, OPTIONS))
        self._options.summary = in_force or say("Study design, blanks, method, penalty")

    def _target(self) -> Markup:
        state = self._state
        named = None if state.study else outcome_of(state.prepared, state.settings)
        chosen = state.study.outcome.column if state.study else named.name if named else ""
        unset = {} if chosen else {"": say("Choose a column")}
        menu = select(unset | {name: name for name in state.prepared.table.names}, chosen, _TARGET)
        guessed = chosen and state.settings.target is None
        help = say("The column to predict (a guess).") if guessed else say("The column to predict.")
        return field(say("Outcome"), menu, help)

    def _order_field(self) -> Content:
        """A menu for each place of ordered classes. It also answers the question of their order."""
        study, problem = self._state.study, self._state.problem
        self._order = (
            [*study.outcome.classes] if study and "order" in study.family.arranged_by else []
        )
        for question in problem.questions if isinstance(problem, Unanswered) else ():
            if question.code == "order":
                self._order = list(dict(question.finding.values)["labels"])  # type: ignore[call-overload]
        if not self._order:
            return None
        title = say("Order of the classes")
        controls = buttons(
            map(self._place, range(len(self._order))),
            button(say("Reverse"), _ORDER, "reverse", "quiet small"),
            None if study else button(say("Use this order"), _ORDER, "use", "primary small"),
        )
        help = hint(say("From low to high. Choose a class in any place to move it there."))
        named = {"role": "group", "aria_label": title}
        return tag("div", tag("span", title), controls, help, class_="field order", **named)

    def _place(self, at: int) -> Content:
        name = say("Class {place} from the lowest", place=at + 1)
        menu = select(self._order, self._order[at], _ORDER, str(at), aria_label=name)
        return tag("span", "<" if at else None, menu)

    def _rearrange(self, action: Action) -> None:
        order = self._order
        if action.key == "reverse":
            order.reverse()
        elif action.key != "use" and action.value in order:
            order.remove(action.value)
            order.insert(int(action.key), action.value)
        self._set(order=list(order))


def _classes(study: Study) -> Content:
    outcome, family, title = study.outcome, study.family, say("Positive class")
    if outcome.trials:
        return None
    levels = outcome.order or study.table[outcome.column].categories.levels
    if outcome.positive and not outcome.against_rest:
        pair = [level for level in levels if level in outcome.classes]
        menu = select(pair, outcome.classes[1], _POSITIVE)
        words = (
            N_("The cases' value.") if study.matching else N_("The value whose chance is modelled.")
        )
        return field(title, menu, say(words))
    alone = {level: say("{level} against the rest", level=level) for level in levels}
    menu = select({"": say("Every class")} | alone, outcome.positive or "", _POSITIVE)
    menus = [field(title, menu, say("Whose chances are modelled."))]
    if family.has_baseline:
        menu = select(levels, outcome.classes[0], _BASELINE)
        menus.append(field(say("Baseline class"), menu, say("The others are compared with it.")))
    return menus


def _columns_used(study: Study) -> str:
    used = [each.name for each in study.features.inputs]
    others = len(study.table.columns) - 1
    return say("Using {n:count} of {all:count}: {used:list8}", n=len(used), all=others, used=used)
