"""Holds every lesson to what it says."""

import re

import pytest

from lrweb.lessons.challenge import judge
from lrweb.lessons.course import course
from lrweb.lessons.settings import LearnSettings
from lrweb.lessons.syntax import CLAIM, SNIPPET, TRY
from tests.lessons.claims import NUMBER, Claim, claims_in, fault_in, measure

_CONVENTIONS = "0.5 0.95"  # the usual threshold and confidence level

each_lesson = pytest.mark.parametrize("lesson", course().values(), ids=course())


def verdict(lesson, link):
    return judge(lesson, measure(link))


@each_lesson
def test_each_claim_holds_in_a_run_of_its_settings(lesson):
    faults = [fault_in(lesson, claim) for claim in claims_in(lesson.text)]
    assert faults
    assert [fault for fault in faults if fault] == []


@pytest.mark.parametrize(
    ("words", "check"),
    [("61 rows", "rows"), ("0.72", "sigmoid(1)"), ("74%", "sigmoid(1)"), ("none", "mistakes == 0")],
)
def test_a_wrong_claim_is_caught(words, check):
    assert fault_in(course()["score"], Claim(words, check, piece=""))


def test_a_claim_belongs_to_the_last_link_under_its_heading():
    text = "[1]{a} [go](try:rate=2) [2]{b}\n\n[3]{c}\n## Next\n[4]{d}"
    assert [claim.piece for claim in claims_in(text)] == ["", "rate=2", "rate=2", ""]


@each_lesson
def test_no_figure_is_left_unchecked(lesson):
    """A figure is a claim, or a setting, or the challenge's goal. Single digits are just words."""
    links = " ".join(found["piece"] for found in TRY.finditer(lesson.text))
    declared = f"{_CONVENTIONS} {lesson.settings} {links} {lesson.challenge.goal}"
    known = {float(number) for number in re.findall(r"\d+(?:\.\d+)?(?:e-\d+)?", declared)}
    prose = lesson.text
    for pattern in (SNIPPET, CLAIM, re.compile(r"\]\(.*?\)|[Ll]essons? \d+|`.*?`")):
        prose = pattern.sub("", prose)
    figures = {
        abs(float(digits.replace("−", "-").replace(",", ""))) / (100 if percent else 1)
        for digits, _, percent in NUMBER.findall(prose)
    }
    assert figures - known - set(range(10)) == set()


@each_lesson
def test_each_snippet_prints_what_the_lesson_shows(lesson, capsys):
    snippets = list(SNIPPET.finditer(lesson.text))
    assert any("import numpy" in snippet["code"] for snippet in snippets)
    for snippet in snippets:
        exec(snippet["code"], {})
        assert capsys.readouterr().out == snippet["output"]


@each_lesson
def test_the_challenge_starts_unmet_and_can_be_met(lesson):
    setup = lesson.link(lesson.challenge.setup)
    assert not verdict(lesson, setup).met

    settings = LearnSettings.from_link(setup)
    solved = settings.replace(**settings.changes_in(lesson.challenge.solution))
    assert verdict(lesson, solved.to_link()).met


@each_lesson
def test_no_link_in_the_text_meets_the_challenge_for_the_reader(lesson):
    verdicts = {
        t["piece"]: verdict(lesson, lesson.link(t["piece"])) for t in TRY.finditer(lesson.text)
    }
    assert [piece for piece, judged in verdicts.items() if judged and judged.met] == []


def test_a_challenge_cannot_be_met_on_easier_data():
    lesson = course()["boundary"]
    easier = lesson.link("data=circles&degree=2")
    assert measure(easier).evaluate(lesson.challenge.goal)
    assert verdict(lesson, easier) is None
