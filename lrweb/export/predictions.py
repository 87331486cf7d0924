"""Predictions as CSV: every row with its own cells, then the answer."""

import codecs
import io
from collections.abc import Iterator

import msgspec
import numpy as np

from lrweb.analysis.contributions import MOST_REASONS
from lrweb.analysis.prediction import Prediction
from lrweb.core.arrays import Vector
from lrweb.core.work import Progress, Work
from lrweb.export.reasons import reason_columns
from lrweb.export.row_text import row_texts, written_columns, written_rows

_CELLS_PER_STEP = 50_000
_LEAST_WITHOUT_EXPONENT = 1e-4


def predictions_csv(prediction: Prediction, semicolons: bool = False) -> Work[bytes]:
    """UTF-8 with the byte-order mark, without which Excel garbles all but English letters.

    Where the decimal mark is a comma, Excel expects `semicolons`, and commas in the probabilities.
    """
    content, n_rows = io.BytesIO(), prediction.table.n_rows
    content.write(csv_header(prediction, semicolons))
    for step, lines in enumerate(csv_rows(prediction, n_rows, semicolons)):
        yield Progress("writing", step * rows_per_step(prediction) / n_rows)
        content.write(lines)
    return content.getvalue()


def csv_header(prediction: Prediction, semicolons: bool = False) -> bytes:
    (names,) = written_rows([header(prediction)], ";" if semicolons else ",")
    return codecs.BOM_UTF8 + names + b"\n"


def csv_rows(prediction: Prediction, n_rows: int, semicolons: bool = False) -> Iterator[bytes]:
    """The first so many, a few at a time."""
    separator, step = ";" if semicolons else ",", rows_per_step(prediction)
    called, labels = prediction.called, [*prediction.classes, ""]
    probabilities = prediction.probabilities[:, prediction.family.shown]
    notes, note_codes = prediction.distinct_notes
    for start in range(0, n_rows, step):
        part = slice(start, min(start + step, n_rows))
        # Few rows differ in their words, so each wording is written once.
        kinds, codes = np.unique(
            note_codes[part] * len(labels) + called[part] % len(labels), return_inverse=True
        )
        words = ([labels[x % len(labels)], notes[x // len(labels)]] for x in kinds.tolist())
        columns = [
            row_texts(prediction.table, part, separator),
            *(_digits(each, semicolons) for each in probabilities[part].T),
            np.array(written_rows(words, separator), object)[codes].tolist(),
        ]
        if prediction.reasons:
            columns.append(written_columns(reason_columns(prediction.reasons, part), separator))
        yield b"\n".join(map(separator.encode().join, zip(*columns, strict=True))) + b"\n"


def _digits(shares: Vector, commas: bool) -> list[bytes]:
    """As `repr` gives them, which takes ten times as long. NaN is blank."""
    values = shares.tolist()
    digits = msgspec.json.encode(values)[1:-1].split(b",")
    for at in np.flatnonzero(~(shares >= _LEAST_WITHOUT_EXPONENT)).tolist():
        digits[at] = repr(values[at]).encode().replace(b"nan", b"")
    return [each.replace(b".", b",") for each in digits] if commas else digits


def rows_per_step(prediction: Prediction) -> int:
    return _CELLS_PER_STEP // len(header(prediction)) + 1


def header(prediction: Prediction) -> list[str]:
    """A file of earlier predictions keeps its columns, and the new ones keep their names."""
    names, classes = list(prediction.table.names), prediction.classes
    one = prediction.family.has_threshold
    added = ["probability"] if one else [f"probability_{label}" for label in classes]
    added += ["predicted", "note"]
    added += [f"reason_{at + 1}" for at in range(MOST_REASONS) if prediction.reasons]
    for index, name in enumerate(names):
        if name in added:
            while name in added or name in names:
                name += "_in_file"
            names[index] = name
    return names + added
