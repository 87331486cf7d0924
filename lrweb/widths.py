"""How wide text is, and where it may be broken. A Chinese character is as wide as two letters."""

import re
import unicodedata
from collections.abc import Callable, Iterator

_CHINESE = "\u2e80-\u9fff\uf900-\ufaff"
_OPENING, _CLOSING = "（“‘《「【", "，。、；：！？）”’》」】…%"
_UNBROKEN = re.compile(
    f"[{_OPENING}]*(?:[{_CHINESE}]|[^ {_CHINESE}{_OPENING}，；：！？）]+|.)[{_CLOSING}]* *"
)
"""Chinese has no spaces. It breaks anywhere, but punctuation stays with its character."""
_PART_OF_A_NAME = re.compile(r"[^_/=]*[_/=]+|[^_/=]+")


def is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def width(text: str) -> int:
    """In letters, which are the places of a terminal."""
    if text.isascii():
        return len(text)
    return sum(1 + is_wide(letter) for letter in text if not unicodedata.combining(letter))


def unbroken(text: str) -> list[str]:
    """The pieces between which a line may end, each with the spaces that follow it."""
    return _UNBROKEN.findall(text)


def wrapped(text: str, room: float, measure: Callable[[str], float] = width) -> list[str]:
    """All of the text, in lines that fit."""
    lines = [""]
    for piece in _pieces(text, lambda piece: measure(piece.rstrip()) <= room):
        if lines[-1] and measure((lines[-1] + piece).rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


def _pieces(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    for word in unbroken(text):
        for part in [word] if fits(word) else _PART_OF_A_NAME.findall(word):
            yield from [part] if fits(part) else part
