"""The choices of the Model section that most analyses leave alone."""

from typing import Any

import panel as pn

from lrweb.app.classify.history.state import State
from lrweb.app.classify.history.words import describe_settings
from lrweb.app.kit.bound import Control
from lrweb.app.kit.controls import Entry, Menu, control
from lrweb.app.kit.elements import field, fields, text_input
from lrweb.app.kit.folds import Disclosure
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.kit.typed import typed_value
from lrweb.app.page import Action
from lrweb.core.families.catalogue import families_for
from lrweb.markup import tag
from lrweb.settings.classify import Settings
from lrweb.settings.fields import Choice
from lrweb.translation import N_, NC_
from lrweb.wording import say

_GROUPS = {
    NC_("group of options", "Rows"): ("missing", "imputations", "weights", "weights_are", "trials"),
    N_("Study design"): ("matched", "survey_weights", "cluster", "survey_strata", "offset"),
    N_("Estimates"): ("method", "intervals", "errors", "multiclass"),
    N_("Penalty"): ("lambda_", "l1_ratio", "standardize"),
    N_("Rare classes"): ("class_weight",),
}
_RARELY_NEEDED = ("balance", "select", "select_count", "nuclear", "degree")
OPTIONS = (*(name for names in _GROUPS.values() for name in names), *_RARELY_NEEDED)
_ANY_COLUMNS = ("matched", "cluster", "survey_strata")
_OF_COLUMNS = ("weights", "survey_weights", "trials", "offset", *_ANY_COLUMNS)
_CLASS_WEIGHT = "model.class-weight"
_WEIGHT = Settings.param.class_weight.item
_MOST_WEIGHTS = 12
_ANY_VALUE = object()


class Options(Part):
    """A control shows where it applies, or where its setting must be taken back."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._controls = {name: self._control(name) for name in OPTIONS if name != "class_weight"}
        help = say("Or type a strength, such as 0.01. Larger values shrink more.")
        self._strength = Entry(state.settings, "lambda_", say("Strength λ"), help=help)
        self._class_weights = Html()
        self._groups = {title: self._group(title, names) for title, names in _GROUPS.items()}
        rare = box(*(self._controls[name] for name in _RARELY_NEEDED), classes="fields")
        self._rare = Disclosure(state.page, "rare-options", say("Rarely needed"), lambda: rare)
        self.layout = box(*self._groups.values(), box(self._rare, classes="folds"))
        state.page.on_action(_CLASS_WEIGHT, self._set_class_weight)
        state.follow(self._draw, "study", "problem")

    def _group(self, title: str, names: tuple[str, ...]) -> pn.Column:
        heading = Html(tag("h3", say(title), class_="eyebrow"))
        if "class_weight" in names:
            return box(heading, self._class_weights, classes="stack")
        controls = [self._controls[name] for name in names]
        if "lambda_" in names:
            controls.insert(1, self._strength)
        return box(heading, box(*controls, classes="fields"), classes="stack")

    def _control(self, name: str) -> Control:
        settings = self._state.settings
        if name != "lambda_":
            return control(settings, name, options={} if name in _OF_COLUMNS else None)
        strengths = {
            say("None"): 0.0,
            say("Best by cross-validation"): "cv",
            say("Simplest that is nearly as good"): "cv1se",
        }
        help = say("Shrinks the coefficients, which can help with many columns or few rows.")
        return Menu(settings, name, say("Penalty"), strengths, help)

    def _set_class_weight(self, action: Action) -> None:
        self._class_weights.revise()
        settings = self._state.settings
        try:
            weight = typed_value(_WEIGHT, action.value.strip() or "1", say("A class's weight"))
            # A weight of 1 is none, and must not keep other options away.
            weights = settings.class_weight | {action.key: weight}
            settings.class_weight = {name: each for name, each in weights.items() if each != 1}
        finally:
            self._draw()

    def _draw(self) -> None:
        state = self._state
        if not state.planned:
            return
        relevant = self._relevance()
        shown = {name for name in OPTIONS if relevant.get(name, True) and self._has_choice(name)}
        for name, each in self._controls.items():
            if (choices := self._choices(name)) is not None:
                each.offer(choices)
            each.reveal(name in shown)
        self._strength.reveal("lambda_" in shown)
        for title, names in _GROUPS.items():
            self._groups[title].visible = not shown.isdisjoint(names)
        self._rare.layout.visible = not shown.isdisjoint(_RARELY_NEEDED)
        in_force = say("; ").join(describe_settings(state.settings, _RARELY_NEEDED))
        self._rare.summary = in_force or say("Balancing, selection, polynomials")
        self._draw_class_weights()

    def _relevance(self) -> dict[str, object]:
        """For the settings that have an effect only beside others: whether they have one now."""
        settings, study = self._state.settings, self._state.study
        penalised = settings.lambda_ != 0
        design_based = settings.survey_weights or settings.cluster or settings.survey_strata
        return {
            "survey_strata": design_based,
            "imputations": settings.missing == "impute",
            "matched": settings.matched or not study or study.outcome.positive,
            "method": not settings.matched or settings.method != "auto",
            "weights_are": settings.weights_are != "auto",
            "errors": not design_based or settings.errors != "model",
            "intervals": not (design_based or settings.missing == "impute")
            or settings.intervals != "auto",
            # With no study, this choice may be what stands in the way.
            "multiclass": len(families_for(study.family.n_classes)) > 1
            if study
            else settings.multiclass != Settings.multiclass,
            "l1_ratio": penalised,
            "standardize": penalised,
            "nuclear": penalised and study and study.family.has_nuclear_norm,
            "select_count": settings.select != "none",
            "class_weight": study,
        }

    def _has_choice(self, name: str) -> bool:
        if isinstance(declared := Settings.param[name], Choice):
            return len(self._choices(name) or ()) > 1
        changed = getattr(self._state.settings, name) != declared.default
        return changed or self._state.allows(name, _ANY_VALUE)

    def _choices(self, name: str) -> dict[str, Any] | None:
        state = self._state
        if isinstance(declared := Settings.param[name], Choice):
            now, titles = getattr(state.settings, name), declared.titles
            if name == "method" and state.study and not state.study.family.has_firth:
                del titles["firth"]
            return {text: x for x, text in titles.items() if x == now or state.allows(name, x)}
        if name not in _OF_COLUMNS:
            return None
        columns = state.prepared.table.columns
        names = (each.name for each in columns if each.kind == "number" or name in _ANY_COLUMNS)
        return {say("(none)"): None} | {each: each for each in names}

    def _draw_class_weights(self) -> None:
        study, given = self._state.study, self._state.settings.class_weight
        classes = (study.outcome.order or study.outcome.classes) if study else ()
        weights = (
            field(
                say("Weight of class {name:q}", name=name),
                text_input(f"{given.get(name, 1):g}", _CLASS_WEIGHT, name),
            )
            for name in classes[:_MOST_WEIGHTS]
        )
        self._class_weights.write(fields(weights))
