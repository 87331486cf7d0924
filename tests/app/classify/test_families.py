"""What the page offers follows the model's family, and ordered classes keep their order."""

import re

import panel as pn
import pytest

from lrweb.analysis.saved.writing import model_link
from tests.app.classify.driver import Driver, ratings

RATINGS = ("poor", "fair", "good", "excellent")
STAGES = ("egg", "larva", "pupa", "adult")


def rated(link="multiclass=ordinal", classes=RATINGS):
    return Driver(f"view=classify&target=rating&{link}").choose(ratings(classes))


def widgets(driver):
    shown = driver.root.select(pn.widgets.Widget)
    return {each.label.partition("\n")[0]: each for each in shown if each.visible}


def order_shown(driver):
    menus = re.findall(r'<select data-action="model.order".*?</select>', driver.html)
    return tuple(re.search(r'value="([^"]*)" selected', menu)[1] for menu in menus)


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("positive=good", {"Firth", "Threshold", "Unusual rows"}),
        ("multiclass=softmax", {"Firth", "Several classes", "Baseline class", "Nuclear norm"}),
        ("multiclass=ovr", {"Firth", "Several classes"}),
        ("multiclass=ordinal", {"Several classes", "Order of the classes"}),
    ],
)
def test_only_what_applies_to_the_family_is_offered(link, expected):
    driver = rated(f"{link}&lambda=0.01").unfold("options", "rare-options", "assumptions")
    controls = widgets(driver)
    offered = {"Firth"} & set(controls["Method"].options)
    offered |= {"Threshold", "Several classes", "Nuclear norm"} & set(controls)
    parts = ("Baseline class", "Order of the classes", "Unusual rows")
    assert offered | {part for part in parts if part in driver.text} == expected


def test_a_class_moves_to_the_place_that_it_is_chosen_for():
    driver = rated()
    assert order_shown(driver) == RATINGS
    driver.act("model.order", "1", "excellent")
    moved = ("poor", "excellent", "fair", "good")
    assert order_shown(driver) == driver.state.study.outcome.classes == moved
    assert order_shown(driver.undo().act("model.order", "reverse")) == RATINGS[::-1]


def test_the_question_about_the_order_can_be_answered_for_any_number_of_classes():
    driver = rated(classes=STAGES).unfold("options")
    assert driver.state.result is None and "Several classes" in widgets(driver)
    listed = order_shown(driver)
    assert driver.act("model.order", "use").state.study.outcome.classes == listed
    for place, stage in enumerate(STAGES):
        driver.act("model.order", str(place), stage)
    assert driver.state.result.study.outcome.classes == STAGES


@pytest.mark.parametrize(
    "leave",
    [
        lambda driver: driver.act("model.target", value="team"),
        lambda driver: driver.act("model.positive", value="good"),
        lambda driver: driver.change(multiclass="softmax"),
    ],
)
def test_an_order_goes_with_its_control(leave):
    driver = leave(rated().act("model.order", "reverse"))
    assert driver.state.result and (driver.settings.order, driver.alerts) == ([], [])


def test_the_offer_of_an_ordinal_model_leaves_no_baseline_behind():
    driver = rated("baseline=good").act("classify.remedy", "multiclass=ordinal")
    assert order_shown(driver) == RATINGS and "has no effect" not in driver.text


def test_a_typed_case_and_predictions_list_the_classes_from_low_to_high():
    driver = rated().unfold("classify.case").act("classify.type", "0", "40")
    driver.page.choose_file("predict", driver.state.file)
    in_order = ".*".join(f'"{name}"' for name in RATINGS)
    for opening in ("From low to high", "rows predicted"):
        assert re.search(
            in_order, re.search(rf"{opening}: [^<]*", driver.finish().html)[0].replace("&#34;", '"')
        )
    assert "the odds of a higher class" in driver.text


def test_a_shared_ordinal_model_keeps_its_order_and_has_no_threshold():
    sender = rated().act("model.order", "reverse")
    receiver = Driver(model_link(sender.state.model))
    assert 'From low to high: "excellent"' in receiver.text
    shown = receiver.root.select(lambda part: part.visible and "fields" in part.css_classes)
    assert not any(part.select(pn.widgets.Widget) for part in shown)


def test_proportional_odds_are_among_the_assumptions_of_an_ordinal_model():
    text = rated().unfold("assumptions").text
    assert "Are the odds proportional?" in text
    assert "Hosmer" not in text


def test_every_fold_of_an_ordinal_model_opens():
    driver = rated()
    driver.unfold(*dict.fromkeys(re.findall(r'"fold\.([^"]+)"', driver.html)))
    assert (driver.alerts, driver.refusals) == ([], [])
    assert "Work it out" not in driver.text
