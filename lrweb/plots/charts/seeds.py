"""The racing optimisers on many samples, after the same passes."""

from lrweb.analysis.lab.pictures.online import seeds
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Accuracy at equal cost", seeds)
