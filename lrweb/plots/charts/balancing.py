"""Every balancing method, beside just moving the threshold."""

from lrweb.analysis.lab.pictures.rivals import balancing
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Ways to treat a rare class", balancing)
