"""Far values among several classes, widespread separation, and Firth's estimate of a curve."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from lrweb import predict, validate
from lrweb.analysis.effects.model_tests import effect_tests
from lrweb.analysis.inference.contrasts import contrasts, odds_ratios
from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.work import finish
from lrweb.notices import Refusal
from lrweb.report.methods import methods_paragraph
from tests.analysis.models import MAIN, fitted, notice, patients


@pytest.mark.parametrize("far", [1e10, 1e30])
@pytest.mark.parametrize("label", [0, 1])
def test_a_far_value_against_the_trend_only_forbids_slopes_that_misjudge_it(far, label):
    random = np.random.RandomState(label)
    x, z = random.normal(size=(2, 150))
    y = np.argmax(np.outer(x, [0, 0.7, 1.4]) + random.gumbel(size=(150, 3)), axis=1)
    matrix = np.column_stack([np.ones(150), x, z])

    def loss(flat):
        scores = np.vstack([0 * x, flat.reshape(2, 3) @ matrix.T])
        return -special.log_softmax(scores, axis=0)[y, range(150)].sum()

    def lead(flat):
        slopes = np.array([0, flat[1], flat[4]])
        return np.delete(slopes[label] - slopes, label)

    limit = optimize.minimize(
        loss, np.zeros(6), constraints={"type": "ineq", "fun": lead}, tol=1e-12
    )
    columns = {"x": [*x, far], "z": [*z, 0.3], "y": np.array(list("abc"))[[*y, label]]}
    result = fitted(columns, "target=y&baseline=a&type.x=number")
    assert result.estimates.coefficients.ravel() == pytest.approx(limit.x, abs=1e-4)
    assert result.log_likelihood == pytest.approx(-limit.fun, abs=1e-4)


def test_separation_of_most_of_a_softmax_gets_the_ridge_with_firth_on_offer():
    random = np.random.RandomState(0)
    level = np.arange(240) % 8
    y = np.array(list("abcd"))[(level + random.randint(0, 2, 240)) % 4]
    columns = {"g": [f"g{each}" for each in level], "x": random.normal(size=240), "y": y}
    result = fitted(columns)
    assert result.pipeline.method == "penalised" and not result.trained.separation.complete
    link = notice(result, "separation").remedies[0].link
    assert fitted(columns, f"target=y&{link}&intervals=wald").pipeline.method == "firth"


def test_a_ridge_that_stood_in_is_validated_as_a_ridge():
    # Without the lone rows, too little of the model is undetermined to call for one.
    random = np.random.RandomState(0)
    level = np.r_[np.arange(160) % 4 + 4, 0, 1, 2, 3]
    columns = {"g": [f"g{each}" for each in level], "y": random.choice(list("abcd"), 164)}
    link = "target=y&feature=g&validation=bootstrap&resamples=10"
    result, asked = fitted(columns, link), fitted(columns, f"{link}&lambda=cv")
    assert result.trained.ridge_stood_in
    found, expected = validate(result), validate(asked)
    assert found.pooled.probabilities == pytest.approx(expected.pooled.probabilities)
    assert found.bootstrap.corrected == pytest.approx(expected.bootstrap.corrected)


def test_under_firth_an_odds_ratio_along_a_curve_has_its_own_profile():
    random = np.random.RandomState(0)
    x = random.uniform(-2, 2, 30).round(2)
    y = 1 * (x**2 - 1 + random.logistic(size=30) / 3 > 0)
    result = fitted({"x": x, "y": y}, "target=y&shape.x=poly2&method=firth")
    change = contrasts(result, result.pipeline.features.inputs[0])[0]
    (ratio,) = odds_ratios(result, change).values()
    matrix = np.vander(x, 3, increasing=True)

    def deviance(coefficients):
        p = special.expit(matrix @ coefficients)
        information = matrix.T * (p * (1 - p)) @ matrix
        return -2 * stats.bernoulli.logpmf(y, p).sum() - np.linalg.slogdet(information)[1]

    def lost(odds_ratio):
        mean_slope = np.log(odds_ratio) / (change.end - change.start)

        def held(free):
            return deviance([free[0], mean_slope - free[1] * (change.end + change.start), free[1]])

        best = optimize.minimize(held, [0.0, 0.0], method="Nelder-Mead", tol=1e-10).fun
        return best - deviance(result.estimates.coefficients[0])

    assert [lost(ratio.low), lost(ratio.high)] == pytest.approx([3.8415] * 2, abs=2e-3)
    assert ratio.p_value == pytest.approx(stats.chi2.sf(lost(1), 1), rel=1e-4)


def test_one_against_the_rest_says_which_classes_have_firths_estimate():
    columns = patients()
    columns["grade"][(columns["site"] == "east") & (columns["grade"] == "c")] = "b"
    result = fitted(columns, "target=grade&feature=age&feature=site&multiclass=ovr")
    assert 'those for "c" are Firth' in notice(result, "separation").message
    assert 'for "c", and otherwise by maximum' in methods_paragraph(result, None, 0.5)
    plain = fitted(columns, "target=grade&feature=age&feature=site&positive=a")
    ratio_test = finish(effect_tests(plain)).effects["age"]
    assert result.to_dict()["p_values"]["a"]["age"] == pytest.approx(ratio_test.p_value, rel=1e-4)


def test_a_small_design_written_out_is_the_same_matrix():
    random = np.random.RandomState(0)
    blocks = [Coded(np.arange(40) % 4, 3), random.normal(5, 2, 40), Coded(np.arange(40) % 3, 2)]
    design, weights = Design.standardized(blocks, 40), random.normal(size=7)
    written = design.for_many_passes()
    assert not written.crossings
    assert written.dot(weights) == pytest.approx(design.dot(weights))
    assert written.to_original(weights) == pytest.approx(design.to_original(weights))


def test_two_columns_that_are_far_out_in_one_row_are_not_said_to_repeat_each_other():
    columns = patients()
    columns["age"][0], columns["dose"][0] = 1.234e12, 5.678e12
    with pytest.raises(Refusal, match='"dose" and of another column are so extreme in 1 row'):
        fitted(columns, MAIN)
    columns["dose"] = 2 * columns["age"]
    assert fitted(columns, MAIN).aliased == ["dose"]


@pytest.mark.parametrize(("spread", "tolerance"), [(3e7, 1e-10), (3e4, 1e-7), (100, 1e-5)])
def test_an_interaction_of_years_and_timestamps_predicts_as_centred_columns_do(spread, tolerance):
    """Terms as large as the means over the spreads cancel, and leave their rounding, as in R."""
    random = np.random.RandomState(0)
    u, v = random.normal(size=(2, 500))
    y = 1 * (0.5 * u - 0.7 * v + 0.8 * u * v + random.logistic(size=500) > 0)
    huge = {"a": 2020 + 2 * u, "b": 1.6e9 + spread * v, "y": y}
    link = "target=y&feature=a&feature=b&interaction=a:b"
    result, expected = fitted(huge, link), fitted({"a": u, "b": v, "y": y}, link).probabilities
    for found in (result.probabilities, predict(result, huge).probabilities):
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)
