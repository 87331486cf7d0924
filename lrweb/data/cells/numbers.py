"""Numbers as people write them: 1,200.50, 1 234,5, 42%, $7, (300), 3 days, <0.5, 30:56."""

import math
import re
import unicodedata
from typing import Literal, TypeAlias

from lrweb.data.cells.units import (
    CURRENCY,
    DURATION,
    MULTIPLES,
    PERCENT,
    is_format,
    side,
    unit_name,
)

Mark: TypeAlias = Literal["point", "comma"]
Bound: TypeAlias = Literal["", "below", "above"]
Amount: TypeAlias = tuple[float, str, Bound]
"""A cell's number, its unit, and on which side of the number the value lies, if not at it."""

OTHER_MARK: dict[Mark, Mark] = {"point": "comma", "comma": "point"}

_PUNCTUATION = str.maketrans("−–—‐‒△▲’", "-------'", "\u200b\ufeff\u200e\u200f")
_LONGEST = 100


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    # Groups of two before the last are the Indian way: 12,34,567.
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[ '{thousands}]\d{{3}})+|(?:,\d\d)+,\d{{3}}(?!,))"
    return re.compile(
        # An apostrophe is how an export keeps a spreadsheet from taking -3 for a formula.
        r"'?(?:(?P<below><=?|≤|(?i:under|below|less than))|(?P<above>>=?|≥|(?i:over|more than)))? ?"
        rf"(?P<sign>[-+]?) ?(?:(?P<currency>{CURRENCY}) ?(?P<inner_sign>-?))?"
        # A price of 12,- is twelve exactly, while 12- is a mainframe's minus twelve.
        rf"(?=[{decimal}]?\d)(?P<whole>{grouped}|\d*)(?:[{decimal}](?:--?|(?P<fraction>\d*)))?"
        r"(?:[eE](?P<exponent>[-+]?\d{1,4}))?(?P<after>[-+]?) ?"
        rf"(?P<unit>%|{CURRENCY}|(?:[^\W\d_]|°)\D{{0,19}}?[23]?)??"
        r"(?P<last>[-+]| ?(?i:or more|and over))?"
    )


_PATTERNS: dict[Mark, re.Pattern[str]] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_RAISED = re.compile(r"(?<=\d)(?=[⁻⁰¹²³⁴-⁹])")
_TIMES_TEN = re.compile(r" ?[x×*·] ?10\^")
_BRACKETS = re.compile(rf"({CURRENCY}|) ?\( ?(.+?) ?\) ?(%|{CURRENCY}|)")
_ACCOUNTANTS_ZERO = re.compile(rf"({CURRENCY}) *--?|--? *({CURRENCY})")
_CLOCK = re.compile(
    r"(?P<minus>-?)(?:(?P<d>\d+) days?,? )?(?:(?P<h>\d+):(?=[0-5]?\d:))?"
    r"(?P<m>\d+):(?P<s>[0-5]\d(?:[.,]\d+)?)"
)
_SPAN = re.compile(
    r"(?P<minus>-?)(?=PT|\d+\D+\d)P?(?:(?P<d>\d+) ?d(?:ays?)?,? ?)?T?"
    r"(?:(?P<h>\d+) ?h(?:(?:ou)?rs?)?,? ?)?(?:(?P<m>\d+) ?m(?:in(?:ute)?s?)?,? ?)?"
    r"(?:(?P<s>\d+(?:\.\d+)?) ?s(?:ec(?:ond)?s?)?)?(?<=[a-z])(?<!T)",
    re.IGNORECASE,
)


def parse_amount(text: str, mark: Mark = "point") -> Amount | None:
    """What a cell holds, if it has one number. The mark only settles what could be two."""
    if text.isalpha() or len(text := _plain(text)) > _LONGEST:
        return None
    digits = text.removeprefix("-")
    if (digits.replace(".", "", 1) if mark == "point" else digits).isdecimal():
        return float(text), "", ""
    return _parse(text, mark) or _parse(text, OTHER_MARK[mark]) or _zero_or_duration(text)


def parse_number(text: str, mark: Mark = "point") -> float:
    """The number in a cell that has no more than a currency or percent sign with it, or NaN."""
    amount = parse_amount(text, mark)
    return amount[0] if amount and is_format(amount[1]) and not amount[2] else math.nan


def is_number(text: str) -> bool:
    return not math.isnan(parse_number(text))


def by_each_mark(text: str) -> dict[Mark, float]:
    """A cell's number under each decimal mark that can read it: 1,234 has two, and 1,5 one."""
    if len(text := _plain(text)) > _LONGEST:
        return {}
    return {mark: amount[0] for mark in _PATTERNS if (amount := _parse(text, mark))}


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub("^", text)).translate(_PUNCTUATION)
    if "^" in text:
        text = _TIMES_TEN.sub("e", text)
    text = text.strip()
    # Accountants put a loss in brackets.
    if "(" in text[:5] and len(text) <= _LONGEST and (loss := _BRACKETS.fullmatch(text)):
        return "-" + "".join(loss.groups())
    return text


def _parse(text: str, mark: Mark) -> Amount | None:
    match = _PATTERNS[mark].fullmatch(text)
    if match is None:
        return None
    below, above, sign, currency, inner, whole, fraction, power, after, unit, last = match.groups()
    unit, exponent = unit_name(unit) if unit else "", int(power) if power else 0
    if currency:
        if unit in MULTIPLES or unit == "m":
            exponent += round(math.log10(MULTIPLES.get(unit, 1e6)))
            unit = ""
        if not unit:
            unit = unit_name(currency)
        elif side(unit) and len(currency) == 1:
            unit = f"{currency} {unit}"
        elif not is_format(unit):
            return None
    elif unit == PERCENT:
        # Moving the exponent keeps 7% the very same number as 0.07, which dividing would not.
        exponent -= 2
    if (after == "-" or last == "-") and (sign or not is_format(unit)):
        return None
    minus = "-" if "-" in (sign, inner, after, last) else ""
    digits = whole.replace(",", "").replace(".", "").replace(" ", "").replace("'", "")
    number = float(f"{minus}0{digits}.{fraction or 0}e{exponent}")
    is_above = above or after == "+" or (last and last != "-")
    bound: Bound = "below" if below else "above" if is_above else ""
    return (number, unit, bound) if math.isfinite(number) else None


def _zero_or_duration(text: str) -> Amount | None:
    if zero := _ACCOUNTANTS_ZERO.fullmatch(text):
        return 0.0, unit_name(zero[1] or zero[2]), ""
    span = _CLOCK.fullmatch(text) or _SPAN.fullmatch(text)
    if span is None:
        return None
    days, hours, minutes, seconds = (float((span[at] or "0").replace(",", ".")) for at in "dhms")
    length = 1440 * days + 60 * hours + minutes + seconds / 60
    return -length if span["minus"] else length, DURATION, ""
