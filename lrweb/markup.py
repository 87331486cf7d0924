"""HTML in which text stays text: whatever is not already `Markup` is escaped."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from markupsafe import Markup, escape

Content: TypeAlias = "str | Iterable[Content] | None"

_SPECIAL = re.compile("[&<>'\"]")
_VOID = frozenset({"br", "col", "hr", "img", "input", "meta"})


def join(*children: Content) -> Markup:
    """Pieces in order. Lists and generators are flattened, and None is left out."""
    return Markup(_joined(children))


def _joined(children: Iterable[Content]) -> str:
    # Making a `Markup` of every piece on the way doubles the time to write a table.
    return "".join(
        [_escaped(x) if isinstance(x, str) else _joined(x) for x in children if x is not None]
    )


def _escaped(text: str) -> str:
    return text if isinstance(text, Markup) or not _SPECIAL.search(text) else escape(text)


def tag(element: str, /, *children: Content, **attributes: object) -> Markup:
    """An element: `tag("td", name, class_="wide", data_key=name)`.

    An attribute that is True is written bare, and one that is False or None is left out.
    """
    written = "".join(
        f" {key.rstrip('_').replace('_', '-')}" + ("" if value is True else f'="{escape(value)}"')
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    if element in _VOID:
        return Markup(f"<{element}{written}>")
    return Markup(f"<{element}{written}>{_joined(children)}</{element}>")
