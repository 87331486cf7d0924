"""A model's scores on new rows, and its recalibration, as the page and the command tell them."""

from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.recalibration import possible_recalibrations
from lrweb.analysis.validation.validate import Validation
from lrweb.report.metrics import score_tables
from lrweb.report.prediction.calibration import calibration_methods
from lrweb.report.terminal import text_block
from lrweb.report.validation import headline
from lrweb.translation import N_
from lrweb.wording import paragraph, say

OFFER = N_(
    "Recalibrating gives a new model whose probabilities match these rows, and which ranks rows "
    "just as this one does. A new intercept mends their level; a new slope, their spread."
)
_MOVED = N_(
    "It has been recalibrated on {x.cases:count} cases: its log-odds are the original model's "
    "plus {x.intercept:number}."
)
_STRETCHED = N_(
    "It has been recalibrated on {x.cases:count} cases: its log-odds are {x.slope:number} times "
    "the original model's, plus {x.intercept:number}."
)
_SAVED = N_("The scores above are of the model as it was. A new one has been saved.")
_APPLIED = N_("A logistic regression model of {column:q} was applied, unchanged, to {method}.")


def recalibration_sentence(model: SavedModel) -> str:
    done = model.recalibration
    return say(_MOVED if done.slope == 1 else _STRETCHED, x=done) if done else ""


def offered(model: SavedModel, validation: Validation) -> list[str]:
    """The ways to recalibrate, if the probabilities are off on test rows."""
    if validation.test is None or validation.calibration_verdict.grade != "off":
        return []
    return possible_recalibrations(model, validation.pooled)


def new_rows_text(
    model: SavedModel, validation: Validation, saved: SavedModel | None = None
) -> str:
    """For the terminal. `saved` is what recalibrating on these rows has made of the model."""
    opening = paragraph(recalibration_sentence(model), headline(validation, model.threshold))
    tables = score_tables(model.pipeline.outcome, validation, model.threshold)
    blocks = [text_block([opening], validation.notices, tables)]
    if saved:
        blocks.append(text_block([paragraph(say(_SAVED), recalibration_sentence(saved))]))
    elif ways := offered(model, validation):
        commands = (f"    --recalibrate {way} --save NEW.json" for way in ways)
        blocks.append("\n".join([text_block([say(OFFER)]), *commands]))
    return "\n\n".join(blocks) + "\n"


def new_rows_methods(model: SavedModel, validation: Validation) -> str:
    return paragraph(
        say(_APPLIED, column=model.pipeline.outcome.column, method=validation.method),
        recalibration_sentence(model),
        *calibration_methods(validation),
        say("The analysis was done in lrweb."),
    )
