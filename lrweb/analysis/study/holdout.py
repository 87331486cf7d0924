"""Rows that a rule sets aside for testing. They are not in the table that a study learns from."""

from collections.abc import Iterator

import numpy as np

from lrweb.core.arrays import Indices
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.table import Table
from lrweb.notices import Message, Notice, Refusal


def check_holdout(prepared: Prepared) -> None:
    if prepared.held is None or not prepared.n_passing:
        return
    if prepared.n_held in (0, prepared.n_passing):
        hints = (each.finding for each in prepared.notices if each.code == "absent_label")
        raise Refusal(Message("holdout.all" if prepared.n_held else "holdout.none", *hints))


def held_rows(prepared: Prepared) -> Table:
    """As they were read, with the order of day and month that the whole table has settled."""
    assert prepared.held is not None
    columns = {each.name: each for each in (*prepared.source.columns, *prepared.dated)}
    return prepared.source.with_columns(columns.values()).take(np.flatnonzero(prepared.held))


def holdout_notices(prepared: Prepared, units: dict[str, Indices]) -> Iterator[Notice]:
    """`units` has the whole table's codes, for each column whose rows belong together."""
    if prepared.held_undecided:
        yield Notice(Message("holdout_undecided", n=prepared.held_undecided))
    for name, codes in units.items():
        shared = np.intersect1d(codes[prepared.held], codes[prepared.kept])
        if n := int(np.count_nonzero(shared >= 0)):
            yield Notice(Message("holdout_splits", n=n, column=name), (name,))
