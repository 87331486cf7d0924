"""The offer to recalibrate a model on the rows that have shown its probabilities to be off."""

from lrweb.analysis.saved.loading import load_model
from lrweb.analysis.saved.recalibration import RECALIBRATIONS, recalibrated
from lrweb.analysis.saved.writing import model_json, model_link
from lrweb.analysis.validation.validate import Validation
from lrweb.app.classify.history.moment import FROM_FILE, Attached
from lrweb.app.classify.history.state import State
from lrweb.app.kit.elements import button, buttons, callout, flow
from lrweb.app.kit.panes import Html, Part
from lrweb.app.page import Action, ChosenFile
from lrweb.markup import tag
from lrweb.notices import Refusal
from lrweb.report.prediction.new_rows import OFFER, offered
from lrweb.settings.classify import Settings
from lrweb.translation import N_
from lrweb.wording import say

_LABELS = {
    "intercept": N_("Recalibrate the intercept"),
    "slope": N_("Recalibrate the intercept and slope"),
}
_OPENED = N_("This is the recalibrated model: save or share it to keep it. Undo goes back.")


class RecalibrationOffer(Part):
    """It takes no room unless the probabilities are off."""

    def __init__(self, state: State, key: str) -> None:
        self._state, self._action = state, f"{key}.recalibrate"
        self._validation: Validation | None = None
        self._rows: Attached | None = None
        self.layout = Html()
        state.page.on_action(self._action, self._recalibrate)

    def show(self, validation: Validation | None, rows: Attached | None = None) -> None:
        """`validation` is of the state's model, on the file `rows` unless they were held out."""
        self._validation, self._rows, model = validation, rows, self._state.model
        ways = offered(model, validation) if validation and model else []
        choices = buttons(button(say(_LABELS[way]), self._action, way, "small") for way in ways)
        self.layout.write(callout(flow(tag("p", say(OFFER)), choices)) if ways else None)

    def _recalibrate(self, action: Action) -> None:
        state = self._state
        if self._validation is None or state.model is None:
            return
        model = recalibrated(state.model, self._validation.pooled, RECALIBRATIONS[action.key])
        file = ChosenFile("recalibrated-model.json", model_json(model).encode())
        try:
            packed, kept = Settings.from_link(model_link(model)).model, None
        except Refusal:
            packed, kept = FROM_FILE, file
        # Read back, so that it is the very model that a reload or a colleague gets.
        loaded, threshold = load_model(file.content), state.settings.threshold
        state.open_model(loaded, packed, threshold, model_file=kept, predict_file=self._rows)
        state.page.announce(say(_OPENED))
        state.page.reveal("predict")
