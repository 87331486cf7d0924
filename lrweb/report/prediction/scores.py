"""A score with its interval, as a row of a table."""

from lrweb.core.metrics.shares import Bounded
from lrweb.wording import Style, fixed, interval


def score_row(
    name: str, score: Bounded, digits: int = 3, style: Style = fixed
) -> tuple[str, str, str]:
    low, high = score.interval or (None, None)
    return name, style(score.value, digits), interval(low, high, digits, style)
