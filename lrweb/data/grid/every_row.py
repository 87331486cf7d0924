"""What only all of a grid's rows can tell, whether or not they are all in memory."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np

from lrweb.core.arrays import Indices, Mask
from lrweb.data.grid.grid import Grid


class PartlyHeld(Grid, ABC):
    """Rows of a file that is too long to hold. Its arrays have only some of them."""

    @abstractmethod
    def parts(self) -> Iterator[Grid]: ...

    @abstractmethod
    def holding(self, test: Callable[[Grid], Mask]) -> Grid: ...


def parts(grid: Grid) -> Iterator[Grid]:
    return grid.parts() if isinstance(grid, PartlyHeld) else iter([grid])


def holding(grid: Grid, test: Callable[[Grid], Mask]) -> Grid:
    """The same rows, with those that pass the test at hand, and their neighbours."""
    return grid.holding(test) if isinstance(grid, PartlyHeld) else grid


def holding_rows(grid: Grid, numbers: Indices) -> Grid:
    return holding(grid, lambda part: np.isin(part.numbers, numbers))


def count_rows(grid: Grid) -> int:
    return sum(map(len, parts(grid)))


def count_widths(grid: Grid) -> Indices:
    """How many rows have each number of cells."""
    total = np.zeros(0, np.intp)
    for part in parts(grid):
        counts = np.bincount(part.widths, minlength=len(total))
        counts[: len(total)] += total
        total = counts
    return total


def rows_at(grid: Grid, places: Indices) -> list[list[str]]:
    """Trimmed. The places ascend."""
    rows = []
    for part in parts(grid):
        rows += part.take(places[places < len(part)]).trimmed_rows()
        places = places[places >= len(part)] - len(part)
    return rows
