"""Tables and settings on which the libraries, left to themselves, miss the estimate."""

import numpy as np

from tests.data.tables import written


def separated():
    drawn = np.random.RandomState(2).normal(size=(400, 3)).round(4)
    rows = [[a, b, c, int(a > 0), "xyz"[1 + (b > 0) if a > 0 else 0]] for a, b, c in drawn]
    return written([["a", "b", "c", "y", "band"], *rows]).encode()


def followed_up(seed):
    """The days observed all but follow from the year of entry, and a few doses are huge."""
    random = np.random.RandomState(seed)
    year = random.randint(1962, 1978, 150)
    days = ((1978 - year) * 365 * random.uniform(0.9, 1, 150)).round()
    a, b, c = random.lognormal(0, 1.5, (150, 3)).round(2).T
    grade = np.where(days / (1978 - year) > 345, 0, 1 + random.randint(0, 2, 150))
    grade = np.where(random.rand(150) < 0.03, random.randint(0, 3, 150), grade)
    rows = zip(year, days, a, b, c, 1 * (a + b > 20), 1 * (a > 20), grade, strict=True)
    return written([["year", "days", "a", "b", "c", "rare", "high", "grade"], *rows]).encode()


_APART = "feature=a&feature=b"
_GRADE = "target=grade&multiclass=softmax&feature=year&feature=days&feature=a"
HARD = {
    "completely separated": (separated(), f"target=y&{_APART}"),
    "completely separated, with an offset": (separated(), f"target=y&offset=c&{_APART}"),
    "separated from the rest": (separated(), f"target=band&multiclass=ovr&method=firth&{_APART}"),
    "softmax on years": (followed_up(0), _GRADE),
    "firth with two peaks": (followed_up(3), f"{_GRADE}&column.year=year-1970"),
    "ridge on a rare outcome": (followed_up(1), "target=rare&lambda=0.002&omit=grade"),
}
