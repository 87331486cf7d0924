"""Bias and variance: one boundary for each of many samples."""

from lrweb.analysis.lab.pictures.flexibility import resamples
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Boundaries from other samples", resamples)
