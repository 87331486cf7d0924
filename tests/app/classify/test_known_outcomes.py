"""A file to predict that has the outcome is scored, and can recalibrate the model."""

import json

import pandas as pd
import pytest

import lrweb
from lrweb.analysis.saved.writing import model_link
from lrweb.app.page import ChosenFile
from tests.analysis.saved.test_new_rows import NEW, OLD, csv, fitted, patients, saved
from tests.app.classify.driver import Driver

HEADING, OFFER = "Against the outcomes in this file", "Recalibrate the intercept and slope"


def give(driver, purpose, frame):
    driver.page.choose_file(purpose, ChosenFile("new.csv", csv(frame)))
    return driver.finish()


def own():
    return Driver("view=classify&target=ill&feature=age&feature=ward").choose(csv(OLD))


def downloaded(driver):
    return [each for each in driver.sent if each["type"] == "download"][-1]["content"]


def test_a_shared_model_is_scored_only_where_the_outcomes_are_known():
    driver = Driver(model_link(saved()))
    for frame in (NEW.drop(columns="ill"), NEW.assign(ill="")):
        assert "600 rows predicted" in give(driver, "predict", frame).text
        assert "outcomes" not in driver.text
    assert "600 rows predicted" in give(driver, "predict", NEW.assign(ill="?x")).text
    assert "were not compared" in driver.text
    assert HEADING in give(driver, "predict", patients(5)).text
    assert OFFER not in driver.text
    give(driver, "predict", NEW).unfold("classify.known").change(threshold=0.3)
    assert all(x in driver.text for x in ("too low", OFFER, "At a threshold of 0.3", "Decision"))
    scores = json.loads(downloaded(driver.act("classify.known.download", "json")))
    assert scores["decisions"] == lrweb.validate(saved(), csv(NEW)).to_dict(0.3)["decisions"]
    assert downloaded(driver.act("classify.known.download", "html")).count(b"<svg") == 5


def test_a_fitted_model_knows_its_own_rows_in_a_file_to_predict():
    text = give(own(), "predict", pd.concat([OLD[:500], NEW[:20]])).text
    assert "500 of the 520 test rows are also among the training rows" in text


@pytest.mark.parametrize(("purpose", "offer"), [("test", "validation"), ("predict", "known")])
def test_recalibrating_opens_a_model_that_says_so_and_undo_goes_back(purpose, offer):
    driver = give(own(), purpose, NEW)
    assert driver.text.count(OFFER) == 1
    driver.act(f"classify.{offer}.recalibrate", "slope")
    expected = lrweb.recalibrate(fitted(), csv(NEW), slope=True).pipeline.coefficients
    for each in (driver, Driver(driver.view.address())):
        assert each.state.model.pipeline.coefficients == pytest.approx(expected)
        assert "It has been recalibrated on 600 cases" in each.text
    assert "which are not held out" in driver.text
    assert OFFER not in driver.text
    assert driver.undo().state.model.recalibration is None
    assert driver.text.count(OFFER) == 1
    assert driver.alerts == []
