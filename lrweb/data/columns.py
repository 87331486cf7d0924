"""What a column's cells mean: numbers, categories or dates, and which of them are blank."""

import math
import re
from dataclasses import dataclass, field, replace

import numpy as np

from lrweb.core.arrays import Indices, Mask, Vector
from lrweb.core.work import Progress, Work
from lrweb.data.grid import Grid
from lrweb.data.labels import BLANK_AMONG_NUMBERS, BLANK_WORDS, LabelIndex, fold
from lrweb.data.numbers import (
    Mark,
    common_unit,
    evident_mark,
    is_ambiguous,
    is_number,
    parse_limit,
    parse_number,
)
from lrweb.data.spellings import Spellings
from lrweb.data.table import Column, Kind, NumberColumn, TextColumn

_SAMPLE = 200
_SPELLINGS_PER_STEP = 20_000
_MOST_STRAYS = 0.1
_FEW_VALUES = 10
_FEW_WORDS = 3
_DATE_NAME = re.compile(r"(?:\b|_)(?:date|datum|fecha|dob)(?:\b|_)|日期", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+]\d\d:?(?:\d\d)?)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d{4}年\d\d?月\d\d?日"
    rf"|\d\d?[- ]?{_MONTH}[- ]?(?:\d{{4}}|\d\d)|(?:[a-z]+, )?{_MONTH} \d\d?,? \d{{4}}"
)
_DATE = re.compile(rf"(?:{_DAY})(?:(?:t|,? ){_TIME})?|{_TIME}", re.IGNORECASE)


@dataclass(frozen=True)
class Rules:
    """The reading settings as they bear on one column."""

    name: str
    named: bool
    type: Kind | None
    mark: Mark | None
    """The decimal mark, if it was set."""
    file_mark: Mark | None
    """The decimal mark that other columns show."""
    semicolons: bool
    """Files with semicolons come from countries with a decimal comma."""
    workbook: bool
    """A workbook's numbers were spelled by us, with a point, whatever its text cells use."""
    blank: list[str]
    not_blank: frozenset[str]
    match_case: bool
    at_limit: bool


@dataclass
class Findings:
    """What the visitor may need to be told about a column. Masks are by spelling."""

    spellings: Spellings
    unit: str
    mark: Mark = "point"
    ambiguous: str | None = None
    """A cell such as 1,234, if nothing in the column settles it."""
    percent: str | None = None
    strays: Mask | None = None
    limits: Mask | None = None
    blank_words: list[str] = field(default_factory=list)
    """Words read as blank that might be real answers."""


def read_column(
    grid: Grid, position: int, rules: Rules, progress: Progress
) -> Work[tuple[Column, Findings]]:
    spellings = Spellings.of(grid, position)
    yield progress
    sample = spellings.sample(_SAMPLE)
    findings = Findings(spellings, unit=common_unit(sample))
    bare = [text.removesuffix(findings.unit) for text in sample]
    findings.mark, findings.ambiguous = _choose_mark(bare, rules)
    # A few doses such as "5 mg" and "10 mg" are the arms of a trial.
    numeric = bare if len(spellings) > _FEW_VALUES else sample
    values = None
    if rules.type == "number" or any(map(is_number, numeric)):
        values = yield from _read_numbers(findings, rules, progress)
    name, named, mark, unit = rules.name, rules.named, findings.mark, findings.unit
    if values is None:
        blank = (yield from _find_blanks(findings, sample, rules, progress))[spellings.codes]
        # A text column keeps its spellings, but never parses them in bulk again.
        spellings = replace(spellings, words=[])
        kind: Kind = "date" if rules.type is None and _are_dates(sample) else "category"
        return TextColumn(
            name, named, kind, blank, mark, unit, spellings, rules.match_case
        ), findings
    findings.percent = next((text for text in sample if "%" in text and is_number(text)), None)
    numbers = values[spellings.codes]
    kind = rules.type or ("date" if _are_day_numbers(name, values) else "number")
    return NumberColumn(
        name, named, kind, np.isnan(numbers), mark, unit, numbers, grid, position
    ), findings


def _choose_mark(sample: list[str], rules: Rules) -> tuple[Mark, str | None]:
    """The decimal mark, and a cell that it was only a guess for."""
    if mark := rules.mark or (None if rules.workbook else evident_mark(sample)):
        return mark, None
    doubtful = next((s for s in sample if ("." in s or "," in s) and is_ambiguous(s)), None)
    likely: Mark = "comma" if rules.semicolons and "," in (doubtful or "") else "point"
    mark = rules.file_mark or likely
    is_ordinary = mark == "point" and "." in (doubtful or ".")
    return mark, None if is_ordinary and (rules.file_mark or not rules.semicolons) else doubtful


def _read_numbers(findings: Findings, rules: Rules, progress: Progress) -> Work[Vector | None]:
    """Each spelling's number, or None if the column is better seen as text."""
    spellings, mark = findings.spellings, findings.mark
    values, limits = np.empty(len(spellings)), np.full(len(spellings), np.nan)
    strays, words = np.zeros(len(spellings), bool), []
    blank_words = (BLANK_AMONG_NUMBERS - rules.not_blank) | set(map(fold, rules.blank))
    for start in range(0, len(spellings), _SPELLINGS_PER_STEP):
        part = slice(start, start + _SPELLINGS_PER_STEP)
        values[part] = spellings.plain_numbers(part, "point" if rules.workbook else mark)
        others = np.flatnonzero(np.isnan(values[part])) + start
        for index, text in zip(others.tolist(), spellings.texts(others), strict=True):
            if (folded := fold(text)) in blank_words:
                words += [text] if folded == "none" and text not in rules.blank else []
            elif math.isnan(number := parse_number(bare := text.removesuffix(findings.unit), mark)):
                limits[index] = parse_limit(bare, mark)
                strays[index] = math.isnan(limits[index])
            else:
                values[index] = number
        yield progress
    beyond = ~np.isnan(limits)
    if not _are_numbers(values, strays, beyond, spellings.counts, rules):
        return None
    if rules.at_limit:
        values[beyond], beyond[beyond] = limits[beyond], False
    values[np.isin(values, [parse_number(text, mark) for text in rules.blank])] = np.nan
    findings.strays, findings.limits, findings.blank_words = strays, beyond, words
    return values


def _are_numbers(values: Vector, strays: Mask, beyond: Mask, counts: Indices, rules: Rules) -> bool:
    odd = strays | beyond
    if rules.type == "number" or not odd.any():
        return True
    if rules.type == "category":
        return False
    known = ~np.isnan(values)
    if np.count_nonzero(known) > _FEW_VALUES:
        # Words such as "not measured" may be common, but they are few.
        if np.count_nonzero(strays) <= _FEW_WORDS:
            return True
    elif counts[odd].max() > 1 and not rules.at_limit:
        # Among 0, 1 and 2, a recurring "3+" or "many" is one more answer, not a slip.
        return False
    numbers = counts[known].sum()
    return bool(numbers >= 3 and counts[strays].sum() <= max(1, _MOST_STRAYS * numbers))


def _find_blanks(
    findings: Findings, sample: list[str], rules: Rules, progress: Progress
) -> Work[Mask]:
    """Which spellings of a text column are blank."""
    spellings, chosen = findings.spellings, LabelIndex(rules.blank)
    words = (BLANK_WORDS - rules.not_blank - _meaningful(sample)) | {""}
    blanks = np.zeros(len(spellings), bool)
    for start in range(0, len(spellings), _SPELLINGS_PER_STEP):
        part = slice(start, start + _SPELLINGS_PER_STEP)
        # Identifiers have digits, and a million of them need not be looked at one by one.
        skipped = spellings.has_digit(part) & (len(spellings) > _SAMPLE and not rules.blank)
        candidates = np.flatnonzero(~skipped) + start
        for index, text in zip(candidates.tolist(), spellings.texts(candidates), strict=True):
            if rules.blank and chosen.find(text) is not None:
                blanks[index] = True
            elif fold(text) in words:
                blanks[index] = True
                findings.blank_words += [text] if text else []
        yield progress
    if blanks.all():
        findings.blank_words = []
    return blanks


def _meaningful(sample: list[str]) -> set[str]:
    """Spellings of a blank that the column's other labels show to be labels."""
    others = [text for text in sample if fold(text) not in BLANK_WORDS]
    if "+" in others or "++" in others:
        return {"-", "--"}
    is_code = [len(text) == 2 and text.isalpha() and text.isupper() for text in others]
    # Namibia, or North America.
    return {"na"} if len(others) > 2 and all(is_code) else set()


def _are_dates(sample: list[str]) -> bool:
    filled = [text for text in sample if fold(text) not in BLANK_WORDS]
    return sum(bool(_DATE.fullmatch(text)) for text in filled) > 0.8 * len(filled)


def _are_day_numbers(name: str, values: Vector) -> bool:
    """Dates that lost their format: a spreadsheet's count of days since 1900, or 20240131."""
    if not _DATE_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) or np.isnan(values).all():
        return False
    low, high = np.nanmin(values), np.nanmax(values)
    return bool(10_000 < low <= high < 60_000 or 19_000_000 < low <= high < 21_000_000)
