"""What if: the same study with fewer rows, with its classes balanced, or with a penalty."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.held_out import fit_fold, folds_of, predictions_for
from lrweb.analysis.result import Result
from lrweb.analysis.selection import select_terms
from lrweb.analysis.tuning import coefficient_path, tune
from lrweb.analysis.validation import Validation, cross_validate
from lrweb.core.arrays import Matrix, Vector
from lrweb.core.folds import Fold, stratified_share
from lrweb.core.metrics import mean_of
from lrweb.core.strength import PathScores
from lrweb.core.work import Progress, Work, reporting
from lrweb.notices import Refusal
from lrweb.wording import fixed, short

_SHARES = (0.1, 0.2, 0.4, 0.7, 1.0)
_SMALL_GAP = 0.02
_FEWEST_CASES = 4
"""In each of two classes. A smaller sample says nothing."""


@dataclass(frozen=True)
class LearningCurve:
    """The mean AUC over folds, on the cases trained on and on those held out, by training size."""

    sizes: Vector
    training: Vector
    held_out: Vector

    @property
    def verdict(self) -> str:
        """More rows raise the held-out score towards the training score, and no further."""
        gap = self.training[-1] - self.held_out[-1]
        if gap < _SMALL_GAP:
            return (
                "Hardly. The model does about as well on new rows as on its own, so further "
                "rows would add little."
            )
        return (
            f"Perhaps. The AUC is {fixed(gap)} higher on the model's own rows than on new ones, "
            "and more rows would narrow that gap."
        )


@dataclass(frozen=True)
class PenaltyPath:
    """`coefficients` is strengths x `names`, per standard deviation, without the intercepts."""

    scores: PathScores
    coefficients: Matrix
    names: tuple[str, ...]

    @property
    def verdict(self) -> str:
        best, loss = self.scores.position("cv"), self.scores.mean
        if best == len(loss) - 1:
            return "No. The log loss on new rows is least with the weakest penalty."
        gain = loss[-1] - loss[best]
        change = f"The best penalty lowers the log loss on new rows by {short(gain, 2)}"
        if gain <= self.scores.error[best]:
            return f"Hardly. {change}, which is within chance."
        return f"Yes. {change}, to {fixed(loss[best])}."


def penalty_path(result: Result) -> Work[PenaltyPath]:
    sample, settings = result.trained.sample, result.study.settings
    if not settings.lambda_ and result.trained.tuning:
        # The fit has fallen back on a ridge, so that is the path to show.
        settings = settings.replace(l1_ratio=0, standardize=True, nuclear=False)
    terms = yield from select_terms(sample, settings)
    tuning = result.trained.tuning or (yield from tune(sample, settings, terms))
    path = yield from coefficient_path(sample, settings, terms, tuning.scores.strengths)
    names = [term.name for term in sample.features.terms[1:]]
    if sample.n_classes > 2:
        names = [f"{name} ({label})" for label in sample.outcome.classes for name in names]
    standardised = (path * sample.design.scale)[:, :, 1:].reshape(len(path), -1)
    return PenaltyPath(tuning.scores, standardised, tuple(names))


def learning_curve(result: Result) -> Work[LearningCurve]:
    folds = folds_of(result.study)
    second_largest = np.sort(result.study.class_sizes)[-2]
    shares = [each for each in _SHARES if each == 1 or each * second_largest >= _FEWEST_CASES]
    points = []
    for done, share in enumerate(shares):
        progress = Progress("Drawing the learning curve", done / len(shares))
        try:
            points.append((yield from reporting(_scores_at(result, folds, share), progress)))
        except Refusal:
            # A few rows can be too few to fit where all of them are not.
            if share == 1:
                raise
    return LearningCurve(*np.array(points, dtype=float).T)


def compare_balancing(result: Result) -> Work[dict[str, Validation]]:
    """Each `balance` method, cross-validated on the same folds."""
    settings = result.study.settings
    methods = settings.param.balance.objects
    compared = {}
    for done, method in enumerate(methods):
        study = replace(result.study, settings=settings.replace(balance=method))
        progress = Progress("Comparing ways to balance the classes", done / len(methods))
        compared[method] = yield from reporting(cross_validate(study, result), progress)
    return compared


def _scores_at(result: Result, folds: list[Fold], share: float) -> Work[list[float | None]]:
    study = result.study
    by_fold = []
    for fold in folds:
        cases = stratified_share(fold.train, study.target, share, study.settings.seed, study.groups)
        pipeline = (yield from fit_fold(study, cases, result.pipeline)).pipeline
        aucs = (predictions_for(study, each, pipeline).auc() for each in (cases, fold.test))
        by_fold.append((cases.total, *aucs))
    return [mean_of(column) for column in zip(*by_fold, strict=True)]
