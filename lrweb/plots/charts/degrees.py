"""Training and test error at each polynomial degree."""

from lrweb.analysis.lab.pictures.flexibility import degrees
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Error by degree", degrees)
