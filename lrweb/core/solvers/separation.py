"""Whether the classes separate, so that no maximum likelihood estimate exists.

A row has a margin over each class that it is not: its own class's predictor less that class's.
The classes separate when some direction lowers no margin and raises at least one.

The search asks every margin to reach 1, by least squares on the shortfalls. At that optimum the
shortfalls are positive multipliers under which their rows cancel out, so no separating direction
can move those margins. The search is repeated among the directions that leave them alone, until
none is left or every other margin is positive.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from lrweb.core.arrays import Indices, Mask, Matrix, Vector
from lrweb.core.losses.base import Loss
from lrweb.core.objective import Objective
from lrweb.core.scatter import one_in, scatter
from lrweb.core.solvers.line_search import predicted_decrease
from lrweb.core.solvers.newton import newton
from lrweb.core.subspace import Within
from lrweb.core.work import Progress, Work

_MOST_STEPS = 300
_CLEAR = 0.1
"""A margin that is positive beyond any doubt from rounding."""


@dataclass(frozen=True)
class Separation:
    direction: Vector
    """The proof, as working `coef`: it raises some margins to 1 or more and leaves the rest."""
    rows: Mask
    """The rows with a margin that it raises."""
    complete: bool
    """It raises every margin: all rows can be classified without error."""
    free: Matrix
    """Orthonormal columns: the directions that the other margins do not pin down."""


def find_separation(objective: Objective) -> Work[Separation | None]:
    """For log loss or softmax with a baseline, on terms that are not aliased."""
    # A direction that separates outruns any offset.
    objective = replace(objective, design=replace(objective.design, offset=None))
    margins = _Margins.of(objective)
    every = margins.counted
    free = np.eye(objective.size)
    while margins.counted.any():
        rows = np.flatnonzero(margins.rows())
        # Margins that pin each other in a sample do so in the whole, so try samples first.
        direction = np.zeros(objective.size)
        for tried in _growing_samples(rows, objective.size):
            part, own = objective.take(tried), margins.take(tried)
            direction, reached = yield from _push_margins(part, own, free, direction)
            lowest = reached[own.counted].min()
            if lowest <= _CLEAR:
                break
        else:
            complete = bool((margins.counted == every).all())
            return Separation(direction / lowest, margins.rows(), complete, free)
        pinned = own.counted & (reached < 0.999)
        free = free @ _null_space(part, replace(own, counted=pinned), free)
        # A margin that an arbitrary free direction cannot move is pinned as well.
        probes = (scatter(2 * free.shape[1]).reshape(2, -1) + 0.5) @ free.T
        moves = sum(np.abs(margins.at(objective.linear_predictor(probe))) for probe in probes)
        counted = margins.counted & (moves > 1e-6)
        counted[:, tried] &= ~pinned
        margins = replace(margins, counted=counted)
    return None


def _growing_samples(rows: Indices, size: int) -> Iterator[Indices]:
    stride = len(rows) // max(1000, 20 * size)
    while stride > 2:
        yield rows[one_in(stride, len(rows))]
        stride //= 8
    yield rows


def _push_margins(
    objective: Objective, margins: "_Margins", free: Matrix, start: Vector
) -> Work[tuple[Vector, Matrix]]:
    shortfall = replace(objective, loss=margins, penalty=Within(directions=free))
    for step in islice(newton(shortfall, start), _MOST_STEPS):
        reached = margins.at(shortfall.linear_predictor(step.coef))
        settled = predicted_decrease(shortfall, step, step.move) < 1e-13 * step.loss
        if settled or reached[margins.counted].min() > _CLEAR:
            break
        yield Progress("separation")
    return step.coef, reached


def _null_space(objective: Objective, margins: "_Margins", within: Matrix) -> Matrix:
    """The combinations of `within` that move none of these margins."""
    gram = replace(objective, loss=margins).hessian(np.zeros(objective.size))
    sizes, directions = np.linalg.eigh(within.T @ gram @ within)
    return directions[:, sizes < 1e-12 * gram.max()]


@dataclass(frozen=True)
class _Margins(Loss):
    """Half the squared shortfall from 1, summed over the margins that count.

    Margins have shape (classes, rows).
    """

    counted: Mask
    own: Mask
    """The class whose predictor each margin starts from."""

    @classmethod
    def of(cls, objective: Objective) -> "_Margins":
        target = objective.target
        own = target == np.arange(objective.loss.outputs + 1)[:, None]
        return cls(~own & (objective.shares > 0), own)

    @property
    def outputs(self) -> int:
        return len(self.own) - 1

    def rows(self) -> Mask:
        return np.asarray(self.counted.any(axis=0))

    def take(self, rows: Indices) -> "_Margins":
        return _Margins(self.counted[:, rows], self.own[:, rows])

    def at(self, eta: Matrix) -> Matrix:
        padded = np.vstack([np.zeros(eta.shape[-1]), eta])
        margins: Matrix = (padded * self.own).sum(axis=0) - padded
        return margins

    def value_and_slope(self, eta: Matrix, target: Vector) -> tuple[Matrix, Matrix]:
        short = 1 - self.at(eta)
        short *= self.counted & (short > 0)
        value = (short * short).sum(axis=0) / 2
        return value, (short - self.own * short.sum(axis=0))[1:].reshape(eta.shape)

    def curvature(self, eta: Matrix, target: Vector) -> Matrix:
        return np.array([each for a, b, each in self.curvature_blocks(eta, target) if a == b])

    def curvature_blocks(self, eta: Matrix, target: Vector) -> Iterator[tuple[int, int, Vector]]:
        short = (self.counted & (self.at(eta) < 1)).astype(float)
        total = short.sum(axis=0)
        own, short = self.own[1:], short[1:]
        for a in range(self.outputs):
            yield a, a, short[a] + own[a] * total
            for b in range(a + 1, self.outputs):
                yield a, b, -(own[a] * short[b] + own[b] * short[a])
