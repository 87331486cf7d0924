"""The Lab's own kinds of setting: optimisers, weights, a placed point, a plane and an angle."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from lrweb.link import Pair
from lrweb.settings.fields import Field, Many, Real, Whole
from lrweb.wording import say

MOST_WEIGHTS = 400

NUMBER = Real(default=0.0, bounds=(-1e12, 1e12))
_INDEX = Whole(default=0, bounds=(0, 10**6))


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(NUMBER.parse(part) or 0.0 for part in text.split(","))


class Entrants(Many):
    """A list that is empty for `none`. `key=` alone is the default, as stored links have it."""

    def read(self, so_far: list[Any] | None, column: str, text: str) -> list[Any]:
        if text == "none":
            return []
        chosen = super().read(None if so_far is self.default else so_far, column, text)
        return chosen or self.default

    def write(self, key: str, value: list[Any]) -> Iterator[Pair]:
        return super().write(key, value) if value else iter([(key, "none")])


class Weights(Field):
    """Numbers joined by commas, the intercept first."""

    def parse(self, text: str) -> tuple[float, ...] | None:
        try:
            weights = _numbers(text) if text else None
            self._validate_value(weights, False)
        except ValueError:
            raise ValueError(say("at most {n} numbers joined by commas", n=MOST_WEIGHTS)) from None
        return weights

    def format(self, value: tuple[float, ...]) -> str:
        return ",".join(map(NUMBER.format, value))

    def _validate_value(self, value: Any, allow_None: bool) -> None:
        if value is not None and (not isinstance(value, tuple) or len(value) > MOST_WEIGHTS):
            raise ValueError(f"Weights are a tuple of at most {MOST_WEIGHTS} numbers.")


class Point(NamedTuple):
    """A new point (`row` is None), or a row of the data set moved, relabelled or removed."""

    x: float
    y: float
    label: int | None  # the class's code; None removes the row
    row: int | None = None


class Placed(Field):
    """`x,y,class` adds a point, `row:x,y,class` replaces a row, and `row:` removes it."""

    def parse(self, text: str) -> Point:
        row_text, colon, place = text.rpartition(":")
        try:
            row = _INDEX.parse(row_text) if colon else None
            if colon and not place:
                return Point(0.0, 0.0, None, row)
            where, _, label = place.rpartition(",")
            x, y = _numbers(where)
            return Point(x, y, _INDEX.parse(label), row)
        except ValueError:
            raise ValueError(say("x,y,class or row:x,y,class or row:")) from None

    def format(self, value: Point) -> str:
        row = "" if value.row is None else f"{value.row}:"
        if value.label is None:
            return row
        return f"{row}{NUMBER.format(value.x)},{NUMBER.format(value.y)},{value.label}"


class WeightPair(Field):
    """`auto`, `paths`, or the numbers of two different weights, as in `0,2`."""

    def parse(self, text: str) -> str | tuple[int, int]:
        if text in ("auto", "paths"):
            return text
        with suppress(ValueError):
            first, second = (_INDEX.parse(part) or 0 for part in text.split(","))
            if first != second:
                return first, second
        raise ValueError(say("auto, paths, or two different weights such as 0,2"))

    def format(self, value: str | tuple[int, int]) -> str:
        return value if isinstance(value, str) else f"{value[0]},{value[1]}"


_LOWEST, _HIGHEST = 5, 80
_TURN, _TILT = Whole(default=0, bounds=(-180, 180)), Whole(default=30, bounds=(_LOWEST, _HIGHEST))


class Angle(NamedTuple):
    """In degrees: how far a relief is turned, and from how high it is seen."""

    turn: int
    tilt: int

    def moved(self, turn: float, tilt: float) -> "Angle":
        tilted = min(max(self.tilt + round(tilt), _LOWEST), _HIGHEST)
        return Angle((self.turn + round(turn) + 180) % 360 - 180, tilted)


class Viewpoint(Field):
    """`turn,tilt`, as in `-30,25`."""

    def parse(self, text: str) -> Angle | None:
        turn, _, tilt = text.partition(",")
        try:
            return Angle(_TURN.parse(turn) or 0, _TILT.parse(tilt) or 0) if text else None
        except ValueError:
            expected = say("a turn from −180 to 180 and a tilt from 5 to 80, such as -30,25")
            raise ValueError(expected) from None

    def format(self, value: Angle) -> str:
        return f"{value.turn},{value.tilt}"

    def _validate_value(self, value: Any, allow_None: bool) -> None:
        if value is not None and not isinstance(value, Angle):
            raise ValueError("A viewpoint is an Angle.")
