import numpy as np
import pytest

from lrweb.analysis.study.guesses import TargetNeeded
from lrweb.analysis.study.plan import plan_study
from lrweb.core.work import finish
from lrweb.notices import Refusal, Unanswered
from tests.analysis.models import MAIN, blanked, codes, notice, patients, planned, with_remedy

X = [0.3, 1.2, 0.7, 2.5, 1.9, 0.1, 1.4, 2.2]
TWO = [0, 1, 0, 1, 1, 0, 0, 1]


def used(study):
    return [each.name for each in study.features.inputs]


def after(study, remedy):
    return finish(plan_study(study.table, with_remedy(study.settings, remedy)))


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"a": TWO, "Outcome": TWO, "b": TWO}, "Outcome"),
        ({"x": X, "survived": TWO, "class": list("abcabcab")}, "survived"),
        ({"x": X, "default": TWO, "y": TWO}, "y"),
        ({"x": X, "y": X, "ill": TWO}, "ill"),
        ({"ill": TWO, "x": X}, "ill"),
    ],
)
def test_the_target_is_guessed_from_its_name_or_its_place(columns, target):
    assert planned(columns, "").outcome.column == target


@pytest.mark.parametrize(
    "columns",
    [
        {"a": TWO, "x": X, "b": TWO},
        {"churn": TWO, "x": X, "fraud": TWO},
        {"x": X, "sex": ["fm"[n] for n in TWO], "is_male": TWO},
    ],
)
def test_a_doubtful_target_is_asked_for(columns):
    with pytest.raises(TargetNeeded) as asked:
        planned(columns, "")
    assert set(asked.value.candidates[:2]) == set(columns) - {"x"}


@pytest.mark.parametrize(
    ("common", "rare", "positive"),
    [
        ("case", "control", "case"),
        ("Yes", "No", "Yes"),
        ("TRUE", "FALSE", "TRUE"),
        ("Y", "N", "Y"),
        ("enrolled", "not enrolled", "enrolled"),
        ("是", "否", "是"),
        ("10", "2", "10"),
        ("1", "-1", "1"),
        ("M", "F", "F"),
        ("cat", "dog", "dog"),
    ],
)
def test_the_positive_class_is_the_larger_the_affirmative_or_the_rarer(common, rare, positive):
    study = planned({"x": X, "y": [common] * 5 + [rare] * 3})
    assert study.outcome.positive == positive
    assert study.stated_settings().positive == positive


def test_labels_that_differ_in_case_or_spaces_are_one_class():
    study = planned({"x": X, "y": ["Yes", "yes", " YES", "No", "No", "Yes", "No", "No"]})
    assert study.target.tolist() == [1, 1, 1, 0, 0, 1, 0, 0]


def test_a_positive_class_among_several_is_set_against_the_rest():
    study = planned({"x": X, "y": list("abcabcab")}, "target=y&positive=b")
    assert study.outcome.classes == ("not b", "b")
    assert study.target.tolist() == [0, 1, 0, 0, 1, 0, 0, 1]


def test_the_reference_is_the_negative_of_a_pair_or_else_the_commonest():
    study = planned({"said": ["yes"] * 6 + ["no"] * 2, "town": list("abbbbcca"), "y": TWO})
    names = [term.name for term in study.features.terms]
    assert names == ["(Intercept)", "said=yes", "town=a", "town=c"]


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("key", [f"K{n}" for n in range(300)], "identifier"),
        ("n", np.arange(300), "row number"),
        ("n", np.random.RandomState(0).permutation(400)[:300] + 70, "row number"),
        ("PatientID", np.arange(300) // 2 * 977, "identifier"),
        ("day", [f"2024-03-{n % 28 + 1:02}" for n in range(300)], "dates"),
        ("same", [7] * 300, "only one value"),
        ("word", [f"w{n % 60}" for n in range(300)], "60 different values"),
        ("sparse", blanked(np.linspace(0, 1, 300), slice(150)), "blank in 50%"),
    ],
)
def test_an_unsuitable_column_is_skipped_with_the_reason(name, cells, reason):
    study = planned({**patients(), name: cells})
    assert name not in used(study)
    assert notice(study, "column_skipped").columns == (name,)
    assert reason in notice(study, "column_skipped").message
    assert study.rows_used == 300


@pytest.mark.parametrize(
    "cells", [1.7e9 + np.arange(300), np.arange(300) * 997, np.arange(300) / 7]
)
def test_a_measurement_without_ties_is_not_taken_for_an_identifier(cells):
    assert "paid" in used(planned({**patients(), "paid": cells}))


@pytest.mark.parametrize(
    ("columns", "link", "features"),
    [
        ({"id": range(16), "dose": range(1, 17), "y": TWO * 2}, "", ["dose"]),
        ({"No.": range(1, 9), "hours": range(1, 9), "x": X, "y": TWO}, "", ["hours", "x"]),
        ({"town": list("abcdefgh"), "n": [3] * 8, "y": TWO}, "trials=n", ["town"]),
        ({"town": list("abcdefgh"), "x": X, "n": [3] * 8, "y": TWO}, "trials=n", ["x"]),
    ],
)
def test_values_that_never_repeat_by_design_are_used(columns, link, features):
    assert used(planned(columns, f"target=y&{link}")) == features


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        (["yes", "no"] * 148 + ["yse", "yse", "yse", "no"], '"yse"'),
        (np.arange(300) % 15, "An ordinal model uses their order"),
    ],
)
def test_classes_that_may_not_be_meant_get_a_notice(outcome, words):
    assert words in notice(planned({**patients(), "y": outcome}), "doubtful_classes").message


def test_one_click_brings_a_skipped_column_back():
    study = planned({**patients(), "n": np.arange(300)})
    assert used(after(study, notice(study, "column_skipped").remedies[0])) == [*used(study), "n"]


def test_a_column_left_with_one_level_by_blanks_is_skipped_and_its_rows_return():
    group = np.array(["a"] * 220 + ["b"] * 80)
    columns = patients()
    columns |= {"age": blanked(columns["age"], group == "b"), "group": blanked(group, [0, 1])}
    study = planned(columns)
    assert "group" not in used(study)
    assert 'blank "age"' in notice(study, "column_skipped").message
    assert study.rows_used == 220


def test_many_dropped_rows_are_compared_with_the_rest_and_can_be_kept():
    columns = patients()
    gaps = np.flatnonzero(columns["y"])[:30]
    study = planned({**columns, "dose": blanked(columns["dose"], gaps)}, MAIN)
    dropped = notice(study, "rows_dropped")
    assert study.rows_used == 270
    assert '30 in "dose"' in dropped.message
    assert "100% among them" in dropped.message
    marked, imputed, without = (after(study, remedy) for remedy in dropped.remedies)
    assert marked.rows_used == imputed.rows_used == without.rows_used == 300
    assert imputed.imputes and not marked.imputes
    # Imputation does not go with a penalty, so there the blanks can be filled.
    study = planned({**columns, "dose": blanked(columns["dose"], gaps)}, f"{MAIN}&lambda=0.1")
    filled = after(study, notice(study, "rows_dropped").remedies[1])
    assert filled.features.by_name["dose"].fill == np.median(np.delete(columns["dose"], gaps))
    assert "blanks_filled" in codes(filled)


def test_rows_with_a_blank_target_are_not_fitted():
    study = planned({"x": X, "y": blanked(TWO, [2, 3])})
    assert study.rows.tolist() == [0, 1, 4, 5, 6, 7]


def test_a_class_lost_to_blanks_is_named():
    study = planned({"x": blanked(X, [7]), "y": list("abababac")})
    assert '"c"' in notice(study, "class_lost").message


def test_a_few_whole_values_stay_numeric_with_an_offer():
    study = planned({"rank": [1, 2, 3, 1, 2, 3, 2, 2], "y": TWO})
    offered = after(study, notice(study, "maybe_category").remedies[0])
    assert [term.name for term in study.features.terms[1:]] == ["rank"]
    assert [term.name for term in offered.features.terms[1:]] == ["rank=1", "rank=3"]


def test_fractional_weights_are_pointed_out_where_they_are_said_to_be_counts():
    study = planned({"x": X, "w": X, "y": TWO}, "target=y&weights=w&weights_are=counts")
    assert used(study) == ["x"]
    assert "fractional_weights" in codes(study)


@pytest.mark.parametrize(
    ("columns", "link", "words"),
    [
        ({"y": ["no"] * 8}, "", 'only one value ("no")'),
        ({"x": blanked(X, [0]), "y": ["yes"] + ["no"] * 7}, "", 'Leave "x" out, or fill'),
        ({"y": X}, "", "not amounts"),
        ({"x": [1] * 8}, "", "no column to predict"),
        ({}, "feature=height", '"height"'),
        ({}, "reference.height=1", '"height"'),
        ({}, "positive=7", 'no value "7"'),
        ({"g": list("abababab")}, "reference.g=z", 'no value "z"'),
        ({"w": [1, 1, -2, 1, 1, 1, 1, 1]}, "weights=w", "row 4"),
        ({"w": list("abababab")}, "weights=w", "does not hold numbers"),
        ({"y": [3] * 8, "n": [5, 2, 5, 5, 5, 5, 5, 5]}, "trials=n", "row 3"),
        ({"y": [0] * 8, "n": [5] * 8}, "trials=n", "both successes and failures"),
        ({"x": np.subtract(X, 1)}, "shape.x=log", "no logarithm"),
        ({"x": np.multiply(X, 1e200)}, "", "too large"),
        ({}, "interaction=x", "two different columns"),
        ({}, "interaction=x:height", '"height"'),
    ],
)
def test_what_cannot_be_modelled_is_refused_with_the_cause(columns, link, words):
    with pytest.raises(Refusal) as refusal:
        planned({"x": X, "y": TWO, **columns}, f"target=y&{link}")
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("target=many&feature=a", "limit is 100 classes"),
        ("target=y&feature=key", "2,000 coefficients"),
        ("target=some&feature=many", "With 30 classes"),
        ("target=y&degree=8&omit=key", "2,000 coefficients"),
    ],
)
def test_a_model_past_a_limit_is_refused(link, words):
    random, row = np.random.RandomState(0), np.arange(2100)
    columns = {name: random.rand(2100).round(3) for name in "abcdefghij"}
    columns |= {"key": [f"k{n}" for n in row], "many": [f"m{n % 101}" for n in row]}
    with pytest.raises(Refusal, match=words):
        planned({**columns, "some": row % 30, "y": row % 2}, link)


def test_a_table_of_dates_alone_is_refused_with_a_way_to_use_them():
    columns = {"seen": ["2024-01-05", "2024-02-09"] * 4, "y": TWO}
    with pytest.raises(Unanswered, match="days between") as refusal:
        planned(columns, "target=y")
    (answer,) = refusal.value.questions[0].answers
    assert used(planned(columns, f"target=y&{answer.link}")) == ["seen"]
