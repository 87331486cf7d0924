"""The probability given to what happened, row by row."""

from lrweb.analysis.lab.pictures.scores import likelihood
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Likelihood of each row", likelihood)
