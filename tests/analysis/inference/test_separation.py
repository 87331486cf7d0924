"""Separation is confirmed on the rows, and what follows from it is consistent."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats

from lrweb.analysis.effects.model_tests import effect_tests
from lrweb.analysis.inference.term_tests import effect_test
from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.distributions import Z_95
from lrweb.core.inference.profile import profile
from lrweb.core.losses.softmax import SoftmaxLoss
from lrweb.core.objective import Objective
from lrweb.core.solvers.firth import FirthObjective, firth
from lrweb.core.work import finish
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Unanswered
from lrweb.settings.classify import Settings
from tests.analysis.models import MAIN, blanked, codes, fit, fitted, notice, patients, with_remedy
from tests.core.problems import small_problem, written_out


def with_far_value(far, rare=False):
    random = np.random.RandomState(0)
    x, z = random.poisson(2, 150) * 1.0, random.normal(size=150).round(2)
    y = 1 * (0.7 * x - 1.5 + random.logistic(size=150) > 0)
    g = np.array(["a", "b"] * 75)
    x[0], y[0] = far, 1
    if rare:
        g[1:7], y[1:7] = "c", 0
    return {"x": x, "z": z, "g": g, "y": y}


def kept(columns, link="target=y&type.x=number"):
    """The fit, with the far value kept if the reader asks about it."""
    table, settings = table_from_columns(columns), Settings.from_link(link)
    try:
        return fit(table, settings)
    except Unanswered as asked:
        return fit(table, with_remedy(settings, asked.questions[0].answers[-1]))


def without_first(columns):
    return {name: values[1:] for name, values in columns.items()}


@pytest.mark.parametrize("far", [3e4, 7e6, 123456789, 2e13])
def test_a_far_value_is_not_separation(far):
    columns = with_far_value(far)
    result, rest = kept(columns), without_first(columns)
    design = sm.add_constant(np.column_stack([rest["x"], rest["z"], rest["g"] == "b"]))
    peer = sm.Logit(rest["y"], design).fit(disp=0)
    assert "separation" not in codes(result)
    assert result.estimates.coefficients[0] == pytest.approx(peer.params, abs=1e-7)
    assert result.estimates.errors[0] == pytest.approx(peer.bse, rel=1e-6)
    without_z = sm.Logit(rest["y"], np.delete(design, 2, axis=1)).fit(disp=0)
    test = finish(effect_tests(result)).effects["z"]
    assert test.statistic == pytest.approx(2 * (peer.llf - without_z.llf), abs=1e-7)


@pytest.mark.parametrize("far", [3e4, 123456789])
def test_beside_a_true_separation_a_far_value_is_not_blamed_and_keeps_its_slope(far):
    columns = with_far_value(far, rare=True)
    result, rest = kept(columns), kept(without_first(columns))
    assert notice(result, "separation").columns == ("g",)
    assert result.to_dict()["coefficients"]["x"] == pytest.approx(
        rest.to_dict()["coefficients"]["x"]
    )


def test_a_far_value_does_not_hide_a_complete_separation():
    columns = with_far_value(123456789)
    assert kept({**columns, "y": 1 * (columns["x"] > 2)}).trained.leaking_column == "x"


def penalised_deviance(flat, matrix, target, counts):
    """Firth's objective for three classes, written out."""
    logs = special.log_softmax(np.vstack([0 * target, flat.reshape(2, -1) @ matrix.T]), axis=0)
    information = sum(
        count * np.kron(np.diag(p) - np.outer(p, p), np.outer(row, row))
        for count, p, row in zip(counts, np.exp(logs[1:].T), matrix, strict=True)
    )
    return -2 * counts @ logs[target, range(len(target))] - np.linalg.slogdet(information)[1]


def test_firth_for_softmax_equals_a_direct_search_with_its_bounds_and_tests():
    random = np.random.RandomState(2)
    blocks = [random.normal(1, 2, 24), Coded(1 * (np.arange(24) < 3), 1)]
    target, counts = np.r_[2, 2, 2, random.randint(0, 3, 21)], random.randint(1, 3, 24) * 1.0
    given = (written_out(blocks), target, counts)
    design = Design.standardized(blocks, 24, counts)
    objective = Objective(design, target * 1.0, SoftmaxLoss(3), sample_weight=counts)
    weights = finish(firth(objective)).coef
    best = optimize.minimize(penalised_deviance, np.zeros(6), given, tol=1e-9)
    assert design.to_original(objective.by_output(weights)).ravel() == pytest.approx(
        best.x, abs=1e-5
    )

    def lost(value):
        def held(others):
            return penalised_deviance(np.append(others, value), *given)

        return optimize.minimize(held, best.x[:5], tol=1e-7).fun - best.fun

    ((low, high, root),) = finish(profile(objective, weights, np.eye(6)[5:], firth=True))
    assert [lost(low), lost(high)] == pytest.approx([stats.chi2.ppf(0.95, 1)] * 2, abs=1e-3)
    assert root**2 == pytest.approx(lost(0.0), abs=1e-6)
    penalised, away = FirthObjective.of(objective), random.normal(size=6)
    slopes = optimize.approx_fprime(away, penalised.value, 1e-7)
    assert penalised.value_and_gradient(away)[1] == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("seed", [1029, 1082, *range(6)])
def test_a_bound_excludes_zero_exactly_where_the_test_rejects_it(seed):
    objective = small_problem(seed)
    weights = finish(firth(objective)).coef
    low, high, root = finish(profile(objective, weights, np.eye(objective.size), True)).T
    assert not np.isnan([low, high, root]).any()
    assert ((low > 0) | (high < 0)).tolist() == (root > Z_95).tolist()


def many_levels(empty):
    random = np.random.RandomState(0)
    level, x = np.arange(840) % 70, random.normal(size=840).round(2)
    y = 1 * (x + random.logistic(size=840) > 0)
    y[:70], y[70:140] = 0, 1
    y[(level > 0) & (level <= empty)] = 0
    return {"x": x, "g": [f"g{each:02}" for each in level], "y": y}


def test_a_large_model_profiles_what_separation_touches_and_says_so():
    result, wald = (fitted(many_levels(2), f"target=y&intervals={x}") for x in ("auto", "wald"))
    found = result.to_dict()
    assert [term for term, done in found["profiled"].items() if done] == ["g=g01", "g=g02"]
    assert found["intervals"]["x"] == wald.to_dict()["intervals"]["x"]
    assert found["intervals"]["g=g01"][0] < wald.to_dict()["intervals"]["g=g01"][0] - 1
    assert "the 2 coefficients" in notice(result, "partly_profiled").message
    assert effect_test(result, ("g",)).name == "penalised likelihood-ratio"


def test_the_profiles_of_a_large_model_are_limited_in_number():
    result = fitted(many_levels(40))
    assert result.estimates.profiled.sum() == 10
    assert not np.isnan(result.estimates.p_values).any()
    assert "10 strongest of the 40" in notice(result, "partly_profiled").message


def test_a_balanced_panel_has_the_penalty_of_its_whole_information():
    blocks = [np.repeat([-1.0, 1.0], 50), Coded(np.arange(100) % 50, 49)]
    design, target = Design.raw(blocks, 100), np.arange(100) % 3 // 2 * 1.0
    weights, plain = np.random.RandomState(0).normal(size=51), Objective(design, target)
    penalty = np.linalg.slogdet(plain.hessian(weights))[1] / 200
    assert FirthObjective.of(plain).value(weights) == pytest.approx(plain.value(weights) - penalty)


def no_events():
    columns = {**patients(), "ward": np.arange(300) % 45, "w": np.arange(300) % 7 + 20}
    columns["y"][columns["site"] == "east"] = 0
    return columns


@pytest.mark.parametrize("errors", ["errors=robust", "cluster=ward", "survey_weights=w"])
def test_no_sandwich_gives_an_interval_from_no_events(errors):
    result = fitted(no_events(), f"{MAIN}&{errors}")
    found = result.to_dict()
    for field in ("standard_errors", "p_values", "intervals"):
        assert [term for term, value in found[field].items() if value is None] == ["site=east"]
    assert "site=east" in notice(result, "no_robust_interval").message
    tests = finish(effect_tests(result)).effects
    assert np.isnan(tests["site"].p_value) and tests["site"].reason
    assert tests["age"].p_value == pytest.approx(found["p_values"]["age"], rel=1e-9, abs=0)


def test_blanks_that_leave_one_class_ask_what_to_do_and_each_answer_gives_a_fit():
    columns = patients()
    events = np.flatnonzero(columns["y"])
    columns |= {
        "age": blanked(columns["age"], events[:60]),
        "dose": blanked(columns["dose"], events[60:]),
    }
    with pytest.raises(Unanswered, match="only one value") as asked:
        fitted(columns, MAIN)
    for answer in asked.value.questions[0].answers:
        assert fitted(columns, f"{MAIN}&{answer.link}").study.class_sizes.min() > 0


def test_the_notice_owns_up_to_events_that_were_left_out_for_blanks():
    columns = no_events()
    assert "No row where" in notice(fitted(columns, MAIN), "separation").message
    east = np.flatnonzero(columns["site"] == "east")[:2]
    columns["y"][east], columns["dose"] = 1, blanked(columns["dose"], east)
    result = fitted(columns, MAIN)
    said = notice(result, "separation")
    assert "Among the rows used, no row where" in said.message
    assert '2 such rows, left out for a blank "dose"' in said.message
    filled = with_remedy(result.study.settings, said.remedies[0])
    assert "separation" not in codes(fitted(columns, filled.to_link()))
