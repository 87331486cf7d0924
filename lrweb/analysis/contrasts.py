"""Odds ratios: what a change in one column does to the odds, whatever terms it stands in."""

import math
from dataclasses import dataclass

import numpy as np

from lrweb.analysis.estimates import Effect
from lrweb.analysis.result import Result
from lrweb.analysis.specification import by_column
from lrweb.core.arrays import Vector
from lrweb.core.weighted import quantiles, standard_deviation
from lrweb.data.features import Category, Features, Input, Number, Term
from lrweb.wording import short

_WIDE_SPREAD = 30
_NARROW_RANGE = 2


@dataclass(frozen=True)
class Contrast:
    """A change in `column` from `start` to `end`, which are numbers or level codes."""

    column: str
    kind: str
    """level, pair (a number with two values), step, doubling, or span (across a curve)."""
    label: str
    start: float
    end: float
    given: tuple[tuple[str, float], ...] = ()
    """The values at which the columns that it interacts with are held."""


def contrasts(result: Result, column: Input) -> list[Contrast]:
    """The changes worth reporting for one input: one for each level, or one for a number."""
    features = result.pipeline.features
    given = tuple(
        (name, other.fill if isinstance(other := features.by_name[name], Number) else 0)
        for name in features.partners(column.name)
    )
    if isinstance(column, Category):
        levels = enumerate(column.levels[1:], start=1)
        return [Contrast(column.name, "level", level, 0, code, given) for code, level in levels]
    return [Contrast(column.name, *_change(result, column), given)]


def odds_ratios(result: Result, contrast: Contrast) -> dict[str, Effect]:
    """By class: the positive one, or each against the baseline or the rest."""
    difference = _term_difference(result, contrast)
    return {name: each.exp() for name, each in result.estimates.combine(difference).items()}


def value_label(column: Input, value: float) -> str:
    return column.levels[int(value)] if isinstance(column, Category) else short(value, 6)


def held_at(result: Result, contrast: Contrast) -> str:
    """To follow a label: " (at Sex = male)", or nothing for a column with no interaction."""
    inputs = result.pipeline.features.by_name
    held = [f"{name} = {value_label(inputs[name], value)}" for name, value in contrast.given]
    return f" (at {', '.join(held)})" if held else ""


def step_of(result: Result, number: Number) -> tuple[float, str]:
    """The step that effects are given for, and its label. One unit, unless that says nothing."""
    sample = result.trained.sample
    spread = standard_deviation(sample.values[number.name], sample.weights)
    asked = by_column(result.study.table, result.study.settings.per).get(number.name)
    if asked == "sd":
        return spread, f"per standard deviation ({short(spread)})"
    if asked is not None:
        step = float(asked)
    elif spread > _WIDE_SPREAD or number.high - number.low < _NARROW_RANGE:
        step = 10.0 ** math.floor(math.log10(spread or 1))
    else:
        step = 1.0
    return step, f"per {short(step, 6)}"


def _change(result: Result, number: Number) -> tuple[str, str, float, float]:
    sample = result.trained.sample
    values = sample.values[number.name]
    start, end = number.low, number.high
    if number.has_two_values(values):
        return "pair", f"{short(end, 6)} against {short(start, 6)}", start, end
    if number.shape == "log":
        shifted = " (after adding 1)" if number.shift else ""
        return "doubling", f"per doubling{shifted}", number.fill, 2 * number.fill + number.shift
    if len(result.pipeline.features.effects[number.name,]) == 1:
        step, label = step_of(result, number)
        return "step", label, 0.0, step
    lower, upper = quantiles(values, sample.weights, [0.25, 0.75]).tolist()
    if lower < upper:
        start, end = lower, upper
    return "span", f"{short(end, 4)} against {short(start, 4)}", start, end


def _term_difference(result: Result, contrast: Contrast) -> Vector:
    """Only the column's own terms are worked out, since a model may have thousands of contrasts."""
    features = result.pipeline.features
    difference, own = np.zeros(len(features.terms)), features.effects[contrast.column,]
    if contrast.kind == "level" and not contrast.given:
        difference[own[int(contrast.end) - 1]] = 1.0
        return difference
    values = {name: np.full(2, float(value)) for name, value in contrast.given}
    values[contrast.column] = np.array([contrast.start, contrast.end], dtype=float)
    for columns, positions in features.effects.items():
        for at in positions if contrast.column in columns else ():
            before, after = _term_values(features, features.terms[at], values)
            difference[at] = after - before
    # The square of a 0/1 column is aliased with the column, which then carries its whole effect.
    repeats = np.intersect1d(own, result.trained.aliased)
    if contrast.kind != "level" and own[0] not in repeats:
        difference[repeats] = 0.0
    return difference


def _term_values(features: Features, term: Term, values: dict[str, Vector]) -> Vector:
    product = np.ones(2)
    for name, level in term.levels:
        product *= [value_label(features.by_name[name], code) == level for code in values[name]]
    for curve in term.curves:
        product *= curve(values[curve.column])
    return product
