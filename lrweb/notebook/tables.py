"""Numbers as columns, and columns as a data frame of the user's own kind."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np

from lrweb.data.table import Table
from lrweb.report.text_table import TextTable

Columns: TypeAlias = Mapping[str, Sequence[Any] | np.ndarray[Any, Any]]
Record: TypeAlias = Mapping[str, Any]

_LIBRARIES = ("pandas", "polars", "pyarrow")


def library_of(table: Table) -> str | None:
    return table.frame.library if table.frame else None


def as_frame(columns: Columns, library: str | None, index: Any = None) -> Any:
    """For a file there is no kind to match, so it is of the first library that is installed."""
    library = library or next((name for name in _LIBRARIES if find_spec(name)), None)
    typed = {name: _one_type(cells) for name, cells in columns.items()}
    if library is None:
        from arro3 import core

        return core.Table.from_pydict({name: _arrow(cells) for name, cells in typed.items()})
    import narwhals as nw

    frame = nw.from_dict(typed, backend=library)  # type: ignore[arg-type]
    if library != "pandas":
        return frame.with_columns(nw.selectors.by_dtype(nw.Float64).fill_nan(None)).to_native()
    return frame.to_native() if index is None else frame.to_native().set_axis(index)


def from_records(records: Iterable[Record]) -> Columns:
    rows = [row for record in records for row in _flattened(record)]
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def as_printed(table: TextTable) -> Columns:
    columns: dict[str, list[str]] = {}
    for at, name in enumerate(table.header):
        while name in columns:
            name += "_"
        columns[name] = [row.cells[at] for row in table.padded()]
    return columns


def tables_in(name: str, value: Any) -> Iterator[tuple[str, Columns]]:
    """Every table in a part of the JSON: lists of records, records by name, and parallel lists."""
    if _are_records(value):
        yield name, from_records(value)
    elif isinstance(value, dict) and _are_records([*value.values()]) and _are_alike(value):
        yield name, from_records({"of": key, **each} for key, each in value.items())
    elif isinstance(value, dict):
        if columns := _parallel(value) or from_records([_scalars(value)]):
            yield name, columns
        for key, each in value.items():
            yield from tables_in(key, each)


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(x, dict) for x in value)


def _are_alike(records: Mapping[str, Record]) -> bool:
    nested = any(isinstance(x, dict) for record in records.values() for x in record.values())
    shapes = {tuple(record) for record in records.values()}
    return len(shapes) == 1 and not nested and not _parallel(next(iter(records.values())))


def _scalars(record: Record) -> Record:
    def is_single(key: str, value: Any) -> bool:
        return key.endswith("interval") or not isinstance(value, dict | list | None)

    return {key: value for key, value in record.items() if is_single(key, value)}


def _parallel(record: Record) -> Columns:
    """The longest lists. A matrix's columns are named by a list of words of their number."""
    lists = {
        key: value
        for key, value in record.items()
        if isinstance(value, list) and value and not _are_records(value)
        if not key.endswith("interval")
    }
    matrices = [each for each in lists.values() if isinstance(each[0], list)]
    height = max(map(len, matrices or lists.values()), default=0)
    columns: dict[str, list[Any]] = {}
    words = {len(each): each for each in lists.values() if isinstance(each[0], str)}
    for key, cells in lists.items():
        if len(cells) == height and isinstance(cells[0], list):
            names = words.get(len(cells[0]), range(1, len(cells[0]) + 1))
            columns |= {f"{key}_{x}": [row[at] for row in cells] for at, x in enumerate(names)}
        elif len(cells) == height:
            columns[key] = cells
    return columns


def _flattened(record: Record, prefix: str = "") -> list[dict[str, Any]]:
    """One row, or one for each record that it lists."""
    rows: list[dict[str, Any]] = [{}]
    for key, value in record.items():
        name = prefix + key
        if key.endswith("interval"):
            stem = name.removesuffix("interval")
            parts = [dict(zip((stem + "low", stem + "high"), value or [None] * 2, strict=True))]
        elif _are_records(value):
            parts = [row for each in value for row in _flattened(each, prefix)]
        elif isinstance(value, list):
            parts = [{f"{name}_{at}": each for at, each in enumerate(value, start=1)}]
        elif isinstance(value, dict):
            parts = _flattened(value, f"{name}_")
        else:
            parts = [{name.removesuffix("_value") if key == "value" else name: value}]
        rows = [row | part for row in rows for part in parts]
    return rows


def _one_type(cells: Any) -> Any:
    """Numbers with gaps are floats, and any other mixture is text."""
    if isinstance(cells, np.ndarray):
        return cells
    kinds = set(map(type, cells))
    if kinds in ({int}, {bool}):
        return np.array(cells)
    if kinds <= {int, float, np.float64, type(None)}:
        return np.array([math.nan if each is None else each for each in cells], float)
    if kinds <= {bool, type(None)}:
        return cells
    return [None if each is None else str(each) for each in cells]


def _arrow(cells: Any) -> Any:
    from arro3.core import Array, DataType

    if isinstance(cells, np.ndarray):
        return Array.from_numpy(np.ascontiguousarray(cells))
    return Array(cells, DataType.bool() if bool in map(type, cells) else DataType.string())
