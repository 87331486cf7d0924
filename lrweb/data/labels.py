"""When two spellings are one label, and which spellings mean that nothing was recorded."""

import functools
import math
import re
import unicodedata
from collections.abc import Callable, Sequence

from lrweb.data.numbers import parse_number

BLANK_WORDS = frozenset(
    {"", "na", "n/a", "n.a", "<na>", "nan", "nat", "null", "\\n", "?", ".", "..", "...", "-", "--"}
    | {"#n/a", "#na", "#null!", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#nv", "(blank)"}
)
"""Blank in any column."""
BLANK_AMONG_NUMBERS = BLANK_WORDS | frozenset(
    {"none", "missing", "unknown", "not available", "nd", "n.d", "n/d", "k.a", "---", "*", "/"}
)
"""Among words, "none" or "unknown" is an answer like any other."""

_TYPOGRAPHY = str.maketrans("‘’“”–—−‐", "''\"\"----", "\u200b\ufeff\u00ad")
_WORD_BREAKS = re.compile(r"[ _.-]")


def fold(text: str) -> str:
    """What is left of a label without case, spare spaces, typography and a final full stop."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    text = " ".join(text.casefold().split())
    return text[:-1] if text.endswith(".") and text[-2:-1].isalpha() else text


class LabelIndex:
    """Finds labels among levels, however they are spelled. The closest spelling wins."""

    def __init__(self, levels: Sequence[str]) -> None:
        backwards = list(enumerate(levels))[::-1]
        self._exact = {level: index for index, level in backwards}
        self._folded = {fold(level): index for index, level in backwards}
        self._numbers = {parse_number(level): index for index, level in backwards}

    def find(self, label: str) -> int | None:
        index = self._exact.get(label.strip())
        if index is None:
            index = self._folded.get(fold(label))
        if index is None and not math.isnan(number := parse_number(label)):
            index = self._numbers.get(number)
        return index


def find_label(label: str, levels: Sequence[str]) -> int | None:
    """The position of a label among levels: 1 finds 1.000000, and " YES" finds Yes."""
    return LabelIndex(levels).find(label)


def find_name(name: str, names: Sequence[str]) -> int | None:
    """The position of a column's name: "Passenger id" finds PassengerId, if nothing else fits."""
    if name in names:
        return names.index(name)
    names = tuple(names)
    for simplify in (fold, _squeezed):
        matches = _positions(names, simplify).get(simplify(name), [])
        if len(matches) == 1:
            return matches[0]
    return None


def _squeezed(name: str) -> str:
    return _WORD_BREAKS.sub("", fold(name))


@functools.lru_cache(maxsize=4)
def _positions(names: tuple[str, ...], simplify: Callable[[str], str]) -> dict[str, list[int]]:
    """Kept, since each of thousands of columns may be looked for in turn."""
    positions: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        positions.setdefault(simplify(name), []).append(index)
    return positions
