"""A saved model on another kind of row, against `glm` and `rms::val.prob`."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import lrweb
from lrweb.data.examples.catalogue import EXAMPLES

ANSWERS = json.loads(Path(__file__).with_name("answers.json").read_text())
CASES = {
    "titanic": ("Survived", ["Sex", "Fare"], "Class", "third"),
    "churn": ("Churn", ["Day minutes", "Service calls"], "International plan", "no"),
}


@pytest.mark.parametrize("name", CASES)
def test_scores_and_recalibrations_are_rs(name, tmp_path):
    (target, features, column, fitted), expected = CASES[name], ANSWERS[name]
    frame = pd.read_csv(io.BytesIO(EXAMPLES[name].content()))
    own = frame[column] == fitted
    old, new = (frame[rows].to_csv(index=False).encode() for rows in (own, ~own))
    result = lrweb.fit(lrweb.read_table(old), lrweb.Settings(target=target, feature=features))
    lrweb.save_model(result, tmp_path / "model.json")
    model = lrweb.load_model(tmp_path / "model.json")
    validation = lrweb.validate(model, new)
    scores = validation.to_dict(0.5)
    for score in ("auc", "brier", "calibration_slope"):
        assert scores[score] == pytest.approx(expected[score], rel=1e-6)
    for way in ("intercept", "slope"):
        mended = lrweb.recalibrate(model, new, slope=way == "slope")
        correction = [mended.recalibration.intercept, mended.recalibration.slope]
        assert correction == pytest.approx(expected[way]["correction"], rel=1e-6)
        first = lrweb.predict(mended, new).probabilities[:6, 1]
        assert first == pytest.approx(expected[way]["first"], rel=1e-6)
    validation.report(tmp_path / "report.html")
    assert "Its probabilities are too low" in (tmp_path / "report.html").read_text()
