"""From a file, or cells pasted from a spreadsheet, to a typed table."""

import copy
import csv
import io
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lrweb.core.work import Progress, Work, finish
from lrweb.data.body import Body, find_body
from lrweb.data.charset import encoding_notices
from lrweb.data.columns import Rules, read_column
from lrweb.data.doubts import blank_word_notices, column_notices
from lrweb.data.grid import Grid
from lrweb.data.labels import find_name, fold
from lrweb.data.layout import Layout
from lrweb.data.limits import MAX_FILE_BYTES, check_file_size
from lrweb.data.numbers import evident_mark
from lrweb.data.table import Column, Table
from lrweb.data.text import read_text
from lrweb.link import write_pairs
from lrweb.notices import Notice, Refusal, Remedy
from lrweb.settings.reading import ReadingSettings
from lrweb.wording import count, quoted

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_KEYS_BY_COLUMN = ("type", "mark", "blank", "match_case", "at_limit")
_MOST_SHEETS_OFFERED = 4
_IN_MEMORY: dict[str, Any] = {
    "encoding": "utf-8",
    "separator": "comma",
    "decimal": "point",
    "mark": {},
}
_IN_MEMORY |= {"title_rows": 0, "header": "names", "footer_rows": 0}


def read_table(
    source: str | os.PathLike[str] | bytes, settings: ReadingSettings | None = None
) -> Table:
    """Read delimited text or a workbook, from a path or from its bytes."""
    return finish(reading(source if isinstance(source, bytes) else read_file(source), settings))


def read_file(path: str | os.PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            check_file_size(size)
            # A pipe states no size, and may never end.
            return file.read(size or MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {os.fspath(path)}: {error.strerror}.") from None


def table_from_columns(
    columns: Mapping[str, Iterable[Any]], settings: ReadingSettings | None = None
) -> Table:
    """A table of values held in memory, typed as a file's would be. None and NaN are blank."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    rows = zip(*columns.values(), strict=True)
    # A row of empty cells would be passed over, as it is in a file.
    writer.writerows(
        row if any(cell not in (None, "") for cell in row) else ["#N/A"] * len(row) for row in rows
    )
    settings = (settings or ReadingSettings()).replace(**_IN_MEMORY)
    return replace(read_table(text.getvalue().encode(), settings), fixed=_IN_MEMORY)


def reading(content: bytes, settings: ReadingSettings | None = None) -> Work[Table]:
    settings = settings or ReadingSettings()
    read_with = copy.deepcopy(settings.reading_values())
    settings = ReadingSettings(**read_with)
    grid, layout = yield from _read_grid(content, settings)
    body = find_body(grid, layout, settings)
    rules = _rules(body, settings)
    columns: dict[int, Column] = {}
    notices = [*_other_sheets(layout, settings), *body.notices]
    if settings.encoding == "auto":
        notices += encoding_notices(content, layout.encoding)
    blank_words: dict[str, list[str]] = {}
    commas = settings.decimal == "comma"
    for position, rule in enumerate(rules):
        progress = Progress("Reading the columns", position / len(rules))
        column, found = yield from read_column(body.readable, position, rule, progress)
        columns[position] = column
        notices += column_notices(column, found, settings)
        commas |= column.kind == "number" and found.mark == "comma"
        for word in dict.fromkeys(found.blank_words):
            blank_words.setdefault(word, []).append(column.name)
    notices += blank_word_notices(blank_words, settings)
    positions = _filled_positions(columns, body)
    layout = replace(body.layout, decimal="comma" if commas else "point")
    kept = tuple(columns[position] for position in positions)
    return Table(kept, layout, tuple(notices), content, read_with, body.grid, positions)


def rereading(table: Table, settings: ReadingSettings) -> Work[Table]:
    """The table as these settings read it: the very same one, unless they differ in that."""
    wanted = {**settings.reading_values(), **table.fixed}
    if wanted != table.read_with:
        table = replace(
            (yield from reading(table.source, ReadingSettings(**wanted))), fixed=table.fixed
        )
    for key in _KEYS_BY_COLUMN:
        for name in wanted[key]:
            table[name]  # Refuses a name that the table lacks.
    return table


def _read_grid(content: bytes, settings: ReadingSettings) -> Work[tuple[Grid, Layout]]:
    check_file_size(len(content))
    if content.startswith(_WORKBOOK_SIGNATURES):
        from lrweb.data.workbook import read_workbook

        return (yield from read_workbook(content, settings.sheet))
    return (yield from read_text(content, settings))


def _rules(body: Body, settings: ReadingSettings) -> list[Rules]:
    layout, names = body.layout, list(_unique_names(body.names))
    types, marks, blanks, match_case, at_limit = (
        _by_position(getattr(settings, key), names) for key in _KEYS_BY_COLUMN
    )
    numeric_cells = (body.sample.columns[index][:20] for index in body.sample.numeric)
    file_mark = "point" if layout.sheets else evident_mark(itertools.chain(*numeric_cells))
    chosen_mark = None if settings.decimal == "auto" else settings.decimal
    return [
        Rules(
            name=name,
            named=bool(body.names[position]),
            type=types.get(position),
            mark=marks.get(position, None if layout.sheets else chosen_mark),
            file_mark=file_mark,
            semicolons=layout.separator == "semicolon",
            workbook=bool(layout.sheets),
            blank=blanks.get(position, []),
            not_blank=frozenset(map(fold, settings.not_blank)) - {""},
            match_case=position in match_case,
            at_limit=position in at_limit,
        )
        for position, name in enumerate(names)
    ]


def _by_position(setting: dict[str, Any] | list[str], names: list[str]) -> dict[int | None, Any]:
    values = setting if isinstance(setting, dict) else dict.fromkeys(setting)
    return {find_name(name, names): value for name, value in values.items()}


def _unique_names(given: list[str]) -> Iterator[str]:
    """The header's names. A missing one is x and its position; a second "Age" is "Age_2"."""
    taken, repeats = set(given), dict[str, int]()
    for position, own in enumerate(given, start=1):
        stem = name = own or f"x{position}"
        if stem in repeats or not own:
            while name in taken:
                repeats[stem] = repeats.get(stem, 1) + 1
                name = f"{stem}_{repeats[stem]}"
        repeats.setdefault(stem, 1)
        taken.add(name)
        yield name


def _filled_positions(columns: dict[int, Column], body: Body) -> tuple[int, ...]:
    """Margins and trailing separators make columns with neither a name nor a value."""
    filled = [position for position, each in columns.items() if each.named or not each.blank.all()]
    if not filled:
        raise Refusal("The file has no values: every cell is blank.")
    # Without a header, a column is known only by its position.
    return tuple(range(filled[0], filled[-1] + 1) if body.layout.header == "none" else filled)


def _other_sheets(layout: Layout, settings: ReadingSettings) -> Iterator[Notice]:
    others = [sheet for sheet in layout.sheets if sheet != layout.sheet]
    if others and layout.sheet is not None and settings.sheet is None:
        remedies = tuple(
            Remedy(f"Read {quoted(sheet)}", write_pairs([("sheet", sheet)]))
            for sheet in others[:_MOST_SHEETS_OFFERED]
        )
        sheets = count(len(layout.sheets), "sheet")
        message = f"The workbook has {sheets}, and {quoted(layout.sheet)} was read."
        yield Notice("other_sheets", message, remedies=remedies)
