"""A column of any length as a few of its rows, and how many others each one stands for.

A column is judged by its distinct spellings, their counts and their first rows. Those are exact up
to a limit, past which spellings of one shape, such as 12 kg and 70 kg, count as one.
"""

import re
from collections.abc import Hashable

import numpy as np

from lrweb.core.arrays import Indices, Mask
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.labels import BLANK_AMONG_NUMBERS, fold
from lrweb.data.cells.numbers import OTHER_MARK, Mark, by_each_mark
from lrweb.data.cells.spellings import Spellings
from lrweb.data.typed_columns import MANY_SPELLINGS

_FEW = 1_000
_ROWS_CITED = 3
_SLIPS = 0.01
_DIGIT, _DIGITS = re.compile(r"\d"), re.compile(r"\d+")
_TIME = re.compile(r"\d+(:\d+)+([.,]\d+)?")


class Tally:
    """Spellings are put in groups, most of them of one."""

    def __init__(self, reading: ColumnReading | None, used: bool) -> None:
        self._used, self._dated = used, bool(reading and reading.kind == "date")
        self._mark: Mark = reading.mark if reading else "point"
        self._numeric = not used or bool(reading and reading.kind == "number")
        most = MANY_SPELLINGS + 1 if used else _FEW
        self._room = {"numbers": _FEW, "blanks": _FEW, "spellings": most, "shapes": most}
        self._groups: dict[Hashable, int] = {}
        self._first_rows: list[int] = []
        self._wanted: list[int] = []
        """By group: how many more of its rows to hold."""
        self._unheld = np.zeros(0, np.int64)

    def choose(self, spellings: Spellings) -> tuple[Indices, Mask]:
        """Each row's group, and the rows to hold."""
        groups = self._groups_of(spellings)[spellings.codes]
        chosen = np.zeros(len(groups), bool)
        for row in np.flatnonzero(np.array(self._wanted)[groups]).tolist():
            if self._wanted[group := groups[row]]:
                self._wanted[group] -= 1
                chosen[row] = True
                self._first_rows[group] = self._first_rows[group] or int(spellings.row_numbers[row])
        return groups, chosen

    def pass_over(self, groups: Indices) -> None:
        """Count rows that are not held."""
        counts = np.bincount(groups, minlength=len(self._wanted))
        counts[: len(self._unheld)] += self._unheld
        self._unheld = counts

    def weighed(self, held: Spellings) -> Spellings:
        """The held rows' spellings, with the counts of the whole column."""
        first_rows = np.array(self._first_rows)
        rows = np.searchsorted(held.row_numbers, first_rows)
        more = np.bincount(held.codes[rows], self._unheld, len(held)).astype(np.intp)
        vars(held)["counts"] = held.counts + more
        return held

    def disputes(self, weighed: Spellings, mark: Mark) -> bool:
        """Whether the cells that were not told apart could have settled on the other mark."""
        if min(self._room.values()) > 0:
            return False
        texts = weighed.texts()
        marked = np.array(["." in text or "," in text for text in texts])
        against = [list(by_each_mark(text)) == [OTHER_MARK[mark]] for text in texts]
        return bool(weighed.counts[against].sum() > _SLIPS * weighed.counts[marked].sum())

    def _groups_of(self, spellings: Spellings) -> Indices:
        groups, plain = np.zeros(len(spellings), np.intp), np.zeros(len(spellings), bool)
        if self._numeric:
            numbers = spellings.plain_numbers(slice(None), self._mark)
            places = np.flatnonzero(plain := ~np.isnan(numbers))
            if self._room["numbers"]:
                own, places = places[: 2 * _FEW], places[2 * _FEW :]
                groups[own] = [self._group(text, "numbers") for text in spellings.written(own)]
                places = np.concatenate([own[groups[own] < 0], places])
            # Zero, whole or neither: no more than that is ever asked of the bare numbers.
            kinds = np.sign(np.abs(numbers[places])) + (numbers[places] % 1 > 0)
            for kind in np.unique(kinds).tolist():
                groups[places[kinds == kind]] = self._group(kind)
        groups[~plain] = list(map(self._group_of_text, spellings.written(~plain)))
        return groups

    def _group_of_text(self, text: str) -> int:
        if (group := self._group(text, "spellings")) >= 0:
            return group
        if fold(text) in BLANK_AMONG_NUMBERS and (group := self._group((text,), "blanks")) >= 0:
            return group
        if self._used:
            # A date's digits tell its order, and the count of a number's tells its mark.
            shape = (_TIME if self._dated else _DIGIT if self._numeric else _DIGITS).sub("1", text)
            group = self._group((shape,), "shapes")
        return group if group >= 0 else self._group(None)

    def _group(self, key: Hashable, room: str | None = None) -> int:
        """-1 for a new one that there is no room for."""
        if (group := self._groups.get(key)) is None:
            if room:
                if not self._room[room]:
                    return -1
                self._room[room] -= 1
            group = self._groups[key] = len(self._wanted)
            self._wanted.append(_ROWS_CITED if self._used and room != "numbers" else 1)
            self._first_rows.append(0)
        return group
