"""From a data frame to Arrow's arrays, which are then read as an Arrow file's are.

The page never imports this, and so never needs narwhals.
"""

import io
import numbers
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np
from arro3 import compute, core
from arro3.core import Array, ChunkedArray, DataType, Field
from arro3.io import read_ipc, write_ipc

from lrweb.data.grid.limits import check_shape
from lrweb.data.io.columnar.columns import STATED, TypedColumn, typed_column
from lrweb.data.typed_columns import rows_under_header
from lrweb.notices import Message, Refusal

_Cells: TypeAlias = tuple[Array | ChunkedArray, str]
"""With what `STATED` says of them."""


@dataclass(frozen=True, eq=False)
class HeldFrame:
    """A frame as it stood when it was given."""

    arrow: core.Table
    library: str | None = None
    """The module whose frames to give back."""
    index: Any = None
    """pandas's labels of the rows."""

    @cached_property
    def columns(self) -> list[TypedColumn]:
        rows, pairs = rows_under_header(len(self.arrow)), enumerate(self.arrow.schema)  # type: ignore[var-annotated,arg-type]
        return [typed_column(field, self.arrow[at].chunks, rows) for at, field in pairs]

    def as_file(self) -> bytes:
        content = io.BytesIO()
        write_ipc(self.arrow, content, compression=None)
        return content.getvalue()

    def __reduce__(self) -> tuple[Any, ...]:
        """arro3's tables cannot be pickled."""
        return _unpickled, (self.as_file(), self.library, self.index)


def _unpickled(content: bytes, library: str | None, index: Any) -> HeldFrame:
    return HeldFrame(read_ipc(io.BytesIO(content)).read_all(), library, index)


def held(given: Any) -> HeldFrame:
    frame = _eager(given)
    columns: list[_Cells]
    if frame is None:
        table = core.Table.from_arrow(given)
        names, library, index = table.column_names, None, None
        _check(len(table), len(names))
        columns = [(each, "listed" * DataType.is_dictionary(each.type)) for each in table.columns]
    elif isinstance(frame, nw.DataFrame):
        _check(*frame.shape)
        names, library, index = frame.columns, frame.implementation.value, None
        columns = list(_arrow_columns(frame))
    else:
        _check(*frame.shape)
        names, library, index = list(map(str, frame.columns)), "pandas", frame.index
        columns = [_pandas_column(series) for _, series in frame.items()]
    # Columns in unequal chunks make no table.
    arrays = [x.combine_chunks() if isinstance(x, ChunkedArray) else x for x, _ in columns]
    fields = [
        Field(name, cells.type, metadata={STATED: stated.encode()} if stated else None)
        for name, (cells, stated) in zip(names, columns, strict=True)
    ]
    return HeldFrame(core.Table.from_arrays(arrays, schema=core.Schema(fields)), library, index)


def _eager(given: Any) -> Any:
    """pandas's own frame, whose names may repeat; narwhals's; or None for bare Arrow."""
    if nw.dependencies.is_pandas_dataframe(given):
        return given
    frame = nw.from_native(given, pass_through=True)
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    if isinstance(frame, nw.DataFrame):
        return frame.to_pandas() if frame.implementation.is_pandas_like() else frame
    is_series = len(getattr(given, "shape", "no")) == 1
    if is_series or not hasattr(given, "__arrow_c_stream__"):
        raise Refusal(Message("frame.not_one", kind=type(given).__name__))
    return nw.from_arrow(given, backend="pyarrow") if sys.modules.get("pyarrow") else None


def _check(height: int, width: int) -> None:
    if not (height and width):
        raise Refusal(Message("frame.empty"))
    check_shape(height, width)


def _arrow_columns(frame: "nw.DataFrame[Any]") -> Iterator[_Cells]:
    for series in frame.iter_columns():
        stated = ""
        if series.dtype == nw.Categorical and frame.implementation.is_polars():
            series, stated = series.cast(nw.String), "category"  # Its codes are in no order.
        elif series.dtype in (nw.Categorical, nw.Enum):
            stated = "ordered" if nw.is_ordered_categorical(series) else "listed"
        elif series.null_count() == len(series):
            # arro3 cannot take polars's column of no type.
            yield _blanks(len(series)), ""
            continue
        elif series.dtype in (nw.Int128, nw.UInt128):
            series = series.cast(nw.Int64)  # Arrow has no such type.
        yield ChunkedArray.from_arrow(series.to_native()), stated


def _pandas_column(series: Any) -> _Cells:
    """pandas itself needs pyarrow for this, and gives up on a column of mixed values."""
    dtype = series.dtype
    if dtype == "category":
        labels, _ = _of_values(dtype.categories.tolist())
        coded = compute.dictionary_encode(labels) if _is_text(labels) else _coded(labels)
        return _at(coded, series.cat.codes.to_numpy()), "ordered" if dtype.ordered else "listed"
    if hasattr(dtype, "pyarrow_dtype"):
        return next(_arrow_columns(nw.from_native(_as_arrow(series), eager_only=True)))
    if dtype.kind == "m":
        return _pandas_column(series.dt.total_seconds())
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return _of_array(series.to_numpy()), ""
    blank = series.isna().to_numpy(bool)
    places = np.where(blank, -1, np.cumsum(~blank) - 1)
    if dtype.kind in "biuf":
        return _at(_of_array(np.asarray(series[~blank])), places), ""
    if dtype.kind == "M":
        moments = series[~blank].dt.tz_localize(None).to_numpy()
        kind = DataType.timestamp(np.datetime_data(moments.dtype)[0])  # type: ignore[arg-type]
        return _at(_of_array(moments.view(np.int64)).cast(kind), places), ""
    try:
        codes, distinct = series.factorize()
    except TypeError:  # Lists and dictionaries have no hash.
        return _blanks(len(series)), "nested"
    values, stated = _of_values(distinct.tolist())
    return _at(compute.dictionary_encode(values) if _is_text(values) else values, codes), stated


def _as_arrow(series: Any) -> Any:
    return sys.modules["pyarrow"].table([series.array.__arrow_array__()], [""])


def _of_values(values: list[Any]) -> tuple[Array, str]:
    """Python's objects. Those of several kinds are judged as a file's cells would be."""
    kinds = set(map(type, values))
    if all(issubclass(each, str) for each in kinds):
        return Array(values, DataType.string()), ""
    if kinds <= {bool, np.bool_}:
        return _of_array(np.array(values)), ""
    if all(issubclass(each, numbers.Real | Decimal) for each in kinds):
        array = np.array(values)
        return _of_array(array.astype(float) if array.dtype == object else array), ""
    return Array(list(map(str, values)), DataType.string()), "mixed"


def _of_array(values: np.ndarray[Any, Any]) -> Array:
    """A copy, which later changes to the frame do not reach."""
    dtype = float if values.itemsize > 8 else values.dtype.newbyteorder("=")
    return Array.from_numpy(np.array(values, dtype))


def _is_text(values: Array) -> bool:
    return values.type == DataType.string()


def _coded(labels: Array) -> Array:
    if DataType.is_boolean(labels.type):
        return compute.dictionary_encode(Array([*map(str, labels.to_pylist())], DataType.string()))
    return labels.cast(DataType.dictionary(DataType.int32(), labels.type))


def _blanks(height: int) -> Array:
    return _at(Array([""], DataType.string()), np.full(height, -1))


def _at(values: Array, places: np.ndarray[Any, Any]) -> Array:
    """Null where a place is negative, since that cannot be cast."""
    return values.take(_of_array(places.astype(np.int64)).cast(DataType.uint32()))
