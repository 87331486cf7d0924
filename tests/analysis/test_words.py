"""The table for a paper, and the sentences."""

import math
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.contingency_tables import Table2x2

from lrweb.analysis.paper import paper_tables
from lrweb.analysis.sentences import effect_sentences, summary
from lrweb.core.work import finish
from tests.analysis.models import GRADES, MAIN, blanked, fitted, patients

FRAME = pd.DataFrame(patients())


def paper_rows(link=MAIN, columns=None):
    (table,) = finish(paper_tables(fitted(columns or patients(), link)))
    return {(row.column, row.label): row for row in table.rows}


def sentences(link=MAIN, columns=None):
    return {
        each.column: each.text for each in effect_sentences(fitted(columns or patients(), link))
    }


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


def test_a_curve_is_reported_between_its_quartiles_and_a_logarithm_per_doubling():
    rows = list(paper_rows(f"{MAIN}&shape.age=poly2&shape.dose=log").values())
    peer = smf.logit("y ~ smoker + site + age + I(age**2) + np.log2(dose)", FRAME).fit(disp=0)
    lower, upper = np.quantile(FRAME.age, [0.25, 0.75])
    change = peer.t_test([0, 0, 0, 0, upper - lower, upper**2 - lower**2, 0])
    assert numbers(rows[0].adjusted) == pytest.approx(
        np.exp([*change.effect, *change.conf_int()[0]])
    )
    assert rows[1].adjusted.value == pytest.approx(math.exp(peer.params.iloc[-1]))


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
    assert rows["smoker", f"1 (at age = {FRAME.age.median():g})"].adjusted.value == pytest.approx(
        at_median
    )
    assert rows["age:smoker", "age:smoker"].adjusted.value == pytest.approx(
        math.exp(peer["age:smoker"])
    )
    assert 'when "smoker" is 0' in sentences(link)["age"]


@pytest.mark.parametrize(
    ("link", "classes"), [("", "bc"), ("lambda=1e-9", "bc"), ("multiclass=ovr", "abc")]
)
def test_several_classes_get_a_table_each(link, classes):
    result = fitted(patients(), f"target=grade&feature=smoker&baseline=a&{link}")
    tables = finish(paper_tables(result))
    assert [table.outcome_class for table in tables] == list(classes)
    frame = FRAME if "ovr" in link else FRAME[FRAME.grade != "b"]
    expected = Table2x2(pd.crosstab(frame.smoker, frame.grade == "c").to_numpy()).oddsratio
    row = tables[-1].rows[1]
    assert (row.crude.value, row.adjusted.value) == pytest.approx((expected, expected))


def test_an_effect_is_a_sentence_in_the_tables_own_words():
    columns = {
        "ward": list("aaaaabbbb"),
        "y": ["no", "no", "no", "no", "yes", "yes", "yes", "yes", "no"],
    }
    assert sentences("target=y", columns)["ward"] == (
        'Where "ward" is "b", the odds that "y" is "yes" are 12.0 times as high as where "ward" '
        'is "a" (odds ratio 12.0, 95% interval 0.514 to 280). The data cannot tell this from no '
        "difference."
    )


def test_a_curve_is_not_passed_off_as_one_number():
    assert "curved" in sentences(f"{MAIN}&shape.age=spline3")["age"]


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
