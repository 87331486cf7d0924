"""The natural order of a column's levels: amounts and bands, numbered labels, and graded words.

A scale gives a label its place, from a low end to a high end. Levels are in order only if one
scale places them all, and no two overlap.
"""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from lrweb.data.cells.labels import fold, word_set
from lrweb.data.cells.numbers import parse_amount
from lrweb.data.cells.units import MULTIPLES, conversion, unit_name

Place: TypeAlias = tuple[float, float]

MOST_ORDERED = 100
_LONGEST = 80

# Rungs from low to high, with commas between words of one rank, and without the spaces in a word.
# The middle one is in brackets: a modifier moves a word further from it, or nearer.
_LADDERS = (
    "disagree,不同意,不赞同,反对 [] agree,同意,赞同",
    "oppose,disapprove [] support,favor,favour,approve",
    "dissatisfied,unsatisfied,不满意,不满 [] satisfied,满意",
    "unhappy [] happy",
    "impossible unlikely,不可能 [possible] likely,可能 certain",
    "unimportant,不重要 [] important,重要 essential,critical",
    "difficult,hard [] easy",
    "negative [mixed] positive",
    "worse [same,nochange,unchanged,aboutthesame] better,improved",
    "terrible,awful poor,bad,差 belowaverage [fair,average,medium,ok,中,及格] aboveaverage "
    "good,好,良,良好 great excellent,优,优秀 outstanding",
    "never,从不 almostnever,hardlyever rarely,seldom,很少 [occasionally,偶尔] sometimes,有时 "
    "often,frequently,经常 usually,mostofthetime almostalways always,总是",
    "never [] yearly,annually quarterly monthly weekly daily",
    "none,no,无 lowest low,lower,lo,低 [medium,med,mid,middle,moderate,average,normal,"
    "intermediate,中,中等] high,higher,upper,hi,高 highest,critical",
    "[none,no,absent,normal,无,正常] minimal mild,minor,slight,light,轻,轻度 moderate,中,中度 "
    "severe,major,marked,heavy,重,重度 extreme,critical,极重度",
    "tiny small,小 [medium,中] large,big,大 huge",
    "[notatall] alittle,alittlebit,slightly somewhat moderately quiteabit,alot very,verymuch "
    "extremely",
    "[] first second third fourth fifth sixth seventh eighth ninth tenth",
)
_NEUTRAL = re.compile(r"neutral|undecided|neither.*|.+nor.+|一般|中立")
# From weak to strong. A word alone is as strong as the rung in brackets.
_MODIFIERS = (
    "slightly,alittle,有点 somewhat,fairly,tendto,比较,较 moderately,mostly,pretty [quite] "
    "very,strongly,highly,much,extra,很 extremely,completely,totally,非常,完全,极"
)
_NEGATIONS = "nottoo,notso,notvery,不太 [not] notatall"
_STEP = 0.1
_NO_ANSWER = word_set(
    "dontknow donotknow dk unknown notsure unsure noopinion noanswer noresponse refused declined "
    "prefernottosay prefernottoanswer na notapplicable notstated missing other others "
    "不知道 不清楚 不详 未知 不适用 其他 其它"
)

_NUMBER = r"(?:(?<![\w%])-)?[$€£¥]?(?:\d+(?:[.,]\d+)*|\.\d+|\binf\b)(?:k\b|万)?"
_BELOW = (
    r"<=?|≤|及?以下|\b(?:under|below|up to|(?:less|fewer|younger) than"
    r"|(?:or|and) (?:less|fewer|under|below|younger))\b"
)
_ABOVE = (
    r">=?|≥|\+|及?以上|\b(?:over|above|at least|plus|(?:more|greater|older) than"
    r"|(?:or|and) (?:more|over|above|older|up))\b"
)
_JOINERS = r"\b(?:to|and|between|from|st|nd|rd|th)\b|[-~至到,;_()\[\]]"
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_CODE = re.compile(r"\W*[^\W\d]\D*\d")
_STAGE = re.compile(r"(\D*?)(?:(\d\d?)|\b(i{1,3}|i[vx]|vi{0,3}))([abc]?)[期级]?")
_NUMBERED = re.compile(r"\(?(\d\d?)(?:(?:[-.):=_]|\s[-:=])[\s<>(]*[^\W\d_].*)?")


def natural_order(levels: Sequence[str]) -> tuple[str, ...] | None:
    """The levels from low to high, or None if they have no evident order."""
    if not 2 <= len(levels) <= MOST_ORDERED or max(map(len, levels)) > _LONGEST:
        return None
    for places in _scales([fold(level) for level in levels]):
        apart = all(below[1] <= above[0] for below, above in itertools.pairwise(sorted(places)))
        if apart and len(set(places)) == len(levels):
            return tuple(level for _, level in sorted(zip(places, levels, strict=True)))
    return None


def order_of_answers(levels: Sequence[str]) -> tuple[str, ...]:
    """The natural order, if any, of the levels other than "Don't know", "Other" and the like."""
    return natural_order([x for x in levels if _letters(fold(x)) not in _NO_ANSWER]) or ()


def _scales(labels: list[str]) -> Iterator[list[Place]]:
    """On each scale, the places of the labels, or of fewer than all."""
    yield _bands(labels)
    yield _stages(labels)
    yield _numbered(labels)
    yield from _graded(list(map(_letters, labels)))
    # What all of them say, such as the risk of "low risk" and "high risk", tells nothing.
    parts = [re.split(r"[\W_]+", label) for label in labels]
    if shared := set(parts[0]).intersection(*parts):
        yield from _graded(["".join(x for x in words if x not in shared) for words in parts])


def _graded(words: list[str]) -> Iterator[list[Place]]:
    for ladder in _RUNGS:
        ranks = list(itertools.takewhile(math.isfinite, (_rank(word, ladder) for word in words)))
        # Unless it has a mirror image, "slightly" may as well come before "neutral".
        if not (0 in ranks and _SLIGHTLY in ranks and -1 not in ranks and -_SLIGHTLY not in ranks):
            yield [(rank, rank) for rank in ranks]


def _bands(labels: list[str]) -> list[Place]:
    """Such as 5 mg, 18-24, 65+ and under $10k, in one unit or in units that convert."""
    places, common = [], ""
    for label in labels:
        label = "0" if label in ("none", "never") else label
        # In (100,200] the comma parts two numbers, and in 5-10k the k is for both.
        label = re.sub(r"^([(\[][^,]*),", r"\1 ; ", label)
        label = re.sub(r"(?<!\d)([1-9]\d{0,2})(?=-\d+([k万]))", r"\1\2", label)
        ends = [_value(text) for text in re.findall(_NUMBER, label)]
        rest = re.sub(f"{_BELOW}|{_ABOVE}|{_JOINERS}", " ", re.sub(_NUMBER, " ", label))
        unit = " ".join(dict.fromkeys(map(unit_name, rest.split())))
        common = common or unit
        factor = conversion(unit or common, common)
        if len(ends) == 1 and re.search(_BELOW, label):
            ends = [-math.inf, *ends]
        elif len(ends) == 1 and re.search(_ABOVE, label):
            ends = [*ends, math.inf]
        if not (factor and len(ends) in (1, 2) and ends[0] <= ends[-1]):
            return []
        places.append((ends[0] * factor, ends[-1] * factor))
    # Letters before a lone figure make a code, such as z95603, and no amount.
    is_code = any(map(_CODE.match, labels)) and all(low == high for low, high in places)
    return [] if is_code else places


def _value(text: str) -> float:
    if text.endswith("inf"):
        return -math.inf if text.startswith("-") else math.inf
    amount = parse_amount(text)
    return amount[0] * MULTIPLES.get(amount[1], 1) if amount else math.nan


def _stages(labels: list[str]) -> list[Place]:
    """One word with a figure, which may be Roman or have a letter: Stage II, Stage IIIb."""
    found = [match.groups() for match in map(_STAGE.fullmatch, labels) if match]
    ranks = [
        (int(figure) if figure else _ROMAN.index(roman)) + _STEP * ("", *"abc").index(letter)
        for _, figure, roman, letter in found
    ]
    return [(x, x) for x in ranks] if len({word.strip() for word, *_ in found}) == 1 else []


def _numbered(labels: list[str]) -> list[Place]:
    """Any words after a count, as in 1 - Poor. The figures of 5-FU and 6-MP count nothing."""
    ranks = [int(match[1]) for match in map(_NUMBERED.fullmatch, labels) if match]
    return [(x, x) for x in ranks if x <= 2 * len(labels)]


def _rank(word: str, ladder: dict[str, int]) -> float:
    """NaN for a word that is not on the ladder."""
    if word in ladder:
        return ladder[word]
    for sign, modifiers in _SIDES:
        for modifier in filter(word.__contains__, modifiers):
            rung = ladder.get(word.removeprefix(modifier).removesuffix(modifier), 0)
            if rung > 0 or (rung < 0 < sign):
                return sign * (rung + math.copysign(_STEP, rung) * modifiers[modifier])
    return 0 if _NEUTRAL.fullmatch(word) and min(ladder.values()) < 0 else math.nan


def _letters(label: str) -> str:
    return re.sub(r"[\W_]", "", label)


def _rungs(ladder: str) -> dict[str, int]:
    """Each word's distance from the middle."""
    middle = ladder.partition("[")[0].count(" ")
    rungs = enumerate(ladder.split(), -middle)
    return {word: at for at, rung in rungs for word in rung.strip("[]").split(",") if word}


_RUNGS = list(map(_rungs, _LADDERS))
_SIDES = ((1, _rungs(_MODIFIERS)), (-1, _rungs(_NEGATIONS)))
_SLIGHTLY = 1 + _STEP * _SIDES[0][1]["slightly"]
