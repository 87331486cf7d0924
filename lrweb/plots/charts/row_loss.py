"""The two curves of log loss, with the rows on them."""

from lrweb.analysis.lab.pictures.scores import row_loss
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Loss of each row", row_loss)
