"""What a typed-in model says, line by line."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from lrweb.analysis.typed.terms import NUMBER, to_number
from lrweb.notices import Message, Refusal

LARGEST = 1e100
_MOST_QUOTED = 60
SIGNED = rf"[-+]?{NUMBER}"
_RANGE = re.compile(rf"({SIGNED}) *(to|or|-) *({SIGNED})", re.I)


class TypedLine(NamedTuple):
    number: int
    text: str

    def refusal(self, problem: Message) -> Refusal:
        text = " ".join(self.text.split())
        text = text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}…"
        return Refusal(Message("typed.line", line=self.number, text=text) + problem)


class Coefficient(NamedTuple):
    line: TypedLine
    term: str
    value: float
    """In log-odds."""


class Declaration(NamedTuple):
    line: TypedLine
    name: str
    text: str


@dataclass
class Listing:
    outcome: Declaration | None = None
    intercept: Coefficient | None = None
    coefficients: list[Coefficient] = field(default_factory=list)
    definitions: list[Declaration] = field(default_factory=list)
    ranges: list[Declaration] = field(default_factory=list)
    blanks: list[Declaration] = field(default_factory=list)


def read_range(statement: Declaration) -> tuple[float, float, bool]:
    """Its ends, and whether those are its only values."""
    found = _RANGE.fullmatch(statement.text)
    if not found or not -LARGEST < to_number(found[1]) < to_number(found[3]) < LARGEST:
        raise statement.line.refusal(Message("typed.bad_range"))
    return to_number(found[1]), to_number(found[3]), found[2].lower() == "or"


def read_number(line: TypedLine, text: str) -> float:
    if not re.fullmatch(SIGNED, text) or not abs(to_number(text)) < LARGEST:
        raise line.refusal(Message("typed.not_a_number", text=text[:_MOST_QUOTED]))
    return to_number(text)
