"""Judges a matched model on sets that it has not seen. Only the order within a set means much."""

from dataclasses import dataclass

import numpy as np

from lrweb.analysis.inference.result import Result
from lrweb.analysis.validation.held_out import fit_fold, folds_of
from lrweb.core.metrics.concordance import Concordance
from lrweb.core.work import Progress, Work, reporting
from lrweb.data.features.encoding import encode


@dataclass(frozen=True)
class HeldOutSets:
    concordance: Concordance
    n_folds: int

    def to_dict(self) -> dict[str, object]:
        return {**self.concordance.to_dict(), "folds": self.n_folds}


def cross_validate_sets(result: Result) -> Work[HeldOutSets]:
    study = result.study
    assert study.sets is not None
    folds, scores = folds_of(study), np.zeros(len(study.rows))
    for done, fold in enumerate(folds):
        fitting = fit_fold(study, fold.train, result.pipeline)
        pipeline = (yield from reporting(fitting, Progress("folds", done / len(folds)))).pipeline
        values = encode(pipeline.features, study.table, study.rows[fold.test.rows]).values
        scores[fold.test.rows] = pipeline.linear_predictor(values)[0]
    return HeldOutSets(Concordance.of(scores, study.target, study.sets), len(folds))
