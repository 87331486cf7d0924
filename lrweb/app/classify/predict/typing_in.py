"""The form that takes a published model's coefficients, and makes a calculator of them."""

from lrweb.analysis.saved.writing import model_link
from lrweb.app.classify.history.moment import TO_BE_TYPED, bare
from lrweb.app.classify.history.state import State
from lrweb.app.kit.elements import (
    AS_TYPED,
    button,
    buttons,
    details,
    field,
    fields,
    flow,
    hint,
    refusal_callout,
    select,
    text_area,
)
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.page import Action
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.translation import N_
from lrweb.wording import say

_TEXT, _SCALE, _MAKE = "typed.text", "typed.scale", "typed.make"
_COEFFICIENTS, _ODDS_RATIOS = "coefficients", "odds_ratios"
_EXAMPLE = """outcome: Stroke = yes
intercept  -7.2
age  0.07
sex = female  reference
sex = male  0.3"""
_FORMS = {
    "log(crp)  0.3": N_("any arithmetic on columns"),
    "age > 65  0.4": N_("a condition, which counts as 1 or 0"),
    "age : sex = male  0.01": N_("an interaction"),
    "let bmi = weight / height^2": N_("a column made from others"),
    "logit = -7.2 + 0.07 * age": N_("a whole equation, in place of the lines"),
    "baseline risk  2%": N_("in place of the intercept, beside odds ratios"),
    "range age: 18 to 90": N_("for a nomogram, and a note on values beyond it"),
    "range smoker: 0 or 1": N_("a number with only two values"),
    "blank age: 54": N_("what a blank counts as; without it, a blank gets no answer"),
}


class TypingForm(Part):
    """What was typed stays, so that Undo or Change the coefficients leads back to it."""

    def __init__(self, state: State) -> None:
        self._state, self._text, self._scale = state, "", _COEFFICIENTS
        self._made = ""
        self._form, self._problem = Html(classes="typed-model"), Html()
        make = buttons(
            button(say("Make the calculator"), _MAKE, kind="primary"),
            tag("a", say("Fit a model of your own"), href=f"#{Settings().to_link()}"),
        )
        self.layout = box(self._form, self._problem, Html(flow(make, _help())))
        state.page.on_action(_TEXT, lambda action: setattr(self, "_text", action.value))
        state.page.on_action(_SCALE, lambda action: setattr(self, "_scale", action.value))
        state.page.on_action(_MAKE, self._make)
        state.page.keep(_TEXT, self, "_text", "_scale", "_made", then=self._draw)
        state.follow(self._draw, "model_problem")

    def way_back(self) -> Content:
        """For the model that this form has made."""
        link = bare(self._state.settings).replace(model=TO_BE_TYPED).to_link()
        made_here = self._made == self._state.settings.model
        return tag("a", say("Change the coefficients"), href=f"#{link}") if made_here else None

    def _make(self, _: Action) -> None:
        from lrweb.analysis.typed.building import typed_model

        try:
            model = typed_model(self._text, self._scale == _ODDS_RATIOS)
            # The address carries it, so that it outlives a reload.
            self._made = Settings.read_link(model_link(model))[0].model
            self._state.open_model(model, self._made, model.threshold)
        except Refusal as refusal:
            self._problem.rewrite(refusal_callout(str(refusal)))

    def _draw(self) -> None:
        scales = {_COEFFICIENTS: say("Coefficients (log-odds)"), _ODDS_RATIOS: say("Odds ratios")}
        area = text_area(self._text, _TEXT, rows=9, placeholder=_EXAMPLE, **AS_TYPED)
        about = say("A line for each term, with its number. A table can be pasted as it is.")
        self._problem.write()
        lead = tag("p", say("Type or paste a published model. It needs no data."), class_="lead")
        scale = field(say("The numbers are"), select(scales, self._scale, _SCALE))
        terms = field(say("Terms and their numbers"), area, about)
        self._form.write(flow(lead, terms, fields(scale)))


def _help() -> Content:
    forms = (tag("div", tag("pre", line), hint(say(meaning))) for line, meaning in _FORMS.items())
    example = [tag("pre", _EXAMPLE), hint(say("Name the columns as your files do."))]
    return details("typed-forms", say("What a line can say"), "", example, forms)
