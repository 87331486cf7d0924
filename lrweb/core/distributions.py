"""Tail areas of the normal and chi-square distributions."""

import math

Z_95 = 1.959963984540054
"""95% of a normal distribution lies within this many standard deviations of its mean."""


def normal_p_value(z: float) -> float:
    """Two-sided."""
    return math.erfc(abs(z) / math.sqrt(2))


def chi_square_p_value(statistic: float, degrees: int) -> float:
    """The upper tail. For whole degrees of freedom it is a finite sum."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    odd = degrees % 2
    powers = (count + odd / 2 for count in range(degrees // 2))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, odd * math.erfc(math.sqrt(half)) + math.fsum(terms))
