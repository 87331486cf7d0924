"""Ticks a lesson off when the reader, and not a link, has met its challenge."""

from lrweb.app.lab.session import Session
from lrweb.app.learn.footer import measure
from lrweb.lessons.challenge import judge
from lrweb.lessons.course import course
from lrweb.lessons.settings import LearnSettings


class Credit:
    def __init__(self, settings: LearnSettings, session: Session) -> None:
        self._settings, self._session = settings, session
        self._touched = self._given_away = False
        settings.param.watch(self._touch, list(settings.fields()))
        session.listen(self._judge)
        session.page.keep("learn.credit", self, "_touched", "_given_away")

    def arrive(self) -> None:
        """The present settings are a link's."""
        self._touched = self._given_away = False

    def _touch(self, *_: object) -> None:
        self._touched = True

    def _judge(self) -> None:
        name, frame = self._settings.lesson, self._session.frame
        if not (name and frame and frame.final) or "challenge" in self._settings.hide:
            return
        verdict = judge(course()[name], measure(frame.experiment))
        if not (verdict and verdict.met):
            self._given_away = False
        elif not self._touched:
            # Nudging someone else's answer earns nothing either, until it has been lost again.
            self._given_away = True
        elif not self._given_away:
            self._session.page.tick_off(name)
