"""Numbers as people write them: 1,200.50, 1 234,5, 42%, $7, (300)."""

import itertools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

Mark: TypeAlias = Literal["point", "comma"]
OTHER_MARK: dict[Mark, Mark] = {"point": "comma", "comma": "point"}

_CURRENCY = (
    r"(?:(?:US|NZ|HK|[RACS])?[$€£¥₹₽₩₺₪₫฿₴₦₱]|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|zł|Kč|元|円)"
)
_LIMIT = re.compile(r"(?:[<>]=?|[≤≥])(.+)|(.+)\+")
_UNIT = re.compile(
    r"\d ?((?-i:[mµμck]?m)[²³23]?|[mµμkn]?g|[mµμd]?l|lbs?|oz|ft|in|° ?[cf]?|℃"
    r"|years?|yrs?|months?|weeks?|days?|hours?|h|min|m?s|sec"
    r"|mmhg|bpm|kcal|kwh?|mph|km/h|kg/m[²2]|(?:[mµμnp]?(?:g|mol)|i?u)/[md]?l)\Z",
    re.IGNORECASE,
)
_PUNCTUATION = str.maketrans({"−": "-", "–": "-", "’": "'", "\u200b": None, "\ufeff": None})
_LONGEST = 100
_ENOUGH_VOTES = 25


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    # Groups of two before the last are the Indian way: 12,34,567.
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[ '{thousands}]\d{{3}})+|(?:,\d\d)+,\d{{3}}(?!,))"
    return re.compile(
        rf"(?P<sign>[-+]?) ?(?:{_CURRENCY} ?(?P<inner_sign>-?))?"
        rf"(?=[{decimal}]?\d)(?P<whole>{grouped}|\d*)(?:[{decimal}](?P<fraction>\d*))?"
        rf"(?:[eE](?P<exponent>[-+]?\d{{1,4}}))? ?(?:(?P<percent>%)|{_CURRENCY})?"
    )


_PATTERNS: dict[Mark, re.Pattern[str]] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_NOT_DIGIT = re.compile(r"\D")


def parse_number(text: str, mark: Mark = "point") -> float:
    """The number in a cell, or NaN. The mark only settles what could be read two ways."""
    number = _parse(text, mark)
    return _parse(text, OTHER_MARK[mark]) if math.isnan(number) else number


def is_number(text: str) -> bool:
    return not math.isnan(parse_number(text))


def parse_limit(text: str, mark: Mark = "point") -> float:
    """The limit in a cell such as <0.5 or 90+, or NaN."""
    match = _LIMIT.fullmatch(text.strip()) if len(text) <= _LONGEST else None
    return parse_number(match[1] or match[2], mark) if match else math.nan


def common_unit(texts: Sequence[str]) -> str:
    """The unit that most of these numbers end in, such as the mm of "39.1 mm", or ""."""
    matches = filter(None, (_UNIT.search(text[-20:]) for text in texts if not text[-1:].isdigit()))
    for unit, times in Counter(match[1] for match in matches).most_common(1):
        if times > len(texts) / 2:
            return unit
    return ""


def is_ambiguous(text: str) -> bool:
    """Whether the decimal mark changes the number, as in 1,234."""
    return abs(_parse(text, "point") - _parse(text, "comma")) > 0


def evident_mark(texts: Iterable[str]) -> Mark | None:
    """The decimal mark shown by most of the first cells that can be read in only one way."""
    marked = (text for text in texts if "." in text or "," in text)
    votes = Counter(itertools.islice(filter(None, map(_only_mark, marked)), _ENOUGH_VOTES))
    if not votes:
        return None
    return "comma" if votes["comma"] > votes["point"] else "point"


def _only_mark(text: str) -> Mark | None:
    marks = [mark for mark in _PATTERNS if not math.isnan(_parse(text, mark))]
    return marks[0] if len(marks) == 1 else None


def _parse(text: str, mark: Mark) -> float:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
    text = text.strip()
    # Accountants put a loss in brackets.
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    match = _PATTERNS[mark].fullmatch(text) if len(text) <= _LONGEST else None
    if match is None:
        return math.nan
    sign = "-" if "-" in (match["sign"], match["inner_sign"]) else ""
    whole = _NOT_DIGIT.sub("", match["whole"])
    # Moving the exponent keeps 7% the very same number as 0.07, which dividing would not.
    exponent = int(match["exponent"] or 0) - (2 if match["percent"] else 0)
    number = float(f"{sign}0{whole}.{match['fraction'] or 0}e{exponent}")
    return number if math.isfinite(number) else math.nan
