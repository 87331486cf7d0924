"""Scores every row of a table, and notes each guess that this took."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lrweb.analysis.saved.model import SavedModel
from lrweb.core.arrays import Indices, Mask, Matrix
from lrweb.core.metrics import called_classes
from lrweb.core.work import Progress, Work
from lrweb.data.encoding import Encoded, design_of, encode
from lrweb.data.features import Input, Number
from lrweb.data.table import Table
from lrweb.notices import Refusal
from lrweb.wording import names, quoted, short


@dataclass(frozen=True)
class Remark:
    """Something to say of some rows. It opens with words, so no spreadsheet runs it."""

    text: str
    rows: Mask


@dataclass(frozen=True, eq=False)
class Prediction:
    table: Table
    classes: tuple[str, ...]
    probabilities: Matrix
    """Rows x classes."""
    threshold: float
    remarks: tuple[Remark, ...]

    @property
    def called(self) -> Indices:
        return called_classes(self.probabilities, self.threshold)

    @property
    def predicted(self) -> list[str]:
        return [self.classes[code] for code in self.called.tolist()]

    @property
    def notes(self) -> list[str]:
        notes = np.full(self.table.n_rows, "", dtype=object)
        for remark in self.remarks:
            notes[remark.rows] += remark.text + " "
        return [note.rstrip() for note in notes]


def predict(model: SavedModel, table: Table) -> Work[Prediction]:
    pipeline = model.pipeline
    check_columns(model, table)
    yield Progress("Predicting")
    encoded = encode(pipeline.features, table)
    yield Progress("Predicting")
    with np.errstate(over="ignore", invalid="ignore"):
        probabilities = pipeline.probabilities_of(design_of(pipeline.features, encoded.values))
    if np.isnan(probabilities).any():
        row = table.row_numbers[np.isnan(probabilities).any(axis=1).argmax()]
        raise Refusal(f"Row {row} has a number too large to compute with. Correct it, or blank it.")
    remarks = (remark for each in pipeline.features.inputs for remark in _remarks(each, encoded))
    classes = pipeline.outcome.classes
    return Prediction(table, classes, probabilities, model.threshold, tuple(remarks))


def check_columns(model: SavedModel, table: Table, also: Sequence[str] = ()) -> None:
    """Refuse a table that lacks a column of the model, or whose columns cannot be told apart."""
    needed = [*(each.name for each in model.pipeline.features.inputs), *also]
    if missing := [name for name in needed if table.find(name) is None]:
        raise Refusal(
            f"The file has no column {names(missing, 'or')}, which the model needs. "
            f"It has {names(table.names)}."
        )
    fitted, width = model.unnamed_columns, len(table.columns)
    if fitted is None or table.layout.header != "none" or width == fitted:
        return
    if width != fitted - 1 or model.pipeline.outcome.column != f"x{fitted}":
        raise Refusal(
            f"The model was fitted on {fitted} columns without a header, and this file has "
            f"{width}, so they cannot be matched by position. Give it the same columns, or a "
            f"header with the names {names(needed, limit=4)}."
        )


def _remarks(each: Input, encoded: Encoded) -> Iterator[Remark]:
    name = quoted(each.name)
    used = f"used {short(each.fill, 6) if isinstance(each, Number) else quoted(each.fill)}"
    if (filled := encoded.blank.get(each.name)) is not None:
        lack = "Blank or unreadable" if isinstance(each, Number) else "Blank"
        yield Remark(f"{lack} {name}: {used}.", filled)
    if (unseen := encoded.unseen.get(each.name)) is not None:
        yield Remark(f"Unseen level of {name}: {used}.", unseen)
    if isinstance(each, Number) and (outside := encoded.outside.get(each.name)) is not None:
        known = f"{short(each.low, 6)} to {short(each.high, 6)}"
        yield Remark(f"Outside the training range of {name} ({known}).", outside)
