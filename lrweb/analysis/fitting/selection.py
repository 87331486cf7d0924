"""The pipeline's step that keeps only a few features."""

import numpy as np

from lrweb.analysis.study.sample import Sample
from lrweb.core.arrays import Indices
from lrweb.core.families.catalogue import family_for
from lrweb.core.solvers.selection import best_subset, chi_square, terms_of
from lrweb.core.work import Work
from lrweb.settings.validation import ValidationSettings


def select_terms(sample: Sample, settings: ValidationSettings) -> Work[Indices]:
    """The terms to keep. A column, or an interaction, stays or goes whole."""
    features = list(sample.features.effects.values())
    if settings.select == "none" or settings.select_count >= len(features):
        return np.arange(len(sample.features.terms))
    # Subsets are ranked by one likelihood, so a family with several borrows the default one's.
    family = sample.family if sample.family.joint else family_for(sample.n_classes)
    (objective,) = family.objectives(sample.design, sample.target, sample.sample_weight)
    choose = chi_square if settings.select == "chi2" else best_subset
    chosen = yield from choose(objective, features, settings.select_count, family)
    return terms_of(features, chosen)
