"""An experiment's settings, with those that Classify needs to model a whole example table."""

from copy import copy

from lrweb.settings.lab import LabSettings
from lrweb.settings.model import ModelSettings


class WholeTableSettings(LabSettings):
    missing = copy(ModelSettings.param.missing)
    reference = copy(ModelSettings.param.reference)
