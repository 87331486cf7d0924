"""A score becomes a probability: the step function beside the sigmoid."""

from lrweb.analysis.lab.pictures.scores import squash
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Step and sigmoid", squash)
