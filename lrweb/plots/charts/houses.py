"""Too simple and too flexible, in linear regression."""

from lrweb.analysis.lab.pictures.least_squares import houses
from lrweb.plots.picture import picture_chart

CHART = picture_chart("House prices", houses)
