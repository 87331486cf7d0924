"""A data frame's columns as numbers and categories, by their declared types alone."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np

from lrweb.core.arrays import Indices, Matrix
from lrweb.wording import say

Levels: TypeAlias = Mapping[int, list[Any]]
"""By the position of each categorical column. The first level is the reference."""

_TEXT = (nw.String, nw.Categorical, nw.Enum)


def as_frame(rows: Any) -> nw.DataFrame[Any] | None:
    frame = nw.from_native(rows, eager_only=True, pass_through=True)
    return frame if isinstance(frame, nw.DataFrame) else None


def levels_of(frame: nw.DataFrame[Any]) -> Levels:
    columns = enumerate(frame.iter_columns())
    return {at: _levels(column) for at, column in columns if column.dtype in _TEXT}


def coded(frame: nw.DataFrame[Any], levels: Levels, unseen_as_reference: bool) -> Matrix:
    """Rows x columns, with each level's position in its place."""
    matrix = np.empty(frame.shape, order="F")
    for at, column in enumerate(frame.iter_columns()):
        _refuse_blanks(column)
        if at in levels:
            matrix[:, at] = _codes(column, levels[at], unseen_as_reference)
        elif column.dtype in _TEXT or column.dtype.is_temporal():
            kind = str(column.dtype)
            raise ValueError(say("{name:q} must hold numbers, not {x}.", name=column.name, x=kind))
        else:
            matrix[:, at] = column.to_numpy()
    return matrix


def _levels(column: nw.Series[Any]) -> list[Any]:
    """Those that occur: in the column's own order where it states one, or else sorted."""
    present = set(column.drop_nulls().unique().to_list())
    if column.dtype == nw.String:
        return sorted(present)
    if column.implementation.is_pandas_like():
        stated = list(column.to_native().cat.categories)
    elif column.implementation.is_pyarrow():
        stated = column.to_native().combine_chunks().dictionary.to_pylist()
    else:
        stated = list(
            column.dtype.categories if isinstance(column.dtype, nw.Enum) else sorted(present)
        )
    return [level for level in stated if level in present]


def _codes(column: nw.Series[Any], levels: list[Any], unseen_as_reference: bool) -> Indices:
    values, places = column.to_list(), {level: at for at, level in enumerate(levels)}
    if unseen := set(values).difference(places):
        if not unseen_as_reference:
            refusal = say(
                "{name:q} has levels that the fit never saw: {levels:names}. "
                'handle_unknown="reference" scores them as its first level.',
                name=column.name,
                levels=sorted(map(str, unseen)),
            )
            raise ValueError(refusal)
        places |= dict.fromkeys(unseen, 0)
    return np.fromiter(map(places.__getitem__, values), np.intp, len(values))


def _refuse_blanks(column: nw.Series[Any]) -> None:
    if column.null_count():
        refusal = say(
            "{name:q} has blanks (NaN). Fill them first, as with SimpleImputer, or use lrweb.fit.",
            name=column.name,
        )
        raise ValueError(refusal)
