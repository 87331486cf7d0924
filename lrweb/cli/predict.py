"""`lrweb predict`. A long text file is scored a block at a time."""

import argparse
import codecs
import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from lrweb import api
from lrweb.analysis.prediction import predict
from lrweb.analysis.saved.model import SavedModel
from lrweb.cli.language import for_programs
from lrweb.cli.streams import opened, print_bytes, print_note, protect, read_all, read_model
from lrweb.core.work import finish
from lrweb.data.grid.limits import MAX_FILE_BYTES, MEGABYTE
from lrweb.data.io.reading import check_named_columns
from lrweb.data.io.streamed.decoding import TextFile, Unstreamable
from lrweb.data.io.streamed.table import LongTable
from lrweb.export.predictions import predictions_csv
from lrweb.export.streaming import read_long, write_long
from lrweb.files import writing
from lrweb.notices import Notice, Refusal
from lrweb.report.terminal import text_notices
from lrweb.settings.reading import ReadingSettings
from lrweb.translation import N_
from lrweb.wording import paragraph, say

BLOCK_BYTES = 2 * MEGABYTE
_FEW_BLOCKS = 8
"""A file of no more is quicker to read whole."""
_PAST_THE_LIMIT = N_("The file is larger than {limit} MB, so it must be read a part at a time.")
_CAUSES = {
    "format": N_("That takes lines of text, plain or packed by gzip, bzip2 or xz."),
    "quotes": N_(
        "A quotation mark near line {line:count} may take in the rows below it. Mend it, or say "
        "whether such marks are text (quotes=text) or enclose cells (quotes=cells)."
    ),
    "irregular": N_(
        "Too many of its rows are unlike the others for that. Give each row as many cells as "
        "the header, or split the file."
    ),
    "marks": N_("{column:q} has both decimal marks. Give decimal=point or decimal=comma."),
}


def run(options: argparse.Namespace) -> None:
    protect([options.model, options.file], [options.output])
    model = api.with_threshold(read_model(options.model), options.settings)
    as_workbook = options.output and options.output.suffix.lower() == ".xlsx"
    with ExitStack() as files:
        file = files.enter_context(opened(options.file))
        if not as_workbook:
            file = files.enter_context(_seekable(file))
            scratch = files.enter_context(TemporaryFile())
            if table := _as_long_table(model, file, options.settings, scratch):
                _note(finish(predict(model, table.digest)).notices)
                with _output(options.output) as write, for_programs(options):
                    finish(write_long(model, table, options.reasons, write))
                return
            file.seek(0)
        content = read_all(file)
    prediction = api.predict(model, content, options.settings, options.reasons)
    with for_programs(options):
        if as_workbook:
            from lrweb.export.sheets import predictions_sheet
            from lrweb.export.workbook import workbook

            content = finish(workbook([predictions_sheet(prediction)]))
        else:
            content = finish(predictions_csv(prediction))
    _note(prediction.notices)
    with _output(options.output) as write:
        write(content)


def _as_long_table(
    model: SavedModel, file: IO[bytes], link: str, scratch: IO[bytes]
) -> LongTable | None:
    """None for a file that is short, or that can be read whole and is better read so."""
    text, settings = TextFile(file, BLOCK_BYTES), ReadingSettings.from_link(link)
    if not text.is_longer_than(_FEW_BLOCKS * BLOCK_BYTES):
        return None
    try:
        table = finish(read_long(model, text, settings, scratch))
    except (Unstreamable, Refusal) as problem:
        if not text.is_longer_than(MAX_FILE_BYTES):
            return None
        if isinstance(problem, Refusal):
            raise
        limit = say(_PAST_THE_LIMIT, limit=MAX_FILE_BYTES // MEGABYTE)
        raise Refusal(paragraph(limit, say(_CAUSES[problem.cause], **problem.values))) from None
    check_named_columns(table.digest, settings)
    return table


@contextmanager
def _seekable(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The file is read more than once, so what comes through a pipe is kept on disk."""
    if file.seekable() and not file.tell() and file.seek(0, io.SEEK_END):
        yield file
        return
    with TemporaryFile() as copy:
        start = file.read(BLOCK_BYTES)
        copy.write(start)
        # A device may give zeros without end.
        if start.strip(b"\0"):
            shutil.copyfileobj(file, copy)
        yield copy


@contextmanager
def _output(path: Path | None) -> Iterator[Callable[[bytes], object]]:
    if path:
        with writing(path) as write:
            yield write
    else:
        yield lambda content: print_bytes(content.removeprefix(codecs.BOM_UTF8), last=False)


def _note(notices: tuple[Notice, ...]) -> None:
    if notices:
        print_note(text_notices(notices))
