"""Log loss for several classes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.losses.base import Loss


@dataclass(frozen=True)
class SoftmaxLoss(Loss):
    """`log(sum(exp(scores))) - the score of the row's class`. The target holds class codes.

    With a `baseline`, class 0 always scores zero and has no weights, which makes the others
    unique. A penalised fit needs none, and treats all classes alike.
    """

    classes: int
    baseline: bool = True

    def __post_init__(self) -> None:
        if self.outputs < 2:
            raise ValueError("Two classes with a baseline are LogLoss.")

    @property
    def outputs(self) -> int:
        return self.classes - self.baseline

    def probabilities(self, scores: Matrix) -> Matrix:
        """Shape (..., classes, rows), the baseline included."""
        odds = np.exp(self._shifted(scores))
        odds /= odds.sum(axis=-2, keepdims=True)
        return odds

    def value(self, scores: Matrix, target: Vector) -> Matrix:
        shifted = self._shifted(scores)
        value: Matrix = np.log(np.exp(shifted).sum(axis=-2)) - shifted[..., *_own(target)]
        return value

    def slope(self, scores: Matrix, target: Vector) -> Matrix:
        return self.value_and_slope(scores, target)[1]

    def value_and_slope(self, scores: Matrix, target: Vector) -> tuple[Matrix, Matrix]:
        shifted, own = self._shifted(scores), _own(target)
        slope = np.exp(shifted)
        total = slope.sum(axis=-2)
        slope /= total[..., None, :]
        slope[..., *own] -= 1
        return np.log(total) - shifted[..., *own], slope[..., -self.outputs :, :]

    def curvature(self, scores: Matrix, target: Vector) -> Matrix:
        chances = self.probabilities(scores)[..., -self.outputs :, :]
        return chances * (1 - chances)

    def curvature_blocks(self, scores: Matrix, target: Vector) -> Iterator[tuple[int, int, Vector]]:
        chances = self.probabilities(scores)[-self.outputs :]
        for first in range(self.outputs):
            for second in range(first, self.outputs):
                yield first, second, chances[first] * ((first == second) - chances[second])

    def _shifted(self, scores: Matrix) -> Matrix:
        """Every class's score less the row's largest, so that exp cannot overflow."""
        if self.baseline:
            scores = np.concatenate([np.zeros_like(scores[..., :1, :]), scores], axis=-2)
        shifted: Matrix = scores - scores.max(axis=-2, keepdims=True)
        return shifted


def _own(target: Vector) -> tuple[Indices, Indices]:
    return target.astype(np.intp), np.arange(len(target))
