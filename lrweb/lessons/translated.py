"""A lesson in another language, from the file of the same name in `locale/LANGUAGE/lessons/`."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from lrweb.lessons.course import Lesson, course, split
from lrweb.lessons.weaving import Mistranslation, woven_line, woven_text
from lrweb.translation import LOCALE, language

_CHALLENGE_LINES = ("status", "order", "caution", "praise")


def lesson_named(name: str) -> Lesson:
    """In the present language. The original stands in for a missing or outdated translation."""
    return _lesson_in(language(), name)


@cache
def _lesson_in(code: str, name: str) -> Lesson:
    lesson = course()[name]
    file = translation_file(code, lesson)
    source = file.read_text(encoding="utf-8") if file.is_file() else ""
    return translated(lesson, source) if source and is_current(lesson, source) else lesson


def translation_file(code: str, lesson: Lesson) -> Path:
    return LOCALE / code / "lessons" / lesson.file_name


def is_current(lesson: Lesson, source: str) -> bool:
    return bool(split(source)[0].get("original") == lesson.fingerprint)


def translated(lesson: Lesson, source: str) -> Lesson:
    declared, text = split(source)
    del declared["original"]
    challenge = {key: line for key in _CHALLENGE_LINES if (line := getattr(lesson.challenge, key))}
    heads = {"title": lesson.title, "part": lesson.part, "summary": lesson.summary}
    try:
        challenge = _lines(declared.pop("challenge", {}), challenge)
        labels = _lines(declared.pop("labels", {}), lesson.labels)
        words = {**_lines(declared, heads), "labels": labels, "text": woven_text(text, lesson.text)}
    except Mistranslation as fault:
        raise Mistranslation(f"{lesson.file_name}: {fault}") from None
    return replace(lesson, challenge=replace(lesson.challenge, **challenge), **words)  # type: ignore[arg-type]


def _lines(ours: dict[str, str], theirs: dict[str, str]) -> dict[str, str]:
    if ours.keys() != theirs.keys():
        raise Mistranslation(f"It must give {list(theirs)}, and it gives {list(ours)}.")
    return {key: woven_line(ours[key], line) for key, line in theirs.items()}
