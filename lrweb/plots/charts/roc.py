"""The ROC curve of an experiment's predictions."""

from lrweb.plots.chart import Chart
from lrweb.plots.judging import JudgedCurve, judged, scores_in_words
from lrweb.plots.roc import RocPlot

CHART = Chart("ROC curve", judged, lambda: JudgedCurve(RocPlot()), scores_in_words)
