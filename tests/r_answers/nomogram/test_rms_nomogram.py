from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lrweb
from lrweb.analysis.by_hand.scales import scales_of
from lrweb.analysis.saved.model import SavedModel
from lrweb.data.examples.catalogue import EXAMPLES

ANSWERS = pd.read_csv(Path(__file__).with_name("answers.csv"), dtype={"value": str})


@pytest.mark.parametrize(("table", "shape"), [("titanic", "spline4"), ("stroke", "poly2")])
def test_every_scale_has_the_points_of_rms(table, shape):
    axes = dict(list(ANSWERS[ANSWERS.table == table].groupby("input")))
    settings = lrweb.Settings(
        target=EXAMPLES[table].target, feature=list(axes), shape={"Age": shape}, missing="drop"
    )
    scales = scales_of(SavedModel.of(lrweb.fit(EXAMPLES[table].read(), settings)))
    assert {each.name for each in scales.scales} == axes.keys()
    for scale in scales.scales:
        axis, points = axes[scale.name], 100 * scale.log_odds / scales.longest
        places = axis.value.map(scale.levels.index if scale.levels else float)
        # Ages in whole years miss the curve's lowest point, and its bend between years.
        assert np.interp(places, scale.values, points) == pytest.approx(
            axis.points, abs=0.1 if scale.whole else 0.001
        )
