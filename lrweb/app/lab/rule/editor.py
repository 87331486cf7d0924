"""The text of the rule, its mistake if it has one, and the rules to start from.

The setting takes only a rule that can run. So unfinished text leaves the last good run in view.
"""

from contextlib import suppress

from markupsafe import Markup

from lrweb.analysis.lab.race import entrants
from lrweb.analysis.lab.rule.reading import FUNCTIONS, read_rule
from lrweb.analysis.lab.rule.starts import STARTS
from lrweb.app.kit.elements import AS_TYPED, details, hint, select, text_area
from lrweb.app.kit.panes import Html
from lrweb.app.lab.session import Session
from lrweb.app.page import Action
from lrweb.expressions import ExpressionError
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.plots.labels import optimizer_title
from lrweb.settings.lab_optimizers import CUSTOM, LONGEST_RULE
from lrweb.translation import N_
from lrweb.wording import say

_SHOWN_AROUND = 32
_MISTAKE = "rule-mistake"
_TITLES = {"nesterov": N_("Nesterov"), "adagrad": N_("AdaGrad"), "rmsprop": N_("RMSProp")}
_MEANINGS = {
    "w": N_("the weights, which your rule must set"),
    "g": N_("the gradient: a slope for each weight"),
    "t": N_("the number of the step, from 1"),
    "rate": N_("the learning rate"),
    "H, I": N_("the Hessian, and the identity matrix"),
    "m, v, …": N_("any other name is yours; it starts at 0, and is kept from step to step"),
}


class RuleEditor:
    def __init__(self, session: Session) -> None:
        self._session, self._settings = session, session.settings
        self._typing = session.action("rule", self._type)
        self._starting = session.action("start-rule", self._start_from)
        self._text: str | None = None  # what was drawn in the box, until it is typed over
        self._held = False
        self._unfinished: str | None = None  # typed, but with a mistake
        self._box, self._mistake, self._menu = Html(), Html(classes=_MISTAKE), Html()
        self.panes = [self._box, self._mistake]
        # A lesson has no room for the rest, and the menu would give its answer away.
        if self._settings.view == "lab":
            self.panes = [self._menu, *self.panes, Html(_names())]
        session.listen(self._follow)
        session.page.keep(self._typing, self, "_unfinished", then=self._resume)

    def _type(self, action: Action) -> None:
        self._session.typing, self._text = True, None
        self._unfinished = None if self._judge(action.value) else action.value
        if self._unfinished is None:
            self._take(action.value)
        elif self._settings.view == "lab":
            self._session.page.reveal(_MISTAKE)

    def _start_from(self, action: Action) -> None:
        if action.value in STARTS:
            self._session.typing = False
            self._take(STARTS[action.value])
            self._follow()

    def _take(self, rule: str) -> None:
        """In a race the plots turn to the rule, or an edit would seem to do nothing."""
        follow = self._settings.follow
        with suppress(Refusal):
            runs = [name for name, _ in entrants(self._session.experiment(rule=rule))]
            if CUSTOM in runs and runs[follow : follow + 1] != [CUSTOM]:
                follow = runs.index(CUSTOM)
        self._settings.param.update(rule=rule, follow=follow)

    def _follow(self, *_: object) -> None:
        """Drawing the box again would take the caret away, so what is typed never does."""
        held = "rule" in self._settings.lock
        if self._session.typing or (self._text, self._held) == (self._settings.rule, held):
            return
        self._text, self._held, self._unfinished = self._settings.rule, held, None
        self._write(self._settings.rule)

    def _resume(self) -> None:
        if self._unfinished is not None:
            self._session.typing, self._text = True, None
            self._write(self._unfinished)

    def _write(self, text: str) -> None:
        named = {"aria_label": say("Update rule"), "data_live": True, "data_place": CUSTOM}
        named |= {"readonly": self._held, "maxlength": LONGEST_RULE}
        rows = min(max(text.count("\n") + 1, 3), 10)
        self._box.rewrite(text_area(text, self._typing, "", rows=rows, **named, **AS_TYPED))
        self._judge(text)

    def _judge(self, text: str) -> bool:
        titles = {n: say(_TITLES[n]) if n in _TITLES else optimizer_title(n) for n in STARTS}
        chosen = next((name for name, rule in STARTS.items() if rule == text), "")
        options = titles if chosen else {"": say("Start from…"), **titles}
        menu = select(options, chosen, self._starting, aria_label=say("Start from"))
        title = tag("span", optimizer_title(CUSTOM))
        choice = hint(say("Locked")) if self._held else menu
        self._menu.write(tag("div", title, choice, class_="rule-head"))
        try:
            read_rule(text)
        except ExpressionError as error:
            self._mistake.write(_marked(text, error))
            return False
        self._mistake.write()
        return True


def _marked(text: str, error: ExpressionError) -> Markup:
    start, end = error.span
    before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
    mark = tag("mark", text[start:end][: 2 * _SHOWN_AROUND] or "…")
    cut = "…" if len(before) > _SHOWN_AROUND else None
    place = tag("code", cut, before[-_SHOWN_AROUND:], mark, after[:_SHOWN_AROUND])
    return tag("p", place, " ", str(error.problem), role="alert", data_place=_MISTAKE)


def _names() -> Content:
    rows = ([tag("dt", tag("code", name)), tag("dd", say(n))] for name, n in _MEANINGS.items())
    examples = ["+ - * / **", *FUNCTIONS.values()]
    functions = tag("p", ([tag("code", each), " "] for each in examples))
    return details("rule-names", say("What a rule can use"), "", tag("dl", rows), functions)
