"""Which decimal mark a column uses: whether its 1,234 is about one or about a thousand."""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Iterable

from lrweb.data.cells.first_version import first_mark
from lrweb.data.cells.numbers import OTHER_MARK, Mark, by_each_mark, parse_amount
from lrweb.data.cells.spellings import Spellings
from lrweb.data.cells.units import is_money
from lrweb.data.columns.rules import Rules
from lrweb.notices import Message

_PLAIN_POINT = re.compile(r"^-?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,}))$", re.MULTILINE)
_GROUPS = re.compile(r"\.\d{3}\.")
_ENOUGH_VOTES = 25
_MOST_SEARCHED = 5_000
_ENOUGH_HUNDREDS = 3


def evident_mark(texts: Iterable[str]) -> Mark | None:
    """The decimal mark shown by most of the first cells that can be read in only one way."""
    cells = list(texts)
    return "point" if _is_plainly_point("\n".join(cells)) else _winner(_votes(cells))


def _votes(texts: Iterable[str]) -> Counter[Mark]:
    readings = (by_each_mark(text) for text in texts if "." in text or "," in text)
    proofs = (mark for marks in readings if len(marks) == 1 for mark in marks)
    return Counter(itertools.islice(proofs, _ENOUGH_VOTES))


def _winner(votes: Counter[Mark]) -> Mark | None:
    return None if not votes else "comma" if votes["comma"] > votes["point"] else "point"


def choose_mark(spellings: Spellings, sample: list[str], rules: Rules) -> Mark:
    """By the settings, the column's own cells, the model, the other columns, or else by asking."""
    if rules.mark:
        return rules.mark
    if rules.native:
        # Its points are ours, and prove nothing about the cells that were text.
        sample = [text for text in sample if "," in text]
    elif rules.stored and rules.stored.mark == "comma" and len(sample) < len(spellings):
        sample = spellings.sample(_MOST_SEARCHED)
    if rules.habits.mark != "comma" and _is_plainly_point("\n".join(sample)):
        return "point"
    votes = _votes(sample)
    if mark := _winner(votes):
        return _unless_disputed(mark, votes, sample, rules)
    if rules.stored and rules.stored.first_version:
        return first_mark(sample, rules.habits.mark, rules.habits.semicolons)
    if rules.stored:
        return rules.stored.mark
    cell = next(filter(_is_ambiguous, sample), None)
    if cell is None:
        return rules.habits.mark or "point"
    return _weigh(cell, spellings, sample, rules)


def _is_plainly_point(cells: str) -> bool:
    """The usual case, settled without parsing: a cell such as 0.5, and none against it."""
    return "," not in cells and bool(_PLAIN_POINT.search(cells)) and not _GROUPS.search(cells)


def _unless_disputed(mark: Mark, votes: Counter[Mark], sample: list[str], rules: Rules) -> Mark:
    """Both marks may be in use, or one cell, perhaps a slip, may contradict the other columns."""
    is_split = votes[OTHER_MARK[mark]] > votes.total() / 5
    if rules.stored:
        return rules.stored.mark if is_split and not rules.stored.first_version else mark
    is_lone = votes[mark] == 1 and rules.habits.mark == OTHER_MARK[mark]
    cell = next(filter(_is_ambiguous, sample), None) if is_split or is_lone else None
    if cell and (is_split or ("," in cell) == (mark == "point")):
        _say(cell, mark, False, rules)
    return mark


def _weigh(cell: str, spellings: Spellings, sample: list[str], rules: Rules) -> Mark:
    """The mark of a column in which every cell with one, such as `cell`, has two readings."""
    decimal: Mark = "comma" if "," in cell else "point"
    grouping, habit = OTHER_MARK[decimal], rules.habits.mark
    hundreds = _hundreds(sample, decimal)
    unit = (parse_amount(cell) or (0, "", ""))[1]
    unusual = rules.habits.semicolons or (is_money(unit) and unit not in "$£")
    if decimal == "point" and not hundreds and (habit == "point" or not (habit or unusual)):
        return "point"
    if not rules.native and (mark := evident_mark(spellings.sample(_MOST_SEARCHED))):
        return mark
    settled = habit
    if hundreds:
        expected = decimal == "comma" and not rules.habits.semicolons
        enough = hundreds >= _ENOUGH_HUNDREDS or expected or habit == grouping
        settled = grouping if enough and habit != decimal else None
    mark = settled or ("comma" if decimal == "comma" and rules.habits.semicolons else "point")
    _say(cell, mark, bool(settled), rules)
    return mark


def _say(cell: str, mark: Mark, settled: bool, rules: Rules) -> None:
    marks, numbers = (mark, OTHER_MARK[mark]), by_each_mark(cell)
    keep, switch = (rules.setting(Message("read.as", value=numbers[x]), "mark", x) for x in marks)
    value, other = (numbers[each] for each in marks)
    if settled:
        rules.note("ambiguous_number.settled", switch, cell=cell, value=value, other=other)
    else:
        rules.ask("ambiguous_number", keep, switch, cell=cell, value=value, other=other)


def _is_ambiguous(text: str) -> bool:
    return ("." in text or "," in text) and len(set(by_each_mark(text).values())) > 1


def _hundreds(sample: list[str], decimal: Mark) -> int:
    """How many whole numbers, such as 880 beside 1.620, would dwarf the rest if those had decimals.

    None count where they are in line with the rest, as ages are beside a mean of 29.699.
    """
    amounts = [(text, parse_amount(text, decimal)) for text in sample]
    sizes = [("." in text or "," in text, abs(each[0])) for text, each in amounts if each]
    marked = statistics.median(size for has_mark, size in sizes if has_mark)
    # 999 and its like stand for blanks.
    whole = [x for has_mark, x in sizes if not has_mark and 0 < x < 997 and x not in (99, 888)]
    if not whole or statistics.median(whole) < 10 * marked:
        return 0
    return sum(size >= 100 for size in whole)
