"""The function that every optimiser minimises."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, Self, TypeVar, cast

import numpy as np

from lrweb.core.arrays import Indices, Mask, Matrix, Vector
from lrweb.core.design.matrix import Design
from lrweb.core.linalg import inner, plus_diagonal
from lrweb.core.losses.base import Averaging, Loss
from lrweb.core.losses.log import LogLoss
from lrweb.core.losses.offset import intercepts_beside
from lrweb.core.penalties import ElasticNet, Penalty
from lrweb.core.scatter import one_in
from lrweb.core.weighted import fractional

T = TypeVar("T")
_OF_THE_ROWS = ("total_weight", "shares", "_averaging", "_latest")
"""What an objective remembers that no penalty changes."""


class Minimisable(Protocol):
    """All that Newton's method and its line search ask of an objective."""

    def value_and_gradient(self, coef: Vector) -> tuple[float, Vector]:
        """The value holds the whole penalty; the gradient, only its smooth part."""

    def hessian(self, coef: Vector) -> Matrix: ...

    def non_smooth_penalty(self, coef: Matrix) -> Vector | float: ...

    def newton_move(self, coef: Vector, gradient: Vector, hessian: Matrix) -> Vector:
        """To the minimum of the quadratic model plus the non-smooth part of the penalty."""


@dataclass(frozen=True)
class Objective:
    """`the weighted mean of loss(Z b + offset, target) + penalty(b)`.

    `coef` is one flat vector: all the terms of the first output, then of the second, and so on.
    A family whose outputs share coefficients overrides the layout (`size` to `flat`), and may put
    parameters that are never penalised, such as cut-points, at the end.
    """

    design: Design
    target: Vector
    loss: Loss = field(default_factory=LogLoss)
    penalty: Penalty = field(default_factory=ElasticNet)
    sample_weight: Vector | None = None
    _latest: dict[str, tuple[bytes, Any]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @property
    def size(self) -> int:
        return self.loss.outputs * self.design.n_terms

    @property
    def n_parameters(self) -> int:
        """Those that the loss depends on."""
        return self.size

    @property
    def n_slopes(self) -> int:
        """How many coefficients each term has."""
        return self.loss.outputs

    def expanded(self, coef: Matrix) -> Matrix:
        """Every output's coefficients: from (..., size) to (..., outputs, terms). Linear."""
        return self.by_output(coef)

    def flat(self, expanded: Matrix) -> Matrix:
        """The way back from `expanded`."""
        return expanded.reshape(*expanded.shape[:-2], -1)

    def by_output(self, coef: Matrix) -> Matrix:
        """A view of what a penalty acts on: from (..., size) to (..., n_slopes, terms)."""
        shape = self.n_slopes, self.design.n_terms
        return coef[..., : shape[0] * shape[1]].reshape(*coef.shape[:-1], *shape)

    def positions(self, terms: Indices) -> Indices:
        """Where the parameters of `select(terms)` stand in `coef`."""
        kept = np.ones(self.size)
        self.by_output(kept)[:] = np.isin(np.arange(self.design.n_terms), terms)
        return np.flatnonzero(kept)

    def to_original(self, coef: Matrix) -> Matrix:
        """Every output's coefficients on the columns' own scale, flat along the last axis."""
        return self.design.to_original(self.expanded(coef)).reshape(*coef.shape[:-1], -1)

    def intercept_only(self) -> Vector:
        """The best coefficients without slopes, where the loss knows them; otherwise zeros."""
        coef = np.zeros((self.loss.outputs, self.design.n_terms))
        coef[:, 0] = self._intercepts
        return self.flat(coef)

    @cached_property
    def _intercepts(self) -> Vector | float:
        if self.design.offset is None:
            return self.loss.intercepts(self.target, self.shares)
        return intercepts_beside(self.design.offset, self.loss, self.target, self.shares)

    @cached_property
    def total_weight(self) -> float:
        return float(self.design.n_rows if self.sample_weight is None else self.sample_weight.sum())

    @cached_property
    def shares(self) -> Vector:
        """Each row's part in the mean."""
        weights = np.ones(self.design.n_rows) if self.sample_weight is None else self.sample_weight
        return weights / self.total_weight

    @cached_property
    def ridge(self) -> Vector:
        ridge = np.zeros(self.size)
        self.by_output(ridge)[:] = self.penalty.ridge(self.design.n_terms)
        return ridge

    def linear_predictor(self, coef: Matrix) -> Matrix:
        eta = self.predictor_change(coef)
        return eta if self.design.offset is None else eta + self.design.offset

    def predictor_change(self, move: Matrix) -> Matrix:
        """What a move of the coefficients adds to the linear predictor."""
        return self.design.dot(move if self.n_slopes == 1 else self.by_output(move))

    def row_scores(self, coef: Vector) -> Matrix:
        """Outputs x rows: the derivative of one case's loss by each of its linear predictors."""
        return np.atleast_2d(self.loss.slope(self.linear_predictor(coef), self.target))

    def mean_loss(self, coef: Matrix) -> Vector:
        """The loss without the penalty, for coefficients of shape (..., size)."""
        return self._mean(self.loss.value(self.linear_predictor(coef), self.target))

    def non_smooth_penalty(self, coef: Matrix) -> Vector | float:
        return 0.0 if self.penalty.is_smooth else self.penalty.non_smooth(self.by_output(coef))

    def penalty_value(self, coef: Matrix) -> Vector:
        return (coef * coef) @ self.ridge / 2 + self.non_smooth_penalty(coef)

    def values(self, coef: Matrix) -> Vector:
        """The value at many points at once, of shape (..., size)."""
        return self.mean_loss(coef) + self.penalty_value(coef)

    def value(self, coef: Vector) -> float:
        return float(self.values(coef))

    def value_and_gradient(self, coef: Vector) -> tuple[float, Vector]:
        loss, gradient = self._remembered(self._loss_and_gradient, coef)
        return loss + float(self.penalty_value(coef)), gradient + self.ridge * coef

    def hessian(self, coef: Vector) -> Matrix:
        outputs, terms = self.loss.outputs, self.design.n_terms
        blocks = np.zeros((outputs, terms, outputs, terms))
        eta = self._remembered_predictor(coef)
        for a, b, curvature in self.loss.curvature_blocks(eta, self.target):
            blocks[a, :, b] = blocks[b, :, a] = self.design.gram(curvature * self.shares)
        return plus_diagonal(blocks.reshape(self.size, self.size), self.ridge)

    def newton_move(self, coef: Vector, gradient: Vector, hessian: Matrix) -> Vector:
        return self.penalty.model_step(hessian, gradient, self.by_output(coef))

    def prox(self, coef: Vector, rate: float | Vector) -> Vector:
        """The penalty's proximal step, at one rate or at a rate for each coefficient."""
        if self.penalty.is_smooth:
            return coef
        rates = self.by_output(rate) if isinstance(rate, np.ndarray) else rate
        return self.penalty.prox(self.by_output(coef), rates).ravel()

    def with_penalty(self, penalty: Penalty) -> Self:
        """Unlike `replace`, this keeps what has been worked out about the rows."""
        other = replace(self, penalty=penalty)
        vars(other).update({name: getattr(self, name) for name in _OF_THE_ROWS})
        return other

    def take(self, rows: Indices | Mask) -> Self:
        """The same objective on some of the rows."""
        return replace(
            self,
            design=self.design.take(rows),
            target=self.target[rows],
            sample_weight=None if self.sample_weight is None else self.sample_weight[rows],
        )

    def sample_rows(self, stride: int) -> Indices:
        """About one row in `stride`, on which the objective is much the same."""
        return one_in(stride, self.design.n_rows)

    def with_companions(self, rows: Mask) -> Mask:
        """These rows, and any whose loss is bound up with theirs."""
        return rows

    def select(self, terms: Indices) -> Self:
        """The same objective with only some of the terms, the intercept among them."""
        penalty = self.penalty
        if isinstance(penalty, ElasticNet) and penalty.scale is not None:
            penalty = replace(penalty, scale=penalty.scale[terms])
        return replace(self, design=self.design.select(terms), penalty=penalty)

    def separable(self) -> tuple["Objective", Indices]:
        """A log loss or softmax that separates along the same directions, and its rows' origins."""
        rows, mixed = np.arange(self.design.n_rows), np.flatnonzero(fractional(self.target))
        if not len(mixed):
            return self, rows
        # A row of successes and failures together is one of each.
        rows, target = np.append(rows, mixed), np.append(self.target // 1, np.ones(len(mixed)))
        return replace(self.take(rows), target=target), rows

    def _transpose_dot(self, by_row: Matrix) -> Vector:
        return self.design.transpose_dot(by_row).ravel()

    def _loss_and_gradient(self, coef: Vector) -> tuple[float, Vector]:
        mean, slopes = self._averaging(self._remembered_predictor(coef))
        return mean, self._transpose_dot(slopes)

    @cached_property
    def _averaging(self) -> Averaging:
        return self.loss.averaging(self.target, self.shares)

    def _remembered_predictor(self, coef: Vector) -> Matrix:
        """The Hessian is mostly asked for just where the gradient was."""
        return self._remembered(self.linear_predictor, coef)

    def _remembered(self, method: Callable[[Vector], T], coef: Vector) -> T:
        """A method's answer, which is worked out anew unless its last one was for this `coef`.

        It must not depend on the penalty.
        """
        name, key = method.__name__, coef.tobytes()
        if name not in self._latest or self._latest[name][0] != key:
            self._latest.pop(name, None)  # Two at once would raise the peak of memory.
            self._latest[name] = key, method(coef)
        return cast(T, self._latest[name][1])

    def _mean(self, by_row: Matrix) -> Vector:
        return inner(by_row, self.shares[None])[..., 0]
