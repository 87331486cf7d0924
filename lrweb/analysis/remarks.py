"""What a row's answer took: each guess, told by the column that a person could put right."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from lrweb.analysis.fitting.combinations import rows_in_empty_cells
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.replay import replay
from lrweb.analysis.study.prepared import indicators
from lrweb.core.arrays import Mask
from lrweb.core.work import Work
from lrweb.data.features.encoding import Encoded, Selection, pick
from lrweb.data.features.terms import Category, Input, Number
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.table import Table
from lrweb.data.typed_columns import UNSEEN
from lrweb.notices import Message, Notice, Unanswered, ask

_MOST_PATTERNS = 10
_MOST_QUOTED = 100
_Masks: TypeAlias = dict[str, Mask]


@dataclass(frozen=True)
class Remark:
    """Something to say of some rows."""

    message: Message
    rows: Mask

    @property
    def text(self) -> str:
        return str(self.message)


def remarks_on(
    model: SavedModel, prepared: Prepared, encoded: Encoded, rows: Selection = None
) -> tuple[Remark, ...]:
    """`encoded` is of these `rows` of the prepared table, counted before any filter."""
    features, made = model.pipeline.features, {step.name for step, _ in model.preparation.steps}
    direct = features.needed.keys() - made
    gaps = {name: pick(_gaps(prepared, name), rows) for name in model.sources if name not in direct}
    gaps = {name: each for name, each in gaps.items() if each.any()}
    gaps |= {name: each for name, each in encoded.blank.items() if name in direct}
    filled, remarks = _unmarked_blanks(model, encoded), list[Remark]()
    for each in features.needed.values():
        if each.name in model.pipeline.unfilled:
            remarks += _on_unanswered(model, each, encoded)
        elif each.name in filled:
            sources = model.preparation.sources([each.name])
            remarks += _on_blanks(model, each, filled[each.name], sources, gaps)
        remarks += _on_strangers(model, each, encoded)
    remarks += _on_unseen_sources(model, prepared, encoded, rows)
    unseen = rows_in_empty_cells(features, model.empty_cells, encoded.values)
    remarks += (Remark(Message("remark.combination", pair=x), unseen[x]) for x in unseen)
    if 1 < len(model.sources) == len(gaps) and not model.pipeline.unfilled:
        guessed = np.logical_or.reduce(list(filled.values()))
        empty = np.logical_and.reduce(list(gaps.values())) & guessed
        rest = (Remark(each.message, each.rows & ~empty) for each in remarks)
        remarks = [Remark(Message("remark.empty"), empty), *rest]
    return tuple(each for each in remarks if each.rows.any())


def guessed_rows(model: SavedModel, encoded: Encoded) -> Mask:
    """Where a value had to be made up."""
    masks = [*_unmarked_blanks(model, encoded).values(), *encoded.unseen.values()]
    return np.asarray(np.logical_or.reduce(masks))


def filter_remarks(model: SavedModel, table: Table) -> Work[tuple[list[Remark], list[Notice]]]:
    """The rows that the filter would leave out, or why that is not known. No answer waits on it."""
    if (text := model.preparation.filter) is None:
        return [], []
    text = " ".join(text.split())
    text = text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}…"
    further = [x for x in model.preparation.sources([], filtered=True) if x not in model.sources]
    # The outcome's column is often there, but still empty.
    if missing := [x for x in further if table.find(x) is None or table[x].blank.all()]:
        return [], [Notice(Message("filter_unchecked", expression=text, missing=missing))]
    try:
        ask(table.questions, (table[name].name for name in further))
        prepared = yield from replay(model, table, [], filtered=True)
    except Unanswered as unanswered:
        question = unanswered.questions[0]
        unclear = Message("filter_unchecked.unclear", expression=text, reason=question.finding)
        return [], [Notice(unclear, question.columns, question.answers)]
    assert prepared.kept is not None
    outside = Remark(Message("remark.filtered", expression=text), ~prepared.kept)
    return [outside] * bool(outside.rows.any()), []


def _gaps(prepared: Prepared, name: str) -> Mask:
    """Where a source column is blank, or cannot be read as what it is."""
    if dated := [each for each in prepared.dated if each.name == name]:
        return np.isnan(dated[0].days)
    column = prepared.source[name]
    return np.isnan(column.numbers) if column.kind == "number" else column.blank


def _unmarked_blanks(model: SavedModel, encoded: Encoded) -> _Masks:
    """A blank with an indicator is a value like any other, and no guess."""
    marks, filled = indicators(model.preparation), dict(encoded.blank)
    kept = [name for name in marks if name in encoded.values and marks[name] != name]
    for mark, name in marks.items():
        if name in filled and name not in model.pipeline.blank_shifts:
            if mark in kept or model.pipeline.method == "penalised":
                del filled[name]
            else:
                # Of columns that were blank together, the fit has kept one indicator for them all.
                filled[name] = filled[name] & ~_any_marked(model, encoded, kept)
    return filled


def _any_marked(model: SavedModel, encoded: Encoded, marks: list[str]) -> Mask:
    inputs = (model.pipeline.features.by_name[name] for name in marks)
    truths = (
        (np.array(each.levels) == "true")[encoded.values[each.name]]
        for each in inputs
        if isinstance(each, Category)
    )
    return np.asarray(np.logical_or.reduce(list(truths)))


def _on_blanks(
    model: SavedModel, each: Input, rows: Mask, sources: list[str], gaps: _Masks
) -> Iterator[Remark]:
    name, kind = each.name, "number" if isinstance(each, Number) else "level"
    odds, factor = "plain", 1.0
    if (shift := model.pipeline.blank_shifts.get(name)) is not None:
        odds = "multiplied" if model.pipeline.family.has_threshold else "shifted"
        factor = math.exp(shift[0])
    used = Message(f"remark.used_{kind}", fill=each.fill)
    used += None if shift is None else Message(f"remark.odds_{odds}", factor=factor)
    suspects = [source for source in sources if source in gaps]
    for _ in range(_MOST_PATTERNS):
        if not rows.any():
            return
        first = rows.argmax()
        blank = [source for source in suspects if gaps[source][first]]
        alike = np.logical_and.reduce([rows, *(gaps[x] == gaps[x][first] for x in suspects)])
        if blank == [name]:
            said = Message(f"remark.blank_{kind}_{odds}", name=name, fill=each.fill, factor=factor)
        else:
            code = "remark.source_blank" if blank else "remark.undefined"
            said = Message(code, name=name, sources=blank or sources) + used
        yield Remark(said, alike)
        rows = rows & ~alike
    yield Remark(Message("remark.undefined", name=name, sources=sources) + used, rows)


def _on_unanswered(model: SavedModel, each: Input, encoded: Encoded) -> Iterator[Remark]:
    name, sources = each.name, model.preparation.sources([each.name])
    if name in encoded.blank:
        code = "remark.unanswered" if sources == [name] else "remark.unanswered_made"
        yield Remark(Message(code, name=name, sources=sources), encoded.blank[name])
    if isinstance(each, Category) and name in encoded.unseen:
        said = Message("remark.unanswered_level", name=name, levels=each.levels)
        yield Remark(said, encoded.unseen[name])


def _on_strangers(model: SavedModel, each: Input, encoded: Encoded) -> Iterator[Remark]:
    name = each.name
    if (unseen := encoded.unseen.get(name)) is not None and name not in model.pipeline.unfilled:
        yield Remark(Message("remark.unseen", name=name, fill=each.fill), unseen)
    if isinstance(each, Number) and (outside := encoded.outside.get(name)) is not None:
        code = "remark.outside_given" if model.pipeline.is_typed else "remark.outside"
        yield Remark(Message(code, name=name, low=each.low, high=each.high), outside)


def _on_unseen_sources(
    model: SavedModel, prepared: Prepared, encoded: Encoded, rows: Selection
) -> Iterator[Remark]:
    """A misspelt label would otherwise make a condition false in silence."""
    features = model.pipeline.features
    trees = (tree for _, tree in model.preparation.needed_for(features.needed).steps)
    tested = {x.args[0].value for tree in trees for x in tree.walk() if x.op == "in"}
    for name in (each for each in model.sources if each in tested and each in model.summaries):
        own, levels = features.by_name.get(name), model.summaries[name].levels
        if levels and not (isinstance(own, Category) and own.other):
            unseen = pick(prepared.source[name].recode(levels), rows) == UNSEEN
            told = encoded.unseen.get(name, np.False_)
            yield Remark(Message("remark.unseen_source", name=name), unseen & ~told)
