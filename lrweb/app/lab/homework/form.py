"""The teacher's fold: a task, its goal and its locks, which go into a link."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from lrweb.analysis.lab.data.data_sets import BLANK
from lrweb.app.kit.elements import button, buttons, checkbox, field, flow, hint, text_area
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.lab.board import Board
from lrweb.app.lab.homework.banner import goal_line, verdict_on
from lrweb.app.lab.homework.checker import AnswerChecker
from lrweb.app.lab.homework.goal_menus import GoalMenus
from lrweb.app.page import Action
from lrweb.lessons.homework.answers import Marking
from lrweb.link import write_pairs
from lrweb.markup import Content, tag
from lrweb.settings.lab import LabSettings
from lrweb.settings.lab_tasks import LOCK_KEYS, LOCKABLE, LONGEST_TASK, OF_THE_TASK
from lrweb.translation import N_
from lrweb.wording import paragraph, say

_GROUPS = {
    "data": N_("Lock the data"),
    "model": N_("Lock the model"),
    "optimizer": N_("Lock the optimiser"),
}


class TaskForm(Part):
    """The draft is kept apart from the settings, so that its locks do not bind the teacher."""

    def __init__(self, board: Board, checker: AnswerChecker) -> None:
        self._board, self._checker = board, checker
        self._session, self._settings = board.session, board.settings
        self._text, self._personal = "", False
        self._locks = {*LOCKABLE["data"], *LOCKABLE["model"]}
        self._action = self._session.action("homework", self._act)
        self._goal = GoalMenus(self._session, self._draw_line)
        self._task, self._choices, self._buttons = Html(), Html(), Html()
        self._line = Html(classes="task-goal")
        self._draft = box(self._task, self._goal, self._line, self._choices)
        self.layout = box(self._draft, self._buttons, classes="stack homework")
        self._untouched = self._values()
        self._write_task()
        self._session.listen(self._draw)

    def draft(self) -> str:
        values, fields = self._values(), self._settings.fields()
        if self._in_a_task or values == self._untouched:
            return ""
        return write_pairs(pair for key, x in values.items() for pair in fields[key].write(key, x))

    def restore(self, draft: str) -> list[str]:
        settings, problems = LabSettings.read_link(draft)
        self._take(settings)
        self._draw()
        return problems

    def _values(self) -> dict[str, Any]:
        lock = [key for key, name in LOCK_KEYS.items() if name in self._locks]
        task, goal = self._text.strip(), self._goal.text
        return {"task": task, "goal": goal, "lock": lock, "personal": self._personal}

    def _take(self, task: LabSettings) -> None:
        self._text, self._personal = task.task, task.personal
        self._locks = {LOCK_KEYS[key] for key in task.lock}
        self._goal.show(task.goal)
        self._write_task()

    @property
    def _in_a_task(self) -> bool:
        return any(getattr(self._settings, name) for name in OF_THE_TASK)

    def _act(self, action: Action) -> None:
        kind, _, name = action.key.partition(" ")
        on = action.value == "true"
        if kind == "task":  # drawing its box again would take the caret away
            self._text = action.value[:LONGEST_TASK]
            return
        if kind == "personal":
            self._personal = on
        elif kind in ("lock", "group"):
            names = set(LOCKABLE[name] if kind == "group" else [name])
            self._locks = self._locks | names if on else self._locks - names
        elif kind == "copy":
            self._copy()
        elif kind == "leave":
            self._leave()
        elif kind == "check":
            self._checker.open()
        self._draw()

    def _fragment(self) -> str:
        seed = 0 if self._personal else self._settings.seed
        return self._settings.replace(**self._values(), seed=seed).to_link()

    def _copy(self) -> None:
        fragment = self._fragment()
        Marking(fragment)  # refuses a task whose answers could not be checked
        self._checker.use(fragment)
        verdict = verdict_on(self._session, self._goal.text)
        already = verdict and verdict.met and say("Its goal is met already.")
        keep = say("Keep it: you will check the answers against it.")
        self._session.page.copy_link(fragment, paragraph(already, keep))

    def _leave(self) -> None:
        """The task on screen becomes the draft."""
        settings = self._settings
        self._take(settings)
        bare = {name: settings.fields()[name].default for name in OF_THE_TASK}
        self._board.open(settings.replace(**bare).to_link())

    def _write_task(self) -> None:
        example = say("Find a learning rate that reaches the optimum in 20 steps.")
        more = {"placeholder": example, "maxlength": LONGEST_TASK}
        area = text_area(self._text, self._action, "task", rows=3, data_live=True, **more)
        about = hint(say("Students start from the Lab as it stands now."))
        self._task.rewrite(flow(about, field(say("Task"), area)))

    def _draw(self) -> None:
        self._draft.visible = not self._in_a_task
        check = button(say("Check answers"), self._action, "check", "small")
        if self._in_a_task:
            leave = button(say("Leave the task"), self._action, "leave", "small")
            about = say("Leaving unlocks the controls, and lets you edit the task as a new one.")
            self._buttons.write(flow(buttons(check, leave), hint(about)))
            return
        self._draw_line()
        copy = button(say("Copy the task's link"), self._action, "copy", "primary small")
        self._buttons.write(buttons(copy, check))
        self._choices.write(flow(self._lock_groups(), self._own_data()))

    def _draw_line(self) -> None:
        if verdict := verdict_on(self._session, self._goal.text):
            title = say("Met already") if verdict.met else say("Not met at the start")
            self._line.write(goal_line(title, verdict.status, "caution" if verdict.met else ""))

    def _own_data(self) -> Content:
        mark = checkbox(
            say("Each name gets its own data"), self._personal, self._action, "personal"
        )
        if not self._personal:
            return mark
        if self._settings.data == BLANK:
            return mark, hint(say("Points placed by hand are the same for every name."))
        return mark, hint(say("Try a few seeds, to see that the goal suits other data too."))

    def _lock_groups(self) -> Iterator[Markup]:
        """Also of controls that do not apply yet, since a student's change may bring them in."""
        titles = {name: each.title for name, each in self._settings.fields().items()}
        titles["step"] = say("Step shown")
        for group, names in LOCKABLE.items():
            title = say(_GROUPS[group])
            every = checkbox(title, self._locks >= {*names}, self._action, f"group {group}")
            chips = (
                checkbox(titles[name], name in self._locks, self._action, f"lock {name}")
                for name in names
            )
            each = tag("div", chips, class_="chips", role="group", aria_label=title)
            yield tag("div", every, each, class_="locks")
