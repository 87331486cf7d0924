"""The model of a study with imputed blanks: the mean of the fits of its completed tables."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from lrweb.analysis.fitting.pipeline import Pipeline
from lrweb.analysis.imputation.chains import impute
from lrweb.analysis.study.study import Study
from lrweb.core.work import Progress, Work, reporting
from lrweb.notices import Message, Refusal

T = TypeVar("T")
IN_A_FOLD = 5
"""Imputations, at most, for a model that is only to predict. A mean settles sooner than errors."""


def with_imputations(study: Study, count: int) -> Work[Study]:
    """Those that it has are kept where they suit, so a smaller model rests on the same tables."""
    if study.imputations and study.imputations.suit(study.features, study.rows):
        return study
    return replace(study, imputations=(yield from impute(study, count)))


def fit_completed(
    study: Study,
    fit: Callable[[Study, Pipeline | None], Work[tuple[Pipeline, T]]],
    start: Pipeline | None = None,
) -> Work[tuple[Pipeline, list[T]]]:
    """The mean model, and what else `fit` finds in each table. Only one is held at a time.

    All have the same estimator: if separation calls for Firth's in one table, every table gets it.
    """
    assert study.imputations is not None
    count, models, found = len(study.imputations.donors), [], []
    for done in range(count):
        progress = Progress("imputed_fits", done / count)
        start, own = yield from reporting(fit(study.completed(done), start), progress)
        if start.method == "penalised":
            raise Refusal(Message("imputation.separated"))
        if start.method == "firth" and study.settings.method != "firth":
            firth = replace(study, settings=study.settings.replace(method="firth"))
            return (yield from fit_completed(firth, fit))
        models.append(start.coefficients)
        found.append(own)
    assert start is not None
    return replace(start, coefficients=np.mean(models, axis=0)), found
