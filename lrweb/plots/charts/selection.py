"""The lasso, best subset and chi-square, by the number of terms kept."""

from lrweb.analysis.lab.pictures.rivals import selection
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Ways to choose features", selection)
