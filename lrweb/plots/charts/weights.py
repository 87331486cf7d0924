"""A bar for each weight, with exact zeros marked."""

from lrweb.analysis.lab.pictures.weights import weights
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Weights", weights)
