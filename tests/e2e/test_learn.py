"""The course, through the built page."""

import time

import pytest
from playwright.sync_api import expect

from lrweb.lessons.course import course
from lrweb.lessons.syntax import TRY
from tests.e2e.harness import PHONE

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
    for link in links:
        follow(visitor, link)
        drawn = visitor.page.evaluate(_DRAWN)
        assert drawn not in (before, "[]"), link.text_content()
        assert not visitor.alert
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


class Student:
    """Uses only what a finger can reach."""

    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page

    def tap(self, name):
        self.page.get_by_role("link", name=name).first.tap()
        self.visitor.ready()

    def slide(self, name, value):
        """Drag the slider's handle to this value."""
        handle = self.page.get_by_role("slider", name=name, exact=True)
        low, high = (float(handle.get_attribute(f"aria-value{end}")) for end in ("min", "max"))
        track, grip = handle.locator("xpath=../..").bounding_box(), handle.bounding_box()
        start = {"x": grip["x"] + grip["width"] / 2, "y": grip["y"] + grip["height"] / 2}
        end = start | {"x": track["x"] + track["width"] * (value - low) / (high - low)}
        # Browsers ignore a finger's first few pixels, so it goes by way of a point further off.
        beyond = start | {"x": start["x"] + 25}
        touches = (("Start", [start]), ("Move", [beyond]), ("Move", [end]), ("End", []))
        screen = self.page.context.new_cdp_session(self.page)
        # Dated a little apart: an instant drag is a fling, which swallows the next tap.
        began = time.time() - 0.6
        for index, (kind, points) in enumerate(touches):
            touch = {"type": f"touch{kind}", "touchPoints": points}
            screen.send("Input.dispatchTouchEvent", touch | {"timestamp": began + 0.2 * index})
        self.visitor.ready()

    def finish(self, name):
        """The challenge is met, and at the text's end its plot is still in view above it."""
        text = text_of(self.visitor, course()[name])
        expect(self.page.get_by_text("Challenge met")).to_be_in_viewport()
        text.get_by_role("link", name="Next").scroll_into_view_if_needed()
        # A canvas is rounded up to whole pixels, so a sliver of it is always clipped.
        expect(self.page.locator("#learn canvas:visible").first).to_be_in_viewport(ratio=0.99)
        assert self.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        self.tap("Next")
        expect(self.page.get_by_text("Challenge met")).to_be_hidden()


def test_a_student_on_a_phone_meets_the_first_six_challenges(new_visitor):
    student = Student(new_visitor(viewport=PHONE, has_touch=True).open("view=learn"))

    student.tap("From a score to a probability")
    student.tap("Let the test count too")
    for name, value in (("Intercept", -12), ("test mark", 1.4), ("interview mark", 0.8)):
        student.slide(name, value)
    student.page.get_by_role("button", name="Step and sigmoid", exact=True).tap()
    expect(student.page.get_by_text("The step function gets").first).to_be_visible()
    student.finish("score")

    student.slide("Outlier", 1.5)
    student.finish("straight-line")

    student.tap("Start it")
    student.slide("Polynomial degree", 2)
    student.finish("boundary")

    student.slide("hours of study", 1.5)
    student.slide("Intercept", 1)
    student.finish("likelihood")

    student.tap("Go back into the trap")
    with student.page.expect_event("framenavigated"):
        student.page.locator("#learn .bk-events:visible").tap(position={"x": 200, "y": 40})
    student.finish("log-loss")

    student.tap("Allow only 5 steps")
    rate = student.page.get_by_role("slider", name="Learning rate")
    student.slide("Learning rate", float(rate.get_attribute("aria-valuenow")) + 4)
    student.finish("gradient")
