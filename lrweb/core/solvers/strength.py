"""Picks a penalty's strength by cross-validating a whole path."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.sampling.folds import Fold
from lrweb.core.work import Progress, Work, reporting


@dataclass(frozen=True)
class PathLosses:
    """The held-out loss at each strength, largest strength first."""

    strengths: Vector
    mean: Vector
    error: Vector
    """The standard error of `mean` over the folds."""

    def pick(self, rule: str) -> float:
        """`cv` has the least loss; `cv1se` is the strongest within one standard error of that."""
        best = int(self.mean.argmin())
        allowed = self.mean[best] + (self.error[best] if rule == "cv1se" else 0.0)
        # The margin keeps rounding from choosing among strengths that give the same model.
        return float(self.strengths[np.argmax(self.mean <= allowed + 1e-10)])


def cross_validate_path(
    strengths: Vector, folds: Sequence[Fold], losses_in: Callable[[Fold], Work[Vector]]
) -> Work[PathLosses]:
    """`losses_in` fits the path on a fold's training rows, and scores it on the others.

    Folds count by their weight, as in glmnet. The path ends where any fold's fit fails (NaN).
    """
    by_fold = []
    for done, fold in enumerate(folds):
        progress = Progress("tuning", done / len(folds))
        by_fold.append((yield from reporting(losses_in(fold), progress)))
    fitted = np.isfinite(by_fold).all(axis=0)
    losses: Matrix = np.array(by_fold)[:, fitted]
    sizes = [fold.test.total for fold in folds]
    mean = np.average(losses, axis=0, weights=sizes)
    spread = np.average((losses - mean) ** 2, axis=0, weights=sizes)
    return PathLosses(strengths[fitted], mean, np.sqrt(spread / max(1, len(folds) - 1)))
