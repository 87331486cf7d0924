"""Each row's main reasons in words, such as: Sex = female (odds × 14)."""

import math

import numpy as np

from lrweb.analysis.contributions import Reasons
from lrweb.data.features.terms import Category
from lrweb.translation import N_
from lrweb.wording import say, short

_REASON = N_("{values} (odds {factor})")


def odds_factor(shift: float) -> str:
    """A change in log-odds as what multiplies or divides the odds."""
    return f"{'×' if shift > 0 else '÷'} {short(math.exp(min(abs(shift), 700)))}"


def reason_columns(reasons: Reasons, part: slice) -> list[list[str]]:
    """For each place, a text for each of these rows."""
    which, shifts = reasons.which[part], reasons.shifts[part]
    texts = np.full(which.shape, "", dtype=object)
    # Translated once, since wording each row anew would take longer than all the rest.
    template, between = say(_REASON), say(" with ")
    for at in np.unique(which[which >= 0]):
        rows, places = np.nonzero(which == at)
        names = reasons.effects[at]
        values = zip(*(_values(reasons, name, part, rows) for name in names), strict=True)
        keys = list(zip(values, shifts[rows, places].tolist(), strict=True))
        # Rows share their values, and so their words.
        worded = {
            key: template.format(values=between.join(key[0]), factor=odds_factor(key[1]))
            for key in set(keys)
        }
        texts[rows, places] = [worded[key] for key in keys]
    columns: list[list[str]] = texts.T.tolist()
    return columns


def _values(reasons: Reasons, name: str, part: slice, rows: np.ndarray) -> list[str]:
    each, encoded = reasons.features.needed[name], reasons.encoded
    distinct, codes = np.unique(encoded.values[name][part][rows], return_inverse=True)
    shown = [
        each.levels[x] if isinstance(each, Category) else short(x, 4) for x in distinct.tolist()
    ]
    texts = [*(f"{name} = {value}" for value in shown), say("{name} is blank", name=name)]
    if name in encoded.blank:
        codes[encoded.blank[name][part][rows]] = -1
    return [texts[code] for code in codes.tolist()]
