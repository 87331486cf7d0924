"""Whether an experiment's probabilities come true as often as they say."""

from lrweb.plots.calibration import CalibrationPlot
from lrweb.plots.chart import Chart
from lrweb.plots.judging import Judged, judged


class JudgedCalibration:
    def __init__(self) -> None:
        self._plot = CalibrationPlot()
        self.figure, self.summary = self._plot.figure, ""

    def update(self, view: Judged) -> None:
        self._plot.update(view.predictions, view.classes)
        self.summary = f"On {view.rows}. {self._plot.summary}"


CHART = Chart("Calibration", judged, JudgedCalibration)
