"""Training rows as numbers: what selection, tuning, balancing and the fit itself work on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lrweb.analysis.study.outcome import Outcome
from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.design.aliasing import is_tall
from lrweb.core.design.matrix import Block, Design
from lrweb.core.families.base import Family
from lrweb.core.families.conditional import centred_within
from lrweb.core.sampling.cases import Cases
from lrweb.data.features.encoding import Values, blocks, deferred_blocks, with_offset
from lrweb.data.features.learning import SLACK
from lrweb.data.features.terms import Category, Features


@dataclass(frozen=True, eq=False)
class Sample:
    """`values`, `target`, `sample_weight` and `groups` run in parallel, and have no gaps."""

    outcome: Outcome
    multiclass: str
    features: Features
    values: Values
    target: Indices
    sample_weight: Vector
    class_strata: Indices
    """For each class, the code by which its rows are drawn at random."""
    precedence: Indices
    """By term. Of terms that repeat each other, the lowest in this is kept."""
    groups: Indices | None = None
    """Rows with the same code must share a fold."""
    counted: bool = True
    """The weights count cases, which a survey's do not."""
    sets: Indices | None = None
    """Each row's matched set."""

    @cached_property
    def family(self) -> Family:
        return self.outcome.family(self.multiclass, self.sets)

    @property
    def n_classes(self) -> int:
        return len(self.outcome.classes)

    @property
    def strata(self) -> Indices:
        return self.class_strata[self.target]

    @cached_property
    def design(self) -> Design:
        own = deferred_blocks(self.features, self.values) if self.sets is None else self.blocks()
        design = Design.standardized(own, len(self.target), self.sample_weight)
        return with_offset(design, self.features, self.values)

    @cached_property
    def gram(self) -> Matrix | None:
        """`Z' W Z`, by the rows' shares. None where a part of the rows serves at less cost."""
        shares = self.sample_weight / self.sample_weight.sum()
        return None if is_tall(self.design) else self.design.gram(shares)

    def blocks(self) -> list[Block]:
        """The terms as the likelihood sees them."""
        own = blocks(self.features.products, self.values)
        return own if self.sets is None else centred_within(own, self.sets, self.target)

    def take(self, cases: Cases) -> "Sample":
        return replace(
            self,
            values={name: values[cases.rows] for name, values in self.values.items()},
            target=self.target[cases.rows],
            sample_weight=cases.sample_weight,
            groups=None if self.groups is None else self.groups[cases.rows],
            sets=None if self.sets is None else self.sets[cases.rows],
        )

    def pooled_for(self, train: Cases) -> "Sample":
        """With the levels that are rare among some cases pooled too. The terms stay as they are."""
        values = dict(self.values)
        for each in self.features.inputs:
            if isinstance(each, Category) and each.pool_below and self.counted:
                codes = values[each.name]
                sizes = np.bincount(codes[train.rows], train.sample_weight, len(each.levels))
                rare = sizes + SLACK < each.pool_below
                if each.other is not None:
                    rare[each.levels.index(each.other)] = True
                # Any of them can hold the pool, and the first keeps a reference as it is.
                values[each.name] = np.where(rare[codes], rare.argmax(), codes)
        return replace(self, values=values)
