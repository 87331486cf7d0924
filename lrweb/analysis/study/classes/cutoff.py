"""The offer to make two classes of an outcome that holds amounts."""

import itertools
import math

import numpy as np

from lrweb.core.arrays import Vector
from lrweb.data.cells.labels import unused_name
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.expressions import write_name, write_value
from lrweb.link import write_pairs
from lrweb.notices import Message, Remedy
from lrweb.settings.classify import OF_ONE_OUTCOME, Settings

_NEAR_THE_MEDIAN = (0.4, 0.5, 0.6)


def cutoff_offer(table: Table, column: Column, settings: Settings) -> Remedy:
    cutoff = write_value(_round_middle(column.numbers[~column.blank]))
    name = unused_name(f"{column.name} over {cutoff}", table.names)
    pairs = [(f"column.{name}", f"{write_name(column.name)} > {cutoff}"), ("target", name)]
    pairs += [(key, "") for key in OF_ONE_OUTCOME if getattr(settings, key)]
    return Remedy(Message("outcome.cutoff", column=column.name, cutoff=cutoff), write_pairs(pairs))


def _round_middle(values: Vector) -> float:
    """The roundest number near the median that some of the values exceed."""
    below_top = values[values < values.max()].max()
    low, middle, high = np.minimum(np.quantile(values, _NEAR_THE_MEDIAN), below_top).tolist()
    coarsest = -math.floor(math.log10(abs(middle) or 1)) - 1
    # Thousands, then five hundreds, then hundreds, and so on.
    steps = itertools.product(range(coarsest, coarsest + 12), (1, 2))
    rounded = (round(middle * parts, digits) / parts for digits, parts in steps)
    return next((each for each in rounded if low <= each <= high), float(middle)) + 0.0
