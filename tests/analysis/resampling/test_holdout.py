"""Rows held out by a rule, and the inputs that have drifted in them."""

import json
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

import lrweb
from lrweb.analysis.complete import results_json
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import model_json
from lrweb.analysis.validation.drift import WeightedRows, find_drift
from lrweb.report.methods import methods_paragraph
from lrweb.report.preparation import steps_table
from lrweb.report.terminal import text_summary

RULE = '`Visit date` >= "2024-01-01"'


def visits(drifting=True, rows=900):
    """Later visits are of older people, at a new site too, and more often lack a dose."""
    random = np.random.RandomState(0)
    days = pd.Timestamp("2022-01-01") + pd.to_timedelta(random.randint(1095, size=rows), "D")
    late = np.asarray(days >= "2024-01-01")
    moved = late & drifting
    age, dose = random.normal(50, 10, rows) + 9 * moved, random.gamma(3, 1, rows)
    frame = pd.DataFrame(
        {
            "Visit date": days.strftime("%d/%m/%Y"),
            "age": age.round(1),
            "dose": np.where(random.rand(rows) < 0.03 + 0.2 * moved, np.nan, dose.round(2)),
            "site": np.where(
                moved & (random.rand(rows) < 0.05), "Z", random.choice([*"ABC"], rows)
            ),
            "steady": random.normal(size=rows).round(2),
            "y": np.where((age - 50) / 10 + random.logistic(size=rows) > 0, "yes", "no"),
        }
    )
    return frame, late


def fitted(frame, **settings):
    table = lrweb.read_table(frame.to_csv(index=False).encode())
    return lrweb.fit(table, lrweb.Settings.from_link(urlencode({"target": "y", **settings})))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"missing": "fill", "shape.age": "spline4", "pool.site": 195, "lambda": "cv"},
        {"missing": "indicator", "filter": "age > 35", "cut.age": "45,55", "shrink": "true"},
    ],
)
def test_holding_rows_out_is_fitting_one_file_and_testing_on_another(settings):
    frame, late = visits()
    settings = {**settings, "resamples": 10}
    held, apart = fitted(frame, holdout=RULE, **settings), fitted(frame[~late], **settings)
    assert held.pipeline.features == apart.pipeline.features
    assert held.pipeline.coefficients == pytest.approx(apart.pipeline.coefficients, abs=1e-12)
    expected = lrweb.validate(apart, frame[late].to_csv(index=False).encode()).to_dict(0.5)
    assert lrweb.validate(held).to_dict(0.5) == expected | {"holdout": RULE}


def test_the_rows_are_counted_and_the_rule_is_told():
    frame, late = visits()
    result = fitted(frame, holdout=RULE, filter="age > 35", missing="fill")
    validation, passing = lrweb.validate(result), (frame.age > 35).to_numpy()
    held, kept = int((passing & late).sum()), int((passing & ~late).sum())
    results = json.loads(results_json(result, validation))
    assert (results["rows_passing_filter"], results["rows_used"]) == (held + kept, kept)
    assert results["test_file"]["rows_scored"] == results["rows_held_out"] == held
    counts = [int(row[1]) for row in steps_table(result.study).rows]
    assert counts == [900, held + kept, kept, kept, kept]
    assert f"({RULE}; n = {held}) were held out" in methods_paragraph(result, validation, 0.5)
    assert "test file" not in text_summary(result, validation).lower()


def test_a_saved_model_knows_nothing_of_the_rule():
    frame, _ = visits()
    result = fitted(frame, holdout=RULE)
    assert SavedModel.of(result).preparation.steps == ()
    assert "Visit date" not in json.loads(model_json(SavedModel.of(result)))["readings"]
    rows = frame.drop(columns="Visit date").to_csv(index=False).encode()
    assert len(lrweb.predict(result, rows).probabilities) == len(frame)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("age > 500", "true of no row"),
        ("age > 0", "true of every row"),
        ('site == "AA"', 'no row.*"AA"'),
        ('y == "yes"', "fewer than two values"),
        ("age + 1", "rule for holding out rows cannot be used"),
    ],
)
def test_a_rule_that_leaves_nothing_to_fit_or_to_test_is_refused(rule, reason):
    with pytest.raises(lrweb.Refusal, match=reason):
        fitted(visits()[0], holdout=rule)


def test_blank_rules_split_groups_and_rows_without_outcomes_are_noticed():
    frame, late = visits()
    codes = [
        x.code for x in lrweb.validate(fitted(frame, holdout="dose > 4", group="site")).notices
    ]
    assert {"holdout_undecided", "holdout_splits"} <= set(codes)
    unknown = lrweb.validate(fitted(frame.assign(y=frame.y.where(~late)), holdout=RULE))
    assert (unknown.test, unknown.notices[0].code) == (None, "holdout_unusable")


def test_drift_is_listed_from_the_largest_down():
    frame, late = visits()
    result = fitted(frame, holdout=RULE)
    validation = lrweb.validate(result)
    found = {(each.column, each.kind): each for each in validation.test.drift}
    assert [*found][:3] == [("age", "mean"), ("dose", "blanks"), ("site", "new_levels")]
    assert "steady" not in {column for column, _ in found}
    age, dose, site, *_ = found.values()
    assert (age.training, age.test) == pytest.approx(
        (frame.age[~late].mean(), frame.age[late].mean())
    )
    assert dose.training == pytest.approx(frame.dose[~late].isna().mean())
    assert (site.levels, site.test) == (("Z",), pytest.approx((frame.site[late] == "Z").mean()))
    assert f"It averages {age.test:.1f}, against" in text_summary(result, validation)


@pytest.mark.parametrize("rule", [RULE, "`Visit date` >= '2024-12-10'"])
def test_chance_is_not_taken_for_drift(rule):
    assert lrweb.validate(fitted(visits(drifting=False)[0], holdout=rule)).test.drift == ()


def test_a_saved_models_ranges_medians_and_levels_show_drift_too():
    frame, late = visits()
    features = fitted(frame[~late]).pipeline.features
    table = lrweb.read_table(frame[late].to_csv(index=False).encode())
    drift = find_drift(features, WeightedRows(table, np.arange(late.sum()), np.ones(late.sum())))
    found = {(each.column, each.kind) for each in drift}
    assert {("age", "median"), ("dose", "blanks"), ("site", "new_levels")} <= found
    assert "steady" not in {column for column, _ in found}
