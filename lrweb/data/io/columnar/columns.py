"""From a Parquet or Arrow file to the cells of its columns, and what their types say of them."""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from arro3 import compute, core
from arro3.core import Array, ChunkedArray, DataType
from arro3.io import read_ipc, read_ipc_stream, read_parquet
from numpy.typing import NDArray

from lrweb.core.arrays import Indices, Vector
from lrweb.core.work import Progress, Work
from lrweb.data.cells.labels import BLANK_WORDS, fold
from lrweb.data.cells.numbers import Mark
from lrweb.data.cells.spellings import (
    NumberSpellings,
    Offsets,
    ShortNumbers,
    Spellings,
    Uncoded,
    coded,
)
from lrweb.data.columns.codes import EXACT_UP_TO
from lrweb.data.columns.levels import find_synonyms
from lrweb.data.columns.rules import FEW_VALUES, Rules
from lrweb.data.grid.arrow import check_room, encoded, with_nans
from lrweb.data.grid.limits import check_shape, check_unpacked_size
from lrweb.data.io.columnar.ipc import file_outline, stream_outline
from lrweb.data.io.columnar.outline import Outline, require
from lrweb.data.io.columnar.parquet import parquet_outline
from lrweb.data.io.compression import refusing_damage
from lrweb.data.typed_columns import MANY_SPELLINGS, Column, TextColumn, rows_under_header
from lrweb.notices import Message, Notice, Refusal

STATED = b"lrweb"
"""A field's note of what a data frame said, and Arrow's type does not.

It is `category`; one whose levels are `listed`, or `ordered`; `mixed` values; or `nested` ones.
"""
_CATEGORICAL = ("category", "listed", "ordered")
_OUTLINES = {"parquet": parquet_outline, "arrow_file": file_outline, "arrow_stream": stream_outline}
_TEXT = DataType.string()
_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
_ROW_LABELS = re.compile(r"__index_level_\d+__")
_MOMENT = re.compile(r"(.+)T([\d:.]+).*")


@dataclass(frozen=True)
class TypedColumn:
    name: str
    holds: Literal["number", "text", "date", "other", "nested", "binary", "row_labels"]
    given: Spellings | Uncoded
    """All blank in a column that is skipped. Numbers are spelled only if need be."""
    order: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
    categorical: bool = False

    @cached_property
    def cells(self) -> Spellings:
        return coded(self.given)

    @property
    def is_skipped(self) -> bool:
        return self.holds in ("nested", "binary", "row_labels")

    @property
    def notice(self) -> Notice | None:
        message = Message(f"column_not_read.{self.holds}", column=self.name)
        return Notice(message) if self.is_skipped else None

    def believed(self, rules: Rules) -> Rules:
        """The rules with what the type settles. A model's reading and the settings come first."""
        if rules.stored or rules.type == "number":
            return rules
        if self.holds == "date":
            return replace(rules, text=True, dates=True)
        if self.categorical:
            rules = replace(rules, type="category")
        if self.holds != "text":
            return rules
        # A file that has nulls needs no word for a blank.
        words = BLANK_WORDS.difference(map(fold, rules.blank), {""})
        texts = self.cells.texts() if len(self.cells) <= MANY_SPELLINGS else []
        real = [text for text in texts if fold(text) in words]
        if self.categorical and rules.match_case is None and self._has_twins(texts):
            rules = replace(rules, match_case=True)
        return replace(rules, text=True, real=[*rules.real, *real])

    def arranged(self, column: Column) -> Column:
        """With its levels in the order that the type gives them."""
        if isinstance(column, TextColumn) and (self.order or self.listed):
            return replace(column, order=self.order, listed=self.listed)
        return replace(column, listed=self.listed) if self.listed else column

    def _has_twins(self, texts: list[str]) -> bool:
        """Whether in a file two labels would be one, as a and A are, or Y and Yes."""
        return len(set(map(fold, texts))) < len(texts) or bool(find_synonyms(self.cells, texts))


@dataclass(frozen=True, eq=False)
class _UncodedNumbers(Uncoded):
    # A true number can be read in only one way, so a few show as much as many.
    SAMPLED, VARIED = 100, 2 * FEW_VALUES

    values: NDArray[Any]

    def __len__(self) -> int:
        return len(self.values)

    def coded(self, rows: Indices | None = None) -> Spellings:
        return _spelled(self.values if rows is None else self.values[rows])

    def numbers(self, mark: Mark | None) -> Vector:
        return self.values.astype(float, copy=False)

    def has_leading_zero(self) -> bool:
        return False


def read_columns(content: bytes, kind: str) -> Work[list[TypedColumn]]:
    with refusing_damage(lambda: f"columnar.damaged.{kind.partition('_')[0]}"):
        outline = yield from _OUTLINES[kind](content)
        schema, chunks = yield from _read_batches(content, kind, outline)
        rows, columns = rows_under_header(outline.rows), []
        for at in range(len(schema)):
            yield Progress("cells", at / len(schema))
            is_ordered = bool(outline.ordered) and outline.ordered[at]
            columns.append(typed_column(schema.field(at), chunks.pop(at), rows, is_ordered))
            given = columns[-1].given
            require(len(given.codes if isinstance(given, Spellings) else given) == outline.rows)
    return columns


def _read_batches(
    content: bytes, kind: str, outline: Outline
) -> Work[tuple[core.Schema, dict[int, list[Array]]]]:
    check_room(2 * outline.size + 8 * outline.cells + len(content))
    if kind == "parquet":
        reader = read_parquet(content, batch_size=outline.batch_rows)
    else:
        reader = (read_ipc if kind == "arrow_file" else read_ipc_stream)(content)
    schema, chunks, rows, size = reader.schema, defaultdict(list), 0, 0
    if not (outline.rows and len(schema)):
        raise Refusal(Message("empty.header_only" if len(schema) else "empty.file"))
    check_shape(outline.rows, len(schema))
    # Parquet stores a repeated text once, so only reading shows what its texts come to.
    texts = [at for at, each in enumerate(schema.types) if kind == "parquet" and _may_grow(each)]
    for batch in reader:
        for at, chunk in enumerate(batch.columns):
            chunks[at].append(chunk)
        rows += batch.num_rows
        size += sum(chunks[at][-1].nbytes for at in texts)
        check_unpacked_size(size)
        yield Progress("rows", rows / outline.rows)
    return schema, chunks


def _may_grow(kind: DataType) -> bool:
    return not (DataType.is_primitive(kind) or DataType.is_dictionary(kind))


def typed_column(
    field: core.Field, chunks: list[Array], rows: Offsets, is_ordered: bool = False
) -> TypedColumn:
    stated = field.metadata.get(STATED, b"").decode()
    column = _column(field.name, chunks, rows, is_ordered)
    if column.is_skipped or not stated:
        return column
    if stated not in _CATEGORICAL:
        return replace(column, holds="nested" if stated == "nested" else "other")
    is_coded = DataType.is_dictionary(field.type)
    if not (is_coded and len(dictionary := core.dictionary_dictionary(chunks[0]))):
        return replace(column, categorical=True)
    own = _column("", [dictionary], rows_under_header(len(dictionary)), False).cells
    labels = tuple(filter(None, own.texts(own.codes))) if len(own) <= MANY_SPELLINGS else ()
    # Numbers have an order of their own, so in any other they are only labels.
    rising = column.holds == "number" and (np.diff(own.plain_numbers(own.codes, "point")) > 0).all()
    order = labels if stated == "ordered" else ()
    return TypedColumn(
        field.name, "number" if rising else "text", column.cells, order, labels, True
    )


def _column(name: str, chunks: list[Array], rows: Offsets, is_ordered: bool) -> TypedColumn:
    kind = chunks[0].type
    if _ROW_LABELS.fullmatch(name):
        return TypedColumn(name, "row_labels", _blanks(rows))
    if DataType.is_dictionary(kind) and _is_text(core.dictionary_dictionary(chunks[0]).type):
        cells, labels = _labels(chunks, rows)
        return TypedColumn(name, "text", cells, labels if is_ordered else ())
    if DataType.is_dictionary(kind):
        plain = [core.dictionary_dictionary(x).take(core.dictionary_indices(x)) for x in chunks]
        return _column(name, plain, rows, False)
    if DataType.is_integer(kind) or DataType.is_floating(kind) or DataType.is_duration(kind):
        return TypedColumn(name, "number", _numbers(chunks, rows))
    if DataType.is_numeric(kind):  # A decimal keeps all of its digits.
        return TypedColumn(name, "number", _texts(chunks, rows))
    if _is_text(kind):
        return TypedColumn(name, "text", _texts(chunks, rows))
    if DataType.is_date(kind) or DataType.is_timestamp(kind):
        return TypedColumn(name, "date", _moments(_texts(chunks, rows)))
    if DataType.is_boolean(kind):
        cells = _texts(chunks, rows)
        return TypedColumn(name, "other", _respelled(cells, list(map(str.title, cells.texts()))))
    if DataType.is_primitive(kind) or DataType.is_null(kind):
        return TypedColumn(name, "other", _texts(chunks, rows))
    is_nested = DataType.is_nested(kind) or DataType.is_run_end_encoded(kind)
    return TypedColumn(name, "nested" if is_nested else "binary", _blanks(rows))


def _is_text(kind: DataType) -> bool:
    return kind in (_TEXT, DataType.large_string(), DataType.string_view())


def _blanks(rows: Offsets) -> Spellings:
    return Spellings(np.array([""], object), np.zeros(len(rows), np.int32), rows)


def _texts(chunks: list[Array], rows: Offsets) -> Spellings:
    check_room(64 * len(rows))
    return encoded(ChunkedArray([each.cast(_TEXT) for each in chunks]), rows)


def _numbers(chunks: list[Array], rows: Offsets) -> Spellings | Uncoded:
    """A length of time is in seconds."""
    check_room(32 * len(rows))
    cells, kind = ChunkedArray(chunks).combine_chunks(), chunks[0].type
    if DataType.is_duration(kind) or DataType.is_float16(kind):
        cells = cells.cast(DataType.int64() if kind.time_unit else DataType.float32())
    values = with_nans(cells)
    if cells.null_count and DataType.is_integer(kind) and (np.abs(values) >= EXACT_UP_TO).any():
        return _texts(chunks, rows)  # As floats, such identifiers would lose their last digits.
    return _UncodedNumbers(values / _PER_SECOND[kind.time_unit] if kind.time_unit else values)


def _spelled(values: NDArray[Any]) -> Spellings:
    """By hashing their bits, which is quicker than numpy's sort."""
    check_room(48 * len(values))
    hashed = compute.dictionary_encode(Array.from_numpy(values.view(f"u{values.itemsize}")))
    distinct, codes = core.dictionary_dictionary(hashed), core.dictionary_indices(hashed)
    rows = rows_under_header(len(values))
    return ShortNumbers(distinct.to_numpy().view(values.dtype), codes.to_numpy(), rows)


def _labels(chunks: list[Array], rows: Offsets) -> tuple[Spellings, tuple[str, ...]]:
    """The cells of a dictionary column, and its labels in the file's order."""
    index: dict[str, int] = defaultdict(itertools.count(1).__next__, {"": 0})
    parts, last, places = [], None, np.zeros(0, np.int32)
    for chunk in chunks:
        if (labels := core.dictionary_dictionary(chunk)) != last:
            last, places = labels, np.array([index[x or ""] for x in labels.to_pylist()], np.int32)
        codes = core.dictionary_indices(chunk)
        known = compute.is_not_null(codes)
        parts.append(np.zeros(len(chunk), np.int32))
        parts[-1][known.to_numpy()] = places[compute.filter(codes, known).to_numpy()]
    used = NumberSpellings.of_numbers(np.concatenate(parts), rows)
    cells = Spellings(np.array(list(index), object)[used.distinct], used.codes, rows)
    return cells, tuple(index)[1:]


def _moments(cells: Spellings) -> Spellings:
    """As a workbook's are spelled, by the clock of the column's own time zone."""
    texts = (_MOMENT.sub(r"\1 \2", text).removesuffix(" 00:00:00") for text in cells.texts())
    return _respelled(cells, list(texts))


def _respelled(cells: Spellings, texts: list[str]) -> Spellings:
    new = Spellings.of(texts, cells.row_numbers)
    return Spellings(new.distinct, new.codes[cells.codes], cells.row_numbers)
