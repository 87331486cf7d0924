"""Settings in words, so that none is in force unseen."""

from collections.abc import Collection

from lrweb.settings.classify import Settings
from lrweb.settings.fields import Choice
from lrweb.wording import listing

_NO_CHOICE = ("view", "hide", "data", "table", "model")


def describe_settings(settings: Settings, among: Collection[str] | None = None) -> list[str]:
    """A phrase for each setting that is not at its default: "Blanks: Fill in"."""
    phrases = []
    for name, field in settings.fields().items():
        value = getattr(settings, name)
        if value == field.default or name in _NO_CHOICE or (among and name not in among):
            continue
        if isinstance(field, Choice):
            value = next(label for label, each in field.get_range().items() if each == value)
        phrases.append(f"{field.label}: {_in_words(value)}")
    return phrases


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return listing(f"{name} = {_in_words(each) or 'default'}" for name, each in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return listing(map(str, value)) if isinstance(value, list) else str(value)
