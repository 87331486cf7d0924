"""The 95% intervals of many fresh samples, against the true odds ratio."""

from lrweb.analysis.lab.pictures.reading import coverage
from lrweb.plots.picture import picture_chart

CHART = picture_chart("A hundred studies", coverage)
