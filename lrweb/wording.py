"""Sentences, numbers and lists written for people. Exports keep full precision, elsewhere."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from string import Formatter
from typing import Any, TypeAlias

from lrweb.translation import N_, NC_, Template, translate
from lrweb.widths import width

Style: TypeAlias = Callable[[float | None, int], str]
"""Writes a value to so many digits or decimals."""

MISSING = "–"
MINUS = "−"
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_QUOTED = N_('"{name}"')
_AND, _OR = N_("{items} and {last}"), N_("{items} or {last}")
_AND_PHRASE = NC_("phrases and figures", "{items} and {last}")
"""Chinese has a word for "and" between nouns only."""
_HAN, _STOPS = "\u3400-\u9fff", "。？！："
_CHINESE = f"{_HAN}{_STOPS}，、；（）“”"
_HAS_CHINESE = re.compile(f"[{_CHINESE}]")
_SET_CLOSE = re.compile(f"[{_CHINESE}]{{2}}")
_SET_APART = re.compile(f"[{_HAN}][A-Za-z0-9{MINUS}]|[A-Za-z0-9%][{_HAN}]")


def number(value: float | None, digits: int = 3) -> str:
    """A value to `digits` significant digits: 0.500, −12.3, 48,213, 1.20×10⁻⁷."""
    if value is None or math.isnan(value):
        return MISSING
    sign = MINUS if value < 0 else ""
    if math.isinf(value):
        return sign + "∞"
    if value == 0:
        return "0"
    mantissa, power = f"{abs(value):.{digits - 1}e}".split("e")
    exponent = int(power)
    if not -4 <= exponent < 9:
        return f"{sign}{mantissa}×10{str(exponent).translate(_SUPERSCRIPT)}"
    return f"{sign}{abs(value):,.{max(0, digits - 1 - exponent)}f}"


def short(value: float | None, digits: int = 3) -> str:
    """As `number`, without trailing zeros; for settings, steps and values from a file."""
    mantissa, times, power = number(value, digits).partition("×")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + times + power


def fixed(value: float | None, decimals: int = 3) -> str:
    """A value to a set number of decimals, so that a column of scores lines up."""
    if value is None or not math.isfinite(value):
        return number(value)
    return f"{value:z,.{decimals}f}".replace("-", MINUS)


def percent(share: float | None, decimals: int = 0) -> str:
    """A share as a percentage that never rounds to a certainty: 38%, <1%, >99%."""
    if share is None or math.isnan(share):
        return MISSING
    smallest = 10.0**-decimals
    rounded = round(100 * share, decimals)
    if rounded == 0 and share > 0:
        return f"<{fixed(smallest, decimals)}%"
    if rounded == 100 and share < 1:
        return f">{fixed(100 - smallest, decimals)}%"
    return f"{fixed(rounded, decimals)}%"


def p_value(value: float | None) -> str:
    """A p-value as journals print it: 0.042, <0.001."""
    return "<0.001" if value is not None and value < 0.001 else fixed(value)


def p_equals(value: float) -> str:
    """A p-value within a sentence: p = 0.042, p < 0.001."""
    return "p < 0.001" if value < 0.001 else f"p = {fixed(value)}"


def interval(low: float | None, high: float | None, digits: int = 3, style: Style = number) -> str:
    """Two bounds joined by a word, since a dash reads as a minus sign: −0.120 to 0.480."""
    if low is None or math.isnan(low):
        return MISSING
    return say("{low} to {high}", low=style(low, digits), high=style(high, digits))


def with_interval(
    value: float | None, low: float | None, high: float | None, digits: int, style: Style = number
) -> str:
    """The value, then any bounds in brackets."""
    bounds = interval(low, high, digits, style)
    return style(value, digits) + ("" if bounds == MISSING else f" ({bounds})")


def ratio_digits(value: float | None, low: float | None, high: float | None) -> int:
    """Enough digits, from 3 to 6, to tell a ratio's bounds from the ratio and from 1."""
    pairs = [(bound, other) for bound in (low, high) for other in (value, 1) if bound and other]
    for digits in range(3, 6):
        if all(a == b or f"{a:.{digits}g}" != f"{b:.{digits}g}" for a, b in pairs):
            return digits
    return 6


def ratio_with_interval(value: float | None, low: float | None, high: float | None) -> str:
    """As journals print it: 2.85 (1.55 to 5.25), or 1.025 (1.005 to 1.047)."""
    return with_interval(value, low, high, ratio_digits(value, low, high))


def count(amount: float) -> str:
    """1,309, or 12.5 where cases are weighted."""
    return f"{amount:,.0f}" if float(amount).is_integer() else short(amount, 4)


def quoted(name: str) -> str:
    """A column's or a level's name, set apart from the sentence around it."""
    return translate(_QUOTED).format(name=name)


def listing(items: Iterable[object], conjunction: str = "and", limit: int = 6) -> str:
    """Items as a phrase: a, b and c. Past `limit`, the rest are counted."""
    words = list(map(str, items))
    both = _AND if len(words) > limit else _AND_PHRASE
    return _listed(words, _OR if conjunction == "or" else both, limit)


def names(items: Iterable[str], conjunction: str = "and", limit: int = 6) -> str:
    """Quoted names as a phrase: "Age", "Sex" and "Fare"."""
    return _listed(list(map(quoted, items)), _OR if conjunction == "or" else _AND, limit)


def _listed(words: list[str], ending: str, limit: int) -> str:
    if len(words) > limit:
        words = [*words[: limit - 1], say("{n:count} more", n=len(words) - limit + 1)]
    if len(words) < 2:
        return "".join(words)
    return say(ending, items=say(", ").join(words[:-1]), last=words[-1])


def paragraph(*sentences: object) -> str:
    """Whole sentences in a row. Empty ones and None are left out."""
    texts = [text for each in sentences if each and (text := str(each))]
    # A full-width stop has its space built in.
    spaced = (text if text[-1] in _STOPS else f"{text} " for text in texts[:-1])
    return "".join([*spaced, *texts[-1:]])


def shortened(text: str, length: int) -> str:
    """Text cut to the width of `length` letters, for where there is no room to wrap."""
    if len(text) <= length and width(text) <= length:
        return text
    kept = text[: length - 1]
    while width(kept) >= length:
        kept = kept[:-1]
    return kept + "…"


_STYLES: dict[str, Callable[..., str]] = {
    "count": count,
    "number": number,
    "short": short,
    "fixed": fixed,
    "percent": percent,
    "p": p_equals,
    "q": quoted,
    "list": lambda items, limit=6: listing(items, "and", limit),
    "list_or": lambda items, limit=6: listing(items, "or", limit),
    "names": lambda items, limit=6: names(items, "and", limit),
    "names_or": lambda items, limit=6: names(items, "or", limit),
}


class _Styles(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        name = format_spec.rstrip("0123456789")
        if name not in _STYLES:
            return format(value, format_spec)
        digits = format_spec.removeprefix(name)
        return _STYLES[name](value, *([int(digits)] if digits else []))


def say(template: Template, /, **values: Any) -> str:
    """A message in the visitor's language: `say("{name:q} goes down to {low:short}.", ...)`.

    A style may end in its digits or its limit, as `{share:percent1}` and `{columns:names3}` do.
    """
    text = translate(template, values.get("n", 1))
    if not values:
        return text
    if _HAS_CHINESE.search(text):
        return _in_chinese(text, values)
    return _Styles().vformat(text, (), values)


def _in_chinese(text: str, values: Mapping[str, Any]) -> str:
    """A space stands between Chinese and a Latin word or a number, but not within Chinese.

    A translator cannot know which of the two a place will hold.
    """
    said, gap, styles = "", "", _Styles()
    for literal, name, style, conversion in styles.parse(text):
        gap = literal
        if words := literal.strip(" "):
            before, _, gap = literal.partition(words)
            said = _joined(said, before, words)
        if name is not None:
            value = styles.convert_field(styles.get_field(name, (), values)[0], conversion)
            said, gap = _joined(said, gap, styles.format_field(value, style or "")), ""
    return said + gap


def _joined(before: str, gap: str, after: str) -> str:
    seam = before[-1:] + after[:1]
    if _SET_CLOSE.match(seam):
        return before + after
    return before + (" " if _SET_APART.match(seam) else gap) + after
