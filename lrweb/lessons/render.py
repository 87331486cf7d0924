"""The pages of the course, made when the site is built so that they can be read at once."""

from html import escape
from itertools import groupby

from lrweb.lessons.course import Lesson, course
from lrweb.lessons.markup import text_html

_INDEX_LINK = "#view=learn"


def pages() -> dict[str, str]:
    """A piece of HTML for each lesson and for the index, by file name."""
    lessons = list(course().values())
    return {"index.html": _index(lessons)} | {
        f"{lesson.name}.html": _page(lesson, lessons) for lesson in lessons
    }


def _index(lessons: list[Lesson]) -> str:
    parts = "".join(
        f'<section><h2>{escape(part)}</h2><ol role="list">{"".join(map(_entry, members))}</ol>'
        "</section>"
        for part, members in groupby(lessons, key=lambda lesson: lesson.part)
    )
    return (
        '<header><h1 tabindex="-1">Learn logistic regression</h1>'
        f'<p class="lead">{len(lessons)} short lessons, from adding up marks to modelling a real '
        "table. Each has one idea, something to move and a challenge. School algebra is enough; "
        "the calculus is folded away until you want it.</p></header>"
        f'<nav class="course" aria-label="Lessons">{parts}</nav>'
    )


def _entry(lesson: Lesson) -> str:
    return (
        f'<li><a href="{escape(lesson.link())}" data-lesson="{lesson.name}">'
        f'<span class="number">{lesson.number}</span><strong>{escape(lesson.title)}</strong>'
        f"<span>{escape(lesson.summary)}</span></a></li>"
    )


def _page(lesson: Lesson, lessons: list[Lesson]) -> str:
    neighbours = {"prev": ("Previous", lesson.number - 1), "next": ("Next", lesson.number + 1)}
    turns = "".join(
        f'<a rel="{relation}" href="{escape(other.link())}">'
        f"<span>{word}</span> {escape(other.title)}</a>"
        for relation, (word, number) in neighbours.items()
        for other in lessons
        if other.number == number
    )
    return (
        f'<header><p class="place"><a href="{_INDEX_LINK}">All lessons</a> · '
        f"Lesson {lesson.number} of {len(lessons)}</p>"
        f'<h1 tabindex="-1">{escape(lesson.title)}</h1></header>{text_html(lesson)}'
        f'<nav class="turn" aria-label="Other lessons">{turns}</nav>'
    )
