"""The pipeline's step that picks the penalty's strength, in folds of the training rows alone."""

from dataclasses import replace
from functools import partial

import numpy as np

from lrweb.analysis.fitting.balancing import balance, class_emphasis
from lrweb.analysis.fitting.objectives import coefficients_of, objectives_of
from lrweb.analysis.fitting.selection import select_terms
from lrweb.analysis.study.sample import Sample
from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.sampling.folds import Fold, make_folds
from lrweb.core.solvers.path import fit_path, strength_grid
from lrweb.core.solvers.strength import PathLosses, cross_validate_path
from lrweb.core.work import Progress, Work
from lrweb.data.features.encoding import design_of
from lrweb.notices import Message, Question, Refusal, Remedy, Unanswered
from lrweb.settings.validation import ValidationSettings

_STRENGTHS = 50
_MOST_FOLDS = 10
"""Tuning runs again inside every outer fold, so its cost grows with the square of the folds."""
_STRENGTHS_OFFERED = (
    Remedy(Message("strong_penalty"), "lambda=1"),
    Remedy(Message("mild_penalty"), "lambda=0.1"),
)


def tune(sample: Sample, settings: ValidationSettings, terms: Indices) -> Work[PathLosses]:
    """Every fold selects and balances for itself, or copies of a row would vouch for each other."""
    count = min(settings.folds, _MOST_FOLDS)
    folds = make_folds(sample.strata, sample.sample_weight, count, settings.seed, sample.groups)
    if not folds:
        raise Unanswered([Question(Message("penalty_strength"), (), _STRENGTHS_OFFERED)])
    emphasised = sample.sample_weight * class_emphasis(sample, settings)
    weighted = replace(sample, sample_weight=emphasised)
    grids = [strength_grid(x, _STRENGTHS) for x in objectives_of(weighted, settings, terms, 0.0)]
    strengths = max(grids, key=lambda grid: grid[0])
    losses_in = partial(_held_out_losses, sample, settings, terms, strengths)
    scores = yield from cross_validate_path(strengths, folds, losses_in)
    if not len(scores.strengths):
        raise Refusal(Message("no_penalty_fits"))
    return scores


def coefficient_path(
    sample: Sample, settings: ValidationSettings, terms: Indices, strengths: Vector
) -> Work[Matrix]:
    """Strengths x a pipeline's rows of coefficients x all the terms, on the original scale."""
    paths = []
    for part in (yield from balance(sample, settings)):
        fitted = []
        for objective in objectives_of(part, settings, terms, 0.0):
            fitted.append((objective, (yield from fit_path(objective, strengths))))
        paths.append(coefficients_of(fitted, sample.family, terms, len(sample.features.terms)))
    return np.asarray(np.mean(paths, axis=0))


def _held_out_losses(
    sample: Sample, settings: ValidationSettings, terms: Indices, strengths: Vector, fold: Fold
) -> Work[Vector]:
    cases = fold.train
    sample = sample.pooled_for(cases)
    train = sample.take(cases)
    if settings.select != "none":
        terms = yield from select_terms(train, settings)
    path = yield from coefficient_path(train, settings, terms, strengths)

    test = sample.take(fold.test)
    design, family = design_of(test.features, test.values), test.family
    # A balanced fit aims at balanced classes, so that is what it is judged on.
    sample_weight = test.sample_weight * class_emphasis(sample, settings)[fold.test.rows]
    losses = []
    for coefficients in path:
        yield Progress("tuning")
        eta = design.linear_predictor(coefficients)
        losses.append(-family.log_likelihood(eta, test.target, sample_weight) / sample_weight.sum())
    return np.array(losses)
