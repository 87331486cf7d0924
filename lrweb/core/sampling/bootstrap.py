"""Bootstrap resamples, each as a new weight for every row. No row is copied."""

from collections.abc import Iterator

import numpy as np

from lrweb.core.arrays import Indices, Vector
from lrweb.core.sampling.cases import Cases
from lrweb.core.weighted import fractional

_MOST_DRAWS = 200_000
"""Beyond this, each row's number of cases is drawn at once, in time that follows the rows."""
_MOST_BUNDLES = 50


def resampled_cases(sample_weight: Vector, seed: int) -> Iterator[Vector]:
    """As many cases as there are, drawn with replacement. A row of weight ten is ten cases.

    Fractional weights count nothing, so those rows are drawn whole.
    """
    if fractional(sample_weight).any():
        yield from resampled_units(sample_weight, np.arange(len(sample_weight)), seed)
    random, total = np.random.RandomState(seed), sample_weight.sum()
    if total <= max(_MOST_DRAWS, len(sample_weight)):
        rows = np.repeat(np.arange(len(sample_weight)), sample_weight.astype(np.intp))
        while True:
            drawn = rows[random.randint(len(rows), size=len(rows), dtype=np.int32)]
            yield np.bincount(drawn, minlength=len(sample_weight)).astype(float)
    while True:
        # Poisson counts differ from the multinomial only in a total that varies by a hair.
        yield _poisson(random, sample_weight)


def resampled_units(
    sample_weight: Vector, units: Indices, seed: int, strata: Indices | None = None
) -> Iterator[Vector]:
    """Whole units, drawn with replacement. `units` and `strata` have a code for each row.

    With strata it is Rao and Wu's bootstrap: one unit fewer than each stratum has, scaled up to
    its size. Drawing them all would halve the variance where strata have two units.
    """
    random = np.random.RandomState(seed)
    _, first, unit = np.unique(units, return_index=True, return_inverse=True)
    stratum = np.zeros(len(first), np.intp) if strata is None else strata[first]
    _, stratum, sizes = np.unique(stratum, return_inverse=True, return_counts=True)
    draws = sizes if strata is None else np.maximum(sizes - 1, 1)
    in_order, scale = np.argsort(stratum, kind="stable"), (sizes / draws)[stratum]
    starts, spans = np.repeat(np.cumsum(sizes) - sizes, draws), np.repeat(sizes, draws)
    while True:
        drawn = in_order[starts + (random.random_sample(len(spans)) * spans).astype(np.intp)]
        yield sample_weight * (np.bincount(drawn, minlength=len(first)) * scale)[unit]


def copies_by_case(drawn: Cases, sample_weight: Vector, seed: int) -> Cases:
    """A resample's rows, as an entry for each case that was drawn, weighted by how often.

    Given a row's total, each draw is as likely to be any of its cases. Those of a heavy row go in
    bundles. `sample_weight` is from before the resampling.
    """
    if fractional(sample_weight).any():
        return drawn
    random, parts = np.random.RandomState(seed), []
    left = np.minimum(sample_weight[drawn.rows], _MOST_BUNDLES)
    while len(drawn.rows):
        # A count too large for the browser's 32-bit integers is as good as its mean.
        counts, large = drawn.sample_weight, drawn.sample_weight > 1e9
        random_share = random.binomial(np.where(large, 0, counts).astype(np.intp), 1 / left)
        taken = np.where(large, np.round(counts / left), 1.0 * random_share)
        parts.append(Cases(drawn.rows, taken).take(taken > 0))
        drawn, left = Cases(drawn.rows, counts - taken).take(left > 1), left[left > 1] - 1
    cases = Cases.joined(parts)
    return cases.take(np.argsort(cases.rows, kind="stable"))


def _poisson(random: np.random.RandomState, means: Vector) -> Vector:
    """A large count is as good as normal, and would overflow the browser's 32-bit integers."""
    large = means > 1e6
    counts = random.poisson(np.where(large, 0.0, means)).astype(float)
    counts[large] = np.round(random.normal(means[large], np.sqrt(means[large])))
    return counts
