"""The covariance of a fit, by the kind of errors that its study asks for."""

import numpy as np

from lrweb.analysis.fitting.unpenalised import Fit
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.inference.sandwich import hidden_variance, sandwich
from lrweb.core.work import Work
from lrweb.notices import Message, Refusal

BLIND, DIM = 0.2, 0.035
"""Shares of a coefficient's variance that one cluster hides from a sandwich.

A level spread evenly over k clusters hides up to 1 / k² in each: so about two clusters, and five.
"""


def cluster_codes(study: Study) -> Indices | None:
    """The independent units for a sandwich, where they are not single cases."""
    if study.settings.cluster is None:
        # The trials of one row share whatever makes rows vary more than a binomial does.
        by_row = study.survey or (study.errors == "robust" and study.outcome.trials)
        return study.rows if by_row else None
    clusters = study.table[study.settings.cluster].categories.codes
    codes = (study.survey.units if study.survey else clusters)[study.rows]
    if codes.min() == codes.max():
        raise Refusal(Message("one_cluster", column=study.settings.cluster))
    return codes


def working_covariance(study: Study, fit: Fit) -> Work[Matrix]:
    assert fit.estimate is not None
    if study.errors == "model":
        return fit.estimate.covariance
    clusters, survey = cluster_codes(study), study.survey
    if survey and survey.strata_column:
        strata = survey.strata[study.rows]
        of_units, of_strata = (study.sample_weight * np.sqrt(x)[strata] for x in survey.corrections)
        whole = yield from sandwich(fit.objective, fit.estimate, of_units, clusters)
        return whole - (yield from sandwich(fit.objective, fit.estimate, of_strata, strata))
    found = yield from sandwich(fit.objective, fit.estimate, study.sample_weight, clusters)
    if clusters is None or study.errors == "robust":
        return found
    count = survey.n_units if survey else len(np.unique(clusters))
    return np.asarray(found * count / (count - 1))


def hidden_shares(study: Study, fit: Fit) -> Work[Vector]:
    """By coefficient. A single case hides nothing, as its variance follows from its probability."""
    assert fit.estimate is not None
    clusters = cluster_codes(study)
    if clusters is None or (study.settings.cluster is None and not study.outcome.trials):
        return np.zeros(len(fit.touched))
    hidden = yield from hidden_variance(fit.objective, fit.estimate, clusters, DIM)
    return np.where(fit.touched, 0.0, hidden)
