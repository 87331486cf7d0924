"""DeLong's test sets two models side by side on the same held-out rows."""

import numpy as np
import pytest

import lrweb
from lrweb.data.io.reading import table_from_columns
from tests.analysis.models import GRADES, MAIN, blanked, patients

SMALL = "target=y&feature=age&feature=dose"
COLUMNS = patients(500) | {"ward": np.arange(500) % 40, "year": np.arange(500) % 3}
TABLE = table_from_columns(COLUMNS)


def fit(link, table=TABLE):
    return lrweb.fit(table, lrweb.Settings.from_link(link))


def auc(result):
    return lrweb.validate(result).metrics(0.5).auc


def delong(pinned, current):
    return lrweb.further(current, "compare", pinned).to_dict()["delong"]


@pytest.mark.parametrize(
    "extra", ["", "&cluster=ward", "&holdout=year == 2", "&holdout=+", "&lambda=0.05"]
)
def test_each_auc_is_the_one_that_its_model_shows(extra):
    pinned, current = fit(SMALL + extra), fit(MAIN + extra)
    found = delong(pinned, current)
    assert (found["pinned_auc"], found["current_auc"]) == pytest.approx((auc(pinned), auc(current)))
    assert found["difference"] == pytest.approx(auc(current) - auc(pinned))


def test_it_does_not_matter_which_class_the_pinned_model_calls_positive():
    current = fit(MAIN)
    flipped, same = delong(fit(f"{SMALL}&positive=0"), current), delong(fit(SMALL), current)
    assert flipped["p_value"] == pytest.approx(same["p_value"])


def test_clusters_count_whichever_model_names_them():
    expected = delong(fit(f"{SMALL}&cluster=ward"), fit(f"{MAIN}&cluster=ward"))["p_value"]
    assert delong(fit(f"{SMALL}&cluster=ward"), fit(MAIN))["p_value"] == pytest.approx(expected)
    assert delong(fit(SMALL), fit(f"{MAIN}&cluster=ward"))["p_value"] == pytest.approx(expected)
    assert delong(fit(SMALL), fit(MAIN))["p_value"] != pytest.approx(expected)


def test_rows_that_one_model_was_fitted_on_are_not_the_others_test():
    pinned, current = fit(SMALL), fit(f"{MAIN}&holdout=year == 2")
    shared = auc(fit(f"{SMALL}&filter=year != 2"))
    assert delong(pinned, current)["pinned_auc"] == pytest.approx(shared)


def test_rows_that_one_model_drops_are_scored_by_neither():
    table = table_from_columns(COLUMNS | {"smoker": blanked(COLUMNS["smoker"], np.s_[:20])})
    found = delong(fit(SMALL, table), fit(f"{MAIN}&missing=drop", table))
    shared = auc(fit(f"{SMALL}&filter=not is_blank(smoker)", table))
    assert found["pinned_auc"] == pytest.approx(shared)


def test_models_that_rank_alike_have_no_p_value():
    found = delong(fit("target=y&feature=dose"), fit("target=y&feature=dose&shape.dose=log"))
    assert (found["difference"], found["p_value"]) == (0, None)


def test_there_is_no_test_of_several_classes_or_across_two_groupings():
    assert delong(fit(f"{GRADES}&lambda=1"), fit(GRADES)) is None
    assert delong(fit(f"{SMALL}&group=year"), fit(f"{MAIN}&group=ward")) is None
