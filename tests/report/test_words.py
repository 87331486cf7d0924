"""The table for a paper, and the sentences."""

import math
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2

import lrweb
from lrweb.analysis.effects.crude_adjusted import crude_and_adjusted
from lrweb.analysis.effects.margins import marginal_effects
from lrweb.analysis.effects.model_tests import effect_tests
from lrweb.analysis.effects.ratios import all_odds_ratios
from lrweb.analysis.validation.what_if import penalty_path
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.report.methods import methods_paragraph
from lrweb.report.sentences import effect_sentences, summary
from lrweb.report.tables import (
    coefficient_tables,
    crude_and_adjusted_tables,
    marginal_tables,
    odds_ratio_tables,
)
from tests.analysis.models import GRADES, MAIN, blanked, fitted, patients

FRAME = pd.DataFrame(patients())


def paper_rows(link=MAIN, columns=None):
    (table,) = finish(crude_and_adjusted(fitted(columns or patients(), link)))
    return {(row.column, str(row.label)): row for row in table.rows}


def sentences(link=MAIN, columns=None):
    return {
        each.column: each.text for each in effect_sentences(fitted(columns or patients(), link))
    }


def against(peer, formula):
    """The likelihood-ratio test's p-value for a model within `peer`."""
    smaller = smf.logit(f"y ~ {formula}", FRAME).fit(disp=0)
    return stats.chi2.sf(2 * (peer.llf - smaller.llf), peer.df_model - smaller.df_model)


def numbers(estimate):
    return estimate.value, estimate.low, estimate.high


def test_a_level_has_its_counts_and_the_crude_odds_ratio_of_the_rows_used():
    rows = paper_rows(columns={**patients(), "age": blanked(FRAME.age, slice(30))})
    counts = pd.crosstab(FRAME.site[30:], FRAME.y[30:])
    expected = Table2x2(counts.loc[["north", "west"]].to_numpy())
    west, north = rows["site", "west"], rows["site", "north"]
    assert (west.cases, west.events) == (counts.loc["west"].sum(), counts.loc["west", 1])
    assert numbers(west.crude) == pytest.approx((expected.oddsratio, *expected.oddsratio_confint()))
    assert (north.reference, north.adjusted.value) == (True, None)
    assert rows["smoker", "0"].reference


def test_the_fill_of_a_marked_blank_plays_no_part_in_a_crude_odds_ratio():
    gaps = np.append(np.flatnonzero(FRAME.y)[:50], np.flatnonzero(1 - FRAME.y)[:10])
    columns = patients() | {name: blanked(FRAME[name], gaps) for name in ("age", "smoker")}
    rows, seen = paper_rows(f"{MAIN}&missing=indicator&per.age=sd", columns), FRAME.drop(gaps)
    (age,) = (row for (column, _), row in rows.items() if column == "age")
    for row, name, step in ((age, "age", seen.age.std()), (rows["smoker", "1"], "smoker", 1)):
        slope = smf.logit(f"y ~ {name}", seen).fit(disp=0).params[name]
        assert row.crude.value == pytest.approx(math.exp(slope * step))
    assert [rows["smoker", x].cases for x in "01"] == np.bincount(seen.smoker).tolist()


@pytest.mark.parametrize(
    ("per", "step"), [("", 1), ("per.age=5", 5), ("per.age=sd", FRAME.age.std())]
)
def test_a_numbers_odds_ratio_is_per_unit_per_step_or_per_standard_deviation(per, step):
    (row,) = [row for row in paper_rows(f"{MAIN}&{per}").values() if row.column == "age"]
    peer = smf.logit("y ~ age + dose + smoker + site", FRAME).fit(disp=0)
    expected = np.exp(step * np.array([peer.params["age"], *peer.conf_int().loc["age"]]))
    assert numbers(row.adjusted) == pytest.approx(expected)


def test_a_column_of_large_amounts_gets_a_step_that_shows_its_effect():
    rows = paper_rows(columns={**patients(), "age": FRAME.age * 1000})
    assert rows["age", "per 10,000"].adjusted.value == pytest.approx(
        paper_rows()["age", "per 1"].adjusted.value ** 10
    )


def test_a_curve_has_a_test_and_points_against_its_median_and_a_logarithm_doubles():
    whole, *points, dose = list(paper_rows(f"{MAIN}&shape.age=poly2&shape.dose=log").values())[:6]
    peer = smf.logit("y ~ smoker + site + age + I(age**2) + np.log2(dose)", FRAME).fit(disp=0)
    assert whole.adjusted.p_value == pytest.approx(against(peer, "smoker + site + np.log2(dose)"))
    for row, share in zip(points, [0.05, 0.25, 0.75, 0.95], strict=True):
        end, start = map(float, str(row.label).split(" against "))
        assert [end, start] == pytest.approx(np.quantile(FRAME.age, [share, 0.5]), abs=0.051)
        change = peer.t_test([0, 0, 0, 0, end - start, end**2 - start**2, 0])
        expected = np.exp([*change.effect, *change.conf_int()[0]])
        assert numbers(row.adjusted) == pytest.approx(expected)
    assert dose.adjusted.value == pytest.approx(math.exp(peer.params.iloc[-1]))


@pytest.mark.parametrize("shape", ["spline3", "poly2"])
def test_a_u_shape_is_not_shown_as_no_effect(shape):
    noise = np.random.RandomState(1).logistic(size=300)
    columns = {"age": FRAME.age, "y": 1 * ((FRAME.age - 50) ** 2 / 80 + noise > 1.5)}
    result = fitted(columns, f"target=y&shape.age={shape}")
    (grid,) = odds_ratio_tables(result, all_odds_ratios(result))
    whole, lowest, *_, highest = (row.cells for row in grid.padded())
    assert (whole[1], whole[-1]) == ("the curve as a whole", "<0.001")
    assert min(float(lowest[2]), float(highest[2])) > 10
    assert "fitted as a curve" in summary(result)[-1]
    knots = [f"{knot:g}" for knot in result.pipeline.features.inputs[0].knots]
    for text in (
        *(" ".join(x.notes) for x in (grid, *coefficient_tables(result))),
        methods_paragraph(result, None, 0.5),
    ):
        assert ("knots" in text) == (shape == "spline3")
        assert all(knot in text for knot in knots)


def test_a_flag_keeps_its_odds_ratio_when_its_square_is_aliased():
    link = "target=y&feature=smoker"
    expected = numbers(paper_rows(link)["smoker", "1"].adjusted)
    assert numbers(paper_rows(f"{link}&degree=2")["smoker", "1"].adjusted) == pytest.approx(
        expected
    )


def test_an_effect_within_an_interaction_says_where_it_holds():
    link = f"{MAIN}&interaction=age:smoker"
    peer = smf.logit("y ~ age * smoker + dose + site", FRAME).fit(disp=0).params
    at_median = math.exp(peer["smoker"] + peer["age:smoker"] * FRAME.age.median())
    rows = paper_rows(link)
    assert rows["smoker", f"1 (at age = {FRAME.age.median():.4g})"].adjusted.value == pytest.approx(
        at_median
    )
    assert 'when "smoker" is 0' in sentences(link)["age"]


@pytest.mark.parametrize(
    ("extra", "label", "age", "step"),
    [
        ("per.age=10", "per 10", "age", 10),
        ("shape.age=log", "per doubling", "np.log(age)", math.log(2)),
    ],
)
def test_an_interaction_is_given_in_the_steps_of_its_columns(extra, label, age, step):
    link = f"{MAIN}&interaction=age:site&reference.site=east&{extra}"
    peer = smf.logit(f"y ~ {age} * site + dose + smoker", FRAME).fit(disp=0)
    term = f"{age}:site[T.west]"
    expected = np.exp(step * np.array([peer.params[term], *peer.conf_int().loc[term]]))
    rows = paper_rows(link)
    assert numbers(rows["site × age", f"west against east × {label}"].adjusted) == pytest.approx(
        expected
    )
    together = against(peer, f"{age} + site + dose + smoker")
    assert rows["site × age", "the interaction as a whole"].adjusted.p_value == pytest.approx(
        together
    )
    result = fitted(patients(), link)
    shown = odds_ratio_tables(result, all_odds_ratios(result))[0].padded()[-1].cells
    assert float(shown[2]) == pytest.approx(expected[0], rel=5e-3)


@pytest.mark.parametrize(
    ("link", "classes"), [("", "bc"), ("lambda=1e-9", "bc"), ("multiclass=ovr", "abc")]
)
def test_several_classes_get_a_table_each(link, classes):
    result = fitted(patients(), f"target=grade&feature=smoker&baseline=a&{link}")
    tables = finish(crude_and_adjusted(result))
    assert [table.outcome_class for table in tables] == list(classes)
    frame = FRAME if "ovr" in link else FRAME[FRAME.grade != "b"]
    expected = Table2x2(pd.crosstab(frame.smoker, frame.grade == "c").to_numpy()).oddsratio
    reference, row = tables[-1].rows
    note = crude_and_adjusted_tables(result, tables)[-1].notes[0]
    assert (reference.cases + row.cases, f"from {len(frame)} obs" in note) == (
        len(frame),
        True,
    )
    odds = [each.events / (each.cases - each.events) for each in (reference, row)]
    assert odds[1] / odds[0] == pytest.approx(expected)
    assert (row.crude.value, row.adjusted.value) == pytest.approx((expected, expected))


def test_an_effect_is_a_sentence_in_the_tables_own_words():
    columns = {
        "ward": list("aaaaabbbb"),
        "y": ["no", "no", "no", "no", "yes", "yes", "yes", "yes", "no"],
    }
    assert sentences("target=y", columns)["ward"] == (
        'Where "ward" is "b", the odds (not the risk) that "y" is "yes" are 12.0 times as high as '
        'where "ward" is "a" (odds ratio 12.0, 95% interval 0.514 to 280). The data cannot tell '
        "this from no "
        "difference."
    )


def test_a_curve_is_not_passed_off_as_one_number():
    assert "fitted as a curve" in sentences(f"{MAIN}&shape.age=spline3")["age"]


def test_a_few_whole_values_are_described_per_step():
    columns = {**patients(), "dose": np.arange(300) % 4}
    assert sentences(columns=columns)["dose"].startswith('Per step up in "dose"')


@pytest.mark.parametrize(
    "link",
    [MAIN, GRADES, f"{MAIN}&lambda=0.01&l1_ratio=1", f"{MAIN}&method=firth&shape.age=spline3"],
)
def test_sentences_claim_no_cause_and_never_call_odds_a_probability(link):
    texts = sentences(link).values()
    assert len(texts) >= 3
    for text in texts:
        assert "odds" in text
        text = text.replace("the odds (not the risk)", "the odds")
        assert not re.search(r"probab|likel|chance|risk|caus|leads|increases|nan|None|–", text)


def test_the_summary_says_what_was_modelled_on_what_and_what_matters():
    result = fitted({**patients(), "age": blanked(FRAME.age, slice(20))}, MAIN)
    what, rows, how_well, matters = summary(result, "It is right often.")
    assert '"y" is "1"' in what
    assert "280 of the 300 rows" in rows
    assert how_well == "It is right often."
    assert matters.startswith('"age"')


def test_noise_is_not_said_to_matter():
    result = fitted({"x": np.arange(40) % 7 / 3, "z": np.arange(40) % 5 / 3, "y": [0, 1] * 20})
    assert summary(result)[-1] == "No column shows a clear effect of its own."


def test_a_column_that_gives_the_answer_away_is_the_first_thing_said():
    result = fitted({**patients(), "leak": FRAME.y * 99 + FRAME.age})
    assert summary(result)[0].startswith('"leak" probably gives the answer away')


def by_ward(*events, size=30):
    wards = np.repeat([f"w{n}" for n in range(len(events))], size)
    return {"ward": wards, "y": np.concatenate([1 * (np.arange(size) < n) for n in events])}


def test_under_separation_the_summary_gives_the_test_that_the_table_gives():
    result = fitted(by_ward(9, 10, 8, 0))
    p_value = finish(effect_tests(result)).effects["ward"].p_value
    assert 0.001 < p_value < 0.05
    assert summary(result)[-1] == f'"ward" has a clear effect (p = {p_value:.3f}).'


def test_a_level_that_stands_out_is_not_denied_by_the_summary():
    result = fitted(by_ward(10, 11, 10, 12, 11, 12, 10, 11, 19))
    assert result.to_dict()["p_values"]["ward=w8"] < 0.05
    assert summary(result)[-1].startswith('No column shows a clear effect as a whole. "ward: w8"')


def test_a_column_that_others_overlap_is_still_named_as_the_strongest_alone():
    random = np.random.RandomState(0)
    rate, other = random.normal(size=(2, 1000))
    y = 1 * (2 * rate + 0.6 * other + random.logistic(size=1000) > 0)
    twins = {"rate": rate, "grade": rate + random.normal(0, 0.02, 1000), "y": y}
    best = max(("rate", "grade"), key=lambda name: abs(np.corrcoef(twins[name], y)[0, 1]))
    assert summary(fitted({**twins, "other": other}))[-1] == (
        f'"{best}" is the strongest column alone. Beside the others, "other" adds most.'
    )
    assert "clear effect together" in summary(fitted(twins))[-1]


def test_a_penalty_is_compared_with_none():
    def verdict(table, link):
        return str(finish(penalty_path(lrweb.fit(table, lrweb.Settings.from_link(link)))).verdict)

    penguins = lrweb.read_table(EXAMPLES["penguins"].content())
    assert verdict(penguins, "target=species").startswith("Yes")
    noise = dict(
        zip("abcdefghijklmno", np.random.RandomState(0).normal(size=(15, 90)), strict=True)
    )
    assert verdict(lrweb.table_from_columns({**noise, "y": [0, 1] * 45}), "").startswith("Yes")

    link = "target=y&feature=age"
    text = verdict(table := lrweb.table_from_columns(patients(2000)), link)
    plain = lrweb.validate(lrweb.fit(table, lrweb.Settings.from_link(link))).metrics(0.5)
    assert not text.startswith("Yes")
    assert f"from {plain.log_loss:.3f} with no penalty" in text


def test_a_value_at_which_a_column_is_held_has_the_digits_of_the_sentence():
    link, columns = f"{MAIN}&interaction=age:smoker", {**patients(), "age": FRAME.age / 7}
    held = f"{FRAME.age.median() / 7:.4g}"
    assert ("smoker", f"1 (at age = {held})") in paper_rows(link, columns)
    assert f'That holds when "age" is {held}.' in sentences(link, columns)["smoker"]


@pytest.mark.parametrize(
    ("events", "words"), [(1994, "are 99% higher"), (1998, "are 2.00 times as high")]
)
def test_an_odds_ratio_just_under_two_is_worded_as_it_is_shown(events, words):
    counts = {"x": list("aabb"), "y": [0, 1, 0, 1], "n": [1000, 1000, 1000, events]}
    assert (
        words
        in sentences("target=y&feature=x&weights=n&weights_are=counts&reference.x=a", counts)["x"]
    )


def test_a_small_change_in_probability_is_not_rounded_to_nothing():
    counts = {"x": list("aabb"), "y": [0, 1, 0, 1], "n": [99_990, 10, 99_970, 30]}
    result = fitted(counts, "target=y&feature=x&weights=n&weights_are=counts&reference.x=a")
    (table,) = marginal_tables(result, finish(marginal_effects(result)))
    assert table.padded()[0].cells[2] == "0.020"
