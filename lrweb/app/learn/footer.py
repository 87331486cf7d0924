"""The line under a lesson's plots: how the challenge stands, and the way out to a full view."""

from markupsafe import Markup

from lrweb.analysis.lab.experiment import Experiment
from lrweb.app.kit.elements import callout
from lrweb.app.lab.session import Frame, Session
from lrweb.core.work import finish
from lrweb.lessons.challenge import judge
from lrweb.lessons.course import Lesson
from lrweb.lessons.measurements import Measurements
from lrweb.lessons.settings import LearnSettings
from lrweb.lessons.translated import lesson_named
from lrweb.markup import Content, tag
from lrweb.plots.charts.registry import chart_named
from lrweb.wording import say


def footer(settings: LearnSettings, session: Session) -> Content:
    if settings.lesson is None:
        return None
    lesson = lesson_named(settings.lesson)
    if session.frame is None:
        back = tag("a", say("Back to the lesson's settings"), href=lesson.link())
        alert = tag("p", session.problem, " ", back, role="alert")
        return callout(alert, tone="caution") if session.problem else None
    challenge = None if "challenge" in settings.hide else _challenge(lesson, session.frame)
    return tag("div", challenge, _way_out(settings), class_="lesson-foot")


def measure(experiment: Experiment) -> Measurements:
    return Measurements(experiment, lambda name: finish(chart_named(name).result(experiment)))


def _challenge(lesson: Lesson, frame: Frame) -> Markup:
    verdict = judge(lesson, measure(frame.experiment))
    start = tag("a", say("Start it"), href=lesson.link(lesson.challenge.setup))
    words = start if verdict is None else verdict.status
    met = verdict is not None and verdict.met
    name = tag("span", say("✓ Challenge met" if met else "Challenge"))
    title = tag("strong", name, data_before=None if met else say("✓ Met before"))
    return tag("p", title, " ", words, class_="challenge met" if met else "challenge")


def _way_out(settings: LearnSettings) -> Markup:
    if settings.models_whole_table:
        from lrweb.analysis.lab.whole_table import classify_settings  # most lessons do without it

        return tag("a", say("Open in Classify"), href=f"#{classify_settings(settings).to_link()}")
    return tag("a", say("Open in the Lab"), href=f"#{settings.in_the_lab().to_link()}")
