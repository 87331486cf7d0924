"""Completed tables, kept as the rows whose cells stand in for the blanks."""

from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Indices
from lrweb.data.features.terms import Features
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column


@dataclass(frozen=True, eq=False)
class Imputations:
    features: Features
    """The model that they were drawn for."""
    rows: Indices
    """The rows that they were learnt from."""
    blanks: dict[str, Indices]
    """By column: those of the rows that are blank there."""
    donors: tuple[dict[str, Indices], ...]
    """For each imputation, by column: the row whose cell each blank takes."""
    matched: tuple[str, ...] = ()
    """The columns whose donors came by predictive mean matching."""

    def suit(self, features: Features, rows: Indices) -> bool:
        """A term that the draws knew nothing of would be pulled towards zero."""
        return np.array_equal(rows, self.rows) and set(features.terms) <= set(self.features.terms)

    def completed(self, table: Table, imputation: int) -> Table:
        def filled(column: Column) -> Column:
            if column.name not in self.blanks:
                return column
            sources = np.arange(table.n_rows)
            sources[self.blanks[column.name]] = self.donors[imputation][column.name]
            return column.take(sources)

        return table.with_columns(map(filled, table.columns))
