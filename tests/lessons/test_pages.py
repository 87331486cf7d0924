import re
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest

from lrweb.lessons.course import course
from lrweb.lessons.markup import text_html
from lrweb.lessons.render import pages
from lrweb.lessons.settings import LearnSettings
from lrweb.plots.theme import class_style

STYLES = (Path(__file__).parents[2] / "site" / "lesson.css").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def built():
    return pages()


def links_in(html):
    return [unescape(href) for href in re.findall(r'href="(.*?)"', html)]


def test_the_index_lists_all_nineteen_lessons_in_order(built):
    assert links_in(built["index.html"]) == [lesson.link() for lesson in course().values()]
    assert len(course()) == 19


def test_next_and_previous_lead_through_the_whole_course(built):
    names = list(course())
    for relation, order in (("next", names), ("prev", names[::-1])):
        pattern = rf'rel="{relation}" href="#view=learn&amp;lesson=([\w-]+)"'
        led_to = [re.findall(pattern, built[f"{name}.html"]) for name in order]
        assert led_to == [[name] for name in order[1:]] + [[]]


def test_a_lesson_called_by_its_number_is_the_one_linked():
    text = "".join(lesson.text for lesson in course().values())
    called = re.findall(r"\[[Ll]esson (\d+)\]\(lesson:([\w-]+)\)", text)
    assert called
    assert [(str(course()[name].number), name) for _, name in called] == called


@pytest.mark.parametrize("name", course())
def test_no_source_notation_reaches_the_reader(built, name):
    text = re.sub(r"<(pre|code|textarea).*?</\1>", "", built[f"{name}.html"], flags=re.DOTALL)
    assert re.findall(r".{0,20}(?:\\|\$|\]\{|\]\(|\*\*|try:).{0,20}", text) == []
    assert "<math" in text


@pytest.mark.parametrize("name", course())
def test_derivations_are_folded_and_the_challenge_is_not(built, name):
    unfolded = re.sub(r"<details>.*?</details>", "<fold>", built[f"{name}.html"], flags=re.DOTALL)
    assert re.search(r"<h2>Going further</h2>\s*(<fold>)+<h2>Challenge</h2>", unfolded)


def test_a_formula_keeps_its_comma_and_its_bars_close():
    html = text_html(replace(course()["score"], text="If $|w|$, then $z$ is $1/2$."))
    assert re.findall(r'"unbroken">.*?</math></span>(.)</span>', html) == [",", "."]
    assert html.count('lspace="0"') == 3


def test_symbols_have_the_colours_of_the_plots(built):
    tints = dict(re.findall(r"\.tint-(\w+) \{ --tint: (#\w+);", STYLES))
    assert set(re.findall(r'class="tint-(\w+)"', "".join(built.values()))) == set(tints)
    for code, name in enumerate(["negative", "positive", "third"]):
        assert tints[name] == class_style(code).colour


def test_a_link_holds_only_what_differs_from_its_lesson():
    settings = LearnSettings.from_link("view=learn&lesson=l2")
    assert settings.to_link() == "v=1&view=learn&lesson=l2"

    # 1 is the Lab's default, but not this lesson's.
    settings.degree = 1
    assert settings.to_link() == "v=1&view=learn&lesson=l2&degree=1"
    assert LearnSettings.from_link(settings.to_link()).values() == settings.values()


@pytest.mark.parametrize("piece", ["lesson=../x", "lesson=l2&plot=os", "lesson=l2&control=param"])
def test_a_link_can_name_only_what_the_course_has(piece):
    _, problems = LearnSettings.read_link(piece)
    assert "must be one of" in problems[0]
