"""SGD and FTRL predict each row before they learn from it."""

from lrweb.analysis.lab.pictures.online import stream
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Loss on a stream", stream)
