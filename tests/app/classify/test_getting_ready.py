"""What Classify does while the visitor looks for a file, and what it shows first once one comes."""

import re

import pytest

from lrweb.app.classify.data import rehearsal
from lrweb.data.grid.grid import SMALL_BYTES
from tests.app.classify.driver import Driver, patients


def idling(driver, steps=10_000):
    for _ in range(steps):
        driver.runner.step_chore("classify")
    return driver


def readable(driver):
    """Without the numbers that Bokeh gives its plots."""
    return re.sub(r'data-key="p\d+"', "", driver.html)


@pytest.fixture(scope="module")
def unprepared():
    return readable(Driver().choose(patients()))


def test_getting_ready_leaves_no_trace_and_changes_no_result(unprepared):
    driver = Driver("view=classify&seed=0")
    before = driver.html, driver.view.address(), driver.state.now, driver.page.param.values()
    idling(driver)
    after = driver.html, driver.view.address(), driver.state.now, driver.page.param.values()
    assert after == before
    assert driver.sent == [{"type": "mark", "name": "warm"}]
    assert not (driver.state.history.can_undo or driver.runner.busy)
    assert readable(driver.choose(patients())) == unprepared


def test_a_file_may_come_between_two_steps_of_building(unprepared, monkeypatch):
    monkeypatch.setattr("lrweb.app.classify.sections.rehearsing", tuple)
    driver = idling(Driver(), steps=2).choose(patients())
    assert readable(driver) == readable(idling(driver)) == unprepared
    assert not driver.runner.has_chore("classify")


def test_the_rehearsal_takes_both_ways_of_reading(monkeypatch):
    sizes = []
    monkeypatch.setattr(rehearsal, "_analysing", lambda text, scored: [sizes.append(len(text))])
    list(rehearsal.rehearsing())
    assert sizes[0] < SMALL_BYTES < sizes[1]


def test_the_coefficients_leave_before_a_plot_is_drawn_or_a_fold_is_fitted(monkeypatch):
    monkeypatch.setattr("lrweb.app.classify.sections.rehearsing", tuple)
    monkeypatch.setattr("lrweb.app.runner.SLICE_SECONDS", 60)
    driver = idling(Driver()).drop(patients())
    driver.runner.advance()
    assert "west against east" in driver.text
    assert "dashed line" not in driver.text
    assert driver.state.validation is None
    # Cancel must not leave the plots empty.
    driver.runner.stop()
    assert "Right of the dashed line" in driver.text
