"""From a file, or values held in memory, to a typed table."""

import copy
import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeAlias

from lrweb.core.work import Progress, Work, finish
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.labels import find_name
from lrweb.data.cells.spellings import Spellings, Uncoded, coded
from lrweb.data.columns.detection import read_column
from lrweb.data.columns.doubts import blank_word_notices
from lrweb.data.columns.marks import evident_mark
from lrweb.data.columns.measurements import read_measurements
from lrweb.data.columns.rules import Habits, Rules
from lrweb.data.grid.layout import Layout
from lrweb.data.io.compression import unpacked
from lrweb.data.io.formats import columnar_format
from lrweb.data.io.memory import spell_columns
from lrweb.data.io.source import idle_in_columnar, read_body, read_file
from lrweb.data.rows.body import Body
from lrweb.data.rows.row_sample import OrdinaryRows
from lrweb.data.rows.top import inner_rows, unique_names
from lrweb.data.table import Provenance, Table, TypedSource, position_of
from lrweb.data.typed_columns import Column, NumberColumn, TextColumn
from lrweb.notices import Message, Refusal
from lrweb.settings.reading import KEYS_BY_COLUMN, ReadingSettings

if TYPE_CHECKING:
    from lrweb.data.io.columnar.columns import TypedColumn

Stored: TypeAlias = Mapping[str, ColumnReading]
"""A model's readings. A column with one of these names is read that way, with no guessing."""

_FEW_SPELLINGS = 1_000


def read_table(
    source: str | os.PathLike[str] | bytes,
    settings: ReadingSettings | None = None,
    stored: Stored | None = None,
) -> Table:
    """Read a table in any of the formats, from a path or from its bytes."""
    content = source if isinstance(source, bytes) else read_file(source)
    return finish(reading(content, settings, stored))


def table_from_columns(
    columns: Mapping[str, Iterable[Any]],
    settings: ReadingSettings | None = None,
    stored: Stored | None = None,
) -> Table:
    """A table of values held in memory, typed as a file's would be. None and NaN are blank."""
    spelled, native = spell_columns(columns)
    layout = replace(Layout.plain(len(spelled)), native_decimals=native)
    return finish(_from_memory(spelled, layout, _own_copy(settings), stored or {}))


def reading_frame(
    frame: TypedSource, settings: ReadingSettings | None = None, stored: Stored | None = None
) -> Work[Table]:
    layout, read_with = Layout(columnar="arrow_file"), _own_copy(settings).reading_values()
    return _from_typed(frame.columns, Provenance(frame, layout, read_with, (), stored or {}))


def reading(
    content: bytes, settings: ReadingSettings | None = None, stored: Stored | None = None
) -> Work[Table]:
    settings, stored = _own_copy(settings), stored or {}
    inner, wrappers = yield from unpacked(content)
    if kind := columnar_format(inner):
        from lrweb.data.io.columnar.columns import read_columns

        layout = Layout(columnar=kind, wrappers=wrappers)
        origin = Provenance(content, layout, settings.reading_values(), (), stored)
        return (yield from _from_typed((yield from read_columns(inner, kind)), origin))
    body = yield from read_body(inner, settings)
    body = replace(body, layout=replace(body.layout, wrappers=wrappers))
    cells = yield from body.readable(body.grid).cells(range(len(body.headers)))
    return (yield from typed_table(content, body, settings, stored, cells))


def typed_table(
    content: bytes,
    body: Body,
    settings: ReadingSettings,
    stored: Stored,
    cells: Iterable[Spellings | Uncoded],
) -> Work[Table]:
    layout, every = body.layout, range(len(body.headers))
    origin = Provenance(content, layout, settings.reading_values(), (), stored, body.grid)
    rules = _rules(body.headers, _habits(body.sample, layout), origin)
    # Only a script needs the text of measurements again, and then that of them all.
    read_again = cache(lambda: list(finish(body.readable(body.grid).columns(every))))
    table = yield from _guess(cells, rules, origin, lambda at: read_again()[at])
    notices, questions = (*body.notices, *table.notices), (*body.questions, *table.questions)
    return replace(table, notices=notices, questions=questions)


def rereading(table: Table, settings: ReadingSettings, stored: Stored | None = None) -> Work[Table]:
    """The table as these settings read it: the very same one, unless they differ in that."""
    origin, stored = table.provenance, stored or {}
    if origin is None:
        table = yield from _corrected(table, settings, stored)
    elif settings.reading_values() != origin.read_with or stored != origin.stored:
        if isinstance(origin.source, bytes):
            table = yield from reading(origin.source, settings, stored)
        elif isinstance(origin.source, Mapping):
            table = yield from _from_memory(
                origin.source, origin.layout, _own_copy(settings), stored
            )
        else:
            table = yield from reading_frame(origin.source, settings, stored)
    check_named_columns(table, settings)
    return table


def check_named_columns(table: Table, settings: ReadingSettings) -> None:
    for name in _named_columns(settings):
        position_of(name, table.names)


def _named_columns(settings: ReadingSettings) -> list[str]:
    return [name for key in KEYS_BY_COLUMN for name in getattr(settings, key)]


def _own_copy(settings: ReadingSettings | None) -> ReadingSettings:
    return ReadingSettings(**copy.deepcopy(settings.reading_values() if settings else {}))


def _from_memory(
    columns: Mapping[str, Spellings], layout: Layout, settings: ReadingSettings, stored: Stored
) -> Work[Table]:
    cells = list(columns.values())
    # A file's sample counts its header as a row.
    rows = inner_rows(len(cells[0].codes) + 1, len(cells)) - 1
    sample = zip(*(each.texts(each.codes[rows]) for each in cells), strict=True)
    origin = Provenance(columns, layout, settings.reading_values(), (), stored)
    habits = _habits(OrdinaryRows.of(list(map(list, sample))), layout)
    rules = _rules(list(map(str, columns)), habits, origin)
    return _guess(cells, rules, origin, cells.__getitem__)


def _from_typed(typed: Sequence["TypedColumn"], origin: Provenance) -> Work[Table]:
    native = frozenset(at for at, each in enumerate(typed) if each.holds == "number")
    origin = replace(origin, layout=replace(origin.layout, native_decimals=native))
    # With neither a name nor a value, a column is left out.
    headers = ["" if each.is_skipped else each.name for each in typed]
    habits = Habits(None, semicolons=False, writes_na=False)
    rules = [x.believed(own) for x, own in zip(typed, _rules(headers, habits, origin), strict=True)]
    table = yield from _guess([x.given for x in typed], rules, origin, lambda at: typed[at].cells)
    columns = (typed[at].arranged(x) for at, x in zip(table.positions, table.columns, strict=True))
    notices = [*idle_in_columnar(rules[0].settings), *filter(None, (x.notice for x in typed))]
    return replace(table, columns=tuple(columns), notices=(*notices, *table.notices))


def _corrected(table: Table, settings: ReadingSettings, stored: Stored) -> Work[Table]:
    """Of ready columns, only those that the settings or a model speak of are read."""
    named = set(map(table.find, [*_named_columns(settings), *stored]))
    if not (chosen := [column for column in table.columns if column in named]):
        return table
    native = frozenset(at for at, each in enumerate(chosen) if isinstance(each, NumberColumn))
    cells, layout = {each.name: each.spellings for each in chosen}, Layout(native_decimals=native)
    known = {
        each.name: each.reading for each in chosen if find_name(each.name, list(stored)) is None
    }
    part = yield from _from_memory(cells, layout, settings, {**known, **stored})
    read = dict(zip(chosen, map(_in_order_of, chosen, part.columns), strict=True))
    return Table(
        tuple(read.get(each, each) for each in table.columns), part.notices, part.questions
    )


def _in_order_of(before: Column, column: Column) -> Column:
    if isinstance(before, TextColumn) and isinstance(column, TextColumn):
        return replace(column, order=before.order, listed=before.listed)
    return column


def _guess(
    cells: Iterable[Spellings | Uncoded],
    rules: list[Rules],
    origin: Provenance,
    spell_again: Callable[[int], Spellings],
) -> Work[Table]:
    """Find what each column holds, unless that is known."""
    columns: list[Column] = []
    blank_words: dict[str, list[str]] = {}
    for position, (own, rule) in enumerate(zip(cells, rules, strict=True)):
        progress = Progress("columns", position / len(rules))
        columns.append((yield from _column(own, rule, partial(spell_again, position), progress)))
        for word in dict.fromkeys(rule.blank_words):
            blank_words.setdefault(word, []).append(rule.name)
    settings, positions = rules[0].settings, _filled_positions(columns, origin.layout)
    kept = tuple(columns[position] for position in positions)
    commas = any(column.kind == "number" and column.mark == "comma" for column in kept)
    layout = replace(
        origin.layout, decimal="comma" if commas or settings.decimal == "comma" else "point"
    )
    notices = [notice for rule in rules for notice in rule.notices]
    return Table(
        kept,
        (*notices, *blank_word_notices(blank_words, settings)),
        tuple(question for rule in rules for question in rule.questions),
        replace(origin, layout=layout, positions=positions),
    )


def _column(
    cells: Spellings | Uncoded, rules: Rules, spell: Callable[[], Spellings], progress: Progress
) -> Work[Column]:
    yield progress
    if isinstance(cells, Uncoded) and (measured := read_measurements(cells, rules, spell)):
        return measured
    column = yield from read_column(spellings := coded(cells), rules, progress)
    if isinstance(column, NumberColumn) and len(spellings) > _FEW_SPELLINGS:
        return replace(column, spell=spell)
    return column


def _rules(headers: list[str], habits: Habits, origin: Provenance) -> list[Rules]:
    settings, names = ReadingSettings(**origin.read_with), list(unique_names(headers))
    said = {key: _by_position(getattr(settings, key), names) for key in KEYS_BY_COLUMN}
    readings, native = _by_position(origin.stored, names), origin.layout.native_decimals
    headers = [cell.strip() for cell in headers]
    file_mark = None if settings.decimal == "auto" else settings.decimal
    limits: dict[int | None, Any] = dict.fromkeys(said["at_limit"], "limit") | said["limit"]
    cases = dict.fromkeys(said["ignore_case"], False) | dict.fromkeys(said["match_case"], True)
    return [
        Rules(
            name=name,
            named=bool(headers[position]),
            header=headers[position] if _is_respaced(headers[position], name) else "",
            settings=settings,
            habits=habits,
            stored=readings.get(position),
            native=position in native,
            type=said["type"].get(position),
            mark=said["mark"].get(position, file_mark),
            unit=said["unit"].get(position),
            blank=said["blank"].get(position, []),
            zero=said["zero"].get(position, []),
            real=said["real"].get(position, []),
            limit=limits.get(position),
            match_case=cases.get(position),
            date_order=said["date_order"].get(position),
        )
        for position, name in enumerate(names)
    ]


def _is_respaced(header: str, name: str) -> bool:
    return header != name == " ".join(header.split())


def _habits(sample: OrdinaryRows, layout: Layout) -> Habits:
    numeric = {index: sample.columns[index] for index in sample.numeric}
    written = (cells[:20] for at, cells in numeric.items() if at not in layout.native_decimals)
    return Habits(
        mark=evident_mark(itertools.chain(*written)),
        semicolons=layout.separator == "semicolon",
        writes_na=any("NA" in cells for cells in numeric.values()),
    )


def _by_position(setting: Mapping[str, Any] | list[str], names: list[str]) -> dict[int | None, Any]:
    values = dict.fromkeys(setting) if isinstance(setting, list) else setting
    return {find_name(name, names): value for name, value in values.items()}


def _filled_positions(columns: list[Column], layout: Layout) -> tuple[int, ...]:
    """Margins and trailing separators make columns with neither a name nor a value."""
    filled = [
        position for position, each in enumerate(columns) if each.named or not each.blank.all()
    ]
    if not filled:
        raise Refusal(Message("empty.cells"))
    # Without a header, a column is known only by its position.
    return tuple(range(filled[0], filled[-1] + 1) if layout.header == "none" else filled)
