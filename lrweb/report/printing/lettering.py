"""Text in a printed plot. There is no font to measure, so widths are those of Arial, roughly."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from lrweb import widths
from lrweb.markup import join, tag

FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"
SIZE, LINE = 11, 13
_WIDTHS = {"ijl'|": 0.24, " !,./:;I[]ft": 0.29, '()-r"': 0.35, "mwMW%@…": 0.92}
_BY_LETTER = {letter: width for letters, width in _WIDTHS.items() for letter in letters}
_SPARE = 1.13
"""Without Arial, Linux draws DejaVu Sans, which is up to this much wider."""
_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def legal(text: str) -> str:
    """One control character would make the whole file unreadable."""
    return _NOT_XML.sub(" ", text)


def width_of(*lines: str) -> float:
    """Of the widest line."""
    return SIZE * max((sum(map(_letter_width, line)) for line in lines), default=0)


def wrapped(text: str, room: float) -> list[str]:
    return widths.wrapped(legal(text), room, width_of)


def words(
    lines: Sequence[str],
    x: float,
    y: float,
    anchor: str = "middle",
    turn: float = 0,
    **look: object,
) -> Markup:
    """Lines whose middle is at `y`. Not every program that reads SVG honours a baseline."""
    x, y, first = round(x, 1), round(y, 1), y + 0.35 * SIZE - LINE * (len(lines) - 1) / 2
    look |= {"text_anchor": anchor, "transform": f"rotate({turn:g} {x} {y})" if turn else None}
    return join(
        tag("text", legal(line), x=x, y=round(first + LINE * at, 1), **look)
        for at, line in enumerate(lines)
    )


def _letter_width(letter: str) -> float:
    if widths.is_wide(letter) or letter in "“”":
        return 1.0
    usual = 0.74 if letter.isupper() else 0.56 if letter.isascii() else 0.64
    return _SPARE * _BY_LETTER.get(letter, usual)
