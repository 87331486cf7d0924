"""A survey's design: each row's sampling weight, and the units that were drawn in each stratum."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrweb.core.arrays import Indices, Vector
from lrweb.data.features.ties import alphabetical_codes
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.table import Table
from lrweb.notices import Message, Notice
from lrweb.settings.model import ModelSettings


@dataclass(frozen=True, eq=False)
class Survey:
    """Units drawn with replacement. The arrays by row run over all the rows of the study's table.

    A unit whose rows are filtered out, or blank, was still drawn. The rows fitted are then a domain
    of the whole design, as with `subset` in R.
    """

    column: str | None
    """Of the weights. Without any, all rows weigh the same."""
    sample_weight: Vector
    """By row. Scaled to a mean of 1 over the cases used, so that their own scale plays no part."""
    units: Indices
    """By row: its cluster in its stratum, or else the row itself. Negative outside the sample."""
    strata: Indices
    """By row."""
    drawn: Indices
    """By stratum: how many units it has in the whole design."""
    strata_column: str | None = None
    strata_names: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, prepared: Prepared, settings: ModelSettings, rows: Indices, counts: Vector
    ) -> "Survey | None":
        if settings.survey_weights is None and settings.survey_strata is None:
            return None
        table = prepared.whole
        weights, sampling = None, np.ones(table.n_rows)
        if settings.survey_weights is not None:
            weights = table[settings.survey_weights].name
            sampling = table[weights].numbers
        names: tuple[str, ...] = ()
        stratifier, strata = None, np.zeros(table.n_rows, dtype=np.intp)
        if settings.survey_strata is not None:
            column = table[settings.survey_strata]
            stratifier, names = column.name, column.categories.levels
            strata = column.categories.codes.astype(np.intp)
        units = np.arange(table.n_rows)
        if settings.cluster is not None:
            units = nested_codes(table, settings.cluster, stratifier, units)
        units = np.where(np.isnan(sampling) | (strata < 0), -1, units)
        sampled, homes = units >= 0, np.full(units.max() + 1, -1)
        homes[units[sampled]] = strata[sampled]
        drawn = np.bincount(homes[homes >= 0], minlength=len(names))
        kept = slice(None) if prepared.kept is None else prepared.kept
        sample_weight = sampling[kept] / np.average(sampling[kept][rows], weights=counts)
        return cls(weights, sample_weight, units[kept], strata[kept], drawn, stratifier, names)

    @property
    def n_units(self) -> int:
        return int(self.drawn.sum())

    @property
    def n_strata(self) -> int:
        return int(np.count_nonzero(self.drawn))

    @cached_property
    def corrections(self) -> tuple[Vector, Vector]:
        """By stratum: the factors of its units' squared totals, and of its own squared total.

        The difference is n / (n - 1) times the sum of squares about the stratum's mean. A lone unit
        has no such spread, so it is measured from zero, the overall mean of a fit's scores.
        """
        others = self.drawn - 1
        share = np.divide(1.0, others, out=np.zeros(len(others)), where=others > 0)
        return 1 + share, share

    def sizes(self, rows: Indices) -> tuple[int, int]:
        """The numbers of units and of strata that these rows are in."""
        return len(_present(self.units[rows])), len(_present(self.strata[rows]))

    def degrees_of_freedom(self, rows: Indices, n_terms: int) -> int:
        """Left for testing a model of these rows: units less strata, less its slopes."""
        units, strata = self.sizes(rows)
        return units - strata + 1 - n_terms

    def lonely(self, rows: Indices) -> list[str]:
        """Of the strata that these rows are in, those in which only one unit was drawn."""
        present = _present(self.strata[rows]) if self.strata_column else np.zeros(0, np.intp)
        return [self.strata_names[at] for at in present[self.drawn[present] == 1]]

    def notices(self, rows: Indices) -> list[Notice]:
        if not (lonely := self.lonely(rows)) or self.strata_column is None:
            return []
        found = Message("lonely_stratum", strata=lonely, n=len(lonely), column=self.strata_column)
        return [Notice(found + Message("lonely_stratum.rule"), (self.strata_column,))]


def nested_codes(table: Table, cluster: str, strata: str | None, rows: Indices) -> Indices:
    """Clusters of one name in two strata are two: surveys number them anew in each stratum."""
    codes = alphabetical_codes(table[cluster], rows).astype(np.intp)
    if strata is None:
        return codes
    outer = alphabetical_codes(table[strata], rows).astype(np.int64)
    known = (codes >= 0) & (outer >= 0)
    pairs = outer[known] * (int(codes.max(initial=0)) + 1) + codes[known]
    if pairs.max(initial=0) > len(rows):
        pairs = np.unique(pairs, return_inverse=True)[1]
    codes[~known], codes[known] = -1, pairs
    return codes


def _present(codes: Indices) -> Indices:
    """As `np.unique`, without its sort."""
    return np.flatnonzero(np.bincount(codes))
