"""Predictions for a text file of any length, a block at a time."""

from collections.abc import Callable
from typing import IO

from lrweb.analysis.prediction import predict
from lrweb.analysis.saved.model import SavedModel
from lrweb.core.work import Progress, Work, finish
from lrweb.data.io.streamed.blocks import split_file
from lrweb.data.io.streamed.decoding import TextFile
from lrweb.data.io.streamed.table import LongTable, long_table, outline_of
from lrweb.export.predictions import csv_header, csv_rows
from lrweb.settings.reading import ReadingSettings


def read_long(
    model: SavedModel, file: TextFile, given: ReadingSettings, scratch: IO[bytes]
) -> Work[LongTable]:
    """As `SavedModel.read`."""
    settings = model.settings_to_read(given)
    text = yield from split_file(file, settings, scratch)
    outline = yield from outline_of(text, settings)
    if model.doubts_layout(outline.layout, settings):
        settings = settings.replace(header="names")
        outline = yield from outline_of(text, settings)
    used = model.preparation.sources(model.pipeline.features.needed, filtered=True)
    return (yield from long_table(text, outline, settings, model.readings, used))


def write_long(
    model: SavedModel, table: LongTable, reasons: bool, write: Callable[[bytes], object]
) -> Work[None]:
    """As `predictions_csv`."""
    for at, (part, n_rows) in enumerate(table.parts()):
        prediction = finish(predict(model, part, reasons))
        if not at:
            write(csv_header(prediction))
        for lines in csv_rows(prediction, n_rows):
            write(lines)
        yield Progress("prediction", int(part.row_numbers[n_rows - 1]) / table.blocks.n_rows)
