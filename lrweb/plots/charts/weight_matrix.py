"""The weights of several classes, and their singular values."""

from lrweb.analysis.lab.pictures.weights import weight_matrix
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Weight matrix", weight_matrix)
