"""A term as a paper writes it, turned into an expression; and a sum, into its terms."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lrweb.data.prepare.checking import FUNCTIONS
from lrweb.expressions import write_name, write_value

NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_QUOTED = re.compile(r'"[^"]*"|`[^`]*`|“[^”]*”|(?<!\w)\'[^\']*\'')
_ASSIGNS = re.compile(r"(?<![<>=!])=(?![=<>])")
_OPERATES = re.compile(r"[*/^<>=+×÷≤≥≠`\"]|\s-|-[\s\d]|\w\(|^[-(]|\s(in|and|or)\s*\(")
_UNIT = re.compile(r"(?P<name>.*\w) +[(\[][^()]*[)\]]")
_FACTOR_FIRST = re.compile(rf"({NUMBER})\s*(?:[*×·](?!\*)\s*|(?=[^\W\d]|[(`]))(.+)")
_FACTOR_LAST = re.compile(rf"(.+?)\s*(?<!\*)[*×·]\s*({NUMBER})")


def to_number(text: str) -> float:
    return float(text.replace(",", "."))


def outline(text: str) -> str:
    """With all that stands in quotes or brackets blotted out, so that only its own signs show."""
    depth, letters = 0, []
    for letter in _QUOTED.sub(lambda found: "_" * len(found[0]), text):
        depth -= letter in ")]"
        letters.append("_" if depth > 0 else letter)
        depth += letter in "(["
    return "".join(letters)


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace(2 * text[0], text[0]) if _is_quoted(text) else text


def assignment(text: str) -> tuple[str, str] | None:
    """The two sides of a lone =."""
    found = _ASSIGNS.search(outline(text))
    return (text[: found.start()].strip(), text[found.end() :].strip()) if found else None


def as_expression(term: str) -> str:
    """`sex = male` is a test, `a:b` a product, and plain words are a column's name."""
    marks = outline(term)
    signs = r":|(?<!\*)[*×](?!\*)" if _ASSIGNS.search(marks) else ":"
    cuts = [-1, *(each.start() for each in re.finditer(signs, marks)), len(term)]
    factors = [_factor(term[a + 1 : b].strip()) for a, b in pairwise(cuts)]
    return factors[0] if len(factors) == 1 else " * ".join(f"({each})" for each in factors)


def summands(text: str) -> Iterator[tuple[float, str]]:
    """Each coefficient of a sum, with its term. A constant has none."""
    marks = outline(text)
    signs = [x.start() for x in re.finditer(r"[-+]", marks) if _adds(marks[: x.start()])]
    for start, end in zip([0, *signs], [*signs, len(text)], strict=True):
        whole = text[start:end].strip()
        part = whole.lstrip("-+ \t")
        lead = whole.removesuffix(part)
        sign, inner = (-1) ** lead.count("-"), part[1:-1].strip()
        if re.fullmatch(r"[(\[]_+[)\]]", outline(part)) and re.match(
            rf"-?{NUMBER}\s*([*×·]|$)", inner
        ):
            yield from ((sign * value, term) for value, term in summands(inner))
        elif re.fullmatch(NUMBER, part):
            yield sign * to_number(part), ""
        elif found := _FACTOR_FIRST.fullmatch(part):
            yield sign * to_number(found[1]), found[2]
        elif found := _FACTOR_LAST.fullmatch(part):
            yield sign * to_number(found[2]), found[1]
        else:
            yield sign, part or lead


def _adds(before: str) -> bool:
    """Whether a sign after this joins two terms, and is not that of a number or an exponent."""
    return not re.search(r"(^|[-+*/^×·<>=])\s*$|(?<![\w.])[\d.]+[eE]$", before[-40:])


def _is_quoted(text: str) -> bool:
    return (
        len(text) > 1
        and text[0] + text[-1] in ('""', "''", "``", "“”")
        and not outline(text).strip("_")
    )


def _factor(text: str) -> str:
    if (sides := assignment(text)) and all(sides) and _is_name(sides[0]):
        return f"{write_name(unquoted(sides[0]))} == {write_value(unquoted(sides[1]))}"
    return write_name(unquoted(text)) if text and _is_name(text) else text


def _is_name(text: str) -> bool:
    """Such as `Blood pressure` or `BMI (kg/m2)`."""
    if (found := _UNIT.fullmatch(text)) and found["name"].lower() not in FUNCTIONS:
        text = "(" if re.search(r"\s(in|and|or)$", found["name"]) else found["name"]
    return _is_quoted(text) or not _OPERATES.search(text)
