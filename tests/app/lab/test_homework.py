"""Setting a task, working under its locks, and the table of answers."""

import csv
import io

import openpyxl
import pytest

from lrweb.app.kit.bound import Control
from lrweb.settings.lab import LabSettings
from lrweb.settings.lab_tasks import LOCK_KEYS, seed_of
from tests.app.lab.conftest import Lab

EVERY_LOCK = "".join(f"&lock={key}" for key in LOCK_KEYS)


@pytest.fixture
def teacher():
    lab = Lab().open("data=circles")
    lab.page.address = "https://example.org/"
    lab.page.act("fold.lab.homework")
    return lab


def last(lab, kind):
    return next(each for each in reversed(lab.sent) if each["type"] == kind)


def check(lab, task, text):
    lab.act("homework", "check")
    lab.act("answers", "link", task)
    lab.act("answers", "pasted", text)
    lab.page.act("lab.answers", "check")


def test_the_form_writes_a_link_and_says_if_its_goal_is_met_already(teacher):
    teacher.act("homework", "task", "Part the rings.")
    teacher.act("goal-menu", "name 0", "accuracy")
    teacher.act("goal-menu", "value 0", "10%")
    assert "Met already" in teacher.text
    teacher.act("homework", "copy")
    assert "met already" in last(teacher, "copy")["confirmation"]
    teacher.act("goal-menu", "value 0", "0,9")
    teacher.act("goal-menu", "add 0")
    teacher.act("goal-menu", "name 1", "optimizer")
    teacher.act("goal-menu", "value 1", "custom")
    teacher.act("homework", "lock degree", "false")
    assert "Met already" not in teacher.text
    teacher.act("homework", "copy")
    task = LabSettings.from_link(last(teacher, "copy")["text"])
    assert (task.data, task.task) == ("circles", "Part the rings.")
    assert task.goal == 'accuracy >= 0.9 and optimizer == "custom"'
    assert (
        {"data", "points", "lambda", "start"} <= {*task.lock} <= {*LOCK_KEYS} - {"degree", "rate"}
    )
    assert teacher.settings.lock == []


def test_leaving_a_task_unlocks_it_and_makes_it_the_draft(teacher):
    teacher.open("task=Go&goal=loss<0.1&lock=noise&degree=2")
    teacher.act("homework", "leave")
    teacher.set(noise=2.0)
    teacher.act("homework", "copy")
    expected = LabSettings(task="Go", goal="loss<0.1", lock=["noise"], degree=2, noise=2.0)
    assert last(teacher, "copy")["text"].endswith(expected.to_link())


def test_the_line_follows_the_goal(lab):
    lab.open("data=circles&goal=accuracy>=0.9")
    assert "Goal not met yet Needed: Training accuracy ≥ 0.9 (now 0.55" in lab.text
    assert "does not meet" in lab.view.share()[1]
    lab.set(degree=2)
    assert "✓ Goal met" in lab.text
    assert "it meets the goal" in lab.view.share()[1]


@pytest.mark.parametrize(
    ("tab", "gesture"),
    [
        ("progress", lambda lab: lab.tap("surface", 0.5, 0.5)),
        ("progress", lambda lab: lab.tap("progress", 3, 0.5)),
        ("progress", lambda lab: lab.drag("boundary", lab.now.rows.features[0], (0, 0))),
        ("progress", lambda lab: (lab.act("tool", "0"), lab.tap("boundary", 0, 0))),
        ("progress", lambda lab: lab.act("optimizer", "newton", "true")),
        ("progress", lambda lab: lab.act("rule", "", "w = w - g")),
        ("progress", lambda lab: lab.page.step_history("lab", "undo")),
        ("path", lambda lab: lab.tap("path", 0.1, 0)),
        ("scores", lambda lab: lab.drag("scores", (0.5, 1), (0.8, 1))),
    ],
)
def test_nothing_changes_a_locked_setting(lab, tab, gesture):
    for locks, changes in (("", True), (EVERY_LOCK, False)):
        lab.set(noise=0.5)  # for Undo to lead to
        lab.open(f"optimizer=custom&tab={tab}{locks}")
        before = lab.settings.to_link()
        gesture(lab)
        lab.runner.finish()
        assert (lab.settings.to_link() != before) is changes


def test_locked_controls_are_disabled_and_spring_back(lab):
    names = [*LOCK_KEYS.values(), "rates"]
    parts = [part for part in map(lab.board.control, names) if isinstance(part, Control)]
    lab.open(EVERY_LOCK)
    assert [part for part in parts if not part.widget.disabled] == []
    lab.board.control("noise").widget.value = 2.0
    assert lab.board.control("noise").widget.value == lab.settings.noise == 1.0
    lab.open()
    assert [part for part in parts if part.widget.disabled] == []


def test_a_free_setting_does_not_carry_a_locked_one_along(lab):
    lab.open("lock=degree&lock=step&step=3")
    lab.set(data="moons")
    assert (lab.settings.degree, lab.settings.size, lab.settings.step) == (1, 300, 3)
    lab.set(start=(1.0,), step=0)
    assert (lab.settings.start, lab.settings.step) == ((1.0,), 3)


def test_a_name_gives_its_own_data(lab):
    lab.open("goal=loss<9&personal=true")
    assert "Type your name first" in lab.text
    lab.act("student", "", "  Ada   Lovelace ")
    lab.set(seed=4)
    assert (lab.settings.student, lab.settings.seed) == ("Ada Lovelace", seed_of("adalovelace"))
    assert "✓ Goal met" in lab.text
    assert "will not pass" in lab.open("goal=loss<9&personal=true&student=Ada&seed=4").text


def test_a_links_words_stay_text(teacher):
    word = "</textarea><img%20src=x%20onerror=alert(1)>"
    hostile = f"task={word}&student={word}&goal=`{word}`>1"
    assert "The goal cannot be used" in teacher.open(hostile).text
    check(teacher, "goal=loss<9".replace("<", "%3C"), "<img src=x> #view=lab&student=%3Cimg%3E")
    teacher.runner.finish()
    teacher.act("homework", "leave")
    assert "&lt;img" in teacher.html
    assert "<img" not in teacher.html
    assert "at most 1,000 characters" in teacher.open("task=" + "a" * 1001).problems[0]


def test_the_table_downloads_with_its_text_as_text(teacher):
    check(teacher, "goal=true", "@SUM(1) #goal=true&student=%3D1%2B1\n#goal=true&student=007")
    teacher.runner.finish()
    teacher.act("answers", "csv")
    rows = list(csv.reader(io.StringIO(last(teacher, "download")["content"].decode("utf-8-sig"))))
    assert (rows[1][1], rows[1][2], rows[1][5]) == ("'=1+1", "yes", "'@SUM(1")
    teacher.act("answers", "xlsx")
    sheet = openpyxl.load_workbook(io.BytesIO(last(teacher, "download")["content"])).active
    assert [(each.value, each.data_type) for each in sheet["B"][1:]] == [
        ("=1+1", "s"),
        ("007", "s"),
    ]


def test_cancel_keeps_the_answers_checked_so_far(teacher):
    check(teacher, "goal=true", " ".join(f"#goal=true&seed={seed}" for seed in range(400)))
    while not (teacher.runner.progress and teacher.runner.progress.fraction):
        teacher.runner.advance()
    assert str(teacher.runner.progress.message) == "Checking the answers"
    teacher.runner.stop()
    assert "of 400 answers" in teacher.text
    assert "Open answer 1" in teacher.html


@pytest.mark.parametrize(
    ("tab", "key", "invitation"),
    [
        ("progress", "start", "Click to start"),
        ("path", "lambda", "Click to set λ"),
        ("scores", "threshold", "Drag the line"),
    ],
)
def test_a_plot_invites_no_gesture_that_is_locked(lab, tab, key, invitation):
    assert invitation in lab.open(f"tab={tab}").text
    assert invitation not in lab.open(f"tab={tab}&lock={key}").text


@pytest.mark.parametrize(
    ("chart", "link"),
    [
        ("boundary", "lock=points"),
        ("path", "tab=path&lock=lambda"),
        ("scores", "tab=scores&lock=threshold"),
    ],
)
def test_what_is_locked_leaves_a_finger_free_to_scroll(lab, chart, link):
    for fragment, free in ((link.partition("lock")[0], True), (link, False)):
        handles = lab.open(fragment).board.chart(chart).plot.figure.tags[1]
        assert bool(len(handles.data["x"])) is free


def test_the_address_keeps_the_form_through_a_reload(teacher):
    assert teacher.view.address() == teacher.settings.to_link()
    teacher.act("homework", "task", "Rings & </textarea>\n#2: 50%+")
    teacher.act("goal", "", "loss < 0.3")
    teacher.act("homework", "lock degree", "false")
    teacher.act("homework", "personal", "true")
    again = Lab().open(teacher.view.address())
    assert (again.problems, again.settings.lock) == ([], [])
    assert "&lt;/textarea" in again.html
    assert again.view.address() == teacher.view.address()
    assert "draft" not in again.view.share()[0]
    for each in (teacher, again):
        each.act("homework", "copy")
    assert last(teacher, "copy")["text"].endswith(task := last(again, "copy")["text"])
    assert "draft" not in again.open(task).view.address()
    assert "1,000 characters" in again.open("draft=task%3D" + "a" * 1001).problems[0]


def test_a_task_without_the_top_bar_can_still_be_answered(lab):
    assert "lab.answer" not in lab.open("goal=loss<9").html
    assert "lab.answer" in lab.open("goal=loss<9&hide=bar").html
    lab.act("answer")
    assert last(lab, "copy")["text"].endswith(lab.settings.to_link())


def test_a_rule_is_asked_for_written_and_checked(teacher):
    task = "optimizer=custom&steps=8&goal=gap%3C1e-6&lock=optimizer&lock=steps&lock=start"
    teacher.open(task)
    teacher.act("rule", "", "move = -solve(H, g)  # <Newton's>\nw = search(w, move)")
    assert "✓ Goal met" in teacher.text
    check(teacher, task, f"Ada (#{teacher.view.share()[0]}), Bo #{task}")
    teacher.runner.finish()
    assert "Goal met: 1 of 2" in teacher.text


def test_the_table_goes_when_other_answers_are_pasted(teacher):
    check(teacher, "goal=true", "#goal=true&student=Ada")
    teacher.runner.finish()
    assert "Goal met: 1 of 1" in teacher.text
    teacher.act("answers", "pasted", "#goal=true&student=Bo")
    assert "Goal met: 1 of 1" not in teacher.text
