"""The valleys of a loss, seen from the side."""

from lrweb.analysis.lab.pictures.valleys import loss_slice
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Loss along one weight", loss_slice)
