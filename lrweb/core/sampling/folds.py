"""Folds for cross-validation, each with the same mix of classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.core.sampling.cases import Cases
from lrweb.core.weighted import fractional

_NEVER_HELD_OUT = -1


@dataclass(frozen=True)
class Fold:
    """Rows, with their weights, to fit on and to score. A row of many cases may be in both."""

    cases: Cases
    held_out: Mask

    @property
    def train(self) -> Cases:
        """Made when asked for, or the folds together would hold every row several times."""
        return self.cases.take(~self.held_out).merged()

    @cached_property
    def test(self) -> Cases:
        return self.cases.take(self.held_out).merged()


def make_folds(
    labels: Indices,
    sample_weight: Vector | None = None,
    count: int = 5,
    seed: int = 0,
    groups: Indices | None = None,
) -> list[Fold]:
    """Stratified folds of cases or, with `groups` (a code for each row), of whole groups.

    There are never more folds than the rarest class has cases (or groups). A class with only one
    stays in training throughout, and if every class is like that there are no folds.
    """
    sample_weight = np.ones(len(labels)) if sample_weight is None else sample_weight
    cases = Cases.split(sample_weight)
    # Fractions count nothing, and dealing by their size would leave the seed nothing to decide.
    sizes = np.ones(len(cases.rows)) if fractional(sample_weight).any() else cases.sample_weight
    units = np.arange(len(cases.rows))
    if groups is not None:
        units = np.unique(groups[cases.rows], return_inverse=True)[1]
    fold_of = _deal(units, labels[cases.rows].astype(np.intp), sizes, count, seed)[units]
    return [Fold(cases, fold_of == fold) for fold in np.unique(fold_of[fold_of != _NEVER_HELD_OUT])]


def linked_groups(rows: Indices, columns: Sequence[Indices]) -> Indices:
    """One code for all the entries that a row, or a code in any column, ties to each other.

    A negative code ties nothing. With one column, the groups come in the order of its codes.
    """
    keys = [np.where(codes < 0, int(codes.max()) + 1 + rows, codes) for codes in columns] or [rows]
    groups, before = keys[0].astype(np.intp), None
    while before is None or (groups != before).any():
        before = groups
        for key in keys[1:]:
            lowest, parent = np.full(key.max() + 1, groups.max()), np.arange(groups.max() + 1)
            np.minimum.at(lowest, key, groups)
            np.minimum.at(parent, groups, lowest[key])
            while (parent != parent[parent]).any():
                parent = parent[parent]
            groups = parent[groups]
    return groups


def stratified_share(
    cases: Cases, labels: Indices, share: float, seed: int, groups: Indices | None = None
) -> Cases:
    """About this share of each class, and some of every class. One seed gives nested shares."""
    random = np.random.RandomState(seed)
    pieces = Cases.split(cases.sample_weight)
    pieces = Cases(cases.rows[pieces.rows], pieces.sample_weight).shuffled(random)
    if groups is not None:
        place = random.permutation(int(groups.max()) + 1)
        pieces = pieces.take(np.argsort(place[groups[pieces.rows]], kind="stable"))
    firsts = [
        each.take(np.arange(max(1, round(share * len(each.rows)))))
        for each in pieces.by_class(labels)
    ]
    return Cases.joined(firsts).merged()


def _deal(units: Indices, labels: Indices, sample_weight: Vector, count: int, seed: int) -> Indices:
    """The fold of each unit, dealt like cards: those with the rarest class first, largest first."""
    n_units = int(units.max()) + 1
    by_class = (np.bincount(units[labels == each]) for each in range(labels.max() + 1))
    holders = np.array([np.count_nonzero(each) for each in by_class])
    fold_of = np.full(n_units, _NEVER_HELD_OUT)
    if holders.max() < 2:
        return fold_of
    count = min(count, int(holders[holders >= 2].min()))

    rarity = np.argsort(np.argsort(holders, kind="stable"))[labels]
    stratum = np.full(n_units, len(holders))
    np.minimum.at(stratum, units, rarity)
    size = np.bincount(units, sample_weight * (rarity == stratum[units]))
    order = np.lexsort((np.random.RandomState(seed).permutation(n_units), -size, stratum))
    order = order[~np.isin(order, units[holders[labels] == 1])]
    fold_of[order] = np.arange(len(order)) % count
    return fold_of
