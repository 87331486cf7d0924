"""Whether a column holds dates or times of day, in any of their disguises."""

import re

import numpy as np

from lrweb.core.arrays import Mask, Vector
from lrweb.data.cells.labels import BLANK_WORDS, fold, name_words

_DATE_NAME = re.compile(r"\b(?:date|datum|fecha|dob)\b|日期")
_EVENT_NAME = re.compile(
    r"\b(?:on|at|dt|day|visit|start|end|admission|discharge|admitted|created)$"
)
_RECENT_DAYS = (36_526, 49_310)
"""The years 2000 to 2034, as a spreadsheet counts days."""
_DURATION_NAME = re.compile(
    r"duration|elapsed|length|dauer|durée|duraci|时长|\b(?:finish|laps?|pace|split|chip|net|gun"
    r"|wait\w*|spent|taken|run\w*|race|marathon|sleep|talk|hold|handle|total|hours|minutes)\b"
)
_RATIO_NAME = re.compile(r"\b(?:ratio|odds|score|dilution|tit(?:er|re)|verse|verhältnis)$|比例?$")
_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    r"|mär|mai|okt|dez|fév|avr|juin|juil|août|déc|ene|abr|ago|dic)[^\W\d]{0,7}\.?"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[-+]\d\d:?(?:\d\d)?)?"
_ORDINAL = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:19|20)\d\d"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d{4}年\d\d?月(?:\d\d?日)?"
    rf"|{_ORDINAL}[-/ ]?(?:of |de )?{_MONTH}(?:,?[-/ ]?(?:de )?(?:\d{{4}}|\d\d))?"
    rf"|{_MONTH}[- ]{_ORDINAL},?[- ]\d{{4}}|\d{{4}}[- ]{_MONTH}[- ]\d\d?"
    rf"|{_MONTH}(?:[- ]{_YEAR}|-\d\d)|{_YEAR}[-/](?:0[1-9]|1[0-2])|\d\d?/{_YEAR}"
)
_DATE = re.compile(
    rf"(?:[a-z]{{3,9}},? )??(?:{_DAY})(?:(?:t|:|,? (?:at )?){_TIME})?|{_TIME}", re.IGNORECASE
)
_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-4]):[0-5]\d(?::[0-5]\d)?")
_CLOCK_WORDS = re.compile(r"\d ?(?:[ap]m|z|utc)$", re.IGNORECASE)
_TITRE = re.compile(r"[<>≤≥]?1:(?:\d+0|[248]|16|32|64|128|256|512|1024)")
_EARLY_HOURS = 7
DAY_ROWS = 20
_ENOUGH_DATES = {8: 4, 6: 8}
"""By digits, how many different values must all be valid for that to be no accident."""


def are_dates(name: str, sample: list[str]) -> bool:
    filled = [text for text in sample if fold(text) not in BLANK_WORDS]
    misses = (text for text in filled if len(text) > 60 or not _DATE.fullmatch(text))
    if not filled or are_ratios(name, filled):
        return False
    return all(count < 0.2 * len(filled) for count, _ in enumerate(misses, 1))


def are_ratios(name: str, sample: list[str]) -> bool:
    """Dilutions such as 1:20 and 1:40, or odds of 3:45, which are neither times nor durations."""
    ratios = [text for text in sample if ":" in text]
    named = ratios and _RATIO_NAME.search(name_words(name))
    return bool(named or (ratios and all(map(_TITRE.fullmatch, ratios))))


def are_times_of_day(name: str, sample: list[str]) -> bool:
    """Whether cells such as 9:30 say when, and not for how long."""
    if any(_CLOCK_WORDS.search(text) for text in sample if ":" in text):
        return True
    times = [_TIME_OF_DAY.fullmatch(text) for text in sample if ":" in text]
    if not times or not all(times) or _DURATION_NAME.search(name_words(name)):
        return False
    return max(int(time[1]) for time in times if time) >= _EARLY_HOURS


def are_day_numbers(name: str, values: Vector, share: float = 0.95) -> bool:
    """Dates that lost their format: a spreadsheet's count of days since 1900, or 20240131."""
    # Nearly every column is cleared by its first values.
    if np.count_nonzero(values[:DAY_ROWS] < 10_000) > 2:
        return False
    values = values[~np.isnan(values) & (values != 0) & (values != 99_999_999)]
    if not values.size:
        return False
    words = name_words(name)
    named = bool(_DATE_NAME.search(words))
    low, high = (10_000, 60_000) if named else _RECENT_DAYS
    if (named or _EVENT_NAME.search(words)) and low < values.min() <= values.max() < high:
        return True
    if (values != np.floor(values)).any():
        return False
    if values.min() > 1e13:
        values = values // 1e6
    head, middle, tail = values // 10_000, values // 100 % 100, values % 100
    first, second, year = values // 1e6, head % 100, values % 10_000
    orders = (
        (8, _is_date(head, middle, tail)),
        (8, _is_date(year, second, first) | _is_date(year, first, second)),
        (6, _is_date(values // 100, tail, np.ones_like(tail))),
    )
    return any(
        valid.mean() > share and (named or len(values) >= _ENOUGH_DATES[digits])
        for digits, valid in orders
    )


def _is_date(year: Vector, month: Vector, day: Vector) -> Mask:
    return (year >= 1900) & (year < 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
