"""Matched sets: what is fitted, what is left out, what is refused, and when they are offered."""

import io

import numpy as np
import pandas as pd
import pytest

import lrweb
from lrweb.analysis.effects.comparison import compare
from lrweb.analysis.study.plan import plan_study
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import EXAMPLES
from tests.r_answers.matched.test_matched import CASES, content_of

INFERT = pd.read_csv(io.BytesIO(content_of("infert")))
MATCHED = "target=case&matched=stratum"


def table_of(frame):
    return lrweb.read_table(frame.to_csv(index=False).encode())


def fitted(link=MATCHED, frame=INFERT):
    return lrweb.fit(table_of(frame), lrweb.Settings.from_link(link))


def notice(result, code):
    (found,) = (each for each in result.notices if each.code == code)
    return found


def simulated(random, make_ups, slopes=(0.7, -0.4)):
    """Sets that differ in both risk and exposure, drawn until each has its number of cases."""
    parts = []
    for name, (cases, controls) in enumerate(make_ups):
        level, size = random.normal(), cases + controls
        x = np.column_stack([random.rand(size) < 0.4, random.normal(level, size=size)])
        chances = 1 / (1 + np.exp(-(x - [0, level]) @ slopes - np.log(cases / controls)))
        while (y := random.rand(size) < chances).sum() != cases:
            pass
        parts.append(np.column_stack([np.full(size, name + 1), y, x.round(4)]))
    return pd.DataFrame(np.vstack(parts), columns=["stratum", "case", "exposed", "dose"])


def test_infert_is_offered_its_sets_first_and_one_click_gives_the_conditional_ratio():
    for link in ("target=case", "target=case&feature=spontaneous&reference.stratum=1"):
        offer = fitted(link).notices[0]
        assert (offer.code, offer.columns) == ("maybe_matched", ("stratum",))
    results = fitted(f"target=case&{offer.remedies[0].link}").to_dict()
    expected = {"induced": 4.0919, "spontaneous": 7.2854}
    assert results["odds_ratios"] == pytest.approx(expected, abs=1e-4)
    assert "maybe_matched" not in [each["code"] for each in results["notices"]]


def offers(table, link):
    study = finish(plan_study(table, lrweb.Settings.from_link(link)))
    return [each.columns for each in study.notices if each.code == "maybe_matched"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_only_the_matched_example_is_offered_sets(name):
    link = lrweb.Settings(target=EXAMPLES[name].target).to_link()
    assert offers(EXAMPLES[name].read(), link) == [("Traveller",)] * (name == "travel")


@pytest.mark.parametrize("make_ups", [[(1, 1)] * 25, [(1, 1), (1, 2), (1, 4)] * 20, [(3, 5)] * 20])
def test_sets_are_offered_by_any_label_but_groups_that_were_not_matched_are_not(make_ups):
    random = np.random.RandomState(0)
    frame = simulated(random, make_ups).sample(frac=1, random_state=random)
    named = frame.assign(stratum=frame["stratum"].map("set {:.0f}".format))
    assert offers(table_of(frame), "target=case") == offers(table_of(named), "target=case") != []
    for _ in range(10):
        shuffled = frame.assign(case=random.permutation(frame["case"]))
        assert offers(table_of(shuffled), "target=case") == []


def test_sets_without_a_case_or_a_control_are_counted_and_change_nothing():
    frame = INFERT.astype({"induced": float, "stratum": float})
    frame.loc[frame["stratum"].isin([1, 2]) & (frame["case"] == 1), "induced"] = np.nan
    frame.loc[frame["stratum"] == 3, "case"] = 1
    frame.loc[frame["stratum"] == 4, "stratum"] = np.nan
    result, rest = fitted(frame=frame), fitted(frame=INFERT[INFERT["stratum"] > 4]).to_dict()
    results = result.to_dict()
    counts = {"sets": 79, "sets_without_case": 2, "sets_without_control": 1}
    assert results["matched"] == {"column": "stratum", **counts}
    assert results["standard_errors"] == pytest.approx(rest["standard_errors"])
    said = notice(result, "sets_dropped").message
    assert all(x in said for x in ("2 sets have no case", "1 set has no control", "7 rows"))
    assert "predict" not in " ".join(each.message for each in result.notices)


@pytest.mark.parametrize("penalty", ["", "&lambda=0.01"])
def test_a_column_that_was_matched_on_has_no_effect_but_has_interactions(penalty):
    skip = notice(fitted(MATCHED + penalty), "column_skipped")
    assert set(skip.columns) == {"age", "parity", "education", "pooled.stratum"}
    assert "its interactions can" in skip.message
    result = fitted(f"{MATCHED}&interaction=age:induced{penalty}")
    assert list(result.to_dict()["coefficients"]) == ["induced", "spontaneous", "age:induced"]
    assert notice(result, "aliased").message.startswith('"age" cannot be estimated')


def test_subgroups_by_what_was_matched_on_are_those_of_clogit():
    """From clogit(case ~ induced + spontaneous:education + strata(stratum)), and its anova."""
    said = str(
        lrweb.further(fitted(f"{MATCHED}&exposure=spontaneous&subgroup=education"), "subgroups")
    )
    for figures in ("3.41 (0.732 to 15.9)", "5.31 (2.37 to 11.9)", "12.4 (4.66 to 33.2)", "0.156"):
        assert figures in said


def test_filling_a_blank_does_not_make_such_a_column_vary():
    frame = INFERT.assign(age=INFERT["age"].mask(INFERT.index % 9 == 0))
    assert "age" not in fitted(f"{MATCHED}&missing=fill", frame).study.features.by_name


def test_an_exposure_that_no_control_alone_has_gets_a_test_but_no_estimate():
    frame = simulated(np.random.RandomState(1), [(1, 1)] * 60)
    # Cases and controls both have it, so only the sets show the separation.
    rare = (frame["stratum"] <= 10) | ((frame["stratum"] <= 16) & (frame["case"] == 1))
    result = fitted(frame=frame.assign(rare=rare * 1))
    results, rest = result.to_dict(), fitted(frame=frame[~frame["stratum"].between(11, 16)])
    assert results["coefficients"] == pytest.approx(rest.to_dict()["coefficients"] | {"rare": None})
    assert results["standard_errors"]["dose"] == pytest.approx(rest.estimates.errors[0, 2])
    gain = 2 * (rest.log_likelihood - fitted(frame=frame).log_likelihood)
    assert result.estimates.tests["rare",].statistic == pytest.approx(gain)
    found = notice(result, "separation")
    assert found.columns == ("rare",)
    ridge = fitted(f"{MATCHED}&{found.remedies[0].link}", frame.assign(rare=rare * 1))
    assert 1 < ridge.to_dict()["odds_ratios"]["rare"] < np.inf


def test_a_column_that_ranks_every_case_first_in_its_set_leaves_no_estimate():
    result = fitted(frame=INFERT.assign(leak=INFERT["age"] + INFERT["case"] / 2))
    assert set(result.to_dict()["coefficients"].values()) == {None}
    assert notice(result, "separation").columns == ("leak",)
    assert lrweb.validate(result).to_dict(0.5)["concordance"] == 1


def test_a_penalty_is_on_the_spread_within_sets():
    """For pairs, the likelihood is a plain one of the differences, without an intercept."""
    from sklearn.linear_model import LogisticRegression

    frame = simulated(np.random.RandomState(2), [(1, 1)] * 80).sort_values(["case", "stratum"])
    gaps = np.diff(frame[["exposed", "dose"]].to_numpy().reshape(2, 80, 2), axis=0)[0]
    spread = np.sqrt((gaps**2).mean(axis=0)) / 2
    both = np.vstack([gaps, -gaps]) / spread, np.repeat([1, 0], 80)
    model = LogisticRegression(C=1 / (0.05 * 320), fit_intercept=False, tol=1e-12).fit(*both)
    found = fitted(f"{MATCHED}&lambda=0.05", frame).pipeline.coefficients[0, 1:]
    assert found == pytest.approx(model.coef_[0] / spread, rel=1e-5)


def test_held_out_sets_do_not_flatter_noise():
    random = np.random.RandomState(3)
    frame = simulated(random, [(1, 2)] * 150, slopes=(0, 0))
    noise = pd.DataFrame(random.normal(size=(len(frame), 25)).round(3)).add_prefix("n")
    result = fitted(frame=frame.join(noise))
    low, high = lrweb.validate(result).to_dict(0.5)["concordance_interval"]
    assert low < 0.5 < high < result.to_dict()["training"]["concordance"]


def test_models_compare_only_within_the_same_sets():
    whole, smaller = fitted(), fitted(f"{MATCHED}&omit=induced")
    test = finish(compare(smaller, whole)).test
    assert (test.statistic, test.df) == (
        pytest.approx(CASES["one case and two controls"]["tests"][0]),
        1,
    )
    for other in ("target=case", "target=case&matched=pooled.stratum"):
        with pytest.raises(lrweb.Refusal, match="same matched sets"):
            finish(compare(fitted(other), whole))


CONFLICTING = """
    weights=parity trials=parity survey_weights=parity survey_strata=education cluster=age
    errors=robust method=firth select=chi2 balance=weights class_weight.1=2 missing=impute
    validation=bootstrap shrink=true holdout=age>35 target=education matched=case
"""


@pytest.mark.parametrize("other", CONFLICTING.split())
def test_what_has_no_valid_answer_is_refused_with_a_way_out(other):
    settings = lrweb.Settings.from_link(MATCHED)
    with pytest.raises(lrweb.Unanswered, match=r"(?i)match") as refusal:
        lrweb.fit(table_of(INFERT), settings.replace(**settings.changes_in(other)))
    assert "matched=" in [each.link for each in refusal.value.questions[0].answers]


@pytest.mark.parametrize(
    ("sets", "reason"),
    [
        (np.arange(5002), "nothing to compare"),
        (np.ones(5002), "5,002 rows, and the limit is 5,000"),
    ],
)
def test_sets_of_one_row_or_past_the_limit_are_refused(sets, reason):
    rows = np.arange(len(sets))
    with pytest.raises(lrweb.Refusal, match=reason):
        fitted(frame=pd.DataFrame({"stratum": sets, "case": rows % 2, "x": rows % 7}))


def test_nothing_gives_a_probability(tmp_path):
    result, table = fitted(), table_of(INFERT)
    for call in (
        lambda: result.probabilities,
        lambda: lrweb.predict(result, table),
        lambda: lrweb.validate(result, table),
        lambda: lrweb.save_model(result, tmp_path / "model.json"),
    ):
        with pytest.raises(lrweb.Refusal, match="no probabilities"):
            call()


@pytest.mark.slow
@pytest.mark.parametrize("intervals", ["wald", "profile"])
@pytest.mark.parametrize(
    "make_ups",
    [[(1, 1)] * 120, [(1, 1), (1, 3), (2, 3), (4, 2), (5, 12)] * 10],
    ids=["pairs", "mixed"],
)
def test_intervals_cover_the_truth(make_ups, intervals):
    random, covered = np.random.RandomState(15), []
    for _ in range(500):
        found = fitted(f"{MATCHED}&intervals={intervals}", simulated(random, make_ups)).estimates
        covered.append((found.low[0, 1:] < (0.7, -0.4)) & (found.high[0, 1:] > (0.7, -0.4)))
    print(coverage := np.mean(covered, axis=0))
    assert ((coverage >= 0.92) & (coverage <= 0.98)).all()
