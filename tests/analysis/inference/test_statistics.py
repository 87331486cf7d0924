"""Each statistic against statsmodels, or against a published table."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from lrweb.analysis.effects.comparison import compare
from lrweb.analysis.effects.diagnostics import hosmer_lemeshow, row_diagnostics, variance_inflation
from lrweb.analysis.effects.margins import probability_curve
from lrweb.analysis.effects.model_tests import effect_tests, fit_statistics, linearity_checks
from lrweb.core.inference import sandwich
from lrweb.core.work import finish
from lrweb.data.io.reading import read_table
from lrweb.notices import Refusal
from lrweb.report.further.comparison import verdict
from lrweb.settings.classify import Settings
from tests.analysis.models import GRADES, MAIN, blanked, codes, fit, fitted, patients

SITE = "C(site, levels=['north', 'east', 'west'])"
TERMS = ["age", "dose", "smoker", SITE]
FRAME = pd.DataFrame(patients()).assign(code=lambda frame: frame.grade.map("abc".index))
DOSES = {"dose": [1, 2, 3, 4, 5], "y": [0, 5, 4, 9, 8], "n": [10, 12, 9, 11, 8]}


def glm(terms=TERMS, frame=FRAME, **options):
    formula = "y ~ " + " + ".join(terms)
    return smf.glm(formula, frame, family=sm.families.Binomial()).fit(tol=1e-13, **options)


def softmax(terms=TERMS, **options):
    return smf.mnlogit("code ~ " + " + ".join(terms), FRAME).fit(disp=0, **options)


def grouped_glm(**options):
    counts = np.column_stack([DOSES["y"], np.subtract(DOSES["n"], DOSES["y"])])
    model = sm.GLM(counts, sm.add_constant(DOSES["dose"]), family=sm.families.Binomial())
    return model.fit(tol=1e-13, **options)


def in_our_order(values):
    """A formula puts its categories first."""
    return np.asarray(values)[[0, 3, 4, 5, 1, 2]]


@pytest.fixture(scope="module")
def result():
    return fitted(patients(), MAIN)


@pytest.fixture(scope="module")
def grades():
    return fitted(patients(), f"{GRADES}&baseline=a")


def test_the_measures_of_fit_match(result):
    found, expected = fit_statistics(result), glm()
    assert found.deviance == pytest.approx(expected.deviance)
    assert found.null_deviance == pytest.approx(expected.null_deviance)
    assert found.residual_df == expected.df_resid
    assert (result.aic, result.bic) == pytest.approx((expected.aic, expected.bic_llf))
    assert found.mcfadden == pytest.approx(expected.pseudo_rsquared("mcf"))
    ceiling = 1 - np.exp(2 * expected.llnull / 300)
    assert found.nagelkerke == pytest.approx(expected.pseudo_rsquared("cs") / ceiling)
    assert found.events_per_term == min(FRAME.y.sum(), 300 - FRAME.y.sum()) / 5


def test_the_deviance_of_trials_is_against_each_rows_own_rate():
    result = fitted(DOSES, "target=y&trials=n")
    found, expected = fit_statistics(result), grouped_glm()
    assert (found.deviance, found.null_deviance, found.residual_df, result.aic) == pytest.approx(
        (expected.deviance, expected.null_deviance, expected.df_resid, expected.aic)
    )


@pytest.mark.parametrize(("name", "peer"), [("result", glm), ("grades", softmax)])
def test_likelihood_ratio_tests_match_refits_without_each_column(request, name, peer):
    tests, full = finish(effect_tests(request.getfixturevalue(name))), peer()
    assert list(tests.effects) == ["age", "dose", "smoker", "site"]
    smaller = [peer([each for each in TERMS if each != term]) for term in TERMS] + [peer(["1"])]
    for test, reduced in zip([*tests.effects.values(), tests.model], smaller, strict=True):
        statistic, df = 2 * (full.llf - reduced.llf), full.df_model - reduced.df_model
        assert (test.statistic, test.df) == pytest.approx((statistic, df))
        assert test.p_value == pytest.approx(stats.chi2.sf(statistic, df), rel=1e-5, abs=0)


def test_a_column_is_tested_together_with_its_interactions():
    tests = finish(effect_tests(fitted(patients(), f"{MAIN}&interaction=age:site"))).effects
    full = glm([*TERMS, f"age:{SITE}"])
    assert tests["site × age"].statistic == pytest.approx(2 * (full.llf - glm().llf))
    assert tests["age"].statistic == pytest.approx(2 * (full.llf - glm(TERMS[1:]).llf))
    assert tests["age"].df == 3


def test_firths_tests_match_logistf(reference_data):
    # R's logistf prints 49.09064 on 6 degrees of freedom for this model.
    table = read_table(reference_data / "files" / "sex2.csv")
    firth = fit(table, Settings.from_link("target=case"))
    tests = finish(effect_tests(firth))
    assert (tests.model.statistic, tests.model.df) == pytest.approx((49.09064, 6), abs=1e-5)
    assert tests.effects["dia"].p_value == pytest.approx(
        firth.to_dict()["p_values"]["dia"], abs=0, rel=1e-9
    )


def test_the_linearity_check_sets_a_spline_against_the_line():
    checks = finish(linearity_checks(fitted(patients(), MAIN)))
    assert [check.column for check in checks] == ["age", "dose"]
    knots = np.quantile(FRAME.age, [1 / 3, 2 / 3]).tolist()
    curved = glm([f"cr(age, knots={knots}, constraints='center')", *TERMS[1:]])
    assert (checks[0].test.statistic, checks[0].test.df) == pytest.approx(
        (2 * (curved.llf - glm().llf), 2)
    )


def test_the_linearity_check_finds_a_bend_and_offers_the_spline():
    columns = patients(600)
    noise = np.random.RandomState(1).logistic(size=600)
    columns["y"] = 1 * (((columns["age"] - 50) / 10) ** 2 + noise > 1)
    age = finish(linearity_checks(fitted(columns, MAIN)))[0]
    assert age.test.p_value < 1e-10
    assert age.remedy.link == "shape.age=spline3"


def test_robust_errors_match(monkeypatch):
    monkeypatch.setattr(sandwich, "_CELLS_AT_ONCE", 100)
    found = fitted(patients(), f"{MAIN}&errors=robust").estimates
    assert found.errors[0] == pytest.approx(in_our_order(glm(cov_type="HC0").bse))
    several = fitted(patients(), f"{GRADES}&baseline=a&errors=robust").estimates
    assert several.errors == pytest.approx(in_our_order(softmax(cov_type="HC0").bse).T)


def test_robust_errors_of_trials_allow_for_rows_that_vary_too_much():
    found = fitted(DOSES, "target=y&trials=n&errors=robust").estimates
    assert found.errors[0] == pytest.approx(grouped_glm(cov_type="HC0").bse)


@pytest.mark.parametrize("count", [4, 60])
def test_cluster_robust_errors_match(monkeypatch, count):
    monkeypatch.setattr(sandwich, "_CELLS_AT_ONCE", 100)
    ward = np.arange(300) % count
    found = fitted({**patients(), "ward": ward}, "target=y&omit=grade&cluster=ward")
    expected = glm(cov_type="cluster", cov_kwds={"groups": ward, "use_correction": False})
    correction = np.sqrt(count / (count - 1))
    assert found.estimates.errors[0] == pytest.approx(in_our_order(expected.bse) * correction)
    assert ("few_clusters" in codes(found)) == (count == 4)


def test_variance_inflation_is_that_of_the_weighted_regression_on_the_other_terms(result):
    found = {each.effect: each.factor for each in variance_inflation(result)}
    frame = FRAME.assign(weight=glm().mu * (1 - glm().mu))
    for name in TERMS[:3]:
        others = " + ".join(each for each in TERMS if each != name)
        explained = smf.wls(f"{name} ~ {others}", frame, weights=frame.weight).fit().rsquared
        assert found[name] == pytest.approx(1 / (1 - explained))
    covariance, det = glm().cov_params().to_numpy()[1:, 1:], np.linalg.det
    expected = det(covariance[:2, :2]) * det(covariance[2:, 2:]) / det(covariance)
    assert found["site"] == pytest.approx(expected)


def test_hosmer_lemeshow_is_pearsons_test_on_tenths_of_risk(result):
    frame = FRAME.assign(risk=glm().mu, one=1)
    groups = frame.groupby(pd.qcut(frame.risk, 10), observed=True)[["y", "risk", "one"]].sum()
    observed = np.concatenate([groups.y, groups.one - groups.y])
    expected = np.concatenate([groups.risk, groups.one - groups.risk])
    found = hosmer_lemeshow(result)
    assert (found.statistic, found.p_value) == pytest.approx(
        tuple(stats.chisquare(observed, expected, ddof=11)), rel=1e-6, abs=0
    )
    assert hosmer_lemeshow(fitted(patients(), "target=y&feature=smoker")) is None


def test_unusual_rows_are_reported_by_their_number_in_the_file():
    columns = patients()
    found = row_diagnostics(fitted({**columns, "age": blanked(columns["age"], [0, 2])}, MAIN))
    expected = glm(frame=FRAME.drop([0, 2]))
    influence = expected.get_influence()
    assert found.row_numbers[:3].tolist() == [3, 5, 6]
    assert found.pearson == pytest.approx(expected.resid_pearson.to_numpy())
    assert found.deviance == pytest.approx(expected.resid_deviance.to_numpy())
    assert found.leverage == pytest.approx(influence.hat_matrix_diag)
    assert found.cooks_distance == pytest.approx(np.asarray(influence.cooks_distance[0]))
    assert found.most_influential(1) == np.argmax(influence.cooks_distance[0])


def test_a_row_of_trials_has_one_residual():
    found, expected = row_diagnostics(fitted(DOSES, "target=y&trials=n")), grouped_glm()
    assert found.pearson == pytest.approx(expected.resid_pearson)
    assert found.deviance == pytest.approx(expected.resid_deviance)
    assert found.leverage == pytest.approx(expected.get_hat_matrix_diag())


def test_a_probability_curve_has_the_band_of_a_typical_row(result):
    curve = probability_curve(result, "age")
    rows = pd.DataFrame({"age": curve.x, "dose": FRAME.dose.median(), "smoker": 0, "site": "north"})
    expected = glm().get_prediction(rows)
    assert curve.probabilities[:, 0] == pytest.approx(expected.predicted_mean)
    assert np.hstack([curve.low, curve.high]) == pytest.approx(expected.conf_int())


def test_bands_of_several_classes_are_those_of_a_table_of_counts():
    curve = probability_curve(fitted(patients(), "target=grade&feature=site"), "site")
    counts = pd.crosstab(FRAME.site, FRAME.grade).loc[list(curve.levels), list(curve.classes)]
    own = counts.to_numpy()
    rest = own.sum(axis=1, keepdims=True) - own
    upper = np.log(own / rest) + stats.norm.ppf(0.975) * np.sqrt(1 / own + 1 / rest)
    assert curve.high == pytest.approx(stats.logistic.cdf(upper))


def test_models_are_compared_on_the_rows_that_both_can_use():
    columns = patients()
    columns["dose"] = blanked(columns["dose"], slice(40))
    comparison = finish(compare(fitted(columns, f"{MAIN}&omit=dose"), fitted(columns, MAIN)))
    small, large = glm(["age", "smoker", SITE], FRAME[40:]), glm(frame=FRAME[40:])
    assert comparison.refitted
    assert (comparison.pinned.aic, comparison.current.aic) == pytest.approx((small.aic, large.aic))
    assert comparison.test.statistic == pytest.approx(2 * (large.llf - small.llf))
    assert "260 rows" in verdict(comparison)


@pytest.mark.parametrize(
    ("link", "df"),
    [
        ("shape.age=spline3", 2),
        ("positive=0&interaction=age:site", 2),
        ("lambda=0.1", None),
        ("shape.age=poly3&shape.dose=log", None),
    ],
)
def test_only_nested_models_get_a_likelihood_ratio_test(result, link, df):
    test = finish(compare(result, fitted(patients(), f"{MAIN}&{link}"))).test
    assert (test and test.df) == df


def test_models_of_different_outcomes_or_tables_are_not_compared(result, grades):
    for other in (grades, fitted(patients(seed=1), MAIN)):
        with pytest.raises(Refusal, match="compared"):
            finish(compare(result, other))
