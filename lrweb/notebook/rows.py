"""Rows in whichever form they are given, as a table."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from lrweb.analysis.saved.model import SavedModel
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import example_named
from lrweb.data.io.packing import unpack
from lrweb.data.io.reading import (
    check_named_columns,
    read_table,
    reading_frame,
    table_from_columns,
)
from lrweb.data.io.source import read_file
from lrweb.data.table import Table
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.settings.reading import ReadingSettings
from lrweb.wording import say

Rows: TypeAlias = Any
"""A data frame, a file by its path or its bytes, a dictionary of columns, or a `Table`."""

_FILE = (str, os.PathLike, bytes)


def as_table(rows: Rows, settings: ReadingSettings) -> Table:
    if isinstance(rows, Table):
        return rows
    if isinstance(rows, _FILE):
        return read_table(rows, settings)
    if isinstance(rows, Mapping):
        return table_from_columns(rows, settings)
    from lrweb.data.io.columnar.frames import held

    return finish(reading_frame(held(rows), settings))


def as_model_reads(model: SavedModel, rows: Rows, link: str) -> Table:
    own = ReadingSettings(**(rows.read_with if isinstance(rows, Table) else {}))
    settings = own.replace(**own.changes_in(link))
    if isinstance(rows, _FILE):
        table = finish(model.read(rows if isinstance(rows, bytes) else read_file(rows), settings))
    else:
        table = finish(model.reread(as_table(rows, settings), settings))
    check_named_columns(table, ReadingSettings.from_link(link))
    return table


def linked_rows(settings: Settings) -> tuple[bytes, Settings]:
    """Those that the settings carry or name. An example brings its outcome and its design."""
    if settings.table:
        return unpack(settings.table), settings.replace(table=None)
    if settings.data is None:
        raise Refusal(say("Give the rows to fit: a data frame, or the path of a file."))
    example = example_named(settings.data)
    return example.content(), settings.replace(**example.usual_settings(settings))


def name_of(rows: Rows) -> str:
    return os.fspath(rows) if isinstance(rows, str | os.PathLike) else ""
