"""Steps that have been checked against some columns, and what they make of a table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.core.work import Work
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.labels import fold
from lrweb.data.columns.date_order import settle_dates
from lrweb.data.prepare.checking import TRUTHS, Checker, IsFlag, Typed, ValueKind, nearest
from lrweb.data.prepare.evaluation import Evaluator
from lrweb.data.prepare.steps import PreparationStep, StepError, steps_of
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column, TextColumn
from lrweb.expressions import ExpressionError, write_name
from lrweb.notices import Message, Notice, Refusal, ask
from lrweb.settings.preparation import PreparationSettings

MOST_WORK = 2 * 10**9
"""Operations times rows."""
MOST_NEW_CELLS = 3 * 10**7
_WORK_A_SPELLING = 300
_MOST_COMPARED = 2000


@dataclass(frozen=True)
class Preparation:
    steps: tuple[tuple[PreparationStep, Typed], ...] = ()

    @classmethod
    def of(
        cls,
        steps: Iterable[PreparationStep],
        readings: Mapping[str, ColumnReading],
        is_flag: IsFlag = lambda _: False,
    ) -> "Preparation":
        """`readings` and `is_flag` are of the columns as they were read."""
        made: set[str] = set()
        kinds: dict[str, ValueKind] = {
            name: "text" if each.kind == "category" else each.kind
            for name, each in readings.items()
        }
        checked: list[tuple[PreparationStep, Typed]] = []
        wanted: dict[str, ValueKind] = {"filter": "truth", "holdout": "truth", "levels": "text"}
        for step in steps:
            checker = Checker(kinds, lambda name: name not in made and is_flag(name))
            try:
                tree = checker.check(step.parsed(), wanted.get(step.role))
            except ExpressionError as error:
                raise StepError(step, error) from None
            checked.append((step, tree))
            if step.name:
                made.add(step.name)
                kinds[step.name] = "number" if tree.kind == "blank" else tree.kind
        # A model's readings recall the dates that were taken by steps that it does not keep.
        dated = {name for name, each in readings.items() if each.date_forms}
        dated |= {step.name for step, tree in checked if tree.kind == "date"}
        dated.update(*(_as_dates(_of_cells(tree, set())) for _, tree in checked))
        return cls(tuple((step, _of_cells(tree, dated)) for step, tree in checked))

    @property
    def filter(self) -> str | None:
        return next((step.expression for step, _ in self.steps if step.role == "filter"), None)

    def needed_for(self, names: Iterable[str], filtered: bool = False) -> "Preparation":
        """Only the steps that lead to these columns and, if asked, to the filter."""
        return Preparation(self._traced(names, filtered)[0])

    def sources(self, names: Iterable[str], filtered: bool = False) -> list[str]:
        """The columns, as they were read, that these are made from."""
        return self._traced(names, filtered)[1]

    def _traced(
        self, names: Iterable[str], filtered: bool
    ) -> tuple[tuple[tuple[PreparationStep, Typed], ...], list[str]]:
        wanted, steps = [*names, *[""] * filtered], []
        for step, tree in reversed(self.steps):
            if step.name in wanted:
                steps.append((step, tree))
                parts = (tree.columns if each == step.name else [each] for each in wanted)
                wanted = list(dict.fromkeys(name for part in parts for name in part))
        return tuple(reversed(steps)), list(filter(None, dict.fromkeys(wanted)))

    def apply(self, source: Table) -> Work["Prepared"]:
        if not self.steps:
            return Prepared(self, source, source)
        named = self.sources((step.name for step, _ in self.steps), filtered=True)
        ask(source.questions, (source[name].name for name in named))
        self._check_cost(source, named)
        as_dates = {name for _, tree in self.steps for name in _as_dates(tree)}
        dated, notices = settle_dates(source, [name for name in named if name in as_dates])
        columns = {each.name: each for each in (*source.columns, *dated)}
        # A later file may spell a name in another way.
        places = {name: source[name].name for name in named}
        conditions: dict[str, Vector] = {}
        for step, tree in self.steps:
            used = {name: columns[places.get(name, name)] for name in tree.columns}
            evaluator = Evaluator(used, source.n_rows)
            notices += _absent_labels(tree, used)
            if step.role in ("filter", "holdout"):
                holds = yield from evaluator.numbers(tree)
                conditions[step.role] = np.broadcast_to(holds, source.n_rows)
                continue
            place = places.get(step.name, step.name)
            column = _in_order((yield from evaluator.column(place, tree)), step)
            if step.role == "indicator" and step.name in used and used[step.name].listed:
                column = replace(column, listed=used[step.name].listed)
            notices += _new_blanks(step, tree, column, used.values())
            columns[place] = column
        whole = source.with_columns(columns.values())
        prepared = Prepared(self, source, whole, notices=tuple(notices), dated=tuple(dated))
        return _with_rows_chosen(prepared, conditions.get("filter"), conditions.get("holdout"))

    def _check_cost(self, source: Table, named: list[str]) -> None:
        texts = (name for name in named if isinstance(source[name], TextColumn))
        spellings = max((len(source[name].spellings) for name in texts), default=0)
        nodes = [node for _, tree in self.steps for node in tree.walk() if node.op != "literal"]
        labelled = sum(node.op == "column" and node.kind == "text" for node in nodes)
        work = len(nodes) * source.n_rows + labelled * _WORK_A_SPELLING * spellings
        made = sum(step.role == "column" for step, _ in self.steps) * source.n_rows
        if work > MOST_WORK or made > MOST_NEW_CELLS:
            raise Refusal(Message("preparation.too_costly", n=source.n_rows))


@dataclass(frozen=True, eq=False)
class Prepared:
    preparation: Preparation
    source: Table
    """As it was read. Only this one knows its file."""
    whole: Table
    """With the new columns, and every row."""
    kept: Mask | None = None
    """The rows that pass the filter and are not held out. None where there is neither."""
    undecided: int = 0
    """The rows for which the filter is blank. They do not pass."""
    notices: tuple[Notice, ...] = ()
    dated: tuple[Column, ...] = ()
    """The source's columns that were taken as dates."""
    held: Mask | None = None
    """The rows that pass the filter, and are held out for testing."""
    held_undecided: int = 0
    """The rows for which that rule is blank. They are not held out."""

    @property
    def n_held(self) -> int:
        return 0 if self.held is None else int(self.held.sum())

    @property
    def n_passing(self) -> int:
        """The filter, whether or not they are then held out."""
        return self.source.n_rows if self.kept is None else int(self.kept.sum()) + self.n_held

    @cached_property
    def readings(self) -> dict[str, ColumnReading]:
        """Of the source's columns, with what was settled about their dates. A model keeps these."""
        return {each.name: each.reading for each in (*self.source.columns, *self.dated)}

    @cached_property
    def table(self) -> Table:
        """The rows of `whole` that are `kept`."""
        if self.kept is None or self.kept.all():
            return self.whole
        if not self.kept.any():
            hints = (each.finding for each in self.notices if each.code == "absent_label")
            raise Refusal(Message("preparation.no_rows", *hints))
        return self.whole.take(np.flatnonzero(self.kept))

    def in_source(self, rows: Indices) -> Indices:
        """Where these rows of `table` are in `source`."""
        return rows if self.kept is None else np.flatnonzero(self.kept)[rows]


def prepare(
    source: Table,
    settings: PreparationSettings,
    further: Iterable[PreparationStep] = (),
    holdout: str | None = None,
) -> Work[Prepared]:
    steps = [*steps_of(settings, source.names, holdout), *further]
    readings = {each.name: each.reading for each in source.columns}
    return Preparation.of(steps, readings, lambda name: _is_flag(source[name])).apply(source)


def _is_flag(column: Column) -> bool:
    return column.distinct <= len(TRUTHS) and bool((column.among(TRUTHS) | column.blank).all())


def _with_rows_chosen(prepared: Prepared, passes: Vector | None, holds: Vector | None) -> Prepared:
    if passes is not None:
        prepared = replace(prepared, kept=passes == 1, undecided=int(np.isnan(passes).sum()))
    if holds is None:
        return prepared
    among = np.ones(len(holds), dtype=bool) if prepared.kept is None else prepared.kept
    held, blank = among & (holds == 1), int(np.isnan(holds[among]).sum())
    return replace(prepared, kept=among & ~held, held=held, held_undecided=blank)


def _as_dates(tree: Typed) -> set[str]:
    return {str(x.value) for x in tree.walk() if x.op == "column" and x.kind == "date"}


def _of_cells(tree: Typed, dated: set[str]) -> Typed:
    """Whether a date is blank is asked of its cell, unless its day is needed anyway."""
    args = tuple(_of_cells(each, dated) for each in tree.args)
    if tree.op == "is_blank" and args[0].op == "column" and _as_dates(args[0]) - dated:
        args = (replace(args[0], kind="text"),)
    return replace(tree, args=args)


def _in_order(column: Column, step: PreparationStep) -> Column:
    if step.order and isinstance(column, TextColumn):
        return replace(column, order=step.order)
    return column


def _absent_labels(tree: Typed, columns: Mapping[str, Column]) -> Iterator[Notice]:
    """A slip of the keyboard would otherwise pick other rows in silence."""
    for node in tree.walk():
        if node.op == "in" and node.args[0].op == "column" and node.args[0].kind == "text":
            column, labels = columns[str(node.args[0].value)], [str(x.value) for x in node.args[1:]]
            if column.distinct > _MOST_COMPARED:
                continue
            for label in (each for each in labels if not column.among([each]).any()):
                yield Notice(_why_absent(column, label), (column.name,))


def _why_absent(column: Column, label: str) -> Message:
    if fold(label) in column.reading.blank_words:
        return Message("absent_label.blank", label=label, name=write_name(column.name))
    close = nearest(label, column.categories.levels)
    hint = Message("expression.meant", text=f'"{close}"') if close else None
    return Message("absent_label", column=column.name, label=label) + hint


def _new_blanks(
    step: PreparationStep, tree: Typed, column: Column, used: Iterable[Column]
) -> Iterator[Notice]:
    """Those that neither a blank cell nor the word `blank` accounts for."""
    meant = any(node.op == "literal" and node.value is None for node in tree.walk())
    if not meant and column.blank.any():
        lost = column.blank & ~np.logical_or.reduce([each.blank for each in used])
        if n := int(lost.sum()):
            yield Notice(Message("undefined_values", column=step.name, n=n), (column.name,))
