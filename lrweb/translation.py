"""The one way to gettext. A message is a whole sentence, with named places for its values.

A language is a folder in `locale/`. Its catalogue is read as it is written, so there is nothing
to compile and nothing to go stale. English is the source, and has none.
"""

import gettext
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

SOURCE_LANGUAGE = "en"
LOCALE = Path(__file__).with_name("locale")


class Plural(NamedTuple):
    """A message whose grammar follows its value `n`."""

    one: str
    other: str


class InContext(str):
    """A message whose English has another meaning elsewhere."""

    context: str


Template: TypeAlias = str | Plural


def N_(message: str) -> str:
    """Marks a message for the catalogue where it is declared, to be said later."""
    return message


def NC_(context: str, message: str) -> str:
    """As `N_`, for one meaning of a word that has several: `NC_("button", "Step")`."""
    marked = InContext(message)
    marked.context = context
    return marked


class Catalogue(gettext.GNUTranslations):
    """The translations in a .po file."""

    _STRING = r'(?:".*"\s*)+'
    _ENTRY = re.compile(
        rf"^(#,.*fuzzy.*\n(?:#.*\n)*)?(?:msgctxt ({_STRING}))?msgid ({_STRING})"
        rf"(msgid_plural {_STRING})?((?:msgstr\S* {_STRING})+)",
        re.MULTILINE,
    )

    def _parse(self, fp: Any) -> None:
        self._catalog: dict[str | tuple[str, int], str] = {}
        for fuzzy, context, message, plural, forms in self._ENTRY.findall(fp.read().decode()):
            key = (f"{_unquoted(context)}\x04" if context else "") + _unquoted(message)
            for index, form in enumerate(re.split(r"(?m)^msgstr\S* ", forms)[1:]):
                if (text := _unquoted(form)) and not (fuzzy and key):
                    self._catalog[(key, index) if plural else key] = text
        rule = self._catalog[""].partition("plural=")[2].partition(";")[0]
        self.plural = gettext.c2py(rule)


def _unquoted(strings: str) -> str:
    return "".join(json.loads(line) for line in strings.split("\n") if line.strip())


_language = SOURCE_LANGUAGE
_catalogue = gettext.NullTranslations()


def catalogue_path(code: str) -> Path:
    return LOCALE / code / "messages.po"


def languages() -> list[str]:
    """The codes of the languages that there are, English first."""
    return [SOURCE_LANGUAGE, *sorted(path.parent.name for path in LOCALE.glob("*/messages.po"))]


def language() -> str:
    return _language


def set_language(code: str) -> None:
    """Word everything from now on in one of `languages()`. What is already worded stays."""
    global _language, _catalogue
    _language, _catalogue = code, _catalogue_of(code)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Another language for the length of a block."""
    before = _language
    set_language(code)
    try:
        yield
    finally:
        set_language(before)


@cache
def _catalogue_of(code: str) -> gettext.NullTranslations:
    if code == SOURCE_LANGUAGE:
        return gettext.NullTranslations()
    with catalogue_path(code).open("rb") as file:
        return Catalogue(file)


def translate(template: Template, n: float = 1) -> str:
    if isinstance(template, Plural):
        # gettext counts in whole numbers, and 1.5 cases are several.
        return _catalogue.ngettext(*template, int(n) if float(n).is_integer() else 2)
    if isinstance(template, InContext):
        return _catalogue.pgettext(template.context, str(template))
    return _catalogue.gettext(template) if template else ""
