import numpy as np

from lrweb.plots.sigmoid import SigmoidPlot, scored_rows
from tests.analysis.models import fitted


def caption(result):
    plot = SigmoidPlot()
    plot.update(scored_rows(result, 0.5))
    return plot.summary


def test_a_row_of_trials_counts_once():
    doses = {"dose": np.arange(6), "y": [0, 2, 3, 7, 8, 10], "n": [10] * 6}
    said = caption(fitted(doses, "target=y&trials=n"))
    assert "The scores of 6 rows run" in said
    assert "at least 0.5 for 3 of them" in said


def test_with_several_classes_it_says_what_a_score_is():
    rows = {"x": np.arange(60) % 7, "y": list("abc") * 20}
    assert "own class" in caption(fitted(rows))
