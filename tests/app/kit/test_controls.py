import pytest

from lrweb.app.kit.controls import Entry, control
from lrweb.notices import Refusal
from lrweb.settings.base import BaseSettings
from lrweb.settings.fields import Choice, Many


class Race(BaseSettings):
    runner = Many(Choice(objects={"A": "a", "B": "b", "C": "c"}), default=["c"], label="Runners")


@pytest.mark.parametrize(
    ("name", "shown", "value"),
    [
        ("standardize", False, False),
        ("balance", "smote", "smote"),
        ("l1_ratio", 0.1 + 0.2, 0.3),
        ("degree", 3.0, 3),
        ("lambda_", 1, 1e-5),
        ("data", "iris", "iris"),
    ],
)
def test_a_widget_sets_its_setting_and_follows_it_back(name, shown, value):
    settings = Race()
    widget = control(settings, name).widget
    default, at_first = getattr(settings, name), widget.value
    widget.value = shown
    assert getattr(settings, name) == value
    setattr(settings, name, default)
    assert widget.value == at_first


def test_a_value_between_a_sliders_stops_is_shown_and_left_alone():
    settings = Race()
    widget = control(settings, "lambda_").widget
    settings.lambda_ = 0.0123
    assert settings.lambda_ == 0.0123
    assert widget.label.endswith("\n0.0123")


def test_chips_that_offer_a_part_keep_the_other_choices():
    settings = Race()
    control(settings, "runner", options={"A": "a", "B": "b"}).widget.value = ["b"]
    assert settings.runner == ["c", "b"]


def test_hide_wins_over_reveal():
    settings = Race()
    strength = control(settings, "lambda_")
    settings.hide = ["lambda"]
    strength.reveal(True)
    assert not strength.widget.visible


def test_typed_nonsense_is_refused_and_taken_back():
    widget = Entry(Race(), "folds").widget
    with pytest.raises(Refusal, match="Folds must be a whole number from 2"):
        widget.value = "many"
    assert widget.value == "5"


def test_a_reason_cannot_break_out_of_its_css_string():
    threshold = control(Race(), "threshold")
    threshold.disable('"; } <b>')
    assert threshold.widget.disabled
    assert not set('";}<') & set(threshold.widget.styles["--reason"][1:-1])
