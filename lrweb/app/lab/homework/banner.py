"""What a student sees above the plots: the task, their name, and how the goal stands."""

from lrweb.app.kit.elements import AS_TYPED, button, text_input
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.lab.board import Board
from lrweb.app.lab.session import Session
from lrweb.app.page import Action
from lrweb.core.work import finish
from lrweb.lessons.challenge import Verdict
from lrweb.lessons.homework.answers import name_problem
from lrweb.lessons.homework.goal import Goal
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.settings.lab_tasks import LONGEST_NAME, plain_name, seed_of
from lrweb.wording import paragraph, say


def verdict_on(session: Session, text: str) -> Verdict | None:
    """Of the frame on screen. None for a draft that has no optimum yet, and so no true gap."""
    try:
        goal, frame = Goal(text), session.frame
    except Refusal as refusal:
        return Verdict(False, str(refusal))
    if frame is None:
        return Verdict(False, say("Needed: {goal}.", goal=goal.words))
    if frame.now.best.exists is None:
        return None
    attempt = finish(goal.attempt(frame.experiment))
    return Verdict(attempt.met, goal.progress(attempt))


def goal_line(title: str, words: str, tone: str) -> Content:
    """It looks like a lesson's challenge."""
    return tag("p", tag("strong", title), " ", words, class_=f"challenge {tone}".strip())


class TaskBanner(Part):
    def __init__(self, board: Board) -> None:
        self._board, self._session, self._settings = board, board.session, board.settings
        self._naming = self._session.action("student", self._take_name)
        self._copying = self._session.action("answer", self._copy)
        self._met: bool | None = None
        self._task, self._name = Html(classes="task-text"), Html(classes="task-name")
        self._line = Html(classes="task-goal steady")
        self.layout = box(self._task, self._name, self._line, classes="task")
        self._session.listen(self._draw)

    def remark(self) -> str:
        if not self._settings.goal:
            return ""
        nameless = not plain_name(self._settings.student) and say("It does not hold your name.")
        if self._met:
            return paragraph(say("It is your answer, and it meets the goal."), nameless)
        return paragraph(say("It is your answer, but it does not meet the goal yet."), nameless)

    def _copy(self, _: Action) -> None:
        self._session.page.copy_link(self._settings.to_link(), self.remark())

    def _take_name(self, action: Action) -> None:
        name = " ".join(action.value.split())[:LONGEST_NAME]
        seed = seed_of(name) if self._settings.personal else self._settings.seed
        self._board.open(self._settings.replace(student=name, seed=seed).to_link())

    def _draw(self) -> None:
        settings = self._settings
        self.layout.visible = bool(settings.task or settings.goal or settings.personal)
        self.layout.css_classes = ["task", *["given"] * self.layout.visible]
        # It scrolls if it is long, and the keyboard must be able to reach it for that.
        named = {"role": "region", "aria_label": say("Task"), "tabindex": 0}
        self._task.write(tag("p", settings.task, **named) if settings.task else None)
        as_typed = {"maxlength": LONGEST_NAME, "autocomplete": "name", **AS_TYPED}
        name = text_input(settings.student, self._naming, "", **as_typed)
        label = tag("label", tag("span", say("Your name")), name)
        # The usual button goes with the top bar.
        copy = button(say("Copy link"), self._copying) if "bar" in settings.hide else None
        self._name.write(tag("div", label, copy))
        needed = settings.personal and not plain_name(settings.student)
        self._name.css_classes = ["task-name", *["needed"] * needed]
        if not settings.goal:
            self._line.write()
        elif verdict := self._verdict():
            self._show(verdict)

    def _verdict(self) -> Verdict | None:
        settings = self._settings
        if not (settings.personal and (problem := name_problem(settings))):
            return verdict_on(self._session, settings.goal)
        if plain_name(settings.student):
            return Verdict(False, paragraph(say("This link will not pass."), problem))
        return Verdict(False, say("Type your name first: it gives you data of your own."))

    def _show(self, verdict: Verdict) -> None:
        met, frame = verdict.met, self._session.frame
        title = say("✓ Goal met") if met else say("Goal not met yet")
        next_step = say("Copy link gives your answer.") if met else None
        self._line.write(
            goal_line(title, paragraph(verdict.status, next_step), "met" if met else "")
        )
        if frame is None or frame.final:
            if met and self._met is False:
                self._session.page.announce(say("The goal is met."))
            self._met = met
