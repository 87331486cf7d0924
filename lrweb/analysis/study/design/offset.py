"""The column that is added to the linear predictor as it stands."""

from lrweb.core.arrays import Indices, Vector
from lrweb.data.features.learning import learn_number
from lrweb.data.features.terms import Number
from lrweb.data.typed_columns import Column
from lrweb.notices import Message, Notice, Question, Refusal, Remedy, Unanswered

_WIDE = 20
"""Log-odds so far apart are those of one in 20,000 for, and one in 20,000 against."""
_LARGEST = 700
"""Past this the odds overflow."""
_REMOVE = (Remedy(Message("offset.remove"), "offset="),)


def check_offset(column: Column, target: Column) -> None:
    if column.name == target.name:
        raise Refusal(Message("offset.outcome", column=column.name))
    if column.kind != "number":
        raise Refusal(Message("offset.text", column=column.name))


def learn_offset(column: Column, rows: Indices, counts: Vector) -> tuple[Number, list[Notice]]:
    """With any doubt that it is on the scale of log-odds."""
    offset = learn_number(column, rows, counts, "linear")
    about, scale = {"column": offset.name, "low": offset.low, "high": offset.high}, "offset.scale"
    if max(-offset.low, offset.high) > _LARGEST:
        message = Message("offset.too_wide", **about) + Message(scale)
        raise Unanswered([Question(message, (), _REMOVE)])
    doubts = []
    if offset.high - offset.low > _WIDE:
        doubts.append(Message("offset_scale", **about) + Message(scale))
    elif 0 < offset.low < offset.high < 1:
        doubts.append(Message("offset_probabilities", column=offset.name))
    return offset, [Notice(each, (offset.name,)) for each in doubts]
