"""Decides everything that comes before a fit: the outcome, the features and the rows."""

import numpy as np

from lrweb.analysis.study.applicable import without_absent_indicators
from lrweb.analysis.study.columns import (
    LEFT_OUT,
    Skip,
    choose_columns,
    no_features,
    offering_pooling,
    skip_notices,
    why_constant,
)
from lrweb.analysis.study.conflicts import conflicts
from lrweb.analysis.study.design.offer import design_offer
from lrweb.analysis.study.design.offset import learn_offset
from lrweb.analysis.study.design.survey import Survey
from lrweb.analysis.study.design.weights import doubtful_counts
from lrweb.analysis.study.holdout import check_holdout
from lrweb.analysis.study.matched.offer import matching_offer
from lrweb.analysis.study.matched.sets import Matching, between_sets, check_cells, match
from lrweb.analysis.study.outcome import Labelled, Outcome, class_notices, find_outcome
from lrweb.analysis.study.pooling import pooling_notices
from lrweb.analysis.study.prepared import find_target, marking_blanks, preparation_notices
from lrweb.analysis.study.rows import (
    blanks_by_column,
    blanks_notice,
    complete_rows,
    known_rows,
    marked_notice,
    too_few_left,
)
from lrweb.analysis.study.specification import assemble, category_offer, learn_inputs
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Mask, Vector
from lrweb.core.work import Work
from lrweb.data.features.terms import Input
from lrweb.data.io.reading import rereading
from lrweb.data.prepare.preparation import Prepared, prepare
from lrweb.data.prepare.steps import INDICATOR_SUFFIX
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.notices import ask
from lrweb.settings.classify import COLUMN_ROLES, Settings


def plan_study(table: Table, settings: Settings) -> Work[Study]:
    """The study keeps its own copy of the settings, and reads the table again if they ask."""
    settings = settings.replace()
    source = yield from rereading(table, settings)
    ask([*source.questions, *conflicts(settings)])
    prepared = yield from prepare(source, settings, holdout=settings.holdout)
    check_holdout(prepared)
    table = prepared.table
    target = find_target(prepared, settings)
    roles = (target.name, *(getattr(settings, role) for role in COLUMN_ROLES))
    ask(table.questions, (table[name].name for name in roles if name is not None))
    known, sample_weight, notices = known_rows(table, target, settings)
    prepared, columns, skipped, marked = yield from _candidates(prepared, settings, target, known)
    table = prepared.table
    applicable = without_absent_indicators(table, settings)
    usable = _usable(prepared, settings, target, known, sample_weight, columns)
    outcome, (rows, codes, sizes), matching, inputs, useless = yield from usable
    skipped |= useless
    columns = [column for column in columns if column.name not in skipped]
    used, blanks = _complete(columns, known, settings), blanks_by_column(columns, known)
    skipped = offering_pooling(skipped, table, settings, rows, sizes)
    if not inputs:
        raise no_features(target.name, skipped, settings)
    ask(doubtful_counts(table, settings, target, columns, np.flatnonzero(known)))

    family = outcome.family(settings.multiclass)
    ask(conflicts(settings, family))
    offset = None
    if settings.offset is not None:
        offset, doubts = learn_offset(table[settings.offset], rows, sizes)
        notices += doubts
    features, unusable = assemble(table, inputs, offset, applicable, family)
    if matching:
        check_cells(features, len(rows))
        notices += matching.notices(outcome)
    else:
        notices = matching_offer(table, settings, outcome, family, known) + notices
    notices = design_offer(table, settings, target, columns, np.flatnonzero(known)) + notices
    if marked:
        notices.append(marked_notice(marked))
    if unmarked := {name: n for name, n in blanks.items() if name not in marked}:
        notices.append(blanks_notice(table, settings, outcome, sample_weight, known, unmarked))
    wanted = set(table.names) - {x for x, skip in skipped.items() if skip.chosen and skip.usable}
    notices += class_notices(table, settings, outcome, codes, sizes)
    notices += skip_notices(skipped, settings) + unusable
    notices += pooling_notices(table, settings, features, rows, sizes)
    notices += preparation_notices(prepared, wanted) + category_offer(table, features)
    if survey := Survey.of(prepared, settings, rows, sizes):
        sizes, sample_weight = sizes * survey.sample_weight[rows], survey.sample_weight
        notices += survey.notices(rows)
    lost = np.flatnonzero(known & ~used)
    dropped = outcome.cases(table, lost, sample_weight[lost]) if len(lost) else None
    found = (rows, codes, sizes, skipped, tuple(notices), survey, dropped, matching)
    return Study(prepared, settings, outcome, features, *found)


def _usable(
    prepared: Prepared,
    settings: Settings,
    target: Column,
    known: Mask,
    sample_weight: Vector,
    columns: list[Column],
) -> Work[tuple[Outcome, Labelled, Matching | None, list[Input], dict[str, Skip]]]:
    """The rows and the columns that a fit can use each depend on the other."""
    table, skipped = prepared.table, dict[str, Skip]()
    applicable = without_absent_indicators(table, settings)
    while True:
        used = _complete(columns, known, settings)
        rows = np.flatnonzero(used)
        outcome = find_outcome(table, target, rows, sample_weight[rows], settings)
        if outcome is None:
            raise too_few_left(target, used, blanks_by_column(columns, known), settings)
        cases = outcome.cases(table, rows, sample_weight[rows])
        matching, cases = match(table, settings, outcome, cases)
        rows, _, sizes = cases
        inputs = yield from learn_inputs(table, columns, applicable, rows, sizes)
        unmatched = between_sets(table, columns, settings, matching, rows) if matching else {}
        constant = [each for each in inputs if not each.varies]
        if not constant and not unmatched:
            return outcome, cases, matching, inputs, skipped
        # Without these columns, the rows that were blank only there come back.
        blanks = blanks_by_column(columns, known)
        skipped |= unmatched
        skipped |= {x.name: why_constant(prepared, x, blanks, settings) for x in constant}
        columns = [column for column in columns if column.name not in skipped]


def _complete(columns: list[Column], known: Mask, settings: Settings) -> Mask:
    return complete_rows(columns, known) if settings.missing == "drop" else known


def _candidates(
    prepared: Prepared, settings: Settings, target: Column, known: Mask
) -> Work[tuple[Prepared, list[Column], dict[str, Skip], dict[str, int]]]:
    """With blanks marked, if they are to be: the features, the others, and the blanks marked."""
    applicable = without_absent_indicators(prepared.table, settings)
    columns, skipped = yield from choose_columns(prepared, applicable, target.name, known)
    ask(prepared.table.questions, (column.name for column in columns))
    marked = blanks_by_column(columns, known) if settings.missing == "indicator" else {}
    prepared, columns = yield from marking_blanks(prepared, settings, columns, marked)
    omitted = {each.name for each in map(prepared.table.find, settings.omit) if each}
    for name in (each.name for each in columns if each.name in omitted):
        skipped[name] = LEFT_OUT
        del marked[name.rpartition(INDICATOR_SUFFIX)[0]]
    return prepared, [each for each in columns if each.name not in omitted], skipped, marked
