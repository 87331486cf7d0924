import numpy as np
import pytest

import lrweb
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.summary import score_folds
from lrweb.report.metrics import confusion_table, score_tables
from tests.analysis.models import fitted, patients


def test_the_confusion_table_of_two_classes_starts_with_the_positive_one():
    chances = np.array([0.9, 0.8, 0.7, 0.1, 0.2, 0.3])
    labels = np.array([1, 1, 1, 1, 0, 0])
    scores = score_folds([Predictions.of(chances, labels)])
    result = fitted({"x": range(8), "y": ["no", "yes"] * 4}, "target=y&feature=x")
    table = confusion_table(result.pipeline.outcome, scores)
    assert table.header[1:] == ['Called "yes"', 'Called "no"']
    assert table.rows == [['Really "yes"', "3", "1"], ['Really "no"', "0", "2"]]


@pytest.mark.parametrize(("role", "told"), [("survey_weights", True), ("weights", False)])
def test_counts_that_are_sums_of_sampling_weights_say_so(role, told):
    result = fitted(patients() | {"w": 1 + np.arange(300) % 3}, f"target=y&feature=age&{role}=w")
    tables = score_tables(result.pipeline.outcome, lrweb.validate(result), 0.5)
    (calls,) = (each for each in tables if each.header[0] == "Truth")
    assert any("." in cell for row in calls.rows for cell in row[1:]) == told
    assert any("sampling weights" in note for note in calls.notes) == told
