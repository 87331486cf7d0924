"""One step of Classify's history."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lrweb.analysis.complete import AFTER_THE_FIT
from lrweb.analysis.inference.result import Result
from lrweb.analysis.saved.model import SavedModel
from lrweb.app.page import ChosenFile
from lrweb.notices import Message, Question
from lrweb.settings.classify import Settings

FROM_FILE = "file"
"""Stands in the address for a loaded model file."""
TO_BE_TYPED = "typed"
"""Stands there for a model that is yet to be typed in."""

BESIDE_A_FILE = ("pin", "test_file", "predict_file")
"""What stays while the file does, whatever becomes of the settings."""

_CHOICES = ("file", "own_file", "model_file", *BESIDE_A_FILE)
_NO_NEW_FIT = ("view", "hide", *AFTER_THE_FIT)


@dataclass(frozen=True, eq=False)
class Answer:
    """To a question. It is kept so that it can be changed."""

    question: Question
    link: str
    asked_with: Settings
    """The settings on top of which each of the question's answers is meant."""

    def holds_in(self, settings: Settings) -> bool:
        """False once another control has taken it back."""
        return self._moved(settings, "", self.link).values() == settings.values()

    def changed_to(self, link: str, settings: Settings) -> Settings:
        """The settings with another answer in this one's place, and all later changes kept."""
        return self._moved(settings, self.link, link)

    def _moved(self, settings: Settings, old_link: str, new_link: str) -> Settings:
        base = self.asked_with
        old, new = (base.values() | base.changes_in(link) for link in (old_link, new_link))
        now = settings.values()
        return settings.replace(**{name: _merged(now[name], old[name], new[name]) for name in now})


@dataclass(frozen=True)
class Attached:
    """A second file, and a link of the corrections to how it is read."""

    file: ChosenFile
    reading: str = ""


@dataclass(frozen=True, eq=False)
class Moment:
    """All that the visitor has chosen, and what came of it. `settings` is never changed."""

    settings: Settings
    file: ChosenFile | None = None
    own_file: ChosenFile | None = None
    """What a link that names no data applies to, so that Back finds it behind an example."""
    pin: "Moment | None" = None
    answers: tuple[Answer, ...] = ()
    test_file: Attached | None = None
    predict_file: Attached | None = None
    model_file: ChosenFile | None = None
    loaded: SavedModel | None = None
    """The model of that file, or of a link."""
    model_problem: Message | str = ""
    awaited_threshold: float | None = None
    """That of an address which waits for its model file, as after a reload or a crash."""

    columns: tuple[str, ...] = ()
    """The names that the settings refer to, once the file has been read."""
    sheet: str | None = None
    result: Result | None = None
    """It saves fitting again, and may be dropped."""

    def same_fit(self, other: "Moment") -> bool:
        return self.file == other.file and self._fitted_with == other._fitted_with

    def same_table(self, other: "Moment") -> bool:
        """As far as is known: this one may not have been read."""
        return self.file == other.file and self.columns in ((), other.columns)

    def same_choices(self, other: "Moment") -> bool:
        same = all(getattr(self, name) == getattr(other, name) for name in _CHOICES)
        return same and self.settings.values() == other.settings.values()

    def beside(self, other: "Moment") -> "Moment":
        """This moment, with the other's pin and second files."""
        return replace(self, **{name: getattr(other, name) for name in BESIDE_A_FILE})

    @property
    def files(self) -> list[ChosenFile]:
        second = (each and each.file for each in (self.test_file, self.predict_file))
        return [each for each in (self.file, self.own_file, self.model_file, *second) if each]

    @cached_property
    def _fitted_with(self) -> dict[str, object]:
        return {k: each for k, each in self.settings.values().items() if k not in _NO_NEW_FIT}


def bare(settings: Settings, *kept: str) -> Settings:
    """The defaults, but for these settings and what an embedding page hides."""
    return Settings(**{name: getattr(settings, name) for name in ("hide", *kept)})


def _merged(now: Any, old: Any, new: Any) -> Any:
    """`now` with the change from `old` to `new` made in it: a three-way merge."""
    if old == new:
        return now
    if isinstance(now, dict):
        merged = {key: _merged(now.get(key), old.get(key), new.get(key)) for key in now | new}
        return {key: each for key, each in merged.items() if each not in (None, [])}
    if isinstance(old, list) or isinstance(new, list):
        now, old, new = now or [], old or [], new or []
        kept = [each for each in now if each in new or each not in old]
        return kept + [each for each in new if each not in old and each not in now]
    return new
