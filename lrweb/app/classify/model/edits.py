"""What each control of the table of columns does to the settings."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from lrweb.app.kit.typed import typed_number
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.expressions import write_number
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.settings.model import StepSize
from lrweb.wording import say

Changes = dict[str, Any]
Edit = Callable[[Table, Settings, str, str], Changes]
"""From the table, the settings, a column's name and the control's value."""


def use(table: Table, settings: Settings, name: str, ticked: str) -> Changes:
    omit, include, feature = (
        _others(table, names, name) for names in (settings.omit, settings.include, settings.feature)
    )
    if ticked == "true":
        if settings.feature:
            feature.append(name)
        # Taking back a plain "leave out" returns to the default, which keeps links short.
        elif omit == settings.omit:
            include.append(name)
    elif settings.feature and not feature:
        # An empty list would mean every column.
        feature, omit = settings.feature, [*omit, name]
    elif not settings.feature and include == settings.include:
        omit.append(name)
    return {"omit": omit, "include": include, "feature": feature}


def use_only(table: Table, settings: Settings, name: str, _: str) -> Changes:
    """With no name, every usable column."""
    return {"feature": [name] if name else [], "omit": [], "include": []}


def is_grouped(table: Table, settings: Settings, column: Column) -> bool:
    """Whether a reference level makes the column categorical, whatever it holds."""
    return any(table.find(name) is column for name in settings.reference)


def treat_as(table: Table, settings: Settings, name: str, kind: str) -> Changes:
    keys = ("reference", "shape", "per", "type")
    changes = {key: _without(table, getattr(settings, key), name) for key in keys}
    undoing = changes["type"] != settings.type
    if table[name].kind != kind and not undoing:
        # Numbers can be grouped as they are, but text must be read again to give numbers.
        key, value = ("reference", "") if kind == "category" else ("type", kind)
        changes[key][name] = value
    return changes


def set_reference(table: Table, settings: Settings, name: str, level: str) -> Changes:
    return {"reference": {**_without(table, settings.reference, name), name: level}}


def set_shape(table: Table, settings: Settings, name: str, shape: str) -> Changes:
    own = {} if shape == "linear" else {name: shape}
    return {"shape": _without(table, settings.shape, name) | own}


def set_step(table: Table, settings: Settings, name: str, step: str) -> Changes:
    others = _without(table, settings.per, name)
    if not step.strip():
        return {"per": others}
    number = typed_number(step)
    text = step.strip().lower() if math.isnan(number) else write_number(number)
    try:
        return {"per": others | {name: StepSize().parse(text)}}
    except ValueError as expected:
        refusal = say("The step of {name:q} must be {expected}.", name=name, expected=expected)
        raise Refusal(refusal) from None


def _others(table: Table, names: Iterable[str], name: str) -> list[str]:
    """A link may spell a column's name in another case."""
    return [each for each in names if table.find(each) is not table[name]]


def _without(table: Table, values: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {each: values[each] for each in _others(table, values, name)}
