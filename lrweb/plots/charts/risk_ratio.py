"""The odds ratio, and the risk ratio that it means at each starting probability."""

from lrweb.analysis.lab.pictures.reading import risk_ratio
from lrweb.plots.picture import picture_chart

CHART = picture_chart("Odds ratio and risk ratio", risk_ratio)
