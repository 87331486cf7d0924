"""Classes of a row or two beside large ones, which are more often totals or slips."""

import numpy as np

from lrweb.data.cells.labels import find_label, fold
from lrweb.data.typed_columns import Column
from lrweb.notices import Message, Question, Remedy, Unanswered
from lrweb.settings.classify import Settings

_STRAY_ROWS = 2
_LARGE_ROWS = 10


def ask_about_stray_classes(column: Column, settings: Settings) -> None:
    levels, sizes = column.categories.levels, column.categories.counts
    stray, large = sizes <= _STRAY_ROWS, sizes >= _LARGE_ROWS
    if np.count_nonzero(large) < 2 or not (stray | large).all():
        return
    named = filter(None, (*settings.not_blank, settings.positive, settings.baseline))
    meant = {find_label(label, levels) for label in named}
    strays = {levels[at]: int(sizes[at]) for at in np.flatnonzero(stray) if at not in meant}
    if not strays:
        return
    keep = Message("stray_class.keep", n=len(strays))
    answers = (
        leave_out_classes(column, list(strays), settings),
        Remedy.setting(keep, "not_blank", *settings.not_blank, *strays),
    )
    found = [Message("stray_class.rows", label=label, n=rows) for label, rows in strays.items()]
    message = Message("stray_class", column=column.name, found=found)
    raise Unanswered([Question(message, (column.name,), answers)])


def leave_out_classes(column: Column, labels: list[str], settings: Settings) -> Remedy:
    key = next((each for each in settings.blank if fold(each) == fold(column.name)), column.name)
    drop = Message("stray_class.drop", labels=labels)
    return Remedy.setting(drop, f"blank.{key}", *settings.blank.get(key, []), *labels)
