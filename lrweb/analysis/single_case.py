"""One typed case: its probability, how sure that is, and what each feature did to it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.fitting.combinations import rows_in_empty_cells
from lrweb.analysis.prediction import predict
from lrweb.analysis.remarks import Remark
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.replay import replay
from lrweb.analysis.saved.summaries import ColumnSummary
from lrweb.core.inference.bands import probability_band
from lrweb.core.work import finish
from lrweb.data.features.encoding import Encoded, design_of, encode, typical_values
from lrweb.data.features.terms import Category, Number
from lrweb.data.io.reading import table_from_columns
from lrweb.data.prepare.preparation import Preparation
from lrweb.data.table import Table
from lrweb.notices import Notice


@dataclass(frozen=True)
class CaseField:
    """A source column, as a form asks for it."""

    name: str
    summary: ColumnSummary
    choices: dict[str, str]
    """A menu's labels, by the cell that each stands for. Without any, the value is typed."""
    expects_blank: bool
    """Whether the model makes something of a blank here."""


@dataclass(frozen=True)
class Case:
    """`probability` and all after it are for `subject`: the positive class, or the likeliest."""

    probabilities: dict[str, float]
    predicted: str
    remarks: tuple[Remark, ...]
    subject: str
    probability: float
    interval: tuple[float, float] | None
    typical: float
    """The probability with every input at its median or its commonest level."""
    contributions: dict[tuple[str, ...], float]
    """By column or interaction: its change to the typical case's log-odds, largest first."""
    derived: dict[str, list[float | str | None]]
    """What preparation made, by column: its value, and then its band. None is blank."""
    notices: tuple[Notice, ...]


def case_fields(model: SavedModel) -> list[CaseField]:
    """In the order of the readings, which for a prepared model is that of its file."""
    preparation, inputs = model.preparation, model.pipeline.features.needed
    made = {step.name for step, _ in preparation.steps}
    orders = {step.name: step.order for step, _ in preparation.steps if step.role == "levels"}
    tests = (x for _, tree in preparation.steps for x in tree.walk() if x.op == "is_blank")
    tested = [name for each in tests for name in each.columns]
    blanks = {*tested, *preparation.sources([*tested, *model.pipeline.blank_shifts])}
    fields = []
    for name in sorted(model.sources, key=list(model.readings).index):
        own, summary = inputs.get(name), model.summaries.get(name, ColumnSummary())
        choices = {level: level for level in summary.levels}
        if isinstance(own, Number) and name not in made:
            summary = ColumnSummary.of_numbers(model.readings[name], own.fill, own.low, own.high)
        elif isinstance(own, Category) and name not in made:
            # Among numbers, the pool's own name would be read as a blank.
            choices = {own.pooled[0] if x == own.other else x: x for x in own.levels}
            summary = ColumnSummary(own.fill)
        elif set(order := orders.get(name, ())) <= choices.keys():
            choices = dict(zip(order, order, strict=True)) | choices
        fields.append(CaseField(name, summary, choices, name in blanks))
    return fields


@np.errstate(over="ignore", invalid="ignore")  # A typed value can be anything.
def explain_case(model: SavedModel, typed: Mapping[str, str]) -> Case:
    """`typed` holds each source column's text, as a file's cell would; one left out is blank."""
    pipeline, features, family = model.pipeline, model.pipeline.features, model.pipeline.family
    table = _one_row(model, typed)
    prediction = finish(predict(model, table))
    classes, probabilities = prediction.classes, prediction.probabilities[0]
    subject = max(family.shown, key=probabilities.__getitem__)

    encoded, usual = _encoded(model, table), _typical(model)
    row = design_of(features, encoded.values).dense()
    typical = design_of(features, usual.values)
    shifts = family.log_odds(pipeline.coefficients, subject) * (row - typical.dense())[0]
    contributions = {effect: float(shifts[at].sum()) for effect, at in features.effects.items()}
    if offset := features.offset:
        name = offset.name
        contributions[name,] = float(encoded.values[name][0] - usual.values[name][0])
    shifted = [name for name in pipeline.blank_shifts if name in encoded.blank]
    for name, shift in pipeline.blank_shifts.items():
        change = (name in encoded.blank) - (name in usual.blank)
        contributions[name,] += change * float(family.log_odds(shift[:, None], subject)[0])
    # The covariance knows nothing of a shift, nor of a term that no row could estimate.
    unsupported = shifted or rows_in_empty_cells(features, model.empty_cells, encoded.values)
    interval = None
    if model.covariance is not None and not unsupported:
        spread = model.covariance, model.df
        band = probability_band(family, row, prediction.probabilities, subject, *spread)
        low, high = np.ravel(band).tolist()
        interval = (low, high) if low < high else None
    return Case(
        dict(zip(classes, probabilities.tolist(), strict=True)),
        prediction.predicted[0],
        prediction.remarks,
        classes[subject],
        float(probabilities[subject]),
        interval,
        float(pipeline.probabilities_for(usual)[0, subject]),
        dict(sorted(contributions.items(), key=lambda item: -abs(item[1]))),
        _derived(model, table),
        prediction.notices,
    )


def _one_row(model: SavedModel, typed: Mapping[str, str]) -> Table:
    cells = {name: [typed.get(name, "")] for name in model.sources}
    return table_from_columns(cells, model.reading, model.readings)


def _encoded(model: SavedModel, table: Table) -> Encoded:
    features = model.pipeline.features
    return encode(features, finish(replay(model, table, features.needed)).table)


def _typical(model: SavedModel) -> Encoded:
    """The median weight and height need not give the median bmi, and the form starts on those."""
    features = model.pipeline.features
    if not model.preparation.needed_for(features.needed).steps:
        return Encoded(typical_values(features, 1))
    typed = {each.name: each.summary.typical for each in case_fields(model)}
    return _encoded(model, _one_row(model, typed))


def _derived(model: SavedModel, table: Table) -> dict[str, list[float | str | None]]:
    steps = model.preparation.needed_for(model.pipeline.features.needed).steps
    derived: dict[str, list[float | str | None]] = {}
    for roles in (("column",), ("column", "cut")):
        early = Preparation(tuple(pair for pair in steps if pair[0].role in roles))
        names = [step.name for step, _ in early.steps if step.role == roles[-1]]
        made = finish(replay(replace(model, preparation=early), table, names)).table
        for name in names:
            column = made[name]
            values = (
                column.numbers.tolist() if column.kind == "number" else column.categories.levels
            )
            derived.setdefault(name, []).append(None if column.blank[0] else values[0])
    return derived
