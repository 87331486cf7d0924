"""A fitted table's rows on the sigmoid."""

import numpy as np

from lrweb.analysis.result import Result
from lrweb.plots.sigmoid import Scored


def scored_rows(result: Result, threshold: float) -> Scored:
    study = result.study
    if result.pipeline.link == "logit":
        return Scored(result.scores[0], study.target, study.outcome.classes, threshold)
    own = np.clip(
        result.probabilities[np.arange(len(study.target)), study.target], 1e-15, 1 - 1e-15
    )
    return Scored(np.log(own / (1 - own)), study.target, study.outcome.classes)
