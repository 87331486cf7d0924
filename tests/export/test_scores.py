import numpy as np

from lrweb.core.metrics.summary import score
from lrweb.report.metrics import confusion_table
from tests.analysis.models import fitted


def test_the_confusion_table_of_two_classes_starts_with_the_positive_one():
    chances = np.array([0.9, 0.8, 0.7, 0.1, 0.2, 0.3])
    labels = np.array([1, 1, 1, 1, 0, 0])
    scores = score(np.column_stack([1 - chances, chances]), labels, np.ones(6), 0.5)
    result = fitted({"x": range(8), "y": ["no", "yes"] * 4}, "target=y&feature=x")
    table = confusion_table(result.pipeline.outcome, scores)
    assert table.header[1:] == ['Called "yes"', 'Called "no"']
    assert table.rows == [['Really "yes"', "3", "1"], ['Really "no"', "0", "2"]]
