"""The course, through the built page."""

from itertools import groupby

import pytest
from playwright.sync_api import expect

from lrweb.lessons.course import course
from lrweb.lessons.syntax import TRY
from tests.e2e.harness import DESKTOP

SMALL_PHONE = {"width": 360, "height": 640}

# What is drawn, and where: the data behind each figure that is on screen.
_DRAWN = """() => JSON.stringify([...Bokeh.index.all_views()]
  .filter((view) => view.model.name?.endsWith(" plot") && view.el.checkVisibility())
  .sort((a, b) => a.el.getBoundingClientRect().x - b.el.getBoundingClientRect().x)
  .map(({ model }) => [model.name, model.renderers.map(({ data_source: { data } }) =>
    (data instanceof Map ? [...data.values()] : Object.values(data)).map(String))]))"""


def text_of(visitor, lesson):
    text = visitor.page.locator(f"#lesson[data-page={lesson.name}]")
    expect(text.locator("h1")).to_have_text(lesson.title)
    return text


def follow(visitor, link):
    link.click()
    visitor.ready()


@pytest.mark.parametrize("lesson", course().values(), ids=course())
def test_every_try_this_link_changes_the_plots(visitor, lesson):
    visitor.open(lesson.link()[1:])
    text = text_of(visitor, lesson)
    text.locator("details").evaluate_all("folds => folds.forEach((fold) => (fold.open = true))")
    links = text.locator("a.try").all()
    assert len(links) == len(TRY.findall(lesson.text)) > 0

    before = visitor.page.evaluate(_DRAWN)
    assert before != "[]"
    # A challenge may open with the scene that the text has just left.
    for _, (link, *_) in groupby(links, key=lambda link: link.get_attribute("href")):
        follow(visitor, link)
        drawn = visitor.page.evaluate(_DRAWN)
        assert drawn not in (before, "[]"), link.text_content()
        assert not visitor.page.get_by_role("alert").all_inner_texts()
        before = drawn


def test_back_returns_to_the_lesson_from_the_lab(visitor):
    lesson = course()["boundary"]
    visitor.open(lesson.link("data=moons&degree=3")[1:])
    drawn = visitor.page.evaluate(_DRAWN)
    follow(visitor, visitor.page.get_by_role("link", name="Open in the Lab"))
    assert (visitor.link["view"], visitor.link["degree"]) == (["lab"], ["3"])
    expect(visitor.page.locator("#lesson")).to_be_hidden()

    visitor.page.go_back()
    expect(text_of(visitor, lesson)).to_be_visible()
    visitor.ready()
    assert visitor.page.evaluate(_DRAWN) == drawn


def test_the_course_ends_in_classify(visitor):
    visitor.open(course()["real-table"].link()[1:])
    follow(visitor, visitor.page.get_by_role("link", name="Open this model in Classify"))
    results = visitor.download("Download results").json()
    assert (results["target"], results["rows_used"]) == ("Survived", 891)


def test_a_lesson_can_be_read_before_python_starts(new_visitor):
    reader = new_visitor()
    held = []
    reader.page.context.route("**/*.wasm*", held.append)
    reader.page.goto(reader.host.url + course()["score"].link())
    expect(text_of(reader, course()["score"]).locator("math").first).to_be_visible()
    reader.page.get_by_role("link", name="Next").click()
    text_of(reader, course()["straight-line"])
    assert reader.state == "loading"


def test_each_lesson_has_its_own_page_title(visitor):
    usual = visitor.open("view=lab").page.title()
    for lesson in list(course().values())[:2]:
        visitor.open(lesson.link()[1:])
        expect(visitor.page).to_have_title(f"{lesson.title} · lrweb")
    expect(visitor.go_to("Lab").page).to_have_title(usual)


@pytest.mark.parametrize("viewport", [DESKTOP, SMALL_PHONE], ids=["laptop", "phone"])
def test_back_and_reload_return_to_the_place_in_the_text(visitor, viewport):
    lesson = course()["gradient"]
    reader = visitor.resize(viewport).open("view=learn").open(lesson.link()[1:])
    page, text = reader.page, text_of(reader, lesson)
    fold = text.locator("details").nth(1)
    fold.locator("summary").click()
    page.mouse.wheel(0, 130)
    page.wait_for_timeout(500)
    place = fold.bounding_box()["y"]
    assert page.evaluate("scrollY") > 500

    def assert_back_in_place():
        expect(text_of(reader, lesson)).to_be_visible()
        reader.ready()
        assert text.locator("details[open]").all_inner_texts() == [fold.inner_text()]
        assert fold.bounding_box()["y"] == pytest.approx(place, abs=2)

    reader.open(course()["l2"].link()[1:])
    text_of(reader, course()["l2"])
    assert page.evaluate("scrollY") == 0
    page.go_back()
    assert_back_in_place()

    reader.go_to("Lab")
    assert page.evaluate("scrollY") == 0
    page.go_back()
    assert_back_in_place()

    reader.go_to("Lab").go_to("Learn")
    assert_back_in_place()

    page.reload()
    assert_back_in_place()
