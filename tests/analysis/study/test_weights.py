"""Counts, sampling weights and clusters. R's own answers for them are in tests/r_answers."""

import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from lrweb.analysis.effects.comparison import compare
from lrweb.analysis.effects.diagnostics import hosmer_lemeshow
from lrweb.analysis.effects.model_tests import effect_tests, linearity_checks
from lrweb.analysis.fitting import tuning
from lrweb.analysis.validation.held_out import folds_of
from lrweb.analysis.validation.validate import validate
from lrweb.core.distributions import critical_value, f_p_value
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.summary import score_folds
from lrweb.core.sampling.folds import linked_groups, make_folds
from lrweb.core.work import finish
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Unanswered
from lrweb.report.further.comparison import verdict
from tests.analysis.models import GRADES, MAIN, codes, fitted, patients, planned, with_remedy
from tests.reference_cases import assert_close

RANDOM = np.random.RandomState(3)
SURVEY = {**patients(), "w": RANDOM.randint(200, 9000, 300), "ward": RANDOM.randint(0, 40, 300)}
SAMPLED = f"{MAIN}&survey_weights=w"


def tally(*levels):
    """A row for each combination of so many levels of each column; the last is the outcome."""
    cells = np.array(list(itertools.product(*map(range, levels))))
    columns = {f"x{at}": [f"level {each}" for each in own] for at, own in enumerate(cells.T[:-1])}
    return {
        **columns,
        "y": cells[:, -1],
        "w": np.random.RandomState(0).randint(50, 900, len(cells)),
    }


def only(columns, rows):
    return {name: np.asarray(values)[rows] for name, values in columns.items()}


@pytest.mark.parametrize(
    "columns",
    [
        SURVEY,
        {**SURVEY, "w": SURVEY["w"] / 4000},
        {name: SURVEY[name] for name in ("site", "smoker", "y", "w")},
        {"x": np.arange(20) * 1.5, "y": [0, 1] * 10, "w": SURVEY["w"][:20]},
    ],
    ids=["large", "fractions", "categories", "one measurement"],
)
def test_weights_that_may_not_be_counts_ask_and_either_answer_settles_it(columns):
    with pytest.raises(Unanswered) as refusal:
        planned(columns, "target=y&weights=w")
    (question,) = refusal.value.questions
    asked = planned(columns, "target=y").settings.replace(weights="w")
    sampling, counts = (
        planned(columns, with_remedy(asked, each).to_link()) for each in question.answers
    )
    assert sampling.class_sizes.sum() == len(columns["y"])
    assert "w" not in sampling.features.by_name
    assert counts.class_sizes.sum() == pytest.approx(columns["w"].sum())


@pytest.mark.parametrize(
    ("columns", "link"),
    [
        ({**SURVEY, "w": SURVEY["w"] % 6}, ""),
        (tally(2, 2), ""),
        (tally(4, 3, 2, 2), "&feature=x0"),
        (only(tally(4, 3, 2, 2), (np.arange(48) % 2 == 0) | (np.arange(48) % 10 == 1)), ""),
        ({**tally(6, 3), "x0": np.repeat([0.1, 0.3, 1, 3, 10, 30], 3)}, ""),
    ],
    ids=["small", "two by two", "part of a tally", "empty cells left out", "doses"],
)
def test_believable_counts_do_not_ask(columns, link):
    assert planned(columns, f"target=y&weights=w{link}").class_sizes.sum() == columns["w"].sum()


def test_counts_and_sampling_weights_together_ask_which():
    with pytest.raises(Unanswered, match="both are set"):
        planned(SURVEY, f"{SAMPLED}&weights=smoker")


@pytest.mark.parametrize(
    "link", [MAIN, GRADES, f"{MAIN}&method=firth&shape.age=spline3", f"{MAIN}&lambda=cv"]
)
def test_nothing_depends_on_the_scale_of_sampling_weights(link):
    one, other = (
        fitted({**SURVEY, "w": SURVEY["w"] * scale}, f"{link}&survey_weights=w")
        for scale in (1, 1 / 7777)
    )
    assert_close(one.to_dict()["coefficients"], other.to_dict()["coefficients"], 1e-9)
    assert one.estimates.errors == pytest.approx(other.estimates.errors, rel=1e-9, nan_ok=True)
    assert one.notices == other.notices
    assert finish(validate(one)).metrics(0.5).auc == pytest.approx(
        finish(validate(other)).metrics(0.5).auc
    )


def test_a_survey_counts_rows_and_has_no_likelihood():
    result = fitted(SURVEY, SAMPLED)
    found = result.to_dict()
    assert (found["rows_used"], found["positives"]) == (300, SURVEY["y"].sum())
    assert (found["log_likelihood"], found["aic"], found["bic"]) == (None, None, None)
    assert hosmer_lemeshow(result) is None
    assert {check.test.denominator_df for check in finish(linearity_checks(result))} == {292}


def test_a_survey_of_trials_is_the_survey_of_its_cases_clustered_by_row():
    trials = {"x": np.arange(12.0) % 5, "n": [6] * 12, "y": np.arange(12) % 4 + 1}
    trials["w"] = SURVEY["w"][:12]
    rows = np.repeat(np.arange(12), 6)
    cases = {**only(trials, rows), "row": rows}
    cases["y"] = 1 * (np.tile(np.arange(6), 12) < cases["y"])
    link = "target=y&feature=x&survey_weights=w"
    one, other = fitted(trials, f"{link}&trials=n"), fitted(cases, f"{link}&cluster=row")
    assert_close(one.to_dict()["intervals"], other.to_dict()["intervals"], 1e-9)


def test_too_few_sampling_units_give_no_errors_and_say_so():
    result = fitted({**SURVEY, "ward": SURVEY["ward"] % 5}, f"{SAMPLED}&cluster=ward")
    assert set(result.to_dict()["standard_errors"].values()) == {None}
    assert "no_inference" in codes(result)
    assert finish(effect_tests(result)).model.reason


@pytest.mark.parametrize(
    ("link", "unit"),
    [
        (SAMPLED, "row"),
        (f"{MAIN}&cluster=ward", "ward"),
        (f"{MAIN}&cluster=ward&group=pair", "ward"),
        (f"{MAIN}&cluster=ward&group=pair", "pair"),
    ],
)
def test_a_sampled_row_or_a_cluster_stays_in_one_fold(link, unit):
    columns = {**SURVEY, "pair": (SURVEY["ward"] + (SURVEY["ward"] % 4 == 0) * SURVEY["smoker"])}
    study = planned(columns, link)
    units = {**columns, "row": np.arange(300)}[unit][study.rows]
    folds = folds_of(study)
    assert len(folds) == 5
    assert not any(set(units[fold.train.rows]) & set(units[fold.test.rows]) for fold in folds)


def test_tuning_keeps_clusters_whole(monkeypatch):
    made = []
    monkeypatch.setattr(
        tuning, "make_folds", lambda *given: made.extend(make_folds(*given)) or made
    )
    fitted(SURVEY, f"{SAMPLED}&cluster=ward&lambda=cv")
    assert len(made) == 5
    wards = SURVEY["ward"]
    assert not any(set(wards[fold.train.rows]) & set(wards[fold.test.rows]) for fold in made)


def test_the_seed_deals_a_survey():
    one, other = (folds_of(planned(SURVEY, f"{SAMPLED}&seed={seed}"))[0] for seed in (1, 2))
    assert len(np.intersect1d(one.test.rows, other.test.rows)) < 30


def test_a_chain_of_shared_codes_is_one_group():
    order = np.random.RandomState(0).permutation(500)
    first, second = order[np.arange(998) // 2], (np.arange(998) + 1) // 2
    groups = linked_groups(np.arange(1000), [np.r_[first, -1, -1], np.r_[second, -1, -1]])
    assert sorted(np.unique(groups, return_counts=True)[1]) == [1, 1, 998]


def test_copies_of_a_row_in_one_unit_do_not_narrow_the_auc_interval():
    random = np.random.RandomState(0)
    labels = random.randint(0, 2, 2000)
    chances = 1 / (1 + np.exp(random.normal(-labels)))
    both, rows = np.column_stack([1 - chances, chances]), np.repeat(np.arange(2000), 4)
    single = Predictions(both, labels, np.ones(2000))
    copied = Predictions(both[rows], labels[rows], np.ones(8000), units=rows)
    expected = score_folds([single]).auc_interval
    assert score_folds([copied]).auc_interval == pytest.approx(expected, abs=5e-5)


def test_a_test_file_is_weighted_by_its_sampling_weights_but_counts_rows():
    other = {**patients(seed=1), "w": SURVEY["w"]}
    result = fitted(SURVEY, SAMPLED)
    table = table_from_columns(other)
    scores = finish(validate(result, table)).metrics(0.5)
    right = (result.pipeline.probabilities(table)[:, 1] >= 0.5) == other["y"]
    assert scores.accuracy == pytest.approx(np.average(right, weights=other["w"]))
    assert scores.confusion.sum() == pytest.approx(300)
    assert "test_unweighted" in codes(
        finish(validate(result, table_from_columns(patients(seed=1))))
    )


def test_nested_models_with_clusters_get_walds_test():
    frame = pd.DataFrame(SURVEY)
    peer = smf.glm("y ~ age + I(age**2) + I(age**3) + dose", frame, family=sm.families.Binomial())
    sandwich = {"groups": frame.ward, "use_correction": False}
    peer = peer.fit(tol=1e-13, cov_type="cluster", cov_kwds=sandwich)
    expected = peer.wald_test(np.eye(5)[2:], scalar=True).statistic * 39 / 40
    link = "target=y&cluster=ward&feature=age"
    models = fitted(SURVEY, link), fitted(SURVEY, f"{link}&feature=dose&shape.age=poly3")
    comparison = finish(compare(*models))
    assert (comparison.test.statistic, comparison.test.df) == (pytest.approx(expected, 1e-5), 3)
    assert "Wald test" in verdict(comparison)
    apart = fitted(SURVEY, "target=y&cluster=ward&feature=dose")
    assert "AIC" not in verdict(finish(compare(models[0], apart)))


def test_fewer_clusters_than_terms_give_no_joint_test():
    tests = finish(
        effect_tests(fitted({**SURVEY, "ward": SURVEY["ward"] % 4}, f"{MAIN}&cluster=ward"))
    )
    assert np.isnan(tests.model.p_value)
    assert "too few clusters" in str(tests.model.reason)


@pytest.mark.parametrize("degrees", [1, 2, 7, 300, 100_000])
def test_t_and_f_equal_scipy(degrees):
    assert critical_value(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=1e-9)
    for statistic, numerator in itertools.product([0, 1e-6, 0.7, 3, 90], [1, 2, 9]):
        expected = stats.f.sf(statistic, numerator, degrees)
        assert f_p_value(statistic, numerator, degrees) == pytest.approx(expected, rel=1e-8, abs=0)
