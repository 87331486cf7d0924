"""What a translation must share with its message."""

import re
from collections.abc import Iterator
from string import Formatter

from babel.messages import Message

_MARKUP = re.compile(r"</?[a-z][^<>]*>|&\w+;|`[^`]+`|\*\*|\]\([^)]*\)|\n|%(?:\(\w+\))?[sr]\b")


def faults(message: Message) -> Iterator[str]:
    """A plural's forms are each held against the English for several."""
    english = message.id if isinstance(message.id, str) else message.id[-1]
    forms = [message.string] if isinstance(message.string, str) else message.string
    if message.fuzzy or not (forms and all(forms)):
        yield "has no translation"
        return
    for form in forms:
        try:
            if _places(form) != _places(english):
                yield f"has the places {_places(form)}, and not {_places(english)}"
        except ValueError as error:
            yield f"cannot be filled in: {error}"
        if _markup(form) != _markup(english):
            yield f"has the markup {_markup(form)}, and not {_markup(english)}"


def _places(text: str) -> list[str]:
    fields = (field for _, *field in Formatter().parse(text) if field[0] is not None)
    return sorted({":".join(filter(None, field)) for field in fields})


def _markup(text: str) -> list[str]:
    return sorted(_MARKUP.findall(text))
