"""The correction for optimism, and shrinking by it."""

import json
from itertools import islice

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score

import lrweb
from lrweb.analysis.complete import results_json
from lrweb.analysis.fitting import tuning
from lrweb.analysis.fitting.bootstrap import bootstrap, resamples_of
from lrweb.analysis.fitting.refits import Refits
from lrweb.analysis.fitting.training import train
from lrweb.analysis.validation.held_out import folds_of, learn_fold
from lrweb.core.sampling.bootstrap import resampled_cases, resampled_units
from lrweb.core.work import finish
from lrweb.report.methods import methods_paragraph
from lrweb.report.terminal import text_summary
from tests.export.analyses import CURVES, OFFSET, STRATA, fitted, link

BOOTSTRAP = "validation=bootstrap&resamples=20"


def numbers(x, y, settings, **more):
    table = lrweb.table_from_columns({**{f"x{at}": v for at, v in enumerate(x.T)}, **more, "y": y})
    return lrweb.fit(table, lrweb.Settings.from_link(f"target=y&positive=1&{settings}"))


def weak_signal(rows=120, columns=8, seed=0):
    random = np.random.RandomState(seed)
    x = random.normal(size=(rows, columns)).round(3)
    return x, 1 * (x[:, 0] - x[:, 1] + random.logistic(size=rows) > 0.5)


def test_the_sums_are_those_of_copied_rows_fitted_by_scikit_learn():
    x, y = weak_signal()
    result, gaps, slopes = numbers(x, y, BOOTSTRAP), [], []

    def fit(x, y):
        return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(x, y)

    def scores(model, x, y):
        p = model.predict_proba(x)[:, 1]
        return np.array([roc_auc_score(y, p), brier_score_loss(y, p)])

    for times in islice(resamples_of(result.study), 20):
        rows = np.repeat(np.arange(len(y)), times.astype(int))
        model = fit(x[rows], y[rows])
        gaps.append(scores(model, x[rows], y[rows]) - scores(model, x, y))
        slopes.append(fit(model.decision_function(x)[:, None], y).coef_.item())
    expected = [*(scores(fit(x, y), x, y) - np.mean(gaps, axis=0)), np.mean(slopes)]
    found = lrweb.validate(result).bootstrap.corrected
    assert [found["auc"], found["brier"], found["calibration_slope"]] == pytest.approx(
        expected, 1e-5
    )


def test_corrected_auc_on_noise_with_selection_stays_near_a_half():
    """Selecting once, and resampling only the fit, leaves most of the flattery in."""
    apparent, corrected, selected_once = [], [], []
    for seed in range(6):
        random = np.random.RandomState(seed)
        x, y = random.normal(size=(400, 40)).round(3), random.randint(2, size=400)
        result = numbers(x, y, "select=chi2&select_count=5&resamples=25")
        optimism = finish(bootstrap(result.study, result.trained))
        once = numbers(x[:, result.trained.terms[1:] - 1], y, "resamples=25")
        apparent.append(optimism.apparent["auc"])
        corrected.append(optimism.corrected["auc"])
        selected_once.append(finish(bootstrap(once.study, once.trained)).corrected["auc"])
    assert np.mean(corrected) == pytest.approx(0.5, abs=0.05)
    assert min(np.mean(apparent), np.mean(selected_once)) > 0.58


@pytest.mark.parametrize(
    ("settings", "quick"),
    [
        (link(extra="degree=2"), True),
        (link(extra=f"{STRATA}&{OFFSET}"), True),
        (link("successes", extra="trials=trials"), True),
        (link("grade"), True),
        (link("grade", extra="multiclass=ovr"), True),
        (link("severity", extra="multiclass=ordinal"), True),
        (link(extra=CURVES), False),
        (link(extra="missing=fill"), False),
        (link(extra="feature=clinic&pool.clinic=14"), False),
        (link(extra="select=chi2&select_count=2"), False),
        (link(extra="method=firth"), False),
    ],
)
def test_a_resample_gives_the_model_that_its_rows_alone_would(settings, quick):
    result = fitted(settings)
    study, refits = result.study, Refits(result.study, result.trained)
    assert refits.learns_only_coefficients == quick
    for weights in islice(resamples_of(study), 2):
        drawn = np.flatnonzero(weights)
        pipeline = finish(train(study.part(drawn, weights[drawn]))).pipeline
        expected = pipeline.probabilities(study.table, study.rows)
        assert finish(refits.probabilities(weights)) == pytest.approx(expected, abs=1e-5)
    for fold in folds_of(study)[:2]:
        alone = finish(train(study.part(fold.train.rows, fold.train.sample_weight))).pipeline
        learnt = finish(learn_fold(study, fold.train, result))[0]
        expected, found = (x.probabilities(study.table, study.rows) for x in (alone, learnt))
        assert found == pytest.approx(expected, abs=1e-10 if quick else 1e-6)


@pytest.mark.parametrize("rare", [np.arange(120) < 4, np.where(np.arange(120) < 4, "a", "b")])
def test_a_resample_that_separates_or_loses_a_level_is_fitted_as_such_a_file_would_be(rare):
    x, y = weak_signal(columns=2)
    y[:4] = 0, 1, 0, 1
    result = numbers(x, y, "", rare=rare * 1 if rare.dtype == bool else rare)
    study, refits = result.study, Refits(result.study, result.trained)
    assert refits.learns_only_coefficients
    for lost in ([0, 2], [0, 1, 2, 3]):
        weights = 1.0 * ~np.isin(np.arange(120), lost)
        pipeline = finish(train(study.part(np.flatnonzero(weights)))).pipeline
        expected = pipeline.probabilities(study.table, study.rows)
        assert finish(refits.probabilities(weights)) == pytest.approx(expected, abs=1e-5)


def test_tuning_in_a_resample_keeps_the_copies_of_a_row_in_one_fold(monkeypatch):
    result = numbers(*weak_signal(), "lambda=cv")
    made, make_folds = [], tuning.make_folds
    monkeypatch.setattr(tuning, "make_folds", lambda *x: made.extend(make_folds(*x)) or made)
    finish(Refits(result.study, result.trained).probabilities(next(resamples_of(result.study))))
    assert max(fold.test.sample_weight.max() for fold in made) > 1
    assert not any(np.intersect1d(fold.train.rows, fold.test.rows).size for fold in made)


def test_tuning_in_a_resample_of_counts_keeps_the_copies_of_a_case_in_one_fold():
    x, y = weak_signal(60)
    result = numbers(x, y, "lambda=cv&weights=n", n=np.arange(60) % 3 * 4 + 1)
    study, drawn = result.study, next(resamples_of(result.study))
    part = Refits(study, result.trained).resample(drawn)
    assert np.bincount(part.rows, part.sample_weight, 60).tolist() == drawn.tolist()
    # Each entry is one of the table's cases, of which a bootstrap draws 63%.
    assert (np.bincount(part.rows, minlength=60) <= study.sample_weight).all()
    assert len(part.rows) / study.sample_weight.sum() == pytest.approx(0.63, abs=0.05)
    folds = tuning.make_folds(part.strata, part.sample_weight, 5, 0, part.sample().groups)
    assert not any(np.intersect1d(fold.train.rows, fold.test.rows).size for fold in folds)


def test_repeated_rows_of_one_person_are_drawn_together():
    x, y = weak_signal(100, 5)
    thrice = np.repeat(np.arange(100), 3)
    once, grouped, ignored = (
        lrweb.validate(each).bootstrap.gaps["auc"]
        for each in (
            numbers(x, y, "validation=bootstrap&resamples=100"),
            numbers(x[thrice], y[thrice], "validation=bootstrap&resamples=100&group=id", id=thrice),
            numbers(x[thrice], y[thrice], "validation=bootstrap&resamples=100"),
        )
    )
    assert grouped == pytest.approx(once, rel=0.2)
    assert ignored < once / 2


@pytest.mark.parametrize("counts", [[3.0, 1, 20, 6], [3e5, 1e5, 2e10, 6e5]])
def test_a_row_of_counts_is_drawn_as_so_many_cases(counts):
    counts = np.array(counts)
    draws = np.array(list(islice(resampled_cases(counts, 0), 2000)))
    assert draws.mean(axis=0) == pytest.approx(counts, rel=0.1)
    assert draws[:, 0].var() == pytest.approx(counts[0] * (1 - counts[0] / counts.sum()), rel=0.1)


def test_a_survey_is_drawn_within_strata_and_gives_the_variance_of_its_design():
    values, strata = np.array([1.0, 5, 2, 3, 10, 7]), np.array([0, 0, 1, 1, 1, 2])
    draws = np.array(list(islice(resampled_units(np.ones(6), np.arange(6), 0, strata), 4000)))
    assert (draws @ np.eye(3)[strata] == [2, 3, 1]).all()
    by_design = 2 * values[:2].var(ddof=1) + 3 * values[2:5].var(ddof=1)
    assert (draws @ values).var() == pytest.approx(by_design, rel=0.1)


def test_curves_and_thresholds_still_come_from_rows_that_were_not_fitted():
    plain, corrected = (lrweb.validate(numbers(*weak_signal(), x)) for x in ("", BOOTSTRAP))
    assert plain.bootstrap is None
    assert (corrected.pooled.probabilities == plain.pooled.probabilities).all()


def test_resamples_without_a_class_are_counted_out():
    x, _ = weak_signal(40, 2)
    validation = lrweb.validate(
        numbers(x, 1 * (np.arange(40) < 2), "validation=bootstrap&resamples=40")
    )
    assert 20 <= validation.bootstrap.resamples < 40
    assert "fewer_resamples" in [each.code for each in validation.notices]


def test_the_work_tells_how_far_it_is():
    result = numbers(*weak_signal(), BOOTSTRAP)
    fractions = [each.fraction for each in bootstrap(result.study, result.trained)]
    assert sorted(set(fractions)) == [done / 20 for done in range(20)]


def test_an_overfitted_model_is_offered_shrinkage_and_the_shrunk_one_is_what_goes_out(tmp_path):
    x, y = weak_signal()
    before = numbers(x, y, BOOTSTRAP)
    found = lrweb.validate(before)
    assert "shrink=true" in [way.link for each in found.notices for way in each.remedies]
    after = numbers(x, y, f"{BOOTSTRAP}&shrink=true")
    factor, slopes = found.bootstrap.slope, before.pipeline.coefficients[0, 1:]
    assert after.pipeline.coefficients[0, 1:] == pytest.approx(factor * slopes)
    assert after.probabilities[:, 1].mean() == pytest.approx(y.mean())

    validation = lrweb.validate(after)
    results = json.loads(results_json(after, validation))
    assert results["shrinkage"] == results["bootstrap"]["calibration_slope"] == factor
    assert results["coefficients"]["x0"] == pytest.approx(factor * slopes[0])
    for field in ("standard_errors", "p_values", "intervals"):
        assert set(results[field].values()) == {None}
    assert validation.pooled.probabilities.std() < found.pooled.probabilities.std()
    for text in (text_summary(after, validation), methods_paragraph(after, validation, 0.5)):
        assert f"multiplied by {factor:.3f}" in " ".join(text.split())

    lrweb.save_model(after, tmp_path / "model.json")
    model = lrweb.load_model(tmp_path / "model.json")
    predicted = lrweb.predict(model, after.study.source).probabilities
    assert predicted == pytest.approx(after.probabilities)
    assert (model.covariance, model.pipeline.shrinkage) == (None, factor)


@pytest.mark.parametrize(
    "settings",
    [link("grade"), link(extra="lambda=0.1"), link(extra="balance=weights"), link(extra=OFFSET)],
)
def test_shrinking_is_refused_where_it_has_no_meaning(settings):
    with pytest.raises(lrweb.Unanswered) as refused:
        fitted(f"{settings}&shrink=true")
    assert refused.value.questions[0].answers[0].link == "shrink=false"
