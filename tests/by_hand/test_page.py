import csv
import io

import pytest

import lrweb
from tests.app.classify.driver import Driver, patients, ratings
from tests.by_hand.test_typed import PLAIN

TAB = "tabs.by-hand"


def downloaded(driver):
    return [each for each in driver.sent if each["type"] == "download"][-1]["content"].decode()


@pytest.fixture
def fitted():
    return Driver("view=classify&target=outcome").choose(patients())


def test_the_tabs_follow_the_model_and_what_was_opened_is_in_the_report(fitted):
    assert "Nomogram" not in fitted.text
    fitted.unfold("classify.case").act(TAB, "equation")
    assert "* dose" in fitted.text
    assert "max(age" not in fitted.text
    assert "max(age - " in fitted.change(shape={"age": "spline3"}).text
    assert "max(age - " in fitted.act("classify.copy-equation").sent[-1]["text"]
    coarse = fitted.act(TAB, "points").act("points.choose", "longest", "5").text
    assert "the points have an AUC of" in coarse
    assert len(fitted.act("points.choose", "longest", "50").text) > len(coarse)
    assert "read its points straight above" in fitted.act(TAB, "nomogram").text
    report = downloaded(fitted.act("classify.report"))
    assert all(
        each in report for each in ("<h2>Nomogram", "<h2>Points table", "A points score was")
    )


def test_a_model_with_a_score_for_each_class_offers_only_its_equation():
    driver = Driver("view=classify&target=rating&multiclass=ordinal").choose(ratings())
    assert "Total" in driver.unfold("classify.case").act(TAB, "points").text
    driver.change(multiclass="softmax")
    assert "Nomogram" not in driver.text
    assert "Probability that" in driver.text
    assert "score_4" in driver.act(TAB, "equation").text


def test_predictions_carry_reasons_when_asked(fitted):
    assert "reason_1" not in downloaded(fitted.act("classify.predictions"))
    fitted.act("classify.reasons", value="true")
    rows = csv.DictReader(io.StringIO(downloaded(fitted.act("classify.predictions"))))
    assert "(odds " in next(rows)["reason_1"]


def test_a_model_is_typed_in_mended_used_and_shared():
    driver = Driver()
    assert "model=typed" in driver.html
    driver.open("view=classify&model=typed").act("typed.text", value=PLAIN + "crp").act(
        "typed.make"
    )
    assert driver.refusals[0].startswith("Line 6 (crp)")
    driver.act("typed.text", value=PLAIN).act("typed.make")
    assert 'Give a value for "age" and "sex".' in driver.text
    driver.act("classify.type", "0", "100").act("classify.type", "1", "male")
    assert "52.5%" in driver.text
    assert not {"interval", "seen:", "typical"} & set(driver.text.split())
    assert "no range was given" in driver.act(TAB, "nomogram").text

    driver.choose("age,sex\n100,male\n,male\n")
    assert "1 without an answer" in driver.text
    assert "With reasons" not in driver.text
    link = driver.view.share()[0]
    assert link == driver.view.address()
    assert lrweb.load_model(link).pipeline.outcome.column == "Stroke"
    assert "0.07 * age" in Driver(link).act(TAB, "equation").text
    assert "sex = male 0.3" in driver.undo().undo().text


def test_another_loaded_model_replaces_the_first_ones_points():
    driver = Driver("view=classify&model=typed")
    for top in (90, 95):
        driver.open("view=classify&model=typed")
        driver.act("typed.text", value=f"{PLAIN}range age: 20 to {top}").act("typed.make")
        assert f" to {top} " in driver.act(TAB, "points").text
    assert "Its cost in AUC can be measured only" in driver.text
