"""Every setting of an analysis of a table."""

from lrweb.settings.model import ModelSettings
from lrweb.settings.preparation import PreparationSettings
from lrweb.settings.reading import ReadingSettings
from lrweb.settings.validation import ValidationSettings

OF_ONE_OUTCOME: dict[str, object] = {
    "positive": None,
    "baseline": None,
    "order": [],
    "class_weight": {},
}
"""The settings that name classes, and so start afresh with another outcome."""

DESIGN_ROLES = ("weights", "survey_weights", "survey_strata", "cluster", "offset", "matched")
COLUMN_ROLES = (*DESIGN_ROLES, "trials", "group")
"""The settings that give a column a part other than outcome or feature."""


class Settings(ValidationSettings, ModelSettings, PreparationSettings, ReadingSettings):
    """How a table is read and prepared, what is modelled, and how the model is judged."""


Settings.view = "classify"  # type: ignore[assignment]  # param takes this as a new default
