"""Prints docs/settings.md from the declarations: `python -m lrweb.settings.reference`."""

from lrweb.settings.base import BaseSettings
from lrweb.settings.classify import Settings
from lrweb.settings.fields import Field, Many, PerColumn
from lrweb.settings.lab import LabSettings

_OPENING = """\
# Settings

Every key that a [link](links.md) can hold. In Python they are the keywords of `lrweb.Settings`,
with `lambda_` for `lambda`. A key marked … is repeated for several values.

This page is the output of `python -m lrweb.settings.reference`.
"""


def reference_page() -> str:
    classify, lab, shared = Settings.fields(), LabSettings.fields(), BaseSettings.fields()
    shared = {name: field for name, field in shared.items() if lab[name].doc == classify[name].doc}
    sections = {
        "Every view": shared,
        "Classify": {name: field for name, field in classify.items() if name not in shared},
        "Lab and Learn": {name: field for name, field in lab.items() if name not in shared},
    }
    lines = [_OPENING]
    for title, fields in sections.items():
        lines += [f"## {title}\n", "| key | default | values | meaning |", "|---|---|---|---|"]
        lines += [_row(name.removesuffix("_"), field) for name, field in fields.items()] + [""]
    return "\n".join(lines)


def _row(key: str, field: Field) -> str:
    default = ", ".join(f"`{text}`" for _, text in field.write(key, field.default) if text)
    default, meaning, repeats = default.replace("\n", "; "), field.doc or "", ""
    if isinstance(field, PerColumn):
        key, field = f"{key}.NAME", field.item
    if isinstance(field, Many):
        repeats, field = " …", field.item
    return f"| `{key}`{repeats} | {default} | {_accepted(field)} | {meaning} |"


def _accepted(field: Field) -> str:
    """What the field itself answers to a value that none could use."""
    try:
        field.parse("?")
    except ValueError as expected:
        return str(expected).removeprefix("one of ")
    return "text"


if __name__ == "__main__":
    print(reference_page(), end="")
