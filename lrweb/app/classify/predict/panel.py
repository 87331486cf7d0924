"""Keeps `state.model` in step with a result, a model file or a link, and offers it for use."""

from dataclasses import replace

import panel as pn

from lrweb.analysis.saved.loading import load_model
from lrweb.analysis.saved.model import SavedModel
from lrweb.app.classify.predict.case import CaseForm
from lrweb.app.classify.predict.file import FileScorer
from lrweb.app.classify.state import State
from lrweb.app.kit.elements import button, buttons, callout, file_button, hint
from lrweb.app.kit.folds import Fold
from lrweb.app.kit.panes import Html, box
from lrweb.app.page import ChosenFile
from lrweb.data.packing import unpack
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.wording import names, quoted, short

FROM_FILE = "file"
"""Stands in the address for a loaded model, which goes into a link only through Share model."""


class PredictPanel(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._loaded: SavedModel | None = None
        self._about = Html()
        form = CaseForm(state)
        self._case = Fold(state.page, "classify.case", "Try one case", form.build)
        self._case.summary = "Type in its values and see why it gets its probability"
        self._tools = box(FileScorer(state), self._case)
        state.page.on_file("model", self._load)
        state.param.watch(self._follow, "result")
        state.settings.param.watch(self._follow, "model")
        state.settings.param.watch(self._move_threshold, "threshold")
        self._follow()

    def __panel__(self) -> pn.Column:
        return box(self._about, self._tools)

    def _load(self, file: ChosenFile) -> None:
        self._loaded = load_model(file.content)
        if self._state.settings.model == FROM_FILE:
            self._follow()
        else:
            self._state.page.navigate(Settings(model=FROM_FILE).to_link())

    def _follow(self, *_: object) -> None:
        state, packed = self._state, self._state.settings.model
        if packed is None:
            state.model = state.result and SavedModel.of(state.result, state.settings.threshold)
            self._about.write()
            self._tools.visible = True
            return
        problem = "This address stands for a model file. Load that file to use it."
        try:
            state.model = self._loaded if packed == FROM_FILE else load_model(unpack(packed))
        except Refusal as refusal:
            state.model, problem = None, f"The model in this link cannot be used. {refusal}"
            state.page.alert(problem)
        self._tools.visible = self._case.opened = state.model is not None
        about = _describe(state.model) if state.model else callout(tag("p", problem))
        choices = buttons(
            button("Save model", "classify.save", kind="small") if state.model else None,
            file_button("Load model", "Load model", "model", "small"),
            tag("a", "Fit a model of your own", href=f"#{Settings().to_link()}"),
        )
        self._about.write(tag("div", about, choices, class_="flow"))

    def _move_threshold(self, *_: object) -> None:
        state = self._state
        if state.model is not None and state.settings.model is None:
            state.model = replace(state.model, threshold=state.settings.threshold)


def _describe(model: SavedModel) -> Content:
    outcome = model.pipeline.outcome
    inputs = names(each.name for each in model.pipeline.features.inputs)
    subject, calls = f"each class of {quoted(outcome.column)}", ""
    if outcome.positive is not None:
        subject = f"{quoted(outcome.column)} being {quoted(outcome.positive)}"
        calls = (
            f" A case is called {quoted(outcome.positive)} when that probability is "
            f"{short(model.threshold)} or more."
        )
    return [
        tag(
            "p",
            f"This model gives the probability of {subject}, from {inputs}.{calls}",
            class_="lead",
        ),
        hint("It runs in your browser: nothing that you type or choose is sent anywhere."),
    ]
