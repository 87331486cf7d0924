"""What imputation draws, what it refuses, and what the rest of an analysis makes of it."""

import json
import sqlite3
import tracemalloc
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lrweb
from lrweb.analysis.effects.comparison import compare
from lrweb.analysis.effects.crude_adjusted import crude_and_adjusted
from lrweb.analysis.effects.margins import marginal_effects
from lrweb.analysis.effects.model_tests import effect_tests, linearity_checks
from lrweb.analysis.effects.subgroups import divide
from lrweb.analysis.imputation import chains, draws
from lrweb.analysis.inference.fit import fit_study
from lrweb.analysis.inference.pooled import each_imputation
from lrweb.analysis.single_case import explain_case
from lrweb.analysis.validation.held_out import fit_fold, folds_of, predictions_for
from lrweb.core.work import finish
from lrweb.export.sql.query import scoring_query
from lrweb.report.checks import fit_table
from lrweb.report.methods import methods_paragraph
from tests.analysis import models
from tests.analysis.imputation.tables import gappy
from tests.analysis.models import GRADES, MAIN, fitted, notice

IMPUTE = "missing=impute&imputations=4"
FRAME = gappy()


def pooled(link=MAIN, frame=FRAME, count=4):
    return fitted(columns(frame), f"{link}&missing=impute&imputations={count}")


def planned(frame, link):
    return models.planned(columns(frame), link)


def columns(frame):
    return {name: [None if pd.isna(x) else x for x in frame[name]] for name in frame}


def tables(result):
    return [result.study.completed(at).table for at in range(result.imputed.count)]


def test_blanks_take_observed_values_which_differ_between_imputations():
    first, second, *_ = tables(result := pooled())
    blank, ages = FRAME.age.isna().to_numpy(), first["age"].numbers
    assert result.study.rows_used == len(FRAME) and not first["site"].blank.any()
    assert (ages[~blank] == FRAME.age[~blank]).all() and set(ages) <= set(FRAME.age)
    assert (ages != second["age"].numbers)[blank].mean() > 0.8


def test_a_donor_is_any_of_the_five_nearest_or_of_their_equals():
    random = np.random.RandomState(0)
    means, blank = random.randn(60), np.arange(60) < 20
    drawn = np.array([draws._near(means, blank, random) for _ in range(200)])
    nearest = 20 + np.abs(means[blank, None] - means[~blank]).argsort(axis=1)[:, :5]
    assert list(map(set, drawn.T)) == list(map(set, nearest))
    means = np.arange(60) % 2 + 0.1 * blank
    drawn = np.array([draws._near(means, blank, random) for _ in range(400)])
    assert set(drawn[:, 0]) == set(range(20, 60, 2))


def test_the_seed_settles_the_draws():
    one, again, other = (pooled(f"{MAIN}&seed={x}").pipeline.coefficients for x in (1, 1, 2))
    assert (one == again).all() and not np.allclose(one, other)


def test_a_table_without_blanks_is_fitted_once():
    result = pooled(frame=FRAME.dropna())
    assert result.imputed is None and result.aic == fitted(columns(FRAME), MAIN).aic


def test_columns_that_are_made_from_one_another_agree():
    for table in tables(pooled(f"{MAIN}&column.old=age > 60&feature=old")):
        assert (table["old"].among(["true"]) == (table["age"].numbers > 60)).all()


def test_a_category_of_many_levels_is_matched():
    random = np.random.RandomState(0)
    town = random.randint(40, size=2000)
    names = np.char.add("t", town.astype(str)).astype(object)
    names[:200] = None
    x = town + random.normal(0, 0.5, len(town))
    frame = {"town": names.tolist(), "x": x, "y": random.randint(2, size=len(town))}
    result = pooled("target=y", frame, 2)
    assert result.study.imputations.matched == ("town",)
    drawn = tables(result)[0]["town"].categories
    found = np.array([int(drawn.levels[code][1:]) for code in drawn.codes[:200]])
    assert np.abs(found - town[:200]).mean() < 2


# Held-out outcomes


def test_changing_a_folds_held_out_outcomes_changes_no_prediction():
    def predictions(frame, fold):
        study = planned(frame, f"{IMPUTE}&{MAIN}&positive=1")
        start = finish(fit_study(study)).pipeline
        pipeline = finish(fit_fold(study, fold.train, start)).pipeline
        return predictions_for(study, fold.test, pipeline).probabilities

    def flipped(rows):
        return FRAME.assign(y=FRAME.y.mask(FRAME.index.isin(rows), 1 - FRAME.y))

    fold = folds_of(planned(FRAME, f"{IMPUTE}&{MAIN}"))[0]
    assert FRAME.age[fold.test.rows].isna().any()
    before = predictions(FRAME, fold)
    assert predictions(flipped(fold.test.rows), fold) == pytest.approx(before, abs=1e-9)
    assert np.abs(predictions(flipped(fold.train.rows[:5]), fold) - before).max() > 1e-3


def test_holdout_model_file_typed_case_and_sql_agree_whatever_the_outcome(tmp_path):
    link, held = f"{MAIN}&positive=1&holdout=unit > 14", (FRAME.unit > 14).to_numpy()
    result = pooled(link)
    expected = lrweb.validate(result).pooled.probabilities[:, 1]
    assert "age" in result.pipeline.blank_shifts
    flipped = pooled(link, FRAME.assign(y=FRAME.y.mask(held, 1 - FRAME.y)))
    assert (lrweb.validate(flipped).pooled.probabilities[:, 1] == expected).all()
    lrweb.save_model(result, tmp_path / "model.json")
    model, rows = lrweb.load_model(tmp_path / "model.json"), FRAME[held].drop(columns="y")
    saved = lrweb.predict(model, lrweb.table_from_columns(columns(rows)))
    assert saved.probabilities[:, 1] == pytest.approx(expected, abs=1e-12)
    cells = rows.astype(str).mask(rows.isna(), "")
    typed = [explain_case(model, dict(row)).probability for _, row in cells.iterrows()]
    assert typed == pytest.approx(expected, abs=1e-12)
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("your_table", database)
        scored = pd.read_sql(scoring_query(model), database)
    in_sql = scored.filter(like="probability").iloc[:, -1]
    assert in_sql.tolist() == pytest.approx(expected, abs=1e-9)


# What is made of a pooled result


def test_no_likelihood_is_shown():
    result = pooled()
    fields = result.to_dict()
    assert [fields[key] for key in ("log_likelihood", "aic", "bic")] == [None] * 3
    names = [row[0] for row in fit_table(result).rows]
    assert "McFadden's R²" in names and not {"AIC", "Deviance", "Log-likelihood"} & set(names)
    assert json.dumps(fields, allow_nan=False)


def test_marginal_effects_are_pooled_over_each_tables_own():
    result = pooled()
    own = [each[0].effect for each in finish(each_imputation(result, marginal_effects))]
    values, errors = np.array([[x.value, (x.high - x.value) / 1.959964] for x in own]).T
    total = (errors**2).mean() + (1 + 1 / 4) * values.var(ddof=1)
    found = finish(marginal_effects(result))[0].effect
    assert found.value == pytest.approx(values.mean()) and values.std() > 0
    assert 1.96 < (found.high - found.value) / total**0.5 < 3.2


def test_the_test_of_one_term_is_the_one_beside_its_interval():
    result = pooled()
    test = finish(effect_tests(result)).effects["age"]
    assert test.name == "pooled Wald"
    assert test.p_value == pytest.approx(result.to_dict()["p_values"]["age"], rel=1e-9)


def test_a_larger_model_is_imputed_anew_with_its_terms():
    result = pooled()
    bent = finish(effect_tests(pooled(f"{MAIN}&interaction=age:smoker"))).effects["age × smoker"]
    wider = replace(result.study.features, interactions=(("age", "smoker"),))
    refitted = finish(fit_study(replace(result.study, features=wider)))
    assert finish(compare(result, refitted)).test.p_value == pytest.approx(bent.p_value)
    assert {each.test.name for each in finish(linearity_checks(result))} == {"pooled Wald"}


def test_subgroups_keep_the_rows_that_are_imputed():
    division = finish(divide(pooled(), "smoker", "age"))
    assert division.rows_used == len(FRAME) and division.test.name == "pooled Wald"
    counted = sum(cases for each in division.effects[0] for _, cases in each.tallies)
    assert counted == FRAME.age.count()


def test_counts_and_steps_are_of_observed_values():
    (table,) = finish(crude_and_adjusted(pooled(f"{MAIN}&per.age=sd")))
    counts = {row.label: row.cases for row in table.rows if row.column == "site"}
    assert counts == FRAME.site.value_counts().to_dict()
    assert dict(table.rows[0].label.values)["step"] == pytest.approx(FRAME.age.std(), rel=0.01)


def test_the_methods_paragraph_says_what_was_done():
    result = pooled()
    text = methods_paragraph(result, lrweb.validate(result), 0.5)
    for words in ("imputed 4 times", 'donors was used for "age"', "Rubin's", "without its outcome"):
        assert words in text


@pytest.mark.parametrize("kind", ["softmax", "ovr", "ordinal&order=a&order=b&order=c"])
def test_several_classes_pool_each_tables_own_fit(kind):
    def estimates(each):
        yield from ()
        return each.estimates

    result = pooled(f"{GRADES}&multiclass={kind}")
    own = finish(each_imputation(result, estimates))
    values, errors = np.array([(x.coefficients, x.errors) for x in own]).swapaxes(0, 1)
    total = (errors**2).mean(axis=0) + (1 + 1 / 4) * values.var(axis=0, ddof=1)
    assert result.estimates.coefficients == pytest.approx(values.mean(axis=0))
    assert result.estimates.errors == pytest.approx(total**0.5)


def test_separation_in_some_tables_gives_firths_estimate_in_all():
    """No observed row of the rare site has the event, and a blank one may be given that site."""
    rare = FRAME.index[(FRAME.y == 0) & FRAME.site.notna()][:12]
    frame = FRAME.assign(site=FRAME.site.mask(FRAME.index.isin(rare), "isle"))
    result = pooled(MAIN, frame, 30)
    said = notice(result, "separation").message
    assert "of the 30 imputed tables" in said and "30 of the 30" not in said
    firth = pooled(f"{MAIN}&method=firth", frame, 30)
    assert result.estimates.coefficients == pytest.approx(firth.estimates.coefficients)
    limit = pooled(f"{MAIN}&method=mle", frame, 30).to_dict()
    assert limit["coefficients"]["site=isle"] is None and limit["standard_errors"]["age"] > 0


# Limits


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("weights=unit", "several cases"),
        ("lambda=cv", "penalty"),
        ("select=chi2", "selection"),
        ("balance=over", "balancing"),
        ("shrink=true", "shrinkage"),
        ("intervals=profile", "profile"),
        ("matched=unit", "matching"),
        ("cluster=dose", "multilevel"),
        ("column.age=if_else(unit == 3, blank, age)&cluster=unit", "throughout a cluster"),
        ("column.both=age * dose&feature=both", "same blank cells"),
    ],
)
def test_what_has_no_valid_answer_is_refused(link, reason):
    with pytest.raises(lrweb.Refusal, match=reason):
        pooled(f"{MAIN}&{link}")


def test_too_much_work_is_refused_before_any_is_done(monkeypatch):
    monkeypatch.setattr(chains, "MOST_IMPUTED", len(FRAME) * 2 * 4 - 1)
    with pytest.raises(lrweb.Refusal, match="fewer imputations"):
        next(fit_study(planned(FRAME, f"{IMPUTE}&{MAIN}")))


def test_progress_rises_through_the_draws_and_then_the_fits():
    steps = list(fit_study(planned(FRAME, f"{IMPUTE}&{MAIN}")))
    stages = dict.fromkeys((each.task, each.fraction) for each in steps)
    assert [*stages] == [(task, k / 4) for task in ("imputing", "imputed_fits") for k in range(4)]


def test_memory_hardly_grows_with_the_imputations():
    def peak(count):
        study = planned(frame, f"{MAIN}&missing=impute&imputations={count}")
        tracemalloc.start()
        finish(fit_study(study))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    frame = gappy(4000).assign(site="x")
    assert peak(12) < 1.3 * peak(3)
