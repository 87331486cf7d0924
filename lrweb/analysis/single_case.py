"""One typed case: its probability, how sure that is, and what each feature did to it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.contributions import contributions, encoded_case, subjects, typical_case
from lrweb.analysis.fitting.combinations import rows_in_empty_cells
from lrweb.analysis.prediction import predict
from lrweb.analysis.remarks import Remark
from lrweb.analysis.saved.form import one_row
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.replay import replay
from lrweb.core.inference.bands import probability_band
from lrweb.core.work import finish
from lrweb.data.features.encoding import design_of
from lrweb.data.prepare.preparation import Preparation
from lrweb.data.table import Table
from lrweb.notices import Message, Notice, Refusal


class Incomplete(Refusal):
    """A typed-in model needs a value that the case lacks."""


@dataclass(frozen=True)
class Case:
    """`probability` and all after it are for `subject`: the positive class, or the likeliest."""

    probabilities: dict[str, float]
    predicted: str
    remarks: tuple[Remark, ...]
    subject: str
    probability: float
    interval: tuple[float, float] | None
    typical: float | None
    """The probability with every input at its median or its commonest level, if it has one."""
    contributions: dict[tuple[str, ...], float]
    """By column or interaction: its change to the typical case's log-odds, largest first."""
    derived: dict[str, list[float | str | None]]
    """What preparation made, by column: its value, and then its band. None is blank."""
    notices: tuple[Notice, ...]


@np.errstate(over="ignore", invalid="ignore")  # A typed value can be anything.
def explain_case(model: SavedModel, typed: Mapping[str, str]) -> Case:
    """`typed` holds each source column's text, as a file's cell would; one left out is blank."""
    pipeline, features, family = model.pipeline, model.pipeline.features, model.pipeline.family
    table = one_row(model, typed)
    prediction = finish(predict(model, table))
    classes, probabilities = prediction.classes, prediction.probabilities[0]
    encoded, usual = encoded_case(model, table), typical_case(model)
    if not prediction.answered[0]:
        lacking = [name for name in model.sources if not typed.get(name, "").strip()]
        first, *others = (each.message for each in prediction.remarks)
        raise Incomplete(
            Message("case.incomplete", columns=lacking) if lacking else sum(others, first)
        )
    subject = int(subjects(pipeline, prediction.probabilities)[0])
    moved = contributions(pipeline, encoded, usual, subject) if usual else {}
    largest_first = sorted(moved, key=lambda effect: -abs(moved[effect][0]))
    shifted = [name for name in pipeline.blank_shifts if name in encoded.blank]
    # The covariance knows nothing of a shift, nor of a term that no row could estimate.
    unsupported = shifted or rows_in_empty_cells(features, model.empty_cells, encoded.values)
    interval = None
    if model.covariance is not None and not unsupported:
        row, spread = design_of(features, encoded.values).dense(), (model.covariance, model.df)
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
        float(pipeline.probabilities_for(usual)[0, subject]) if usual else None,
        {effect: float(moved[effect][0]) for effect in largest_first},
        _derived(model, table),
        prediction.notices,
    )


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
