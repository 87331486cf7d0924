"""A form for one case, beside its answer."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lrweb.analysis.contributions import NEGLIGIBLE
from lrweb.analysis.saved.form import CaseField, case_fields
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.single_case import Case, Incomplete, explain_case
from lrweb.app.classify.history.state import State
from lrweb.app.kit.elements import bullets, callout, field, hint, select, text_input
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.page import Action
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.export.reasons import odds_factor
from lrweb.markup import Content, tag
from lrweb.notices import Refusal, Unanswered
from lrweb.report.families import WORDS
from lrweb.report.further.by_hand.inputs import unit_word
from lrweb.report.sentences import probability_sentence
from lrweb.translation import N_
from lrweb.wording import paragraph, percent, quoted, say, short

_TYPE = "classify.type"
_MOST_BARS = 10


class CaseForm(Part):
    """It starts on the typical case. What was typed holds for any model that reads it alike."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._typed: dict[tuple[str, ColumnReading], str] = {}
        self._form, self._answer = Html(), Html()
        self.layout = box(self._form, self._answer, classes="pair")
        state.page.on_action(_TYPE, self._type)
        state.page.keep(_TYPE, self, "_typed", then=self._draw)
        state.param.watch(self._follow, "model")
        self._draw()

    def _follow(self, event: Any) -> None:
        if event.old and event.new and event.old.pipeline is event.new.pipeline:
            self._explain(event.new)
        else:
            self._draw()

    def _draw(self) -> None:
        if (model := self._state.model) is None:
            return
        asked = enumerate(case_fields(model))
        fields = (_field(model, at, each, self._text(model, each)) for at, each in asked)
        # The browser's fields hold what was typed, even where the text sent last is this very one.
        self._form.rewrite(tag("div", fields, class_="fields case-fields"))
        self._explain(model)

    def _type(self, action: Action) -> None:
        if (model := self._state.model) is None:
            return
        for each in case_fields(model)[int(action.key) :][:1]:
            self._typed[_meaning(model, each)] = action.value
        self._explain(model)

    def _text(self, model: SavedModel, each: CaseField) -> str:
        typed = self._typed.get(_meaning(model, each))
        if typed is None or (each.choices and typed not in _choices(each)):
            return each.summary.typical
        return typed

    def _explain(self, model: SavedModel) -> None:
        typed = {each.name: self._text(model, each) for each in case_fields(model)}
        try:
            answer = _answer(explain_case(model, typed), model)
        except Incomplete as lacking:
            answer = callout(tag("p", str(lacking)))
        except Refusal as refusal:
            # A question's answers are settings for a file; here the value is simply typed again.
            asked = refusal.questions if isinstance(refusal, Unanswered) else ()
            problems = [each.message for each in asked] or [str(refusal)]
            answer = callout((tag("p", each) for each in problems), tone="problem")
        self._answer.write(tag("div", answer, class_="flow case-answer", role="status"))


def _meaning(model: SavedModel, each: CaseField) -> tuple[str, ColumnReading]:
    return each.name, model.readings[each.name]


def _choices(each: CaseField) -> dict[str, str]:
    unchosen = {} if each.summary.typical else {"": say("(choose)")}
    return unchosen | each.choices | ({"": say("(blank)")} if each.expects_blank else {})


def _field(model: SavedModel, position: int, each: CaseField, text: str) -> Content:
    if each.choices:
        return field(each.name, select(_choices(each), text, _TYPE, str(position)))
    reading, low, high = model.readings[each.name], each.summary.low, each.summary.high
    unit = unit_word(reading) if reading.unit not in high and not reading.duration else ""
    seen = N_("{low} to {high}") if model.pipeline.is_typed else N_("seen: {low} to {high} {unit}")
    lines = [say(seen, low=low, high=high, unit=unit).rstrip()] * bool(high)
    lines += [say("may be blank")] * each.expects_blank
    return field(each.name, text_input(text, _TYPE, str(position)), say("; ").join(lines))


def _derived(case: Case) -> Content:
    def shown(value: float | str | None) -> str:
        if isinstance(value, float):
            return short(value) if abs(value) < 100 else f"{value:.1f}".removesuffix(".0")
        return say("(blank)") if value is None else quoted(value)

    made = (f"{name} = {' → '.join(map(shown, values))}" for name, values in case.derived.items())
    return bullets(made, class_="derived", aria_label=say("Worked out")) if case.derived else None


def _answer(case: Case, model: SavedModel) -> Content:
    outcome, family = model.pipeline.outcome, model.pipeline.family
    words = WORDS[family.name]
    about = say("Probability that {column:q} is {name:q}", column=outcome.column, name=case.subject)
    within = None
    if case.interval:
        low, high = map(_percent, case.interval)
        within = say("95% interval {low} to {high}", low=low, high=high)
    if family.has_threshold:
        called = N_("At threshold {threshold:short} it is called {name:q}.")
        rest = say(called, threshold=model.threshold, name=case.predicted)
    else:
        chances = np.array([case.probabilities[name] for name in outcome.classes])
        shares = _shares(case, (outcome.classes[code] for code in family.listed(chances)))
        rest = say(words.chances, shares=shares, others=shares[1:])
    figure = tag("p", tag("b", _percent(case.probability)), " ", within, class_="probability")
    balanced = say("The classes were balanced, so this is a score for ranking, not a real rate.")
    return [
        _derived(case),
        tag("div", tag("p", about, class_="muted"), figure),
        tag("p", paragraph(not model.balanced and probability_sentence(case.probability), rest)),
        hint(balanced) if model.balanced else None,
        (callout(tag("p", remark.text), tone="caution") for remark in case.remarks),
        (hint(each.message) for each in case.notices if each.code == "filter_unchecked"),
        _contributions(case, say(words.contributions)),
    ]


def _shares(case: Case, classes: Iterable[str]) -> list[str]:
    return [f"{quoted(name)} {_percent(case.probabilities[name])}" for name in classes]


def _contributions(case: Case, heading: str) -> Content:
    if case.typical is None:
        return None
    moved = [(name, shift) for name, shift in case.contributions.items() if abs(shift) > NEGLIGIBLE]
    if not moved:
        return hint(say("This is the typical case. Change a value to see what it does."))
    reach = max(1.0, abs(moved[0][1]))
    rows = (_contribution(columns, shift, reach) for columns, shift in moved[:_MOST_BARS])
    typical = say("A typical case gets {typical}.", typical=_percent(case.typical))
    caption = paragraph(typical, heading)
    more = len(moved) - _MOST_BARS
    return [
        tag("table", tag("caption", caption), rows, class_="contributions"),
        hint(say("And {n:count} smaller.", n=more)) if more > 0 else None,
    ]


def _percent(probability: float) -> str:
    """No model is certain, though its arithmetic may round to 0 or 1."""
    return percent(min(max(probability, 1e-9), 1 - 1e-9), 1)


def _contribution(columns: Iterable[str], shift: float, reach: float) -> Content:
    side, factor = "up" if shift > 0 else "down", odds_factor(shift)
    bar = tag("span", class_=side, style=f"width: {50 * abs(shift / reach):.1f}%")
    name = tag("th", say(" with ").join(columns), scope="row")
    return tag("tr", name, tag("td", bar, class_="bar"), tag("td", factor, class_="number"))
