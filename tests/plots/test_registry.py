"""What settings and lessons offer by name exists, and is loaded only when it is shown."""

import subprocess
import sys

import pytest

from lrweb.core.losses.catalogue import LOSSES
from lrweb.core.optimizers.catalogue import OPTIMIZERS
from lrweb.data.generators.catalogue import GENERATORS
from lrweb.lessons.settings import LearnSettings
from lrweb.notices import Message
from lrweb.plots.charts.registry import CHARTS, chart_named, chart_title
from lrweb.settings.lab import LabSettings


@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_has_a_title_and_a_plot(name):
    assert chart_title(name)
    assert chart_named(name).plot().figure.renderers


def test_every_chart_is_offered_by_the_lab_or_a_lesson():
    assert {*LabSettings.param.tab.objects, *LearnSettings.param.plot.item.objects} == set(CHARTS)


def test_the_settings_offer_every_optimiser_and_loss():
    assert sorted(LabSettings.param.optimizer.item.objects) == sorted([*OPTIMIZERS, "custom"])
    assert LabSettings.param.loss.objects == list(LOSSES)


@pytest.mark.parametrize("name", GENERATORS)
def test_every_made_up_data_set_has_a_title_and_a_summary(name):
    assert str(Message(f"data_set.{name}"))
    assert str(Message(f"data_about.{name}")).endswith(".")


def test_the_lab_opens_without_the_charts_that_it_does_not_show():
    program = (
        "import sys; from tests.app.lab.conftest import Lab; Lab().open();"
        "print(*(name for name in sys.modules if name.startswith('lrweb.plots.')))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "lrweb.plots.charts.boundary" in loaded
    assert not {"lrweb.plots.pictures", "lrweb.plots.charts.judging"} & set(loaded)
