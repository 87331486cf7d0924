"""Every score of some predictions, over one fold or several."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from lrweb.core.arrays import Matrix
from lrweb.core.families.catalogue import family_for
from lrweb.core.metrics.delong import auc_interval
from lrweb.core.metrics.predictions import Predictions, mean_of
from lrweb.core.metrics.ranking import Confusion
from lrweb.core.metrics.shares import Bounded


@dataclass(frozen=True)
class ClassMetrics:
    """One class against all others. A score that is not defined is None."""

    cases: float
    auc: float | None
    precision: float | None
    recall: float | None
    specificity: float | None
    f1: float | None


@dataclass(frozen=True)
class Metrics:
    """Scores are means over folds, but for precision and its like, which pool the folds."""

    auc: float | None
    average_precision: float | None
    log_loss: float
    brier: float
    auc_interval: tuple[float, float] | None
    class_aucs: tuple[float | None, ...]
    confusions: Matrix
    """Folds x true classes x called classes."""

    def at(self, threshold: float, folds: Sequence[Predictions]) -> "Metrics":
        """The same folds' scores at another threshold, without ranking the rows again."""
        return replace(self, confusions=np.array([f.confusion_matrix(threshold) for f in folds]))

    @property
    def gini(self) -> Bounded:
        """The AUC, stretched so that chance is 0."""
        if self.auc is None:
            return Bounded()
        ends = self.auc_interval
        return Bounded(2 * self.auc - 1, ends and (2 * ends[0] - 1, 2 * ends[1] - 1))

    @property
    def confusion(self) -> Matrix:
        return np.asarray(self.confusions.sum(axis=0))

    @property
    def accuracy(self) -> float:
        return float(np.mean([each.trace() / each.sum() for each in self.confusions]))

    @property
    def baseline_accuracy(self) -> float:
        """The accuracy of always guessing the commonest class."""
        return float(self.confusion.sum(axis=1).max() / self.confusion.sum())

    @property
    def by_class(self) -> list[ClassMetrics]:
        confusion = self.confusion
        return [_class_metrics(confusion, label, auc) for label, auc in enumerate(self.class_aucs)]

    def to_dict(self, classes: Sequence[str]) -> dict[str, object]:
        """For several classes, precision and its like are means over the classes."""
        family, by_class = family_for(len(classes)), self.by_class
        scored = [by_class[label] for label in family.shown]
        metrics: dict[str, object] = {
            **Bounded(self.auc, self.auc_interval).to_dict("auc"),
            "accuracy": self.accuracy,
            "baseline_accuracy": self.baseline_accuracy,
            "log_loss": self.log_loss,
            "brier": self.brier,
            "average_precision": self.average_precision,
        }
        for name in ("precision", "recall", "specificity", "f1"):
            metrics[name] = mean_of(getattr(each, name) for each in scored)
        metrics["confusion"] = {
            truth: dict(zip(classes, row, strict=True))
            for truth, row in zip(classes, self.confusion.tolist(), strict=True)
        }
        if not family.has_threshold:
            metrics["by_class"] = dict(zip(classes, map(asdict, by_class), strict=True))
        return metrics


def score_folds(folds: Sequence[Predictions], threshold: float = 0.5) -> Metrics:
    """Each fold has its own model, so rows are ranked within a fold: a pooled AUC is biased low."""
    rankings = {label: [fold.ranking(label) for fold in folds] for label in folds[0].scored_classes}
    aucs = {label: mean_of(each.auc() for each in ranked) for label, ranked in rankings.items()}
    precisions = (mean_of(x.average_precision() for x in ranked) for ranked in rankings.values())
    return Metrics(
        auc=mean_of(aucs.values()),
        average_precision=mean_of(precisions),
        log_loss=float(np.mean([fold.log_loss() for fold in folds])),
        brier=float(np.mean([fold.brier() for fold in folds])),
        auc_interval=auc_interval(folds, rankings[1]) if len(rankings) == 1 else None,
        class_aucs=tuple(aucs.get(label, aucs[1]) for label in range(folds[0].n_classes)),
        confusions=np.array([fold.confusion_matrix(threshold) for fold in folds]),
    )


def _class_metrics(confusion: Matrix, label: int, auc: float | None) -> ClassMetrics:
    own = np.arange(len(confusion)) == label
    counts = Confusion(
        true_positives=float(confusion[label, label]),
        false_positives=float(confusion[~own, label].sum()),
        false_negatives=float(confusion[label, ~own].sum()),
        true_negatives=float(confusion[~own][:, ~own].sum()),
    )
    cases = float(confusion[label].sum())
    return ClassMetrics(cases, auc, counts.precision, counts.recall, counts.specificity, counts.f1)
