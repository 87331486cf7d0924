"""The first feature's effect with and without the second held fixed."""

from lrweb.analysis.lab.pictures.reading import confounder
from lrweb.plots.picture import picture_chart

CHART = picture_chart("By itself, and adjusted", confounder)
