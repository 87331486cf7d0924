"""Training and test error as the rows grow in number."""

from lrweb.analysis.lab.pictures.flexibility import sizes
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Error by amount of data", sizes)
