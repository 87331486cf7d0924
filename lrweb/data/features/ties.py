"""What settles ties and random draws among levels: the alphabet, however the levels are listed.

So a link gives the same numbers whether or not its levels are known to have an order.
"""

from collections.abc import Iterable

import numpy as np

from lrweb.core.arrays import Indices
from lrweb.data.features.terms import Category, Features
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column


def by_alphabet(column: Column, labels: Iterable[str]) -> list[str]:
    """Some of a column's levels, which come in its order. Numbers stay so."""
    return sorted(labels, key=column.reading.key) if _is_relisted(column) else list(labels)


def alphabetical_codes(column: Column, rows: Indices) -> Indices:
    """The codes that these rows would have if the levels ran by the alphabet."""
    levels, codes = column.categories.levels, column.categories.codes[rows]
    if not _is_relisted(column):
        return codes
    places = {level: at for at, level in enumerate(by_alphabet(column, levels))}
    return np.where(codes < 0, codes, np.array([*map(places.get, levels), 0])[codes])


def term_precedence(features: Features, table: Table) -> Indices:
    """Each term's place if the levels ran by the alphabet."""
    categories = [each for each in features.inputs if isinstance(each, Category)]
    if not any(_is_relisted(table[each.name]) for each in categories):
        return np.arange(len(features.terms))
    places = {
        (each.name, level): at
        for each in categories
        for at, level in enumerate(by_alphabet(table[each.name], each.levels))
    }
    keys = [
        (block, [places[each] for each in term.levels])
        for block, product in enumerate(features.products)
        for term in product.terms()
    ]
    return np.append(0, 1 + np.argsort(sorted(range(len(keys)), key=keys.__getitem__)))


def _is_relisted(column: Column) -> bool:
    return bool(column.ordered or column.listed) and not column.reading.numeric
