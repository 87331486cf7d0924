"""A model's numbers, in as few digits as keep its probabilities."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.fitting.pipeline import Pipeline
from lrweb.core.arrays import Matrix
from lrweb.data.features.curves import Curve, SplineBasis
from lrweb.data.features.terms import Number

TOLERANCE = 1e-4
"""Of a probability. In no family does one move by more than half of what the predictors do."""
_FEWEST, _MOST = 4, 17
_WITHOUT_A_RANGE = 10
_GRID = 200


@dataclass(frozen=True, eq=False)
class Rounded:
    coefficients: Matrix
    curves: dict[Curve, Curve]
    """Each of the model's, with its knots and weights rounded."""
    blank_shifts: dict[str, list[float]]
    digits: int
    tolerance: float | None
    """How far a probability can be off within the inputs' ranges, if those are known."""


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def rounded(pipeline: Pipeline) -> Rounded:
    numbers = [each for each in pipeline.features.inputs if isinstance(each, Number)]
    if not all(each.has_range for each in numbers):
        return replace(_to_digits(pipeline, _WITHOUT_A_RANGE), tolerance=None)
    for digits in range(_FEWEST, _MOST):
        if _worst_error(pipeline, found := _to_digits(pipeline, digits)) <= TOLERANCE:
            return found
    return _to_digits(pipeline, _MOST)


def _to_digits(pipeline: Pipeline, digits: int) -> Rounded:
    def each_of(values: tuple[float, ...]) -> tuple[float, float, float]:
        first, second, third = (significant(value, digits + 2) for value in values)
        return first, second, third

    curves = {curve: curve for product in pipeline.features.products for curve in product.curves}
    for curve in curves:
        if isinstance(curve, SplineBasis):
            curves[curve] = replace(
                curve, knots=each_of(curve.knots), weights=each_of(curve.weights)
            )
    shifts = {
        name: [significant(value, digits) for value in shift]
        for name, shift in pipeline.blank_shifts.items()
    }
    coefficients = np.array(
        [[significant(x, digits) for x in row] for row in pipeline.coefficients]
    )
    return Rounded(coefficients, curves, shifts, digits, TOLERANCE)


@np.errstate(over="ignore", invalid="ignore")
def _worst_error(pipeline: Pipeline, found: Rounded) -> float:
    """In a linear predictor, if every term's largest error came at once and with the same sign."""
    size, slip = {}, {}
    for curve, printed in found.curves.items():
        number = pipeline.features.by_name[curve.column]
        assert isinstance(number, Number)
        grid = np.linspace(number.low, number.high, _GRID)
        size[curve], slip[curve] = (
            np.abs(curve(grid)).max(),
            np.abs(printed(grid) - curve(grid)).max(),
        )
    terms = pipeline.features.terms
    sizes = np.array([np.prod([size[x] for x in term.curves]) for term in terms])
    reach = np.array([np.prod([size[x] + slip[x] for x in term.curves]) for term in terms])
    errors = np.abs(found.coefficients - pipeline.coefficients) @ reach
    errors += np.abs(pipeline.coefficients) @ (reach - sizes)
    for name, shift in pipeline.blank_shifts.items():
        errors += np.abs(shift - found.blank_shifts[name])
    return float(errors.max())
