"""Which columns of digits are codes and not amounts, by their names or by cells such as 02134."""

import re
from collections.abc import Sequence

import numpy as np

from lrweb.core.arrays import Mask, Vector
from lrweb.data.cells.labels import name_words
from lrweb.data.columns.amounts import Amounts
from lrweb.data.columns.rules import FEW_VALUES, Rules
from lrweb.notices import Message

# Listed, since far more words end in "id" by chance: paid, lipid, thyroid, resid, snelheid.
_THING = (
    "account|acct|agent|animal|applicant|application|area|article|bank|batch|block|book|booking"
    "|branch|card|case|cent(er|re)|child|city|claim|class|client|clinic|cluster|community|company"
    "|contract|country|county|course|cust|customer|dept|device|district|doctor|emp|employee|event"
    "|facility|fam|family|farm|firm|game|group|hh|hosp|hospital|house|household|ind|individual"
    "|invoice|item|job|loan|match|member|mom|mother|movie|obs|order|pair|participant|passenger|pat"
    "|patient|person|phone|player|plot|policy|product|project|provider|pupil|record|region|resp"
    "|respondent|row|sample|sch|school|seq|serial|session|shop|site|state|station|store|stu|student"
    "|study|sub|subj|subject|teacher|team|ticket|town|transaction|trial|unit|user|village|worker"
)
_IDENTIFIER = re.compile(
    rf"(.* )?(id|u?uid|guid|({_THING})id|id(no|nr|num|number|code))( .*)?|.*(编号|序号).*"
    r"|row ?(names?|num|number)?|unnamed 0"
    r"|subject|subj|patient|participant|respondent|site|cent(er|re)|batch|firm|region|district"
)
_NUMBERED_THING = re.compile(rf"(.* )?({_THING}) ?(no|nr|number)")
_SCHEME = re.compile(
    r"(.* )?(zip|(zip|post|postal|pin|area)code|postal|plz|cep|(state|county)?fips|naics|sic|nace"
    rf"|isco|drg|mcc|({_THING})code|(?<!of )code)( \d)?|codigo .*|code postal|.*(邮编|代码|编码)"
)
_DIAGNOSIS = re.compile(r"(.* )?(icd( \d+)?( ?cm)?( code)?|(diagnosis|diag|dx) code)( \d)?")
_FRACTION = re.compile(r"\d[.,]\d*[1-9]")
_LETTERED = re.compile(r"(?![Ool]\d)[A-Za-z]{1,3}-?\d[\d.]*[A-Z]?")
_DIGITS = re.compile(r"'?\d{3,}(\.\d+)?")
EXACT_UP_TO = 2.0**53
_MOST_JUDGED = 200
_FEW_STRAYS = 4
_NEARLY_ALL = 0.8


def named_as_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name_words(name)))


def numbers_things(name: str) -> bool:
    """As "patient number" does, and "copy number" does not."""
    return bool(_NUMBERED_THING.fullmatch(name_words(name)))


def named_as_codes(name: str, spellings: Sequence[str]) -> bool:
    """Whether these different values stand for places, diagnoses or a few groups."""
    words = name_words(name)
    groups = len(spellings) <= FEW_VALUES and named_as_identifier(name)
    whole = (groups or _SCHEME.fullmatch(words)) and not any(map(_FRACTION.search, spellings))
    # Two values give one model either way.
    is_named = bool(whole or _DIAGNOSIS.fullmatch(words))
    return is_named and sum(any(map(str.isdigit, text)) for text in spellings) > 2


def are_codes(
    amounts: Amounts, values: Vector, strays: Mask, categorical: bool, rules: Rules
) -> bool:
    """`categorical` says that the column is known to be no amount."""
    spellings = amounts.spellings
    if np.fmax.reduce(values) >= EXACT_UP_TO:
        # As numbers, neighbouring identifiers of this length would be one.
        long = spellings.texts(np.flatnonzero(values >= EXACT_UP_TO)[:_MOST_JUDGED])
        if all(text.isdecimal() for text in long) and not all(t.endswith("000") for t in long):
            return True
    if categorical:
        known = values[~np.isnan(values)]
        # 1 and 1.0 are one answer, but 1.1 and 1.10 are two sections.
        collide = len(np.unique(known)) < len(known)
        return collide and bool((known % 1).any() or _padded(amounts, values).any())
    if strays.any():
        odd = np.flatnonzero(strays)[:_MOST_JUDGED]
        lettered = [bool(_LETTERED.fullmatch(text)) for text in spellings.texts(odd)]
        if spellings.counts[odd[lettered]].sum() > 1 or named_as_identifier(rules.name):
            return True
    return int(strays.sum()) < _FEW_STRAYS and _are_padded_codes(amounts, values, rules)


def may_be_padded(sample: Sequence[str]) -> bool:
    """Whether leading zeros anywhere in the column could make codes of these numbers."""
    return sum(map(bool, map(_DIGITS.fullmatch, sample))) > _NEARLY_ALL * len(sample)


def _padded(amounts: Amounts, values: Vector) -> Mask:
    """This reads every spelling, so it is asked last."""
    return amounts.spellings.has_leading_zero() & ~np.isnan(values)


def _are_padded_codes(amounts: Amounts, values: Vector, rules: Rules) -> bool:
    """Months such as 01 are numbers, and so is one 007 among numbers of any length."""
    spellings, known = amounts.spellings, np.flatnonzero(~np.isnan(values))
    # A cell with a sign clears the column before any text is made.
    if (values[judged := known[:: len(known) // _MOST_JUDGED + 1]] < 0).any():
        return False
    texts = spellings.texts(judged)
    if not texts or not all(map(_DIGITS.fullmatch, texts)):
        return False
    rows, padded = spellings.counts[known].sum(), _padded(amounts, values)
    if amounts.count(padded) < min(2, rows / 20):
        return False
    one_width = len(set(map(len, texts))) == 1
    if one_width and "." in texts[0]:
        return False
    as_numbers = rules.setting(Message("read.as_numbers"), "type", "number")
    low, high = values[known].min(), values[known].max()
    # Ages or pressures in a field of fixed width fill their range, and do not start from 1.
    crowded = len(known) > max(FEW_VALUES, (high - low) / 3)
    if one_width and crowded and low > 1 and len(known) < rows:
        as_codes = rules.setting(Message("read.as_categories"), "type", "category")
        rules.ask("padded_numbers", as_numbers, as_codes, cell=amounts.first(padded))
        # As codes they might be too many to use, and the question would never be put.
        return False
    if len(known) < rows:
        rules.note("codes.padded", as_numbers, cell=amounts.first(padded))
    return True
