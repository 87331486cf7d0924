"""What a fit of a sample minimises."""

from dataclasses import replace

import numpy as np

from lrweb.analysis.study.sample import Sample
from lrweb.core.arrays import Indices, Matrix
from lrweb.core.families.base import Family
from lrweb.core.objective import Objective
from lrweb.core.penalties import penalty_of
from lrweb.settings.validation import ValidationSettings


def objectives_of(
    sample: Sample, settings: ValidationSettings, terms: Indices, strength: float | None = None
) -> list[Objective]:
    """The likelihoods of these terms or, given a `strength`, the penalised objectives."""
    family, design = sample.family, sample.design.select(terms)
    plain = family.objectives(design, sample.target, sample.sample_weight, strength is not None)
    if strength is None:
        return plain
    nuclear = settings.nuclear and family.has_nuclear_norm
    scale = None if settings.standardize else design.scale
    penalty = penalty_of(strength, settings.l1_ratio, nuclear, scale)
    return [replace(each, penalty=penalty) for each in plain]


def coefficients_of(
    fitted: list[tuple[Objective, Matrix]], family: Family, terms: Indices, n_terms: int
) -> Matrix:
    """A pipeline's coefficients, from each objective with its own. Leading axes are kept."""
    rows = np.concatenate(
        [each.design.to_original(each.expanded(coef)) for each, coef in fitted], axis=-2
    )
    coefficients = np.zeros((*rows.shape[:-2], family.n_predictors, n_terms))
    coefficients[..., -rows.shape[-2] :, terms] = rows
    return coefficients
