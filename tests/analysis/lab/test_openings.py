"""Each data set opens on something to see."""

import numpy as np
import pytest

from lrweb.analysis.lab.carrying import opening
from lrweb.analysis.lab.data.rows import rows
from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.field import field, places
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import PLAIN_EXAMPLES
from lrweb.settings.lab import LabSettings


def opened(data):
    return finish(field(Experiment(LabSettings(data=data, **opening(LabSettings(), data)))))


def drawn(link):
    return np.column_stack(places(rows(Experiment(LabSettings.from_link(link)))))


@pytest.mark.parametrize("data", PLAIN_EXAMPLES)
def test_a_real_set_opens_with_rows_on_each_side_of_the_boundary(data):
    view = opened(data)
    right = view.now.rows.labels[~view.wrong]
    assert np.bincount(right, minlength=len(view.now.rows.classes)).min() >= 5


@pytest.mark.parametrize("data", ["circles", "moons", "xor"])
def test_the_run_on_a_curved_set_goes_much_of_the_way_to_the_optimum(data):
    now = opened(data).now
    assert np.linalg.norm(now.weights) > 0.4 * np.linalg.norm(now.best.coef)


@pytest.mark.parametrize(
    "link", ["data=stream", "data=titanic&feature=Sex%3Dfemale&feature=Class%3Dfirst"]
)
def test_stacked_rows_are_drawn_apart_and_nearest_to_their_own_place(link):
    true = rows(Experiment(LabSettings.from_link(link))).features[:, :2]
    assert len(np.unique(drawn(link), axis=0)) == len(true)
    assert np.array_equal(drawn(link).round(), true)


def test_rows_that_seldom_meet_are_drawn_where_they_are():
    true = rows(Experiment(LabSettings(data="titanic"))).features
    assert len(np.unique(true, axis=0)) < len(true)
    assert np.array_equal(drawn("data=titanic"), true)


def test_a_row_dragged_from_a_stack_goes_where_it_is_put_and_the_rest_stay():
    expected = drawn("data=stream")
    expected[7] = 0.5, 0.4
    assert np.array_equal(drawn("data=stream&points=7:0.5,0.4,1"), expected)
