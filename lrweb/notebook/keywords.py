"""Settings as Python's keywords, in whichever form is handy."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from lrweb.link import Pair, write_pairs
from lrweb.notices import Refusal, Remedy
from lrweb.settings.base import BaseSettings
from lrweb.settings.classify import Settings
from lrweb.settings.fields import Field, Many, PerColumn, Text
from lrweb.settings.file import FILE_KEYS
from lrweb.settings.reading import COLUMN_KEYS
from lrweb.translation import N_
from lrweb.wording import say, shortened

S = TypeVar("S", bound=BaseSettings)

_INVALID = N_("{name}={value} cannot be used: it must be {expected}.")
_BY_COLUMN = N_("a dictionary with a value for each name")


def with_keywords(start: S, given: BaseSettings | str | None, keywords: Mapping[str, Any]) -> S:
    """`given` is settings, which stand in for `start`, or a piece of a link. Keywords come last."""
    if isinstance(given, str):
        start = start.replace(**start.changes_in(given))
    elif isinstance(given, BaseSettings):
        shared = (name for name in given.fields() if name in start.fields() and name != "view")
        # Setting a parameter is slow, and most are as they were.
        differing = (name for name in shared if getattr(given, name) != getattr(start, name))
        start = start.replace(**{name: getattr(given, name) for name in differing})
    elif given is not None:
        raise Refusal(say("Give settings as keywords, as a link or as Settings."))
    changes = _changes(type(start), keywords)
    return start.replace(**start.joined(changes)) if changes else start


def for_new_rows(link: str, keywords: Mapping[str, Any]) -> str:
    """As `as_link`. A fitted model can change only its threshold and its reading."""
    piece = as_link(link, keywords)
    if fixed := [name for name in keywords if name not in ("threshold", *FILE_KEYS, *COLUMN_KEYS)]:
        raise Refusal(say("Give {names:names} to fit: the model is made already.", names=fixed))
    return piece


def as_link(link: str, keywords: Mapping[str, Any]) -> str:
    """A piece of a link, with these settings added."""
    fields, pairs = Settings.fields(), list[Pair]()
    for name, value in _changes(Settings, keywords).items():
        pairs += fields[name].write(name.removesuffix("_"), value)
    return "&".join(filter(None, [link, write_pairs(pairs)]))


def _changes(kind: type[BaseSettings], keywords: Mapping[str, Any]) -> dict[str, Any]:
    kind.check_names(keywords)
    fields, changes = kind.fields(), {}
    for name, value in keywords.items():
        try:
            given = _as_pairs(value) if name == "interaction" else value
            changes[name] = _accepted(fields[name], given)
        except ValueError as expected:
            shown = shortened(repr(value), 60)
            raise Refusal(say(_INVALID, name=name, value=shown, expected=expected)) from None
    return changes


def as_keywords(remedy: Remedy) -> str:
    """As they are typed in a call: missing='fill'."""
    with suppress(Refusal):
        changes = Settings().changes_in(remedy.link)
        return ", ".join(f"{name}={value!r}" for name, value in changes.items())
    return remedy.readable


def _accepted(field: Field, value: Any) -> Any:
    """What the setting does not take as it is, is read as it would be in a link."""
    if value is None:
        return field.default
    if isinstance(field, PerColumn):
        if not hasattr(value, "items"):
            raise ValueError(say(_BY_COLUMN))
        return {str(key): _accepted(field.item, each) for key, each in value.items()}
    if isinstance(field, Many):
        return [_accepted(field.item, x) for x in (value if is_several(value) else [value])]
    value = value.item() if isinstance(value, np.generic) else value
    with suppress(TypeError, ValueError):
        field.check(value)
        return value
    if type(field) is not Text:
        return field.parse(",".join(map(_text, value)) if is_several(value) else _text(value))
    # pandas can name a column by a tuple.
    if is_several(value) and not isinstance(value, tuple):
        raise ValueError(say("one name or text, and not a column's values"))
    return field.parse(_text(value))


def _as_pairs(value: Any) -> Any:
    """A tuple of two names is one interaction."""
    is_pair = isinstance(value, tuple) and not any(is_several(x) or ":" in str(x) for x in value)
    pairs = value if is_several(value) and not is_pair else [value] * (value is not None)
    return [":".join(map(str, each)) if is_several(each) else each for each in pairs]


def is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
