"""Checks students' links against the teacher's own. No result that a link claims is believed."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from lrweb.analysis.lab.data.data_sets import OWN
from lrweb.analysis.lab.experiment import Experiment
from lrweb.core.work import Progress, Work, reporting
from lrweb.lessons.homework.goal import Attempt, Goal
from lrweb.lessons.homework.pasted import PastedLink, links_in
from lrweb.notices import Refusal
from lrweb.settings.lab import LabSettings
from lrweb.settings.lab_tasks import LOCK_KEYS, locked, plain_name, seed_of
from lrweb.translation import N_
from lrweb.wording import paragraph, say

MOST_ANSWERS = 500
MOST_PASTED = 1_000_000
LONGEST_ANSWER = 50_000
MOST_SECONDS = 20

_RESULT_BEARING = (*LOCK_KEYS.values(), "follow")
_SLOW = N_("It takes more than {n} seconds to compute. Open it to judge it.")


class CheckedAnswer(NamedTuple):
    name: str
    label: str
    """The pasted words beside the link."""
    met: bool | None
    """None if it took too long to find out."""
    reason: str
    fragment: str = ""
    """As the Lab writes it; empty if it could not be read."""
    duplicate: str = ""


class _TooSlow(Exception):
    pass


def name_problem(settings: LabSettings) -> str:
    """What is amiss, if the task gives each name its own data."""
    if not plain_name(settings.student):
        return say("It has no name, and so not the student's own data.")
    own = settings.seed == seed_of(settings.student)
    return "" if own else say("Its seed is not the one that its name gives.")


class Marking:
    """`answers` grows as `check` goes on, so that work that is cancelled keeps what it has."""

    def __init__(self, link: str) -> None:
        """`link` is the task's, as the teacher sent it."""
        self.task = LabSettings.from_link(link)
        if not self.task.goal:
            raise Refusal(say("That link has no goal. Paste the link that you sent out."))
        if self.task.data == OWN:
            raise Refusal(say("A link never holds your own table, so choose another data set."))
        self.goal = Goal(self.task.goal)
        self.answers: list[CheckedAnswer] = []
        self.found = 0
        self._memory = Experiment(self.task)
        self._first_with: dict[str, int] = {}
        self._attempts: dict[str, Attempt] = {}

    def check(self, text: str) -> Work[list[CheckedAnswer]]:
        links = list(islice(_links(text), MOST_ANSWERS + 1))
        if len(links) > MOST_ANSWERS:
            raise Refusal(say("Check at most {n:count} answers at a time.", n=MOST_ANSWERS))
        if not links:
            raise Refusal(say("There is no link to the Lab among the answers."))
        self.found = len(links)
        for done, link in enumerate(links):
            yield (progress := Progress("answers", done / len(links)))
            self.answers.append((yield from reporting(self._checked(link), progress)))
        return self.answers

    def _checked(self, link: PastedLink) -> Work[CheckedAnswer]:
        if len(link.fragment) > LONGEST_ANSWER:
            too_long = say("It is longer than {n:count} characters.", n=LONGEST_ANSWER)
            return CheckedAnswer("", link.label, False, too_long)
        answer, unread = LabSettings.read_link(link.fragment)
        # Only what the task leaves free is taken from the answer.
        taken = {*_RESULT_BEARING} - locked(self.task) | ({"seed"} if self.task.personal else set())
        values = answer.values()
        work = repr([values[name] for name in _RESULT_BEARING])
        met: bool | None = False
        reason = paragraph(*unread[:1], *self._breaches(answer))
        if not reason:
            try:
                if work not in self._attempts:
                    experiment = self._memory.then(**{name: values[name] for name in taken})
                    self._attempts[work] = yield from _in_time(self.goal.attempt(experiment))
                met, reason = self._attempts[work].met, self._attempts[work].report
            except Refusal as refusal:
                reason = str(refusal)
            except _TooSlow:
                met, reason = None, say(_SLOW, n=MOST_SECONDS)
        duplicate = self._duplicate(plain_name(answer.student), work)
        return CheckedAnswer(answer.student, link.label, met, reason, answer.to_link(), duplicate)

    def _breaches(self, answer: LabSettings) -> Iterator[str]:
        task = self.task
        if not answer.goal:
            yield say("It has no goal: it was cut short, or is no answer to this task.")
            return
        if not self._same_goal(answer.goal):
            yield say("Its goal is not the task's.")
        if task.personal:
            yield name_problem(answer)
        held = locked(task) - ({"seed"} if task.personal else set())
        changed = [
            n for n in _RESULT_BEARING if n in held and getattr(answer, n) != getattr(task, n)
        ]
        if "points" in changed:
            changed.remove("points")
            yield say("Points were moved, added or removed.")
        if changed:
            titles = [task.fields()[name].title for name in changed]
            yield say("Locked, but changed: {titles:list}.", titles=titles)

    def _same_goal(self, text: str) -> bool:
        with suppress(Refusal):
            return Goal(text).tree == self.goal.tree
        return False

    def _duplicate(self, name: str, work: str) -> str:
        number = len(self.answers) + 1
        namesake = self._first_with.setdefault(name, number) if name else number
        twin = self._first_with.setdefault(work, number)
        return paragraph(
            namesake < number and say("Same name as no. {n}.", n=namesake),
            twin < number and say("Same settings as no. {n}.", n=twin),
        )


def _links(text: str) -> Iterator[PastedLink]:
    if len(text) > MOST_PASTED:
        raise Refusal(say("Paste at most {n:count} characters at a time.", n=MOST_PASTED))
    return links_in(text)


def _in_time(work: Work[Attempt]) -> Work[Attempt]:
    """One costly answer must not hold up the rest. Time spent waiting does not count."""
    spent = 0.0
    while spent <= MOST_SECONDS:
        began = time.perf_counter()
        try:
            progress = next(work)
        except StopIteration as end:
            attempt: Attempt = end.value
            return attempt
        spent += time.perf_counter() - began
        yield progress
    raise _TooSlow
