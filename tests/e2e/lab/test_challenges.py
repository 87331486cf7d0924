"""Every challenge, met by the lesson's own method, by finger on a small phone."""

import re
import time

import pytest
from playwright.sync_api import expect

from lrweb.app.kit.controls import control
from lrweb.app.kit.sliders import LogSlider
from lrweb.lessons.course import course
from lrweb.lessons.settings import LearnSettings
from tests.e2e.harness import Visitor
from tests.e2e.lab.test_learn import SMALL_PHONE, text_of
from tests.e2e.lab.test_pictures import ON_SCREEN

_SLIP = 4  # pixels by which a finger may miss, to either side


class Student:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        self.view = self.page.locator("#learn")
        self.line = self.view.locator(".challenge")
        self._screen = self.page.context.new_cdp_session(self.page)
        self._last_slide = None

    def start(self, name):
        """Open the lesson, and follow the link under its Challenge heading, if it has one."""
        self.lesson, self._last_slide = course()[name], None
        self.visitor.open(self.lesson.link()[1:])
        self.expect_met(False)
        text = text_of(self.visitor, self.lesson)
        for link in text.locator("h2:text-is('Challenge') + p a.try").all():
            link.tap()
        self.visitor.ready()
        expect(self.line).not_to_contain_text("Start it")
        self.expect_met(False)

    def expect_met(self, met):
        expect(self.line).to_have_class(re.compile(r"\bmet\b") if met else "challenge")

    def slide(self, key, value):
        """Drag a slider. Its widget says where the value lies, since some scales are bent."""
        settings = LearnSettings.from_link(f"{key}={value}")
        name = "lambda_" if key == "lambda" else key
        widget = (LogSlider if key == "rate" else control)(settings, name).widget
        label = self.lesson.labels.get(key, settings.fields()[name].label)
        self._drag(label, (widget.value - widget.start) / (widget.end - widget.start))

    def weigh(self, label, value):
        handle = self.view.get_by_role("slider", name=label, exact=True)
        low, high = (float(handle.get_attribute(f"aria-value{end}")) for end in ("min", "max"))
        self._drag(label, (value - low) / (high - low))

    def choose(self, label, option):
        self.view.get_by_role("combobox", name=label).select_option(label=option)
        self.visitor.ready()

    def tick(self, label):
        self.view.get_by_role("group", name="Optimisers").get_by_text(label, exact=True).tap()
        self.visitor.ready()

    def append(self, line, text):
        """Type at the end of a line of the rule, counted from 0."""
        self.view.get_by_role("textbox", name="Update rule").tap()
        for key in ("Control+Home", *["ArrowDown"] * line, "End"):
            self.page.keyboard.press(key)
        self.page.keyboard.type(text)
        self.visitor.ready()

    def tap_plot(self, name, x, y):
        self.page.touchscreen.tap(*self.page.evaluate(ON_SCREEN, [f"{name} plot", x, y]))
        self.visitor.ready()

    def slip(self, pixels):
        """Set the last slider again, a little off."""
        if self._last_slide:
            self._drag(*self._last_slide, pixels)

    def _drag(self, label, share, off=0):
        self._last_slide = label, share
        handle = self.view.get_by_role("slider", name=label, exact=True)
        track, grip = handle.locator("xpath=../..").bounding_box(), handle.bounding_box()
        start = {"x": grip["x"] + grip["width"] / 2, "y": grip["y"] + grip["height"] / 2}
        end = start | {"x": track["x"] + track["width"] * share + off}
        # Browsers ignore a finger's first few pixels, so it goes by way of a point further off.
        beyond = start | {"x": start["x"] + (25 if start["x"] < 180 else -25)}
        touches = (("Start", [start]), ("Move", [beyond]), ("Move", [end]), ("End", []))
        # Dated a little apart: an instant drag is a fling, which swallows the next tap.
        began = time.time() - 0.6
        for index, (kind, points) in enumerate(touches):
            touch = {"type": f"touch{kind}", "touchPoints": points}
            self._screen.send(
                "Input.dispatchTouchEvent", touch | {"timestamp": began + 0.2 * index}
            )
        self.visitor.ready()


METHODS = {
    "score": [
        ("weigh", "b (intercept)", -15),
        ("weigh", "w₂ (interview mark)", 0.9),
        ("weigh", "w₁ (test mark)", 1.8),
    ],
    "straight-line": [("slide", "outlier", 1.5)],
    "boundary": [("slide", "degree", 2)],
    "likelihood": [("weigh", "b (intercept)", 1), ("weigh", "w (hours of study)", 1.6)],
    "log-loss": [("tap_plot", "surface", 0, 2)],
    "gradient": [("slide", "rate", 5)],
    "scaling": [("choose", "Scaling", "z-score"), ("slide", "rate", 7)],
    "stochastic": [("slide", "rate", 0.03)],
    "momentum": [("tick", "Adam"), ("slide", "rate", 0.5)],
    "adam": [("append", 2, "/(1-.9^t)"), ("append", 3, "/sqrt(1-.999^t)")],
    "curvature": [("tick", "L-BFGS")],
    "flexibility": [("slide", "lambda", 0.001)],
    "l2": [("slide", "lambda", 0.02)],  # where the cross-validated loss is lowest
    "l1": [("slide", "lambda", 0.07)],
    "judging": [("slide", "threshold", 0.23)],
    "rare": [("slide", "threshold", 0.1)],
    "multiclass": [("slide", "score_a", 1), ("slide", "score_c", 2.1)],
    "reading": [("slide", "size", 700)],
    "real-table": [("slide", "lambda", 0.07)],
}
OTHER_WAYS = {
    "from another start": ("gradient", [("tap_plot", "surface", -1, 0), ("slide", "rate", 5)]),
    "with Newton racing too": ("curvature", [("tick", "Newton"), ("tick", "BFGS")]),
    "by fewer features": ("flexibility", [("slide", "degree", 3)]),
    "by more rows": ("flexibility", [("slide", "size", 2000)]),
    "by lower scores": ("multiclass", [("slide", "score_a", -1), ("slide", "score_b", -1)]),
    "on the plot": ("judging", [("tap_plot", "scores", 0.23, 0.5)]),
}


@pytest.fixture(scope="module")
def _student(browser, host):
    visitor = Visitor.arrive(browser, host, viewport=SMALL_PHONE, has_touch=True)
    yield Student(visitor)
    visitor.leave()


@pytest.fixture
def student(_student):
    yield _student
    _student.visitor.assert_no_faults()


def work_through(student, name, moves):
    student.start(name)
    for move, *arguments in moves:
        getattr(student, move)(*arguments)
    student.expect_met(True)


@pytest.mark.parametrize("name", course())
def test_the_lesson_s_method_meets_its_challenge_even_if_the_finger_slips(student, name):
    work_through(student, name, METHODS[name])
    expect(student.line).to_be_in_viewport()
    for pixels in (-_SLIP, _SLIP):
        student.slip(pixels)
        student.expect_met(True)


@pytest.mark.parametrize(("name", "moves"), OTHER_WAYS.values(), ids=OTHER_WAYS)
def test_another_right_answer_is_credited(student, name, moves):
    work_through(student, name, moves)
