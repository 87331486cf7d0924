"""Gradient descent under each way of scaling the features."""

from lrweb.analysis.lab.pictures.valleys import scalings
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Scalings compared", scalings)
