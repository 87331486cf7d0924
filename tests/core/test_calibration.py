"""The calibration line against statsmodels, and where it has no estimate."""

import numpy as np
import pytest
import statsmodels.api as sm

from lrweb.core.inference.calibration import calibration_intercept, calibration_line
from lrweb.core.losses.log import logit, sigmoid
from lrweb.core.metrics.predictions import Predictions


@pytest.mark.parametrize(
    ("shift", "stretch"), [(0, 1), (-9, 1), (12, 0.2), (0, 12), (1, -3), (0.3, 1e-4), (-25, 4)]
)
def test_the_line_is_found_however_far_off_the_probabilities_are(shift, stretch):
    random = np.random.RandomState(1)
    truth, counts = random.normal(size=400), random.randint(4, size=400) * 1.0
    labels, given = random.rand(400) < sigmoid(truth), sigmoid(shift + stretch * truth)
    rows, log_odds = Predictions.of(given, labels, counts), logit(given)
    options = {"family": sm.families.Binomial(), "freq_weights": counts}
    line = sm.GLM(labels, sm.add_constant(log_odds), **options).fit(tol=1e-13).params
    assert calibration_line(rows) == pytest.approx(line, rel=1e-8)
    corrected = sigmoid(log_odds + calibration_intercept(rows))
    assert counts @ corrected == pytest.approx(counts @ labels, rel=1e-9)


@pytest.mark.parametrize(
    ("given", "labels"),
    [
        ([0.1, 0.2, 0.7, 0.9], [0, 0, 1, 1]),
        ([0.1, 0.2, 0.7, 0.9], [1, 1, 0, 0]),
        ([0.1, 0.5, 0.5, 0.9], [0, 0, 1, 1]),
        ([0.3, 0.3, 0.3, 0.3], [0, 1, 0, 1]),
        ([0.0, 0.0, 0.0, 0.0], [0, 1, 0, 1]),
    ],
)
def test_classes_that_do_not_overlap_have_an_intercept_but_no_slope(given, labels):
    rows = Predictions.of(np.array(given), np.array(labels))
    assert calibration_line(rows) is None
    corrected = sigmoid(logit(np.array(given)) + calibration_intercept(rows))
    assert corrected.sum() == pytest.approx(2)
