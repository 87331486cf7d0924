"""Reads the lines of a typed-in model. docs/by-hand.md describes the forms."""

import math
import re
from collections.abc import Iterator

from lrweb.analysis.typed.listing import (
    LARGEST,
    SIGNED,
    Coefficient,
    Declaration,
    Listing,
    TypedLine,
    read_number,
)
from lrweb.analysis.typed.terms import NUMBER, assignment, outline, summands, unquoted
from lrweb.notices import Message, Refusal

MOST_LINES, LONGEST_LINE, MOST_LETTERS = 1000, 2000, 100_000

_REFERENCE = r"(?:[01](?:\.0+)? ?)?\(?(?:ref|reference|referent|base|baseline)\.?\)?"
_VALUE = rf"(?:(?P<reference>{_REFERENCE})|(?P<value>{SIGNED})(?P<percent> ?%)?)"
_INTERVAL = rf"\**(?: *[(\[](?:95% ?CI:? *)?{SIGNED}(?: *(?:to|[-,;]) *{SIGNED})?[)\]])?\**"
_CELL = re.compile(_VALUE + _INTERVAL, re.I)
_ROW = re.compile(rf"(?P<term>.*?[^\s,;:])[\s,;:]+{_VALUE}{_INTERVAL}", re.I)
_KEYWORD = re.compile(r"(outcome)\s*:\s*(.*)|(let|range|blank) ([^\t]*[:=].*)", re.I)
_SCORE = re.compile(r"(score|logit\b.*|log.?odds|lp|linear predictor)", re.I)
_EVENT = re.compile(r"P\((.*)\) *= *1 */ *\(1 *\+ *exp\(- *\w+\)\)")
_HEADINGS = {
    False: re.compile(r"(coef\w*|estimates?|betas?|β|b|log.?odds|log.?or)\b.*", re.I),
    True: re.compile(r"(adjusted |a)?(odds.ratios?|or\b|exp\((b|coef)\)).*", re.I),
}
"""By whether they head odds ratios."""
_INTERCEPT = re.compile(r"\(?(intercept|constant|const|_cons)\)?", re.I)
_BASELINE = re.compile(r"(?:baseline|intercept) \(?(log.?odds|odds|risk|probability)\)?", re.I)
_PER = re.compile(rf"\bper {NUMBER}|\bper (sd|decade|doubling)\b", re.I)
_ANOTHER_NUMBER = re.compile(r"(?<=[\w)])(?<!\bto)(?<!\bunder)[\s,;]+[-+]?\d*\.\d")
_THOUSANDS = re.compile(r"(^| to | or |-)[1-9]\d{0,2},\d{3}($| to | or |-)")
_DASHES = str.maketrans("−–\u00a0", "-- ")


def read_listing(text: str, odds_ratios: bool) -> Listing:
    rows = text.removeprefix("\ufeff").splitlines()
    longest = max(map(len, rows), default=0)
    if len(rows) > MOST_LINES or longest > LONGEST_LINE or len(text) > MOST_LETTERS:
        limits = {"lines": MOST_LINES, "letters": LONGEST_LINE, "total": MOST_LETTERS}
        raise Refusal(Message("typed.too_long", **limits))
    numbered = (
        TypedLine(at, row.translate(_DASHES).rstrip()) for at, row in enumerate(rows, start=1)
    )
    reader = _ListingReader(odds_ratios)
    groups = list(_continued([x for x in numbered if x.text.strip()[:1] not in ("", "#")]))
    has_equation = any(map(_is_equation, groups))
    for group in groups:
        reader.take(group, has_equation)
    return reader.listing


def _continued(lines: list[TypedLine]) -> Iterator[list[TypedLine]]:
    """A sum goes on in the next line if a sign stands at the break."""
    group: list[TypedLine] = []
    for line in lines:
        in_sum = group and assignment(group[0].text)
        if in_sum and group[-1].text[-1] in "+-" and "\t" not in group[-1].text:
            before = group.pop()
            group += [
                before._replace(text=before.text[:-1]),
                line._replace(text=before.text[-1] + line.text),
            ]
        elif in_sum and line.text.strip()[0] in "+-":
            group.append(line)
        else:
            yield from [group] * bool(group)
            group = [line]
    yield from [group] * bool(group)


def _is_equation(group: list[TypedLine]) -> bool:
    """A category may be called `score` too, but its lines have no products."""
    name, rest = assignment(group[0].text) or ("", "")
    sure = len(group) > 1 or name.lower() != "score" or re.search(r"\d\s*[*×·]\s*[^\s*]", rest)
    return bool(_SCORE.fullmatch(name) and sure)


class _ListingReader:
    def __init__(self, odds_ratios: bool) -> None:
        self.listing, self._odds_ratios = Listing(), odds_ratios
        self._column: int | None = None  # of the values, where a heading tells
        self._other_scale = Message(
            "typed.not_odds_ratios" if odds_ratios else "typed.not_coefficients"
        )
        self._last = ""  # the latest first cell

    def take(self, group: list[TypedLine], has_equation: bool) -> None:
        line, text = group[0], " ".join(each.text.strip() for each in group)
        if found := _KEYWORD.fullmatch(text):
            self._statement(line, (found[1] or found[3]).lower(), found[2] or found[4] or "")
        elif found := _EVENT.fullmatch(text):
            self._statement(line, "outcome", found[1])
        elif _is_equation(group):
            self._equation(group)
        elif has_equation and assignment(text) and not re.search(rf"\s{_REFERENCE}$", text, re.I):
            self._statement(line, "let", text)
        elif len(group) > 1:
            raise group[1].refusal(Message("typed.no_term"))
        elif not self._heading(line):
            self._row(line)

    def _statement(self, line: TypedLine, keyword: str, text: str) -> None:
        colon = outline(text).find(":") if keyword in ("range", "blank") else -1
        sides = (text[:colon], text[colon + 1 :]) if colon > 0 else assignment(text)
        if not sides or not all(each.strip() for each in sides):
            raise line.refusal(Message(f"typed.usage_{keyword}"))
        name, rest = unquoted(sides[0]), sides[1].strip()
        statement = Declaration(line, name, rest if keyword == "let" else unquoted(rest))
        if keyword in ("range", "blank") and _THOUSANDS.search(rest):
            raise line.refusal(Message("typed.comma"))
        listing = self.listing
        if keyword != "outcome":
            kinds = {"let": listing.definitions, "range": listing.ranges, "blank": listing.blanks}
            kinds[keyword].append(statement)
        elif listing.outcome:
            raise line.refusal(Message("typed.twice", line=listing.outcome.line.number))
        else:
            listing.outcome = statement

    def _equation(self, group: list[TypedLine]) -> None:
        if self._odds_ratios:
            raise group[0].refusal(self._other_scale)
        _, first = assignment(group[0].text) or ("", "")
        for line, text in zip(group, [first, *(each.text for each in group[1:])], strict=True):
            for value, term in summands(text) if text.strip() else ():
                self._add(line, term, value)

    def _heading(self, line: TypedLine) -> bool:
        cells = _cells(line.text)
        words = cells if len(cells) > 1 else [line.text.strip(), *re.split(r"[\s,;]+", line.text)]
        if any(map(_CELL.fullmatch, words)):
            return False
        own, other = (
            [at for at, word in enumerate(words) if _HEADINGS[scale].fullmatch(word)]
            for scale in (self._odds_ratios, not self._odds_ratios)
        )
        if other and not own:
            raise line.refusal(self._other_scale)
        if own and len(cells) > 1 and "\t" in line.text:
            self._column = own[0] or None
        elif own and (min(other, default=own[0]) < own[0] or own[0] > 1 + (len(cells) == 1)):
            raise line.refusal(Message("typed.which_column"))
        return bool(own) and not self.listing.coefficients

    def _row(self, line: TypedLine) -> None:
        cells = _cells(line.text)
        numeric = (at for at, cell in enumerate(cells) if at and _CELL.fullmatch(cell))
        at = self._column or next(numeric, 0)
        term, found = self._from_cells(line, cells, at) if at else _from_words(line)
        if not term or re.fullmatch(SIGNED, term):
            raise line.refusal(Message("typed.no_term"))
        if term[-1] in "=*/^×":
            raise line.refusal(Message("typed.no_number"))
        self._valued(line, term, found)

    def _from_cells(self, line: TypedLine, cells: list[str], at: int) -> tuple[str, re.Match[str]]:
        """A level may have a cell of its own, and then its column's name need not be repeated."""
        if not (found := _CELL.fullmatch("".join(cells[at : at + 1]))):
            raise line.refusal(Message("typed.no_number"))
        between = [each for each in cells[1:at] if each]
        if self._column:
            # Those under other headings, such as counts.
            between = [each for each in between if not _CELL.fullmatch(each)]
        elif cells[at].isdecimal() and any(map(_CELL.fullmatch, cells[at + 1 :])):
            raise line.refusal(Message("typed.which_number"))
        if len(between) > 1:
            raise line.refusal(Message("typed.which_column"))
        self._last = cells[0] or (self._last if between else "")
        return self._last and " = ".join([self._last, *between]), found

    def _valued(self, line: TypedLine, term: str, found: re.Match[str]) -> None:
        if found["reference"]:
            if found["reference"][0] == ("0" if self._odds_ratios else "1"):
                raise line.refusal(self._other_scale)
            self._add(line, term, 0.0)
            return
        value = read_number(line, found["value"]) / (100 if found["percent"] else 1)
        baseline = _BASELINE.fullmatch(term)
        scale = baseline[1].lower() if baseline else "odds" if self._odds_ratios else "log"
        if _INTERCEPT.fullmatch(term) and self._odds_ratios:
            # Papers give it on either scale, and only a negative one tells which.
            if value >= 0:
                raise line.refusal(Message("typed.intercept_scale", value=found["value"]))
            scale = "log"
        if scale in ("risk", "probability"):
            if not 0 < value < 1:
                raise line.refusal(Message("typed.bad_risk"))
            value = math.log(value / (1 - value))
        elif found["percent"]:
            raise line.refusal(Message("typed.not_a_number", text=found["value"] + "%"))
        elif scale == "odds":
            if value <= 0:
                raise line.refusal(Message("typed.bad_odds"))
            value = math.log(value)
        self._add(line, "" if baseline or _INTERCEPT.fullmatch(term) else term, value)

    def _add(self, line: TypedLine, term: str, value: float) -> None:
        listing = self.listing
        if not abs(value) < LARGEST:
            raise line.refusal(Message("typed.not_a_number", text=f"{value:g}"))
        if _PER.search(outline(term) if term[:1] == "`" else term):
            raise line.refusal(Message("typed.per"))
        if term:
            listing.coefficients.append(Coefficient(line, term, value))
        elif listing.intercept:
            raise line.refusal(Message("typed.twice", line=listing.intercept.line.number))
        else:
            listing.intercept = Coefficient(line, term, value)


def _from_words(line: TypedLine) -> tuple[str, re.Match[str]]:
    if not (found := _ROW.fullmatch(line.text.strip())):
        bare = _CELL.fullmatch(line.text.strip())
        raise line.refusal(Message("typed.no_term" if bare else "typed.no_number"))
    term = found["term"]
    if _ANOTHER_NUMBER.search(outline(term)):
        raise line.refusal(Message("typed.which_number"))
    # "age = 0.04" gives a coefficient, but "stage = 2" is a level that lacks one.
    has_decimals = re.search(r"[.,]", found["value"] or "")
    return term.removesuffix("=").strip() if has_decimals else term, found


def _cells(text: str) -> list[str]:
    """A spreadsheet parts them with tabs, and a program's output with runs of spaces."""
    return [each.strip() for each in re.split(r"\t" if "\t" in text else r" {2,}", text.strip(" "))]
