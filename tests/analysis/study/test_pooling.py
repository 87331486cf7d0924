"""Rare levels become one: as pandas would do it, learnt from training rows, and offered in time."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from lrweb.analysis.fitting.training import train
from lrweb.core.sampling.cases import Cases
from lrweb.core.work import finish
from lrweb.data.features.encoding import encode
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Unanswered
from tests.analysis.models import blanked, codes, fit, fitted, notice, planned, with_remedy

SIZES = {"a": 90, "b": 60, "c": 30, "d": 9, "e": 6, "f": 4}


def towns(sizes=SIZES, seed=0):
    random = np.random.RandomState(seed)
    town = np.repeat(list(sizes), list(sizes.values()))
    x = random.normal(size=len(town)).round(2)
    y = (x + random.logistic(size=len(town)) > 0).astype(int)
    starts = np.cumsum([0, *sizes.values()])[:-1]
    y[starts + np.minimum(1, np.array([*sizes.values()]) - 1)], y[starts] = 0, 1
    return {"town": town, "x": x, "y": y}


def after(result, remedy):
    return fit(result.study.source, with_remedy(result.study.settings, remedy))


def town_of(study):
    return study.features.by_name["town"]


def test_pooling_equals_pandas_and_is_told():
    frame = pd.DataFrame(towns())
    result = fitted(towns(), "target=y&pool.town=10")
    frame["town"] = frame.town.where(frame.groupby("town").town.transform("size") >= 10, "Other")
    theirs = smf.logit("y ~ C(town, Treatment('a')) + x", frame).fit(disp=0).params
    ours = result.to_dict()
    assert ours["coefficients"]["town=Other"] == pytest.approx(theirs.filter(like="Other").item())
    assert ours["coefficients"]["x"] == pytest.approx(theirs["x"])
    assert ours["pooled"] == {"town": {"level": "Other", "labels": ["d", "e", "f"]}}
    assert '"d", "e" and "f"' in notice(result, "pooled").message


@pytest.mark.parametrize(
    ("own", "levels"), [(40, ("a", "other", "Other (pooled)")), (3, ("a", "Other"))]
)
def test_a_level_called_other_joins_only_if_it_is_rare(own, levels):
    study = planned(towns({"a": 90, "other": own, "d": 5, "e": 5}), "target=y&pool.town=10")
    assert town_of(study).levels == levels


def test_a_level_never_seen_is_pooled_and_is_no_guess_but_a_blank_is():
    study = planned(towns(), "target=y&pool.town=10&reference.town=Other")
    new = table_from_columns({"town": ["B", "e", "z", "Other", None, "c"], "x": [0] * 6})
    encoded = encode(study.features, new)
    levels = np.array(town_of(study).levels)[encoded.values["town"]]
    assert levels.tolist() == ["b", "Other", "Other", "Other", "a", "c"]
    assert not encoded.unseen
    assert encoded.blank["town"].tolist() == [False] * 4 + [True, False]


def test_the_reference_is_the_pool_only_if_asked():
    many = towns({"a": 20, "b": 12} | dict.fromkeys("cdefghij", 8))
    assert town_of(planned(many, "target=y&pool.town=10")).levels[0] == "a"
    assert town_of(planned(many, "target=y&pool.town=10&reference.town=c")).levels[0] == "Other"


def test_numbers_are_pooled_only_as_categories():
    columns = towns({1: 90, 2: 60, 3: 5, 4: 5})
    amounts = fitted(columns, "target=y&pool.town=10")
    (remedy,) = notice(amounts, "setting_unused").remedies
    assert town_of(after(amounts, remedy).study).levels == ("1", "2", "Other")


def test_cases_are_counted_but_sampling_weights_are_not():
    columns = towns() | {"n": np.where(towns()["town"] == "d", 2, 1)}
    link = "target=y&pool.town=10&"
    assert town_of(planned(columns, link + "weights=n")).pooled == ("e", "f")
    assert town_of(planned(columns, link + "trials=n")).pooled == ("e", "f")
    survey = planned(columns, link + "survey_weights=n")
    assert town_of(survey).pooled == town_of(survey.part(np.arange(199))).pooled == ("d", "e", "f")


@pytest.mark.parametrize(("size", "said"), [(5, 'only "f" has fewer than 5'), (3, "no level has")])
def test_fewer_than_two_rare_levels_change_nothing(size, said):
    result = fitted(towns(), f"target=y&pool.town={size}")
    assert result.to_dict()["coefficients"] == fitted(towns()).to_dict()["coefficients"]
    assert said in notice(result, "not_pooled").message


def test_a_column_whose_levels_are_all_rare_is_skipped_with_a_way_back():
    result = fitted(towns(), "target=y&pool.town=100")
    skipped = notice(result, "column_skipped")
    assert "every level has fewer than 100 rows" in skipped.message
    assert len(town_of(after(result, skipped.remedies[0]).study).levels) == 6
    with pytest.raises(Unanswered, match="every level has fewer than 100 rows"):
        fitted(towns(), "target=y&feature=town&pool.town=100")


def test_a_column_of_many_levels_is_offered_pooling():
    columns = towns({"a": 60, "b": 40} | {f"t{at}": 2 for at in range(70)})
    result = fitted(columns)
    remedy = notice(result, "column_skipped").remedies[0]
    assert remedy.link == "pool.town=10"
    assert town_of(after(result, remedy).study).levels == ("a", "b", "Other")


def test_a_fold_pools_by_its_own_rows():
    columns = towns()
    study = planned(columns, "target=y&pool.town=5")
    kept = np.flatnonzero((columns["town"] != "e") | (np.arange(199) % 2 == 0))
    assert town_of(study).pooled == ()
    assert town_of(study.part(kept)).pooled == ("e", "f")
    inner = study.sample().pooled_for(Cases(kept, np.ones(len(kept)))).values["town"]
    together = pd.Series(columns["town"]).groupby(inner).agg(lambda x: "".join(sorted(set(x))))
    assert sorted(together) == ["a", "b", "c", "d", "ef"]


@pytest.mark.parametrize("more", ["", "&lambda=cv", "&interaction=town:x&lambda=cv&l1_ratio=1"])
def test_held_out_rows_teach_nothing(more):
    columns, link = towns(), "target=y&missing=indicator&pool.town=8&reference.town=a" + more
    held = np.arange(199) % 4 == 0
    columns["x"] = blanked(columns["x"], np.arange(0, 199, 7))
    changed = {
        "town": np.where(held, "e", columns["town"]),
        "x": [1.5 if out else x for out, x in zip(held, columns["x"], strict=True)],
        "y": np.where(held, 1 - columns["y"], columns["y"]),
    }
    first, second = (
        finish(train(planned(each, link).part(np.flatnonzero(~held)))).pipeline
        for each in (columns, changed)
    )
    assert first.features == second.features
    assert first.coefficients == pytest.approx(second.coefficients)


def separated(sizes, all_events):
    columns = towns(sizes)
    columns["y"][np.isin(columns["town"], list(all_events))] = 1
    return columns


@pytest.mark.parametrize(
    ("all_events", "least"), [("f", 7), ("e", 7), ("ef", 10), ("d", 10), ("def", 31)]
)
def test_separation_is_first_offered_the_least_pooling_that_ends_it(all_events, least):
    columns = separated(SIZES, all_events)
    result = fitted(columns)
    remedy = notice(result, "separation").remedies[0]
    assert remedy.link == f"pool.town={least}"
    assert "separation" not in codes(after(result, remedy))
    less = fitted(columns, f"target=y&pool.town={least - 1}")
    assert notice(less, "separation").remedies[0] == remedy


@pytest.mark.parametrize(
    ("sizes", "all_events"),
    [({"a": 90, "b": 4}, "b"), ({"a": 50, "b": 50, "c": 4}, "c"), (SIZES, "b")],
)
def test_pooling_is_not_offered_if_it_leaves_nothing_or_the_level_is_common(sizes, all_events):
    remedies = notice(fitted(separated(sizes, all_events)), "separation").remedies
    assert not [each for each in remedies if "pool" in each.link]


@pytest.mark.parametrize("family", ["softmax", "ovr", "ordinal"])
def test_pooling_ends_separation_among_several_classes(family):
    columns = towns()
    columns["y"] = np.where(columns["town"] == "f", 2, np.arange(199) % 3)
    result = fitted(columns, f"target=y&multiclass={family}")
    assert "separation" not in codes(after(result, notice(result, "separation").remedies[0]))
    assert notice(result, "separation").remedies[0].link == "pool.town=7"
