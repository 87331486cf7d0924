"""The lessons in `text/`, in the order of their file names."""

import tomllib
import zlib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote_plus

from lrweb.lessons.syntax import CITED, RULE


@dataclass(frozen=True)
class Challenge:
    goal: str
    """An expression over measurements, true once the challenge is met."""
    status: str
    """How things stand, with expressions in braces, as in `Log loss {loss:.3f}.`"""
    order: str
    """What to do. It follows the status until the challenge is met."""
    solution: str
    """A piece of a link that meets the goal, on top of `setup`. Only tests read it."""
    praise: str = ""
    """What follows the status once the challenge is met."""
    caution: str = ""
    """What takes the place of the order while the check `caution_if` is true."""
    caution_if: str = "False"
    setup: str = ""
    free: list[str] = field(default_factory=list)
    """The keys of the data and the model that may differ from `setup`."""
    held: list[str] = field(default_factory=list)
    """The keys of the search for the weights that may not."""
    plot: str = ""
    """A plot that must be in the scene, and that `shown` means."""


@dataclass(frozen=True)
class Lesson:
    name: str
    number: int
    file_name: str
    fingerprint: str
    """Of the file, by which a translation says what it was made from."""
    title: str
    part: str
    summary: str
    settings: str
    """A piece of a link: the experiment, and the plots and controls that show it."""
    challenge: Challenge
    text: str
    optimizers: list[str] = field(default_factory=list)
    """Those that `control=optimizer` offers."""
    labels: dict[str, str] = field(default_factory=dict)
    """The text's name for a control, by its setting's key."""
    ranges: dict[str, list[float]] = field(default_factory=dict)
    """The two ends of a weight's slider, by the weight's symbol, where the usual are too wide."""

    def link(self, piece: str = "") -> str:
        """The address of this lesson, with a piece of a link on top of its own settings."""
        return "&".join(filter(None, [f"#view=learn&lesson={self.name}", piece]))


@cache
def course() -> dict[str, Lesson]:
    """Each lesson by the name that links give it: its file's, less the number in front."""
    folder = files("lrweb.lessons") / "text"
    sources = sorted(folder.iterdir(), key=lambda source: source.name)
    names = [source.name.removesuffix(".md").partition("-")[2] for source in sources]
    return {
        name: _read(name, source.name, source.read_text(encoding="utf-8"), names)
        for name, source in zip(names, sources, strict=True)
    }


def split(source: str) -> tuple[dict[str, Any], str]:
    """What a lesson's file declares at its top, and its text."""
    _, front_matter, text = source.split("+++\n", maxsplit=2)
    return tomllib.loads(front_matter), text


def _read(name: str, file_name: str, source: str, names: list[str]) -> Lesson:
    fingerprint = f"{zlib.crc32(source.encode()):08x}"
    source = CITED.sub(lambda found: str(names.index(found["name"]) + 1), source)
    if RULE.search(source):
        rules = split(source)[0]["rules"]
        source = RULE.sub(lambda found: quote_plus(rules[found["name"]]), source)
    declared, text = split(source)
    declared.pop("rules", None)
    declared["challenge"] = Challenge(**declared["challenge"])
    return Lesson(name, names.index(name) + 1, file_name, fingerprint, text=text, **declared)
