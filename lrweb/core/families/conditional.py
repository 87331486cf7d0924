"""Two classes in matched sets. Each set has an intercept of its own, which is never estimated."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from lrweb.core.arrays import Indices, Mask, Matrix, Vector
from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Block, Design
from lrweb.core.families.base import Family
from lrweb.core.losses.conditional import ConditionalLoss, informative_rows, set_sizes
from lrweb.core.objective import Objective
from lrweb.core.scatter import one_in
from lrweb.notices import Message, Refusal

_PAIRS_A_ROW = 4
_MOST_THRESHOLDS = 500


@dataclass(frozen=True)
class Conditional(Family):
    n_classes: int = 2
    sets: Indices = field(kw_only=True, compare=False, repr=False)
    """The set of each row that it is to be given."""

    name = "conditional"
    has_probabilities = has_firth = has_intercept = False
    arranged_by = ("positive", "baseline")

    def objectives(
        self, design: Design, labels: Indices, sample_weight: Vector | None, penalised: bool = False
    ) -> list[Objective]:
        return [WithinSets(design, labels.astype(float), ConditionalLoss(self.sets, labels))]

    def log_probabilities(self, eta: Matrix) -> Matrix:
        raise Refusal(Message("matched.no_probabilities"))

    def log_likelihood(self, eta: Matrix, labels: Indices, sample_weight: Vector) -> float:
        return -float(ConditionalLoss(self.sets, labels).value(eta[0], labels.astype(float)).sum())


@dataclass(frozen=True)
class WithinSets(Objective):
    """The design keeps its intercept, which the loss cannot see, and a ridge holds at zero."""

    loss: ConditionalLoss

    @property
    def n_parameters(self) -> int:
        return self.size - 1

    @cached_property
    def ridge(self) -> Vector:
        return np.append(1.0, self.penalty.ridge(self.design.n_terms)[1:])

    def intercept_only(self) -> Vector:
        return np.zeros(self.size)

    def hessian(self, coef: Vector) -> Matrix:
        hessian = np.diag(self.ridge)
        if self.size > 1:
            information = self.loss.information(self._remembered_predictor(coef), self._columns[1:])
            hessian[1:, 1:] += information / self.total_weight
        return hessian

    def take(self, rows: Indices | Mask) -> Self:
        loss = ConditionalLoss(self.loss.sets[rows], self.loss.labels[rows])
        return replace(super().take(rows), loss=loss)

    def sample_rows(self, stride: int) -> Indices:
        sets = self.loss.sets
        present = np.flatnonzero(np.bincount(sets))
        return np.flatnonzero(np.isin(sets, present[one_in(stride, len(present))]))

    def with_companions(self, rows: Mask) -> Mask:
        return np.isin(self.loss.sets, self.loss.sets[rows])

    def separable(self) -> tuple[Objective, Indices]:
        """Each case must lie above each control of its set.

        A large set has too many such pairs, and gets a threshold between them as a further term.
        """
        sets, labels = self.loss.sets, self.loss.labels
        cases, controls = set_sizes(sets, labels)
        large = np.argsort(-cases * controls, kind="stable")[:_MOST_THRESHOLDS]
        large = large[(cases * controls > _PAIRS_A_ROW * (cases + controls))[large]]
        threshold = np.zeros(len(cases), np.intp)
        threshold[large] = 1 + np.arange(len(large))
        singly = np.flatnonzero(threshold[sets])
        above, below = _pairs(sets, labels, threshold[sets] == 0)
        gaps = self._columns[:, above] - self._columns[:, below]
        rows = np.append(above, singly)
        columns = np.hstack([gaps, self._columns[:, singly]])[1:]
        design = Design.raw([*columns, Coded(threshold[sets[rows]], len(large))], len(rows))
        design.numeric[0] = 0.0
        return Objective(design, self.target[rows]), rows

    @cached_property
    def _columns(self) -> Matrix:
        return np.ascontiguousarray(self.design.dense().T)


def centred_within(blocks: Sequence[Block], sets: Indices, labels: Indices) -> list[Block]:
    """Each term less its set's mean, which is all that the likelihood sees of it.

    So a term that only differs between sets, or within those that say nothing, is exactly zero.
    """
    sizes, some_row = np.maximum(np.bincount(sets), 1), np.zeros(sets.max() + 1, np.intp)
    some_row[sets] = np.arange(len(sets))
    origins = np.where(informative_rows(sets, labels), some_row[sets], np.arange(len(sets)))
    centred: list[Block] = []
    for column in Design.raw(blocks, len(sets)).dense().T[1:]:
        gaps = column - column[origins]
        centred.append(gaps - (np.bincount(sets, gaps) / sizes)[sets])
    return centred


def _pairs(sets: Indices, labels: Indices, among: Mask) -> tuple[Indices, Indices]:
    """Every case with every control of its set."""
    cases, controls = (np.flatnonzero(among & (labels == each)) for each in (1, 0))
    controls = controls[np.argsort(sets[controls], kind="stable")]
    starts, ends = (np.searchsorted(sets[controls], sets[cases], x) for x in ("left", "right"))
    counts = ends - starts
    at = np.arange(counts.sum()) + np.repeat(ends - counts.cumsum(), counts)
    return np.repeat(cases, counts), controls[at]
