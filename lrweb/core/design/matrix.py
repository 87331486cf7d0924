"""The design matrix: one dense block beside categories that are never expanded to indicators."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations_with_replacement, pairwise
from typing import TypeAlias

import numpy as np

from lrweb.core.arrays import Indices, Mask, Matrix, Vector, gather
from lrweb.core.design.coded import Cells, Coded, plan_crossings
from lrweb.core.linalg import combine, inner, row_blocks, weighted_gram

Block: TypeAlias = Vector | Coded
Deferred: TypeAlias = Callable[[], Vector]
"""A numeric block that is made only to be copied in, so that no two are in memory at once."""

_WORK_A_PAIR = 1e5
"""In multiplications, the fixed cost of the products between two crossings."""


@dataclass(frozen=True)
class Design:
    """The matrix `Z = (X - centre) / scale`, rows by terms. Term 0 is the intercept.

    Coefficients of Z are "working" ones; `to_original` gives those of X.
    """

    numeric: Matrix
    """Ones, then each numeric term less its centre. Terms by rows, so each is contiguous."""
    crossings: tuple[Cells, ...]
    slots: Indices
    """Where each term stands among the numeric terms followed by those of each crossing."""
    centre: Vector
    """Zero for indicators: they are small already, and the intercept absorbs the difference."""
    scale: Vector
    offset: Matrix | None = None
    """A part of the linear predictor that has no coefficient: by row, or by output and row."""

    @classmethod
    def raw(cls, blocks: Sequence[Block | Deferred], n_rows: int) -> "Design":
        """The intercept, then the terms of each block in order, as they are."""
        widths = [1] + [block.width if isinstance(block, Coded) else 1 for block in blocks]
        terms = [np.arange(*ends) for ends in pairwise(accumulate(widths))]
        numeric: list[tuple[Vector | Deferred, Indices]] = []
        coded: list[tuple[Coded, Indices]] = []
        for block, own in zip(blocks, terms, strict=True):
            if not isinstance(block, Coded):
                numeric.append((block, own))
            elif block.width:
                coded.append((block, own))
        plan = plan_crossings([block for block, _ in coded], n_rows) if coded else []
        stored = [own for _, own in numeric] + [coded[at][1] for part in plan for at in part]
        dense = np.empty((1 + len(numeric), n_rows))
        dense[0] = 1.0
        for row, (block, _) in zip(dense[1:], numeric, strict=True):
            row[:] = _made(block)
        return cls(
            dense,
            tuple(Cells.cross([coded[at][0] for at in part]) for part in plan),
            np.concatenate([np.zeros(1, np.intp), *stored]).argsort(),
            np.zeros(sum(widths)),
            np.ones(sum(widths)),
        )

    @classmethod
    def plain(cls, matrix: Matrix) -> "Design":
        """The intercept and the columns of a rows-by-features matrix, as they are."""
        return cls.raw(list(matrix.T), len(matrix))

    @classmethod
    def standardized(
        cls, blocks: Sequence[Block | Deferred], n_rows: int, sample_weight: Vector | None = None
    ) -> "Design":
        """As `raw`, with every term divided by its standard deviation (divisor n)."""
        design = cls.raw(blocks, n_rows)
        weights = np.ones(n_rows) if sample_weight is None else sample_weight
        shares = weights / weights.sum()
        means, variances = [0.0], [1.0]
        # Centring before any product keeps the digits of a column such as a timestamp.
        raw = (block for block in blocks if not isinstance(block, Coded))
        for column, block in zip(design.numeric[1:], raw, strict=True):
            some = column[:: 1 + n_rows // 32].tolist()
            means.append(float(inner(shares, column[None])[0]))
            column -= means[-1]
            variances.append(float(np.einsum("n,n,n", column, shares, column)))
            if variances[-1] <= (1e-12 * means[-1]) ** 2:
                column[:], variances[-1] = 0.0, 0.0
            elif (middle := _crowded_middle(sorted(some), variances[-1])) is not None:
                column[:], means[-1] = _made(block) - middle, middle
        for cells in design.crossings:
            totals = cells.transpose_dot(shares)
            squares = totals if cells.times is None else cells.transpose_dot(cells.scaled(shares))
            spread = squares - totals**2
            means += [0.0] * cells.width
            variances += np.where(spread > 1e-13 * squares, spread, 0.0).tolist()
        scale = np.sqrt(variances)[design.slots]
        centre = np.array(means)[design.slots]
        return replace(design, centre=centre, scale=np.where(scale > 0, scale, 1.0))

    @property
    def n_rows(self) -> int:
        return int(self.numeric.shape[1])

    @property
    def n_terms(self) -> int:
        return len(self.slots)

    @property
    def is_numeric(self) -> Mask:
        """By term. The others are indicators, or indicators times a number."""
        return self.slots < len(self.numeric)

    @property
    def gram_cost(self) -> float:
        """Roughly how many loss-and-gradient passes take as long as one `gram`."""
        numeric, coded = len(self.numeric), len(self.crossings)
        gram = numeric**2 / 2 + 20 * coded * (numeric + coded / 2)
        return gram / (2.5 * numeric + 40 * coded + 120)

    def dot(self, coef: Matrix) -> Matrix:
        """`Z b`, from (..., terms) to (..., rows)."""
        stored = np.zeros((*coef.shape[:-1], self._bounds[-1]))
        stored[..., self.slots] = coef / self.scale
        eta = combine(stored[..., : len(self.numeric)], self.numeric)
        for cells, span in self._spans():
            eta += cells.dot(stored[..., span])
        return eta

    def linear_predictor(self, coef: Matrix) -> Matrix:
        """`Z b + offset`. For a difference of coefficients, or a part of them, use `dot`."""
        return self.dot(coef) if self.offset is None else self.dot(coef) + self.offset

    def transpose_dot(self, values: Matrix) -> Matrix:
        """`Z' r`, from (..., rows) to (..., terms)."""
        stored = inner(values, self.numeric)
        if self.crossings:
            coded = [cells.transpose_dot(values) for cells in self.crossings]
            stored = np.concatenate([stored, *coded], axis=-1)
        return stored[..., self.slots] / self.scale

    def level_totals(self, values: Matrix) -> Matrix:
        """The part of `X' r` that belongs to the terms that are not numeric."""
        stored = np.concatenate([each.transpose_dot(values) for each in self.crossings], axis=-1)
        return stored[..., self.slots[~self.is_numeric] - len(self.numeric)]

    def sums_by(self, groups: Indices, values: Matrix, most_cells: int) -> Matrix | None:
        """`Z' r` in each group, for each row `r` of `values`: those and the terms, flat, x groups.

        None where a table of the groups by the terms or by their cells would be too large.
        """
        count, widths = int(groups.max()) + 1, [cells.size for cells in self.crossings]
        if count * max([len(values) * self.n_terms, *widths]) > most_cells:
            return None
        sums = []
        for each in values:
            numeric = [np.bincount(groups, column * each, count) for column in self.numeric]
            coded = [cells.sums_by(groups, count, each).T for cells in self.crossings]
            sums.append(np.vstack([*numeric, *coded])[self.slots] / self.scale[:, None])
        return np.vstack(sums)

    def gram(self, weights: Vector) -> Matrix:
        """`Z' W Z`, for one weight a row."""
        stored = np.empty((self._bounds[-1],) * 2)
        count = len(self.numeric)
        stored[:count, :count] = weighted_gram(self.numeric, weights)
        if self.crossings:
            products = (column * weights for column in self.numeric)
            totals = [[cells.totals(each) for cells in self.crossings] for each in products]
            for (cells, span), *own in zip(self._spans(), *totals, strict=True):
                stored[:count, span] = cells.by_term(np.array(own))
            stored[count:, :count] = stored[:count, count:].T
        for cells, span, other, other_span in self._span_pairs():
            stored[span, other_span] = block = cells.gram(other, weights)
            if other is not cells:
                stored[other_span, span] = block.T
        gram = stored[self.slots].T[self.slots]
        gram /= self.scale
        gram /= self.scale[:, None]
        return gram

    def row_quadratic(self, matrix: Matrix) -> Vector:
        """`diag(Z A Z')`, for a symmetric A."""
        stored = np.zeros((self._bounds[-1],) * 2)
        stored[np.ix_(self.slots, self.slots)] = matrix / np.outer(self.scale, self.scale)
        count = len(self.numeric)
        total = np.empty(self.n_rows)
        for rows in row_blocks(count, self.n_rows):
            block = self.numeric[:, rows]
            total[rows] = np.einsum("jn,jn->n", combine(stored[:count, :count], block), block)
        for cells, span in self._spans():
            total += cells.numeric_quadratic(self.numeric, 2 * stored[:count, span])
        for cells, span, other, other_span in self._span_pairs():
            repeats = 1 if other is cells else 2
            total += cells.row_quadratic(other, repeats * stored[span, other_span])
        return total

    def take(self, rows: Indices | Mask) -> "Design":
        """Some of the rows, in the same coordinates."""
        chosen = np.flatnonzero(rows) if rows.dtype == bool else np.asarray(rows, dtype=np.intp)
        crossings = tuple(cells.take(chosen) for cells in self.crossings)
        numeric = gather(self.numeric, chosen)
        offset = None if self.offset is None else gather(self.offset, chosen)
        return replace(self, numeric=numeric, crossings=crossings, offset=offset)

    def select(self, terms: Indices) -> "Design":
        """Some of the terms, in rising order, starting with the intercept."""
        if len(terms) == self.n_terms:
            return self
        slots = self.slots[terms]
        used = np.zeros(self._bounds[-1], dtype=bool)
        used[slots] = True
        for _, span in self._spans():
            used[span] = used[span].any()
        numeric = used[: len(self.numeric)]
        return Design(
            self.numeric if numeric.all() else self.numeric[numeric],
            tuple(cells for cells, span in self._spans() if used[span.start]),
            (used.cumsum(dtype=np.intp) - 1)[slots],
            self.centre[terms],
            self.scale[terms],
            self.offset,
        )

    def with_term(self, term: int, values: Vector) -> "Design":
        """The design with one column of Z replaced."""
        slots = self.slots + ~self.is_numeric
        slots[term] = len(self.numeric)
        numeric = np.vstack([self.numeric, values * self.scale[term]])
        return replace(self, numeric=numeric, slots=slots)

    def with_further_terms(self, columns: Matrix) -> "Design":
        """Numeric terms, given as terms x rows, after the others and as they are."""
        count, first = len(columns), len(self.numeric)
        return Design(
            np.vstack([self.numeric, columns]),
            self.crossings,
            np.append(self.slots + count * ~self.is_numeric, first + np.arange(count)),
            np.append(self.centre, np.zeros(count)),
            np.append(self.scale, np.ones(count)),
            self.offset,
        )

    def dense(self) -> Matrix:
        """Z written out, rows by terms. Only for few rows."""
        coded = [cells.dot(np.eye(cells.width)) for cells in self.crossings]
        return np.concatenate([self.numeric, *coded])[self.slots].T / self.scale

    def for_many_passes(self) -> "Design":
        """Written out, if the rows are so few that each pair of crossings costs more than they."""
        if self.n_rows * self.n_terms**2 >= _WORK_A_PAIR * len(self.crossings) ** 2:
            return self
        numeric = np.ascontiguousarray((self.dense() * self.scale).T)
        return replace(self, numeric=numeric, crossings=(), slots=np.arange(self.n_terms))

    def to_original(self, coef: Matrix) -> Matrix:
        """Along the last axis: the coefficients of X that give the same linear predictor."""
        coefficients = coef / self.scale
        coefficients[..., 0] -= coefficients @ self.centre
        return coefficients

    def to_working(self, coefficients: Matrix) -> Matrix:
        coef = coefficients * self.scale
        coef[..., 0] += coefficients @ self.centre
        return coef

    @cached_property
    def _bounds(self) -> list[int]:
        widths = [len(self.numeric), *(cells.width for cells in self.crossings)]
        return list(accumulate(widths))

    def _spans(self) -> Iterator[tuple[Cells, slice]]:
        for at, cells in enumerate(self.crossings):
            yield cells, slice(self._bounds[at], self._bounds[at + 1])

    def _span_pairs(self) -> Iterator[tuple[Cells, slice, Cells, slice]]:
        for first, second in combinations_with_replacement(self._spans(), 2):
            yield *first, *second


def _made(block: Vector | Deferred) -> Vector:
    return block() if callable(block) else block


def _crowded_middle(some: list[float], variance: float) -> float | None:
    """A centre in place of a mean that far values have dragged away, and that would cost digits."""
    middle, reach = some[len(some) // 2], 1e-4 * variance**0.5
    near = bisect_left(some, middle + reach) - bisect_right(some, middle - reach)
    ties = some.count(middle)
    return middle if near - ties > (len(some) - ties) // 2 else None
