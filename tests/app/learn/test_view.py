import re
from html import unescape

import numpy as np
import panel as pn
import pytest

from lrweb.app.learn.footer import measure
from lrweb.app.learn.view import LearnView
from lrweb.app.page import Page
from lrweb.app.runner import Runner
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.settings.classify import Settings
from lrweb.settings.lab import LabSettings
from lrweb.translation import languages, speaking
from tests.analysis.models import fit


class Reader:
    def __init__(self):
        self.sent = []
        page = Page(self.sent.append)
        self.runner = Runner(page)
        self.view = LearnView(page, self.runner)

    def open(self, piece):
        self.problems = self.view.open(f"view=learn&{piece}")
        self.runner.finish()
        return self

    def change(self, **changes):
        self.view.settings.param.update(**changes)
        self.runner.finish()

    @property
    def footer(self):
        return unescape(self.view.footer.object)

    def link_called(self, words):
        return re.search(rf'href="([^"]*)">{words}<', self.footer)[1]


@pytest.fixture(scope="module")
def reader():
    return Reader()


def test_the_challenge_follows_the_controls_both_ways(reader):
    reader.open("lesson=boundary&data=xor")
    for degree, met in ((2, True), (3, False), (1, False)):
        reader.change(degree=degree)
        assert ("Challenge met" in reader.footer) == met


def test_away_from_its_experiment_the_challenge_offers_the_way_there(reader):
    reader.open("lesson=boundary&data=circles&degree=2")
    assert reader.link_called("Start it") == "#view=learn&lesson=boundary&data=xor"


def test_the_lab_opens_with_the_settings_on_screen(reader):
    reader.open("lesson=l2").change(lambda_=0.3)
    lab = LabSettings.from_link(reader.link_called("Open in the Lab"))
    assert (lab.view, lab.data, lab.degree, lab.lambda_) == ("lab", "moons", 6, 0.3)


def test_classify_opens_with_the_model_of_the_last_lesson(reader):
    reader.open("lesson=real-table&missing=fill&lambda=0.03")
    settings = Settings.from_link(reader.link_called("Open in Classify"))
    shown = measure(reader.view.board.session.frame.experiment).table.result
    np.testing.assert_array_equal(
        fit(EXAMPLES[settings.data].read(), settings).probabilities, shown.probabilities
    )


def test_a_link_starts_from_its_lesson_and_not_from_the_last_link(reader):
    reader.open("lesson=boundary&threshold=0.9").open("lesson=boundary&degree=2")
    assert reader.view.settings.to_link() == "v=1&view=learn&lesson=boundary&degree=2"


def test_hide_leaves_out_a_plot_and_the_challenge(reader):
    reader.open("lesson=score&hide=squash&hide=challenge")
    assert list(reader.view.board.session.charts) == ["boundary"]
    assert "Challenge" not in reader.footer


def test_an_unknown_lesson_is_named_and_shows_nothing(reader):
    reader.open("lesson=calculus")
    assert "calculus" in reader.problems[0]
    assert reader.footer == ""


def test_a_plot_that_cannot_be_drawn_says_why_and_offers_the_way_back(reader):
    reader.open("lesson=real-table&data=moons")
    assert "needs one of the real tables" in reader.footer
    assert reader.link_called("Back to the lesson's settings") == "#view=learn&lesson=real-table"


def test_any_mixture_of_plots_gives_a_way_out(reader):
    reader.open("lesson=real-table&data=moons&plot=boundary")
    assert "Open in the Lab" in reader.footer
    reader.open("lesson=real-table&data=moons&hide=table-columns&hide=table-odds")
    assert "Open in the Lab" in reader.footer


@pytest.mark.parametrize("language", languages())
def test_the_sliders_have_the_lessons_ranges_in_every_language(language):
    with speaking(language):
        sliders = Reader().open("lesson=score").view.board.control("weights").layout.objects
    assert [(slider.start, slider.end) for slider in sliders] == [(-20, 0), (0, 3), (0, 3)]


def test_the_labels_and_the_challenge_are_the_translations():
    with speaking("zh"):
        reader = Reader().open("lesson=gradient&steps=5")
    assert "5 步后的差距：0.14" in reader.footer
    widgets = reader.view.controls.select(pn.widgets.Widget)
    assert any(widget.label.startswith("学习率 η") for widget in widgets)
