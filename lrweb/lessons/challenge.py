"""Whether an experiment meets its lesson's challenge."""

from collections.abc import Set
from functools import cache
from typing import Any, NamedTuple

from lrweb.lessons.course import Lesson
from lrweb.lessons.measurements import Measurements
from lrweb.lessons.settings import LearnSettings
from lrweb.lessons.syntax import TRY
from lrweb.settings.lab_tasks import ANGLES, VIEWING
from lrweb.wording import paragraph

_VIEWING = {*VIEWING, "plot", "show", "control", "follow"}
# These change how an answer is reached, and not the question. So any way there is credited.
_SEARCHING = {
    *("optimizer", "rate", "steps", "start", "step"),
    *("batch_size", "shuffle", "whole_passes", "threshold"),
}


class Verdict(NamedTuple):
    met: bool
    status: str


def judge(lesson: Lesson, measured: Measurements) -> Verdict | None:
    """None while the visitor is only reading, or at some other question than the challenge's."""
    challenge, settings = lesson.challenge, measured.settings
    free = (_VIEWING | _SEARCHING | set(challenge.free)) - set(challenge.held)
    if not _is_at(settings, lesson.link(challenge.setup), free):
        return None
    if challenge.plot:
        if challenge.plot not in settings.plot:
            return None
        measured = measured.showing(challenge.plot)
    met = bool(measured.evaluate(challenge.goal))
    if not met and _is_reading(lesson, settings):
        return None
    order = challenge.caution if measured.evaluate(challenge.caution_if) else challenge.order
    line = paragraph(challenge.status, challenge.praise if met else order)
    return Verdict(met, measured.evaluate(f"f{line!r}"))


def _is_reading(lesson: Lesson, settings: LearnSettings) -> bool:
    """At an untouched scene of the text, where the challenge's words may not be explained yet."""
    setup = lesson.challenge.setup
    pieces = {"", *(found["piece"] for found in TRY.finditer(lesson.text))} - {setup}
    looking = {"show", *ANGLES}
    return bool(setup) and any(_is_at(settings, lesson.link(each), looking) for each in pieces)


def _is_at(settings: LearnSettings, link: str, but: Set[str]) -> bool:
    return all(
        name.removesuffix("_") in but or getattr(settings, name) == value
        for name, value in _values(link).items()
    )


@cache
def _values(link: str) -> dict[str, Any]:
    return LearnSettings.from_link(link).values()
