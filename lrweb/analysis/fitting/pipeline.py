"""Everything learnt from data, as one value that can be saved and applied to any table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from lrweb.analysis.study.outcome import Outcome
from lrweb.core.arrays import Indices, Mask, Matrix, Vector, gather
from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.families.base import Family
from lrweb.data.features.encoding import Encoded, Values, blocks, encode
from lrweb.data.features.terms import Features
from lrweb.data.table import Table

TYPED = "typed"
"""The method of a model whose coefficients were typed in."""


@dataclass(frozen=True, eq=False)
class Pipeline:
    outcome: Outcome
    features: Features
    coefficients: Matrix
    """A column for each of `features.terms`, on the original scale; 0 for a term left out.

    A row for each of the family's linear predictors.
    """
    family: Family
    method: str
    """mle, firth, penalised or typed."""
    strength: float = 0.0
    blank_shifts: Mapping[str, Vector] = field(default_factory=dict)
    """By input: what a blank there adds to each linear predictor."""
    shrinkage: float | None = None
    """What the slopes have been multiplied by since they were fitted."""
    unfilled: frozenset[str] = frozenset()
    """A typed-in model's inputs in which nothing stands in for a blank or an unknown level."""

    @property
    def is_typed(self) -> bool:
        return self.method == TYPED

    @property
    def active_inputs(self) -> set[str]:
        """Those that neither the lasso nor selection has left out."""
        active = (self.features.terms[at] for at in np.flatnonzero(self.coefficients.any(axis=0)))
        return {column for term in active for column in term.columns}

    def probabilities(self, table: Table, rows: Indices | None = None) -> Matrix:
        """Rows x classes. Blanks and unseen levels are filled, so every row gets an answer."""
        return self.probabilities_for(encode(self.features, table, rows))

    def probabilities_for(self, encoded: Encoded) -> Matrix:
        eta = self.linear_predictor(encoded.values)
        for name, shift in self.blank_shifts.items():
            if name in encoded.blank:
                eta[:, encoded.blank[name]] += shift[:, None]
        if self.unfilled:
            eta[:, self.unanswered(encoded)] = np.nan
        return self.family.probabilities(eta)

    def unanswered(self, encoded: Encoded) -> Mask:
        """The rows that lack a value for which nothing stands in. Their probabilities are NaN."""
        rows = np.zeros(len(next(iter(encoded.values.values()))), dtype=bool)
        for name, gaps in (*encoded.blank.items(), *encoded.unseen.items()):
            if name in self.unfilled:
                rows |= gaps
        return rows

    def probabilities_of(self, design: Design) -> Matrix:
        """For a design on the original scale, which knows nothing of blanks."""
        return self.family.probabilities(design.linear_predictor(self.coefficients))

    def linear_predictor(self, values: Values) -> Matrix:
        """Summed term by term. With a `Design`, a row's last digit would depend on other rows."""
        n_rows = len(values[self.features.inputs[0].name])
        eta = np.repeat(self.coefficients[:, :1], n_rows, axis=1)
        for _, part in summands(self.features, self.coefficients, values):
            eta += part
        return eta

    def rescaled(self, factor: float, shift: float = 0.0) -> "Pipeline":
        """With each linear predictor, but for any offset, multiplied and then shifted."""
        coefficients = factor * self.coefficients
        coefficients[:, 0] += shift
        blank_shifts = {name: factor * each for name, each in self.blank_shifts.items()}
        return replace(self, coefficients=coefficients, blank_shifts=blank_shifts)


def summands(
    features: Features, coef: Matrix, values: Values
) -> Iterator[tuple[tuple[str, ...], Matrix]]:
    """What each block of terms, and then any offset, adds to the intercept; with its columns."""
    at = 1
    for block in blocks(features.products, values):
        if isinstance(block, Coded):
            width = block.width
            by_level = np.insert(coef[..., at : at + width], 0, 0.0, axis=-1)
            part = gather(by_level, block.codes)
            part = part if block.times is None else part * block.times
        else:
            width, part = 1, coef[..., at, None] * block
        yield features.terms[at].columns, part
        at += width
    if features.offset:
        yield (features.offset.name,), values[features.offset.name]
