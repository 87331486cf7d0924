"""What each loss charges for being right or wrong."""

from lrweb.analysis.lab.pictures.scores import margins
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Loss by margin", margins)
