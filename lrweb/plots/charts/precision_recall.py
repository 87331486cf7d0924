"""Precision against recall for an experiment's predictions."""

from lrweb.plots.chart import Chart
from lrweb.plots.judging import JudgedCurve, judged, scores_in_words
from lrweb.plots.precision_recall import PrecisionRecallPlot

CHART = Chart(
    "Precision and recall", judged, lambda: JudgedCurve(PrecisionRecallPlot()), scores_in_words
)
