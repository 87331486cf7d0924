"""How well a model predicts rows that it has not seen: in folds, on test rows, by the bootstrap."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np

from lrweb.analysis.inference.result import Result
from lrweb.analysis.study.holdout import held_rows, holdout_notices
from lrweb.analysis.study.study import Study
from lrweb.analysis.validation.calibration import EventCalibration, events_of
from lrweb.analysis.validation.external import ExternalTest, model_for_testing, score_file
from lrweb.analysis.validation.held_out import folds_of, learn_fold, predictions_for, reason_of
from lrweb.analysis.validation.leakage import leakage_notices
from lrweb.analysis.validation.matched import HeldOutSets, cross_validate_sets
from lrweb.analysis.validation.miscalibration import OVERFITTED, CalibrationVerdict
from lrweb.analysis.validation.optimism import (
    against_overfitting,
    correct_for_optimism,
    flattery_notices,
)
from lrweb.core.families.base import Family
from lrweb.core.metrics.optimism import Optimism
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.ranking import Ranking
from lrweb.core.metrics.rates import DiagnosticRates
from lrweb.core.metrics.summary import Metrics, score_folds
from lrweb.core.sampling.folds import Fold
from lrweb.core.work import Progress, Work, reporting
from lrweb.data.table import Table
from lrweb.notices import Message, Notice, Refusal


@dataclass(frozen=True, eq=False)
class Validation:
    """Held-out predictions, fold by fold. With no folds, `notices` says why there are none."""

    classes: tuple[str, ...]
    family: Family
    folds: tuple[Predictions, ...]
    notices: tuple[Notice, ...] = ()
    group: str | None = None
    separated_folds: int = 0
    test: ExternalTest | None = None
    holdout: str | None = None
    """The rule that chose the test rows, unless they are a file."""
    bootstrap: Optimism | None = None
    test_file: Table | None = None
    within_sets: HeldOutSets | None = None
    """In place of folds, for matched sets, which have no probabilities to score."""

    @cached_property
    def pooled(self) -> Predictions:
        return Predictions.pooled(self.folds)

    @cached_property
    def ranking(self) -> Ranking:
        """Of all the folds together, for choosing a threshold between two classes."""
        return self.pooled.ranking()

    @cached_property
    def _scores(self) -> Metrics:
        return score_folds(self.folds)

    @cached_property
    def calibration(self) -> tuple[EventCalibration, ...]:
        """Of all the folds together. Two classes have one event: the positive class."""
        return tuple(events_of(self.family, self.classes, self.pooled, self.folds))

    @cached_property
    def calibration_verdict(self) -> CalibrationVerdict:
        return CalibrationVerdict.of(self.calibration)

    @property
    def corrected(self) -> Optimism | None:
        """The bootstrap's scores, where they lead: test rows go before them."""
        return self.bootstrap if self.folds and self.test is None else None

    @property
    def slope_is_corrected(self) -> bool:
        """Whether the bootstrap's slope says all that the folds find about calibration."""
        if self.corrected is None or self.corrected.slope is None:
            return False
        # A slope that is off by the folds must be off the same way by the bootstrap.
        told = "extreme" if round(self.corrected.slope, 2) < OVERFITTED else None
        return all(each.fault == told for each in self.calibration_verdict.faults)

    def noting(self, *notices: Notice) -> "Validation":
        """With these notices in front of its own. What has been worked out is kept."""
        noted = copy(self)
        vars(noted)["notices"] = (*notices, *self.notices)
        return noted

    def metrics(self, threshold: float) -> Metrics:
        """A threshold changes only the calls, so nothing is fitted or ranked again."""
        return self._scores.at(threshold, self.folds)

    @property
    def source(self) -> Message:
        """Where the scores are from."""
        if self.test is None:
            code = "source.grouped_folds" if self.group else "source.folds"
            return Message(code, folds=len(self.folds), group=self.group)
        seen, cases = self.test.rows_seen_in_training, float(self.pooled.sample_weight.sum())
        if self.holdout:
            return Message("source.holdout", n=cases, rule=self.holdout)
        if self.test.recalibrated_on_these_rows:
            return Message("source.recalibration", n=cases)
        if seen is None:
            return Message("source.test_unknown", n=cases)
        overlap = "none" if not seen else "all" if seen == self.test.rows_scored else "some"
        return Message(f"source.test_{overlap}_seen", n=cases, seen=seen)

    @property
    def method(self) -> str:
        return str(self.source)

    def to_dict(self, threshold: float) -> dict[str, object] | None:
        if not self.folds:
            return self.within_sets.to_dict() if self.within_sets else None
        scores = {"threshold": threshold, **self.metrics(threshold).to_dict(self.classes)}
        scores |= self._calibration_and_decisions(threshold)
        if self.test:
            return scores | asdict(self.test) | {"holdout": self.holdout}
        scores |= {"folds": len(self.folds), "group": self.group}
        aucs = [fold.auc() for fold in self.folds]
        return scores | {"separated_folds": self.separated_folds, "auc_by_fold": aucs}

    def _calibration_and_decisions(self, threshold: float) -> dict[str, object]:
        by_construction = self.test is not None and self.test.recalibrated_on_these_rows
        verdict = {"calibration": None if by_construction else self.calibration_verdict.grade}
        if not self.family.has_threshold:
            events = {self.classes[each.label]: each.to_dict() for each in self.calibration}
            lacking = dict.fromkeys(("calibration_slope", "calibration_intercept"))
            return {**verdict, **lacking, "calibration_by_class": events}
        return {
            **verdict,
            **self.calibration[0].to_dict(),
            **self._scores.gini.to_dict("gini"),
            "ks": self.ranking.ks(),
            "decisions": DiagnosticRates.of(self.pooled, threshold).to_dict(),
        }


def validate(result: Result, test_table: Table | None = None) -> Work[Validation]:
    """On a test file if one is given, or else on held-out rows, or else in folds.

    The bootstrap comes on top. It corrects scores but predicts no row, and a curve or a threshold
    needs predictions.
    """
    settings = result.study.settings
    validation = yield from _held_out(result, test_table)
    if settings.validation == "bootstrap" or settings.shrink:
        optimism, notices = yield from correct_for_optimism(result)
        validation = replace(validation, bootstrap=optimism).noting(*notices)
    if validation.corrected:
        flattery = flattery_notices(validation.corrected, validation.metrics(0.5))
        validation = validation.noting(*flattery)
    miscalibrated = yield from calibration_notices(validation)
    if miscalibrated and any(x.fault == "extreme" for x in validation.calibration_verdict.faults):
        miscalibrated = (replace(miscalibrated[0], remedies=tuple(against_overfitting(result))),)
    # The fit has its own notice that balancing spoils probabilities.
    said = settings.reweights_classes or validation.slope_is_corrected
    if validation.test or not said:
        validation = validation.noting(*miscalibrated)
    return validation.noting(*(yield from leakage_notices(result)))


def calibration_notices(validation: Validation) -> Work[tuple[Notice, ...]]:
    """One, if the probabilities are off."""
    if not validation.folds:
        return ()
    for event in validation.calibration:
        yield from event.fitting()
    return validation.calibration_verdict.notices


def _held_out(result: Result, file: Table | None) -> Work[Validation]:
    study = result.study
    if file is not None:
        return (yield from on_test_file(result, file))
    if study.prepared.held is None:
        return (yield from cross_validate(study, result))
    try:
        return (yield from on_held_rows(result))
    except Refusal as error:
        unusable = Notice(Message("holdout_unusable", reason=reason_of(error)))
        return (yield from cross_validate(study, result)).noting(unusable)


def on_test_file(result: Result, file: Table) -> Work[Validation]:
    """Any rows that are held out are still not fitted."""
    study = result.study
    scored, test, notices = yield from score_file(model_for_testing(result), file, study)
    if study.prepared.n_held:
        notices += (Notice(Message("holdout_unscored")),)
    classes = study.outcome.classes
    return Validation(classes, result.family, (scored,), notices, test=test, test_file=file)


def on_held_rows(result: Result) -> Work[Validation]:
    study, model = result.study, model_for_testing(result)
    whole, names = study.prepared.whole, study.kept_together
    scored, test, notices = yield from score_file(model, held_rows(study.prepared), study, whole)
    units = study.unit_codes(whole, names, np.arange(whole.n_rows))
    notices += tuple(holdout_notices(study.prepared, dict(zip(names, units, strict=True))))
    classes, rule = study.outcome.classes, " ".join(study.settings.holdout.split())
    return Validation(classes, result.family, (scored,), notices, test=test, holdout=rule)


def cross_validate(study: Study, result: Result, folds: Sequence[Fold] = ()) -> Work[Validation]:
    """Each fold learns everything anew, and tunes in folds of its own, so no score is flattered."""
    classes, family = study.outcome.classes, result.family
    predictions, separated = [], 0
    try:
        if study.matching:
            scores = yield from cross_validate_sets(result)
            return Validation(classes, family, (), within_sets=scores)
        folds = folds or folds_of(study)
        for done, fold in enumerate(folds):
            progress = Progress("folds", done / len(folds))
            learning = learn_fold(study, fold.train, result)
            pipeline, separates = yield from reporting(learning, progress)
            separated += separates
            predictions.append(predictions_for(study, fold.test, pipeline))
    except Refusal as error:
        notice = Notice(Message("not_validated", reason=reason_of(error)))
        return Validation(classes, family, (), (notice,))
    notices = _fold_notices(study, predictions, 0 if result.trained.separation else separated)
    group = next(iter(study.kept_together), None)
    return Validation(classes, family, tuple(predictions), tuple(notices), group, separated)


def _fold_notices(study: Study, folds: list[Predictions], separated: int) -> Iterator[Notice]:
    unit = "group" if study.kept_together else "row"
    if len(folds) < study.settings.folds:
        yield Notice(Message(f"fewer_folds.{unit}", n=len(folds), asked=study.settings.folds))
    scored = set(np.unique(np.concatenate([fold.labels for fold in folds])).tolist())
    if unscored := [name for code, name in enumerate(study.outcome.classes) if code not in scored]:
        yield Notice(Message(f"class_not_validated.{unit}", classes=unscored))
    if separated:
        yield Notice(Message("fold_separation", separated=separated, folds=len(folds)))
