"""A model as a sum of parts, each of which can be looked up by one input's value."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrweb.analysis.by_hand.owners import (
    Level,
    conditions,
    curves_of_a_column,
    levels_of,
    on_scales,
    usable_owners,
)
from lrweb.analysis.contributions import NEGLIGIBLE, Columns, predictor_parts
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.replay import replay
from lrweb.core.arrays import Mask, Matrix, Vector
from lrweb.core.work import finish
from lrweb.data.features.encoding import Encoded, typical_values
from lrweb.data.features.terms import Category
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Message, Refusal

_GRID = 2001


@dataclass(frozen=True, eq=False)
class Scale:
    """What an input adds to the log-odds, beyond the least that it can."""

    name: str
    values: Vector
    """A fine grid over a number's range, each value that it can have, or its levels' positions."""
    log_odds: Vector
    levels: tuple[Level, ...] = ()
    """For what has only these: a category, or a number with two values."""
    given: tuple[tuple[str, Level], ...] = ()
    """The scale is for cases with these levels of other inputs."""
    whole: bool = False
    """Whether the number takes only whole values."""
    of_blank: bool = False
    """The levels say whether the input is blank: first no, then yes."""


@dataclass(frozen=True, eq=False)
class Scales:
    model: SavedModel
    scales: tuple[Scale, ...]
    least: Vector
    """The linear predictors of a case that is at the foot of every scale."""

    @property
    def longest(self) -> float:
        return max(float(each.log_odds.max()) for each in self.scales)

    @property
    def most(self) -> float:
        """No case's sum is larger."""
        tops: dict[tuple[str, bool], float] = {}
        for each in self.scales:
            key = each.name, each.of_blank
            tops[key] = max(tops.get(key, 0.0), float(each.log_odds.max()))
        return sum(tops.values())

    def probabilities(self, sums: Vector) -> Matrix:
        """Sums x classes."""
        return self.model.pipeline.family.probabilities(self.least[:, None] + sums)

    def rows_on(self, scale: Scale, encoded: Encoded) -> tuple[Mask, Vector]:
        """The rows that a scale is for, and every row's value of its input."""
        values = encoded.values[scale.name]
        rows = np.ones(len(values), dtype=bool)
        for name, level in scale.given:
            other = self.model.pipeline.features.needed[name]
            code = other.levels.index(str(level)) if isinstance(other, Category) else level
            rows &= encoded.values[name] == code
        return rows, rows * encoded.blank.get(scale.name, False) if scale.of_blank else values


def scales_of(model: SavedModel) -> Scales:
    pipeline, inputs = model.pipeline, model.pipeline.features.needed
    owned = usable_owners(model)
    scales, least = list[Scale](), pipeline.coefficients[:, 0].copy()
    for name in inputs:
        groups = [list(_scales(model, name, owned[name]))] if name in owned else []
        if name in pipeline.blank_shifts:
            shift = np.array([0.0, pipeline.blank_shifts[name][0]])
            groups.append([Scale(name, np.arange(2.0), shift, (0.0, 1.0), of_blank=True)])
        for group in groups:
            least += (foot := min(each.log_odds.min() for each in group))
            for each in group:
                each.log_odds[:] -= foot
            scales += group
    if not np.isfinite(np.concatenate([least, *(each.log_odds for each in scales)])).all():
        raise Refusal(Message("scales.overflow"))
    if max((each.log_odds.max() for each in scales), default=0) <= NEGLIGIBLE:
        raise Refusal(Message("scales.no_effect"))
    return Scales(model, tuple(scales), least)


@np.errstate(over="ignore", invalid="ignore")
def _parts(model: SavedModel, effects: list[Columns], fixed: dict[str, Vector]) -> Vector:
    features = model.pipeline.features
    values = typical_values(features, len(next(iter(fixed.values())))) | fixed
    curves = curves_of_a_column(model)
    for name in (each for each in curves if curves[each] in fixed):
        table = table_from_columns({curves[name]: values[curves[name]]})
        values[name] = finish(replay(model, table, [name])).table[name].numbers
    parts = predictor_parts(features, model.pipeline.coefficients[0], values)
    return np.asarray(np.sum([parts[x] for x in parts if on_scales(x, curves) in effects], axis=0))


def _scales(model: SavedModel, name: str, effects: list[Columns]) -> Iterator[Scale]:
    values, others = _values(model, name), conditions(name, effects)
    whole = model.spacings.get(name) == 1 and float(values[0]).is_integer()
    choices = (zip(levels_of(model, x), _values(model, x), strict=True) for x in others)
    for mix in itertools.product(*choices):
        fixed = {x: np.full(len(values), code) for x, (_, code) in zip(others, mix, strict=True)}
        given = tuple(zip(others, (level for level, _ in mix), strict=True))
        log_odds = _parts(model, effects, fixed | {name: values})
        yield Scale(name, values, log_odds, levels_of(model, name), given, whole)


def _values(model: SavedModel, name: str) -> NDArray[Any]:
    each, levels = model.pipeline.features.needed[name], levels_of(model, name)
    if isinstance(each, Category):
        return np.arange(len(levels))
    if levels:
        return np.array(levels, dtype=float)
    if model.spacings.get(name) == 1 and each.high - each.low < _GRID:
        return np.arange(each.low, each.high + 1)
    grid = np.linspace(each.low, each.high, _GRID)
    if each.shape == "log":
        # Most of a logarithm's rise can lie within the first step of an even grid.
        ends = each.low + each.shift, each.high + each.shift
        grid = np.append(grid, (np.geomspace(*ends, _GRID) - each.shift)[1:-1])
    for knots in itertools.pairwise(each.knots):
        grid = np.append(grid, np.linspace(*knots, _GRID // 4))
    return np.unique(grid[(grid >= each.low) & (grid <= each.high)])
