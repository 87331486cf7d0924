"""What each column, or interaction of columns, adds to a row's log-odds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lrweb.analysis.fitting.pipeline import Pipeline, summands
from lrweb.analysis.saved.form import case_fields, one_row
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.replay import replay
from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.work import Progress, Work, finish
from lrweb.data.features.encoding import Encoded, Values, encode, typical_values
from lrweb.data.features.terms import Features
from lrweb.data.table import Table
from lrweb.notices import Message, Refusal

MOST_REASONS = 3
NEGLIGIBLE = 1e-9
_CELLS_PER_STEP = 500_000

Columns = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Reasons:
    """Rows x places, the largest first. Where a row has fewer, `which` is -1."""

    features: Features
    encoded: Encoded
    effects: tuple[Columns, ...]
    which: Indices
    """Positions among `effects`."""
    shifts: Matrix
    """To the typical case's log-odds of the positive class, a higher one, or the likeliest."""

    def of(self, row: int) -> dict[Columns, float]:
        pairs = zip(self.which[row].tolist(), self.shifts[row].tolist(), strict=True)
        return {self.effects[at]: shift for at, shift in pairs if at >= 0}


def predictor_parts(features: Features, coef: Vector, values: Values) -> dict[Columns, Vector]:
    """With the intercept, these add up to one linear predictor of rows that have no blank."""
    parts: dict[Columns, Vector] = {}
    for effect, part in summands(features, coef, values):
        parts[effect] = parts[effect] + part if effect in parts else part
    return parts


def contributions(
    pipeline: Pipeline, encoded: Encoded, typical: Encoded, label: int
) -> dict[Columns, Vector]:
    """By how much each effect moves each row's log-odds of a class from the typical case's."""
    features, log_odds = pipeline.features, pipeline.family.log_odds
    coef = log_odds(pipeline.coefficients, label)
    own, usual = (predictor_parts(features, coef, each.values) for each in (encoded, typical))
    moved = {effect: own[effect] - usual[effect] for effect in own}
    for name, shift in pipeline.blank_shifts.items():
        change = 1.0 * encoded.blank.get(name, 0.0) - (name in typical.blank)
        moved[name,] += change * log_odds(shift[:, None], label)[0]
    return moved


def typical_case(model: SavedModel) -> Encoded | None:
    """The median weight and height need not give the median bmi, and the form starts on those.

    A typed-in model has one only if it says what every blank counts as.
    """
    features = model.pipeline.features
    if model.preparation.needed_for(features.needed).steps:
        typed = {each.name: each.summary.typical for each in case_fields(model)}
        typical = encoded_case(model, one_row(model, typed))
        return None if model.pipeline.unanswered(typical).any() else typical
    return None if model.pipeline.unfilled else Encoded(typical_values(features, 1))


def encoded_case(model: SavedModel, table: Table) -> Encoded:
    features = model.pipeline.features
    return encode(features, finish(replay(model, table, features.needed)).table)


def subjects(pipeline: Pipeline, probabilities: Matrix) -> Indices:
    """The class that each row's answer is about: the positive one, or the likeliest."""
    shown = np.array(pipeline.family.shown)
    return np.asarray(shown[probabilities[:, shown].argmax(axis=1)])


def main_reasons(model: SavedModel, encoded: Encoded, probabilities: Matrix) -> Work[Reasons]:
    pipeline, typical = model.pipeline, typical_case(model)
    if typical is None:
        raise Refusal(Message("reasons.no_typical_case"))
    effects = tuple(contributions(pipeline, typical, typical, 0))
    which = np.full((len(probabilities), MOST_REASONS), -1)
    shifts, done = np.zeros(which.shape), 0
    for label, rows in _batches(pipeline, probabilities):
        yield Progress("prediction", done / len(which))
        values = {name: each[rows] for name, each in encoded.values.items()}
        some = Encoded(values, {name: each[rows] for name, each in encoded.blank.items()})
        with np.errstate(over="ignore", invalid="ignore"):
            moved = np.column_stack(list(contributions(pipeline, some, typical, label).values()))
        every = np.arange(len(rows))
        for place in range(MOST_REASONS):
            largest = np.abs(moved).argmax(axis=1)
            found = np.abs(shift := moved[every, largest]) > NEGLIGIBLE
            which[rows[found], place], shifts[rows[found], place] = largest[found], shift[found]
            moved[every, largest] = 0.0
        done += len(rows)
    return Reasons(pipeline.features, encoded, effects, which, shifts)


def _batches(pipeline: Pipeline, probabilities: Matrix) -> Iterator[tuple[int, Indices]]:
    """Rows that have an answer, and the same subject, a few at a time."""
    labels, answered = subjects(pipeline, probabilities), ~np.isnan(probabilities[:, 0])
    step = _CELLS_PER_STEP // len(pipeline.features.products) + 1
    for label in pipeline.family.shown:
        rows = np.flatnonzero((labels == label) & answered)
        for start in range(0, len(rows), step):
            yield label, rows[start : start + step]
