"""What a person must know of a model's inputs, to work out any row as lrweb does."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from lrweb.analysis.saved.model import SavedModel
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.features.terms import Category, Input, Number
from lrweb.report.prediction.new_rows import recalibration_sentence
from lrweb.report.text_table import TextTable
from lrweb.translation import N_, NC_
from lrweb.wording import MISSING, names, quoted, say

_RANGE_DIGITS = 7
_UNIT_WORDS = {
    "hour": NC_("unit", "hour"),
    "day": NC_("unit", "day"),
    "week": NC_("unit", "week"),
    "month": NC_("unit", "month"),
    "year": NC_("unit", "year"),
}


def unit_word(reading: ColumnReading) -> str:
    """A unit of time is known by its English name, however the file spells it."""
    return say(_UNIT_WORDS[reading.unit]) if reading.unit in _UNIT_WORDS else reading.unit


def exact(value: float) -> str:
    """As it can be typed again."""
    return f"{value:.12g}"


def outwards(end: float, side: int) -> str:
    """A range's end in a few digits, with the true end still within it."""
    if end.is_integer():
        return exact(end)
    rounding = ROUND_CEILING if side > 0 else ROUND_FLOOR
    return exact(float(Context(_RANGE_DIGITS, rounding).create_decimal(exact(end))))


def inputs_table(model: SavedModel) -> TextTable:
    inputs = model.pipeline.features.needed.values()
    header = [say("Input"), say("Values"), say("A blank counts as"), say("Any other value")]
    rows = [[x.name, _values(model, x), _blank(model, x), _other(model, x)] for x in inputs]
    return TextTable(say("The inputs"), header, rows, list(_notes(model)), labels=len(header))


def cautions(model: SavedModel) -> Iterator[str]:
    """Where a probability worked out by hand would mislead."""
    if rule := model.preparation.filter:
        yield say("The model was fitted only on rows where {rule}.", rule=" ".join(rule.split()))
    for pair in model.empty_cells:
        yield say("No fitted row had some of the combinations of {pair:names}.", pair=pair)
    if model.balanced:
        yield say("The classes were balanced, so this is a score for ranking, not a real rate.")
    if model.recalibration:
        yield recalibration_sentence(model)


def units(model: SavedModel) -> Iterator[str]:
    """For scales, which show bare numbers."""
    for each in model.pipeline.features.needed.values():
        if isinstance(each, Number) and _reading_with_unit(model, each):
            yield say(
                "The scale of {name:q} is {values}.", name=each.name, values=_values(model, each)
            )


def _reading_with_unit(model: SavedModel, number: Number) -> ColumnReading | None:
    made = any(step.name == number.name for step, _ in model.preparation.steps)
    reading = model.readings.get(number.name)
    return reading if reading and reading.unit and not made else None


def _values(model: SavedModel, each: Input) -> str:
    if isinstance(each, Category):
        return say(", ").join(map(quoted, each.levels))
    if not each.has_range:
        return say("no range was given")
    span = say("{low} to {high}", low=outwards(each.low, -1), high=outwards(each.high, 1))
    if (reading := _reading_with_unit(model, each)) is None:
        return span
    if reading.duration:
        return say("{span}, in minutes", span=span)
    return (
        say("{span}, with 1% as 0.01", span=span)
        if reading.unit == "%"
        else f"{span} {unit_word(reading)}"
    )


def _blank(model: SavedModel, each: Input) -> str:
    if each.name in model.pipeline.unfilled:
        return MISSING
    return quoted(each.fill) if isinstance(each, Category) else exact(each.fill)


def _other(model: SavedModel, each: Input) -> str:
    if isinstance(each, Category):
        unknown = each.name in model.pipeline.unfilled
        return MISSING if unknown else say("counts as {level:q}", level=each.other or each.fill)
    if each.shape == "log":
        return say("is used, or counts as {low} if it has no logarithm", low=exact(each.low))
    return say("is used as it is")


def _notes(model: SavedModel) -> Iterator[str]:
    inputs = model.pipeline.features.needed.values()
    for each in inputs:
        if isinstance(each, Number) and len(each.knots) > 2:
            knots = [f"{knot:.6g}" for knot in each.knots]
            yield say(
                "The spline of {name:q} has knots at {knots:list9}.", name=each.name, knots=knots
            )
        elif isinstance(each, Category) and each.other:
            pools = N_("In {name:q}, {other:q} pools {pooled}.")
            yield say(pools, name=each.name, other=each.other, pooled=names(each.pooled, limit=30))
    for name in model.sources:
        if codes := model.readings[name].blanks:
            yield say(
                "In {name:q}, a blank may be written {codes:names_or30}.", name=name, codes=codes
            )
    if model.pipeline.unfilled:
        yield say("Where nothing stands in for a value, the model gives no answer.")
