"""Predictions as CSV: every row with its own cells, then the answer."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator

import numpy as np

from lrweb.analysis.contributions import MOST_REASONS
from lrweb.analysis.prediction import Prediction
from lrweb.core.work import Progress, Work
from lrweb.export.reasons import reason_columns
from lrweb.report.spreadsheet import all_as_text, as_text

_CELLS_PER_STEP = 50_000
_Scored = tuple[list[str], list[float | None], int, list[str]]


def predictions_csv(prediction: Prediction, semicolons: bool = False) -> Work[bytes]:
    """UTF-8 with the byte-order mark, without which Excel garbles all but English letters.

    Where the decimal mark is a comma, Excel expects `semicolons`, and commas in the probabilities.
    """
    separator, mark = (";", ",") if semicolons else (",", ".")
    labels, done = [*map(as_text, prediction.classes), ""], 0

    def written(share: float | None) -> str:
        return "" if share is None else repr(share).replace(".", mark)

    content = io.BytesIO()
    content.write(codecs.BOM_UTF8 + _lines([all_as_text(header(prediction))], separator))
    for part in scored_rows(prediction):
        yield Progress("writing", done / prediction.table.n_rows)
        rows = (
            [*all_as_text(cells), *(written(p) for p in shares), labels[code], *all_as_text(words)]
            for cells, shares, code, words in part
        )
        content.write(_lines(rows, separator))
        done += len(part)
    return content.getvalue()


def scored_rows(prediction: Prediction) -> Iterator[list[_Scored]]:
    """A few at a time: each row's cells, probabilities and class, and its note and reasons."""
    table, called, notes = prediction.table, prediction.called, prediction.notes
    probabilities = prediction.probabilities[:, prediction.family.shown]
    step = _CELLS_PER_STEP // len(header(prediction)) + 1
    for start in range(0, table.n_rows, step):
        part = slice(start, start + step)
        shares = np.where(called[part, None] < 0, None, probabilities[part])  # type: ignore[call-overload]
        reasons = reason_columns(prediction.reasons, part) if prediction.reasons else []
        answers = (
            shares.tolist(),
            called[part].tolist(),
            map(list, zip(notes[part], *reasons, strict=True)),
        )
        yield list(zip(table.cells(part), *answers, strict=True))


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


def _lines(rows: Iterable[list[str]], separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
