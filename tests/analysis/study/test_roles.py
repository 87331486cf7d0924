"""Which class is positive, which columns are labels, and settings that do not suit the table."""

import numpy as np
import pytest

from lrweb.analysis.study.applicable import without_unusable
from lrweb.analysis.study.classes.positive import affirmative
from lrweb.analysis.study.plan import plan_study
from lrweb.core.work import finish
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Refusal, Unanswered
from lrweb.settings.classify import Settings
from tests.analysis.models import notice, planned
from tests.analysis.study.test_study import used

ROWS = 120
RANDOM = np.random.RandomState(0)
X = RANDOM.standard_normal(ROWS).round(3)
Y = (RANDOM.rand(ROWS) < 0.5).astype(int)
BASE = {"x": X, "g": ["a", "b", "c"] * (ROWS // 3), "y": Y}


@pytest.mark.parametrize(
    "pair",
    [
        *("1 - Yes|0 - No", "1=Yes|2=No", "Yes (1)|No (2)", "2. Ja|1. Nein", "1: high|0: low"),
        *("+|-", "HIV+|HIV-", "ER positive|ER negative", "Yes, often|No, never", "J|N"),
        *("阳性|阴性", "病例|对照", "患病|未患病", "死亡|存活", "违约|正常", "已还款|未还款"),
        *("tak|nie", "evet|hayır", "ναι|όχι", "예|아니오", "Да|Нет", "Sí|No", "हाँ|नहीं"),
        *("malignant|benign", "left|stayed", "Dead|Alive", "smoker|non-smoker"),
        *("Heart disease|No heart disease", "Bought|Didn't buy", "Survived|Not survived"),
    ],
)
def test_the_label_that_says_yes_is_positive_even_where_it_is_the_commoner(pair):
    yes, no = pair.split("|")
    study = planned({"x": X, "y": [yes, yes, no] * (ROWS // 3)}, "target=y")
    assert study.outcome.classes == (no, yes)
    assert (affirmative([yes, no]), affirmative([no, yes])) == (0, 1)


@pytest.mark.parametrize("pair", ["left|right", "male|female", "north|south", "A-1|A-2", "B|M"])
def test_labels_that_do_not_say_yes_or_no_are_left_alone(pair):
    assert affirmative(pair.split("|")) is None


@pytest.mark.parametrize("link", ["target=y", "target=y&positive=1"])
def test_a_class_of_two_rows_beside_large_ones_is_asked_about(link):
    columns = {"x": X, "y": [*Y[:-2], 9, 9]}
    with pytest.raises(Unanswered, match='"9" in 2 rows') as asked:
        planned(columns, link)
    leave_out, keep = asked.value.questions[0].answers
    study = planned(columns, f"{link}&{leave_out.link}")
    assert (study.outcome.classes, study.rows_used) == (("0", "1"), ROWS - 2)
    assert planned(columns, f"{link}&{keep.link}").rows_used == ROWS


def test_a_thin_tail_of_classes_or_a_class_that_was_named_is_no_slip():
    assert planned({"x": X, "y": [*Y[:-6], 2, 2, 2, 2, 2, 3]}, "target=y").rows_used == ROWS
    assert planned({"x": X, "y": [*Y[:-2], 9, 9]}, "target=y&positive=9").outcome.positive == "9"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("schoolid", RANDOM.randint(100, 130, ROWS)),
        ("Subject", RANDOM.randint(100, 130, ROWS)),
        ("HHID", RANDOM.randint(100, 130, ROWS)),
        ("patient number", RANDOM.randint(100, 130, ROWS)),
        ("index", np.arange(ROWS) % 60),
        ("Reference no.", RANDOM.randint(10**7, 10**8, ROWS)),
    ],
)
def test_numbers_that_label_units_are_not_amounts(name, values):
    assert "identifier" in planned({**BASE, name: values}, "target=y").skipped[name].reason


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, RANDOM.randint(60, 400, ROWS)) for name in ("Index", "copy_number", "NO")),
        *((name, RANDOM.randint(60, 400, ROWS)) for name in ("paid", "lipid", "lines of code")),
        ("cell number", RANDOM.randint(10**3, 10**7, ROWS)),
        ("rank", RANDOM.permutation(ROWS) + 1),
        ("birth_year", RANDOM.permutation(ROWS) + 1880),
    ],
)
def test_amounts_with_the_name_or_the_look_of_a_label_are_used(name, values):
    study = planned({**BASE, name: values}, "target=y")
    assert name in used(study)
    assert study.table[name].kind == "number"


@pytest.mark.parametrize(
    "piece", ["omit=xx", "include=xx", "shape.xx=log", "per.xx=10", "shape.g=log", "per.g=sd"]
)
def test_a_setting_that_cannot_be_followed_is_refused_and_a_link_opens_without_it(piece):
    table = table_from_columns(BASE)
    settings = Settings.from_link(f"target=y&per.X=2&{piece}")
    with pytest.raises(Refusal, match=piece):
        finish(plan_study(table, settings))
    kept, (problem,) = without_unusable(table, settings)
    assert piece in str(problem)
    assert kept.values() == Settings.from_link("target=y&per.X=2").values()


def test_a_baseline_is_checked_beside_a_positive_class():
    with pytest.raises(Refusal, match='no value "zero"'):
        planned(BASE, "target=y&positive=1&baseline=zero")


@pytest.mark.parametrize(
    ("link", "named"),
    [("feature=x&feature=y", "feature=y"), ("reference.n=&per.n=2", "per.n")],
)
def test_a_setting_that_another_puts_out_of_work_is_named(link, named):
    study = planned({**BASE, "n": np.arange(ROWS) % 4}, f"target=y&{link}")
    assert named in notice(study, "setting_unused").message


@pytest.mark.parametrize("classes", [["well", "ill", "ill"], ["well", "ill", "dead"]])
def test_a_column_that_is_blank_throughout_a_class_does_not_cost_that_class(classes):
    outcome = classes * (ROWS // 3)
    days = [None if label == "well" else x for label, x in zip(outcome, X[::-1], strict=True)]
    study = planned({"x": X, "days": days, "y": outcome}, "target=y")
    assert (used(study), study.rows_used) == (["x"], ROWS)
    assert 'blank in every row with "well"' in notice(study, "column_skipped").message


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("Postal code", [10115, 20095, 80331, 50667]),
        ("clinicid", [3, 7, 12, 40]),
        ("ICD-9", [401.9, 410.71, 486, 584.9]),
    ],
)
def test_numbers_named_as_codes_are_categories_unless_a_setting_says_otherwise(name, codes):
    columns = {**BASE, name: RANDOM.choice(codes, ROWS)}
    study = planned(columns, "target=y")
    assert sum(term.name.startswith(f"{name}=") for term in study.features.terms) == 3
    assert study.rows_used == ROWS
    again = planned(columns, f"target=y&{notice(study, 'codes').remedies[0].link}")
    assert name in [term.name for term in again.features.terms]


def test_an_identifier_with_a_letter_after_some_numbers_costs_no_row_and_no_question():
    subjects = [f"{100 + n // 4}{'b' * (n > 90)}" for n in range(ROWS)]
    assert planned({**BASE, "subject": subjects}, "target=y").rows_used == ROWS
