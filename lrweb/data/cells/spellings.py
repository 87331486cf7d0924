"""A column as its distinct spellings, so that each is interpreted once however often it occurs."""

import itertools
import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.data.cells.numbers import Mark
from lrweb.notices import Message

Offsets: TypeAlias = NDArray[np.int32]
Rows: TypeAlias = slice | Indices | Mask | NDArray[np.signedinteger[Any]]

SPELLINGS_PER_STEP = 20_000
_MOST_CITED = 3
_BARE = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)


@dataclass(frozen=True, eq=False)
class Spellings:
    distinct: Any
    """An array of the spellings: from a reader, in the order in which they first appear."""
    codes: NDArray[np.signedinteger[Any]]
    """Each row's spelling, in as few bytes as will do: index with them, but do no sums."""
    row_numbers: Offsets

    @staticmethod
    def of(cells: Sequence[str], row_numbers: Offsets) -> "Spellings":
        index: dict[str, int] = defaultdict(itertools.count().__next__)
        codes = np.fromiter(map(index.__getitem__, cells), np.int32, len(cells))
        return Spellings(np.array(list(index), object), codes, row_numbers)

    def __len__(self) -> int:
        return len(self.distinct)

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.codes, minlength=len(self))

    def take(self, rows: Rows) -> "Spellings":
        """Of some rows, without the spellings that only the others had."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self)) > 0
        recoded = (np.cumsum(used, dtype=np.int32) - 1)[codes]
        return type(self)(self._some(used), recoded, self.row_numbers[rows])

    def _some(self, which: Rows) -> Any:
        return self.distinct[which]

    def written(self, which: Rows) -> list[str]:
        return list(map(str, self._some(which).tolist()))

    def texts(self, which: Rows = slice(None)) -> list[str]:
        """Spellings without their outer spaces."""
        return list(map(str.strip, self.written(which)))

    def sample(self, size: int) -> list[str]:
        """Up to `size` spellings from all through the column."""
        return self.texts(slice(None, None, len(self) // size + 1))

    def cite(self, row: int) -> Message:
        (text,) = self.texts(self.codes[row : row + 1])
        return Message("cells.in_row", cell=text, row=int(self.row_numbers[row]))

    def cite_first(self, which: Mask) -> list[Message]:
        """The first few cells that have these spellings, and how many more there are."""
        rows = np.flatnonzero(which[self.codes])[:_MOST_CITED].tolist()
        more = int(self.counts[which].sum()) - _MOST_CITED
        return [*map(self.cite, rows), *[Message("cells.more", n=more)] * (more > 0)]

    def may_be_blank_words(self, which: slice) -> Mask:
        """Of the usual ones, only #DIV/0! has a digit. Only a spelling's start is looked at."""
        letters = np.array(self.written(which), "U32").view(np.uint32).reshape(-1, 32)
        has_digit = ((letters >= ord("0")) & (letters <= ord("9"))).any(axis=1)
        return np.asarray(~has_digit | (letters == ord("!")).any(axis=1))

    def has_leading_zero(self) -> Mask:
        """Whether each starts as 042 or '042 does."""
        steps = range(0, len(self), SPELLINGS_PER_STEP)
        parts = [np.array(self.texts(slice(at, at + SPELLINGS_PER_STEP)), "U3") for at in steps]
        starts = np.strings.lstrip(np.concatenate(parts), "'")
        return (starts >= "00") & (starts < "0:")

    def plain_numbers(self, which: Rows, mark: Mark) -> Vector:
        """The spellings that are bare numbers, but for spaces or stray quotes. NaN for others."""
        texts = [text.strip(' "') for text in self.written(which)]
        if mark == "comma":
            texts = ["" if "." in text else text.replace(",", ".") for text in texts]
        return only_finite(self._parse(texts))

    def _parse(self, texts: list[str]) -> Vector:
        return np.array([float(text) if _BARE.fullmatch(text) else math.nan for text in texts])


class NumberSpellings(Spellings):
    """Numbers that were never text. Only those that are asked for are spelled."""

    @classmethod
    def of_numbers(cls, values: NDArray[Any], row_numbers: Offsets) -> Spellings:
        ascending, ranks = np.unique(values.view(f"u{values.itemsize}"), return_inverse=True)
        rows, first_row = np.arange(len(values)), np.full(len(ascending), len(values))
        np.minimum.at(first_row, ranks, rows)
        twins = first_row[ranks]
        is_first = twins == rows
        codes = np.cumsum(is_first, dtype=np.int32)[twins] - 1
        return cls(values[is_first], codes, row_numbers)

    def has_leading_zero(self) -> Mask:
        return np.zeros(len(self), bool)

    def plain_numbers(self, which: Rows, mark: Mark) -> Vector:
        return only_finite(self.distinct[which])


class ShortNumbers(NumberSpellings):
    """As a file would have them: 2021, and not 2021.0. NaN is an empty cell."""

    def written(self, which: Rows) -> list[str]:
        numbers = self._some(which) + 0  # Which makes 0 of -0.
        # As a Python float, a float32's 0.1 would gain nine digits.
        texts = map(str, numbers if numbers.dtype == np.float32 else numbers.tolist())
        return ["" if text == "nan" else text.removesuffix(".0") for text in texts]


class Uncoded(ABC):
    """A column's cells before their distinct spellings are sought, which may prove needless."""

    SAMPLED: ClassVar[int]
    """How many rows stand for the column."""
    VARIED: ClassVar[int]
    """With more spellings than this among those, a column may be measurements."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def coded(self, rows: Indices | None = None) -> Spellings:
        """Of all the rows, or of some that ascend."""

    @abstractmethod
    def numbers(self, mark: Mark | None) -> Vector:
        """Each row's bare number, or NaN. With no mark, only whole numbers are bare."""

    @abstractmethod
    def has_leading_zero(self) -> bool: ...


def coded(cells: Spellings | Uncoded) -> Spellings:
    return cells if isinstance(cells, Spellings) else cells.coded()


def only_finite(numbers: Vector) -> Vector:
    """A copy. Neither "inf" nor 1e999 is a measurement."""
    numbers = np.array(numbers, float)
    numbers[np.isinf(numbers)] = np.nan
    return numbers
