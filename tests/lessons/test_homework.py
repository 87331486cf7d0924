"""Goals, seeds, and answers checked against the teacher's task."""

import math
import time
from urllib.parse import quote

import pytest
from sklearn import metrics

from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.race import current
from lrweb.core.work import finish
from lrweb.lessons.homework import answers
from lrweb.lessons.homework.answers import Marking
from lrweb.lessons.homework.goal import QUANTITIES, Goal, measure, write_goal
from lrweb.lessons.homework.pasted import links_in
from lrweb.lessons.measurements import Measurements
from lrweb.notices import Refusal
from lrweb.settings.lab import LabSettings
from lrweb.settings.lab_fields import Point
from lrweb.settings.lab_tasks import LOCK_KEYS, OF_THE_TASK, VIEWING, seed_of

SITE = "https://example.org/lrweb/#"
TASK = LabSettings(
    data="circles",
    task="Part the rings.",
    goal="accuracy >= 0.9",
    lock=[key for key in LOCK_KEYS if key != "degree"],
)
PERSONAL = TASK.replace(personal=True)


def link(task=TASK, **changes):
    return SITE + task.replace(**changes).to_link()


def checked(*lines, task=TASK):
    return finish(Marking(link(task)).check("\n".join(lines)))


def attempt(goal, settings=""):
    return finish(Goal(goal).attempt(Experiment(LabSettings.from_link(settings))))


@pytest.fixture(autouse=True)
def _nothing_is_run(monkeypatch):
    monkeypatch.delattr(Measurements, "evaluate")


def test_every_setting_can_be_locked_or_changes_no_result():
    known = {*LOCK_KEYS.values(), *VIEWING, *OF_THE_TASK, "view", "follow", "standardize"}
    assert set(LabSettings.fields()) == known


def test_measurements_are_those_of_scikit_learn():
    experiment = Experiment(LabSettings(data="overlapping", threshold=0.4, step=7))
    values, test = finish(measure(experiment, QUANTITIES)), finish(current(experiment)).test
    truth, chance = test.labels, test.probabilities[:, 1]
    expected = {
        "test_loss": metrics.log_loss(truth, chance),
        "test_accuracy": metrics.accuracy_score(truth, chance >= 0.4),
        "auc": metrics.roc_auc_score(truth, chance),
        "recall": metrics.recall_score(truth, chance >= 0.4),
        "precision": metrics.precision_score(truth, chance >= 0.4),
        "step": 7,
    }
    assert {name: values[name] for name in expected} == pytest.approx(expected)
    assert (values["optimizer"], values["converged"]) == ("gd", "no")


@pytest.mark.parametrize("data", ["penguins", "blank", "separable", "titanic&feature=Age"])
def test_every_measurement_is_a_number_or_missing_on_other_data(data):
    experiment = Experiment(LabSettings.from_link(f"data={data}&test_share=0&rate=1e6"))
    values = finish(measure(experiment, QUANTITIES))
    assert math.isnan(values["auc"])
    assert 0 <= values["accuracy"] <= 1


@pytest.mark.parametrize(
    ("goal", "settings", "met"),
    [
        ("gap < 1e-6 and step <= 12", "optimizer=newton", True),
        ("gap < 1e-6 and step <= 12", "", False),
        ('converged == "yes"', "optimizer=newton", True),
        ('converged == "yes"', "optimizer=newton&step=1", False),
        ('optimizer == "custom" and loss < 0.6', "optimizer=custom&rate=0.5", True),
        ('optimizer == "custom"', "optimizer=custom&lambda=0.1&l1_ratio=1", False),
        ('optimizer in ("gd", "adam")', "optimizer=none", False),
        ("abs(w1 - 2) < 0.1 or b > 5", "optimizer=none&start=0,2.05", True),
        ("not test_loss > 9", "test_share=0", False),
        ("recall >= 0", "data=penguins", False),
        ("9 ** 9 ** 9 ** 9 > loss / 0", "", False),
    ],
)
def test_a_goal_is_judged_at_the_step_shown(goal, settings, met):
    assert attempt(goal, settings).met is met


@pytest.mark.parametrize(
    "goal",
    [
        "__import__('os').system('true') == 0",
        "evaluate('1') == 1",
        "loss.__class__ == 1",
        "settings == 1",
        "`_experiment` == 1",
        "[x for x in weights]",
        "(lambda: 1)() == 1",
        "'a' * 999999999999 == 'b'",
        "(" * 140 + "loss" + ")" * 140,
        "not " * 70 + "true",
        'optimizer == "costum"',
        "loss",
        "",
    ],
)
def test_a_goal_that_is_no_condition_is_refused(goal):
    with pytest.raises(Refusal, match="The goal cannot be used"):
        Goal(goal)


def test_the_menus_read_back_what_they_write():
    text = 'gap <= 1e-06 and w1 > -2 and optimizer != "newton"'
    assert write_goal(Goal(text).requirements) == text
    assert Goal("gap < 1 or loss < 1").requirements == []


def test_a_seed_depends_only_on_the_letters_of_the_name():
    spellings = ["Zoë O'Neil", " ZOË  O’NEIL ", "zoe\u0308oneil", "Ｚｏë\u00a0O\u200bNeil."]
    assert {seed_of(each) for each in spellings} == {seed_of("zoëoneil")}
    assert seed_of("Işık İnce") == seed_of("IŞIK İNCE") == seed_of("ışık ince")
    assert len({seed_of(each) for each in ("Zoe", "Zoë", "王芳", "王方", "किरण", "करण")}) == 6
    assert seed_of("123456789") == 0xCBF43926 - 2**31  # the check value of CRC-32
    assert LabSettings.from_link("personal=true&student=Ada").seed == seed_of("Ada")


def test_an_answer_is_recomputed():
    good, poor, viewed = checked(
        link(degree=2, student="Ada"), link(), link(degree=3, surface="3d", tab="roc", lock=[])
    )
    assert (good.name, good.met, poor.met, viewed.met) == ("Ada", True, False, True)
    assert poor.reason.startswith("Training accuracy: 0.")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"goal": "accuracy >= 0.1"}, "Its goal is not the task's."),
        ({"goal": "accuracy >= 0.9 or true"}, "Its goal is not the task's."),
        ({"goal": "exit()"}, "Its goal is not the task's."),
        ({"goal": ""}, "It has no goal"),
        ({"noise": 0.1, "lock": []}, "Locked, but changed: Noise."),
        ({"lambda_": 1e-9, "seed": 3}, "Locked, but changed: Seed and Penalty strength λ."),
        ({"points": [Point(0.0, 0.0, None, 3)]}, "Points were moved"),
    ],
)
def test_an_edited_task_does_not_pass(changes, reason):
    (answer,) = checked(link(degree=2, **changes))
    assert answer.met is False
    assert reason in answer.reason


def test_a_locked_setting_cannot_be_changed_by_another_key():
    sly, broken = checked(f"{link(degree=2)}&standardize=false", f"{link(degree=2)}&steps=1e99")
    assert (sly.met, sly.reason) == (False, "Locked, but changed: Scaling.")
    assert (broken.met, "cannot be used" in broken.reason) == (False, True)


def test_each_name_is_held_to_its_own_data():
    def answer(name, seed, **more):
        return link(PERSONAL, degree=2, student=name, seed=seed_of(seed), **more)

    task = PERSONAL.replace(goal="accuracy >= 0.9 and loss > 0")
    lines = [answer(*each, goal=task.goal) for each in (("Ada", "ada"), ("Bo", "bo"), ("", ""))]
    lines.append(answer("Cy", "Ada", goal=task.goal, personal=False))
    ada, bo, nobody, cy = checked(*lines, task=task)
    assert [each.met for each in (ada, bo, nobody, cy)] == [True, True, False, False]
    assert ada.reason != bo.reason
    assert "no name" in nobody.reason
    assert cy.reason == "Its seed is not the one that its name gives."


def test_half_a_character_spoils_no_answer():
    (answer,) = checked(f"\ud83d Ada {link(degree=2)}&student=\ud83dAda")
    assert (answer.name, answer.label, answer.met) == ("?Ada", "? Ada", True)


def test_duplicates_are_marked():
    lines = [("Ada", 2), ("Bo", 2), ("A DA", 3), ("Cy", 4), ("", 5), ("", 6)]
    found = checked(*(link(student=name, degree=degree) for name, degree in lines))
    marks = ["", "Same settings as no. 1.", "Same name as no. 1.", "", "", ""]
    assert [each.duplicate for each in found] == marks


ONE, TWO = link(degree=2), link(degree=3)
WRAPPED = f"https://filter.example/?url={quote(ONE, safe='')}&data=05"


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (f"Ada: {ONE}.\r\nBo\t{TWO}", ["Ada", "Bo"]),
        (f"From: Ada\n\n> <{ONE}>\nSee https://example.org/#top\n({TWO}) Bo", ["From: Ada", "Bo"]),
        (f"Ada,{ONE},Bo,{TWO},", ["Ada", "Bo"]),
        (f"[Ada]({ONE}); 王芳：{TWO}。", ["Ada", "王芳："]),
        (f"{ONE}{TWO.removeprefix('x')}", ["", ""]),
        (f'"{WRAPPED}"\n<a href="{TWO.replace("&", "&amp;")}">', ["", "a href="]),
        (f"{ONE.removeprefix(SITE)} #{TWO.removeprefix(SITE)}", ["", ""]),
    ],
)
def test_links_are_found_among_other_text(text, labels):
    fragments = [each.removeprefix(SITE) for each in (ONE, TWO)]
    assert list(links_in(text)) == list(zip(fragments, labels, strict=True))


@pytest.mark.parametrize(
    "piece", ["#", "http://", "&lock=a", "#goal=&lock=", "%23&", "a", "a ", "\n", "#goal=1 ", "."]
)
def test_no_pasted_text_takes_long(piece):
    began = time.process_time()
    text = "#goal=" + piece * (answers.MOST_PASTED // len(piece) - 9)
    try:
        assert not any(each.met for each in checked(text))
    except Refusal as refusal:
        assert "at most 500 answers" in str(refusal)
    assert time.process_time() - began < 3


def test_a_costly_answer_does_not_hold_up_the_rest(monkeypatch):
    task = TASK.replace(lock=[])
    monkeypatch.setattr(answers, "MOST_SECONDS", 0.5)
    costly = link(task, degree=8, size=2000, steps=5000, optimizer=["sgd"], whole_passes=True)
    slow, quick = checked(costly, link(task, degree=2), task=task)
    assert (slow.met, quick.met) == (None, True)


def test_an_answer_that_the_lab_refuses_gives_its_reason():
    task = TASK.replace(lock=[])
    lines = (link(task, data=name) for name in ("own", "<b>"))
    assert [(each.met, bool(each.reason)) for each in checked(*lines, task=task)] == [
        (False, True)
    ] * 2
