"""Ordered classes with proportional odds: `logit P(Y <= k) = cutpoint k - x'b`.

Predictor k is the log-odds of a class above k. All have the same slopes, and each one's intercept
is minus its cut-point.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lrweb.core.arrays import Indices, Mask, Matrix, Vector
from lrweb.core.design.matrix import Design
from lrweb.core.families.base import Family
from lrweb.core.families.offers import Ancillary, Assumption, ScoredEvent
from lrweb.core.losses.base import Loss
from lrweb.core.losses.log import log_sigmoid, logit, sigmoid
from lrweb.core.objective import Objective
from lrweb.notices import Message, Remedy

_TINY = 1e-300


@dataclass(frozen=True)
class Ordinal(Family):
    name = "ordinal"
    has_firth = has_intercept = False
    arranged_by = ("order",)

    @property
    def assumptions(self) -> list[Assumption]:
        remedy = Remedy(Message("use_softmax"), "multiclass=softmax")
        return [Assumption("proportional_odds", _with_unequal_slopes, "unequal_slopes", remedy)]

    def ancillary(self, classes: Sequence[str]) -> dict[str, list[Ancillary]]:
        """A cut-point is the log-odds of the class below it or lower, where every term is zero."""
        sides = ({"below": low, "above": high} for low, high in pairwise(classes))
        return {"cutpoint": [Ancillary(each, at, -1.0) for at, each in enumerate(sides)]}

    def events(self, classes: Sequence[str]) -> list[ScoredEvent]:
        """Lying above each cut-point."""
        *middle, highest = classes[1:]
        names = [Message("event.at_least", label=each) for each in middle]
        names.append(Message("event.class", label=highest))
        return [ScoredEvent(range(at, len(classes)), x, x) for at, x in enumerate(names, start=1)]

    def listed(self, sizes: Vector) -> Indices:
        return np.arange(self.n_classes)

    def scarcest(self, class_sizes: Vector) -> list[int]:
        """The smaller side of the most even cut, which alone would give the slopes."""
        excess = class_sizes.cumsum()[:-1] - class_sizes.sum() / 2
        cut = int(np.abs(excess).argmin())
        return list(range(cut + 1) if excess[cut] <= 0 else range(cut + 1, self.n_classes))

    def separating_gaps(self, present: Mask) -> Mask:
        """Levels can be pulled apart only at a class that none of them lies on both sides of."""
        gaps = np.zeros_like(present)
        for at in range(self.n_classes):
            below, above = present[:, :at].any(axis=1), present[:, at + 1 :].any(axis=1)
            if not (below & above).any():
                gaps[~below, :at] = gaps[~above, at + 1 :] = True
        return gaps

    def class_scores(self, shares: Vector) -> Matrix:
        """Only the mid-ranks."""
        return np.atleast_2d(shares.cumsum() - shares / 2)

    def fits_alike(self, classes: Sequence[str], recoded: Sequence[str]) -> bool:
        return classes in (recoded, recoded[::-1])

    def objectives(
        self, design: Design, labels: Indices, sample_weight: Vector | None, penalised: bool = False
    ) -> list[Objective]:
        loss = CumulativeLoss(self.n_classes)
        return [ProportionalOdds(design, labels.astype(float), loss, sample_weight=sample_weight)]

    def log_probabilities(self, eta: Matrix) -> Matrix:
        # Cut-points that a fit had no rows to keep apart leave the class between them nothing.
        return _log_probabilities(np.minimum.accumulate(eta))

    def log_probability_slopes(self, probabilities: Matrix, label: int) -> Matrix:
        up_to = probabilities.cumsum(axis=1)[:, :-1]
        above = probabilities[:, ::-1].cumsum(axis=1)[:, -2::-1]
        cuts = np.arange(self.n_predictors)
        sides = 1.0 * (cuts == label - 1) - (cuts == label)
        return np.asarray((up_to * above * sides).T / np.maximum(probabilities[:, label], _TINY))


@dataclass(frozen=True)
class CumulativeLoss(Loss):
    """`-log(sigmoid(upper) - sigmoid(lower))`, of the predictors on either side of a row's class.

    It is NaN where they are out of order, which turns a line search back.
    """

    classes: int

    @property
    def outputs(self) -> int:
        return self.classes - 1

    def value(self, eta: Matrix, target: Vector) -> Matrix:
        upper, lower, gap = self._sides(eta, target)
        return -log_sigmoid(upper) - log_sigmoid(-lower) - np.log(-np.expm1(-gap))

    def slope(self, eta: Matrix, target: Vector) -> Matrix:
        upper, lower, gap = self._sides(eta, target)
        apart = _repulsion(gap)
        return self._placed(-sigmoid(-upper) - apart, sigmoid(lower) + apart, target)

    def curvature(self, eta: Matrix, target: Vector) -> Matrix:
        upper, lower, gap = self._sides(eta, target)
        tie = _repulsion(gap) * (1 + _repulsion(gap))
        return self._placed(_density(upper) + tie, _density(lower) + tie, target)

    def curvature_blocks(self, eta: Matrix, target: Vector) -> Iterator[tuple[int, int, Vector]]:
        yield from super().curvature_blocks(eta, target)
        apart = _repulsion(self._sides(eta, target)[2])
        for cut in range(1, self.outputs):
            yield cut - 1, cut, -apart * (1 + apart) * (target == cut)

    def intercepts(self, target: Vector, shares: Vector) -> Vector:
        rates = np.maximum(np.bincount(target.astype(np.intp), shares, self.classes), 1e-12)
        above: Vector = rates[::-1].cumsum()[-2::-1] / rates.sum()
        return logit(above)

    def _sides(self, eta: Matrix, target: Vector) -> tuple[Matrix, Matrix, Matrix]:
        labels, rows = target.astype(np.intp), np.arange(len(target))
        upper = np.where(labels > 0, eta[..., labels - 1, rows], np.inf)
        lower = np.where(labels < self.outputs, eta[..., labels % self.outputs, rows], -np.inf)
        return upper, lower, np.where(upper > lower, upper - lower, np.nan)

    def _placed(self, upper: Vector, lower: Vector, target: Vector) -> Matrix:
        """Outputs x rows, with each row's two values at its own two predictors."""
        labels, rows = target.astype(np.intp), np.arange(len(target))
        padded = np.zeros((self.classes + 1, len(target)))
        padded[labels, rows], padded[labels + 1, rows] = upper, lower
        return padded[1:-1]


class _ExpectedCurvature(CumulativeLoss):
    """Fisher's information. The observed one is singular where a level lacks two classes."""

    def curvature_blocks(self, eta: Matrix, target: Vector) -> Iterator[tuple[int, int, Vector]]:
        chances, density = np.maximum(np.exp(_log_probabilities(eta)), _TINY), _density(eta)
        for cut in range(self.outputs):
            yield cut, cut, density[cut] ** 2 * (1 / chances[cut] + 1 / chances[cut + 1])
            if cut:
                yield cut - 1, cut, -density[cut - 1] * density[cut] / chances[cut]


@dataclass(frozen=True)
class ProportionalOdds(Objective):
    """`coef` is the first predictor's, then what each later one adds to its intercept."""

    @property
    def size(self) -> int:
        return self.design.n_terms + self.loss.outputs - 1

    @property
    def n_slopes(self) -> int:
        return 1

    def expanded(self, coef: Matrix) -> Matrix:
        expanded = np.repeat(self.by_output(coef), self.loss.outputs, axis=-2)
        expanded[..., 1:, 0] += coef[..., self.design.n_terms :]
        return expanded

    def flat(self, expanded: Matrix) -> Matrix:
        steps = expanded[..., 1:, 0] - expanded[..., :1, 0]
        return np.concatenate([expanded[..., 0, :], steps], axis=-1)

    def hessian(self, coef: Vector) -> Matrix:
        """One Gram matrix, however many classes there are."""
        eta, cuts = self._remembered_predictor(coef), self.loss.outputs
        by_cut, among_cuts = np.zeros_like(eta), np.zeros((cuts, cuts))
        for a, b, curvature in self.loss.curvature_blocks(eta, self.target):
            by_cut[list({a, b})] += curvature * self.shares
            among_cuts[a, b] = among_cuts[b, a] = curvature @ self.shares
        mixed = self.design.transpose_dot(by_cut[1:])
        slopes = self.design.gram(by_cut.sum(axis=0))
        whole: Matrix = np.block([[slopes, mixed.T], [mixed, among_cuts[1:, 1:]]])
        return whole + np.diag(self.ridge)

    def separable(self) -> tuple[Objective, Indices]:
        """Each row must lie above the cut-point below its class, and below the one above it."""
        labels = self.target.astype(np.intp)
        higher, lower = np.flatnonzero(labels > 0), np.flatnonzero(labels < self.loss.outputs)
        rows, cuts = np.append(higher, lower), np.append(labels[higher] - 1, labels[lower])
        marks = 1.0 * (cuts == np.arange(1, self.loss.outputs)[:, None])
        design = self.design.take(rows).with_further_terms(marks)
        sample_weight = self.shares[rows] * self.total_weight
        above = (labels[rows] > cuts).astype(float)
        return Objective(design, above, sample_weight=sample_weight), rows

    def predictor_change(self, move: Matrix) -> Matrix:
        shared = self.design.dot(move[..., : self.design.n_terms])
        steps = self.expanded(move)[..., :1] - move[..., None, :1]
        return np.asarray(shared[..., None, :] + steps)

    def _transpose_dot(self, by_row: Matrix) -> Vector:
        return np.append(self.design.transpose_dot(by_row.sum(axis=0)), by_row[1:].sum(axis=1))


def _with_unequal_slopes(tied: Objective) -> tuple[Objective, Matrix]:
    """Each cut-point has slopes of its own, which are set against those of the next."""
    cuts = tied.loss.outputs
    loss = _ExpectedCurvature(cuts + 1)
    free = Objective(tied.design, tied.target, loss, sample_weight=tied.sample_weight)
    return free, np.diff(np.eye(cuts), axis=0)


def _log_probabilities(eta: Matrix) -> Matrix:
    end = np.full((1, eta.shape[1]), np.inf)
    upper, lower = np.vstack([end, eta]), np.vstack([eta, -end])
    with np.errstate(divide="ignore"):
        between: Matrix = np.log(-np.expm1(lower - upper))
    return log_sigmoid(upper) + log_sigmoid(-lower) + between


def _repulsion(gap: Matrix) -> Matrix:
    """`1 / (exp(gap) - 1)`: how hard a row pushes its two cut-points apart."""
    return np.exp(-gap) / -np.expm1(-gap)


def _density(eta: Matrix) -> Matrix:
    return sigmoid(eta) * sigmoid(-eta)
