"""Menus that write a goal's expression, and follow it when it is typed."""

import math
from collections.abc import Callable
from contextlib import suppress

from markupsafe import Markup

from lrweb.app.kit.elements import AS_TYPED, button, field, flow, select, text_input
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.kit.typed import typed_value
from lrweb.app.lab.session import Session
from lrweb.app.page import Action
from lrweb.core.work import finish
from lrweb.expressions import write_value
from lrweb.lessons.homework.goal import QUANTITIES, SIGNS, Goal, Requirement, measure, write_goal
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.settings.lab_fields import NUMBER
from lrweb.settings.lab_tasks import LONGEST_GOAL
from lrweb.wording import say

_MOST_REQUIREMENTS = 5
_FIRST = Requirement("gap", "<=", 0.001)


class GoalMenus(Part):
    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        self._session, self._changed = session, changed
        self._choosing = session.action("goal-menu", self._choose)
        self._typing = session.action("goal", lambda action: self._take(action.value))
        self._menus, self._written = Html(), Html()
        self.layout = box(self._menus, self._written)
        self.show(write_goal([_FIRST]))

    def show(self, text: str) -> None:
        self.text, self._requirements = text, []
        with suppress(Refusal):  # the form says why
            self._requirements = Goal(text).requirements
        rows = [self._row(at, each) for at, each in enumerate(self._requirements)]
        add = say("Add a condition") if rows else say("Start again with menus")
        more = button(add, self._choosing, "add 0", "quiet small")
        content = flow(rows, tag("div", more) if len(rows) < _MOST_REQUIREMENTS else None)
        self._menus.write(tag("fieldset", tag("legend", say("Goal")), content, class_="goal-menus"))
        entry = text_input(text, self._typing, "", maxlength=LONGEST_GOAL, **AS_TYPED)
        self._written.write(field(say("Goal as an expression"), entry))

    def _take(self, text: str) -> None:
        self.show(text.strip()[:LONGEST_GOAL])
        self._changed()

    def _row(self, at: int, each: Requirement) -> Markup:
        def menu(part: str, options: dict[str, str], chosen: str, label: str) -> Markup:
            return select(options, chosen, self._choosing, f"{part} {at}", aria_label=label)

        choices, n = QUANTITIES[each.name].choices, at + 1
        titles = {name: say(quantity.title) for name, quantity in QUANTITIES.items()}
        signs = {sign: SIGNS[sign] for sign in (("==", "!=") if choices else SIGNS)}
        label, key = say("Value {n}", n=n), f"value {at}"
        value: Content
        if choices:
            value = menu("value", {x: say(choices[x]) for x in choices}, str(each.value), label)
        else:
            value = text_input(write_value(each.value), self._choosing, key, aria_label=label)
        label = say("Remove condition {n}", n=n)
        remove = button("×", self._choosing, f"remove {at}", "quiet small", aria_label=label)
        parts = [
            menu("name", titles, each.name, say("Measurement {n}", n=n)),
            menu("sign", signs, each.sign, say("Comparison {n}", n=n)),
            value,
            remove if len(self._requirements) > 1 else None,
        ]
        return tag("div", parts, class_="requirement")

    def _choose(self, action: Action) -> None:
        part, place = action.key.split()
        every, at = list(self._requirements), int(place)
        if part == "add":
            used = {each.name for each in every}
            every.append(self._usual(next(name for name in QUANTITIES if name not in used)))
        elif at >= len(every):  # a click can be on its way while the rows change
            return
        elif part == "remove":
            del every[at]
        elif part == "name":
            every[at] = self._usual(action.value)
        elif part == "sign":
            every[at] = every[at]._replace(sign=action.value)
        else:
            every[at] = every[at]._replace(value=self._value(every[at].name, action.value))
        self._take(write_goal(every))

    def _value(self, name: str, text: str) -> float | str:
        self._menus.revise()
        try:
            return text if QUANTITIES[name].choices else typed_value(NUMBER, text, say("The value"))
        except Refusal:
            self.show(self.text)
            raise

    def _usual(self, name: str) -> Requirement:
        """It starts from the present value, which gives the teacher the scale."""
        quantity, frame = QUANTITIES[name], self._session.frame
        if quantity.choices:
            return Requirement(name, quantity.sign, next(iter(quantity.choices)))
        now = float(finish(measure(frame.experiment, [name]))[name]) if frame else math.nan
        return Requirement(name, quantity.sign, float(f"{now:.2g}") if math.isfinite(now) else 0.0)
