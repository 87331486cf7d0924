"""Keeps `state.model` in step with a result, a model file or a link, and offers it for use."""

from dataclasses import replace

from lrweb.analysis.saved.model import SavedModel
from lrweb.app.classify.data.welcome import load_model_button
from lrweb.app.classify.history.moment import FROM_FILE, TO_BE_TYPED
from lrweb.app.classify.history.state import State
from lrweb.app.classify.predict.by_hand import CaseFold
from lrweb.app.classify.predict.file import FileScorer
from lrweb.app.classify.predict.sharing import SAVE, ShareFold, save_model
from lrweb.app.classify.predict.typing_in import TypingForm
from lrweb.app.kit.controls import control
from lrweb.app.kit.elements import button, buttons, callout, flow, hint, refusal_callout
from lrweb.app.kit.panes import Html, Part, box
from lrweb.markup import Content, tag
from lrweb.report.prediction.new_rows import recalibration_sentence
from lrweb.settings.classify import Settings
from lrweb.translation import N_
from lrweb.wording import say

_TYPED_IN = N_("Its coefficients were typed in, and not fitted here, so it gives no intervals.")


class PredictPanel(Part):
    def __init__(self, state: State) -> None:
        self._state = state
        self._about, self._threshold, self._sharing = Html(), box(classes="fields"), box()
        self._case = CaseFold(state)
        self._typing: TypingForm | None = None
        self._tools = box(self._threshold, FileScorer(state), self._case, self._sharing)
        self.layout = box(self._about, self._tools)
        state.page.on_action(SAVE, lambda _: save_model(state))
        state.settings.param.watch(self._move_threshold, "threshold")
        state.follow(self._follow, "result", "loaded", "model_problem")

    def _follow(self) -> None:
        state, threshold = self._state, self._state.settings.threshold
        if state.loaded is None:
            predicts = state.result and state.result.family.has_probabilities
            state.model = SavedModel.of(state.result, threshold) if predicts else None
        else:
            state.model = replace(state.loaded, threshold=threshold)
            self._case.opened = True
            if not len(self._sharing):
                # A fitted model has these in other sections, which a loaded one lacks.
                self._threshold.append(control(state.settings, "threshold"))
                self._sharing.append(ShareFold(state, "classify.share-loaded"))
        self._draw()

    def _move_threshold(self, *_: object) -> None:
        state = self._state
        if state.model is not None:
            state.model = replace(state.model, threshold=state.settings.threshold)
            self._draw()

    def _draw(self) -> None:
        state, loaded = self._state, self._state.loaded is not None
        self._tools.visible = not state.model_problem
        self._sharing.visible = loaded
        self._threshold.visible = loaded and state.model.pipeline.family.has_threshold
        to_be_typed = state.settings.model == TO_BE_TYPED
        if to_be_typed and self._typing is None:
            self._typing = TypingForm(state)
            self.layout.append(self._typing)
        if self._typing:
            self._typing.layout.visible = to_be_typed
        if to_be_typed or not (loaded or state.model_problem):
            self._about.write()
            return
        about = _describe(state.model) if loaded else _why_not(state)
        choices = buttons(
            button(say("Save model"), SAVE, kind="small") if loaded else None,
            load_model_button("small"),
            self._typing.way_back() if self._typing else None,
            tag("a", say("Fit a model of your own"), href=f"#{Settings().to_link()}"),
        )
        self._about.write(flow(about, choices))


def _why_not(state: State) -> Content:
    """To wait for a model file is no fault."""
    if state.settings.model == FROM_FILE:
        return callout(tag("p", state.model_problem))
    return refusal_callout(state.model_problem)


def _describe(model: SavedModel) -> Content:
    outcome = model.pipeline.outcome
    text = N_("This model gives the probability of each class of {column:q}, from {inputs:names}.")
    if model.pipeline.family.has_threshold:
        text = N_(
            "This model gives the probability of {column:q} being {positive:q}, from "
            "{inputs:names}. A case is called {positive:q} when that probability is "
            "{threshold:short} or more."
        )
    values = {"column": outcome.column, "positive": outcome.positive, "threshold": model.threshold}
    return [
        tag("p", say(text, inputs=model.sources, **values), class_="lead"),
        tag("p", recalibration_sentence(model)) if model.recalibration else None,
        hint(say(_TYPED_IN)) if model.pipeline.is_typed else None,
        hint(say("It runs in your browser: nothing that you type or choose is sent anywhere.")),
    ]
