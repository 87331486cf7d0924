"""The cross-validated calibration slope stands for the fitted model on new rows."""

import numpy as np
import pytest

import lrweb
from lrweb.core.inference.calibration import calibration_slope
from lrweb.core.metrics.predictions import Predictions
from tests.analysis.models import codes, fitted, notice, with_remedy


def study(seed, rows, columns, spread=1.0):
    random = np.random.RandomState(seed)
    x = random.normal(size=(columns, rows)).round(3)
    y = 1 * (spread * x.sum(axis=0) / columns**0.5 - 1 + random.logistic(size=rows) > 0)
    return {f"x{at}": values for at, values in enumerate(x)} | {"y": y}


@pytest.mark.parametrize(
    ("rows", "columns", "spread", "link", "times"),
    [
        (150, 6, 0.8, "", 100),
        pytest.param(100, 5, 1.0, "", 500, marks=pytest.mark.slow),
        pytest.param(300, 15, 1.0, "", 500, marks=pytest.mark.slow),
        pytest.param(200, 10, 0.8, "lambda=0.02", 500, marks=pytest.mark.slow),
    ],
)
def test_the_verdict_rests_on_a_slope_near_the_true_one(rows, columns, spread, link, times):
    new, found = study(10**6, 5000, columns, spread), []
    table = lrweb.table_from_columns(new)
    for seed in range(times):
        result = fitted(study(seed, rows, columns, spread), f"target=y&positive=1&{link}")
        probabilities = result.pipeline.probabilities(table, np.arange(table.n_rows))
        true = calibration_slope(Predictions.of(probabilities, new["y"]))
        (event,) = lrweb.validate(result).calibration
        low, high = event.judged_slope.interval
        found.append((event.slope.value - true, event.judged_slope.value - true, low < true < high))
    pooled_bias, bias, coverage = np.mean(found, axis=0)
    assert pooled_bias < -0.07
    assert abs(bias) < 0.06
    assert coverage >= 0.9


def test_the_slope_reported_is_that_of_the_held_out_predictions():
    result = fitted(study(0, 150, 6))
    scores = (folds := lrweb.validate(result)).to_dict(0.5)
    assert scores["calibration_slope"] == pytest.approx(calibration_slope(folds.pooled))
    assert scores["calibration_slope"] < folds.calibration[0].judged_slope.value <= 1
    test = lrweb.validate(result, lrweb.table_from_columns(study(1, 150, 6, 0.5)))
    assert test.to_dict(0.5)["calibration_slope"] == pytest.approx(calibration_slope(test.pooled))
    assert test.calibration[0].judged_slope.value == pytest.approx(calibration_slope(test.pooled))


@pytest.mark.parametrize(
    ("link", "offered"),
    [
        ("", ["shrink=true"]),
        ("lambda=0.001", ["lambda=cv"]),
        ("offset=x0", ["lambda=cv&l1_ratio=0"]),
    ],
)
def test_probabilities_that_are_too_extreme_have_remedies_that_work(link, offered):
    columns = study(0, 200, 25)
    result = fitted(columns, f"target=y&resamples=20&{link}")
    remedies = notice(lrweb.validate(result), "miscalibrated").remedies
    assert [each.link for each in remedies] == offered
    if "offset" not in link:
        for each in remedies:
            mended = lrweb.fit(result.study.source, with_remedy(result.study.settings, each))
            assert "miscalibrated" not in codes(lrweb.validate(mended))
