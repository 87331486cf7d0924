"""LogisticClassifier against scikit-learn's own checks, statsmodels and LogisticRegression."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    check_estimator,
)

from lrweb import LogisticClassifier

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "lrweb/data/examples"
TITANIC = pd.read_csv(EXAMPLES / "titanic.csv")
PEOPLE = TITANIC.dropna(subset="Age")
X, Y = PEOPLE[["Sex", "Class", "Age"]], PEOPLE["Survived"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", [LogisticClassifier(), LogisticClassifier(0.01, l1_ratio=0.5)])
def test_scikit_learns_checks_pass_with_none_excused(model, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    assert {each["status"] for each in check_estimator(model)} == {"passed"}
    check_dataframe_column_names_consistency("LogisticClassifier", model)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frame_with_categories_and_weights_gives_statsmodels_answers(frame):
    rows, weights = frame(X.to_dict("list")), np.arange(len(X)) % 4
    model = pickle.loads(pickle.dumps(LogisticClassifier().fit(rows, Y, weights)))
    data, family = X.assign(y=1 * (Y == "yes")), sm.families.Binomial()
    peer = smf.glm("y ~ Sex + Class + Age", data, family=family, freq_weights=weights).fit()
    assert list(model.terms_) == ["Sex=male", "Class=second", "Class=third", "Age"]
    assert_allclose([*model.intercept_, *model.coef_[0]], peer.params, 1e-7)
    assert_allclose(model.covariance_, peer.cov_params(), 1e-5)
    assert_allclose([*model.intercept_standard_error_, *model.standard_errors_[0]], peer.bse, 1e-6)
    assert_allclose(model.p_values_[0], peer.pvalues[1:], 1e-3)
    assert_allclose(model.predict_proba(rows)[:, 1], peer.predict(data), 1e-7)


def test_several_classes_are_sorted_and_set_against_the_first():
    numbers, y = PEOPLE[["Age", "Fare"]].to_numpy(), PEOPLE["Class"].map(len) * 2 + PEOPLE.index % 2
    model, peer = LogisticClassifier().fit(numbers, y), sm.MNLogit(y, sm.add_constant(numbers))
    peer = peer.fit(disp=False)
    assert list(model.classes_) == [10, 11, 12, 13]
    assert not model.coef_[0].any()
    assert_allclose(model.coef_[1:], peer.params.T.iloc[:, 1:], 1e-6)
    assert_allclose(model.standard_errors_[1:], peer.bse.T.iloc[:, 1:], 1e-6)


@pytest.mark.parametrize("target", ["Survived", "Class"])
def test_a_penalty_is_scikit_learns_and_gives_no_errors(target):
    numbers, y = PEOPLE[["Age", "Fare"]], PEOPLE[target]
    model = LogisticClassifier(1 / len(y) / 0.01, standardize=False).fit(numbers, y)
    peer = LogisticRegression(C=0.01, solver="newton-cholesky", tol=1e-12).fit(numbers, y)
    assert_allclose(model.coef_, peer.coef_, 1e-6)
    assert_allclose(model.predict_proba(numbers), peer.predict_proba(numbers), 1e-6)
    assert np.isnan(model.standard_errors_).all()


def test_a_categorys_own_order_names_the_reference_and_numbers_may_be_levels():
    order = ["absent", "third", "first", "second"]
    stated = [
        pd.DataFrame({"c": pd.Categorical(X["Class"], order)}),
        pl.DataFrame({"c": X["Class"].tolist()}, {"c": pl.Enum(order)}),
    ]
    for frame in [*stated, pa.Table.from_pandas(stated[0])]:
        assert list(LogisticClassifier().fit(frame, Y).terms_) == ["c=first", "c=second"]
    coded = pd.DataFrame({"c": pd.Categorical(X["Class"].map(len))})
    assert list(LogisticClassifier().fit(coded, Y).terms_) == ["c=6"]


def test_separation_is_named_and_gives_firths_estimate_or_an_error():
    rows, y = pd.DataFrame({"arm": list("aaaabbbbb")}), [0, 1, 0, 1, 1, 1, 1, 1, 1]
    with pytest.warns(ConvergenceWarning, match='separated.*"arm=b".*Firth'):
        model = LogisticClassifier().fit(rows, y)
    # For a 2 x 2 table, Firth's estimate adds a half to each cell.
    assert (model.method_, model.coef_[0, 0]) == ("firth", pytest.approx(np.log(5.5 / 0.5)))
    with pytest.raises(ValueError, match="separated"):
        LogisticClassifier(method="mle").fit(rows, y)


def test_a_repeated_column_keeps_its_place_and_is_named():
    with pytest.warns(UserWarning, match='"Months"'):
        model = LogisticClassifier().fit(X.assign(Months=X["Age"] * 12), Y)
    assert_allclose(model.coef_[0], [*LogisticClassifier().fit(X, Y).coef_[0], 0])
    assert list(model.aliased_) == list(np.isnan(model.standard_errors_[0])) == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"Sex": "other"}, "never saw"),
        ({"Sex": None}, "blanks"),
        ({"Age": np.nan}, "blanks"),
        ({"Age": "30"}, "must hold numbers"),
        ({"Age": pd.Timestamp(0)}, "must hold numbers"),
    ],
)
def test_nothing_is_guessed(change, reason):
    with pytest.raises(ValueError, match=reason):
        LogisticClassifier().fit(X, Y).predict(X.assign(**change))


def test_an_unseen_level_is_the_reference_if_asked():
    score = LogisticClassifier(handle_unknown="reference").fit(X, Y).decision_function
    assert_allclose(score(X.assign(Sex="other")), score(X.assign(Sex="female")))


def test_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(SimpleImputer(), LogisticClassifier(l1_ratio=1))
    search = GridSearchCV(pipeline, {"logisticclassifier__alpha": [10, 0]}, error_score="raise")
    search.fit(TITANIC[["Age", "Fare"]], TITANIC["Survived"])
    assert search.best_estimator_[-1].method_ == "mle"


def test_scikit_learn_is_needed_only_for_the_estimator():
    program = (
        "import sys; sys.modules['sklearn'] = None; from lrweb import *; import lrweb; lrweb.fit;"
        "print('fine'); lrweb.LogisticClassifier"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "fine\n"
    assert "pip install -U scikit-learn" in done.stderr
