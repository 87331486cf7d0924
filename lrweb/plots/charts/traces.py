"""Each weight as a run goes on."""

from lrweb.analysis.lab.pictures.weights import traces
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Weights by step", traces)
