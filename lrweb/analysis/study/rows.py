"""Which rows a model is fitted on, and what to say of the others."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from lrweb.analysis.study.columns import MARK, leave_out
from lrweb.analysis.study.conflicts import allowed
from lrweb.analysis.study.design.offset import check_offset
from lrweb.analysis.study.outcome import Outcome, check_classes, check_trials, read_counts
from lrweb.core.arrays import Mask, Vector
from lrweb.core.distributions import SIGNIFICANCE, chi_square_p_value
from lrweb.core.families.catalogue import family_for
from lrweb.core.weighted import fractional
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.notices import Message, Notice, Question, Refusal, Remedy, Unanswered
from lrweb.settings.classify import Settings

FILL = Remedy(Message("study.fill"), "missing=fill")
_IMPUTE = Remedy(Message("study.impute"), "missing=impute")
MOST_IMPUTED = 20_000_000
"""Rows, times columns with blanks, times imputations."""
_NOTABLE_LOSS = 0.05
_FEWEST_TESTED = 5


class RowCounts(NamedTuple):
    """The rows that are left at each stage."""

    read: int
    passing_filter: int
    with_outcome: int
    complete: int
    """Blanks that are filled or marked do not count."""
    fitted: int


def known_rows(
    table: Table, target: Column, settings: Settings
) -> tuple[Mask, Vector, list[Notice]]:
    """The rows that have an outcome and stand for at least one case, and every row's count."""
    gaps = {target.name: (target.blank, "rows_dropped.blank")}
    if settings.trials is None:
        check_classes(table, target, settings)
    else:
        check_trials(table, target, table[settings.trials])
    for role in ("trials", "weights", "survey_weights"):
        if (name := getattr(settings, role)) is not None:
            counts = read_counts(table, table[name], role)
            gaps[table[name].name] = (~(counts > 0), "rows_dropped.zero")
    if settings.offset is not None:
        check_offset(table[settings.offset], target)
    needed = (settings.cluster, settings.survey_strata, settings.offset, settings.matched)
    for name in filter(None, needed):
        gaps.setdefault(table[name].name, (table[name].blank, "rows_dropped.blank"))
    known = ~np.logical_or.reduce([mask for mask, _ in gaps.values()])
    if not known.any():
        raise Refusal(Message("study.no_usable_row", columns=list(gaps)))
    predicted = [] if settings.matched else [Message("study.still_predicted")]
    notices = [
        Notice(Message(code, *predicted, column=name, n=lost), (name,))
        for name, (mask, code) in gaps.items()
        if (lost := int(mask.sum()))
    ]
    if (name := settings.weights) is None:
        return known, np.ones(table.n_rows), notices
    if fractional(table[name].numbers[known]).any():
        notices.append(Notice(Message("fractional_weights", column=name), (name,)))
    return known, table[name].numbers, notices


def complete_rows(columns: Sequence[Column], known: Mask) -> Mask:
    return reduce(np.logical_and, (~each.blank for each in columns if each.blank.any()), known)


def blanks_by_column(columns: Sequence[Column], among: Mask) -> dict[str, int]:
    """How many of the rows are blank in each column that has any, the worst first."""
    counts = {column.name: int(np.count_nonzero(column.blank & among)) for column in columns}
    return {name: counts[name] for name in sorted(counts, key=lambda n: -counts[n]) if counts[name]}


def blanks_notice(
    table: Table,
    settings: Settings,
    outcome: Outcome,
    sample_weight: Vector,
    known: Mask,
    blanks: dict[str, int],
) -> Notice:
    """For the `known` rows that have blank features, and are left out or filled."""
    complete = complete_rows([table[name] for name in blanks], known)
    gappy = known & ~complete
    theirs, rest = (_class_sizes(table, outcome, sample_weight, x) for x in (gappy, complete))
    differ = _differ(theirs, rest)
    if settings.missing == "impute":
        imputed = Message("blanks_imputed", blanks=_by_column(blanks), count=settings.imputations)
        return Notice(imputed, tuple(blanks))
    if settings.missing != "drop":
        filled = Message("blanks_filled", blanks=_by_column(blanks))
        return Notice(filled, tuple(blanks), (MARK,) * (differ and settings.missing == "fill"))
    lost, share = int(gappy.sum()), float(gappy.sum() / known.sum())
    message = Message("rows_dropped.features", n=lost, share=share, blanks=_by_column(blanks))
    if share <= _NOTABLE_LOSS and not differ:
        return Notice(message, tuple(blanks))
    theirs, rest = theirs / theirs.sum(), rest / rest.sum()
    code = max(family_for(len(outcome.classes)).shown, key=lambda at: abs(theirs[at] - rest[at]))
    rates = {"label": outcome.classes[code], "rate": theirs.item(code), "rest": rest.item(code)}
    message += Message("study.rates_differ" if differ else "study.rates", **rates)
    # Imputing takes the place of plain filling, whose intervals are too narrow.
    small = int(known.sum()) * len(blanks) * settings.imputations <= MOST_IMPUTED
    possible = small and settings.cluster is None and allowed("missing", "impute", settings, None)
    keep = _IMPUTE if possible else FILL
    ways = (MARK, keep) if differ else (keep,)
    return Notice(message, tuple(blanks), (*ways, leave_out(next(iter(blanks)), settings)))


def marked_notice(blanks: dict[str, int]) -> Notice:
    return Notice(Message("blanks_marked", blanks=_by_column(blanks)), tuple(blanks))


def too_few_left(target: Column, used: Mask, blanks: dict[str, int], settings: Settings) -> Refusal:
    """For rows that have fewer than two classes."""
    problem = Message("class_lost.all")
    if used.any():
        only = target.categories.levels[target.categories.codes[used.argmax()]]
        problem = Message("class_lost.one_left", column=target.name, label=only, n=int(used.sum()))
    if not blanks or settings.missing != "drop":
        return Refusal(problem + Message("outcome.needs_two"))
    worst = next(iter(blanks))
    problem += Message("study.blanks_to_blame", blanks=_by_column(blanks), column=worst)
    return Unanswered([Question(problem, (), (leave_out(worst, settings), FILL))])


def _by_column(blanks: dict[str, int]) -> list[Message]:
    return [Message("study.blanks_in", column=name, n=rows) for name, rows in blanks.items()]


def _differ(first: Vector, second: Vector) -> bool:
    """Pearson's test of two groups' cases in each class, where it has enough cases to stand on."""
    observed = np.array([first, second])[:, first + second > 0]
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    if observed.sum(axis=1).min() < _FEWEST_TESTED:
        return False
    statistic = float(((observed - expected) ** 2 / expected).sum())
    return chi_square_p_value(statistic, observed.shape[1] - 1) < SIGNIFICANCE


def _class_sizes(table: Table, outcome: Outcome, sample_weight: Vector, among: Mask) -> Vector:
    """With one more at the end, for the classes that only rows left out have."""
    _, codes, sizes = outcome.cases(table, np.flatnonzero(among), sample_weight[among])
    others = len(outcome.classes)
    return np.asarray(np.bincount(np.where(codes < 0, others, codes), sizes, others + 1), float)
