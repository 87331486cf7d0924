"""Which columns become features, and why the others do not."""

import re
from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.study.applicable import check_settings
from lrweb.analysis.study.pooling import all_rare, pool_settings, pooling_to_use
from lrweb.analysis.study.prepared import bound_to_outcome
from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.core.weighted import fractional
from lrweb.core.work import Progress, Work
from lrweb.data.cells.labels import name_words
from lrweb.data.columns.codes import named_as_identifier, numbers_things
from lrweb.data.features.terms import Category, Input
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.expressions import write_name
from lrweb.notices import Message, Notice, Question, Refusal, Remedy, Unanswered
from lrweb.settings.classify import Settings

MAX_COEFFICIENTS = 2000
MOST_REMEDIES = 4
_MOST_BLANK = 0.4
_MOST_MARKED = 0.9
"""Blanks that are marked cost no rows, so far more of them will do."""
_MANY_LEVELS = 50
_ROWS_A_LEVEL = 10
_ROWS_OF_A_CLASS = 5
_FIRST_ROWS = 200
_UNIX_TIMES = (1e9, 2.2e9)
_SERIAL_NAME = re.compile(r"(.* )?(index|idx|number|no|nr|code)|")
_AMOUNT_NAME = re.compile(r"(.* )?(rank|ranking|percentile|age|year|dose|score)( .*)?")


@dataclass(frozen=True)
class Skip:
    """Why a column is no feature."""

    cause: Message
    usable: bool = False
    """`include` would bring it back."""
    chosen: bool = False
    """The visitor's own settings leave it out, so it needs no notice."""
    remedies: tuple[Remedy, ...] = ()
    """Better ways back than `include`."""

    @property
    def reason(self) -> str:
        return str(self.cause)


MARK = Remedy(Message("study.indicator"), "missing=indicator")
LEFT_OUT = Skip(Message("skip.left_out"), usable=True, chosen=True)
_ALL_BLANK, _CONSTANT = Skip(Message("skip.blank")), Skip(Message("skip.constant"))
_DATES = Message("skip.dates")
_SERIAL, _NAMES = Skip(Message("skip.serial"), usable=True), Skip(Message("skip.names"))


def choose_columns(
    prepared: Prepared, settings: Settings, target: str, known: Mask
) -> Work[tuple[list[Column], dict[str, Skip]]]:
    """The features, in order, and the reason for each other column. `known` rows have a class."""
    table = prepared.table
    check_settings(table, settings)
    listed = [table[name].name for name in settings.feature]
    asked = {*listed, *(table[name].name for name in settings.include)}
    skipped = _set_aside(table, settings, target, asked)
    for name, cause in bound_to_outcome(prepared, target).items():
        if name not in skipped or skipped[name].usable:
            skipped[name] = Skip(cause, chosen=name in skipped)
    order = dict.fromkeys([*listed, *table.names])
    candidates = [table[name] for name in order if name not in skipped]
    grouped = {table[name].name for name in settings.reference}
    pooled = {name for name, size in pool_settings(table, settings).items() if size > 1}
    for column in (each for each in candidates if each.name not in asked):
        kind = None
        if column.name not in grouped:
            kind = _wrong_kind(prepared, column, column.name in pooled)
        if skip := _too_empty(prepared, column, known, settings, kind is None) or kind:
            skipped[column.name] = skip
        elif label := _class_left_blank(column, table[target], known, settings):
            skipped[column.name] = Skip(Message("skip.class_blank", label=label), usable=True)
        yield Progress("column_choice")
    if all(column.name in skipped for column in candidates):
        # A table of doses, or of groups and their trials, has one row for each value by design.
        by_design = (_SERIAL, _NAMES) if settings.trials else (_SERIAL,)
        for column in candidates:
            if skipped[column.name] in by_design and not named_as_identifier(column.name):
                del skipped[column.name]
    return [column for column in candidates if column.name not in skipped], skipped


def skip_notices(skipped: dict[str, Skip], settings: Settings) -> list[Notice]:
    """One notice for each reason."""
    by_reason: dict[Skip, list[str]] = {}
    for name, skip in skipped.items():
        if not skip.chosen:
            by_reason.setdefault(skip, []).append(name)
    return [
        Notice(
            Message("column_skipped", columns=columns, n=len(columns), reason=skip.cause)
            + (_use_dates(columns[0]) if skip.cause == _DATES else None),
            tuple(columns),
            skip.remedies + (_ways_back(columns, settings) if skip.usable else ()),
        )
        for skip, columns in by_reason.items()
    ]


def no_features(target: str, skipped: dict[str, Skip], settings: Settings) -> Refusal:
    """With a way back for each column, unless it was the visitor who left them out."""
    # The list is cut short, so what the visitor does not know comes first.
    names = sorted((x for x in skipped if x != target), key=lambda x: skipped[x].chosen)
    others = [Message("skip", column=x, reason=skipped[x].cause) for x in names]
    message = Message("no_features" if others else "no_features.alone", column=target, items=others)
    if dates := [name for name, skip in skipped.items() if skip.cause == _DATES]:
        message += _use_dates(dates[0])
    answers = tuple(dict.fromkeys(each for skip in skipped.values() for each in skip.remedies))
    if not (settings.feature or settings.omit):
        answers += _ways_back([name for name, skip in skipped.items() if skip.usable], settings)
    return Unanswered([Question(message, (), answers)]) if answers else Refusal(message)


def offering_pooling(
    skipped: dict[str, Skip], table: Table, settings: Settings, rows: Indices, counts: Vector
) -> dict[str, Skip]:
    return skipped | {
        name: replace(skip, remedies=pooling_to_use(table[name], settings, rows, counts))
        for name, skip in skipped.items()
        if skip.cause.code == "skip.many_levels"
    }


def why_constant(
    prepared: Prepared, learnt: Input, blanks: dict[str, int], settings: Settings
) -> Skip:
    column = prepared.table[learnt.name]
    if isinstance(learnt, Category) and learnt.pooled:
        cause, remedy = all_rare(learnt, settings)
        return Skip(cause, remedies=(remedy,))
    if column.distinct < 2:
        tick = column.name in blanks and settings.missing != "indicator"
        return _lacking_values(prepared, column.name, column.distinct, tick)
    if causes := [name for name in blanks if name != column.name]:
        return Skip(Message("skip.constant_for_blanks", columns=causes))
    return Skip(Message("skip.constant_in_rows"))


def leave_out(name: str, settings: Settings) -> Remedy:
    return Remedy.setting(Message("study.leave_out", column=name), "omit", *settings.omit, name)


def _use_dates(name: str) -> Message:
    return Message("study.use_dates", name=write_name(name))


def _ways_back(names: list[str], settings: Settings) -> tuple[Remedy, ...]:
    return tuple(
        Remedy.setting(Message("study.use_anyway", column=name), "include", *settings.include, name)
        for name in names[:MOST_REMEDIES]
    )


def _set_aside(table: Table, settings: Settings, target: str, asked: set[str]) -> dict[str, Skip]:
    """The columns that the settings leave out, or give another job."""
    codes = {x: "skip.not_chosen" for x in table.names if settings.feature and x not in asked}
    units = {settings.cluster: "skip.clusters", settings.group: "skip.groups"}
    for name, code in (units | {settings.survey_strata: "skip.survey_strata"}).items():
        if name is not None and table[name].name not in asked:
            codes[table[name].name] = code
    skipped = {name: Skip(Message(code), usable=True, chosen=True) for name, code in codes.items()}
    skipped |= {table[name].name: LEFT_OUT for name in settings.omit}
    roles = {
        settings.weights: Message("skip.weights"),
        settings.survey_weights: Message("skip.survey_weights"),
        settings.trials: Message("skip.trials"),
        settings.matched: Message("skip.matched"),
        settings.offset: Message("skip.offset"),
        target: Message("skip.outcome"),
    }
    return skipped | {table[x].name: Skip(role, chosen=True) for x, role in roles.items() if x}


def _too_empty(
    prepared: Prepared, column: Column, known: Mask, settings: Settings, suits_otherwise: bool
) -> Skip | None:
    blank = np.count_nonzero(column.blank & known) / np.count_nonzero(known)
    marked = settings.missing == "indicator"
    if blank == 1:
        return _lacking_values(prepared, column.name, 0)
    # A tick or a blank is two levels, once blanks are marked.
    if _is_constant(column) and not (marked and blank):
        return _lacking_values(prepared, column.name, 1, bool(0 < blank <= _MOST_MARKED))
    if blank > (_MOST_MARKED if marked else _MOST_BLANK):
        remedies = (MARK,) * bool(suits_otherwise and blank <= _MOST_MARKED)
        return Skip(Message("skip.often_blank", share=blank), usable=True, remedies=remedies)
    return None


def _lacking_values(prepared: Prepared, name: str, distinct: int, tick: bool = False) -> Skip:
    """A `tick` has one value and blanks."""
    if prepared.table[name].distinct == distinct < prepared.whole[name].distinct:
        return Skip(Message("skip.constant_in_filter" if distinct else "skip.blank_in_filter"))
    return replace(_CONSTANT, remedies=(MARK,) * tick) if distinct else _ALL_BLANK


def _wrong_kind(prepared: Prepared, column: Column, pooled: bool) -> Skip | None:
    steps = prepared.preparation.steps
    if column.kind == "number":
        # A filter leaves gaps among row numbers, and nobody computes a column not to use it.
        made = any(step.name == column.name for step, _ in steps)
        return _SERIAL if not made and _is_serial(prepared.whole[column.name]) else None
    filled, distinct = int(np.count_nonzero(~column.blank)), column.distinct
    if column.kind == "date":
        taken_from = any(step.name and column.name in tree.columns for step, tree in steps)
        return Skip(_DATES, usable=distinct <= _MANY_LEVELS, chosen=taken_from)
    if pooled:
        return None
    if distinct == filled > 5:
        return _NAMES
    if distinct > _MANY_LEVELS and filled < _ROWS_A_LEVEL * distinct:
        return Skip(Message("skip.many_levels", n=distinct), usable=distinct < MAX_COEFFICIENTS)
    return None


def _class_left_blank(
    column: Column, target: Column, known: Mask, settings: Settings
) -> str | None:
    """A class that would lose all its rows to this column, as "days to relapse" loses the well.

    Marking such blanks would give the answer away.
    """
    if settings.missing == "fill" or settings.trials is not None or not column.blank.any():
        return None
    levels, codes = target.categories.levels, target.categories.codes
    rows, left = (
        np.bincount(codes[each], minlength=len(levels)) for each in (known, known & ~column.blank)
    )
    lost = np.flatnonzero((left == 0) & (rows >= _ROWS_OF_A_CLASS))
    return levels[lost[0]] if lost.size else None


def first_values(column: Column) -> Vector:
    """Counting a column's values takes a sort, and its first rows settle most questions."""
    return column.numbers[:_FIRST_ROWS][~column.blank[:_FIRST_ROWS]]


def _is_constant(column: Column) -> bool:
    if column.kind == "number" and len(set(first_values(column).tolist())) > 1:
        return False
    return column.distinct == 1


def _is_serial(column: Column) -> bool:
    """Whether a numeric column labels rows or units. The order of the rows plays no part."""
    first, words = first_values(column), name_words(column.name)
    named = named_as_identifier(column.name) or numbers_things(column.name)
    # "Index" and "copy number" are as often amounts, so their values must speak too.
    numbered = bool(_SERIAL_NAME.fullmatch(words))
    tied = len(set(first.tolist())) < len(first)
    if not (named or numbered) and (tied or _AMOUNT_NAME.fullmatch(words)):
        return False
    if fractional(first).any() or fractional(column.numbers).any():
        return False
    values = column.numbers[~column.blank]
    filled, distinct = len(values), column.distinct
    if named and distinct > min(10, filled - 1):
        return True
    low, high = values.min(), values.max()
    span = high - low + 1
    counts_up = span == distinct and low in (0, 1)
    if distinct < filled:
        # Files joined end to end each brought their own row numbers.
        return bool(numbered and counts_up and distinct > max(_MANY_LEVELS, filled / 3))
    # A few rows typed in by hand may well run 1, 2, 3 and mean it.
    counts_rows = counts_up and (filled > 12 or numbered or not column.named)
    # Whole measurements this close together would have tied several times over.
    too_crowded = filled**2 / (2 * span) > 10 and not _UNIX_TIMES[0] < low < _UNIX_TIMES[1]
    one_length = numbered and filled > _MANY_LEVELS and 1000 <= low <= high < 10 * low
    return bool(counts_rows or too_crowded or one_length)
