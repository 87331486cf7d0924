"""The settings that make, of the table that was read, the table that is modelled."""

import math
from contextlib import suppress

from lrweb.settings.base import BaseSettings
from lrweb.settings.fields import CheckedText, Many, PerColumn, Text, Whole
from lrweb.wording import say

MOST_CUTS = 50


class CutPoints(CheckedText):
    """Numbers joined by commas. Empty text is none."""

    def parse(self, text: str) -> str:
        self.numbers(text)
        return text

    @staticmethod
    def numbers(text: str) -> list[float]:
        with suppress(ValueError):
            cuts = sorted({float(each) + 0.0 for each in text.split(",") if text})
            if len(cuts) <= MOST_CUTS and all(map(math.isfinite, cuts)):
                return cuts
        raise ValueError(say("at most {n:count} numbers joined by commas", n=MOST_CUTS))


class PoolSize(Whole):
    def parse(self, text: str) -> int | None:
        return super().parse(text or "0")


class PreparationSettings(BaseSettings):
    filter = Text(
        default=None,
        label="Filter",
        doc="An expression. Only the rows for which it is true are fitted.",
    )
    column = PerColumn(
        Text(),
        label="New column",
        doc="An expression that makes a column, or replaces the one of this name.",
    )
    cut = PerColumn(
        CutPoints(),
        label="Cut into bands",
        doc="Cut-points that make a numeric column a category. A band includes its lower end.",
    )
    levels = PerColumn(
        Many(Text(), most=200),
        label="Order of levels",
        doc="A category's levels from low to high. Any others come after them.",
    )
    pool = PerColumn(
        PoolSize(default=0, bounds=(0, 10**9)),
        label="Pool rare levels",
        doc="Levels with fewer training rows than this become one.",
    )
