import numpy as np
import pytest
from sklearn.preprocessing import MaxAbsScaler, PolynomialFeatures, StandardScaler

from lrweb.analysis.lab.data.data_sets import DATA_SETS, OWN, source
from lrweb.analysis.lab.data.rows import rows, with_edit
from lrweb.analysis.lab.data.terms import term_values, terms
from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.study.plan import plan_study
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.data.generators.catalogue import GENERATORS
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.settings.lab import LabSettings


def experiment(link="", own_data=None):
    return Experiment(LabSettings.from_link(link), own_data)


def study_of(columns, **settings):
    return finish(plan_study(table_from_columns(columns), Settings(target="y", **settings)))


def test_no_two_data_sets_share_a_name():
    assert not set(GENERATORS) & set(EXAMPLES)


@pytest.mark.parametrize("name", sorted(set(DATA_SETS) - {OWN}))
def test_every_data_set_trains_on_every_class(name):
    data = rows(experiment(f"data={name}&test_share=0.8&size=4"))
    assert set(data.labels[data.train]) == set(range(len(data.classes)))
    assert np.isfinite(data.features).all()


def test_each_class_gives_its_share_of_test_rows():
    data = rows(experiment("data=rare&test_share=0.25"))
    assert np.bincount(data.labels[data.test]).tolist() == [95, 5]


def test_points_are_added_moved_relabelled_and_removed():
    before = rows(experiment("size=10"))
    after = rows(experiment("size=10&points=7,8,1&points=0:&points=3:-5,6,0&points=99:1,1,1"))
    assert after.ids.tolist() == [*range(1, 10), ~0]
    assert after.features[[2, -1]].tolist() == [[-5, 6], [7, 8]]
    assert after.labels[[2, -1]].tolist() == [0, 1]
    assert after.test.tolist() == [*before.test[1:], False]
    assert np.array_equal(after.features[3:-1], before.features[4:])


def test_editing_a_point_again_keeps_one_entry_for_it():
    points = LabSettings.from_link("points=1,1,0&points=2,2,1").points
    points = with_edit(with_edit(points, 4, 0.5, 0.5, 1), 4, 0.0, 0.0, None)
    points = with_edit(with_edit(points, ~1, 3.0, 3.0, 0), ~0, 0.0, 0.0, None)
    assert LabSettings(points=points).to_link() == "v=1&view=lab&points=3,3,0&points=4:"


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("data=blank&points=0:", 'no training row of class "A"'),
        ("points=0,0,2", "a class past 1"),
        ("data=nothing", 'no data set called "nothing"'),
        ("data=own", "Open yours in Classify"),
        ("data=titanic&feature=Height", 'no feature called "Height"'),
        ("points=1e12,0,0&degree=8", "too large"),
    ],
)
def test_rows_that_cannot_be_made_are_refused_with_the_cause(link, said):
    with pytest.raises(Refusal, match=said):
        terms(experiment(link))


def test_terms_equal_scikit_learns_and_are_scaled_by_training_rows_alone():
    data = rows(experiment("data=moons"))
    powers = PolynomialFeatures(5, include_bias=False).fit_transform(data.features)
    train = powers[data.train]
    expected = {
        "z": StandardScaler().fit(train).transform(powers),
        "max": MaxAbsScaler().fit(train).transform(powers),
        "mean-range": (powers - train.mean(0)) / (train.max(0) - train.min(0)),
        "mean-max": (powers - train.mean(0)) / abs(train).max(0),
        "none": powers,
    }
    for scaling, values in expected.items():
        got = term_values(experiment(f"data=moons&degree=5&scaling={scaling}"))
        np.testing.assert_allclose(got, values, atol=1e-12)
    np.testing.assert_allclose(
        term_values(experiment("data=moons&degree=5&standardize=false")), powers
    )
    assert terms(experiment("degree=2")).names == ("x1", "x2", "x1²", "x1·x2", "x2²")


def test_a_large_table_is_sampled_in_its_classes_shares_and_says_so():
    x = np.arange(5000) % 997 * 1.5
    study = study_of({"g": ["a", "b"] * 2500, "x": x, "y": 1 * (np.arange(5000) % 5 == 0)})
    data = source(experiment("data=own", study))
    assert np.bincount(data.labels).tolist() == [240, 60]
    assert "A sample of 300 of its 5,000" in str(data.about[-1])
    assert data.names == ("x", "g=b")
    assert set(data.features[:, 0]) <= set(x)


def test_matched_sets_are_refused_and_not_ignored():
    columns = {"x": np.arange(40) % 7, "y": [0, 1] * 20, "pair": np.arange(40) // 2}
    with pytest.raises(Refusal, match='ignore the matched sets in "pair"'):
        source(experiment("data=own", study_of(columns, matched="pair")))


def test_a_weighted_table_is_sampled_by_its_cases():
    columns = {"x": [0, 1, 0, 1], "y": [0, 0, 1, 1], "n": [9000, 1000, 1000, 9000]}
    data = source(experiment("data=own&size=2000", study_of(columns, weights="n")))
    assert (data.features[:, 0] == data.labels).mean() == pytest.approx(0.9, abs=0.02)


def test_a_survey_is_sampled_in_its_populations_shares():
    columns = {"x": np.arange(200) % 7, "y": [0, 1] * 100, "w": [90.0, 10.0] * 100}
    data = source(experiment("data=own&size=100", study_of(columns, survey_weights="w")))
    assert np.bincount(data.labels).tolist() == [90, 10]


@pytest.mark.parametrize(
    ("features", "names"),
    [
        (["Age", "Fare"], ("Age", "Fare", "Age²", "Age·Fare", "Fare²")),
        (
            ["Age", "Fare", "Sex=female"],
            ("Age", "Fare", "Sex=female", "Age²", "Fare²", "Sex=female²"),
        ),
    ],
)
def test_only_a_pair_of_features_gets_its_products(features, names):
    assert terms(Experiment(LabSettings(data="titanic", feature=features, degree=2))).names == names
