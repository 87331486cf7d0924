"""Scores every row of a table, and notes each guess that this took."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lrweb.analysis.contributions import Reasons, main_reasons
from lrweb.analysis.remarks import Remark, filter_remarks, remarks_on
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.replay import replay
from lrweb.core.arrays import Indices, Mask, Matrix
from lrweb.core.families.base import Family
from lrweb.core.work import Progress, Work
from lrweb.data.features.encoding import Encoded, encode
from lrweb.data.table import Table
from lrweb.notices import Message, Notice, Refusal, ask, concerning


@dataclass(frozen=True, eq=False)
class Prediction:
    table: Table
    classes: tuple[str, ...]
    family: Family
    probabilities: Matrix
    """Rows x classes. NaN for a row that a typed-in model cannot answer."""
    threshold: float
    remarks: tuple[Remark, ...]
    notices: tuple[Notice, ...] = ()
    """On how the file was read."""
    reasons: Reasons | None = None

    @property
    def answered(self) -> Mask:
        return np.asarray(~np.isnan(self.probabilities[:, 0]))

    @property
    def called(self) -> Indices:
        """-1 for a row without an answer."""
        return np.where(self.answered, self.family.called(self.probabilities, self.threshold), -1)

    @property
    def predicted(self) -> list[str]:
        labels = (*self.classes, "")
        return [labels[code] for code in self.called.tolist()]

    @property
    def notes(self) -> list[str]:
        notes, codes = self.distinct_notes
        return [notes[code] for code in codes.tolist()]

    @property
    def distinct_notes(self) -> tuple[list[str], Indices]:
        """Each note once, and which one each row has."""
        notes, codes = [""], np.zeros(self.table.n_rows, np.intp)
        for remark in self.remarks:
            earlier, places = np.unique(codes[remark.rows], return_inverse=True)
            codes[remark.rows], text = len(notes) + places, remark.text
            notes += [f"{notes[each]} {text}" if each else text for each in earlier.tolist()]
        return notes, codes


def predict(model: SavedModel, table: Table, reasons: bool = False) -> Work[Prediction]:
    """`table` is one that the model has read."""
    notices = check_columns(model, table)
    yield Progress("prediction")
    features = model.pipeline.features
    prepared = yield from replay(model, table, features.needed)
    encoded = encode(features, prepared.table)
    yield Progress("prediction")
    probabilities = probabilities_for(model, encoded, table.row_numbers)
    classes, family = model.pipeline.outcome.classes, model.pipeline.family
    on_filter, unchecked = yield from filter_remarks(model, table)
    remarks = (*on_filter, *remarks_on(model, prepared, encoded))
    notices += (*prepared.notices, *unchecked)
    why = (yield from main_reasons(model, encoded, probabilities)) if reasons else None
    return Prediction(table, classes, family, probabilities, model.threshold, remarks, notices, why)


def probabilities_for(model: SavedModel, encoded: Encoded, row_numbers: Indices) -> Matrix:
    with np.errstate(over="ignore", invalid="ignore"):
        probabilities = model.pipeline.probabilities_for(encoded)
    if (lost := np.isnan(probabilities).any(axis=1) & ~model.pipeline.unanswered(encoded)).any():
        row = row_numbers[lost.argmax()]
        raise Refusal(Message("predict.overflow", row=int(row)))
    return probabilities


def check_columns(model: SavedModel, table: Table, also: Sequence[str] = ()) -> tuple[Notice, ...]:
    """Refuse a table that lacks a column of the model, or that leaves open what one means.

    Returns what the reader had to say of the whole file, and of those columns.
    """
    needed = list(dict.fromkeys([*model.sources, *also]))
    ask(table.questions)
    if missing := [name for name in needed if table.find(name) is None]:
        raise Refusal(Message("predict.no_column", missing=missing, found=table.names))
    used = [table[name].name for name in needed]
    ask(table.questions, used)
    fitted, width = model.unnamed_columns, len(table.columns)
    if fitted is not None and table.layout.header == "none":
        outcome_came_last = f"x{fitted}" in model.preparation.sources(model.outcome_columns[:1])
        if width not in (fitted, fitted - outcome_came_last):
            raise Refusal(Message("predict.no_header", fitted=fitted, width=width, needed=needed))
    return tuple(concerning(table.notices, used))
