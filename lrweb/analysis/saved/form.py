"""What a form asks for one case, and the table that its answers make."""

from collections.abc import Mapping
from dataclasses import dataclass

from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.summaries import ColumnSummary
from lrweb.data.features.terms import Category, Number
from lrweb.data.io.reading import table_from_columns
from lrweb.data.table import Table


@dataclass(frozen=True)
class CaseField:
    """A source column, as a form asks for it."""

    name: str
    summary: ColumnSummary
    choices: dict[str, str]
    """A menu's labels, by the cell that each stands for. Without any, the value is typed."""
    expects_blank: bool
    """Whether the model makes something of a blank here."""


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
        # A typed-in model's summaries hold all that it was given.
        own = None if model.pipeline.is_typed else own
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


def one_row(model: SavedModel, typed: Mapping[str, str]) -> Table:
    cells = {name: [typed.get(name, "")] for name in model.sources}
    return table_from_columns(cells, model.reading, model.readings)
