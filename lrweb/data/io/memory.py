"""From values held in memory to their spellings."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lrweb.data.cells.spellings import NumberSpellings, Spellings
from lrweb.data.grid.limits import check_shape
from lrweb.data.typed_columns import rows_under_header
from lrweb.notices import Message, Refusal


def spell_columns(
    columns: Mapping[str, Iterable[Any]],
) -> tuple[dict[str, Spellings], frozenset[int]]:
    """Also gives the positions of the columns whose decimal points are true ones."""
    given = list(map(_as_array, columns.values()))
    if len(lengths := set(map(len, given))) > 1:
        raise ValueError("the columns differ in length")
    if not (height := max(lengths, default=0)):
        raise Refusal(Message("empty.header_only" if given else "empty.file"))
    check_shape(height, len(given))
    rows, spelled = rows_under_header(height), {}
    for name, cells in zip(columns, given, strict=True):
        if isinstance(cells, list):
            spelled[name] = Spellings.of(["" if x is None else str(x) for x in cells], rows)
        else:
            spelled[name] = NumberSpellings.of_numbers(cells, rows)
    return spelled, frozenset(at for at, cells in enumerate(given) if _has_fractions(cells))


def _as_array(column: Iterable[Any]) -> np.ndarray[Any, Any] | list[Any]:
    """An array if it holds only numbers of one type."""
    dtype = getattr(column, "dtype", None)
    # Converting would drop the mask of a masked array.
    if (
        isinstance(dtype, np.dtype)
        and dtype.char in "bhilqBHILQfd"
        and not hasattr(column, "fill_value")
    ):
        return np.asarray(column)
    cells = list(column)
    is_even = set(map(type, cells)) in ({float}, {np.float64})
    return np.array(cells) if is_even else cells


def _has_fractions(cells: np.ndarray[Any, Any] | list[Any]) -> bool:
    if not isinstance(cells, list):
        return bool(cells.dtype.kind == "f")
    kinds = set(map(type, cells)) - {str, int, bool, type(None)}
    return bool(kinds) and any(type(cell) in kinds and "." in str(cell) for cell in cells)
