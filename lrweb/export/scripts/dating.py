"""How a script gets from a column's text to its days."""

import datetime
import math
import re

from lrweb.data.cells.days import EPOCH, SERIAL_OF_EPOCH, TIME
from lrweb.data.typed_columns import Column

# Short years come first, since R would also take 24 for the year of %Y.
_FORMATS = [
    *(sign.join(order) for sign in "-/." for order in (["%d", "%m", "%y"], ["%m", "%d", "%y"])),
    *("%d-%b-%y", "%d %b %y"),
    *(sign.join(["%Y", "%m", "%d"]) for sign in "-/."),
    *(sign.join(order) for sign in "-/." for order in (["%d", "%m", "%Y"], ["%m", "%d", "%Y"])),
    *("%d-%b-%Y", "%d %b %Y", "%d%b%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%Y%m%d"),
    "serial",
]
_PASSES_FOR_A_DATE = re.compile(r"\d|now|today|inf", re.IGNORECASE)
_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_YEARS_OF_PANDAS = range(1678, 2262)
_SAMPLE = 300


def date_arguments(column: Column) -> dict[str, object]:
    """`formats` cover most cells, once any `time` is cut off. The other `cells` are listed."""
    texts, days = column.spellings.texts(), column.by_spelling(column.days).tolist()
    time = f"(?i){TIME}" if any(":" in text for text in texts) else ""
    dates = [re.sub(time, "", text) for text in texts] if time else texts
    found = dict(zip(dates, days, strict=True))
    if not all(_agree(found[date], day) for date, day in zip(dates, days, strict=True)):
        time, found = "", dict(zip(texts, days, strict=True))
    sample = list(found.items())[:: len(found) // _SAMPLE + 1]
    formats: list[str] = []
    while sample:
        right = {x: [each for each in sample if _parsed(each[0], [x]) == each[1]] for x in _FORMATS}
        best = max(right, key=lambda each: len(right[each]))
        if not right[best]:
            break
        formats.append(best)
        sample = [each for each in sample if each not in right[best]]
    formats.sort(key=_FORMATS.index)
    cells = {text: day for text, day in found.items() if not _comes_out_right(text, day, formats)}
    arguments = {"formats": formats, "time": time, "cells": cells}
    return {name: each for name, each in arguments.items() if each}


def _agree(first: float, second: float) -> bool:
    return first == second or (math.isnan(first) and math.isnan(second))


def _comes_out_right(text: str, day: float, formats: list[str]) -> bool:
    return not _PASSES_FOR_A_DATE.search(text) if math.isnan(day) else _parsed(text, formats) == day


def _parsed(text: str, formats: list[str]) -> int | None:
    for each in formats if text.isascii() else []:
        if each == "serial":
            return int(text[:5]) - SERIAL_OF_EPOCH if _SERIAL.fullmatch(text) else None
        try:
            date = datetime.datetime.strptime(text, each).date()
        except ValueError:
            continue
        return (date - EPOCH).days if date.year in _YEARS_OF_PANDAS else None
    return None
