"""A table's cells as the numbers and codes that a model works with."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Deferred, Design
from lrweb.data.features.terms import Category, Features, Number, Product
from lrweb.data.table import Table
from lrweb.data.typed_columns import BLANK, UNSEEN, Column

Selection = Indices | Mask | None
"""Some rows of a table. None stands for every row, and spares a copy."""
Values = Mapping[str, NDArray[Any]]
"""By input: a number, or a position among the input's levels, for each row."""


@dataclass(frozen=True)
class Encoded:
    """`values` has no gaps. The masks say where that took a guess, for inputs where it did."""

    values: dict[str, NDArray[Any]]
    blank: dict[str, Mask] = field(default_factory=dict)
    unseen: dict[str, Mask] = field(default_factory=dict)
    outside: dict[str, Mask] = field(default_factory=dict)
    """Beyond the training range. Such a value stands, unless its logarithm does not exist."""


def encode(features: Features, table: Table, rows: Selection = None) -> Encoded:
    """Find each input in the table by name, and fill what is blank or unknown."""
    encoded = Encoded({})
    for each in features.needed.values():
        column = table[each.name]
        if isinstance(each, Number):
            _add_number(encoded, each, pick(column.numbers, rows))
        else:
            _add_category(encoded, each, pick(level_codes(each, column), rows))
    return encoded


def values_of(features: Features, table: Table, rows: Selection) -> Values:
    """The `values` that `encode` gives, for keeping beside a design, which has the numbers too."""
    return encode(features, table).values if rows is None else _SomeRows(features, table, rows)


class _SomeRows(Values):
    """Numbers are copied from the table at each use, and not kept."""

    def __init__(self, features: Features, table: Table, rows: Selection) -> None:
        self._inputs, self._table, self._rows = features.needed, table, rows
        self._codes = Encoded({})
        for each in features.inputs:
            if isinstance(each, Category):
                _add_category(self._codes, each, pick(level_codes(each, table[each.name]), rows))

    def __getitem__(self, name: str) -> NDArray[Any]:
        if isinstance(each := self._inputs[name], Category):
            return self._codes.values[name]
        _add_number(encoded := Encoded({}), each, pick(self._table[name].numbers, self._rows))
        return encoded.values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._inputs)

    def __len__(self) -> int:
        return len(self._inputs)


def level_codes(category: Category, column: Column) -> Indices:
    """Each row's position among the levels, or BLANK, or UNSEEN where nothing is pooled."""
    if category.other is None:
        return column.recode(category.levels)
    # The pooled labels are looked for too, or 042 would be taken for the level 42.
    own, other = category.own_levels, category.levels.index(category.other)
    found = column.recode([*own, *category.pooled])
    named = (found >= 0) & (found < len(own))
    return np.where(named, found + (found >= other), np.where(found == BLANK, BLANK, other))


def selection_of(rows: Indices, table: Table) -> Selection:
    """The form of these rows that picks them quickest: a mask copies whole runs at a time."""
    if not (rows[1:] > rows[:-1]).all():
        return rows
    if len(rows) == table.n_rows:
        return None
    mask = np.zeros(table.n_rows, dtype=bool)
    mask[rows] = True
    return mask


def pick(cells: NDArray[Any], rows: Selection) -> NDArray[Any]:
    return cells if rows is None else cells[rows]


def blocks(products: Iterable[Product], values: Values) -> list[Vector | Coded]:
    """Those of a design with these products' terms."""
    return [_block(product, values) for product in products if product.width]


def deferred_blocks(features: Features, values: Values) -> list[Vector | Coded | Deferred]:
    """As `blocks`, for a design that is to hold the only copy of their numbers."""
    return [
        _block(each, values) if each.categories else cast(Deferred, partial(_block, each, values))
        for each in features.products
        if each.width
    ]


def design_of(features: Features, values: Values) -> Design:
    """The design on the original scale, which a pipeline's coefficients apply to."""
    design = Design.raw(blocks(features.products, values), len(values[features.inputs[0].name]))
    return with_offset(design, features, values)


def with_offset(design: Design, features: Features, values: Values) -> Design:
    return replace(design, offset=values[features.offset.name]) if features.offset else design


def typical_values(features: Features, n_rows: int) -> dict[str, NDArray[Any]]:
    """Rows with every input, and any offset, at its median or its commonest level."""
    return {
        each.name: np.full(n_rows, float(each.fill))
        if isinstance(each, Number)
        else np.full(n_rows, each.levels.index(each.fill))
        for each in features.needed.values()
    }


def _add_number(encoded: Encoded, number: Number, values: Vector) -> None:
    encoded.values[number.name] = values
    # A NaN fails both comparisons.
    if values.min(initial=np.inf) >= number.low and values.max(initial=-np.inf) <= number.high:
        return
    blank = np.isnan(values)
    if blank.any():
        encoded.blank[number.name] = blank
        values = np.where(blank, number.fill, values)
    outside = (values < number.low) | (values > number.high)
    if outside.any():
        encoded.outside[number.name] = outside
        if number.shape == "log":
            values = np.where(values + number.shift > 0, values, number.low)
    encoded.values[number.name] = values


def _add_category(encoded: Encoded, category: Category, codes: NDArray[Any]) -> None:
    if (codes < 0).any():
        for masks, code in ((encoded.blank, BLANK), (encoded.unseen, UNSEEN)):
            if code in codes:
                masks[category.name] = codes == code
        codes = np.where(codes < 0, category.levels.index(category.fill), codes)
    encoded.values[category.name] = codes


def _block(product: Product, values: Values) -> Vector | Coded:
    times = None
    for curve in product.curves:
        factor = curve(values[curve.column])
        times = factor if times is None else times * factor
    if not product.categories:
        assert times is not None
        return times
    first, *others = product.categories
    codes = values[first.name]
    for category in others:
        inner = values[category.name]
        mixed = (codes - 1) * (len(category.levels) - 1) + inner
        codes = np.where((codes > 0) & (inner > 0), mixed, 0)
    return Coded(codes, product.width, times)
