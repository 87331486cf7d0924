"""A form for one case, beside its answer."""

import math

import panel as pn

from lrweb.analysis.case import Case, explain_case
from lrweb.analysis.saved.model import SavedModel
from lrweb.app.classify.state import State
from lrweb.app.kit.elements import callout, field, hint, select, text_input
from lrweb.app.kit.panes import Html, box
from lrweb.app.page import Action
from lrweb.data.features import Category, Input
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.wording import listing, percent, quoted, short

_TYPE = "classify.type"
_MOST_BARS = 10


class CaseForm:
    """It starts on the typical case. What was typed outlasts a change of model."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._typed: dict[str, str] = {}
        self._form, self._answer = Html(), Html()

    def build(self) -> pn.Column:
        self._state.page.on_action(_TYPE, self._type)
        self._state.param.watch(lambda _: self._typed.clear(), "file")
        self._state.param.watch(self._draw, "model")
        self._draw()
        return box(self._form, self._answer, classes="pair")

    def _draw(self, *_: object) -> None:
        if (model := self._state.model) is None:
            return
        inputs = model.pipeline.features.inputs
        fields = (_field(at, each, self._text(each)) for at, each in enumerate(inputs))
        self._form.write(tag("div", fields, class_="fields case-fields"))
        self._explain(model)

    def _type(self, action: Action) -> None:
        if (model := self._state.model) is None:
            return
        for each in model.pipeline.features.inputs[int(action.key) :][:1]:
            self._typed[each.name] = action.value
        self._explain(model)

    def _text(self, each: Input) -> str:
        if isinstance(each, Category):
            typed = self._typed.get(each.name)
            return typed if typed in each.levels else each.fill
        return self._typed.get(each.name, f"{each.fill:.12g}")

    def _explain(self, model: SavedModel) -> None:
        typed = {each.name: self._text(each) for each in model.pipeline.features.inputs}
        try:
            answer = _answer(explain_case(model, typed), model)
        except Refusal as refusal:
            answer = callout(tag("p", str(refusal)), tone="problem")
        self._answer.write(tag("div", answer, class_="flow case-answer", role="status"))


def _field(position: int, each: Input, text: str) -> Content:
    if isinstance(each, Category):
        levels = {level: level for level in each.levels}
        return field(each.name, select(levels, text, _TYPE, str(position)))
    seen = f"seen: {short(each.low, 6)} to {short(each.high, 6)}"
    return field(each.name, text_input(text, _TYPE, str(position)), seen)


def _answer(case: Case, model: SavedModel) -> Content:
    outcome = model.pipeline.outcome
    within = case.interval and "95% interval {} to {}".format(*(_percent(x) for x in case.interval))
    call = f" At threshold {short(model.threshold)} it is called {quoted(case.predicted)}."
    others = sorted(case.probabilities.items(), key=lambda item: -item[1])[1:]
    rest = f" Next: {listing(f'{quoted(name)} {_percent(share)}' for name, share in others)}."
    return [
        tag(
            "div",
            tag(
                "p",
                f"Probability that {quoted(outcome.column)} is {quoted(case.subject)}",
                class_="muted",
            ),
            tag("p", tag("b", _percent(case.probability)), " ", within, class_="probability"),
        ),
        tag("p", "" if model.balanced else case.words, call if outcome.positive else rest),
        hint("The classes were balanced, so this is a score for ranking, not a real rate.")
        if model.balanced
        else None,
        (callout(tag("p", remark.text), tone="caution") for remark in case.remarks),
        _contributions(case),
    ]


def _contributions(case: Case) -> Content:
    moved = [(name, shift) for name, shift in case.contributions.items() if abs(shift) > 1e-9]
    if not moved:
        return hint("This is the typical case. Change a value to see what it does.")
    reach = max(1.0, abs(moved[0][1]))
    rows = (
        tag(
            "tr",
            tag("th", " with ".join(columns), scope="row"),
            tag("td", _bar(shift / reach), class_="bar"),
            tag("td", _factor(shift), class_="number"),
        )
        for columns, shift in moved[:_MOST_BARS]
    )
    caption = f"A typical case gets {_percent(case.typical)}. What changes the odds here:"
    more = len(moved) - _MOST_BARS
    return [
        tag("table", tag("caption", caption), rows, class_="contributions"),
        hint(f"And {more:,} smaller.") if more > 0 else None,
    ]


def _percent(probability: float) -> str:
    """No model is certain, though its arithmetic may round to 0 or 1."""
    return percent(min(max(probability, 1e-9), 1 - 1e-9), 1)


def _bar(share: float) -> Content:
    return tag("span", class_="up" if share > 0 else "down", style=f"width: {50 * abs(share):.1f}%")


def _factor(shift: float) -> str:
    factor = short(math.exp(min(abs(shift), 700)))
    return f"× {factor}" if shift > 0 else f"÷ {factor}"
