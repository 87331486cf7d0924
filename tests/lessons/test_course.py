"""Holds every lesson to what it says."""

import re

import pytest

from lrweb.lessons.challenge import judge
from lrweb.lessons.course import course
from lrweb.lessons.settings import LearnSettings
from lrweb.lessons.syntax import CLAIM, FIGURE, TRY
from tests.lessons.claims import SNIPPET, Claim, claims_in, fault_in, measure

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
        for digits, _, percent in FIGURE.findall(prose)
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


@each_lesson
def test_the_challenge_is_not_met_when_the_lesson_opens(lesson):
    opening = verdict(lesson, lesson.link())
    assert opening is None or not opening.met


def test_the_challenge_keeps_its_words_back_until_the_reader_starts_it_or_moves_something():
    lesson = course()["judging"]
    assert verdict(lesson, lesson.link()) is None
    assert verdict(lesson, lesson.link("threshold=0.9&show=confusion")) is None
    assert verdict(lesson, lesson.link("threshold=0.8")).status.startswith("Recall")


@each_lesson
def test_a_met_challenge_gives_no_order(lesson):
    setup = lesson.link(lesson.challenge.setup)
    settings = LearnSettings.from_link(setup)
    solved = settings.replace(**settings.changes_in(lesson.challenge.solution)).to_link()
    order = measure(setup).evaluate(f"f{lesson.challenge.order!r}")
    assert verdict(lesson, setup).status.endswith(order)
    assert order not in verdict(lesson, solved).status


@pytest.mark.parametrize(
    ("name", "piece"),
    [("gradient", "steps=5&start=1.05,1.6"), ("rare", "share=0.1&size=2000&balance=weights")],
)
def test_a_way_round_the_challenge_is_cautioned(name, piece):
    lesson = course()[name]
    assert verdict(lesson, lesson.link(piece)).status.endswith(f". {lesson.challenge.caution}")


_SOFTMAX = "plot=softmax&control=score_a"
_BADLY_SCALED = "data=badly-scaled&scaling=none"


@pytest.mark.parametrize(
    ("name", "piece"),
    [
        ("score", "start=-20,2.2,1.2&plot=odds"),
        ("straight-line", "outlier=0.5"),
        ("boundary", "data=xor&degree=2&threshold=0.55"),
        ("likelihood", "start=1.2,1.9&plot=row-loss"),
        ("log-loss", "data=two-valleys&loss=sigmoid-square&start=-1,3&plot=loss-slice"),
        ("gradient", "steps=5&rate=7&start=3,3"),
        ("gradient", "rate=5"),
        ("gradient", "rate=5&step=1"),
        ("gradient", "rate=10&steps=300&plot=traces"),
        ("scaling", "data=badly-scaled&share=&scaling=z&rate=20&steps=10&step=3"),
        ("stochastic", "optimizer=sgd&whole_passes=false&steps=300&rate=0.05&shuffle=false"),
        (
            "momentum",
            "data=badly-scaled&share=&seed=0&rate=1&optimizer=gd&optimizer=adam&steps=1000",
        ),
        ("curvature", f"{_BADLY_SCALED}&steps=30&optimizer=newton&optimizer=bfgs"),
        ("flexibility", "seed=4&degree=3"),
        ("flexibility", "seed=4&degree=8&size=1500"),
        ("flexibility", "seed=4&degree=6&lambda=0.01"),
        ("l2", "lambda=cv&plot=path"),
        ("l2", "lambda=0.01&plot=boundary&plot=path"),
        ("l1", "seed=14&lambda=0.15&l1_ratio=0.5&plot=path"),
        ("judging", "threshold=0.2&plot=roc"),
        ("rare", "share=0.1&size=2000&threshold=0.08&plot=confusion"),
        ("multiclass", f"{_SOFTMAX}&score_a=-1&score_b=-1&score_c=0.1"),
        ("multiclass", f"{_SOFTMAX}&score_a=11&score_b=11&score_c=12&multiclass=softmax"),
        ("reading", "plot=coverage&size=400&seed=3"),
        ("real-table", "lambda=0.1&missing=fill"),
    ],
)
def test_other_right_answers_are_credited(name, piece):
    lesson = course()[name]
    assert verdict(lesson, lesson.link(piece)).met


@pytest.mark.parametrize(
    ("name", "piece"),
    [
        ("score", "step=&optimizer=newton"),  # the computer chose the weights
        ("gradient", "steps=5&start=1.05,1.6"),  # it starts at the lowest point
        ("gradient", "rate=1&steps=300"),  # it arrives, but late
        ("curvature", f"{_BADLY_SCALED}&optimizer=newton"),
        ("l2", "lambda=0.001&plot=path"),  # better on the test rows, which must have no say
        ("rare", "share=0.1&size=2000&balance=weights"),
    ],
)
def test_a_way_round_the_challenge_is_not_credited(name, piece):
    lesson = course()[name]
    judged = verdict(lesson, lesson.link(piece))
    assert judged is None or not judged.met
