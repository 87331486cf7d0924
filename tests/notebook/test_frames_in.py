"""Data frames as rows: their types are believed, and they agree with files."""

import io
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.formula.api as smf
from arro3.core import Table as BareTable

import lrweb
from lrweb.data.examples.catalogue import EXAMPLES

TITANIC = EXAMPLES["titanic"].content()
KINDS = {
    "pandas": lambda frame: frame,
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow-backed": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda frame: frame.astype(object),
    "polars": pl.from_pandas,
    "lazy": lambda frame: pl.from_pandas(frame).lazy(),
    "pyarrow": pa.Table.from_pandas,
    "batch": pa.RecordBatch.from_pandas,
    "arro3": lambda frame: BareTable.from_arrow(pa.Table.from_pandas(frame)),
}


@pytest.fixture
def titanic():
    return pd.read_csv(io.BytesIO(TITANIC))


def levels(rows, name="x"):
    return lrweb.read_table(rows)[name].categories.levels


@pytest.mark.parametrize("kind", KINDS)
def test_a_frame_and_its_file_give_one_model_which_predicts_either(titanic, kind):
    frame = KINDS[kind](titanic)
    of_frame, of_file = (lrweb.fit(x, target="Survived", missing="fill") for x in (frame, TITANIC))
    assert of_frame.to_dict() == of_file.to_dict()
    expected = lrweb.predict(of_file, TITANIC).probabilities
    assert np.array_equal(lrweb.predict(of_frame, TITANIC).probabilities, expected)
    assert np.array_equal(lrweb.predict(of_file, frame).probabilities, expected)
    assert lrweb.validate(of_file, frame).to_dict() == lrweb.validate(of_frame, TITANIC).to_dict()


def test_categories_are_coded_as_statsmodels_codes_them(titanic):
    frame = titanic.dropna().assign(
        Class=lambda x: pd.Categorical(x["Class"], ["second", "unused", "third", "first"]),
        Sex=lambda x: x["Sex"].astype("category"),
        Kin=lambda x: x["Parents or children"].clip(upper=2).astype("category"),
        Band=lambda x: pd.cut(x["Age"], [0, 9, 30, 100]),
        y=lambda x: (x["Survived"] == "yes").astype(int),
    )
    ours = lrweb.fit(frame, target="y", feature=["Class", "Sex", "Kin", "Band"]).coefficients
    used = frame.assign(Class=frame["Class"].cat.remove_unused_categories())
    theirs = smf.logit("y ~ Class + Sex + Kin + Band", used).fit(disp=False)
    terms = "Class=third;Class=first;Sex=male;Kin=1;Kin=2;Band=(9, 30];Band=(30, 100]"
    assert [*ours["term"][1:]] == terms.split(";")
    assert [*ours["coefficient"]] == pytest.approx([*theirs.params], rel=1e-7)
    assert [*ours["standard_error"]] == pytest.approx([*theirs.bse], rel=1e-6)


@pytest.mark.parametrize("kind", ["pandas", "arrow-backed", "polars", "pyarrow"])
def test_text_stays_text(kind):
    table = lrweb.read_table(KINDS[kind](pd.DataFrame({"x": ["01", "1", "NA", None]})))
    assert table["x"].categories.levels == ("01", "1", "NA")
    assert table["x"].blank.tolist() == [False, False, False, True]


def test_a_categorical_keeps_its_levels_and_their_order():
    for labels in (["high", "low", "medium"], ["a", "A"], ["Yes", "Y", "N"], [3, 1, 2], [1, 2]):
        frame = pd.DataFrame({"x": pd.Categorical([*labels[::-1], None], labels)})
        assert levels(frame) == levels(pa.table(frame)) == tuple(map(str, labels))
        assert lrweb.read_table(frame)["x"].kind == "category"
    assert levels(pl.DataFrame({"x": ["a", "b"]}, {"x": pl.Enum(["b", "a"])})) == ("b", "a")
    assert levels(pl.DataFrame({"x": ["b", "a"]}, {"x": pl.Categorical})) == ("a", "b")
    assert levels(pd.DataFrame({"x": pd.Categorical([True, False])})) == ("False", "True")


def test_only_an_ordered_categorical_orders_an_outcome(titanic):
    ports = ["Queenstown", "Southampton", "Cherbourg"]

    def classes(**options):
        port = pd.Categorical(titanic["Embarked"], ports, ordered=options.pop("ordered"))
        result = lrweb.fit(titanic.assign(y=port), target="y", feature="Age", **options)
        return result.to_dict()["classes"]

    assert classes(ordered=True, multiclass="ordinal") == classes(ordered=False) == ports
    with pytest.raises(lrweb.Unanswered):
        classes(ordered=False, multiclass="ordinal")
    grade = pd.Categorical(titanic["Siblings or spouses"].clip(upper=2), ordered=True)
    result = lrweb.fit(titanic.assign(y=grade), target="y", feature="Age", multiclass="ordinal")
    assert result.to_dict()["classes"] == ["0", "1", "2"]


def test_every_type_of_pandas_is_read():
    moments = pd.to_datetime(["2024-03-01 23:30", None, "2024-03-02 00:00"])
    frame = pd.DataFrame(
        {
            "int": pd.array([1, None, 3], "Int8"),
            "float": np.array([0.5, np.nan, np.inf], np.float32),
            "sparse": pd.arrays.SparseArray([1.0, np.nan, 0.0]),
            "decimal": [Decimal("1.250"), None, Decimal(2)],
            "truth": pd.array([True, None, False], "boolean"),
            "moment": moments,
            "zoned": moments.tz_localize("America/New_York"),
            "day": [date(2024, 3, 1), None, date(2024, 3, 2)],
            "wait": pd.to_timedelta([1, None, 2], "m"),
            "mixed": [1, "NA", "2.5"],
            "empty": [None] * 3,
            "no levels": pd.Categorical([None] * 3),
            "lists": [[1], [2], [3]],
        }
    )
    table = lrweb.read_table(frame)
    numbers = {"int": [1, 3], "sparse": [1, 0], "decimal": [1.25, 2], "wait": [60, 120]}
    for name, (first, last) in (numbers | {"mixed": [1, 2.5], "float": [0.5, np.nan]}).items():
        np.testing.assert_array_equal(table[name].numbers, [first, np.nan, last], name)
    for name in ("moment", "zoned", "day"):
        assert table[name].kind == "date"
        np.testing.assert_array_equal(np.floor(table[name].days), [19783, np.nan, 19784], name)
    assert table["truth"].categories.codes.tolist() == [1, -1, 0]
    assert table["empty"].blank.all() and table["no levels"].blank.all()
    assert "lists" not in table.names and "lists" in table.notices[0].message


def test_the_types_of_polars_are_read():
    frame = pl.DataFrame(
        {
            "wide": pl.Series([1, None], dtype=pl.Int128),
            "moment": [datetime(2024, 3, 1, 5), None],
            "nothing": [None, None],
            "record": [{"a": 1}, {"a": 2}],
            "thing": pl.Series([object(), object()], dtype=pl.Object),
        }
    )
    table = lrweb.read_table(pl.concat([frame, frame], rechunk=False))
    assert table.names == ("wide", "moment", "nothing")
    assert (table["wide"].kind, table["moment"].kind, table.n_rows) == ("number", "date", 4)


def test_odd_names_are_usable(titanic):
    frame = titanic[["Survived", "Age", "Fare", "Sex", "Class"]]
    frame = frame.set_axis([0, "a:b & c", "a:b & c", ("x", 1), ""], axis=1)
    result = lrweb.fit(frame, target=0)
    assert result.to_dict()["features"] == ["a:b & c", "a:b & c_2", "('x', 1)", "x5"]
    assert lrweb.predict(result, frame).probabilities.shape == (891, 2)
    result = lrweb.fit(frame, target=0, feature=[("x", 1)], reference={("x", 1): "female"})
    assert result.to_dict()["references"] == {"('x', 1)": "female"}


@pytest.mark.parametrize("missing", ["drop", "fill", "indicator", "impute"])
def test_the_first_level_is_the_reference_whatever_becomes_of_blanks(titanic, missing):
    ports = pd.CategoricalDtype(["Queenstown", "Southampton", "Cherbourg"])
    frame = titanic.astype({"Embarked": ports})
    result = lrweb.fit(frame, "Survived", feature=["Embarked", "Sex"], missing=missing)
    assert result.to_dict()["references"]["Embarked"] == "Queenstown"


def test_a_table_does_not_follow_its_frame():
    frame = pd.DataFrame({"x": [1.5, 2.5, 1.5]})
    table = lrweb.read_table(frame)
    frame.iloc[0, 0] = 9.0
    assert lrweb.read_table(table.frame.as_file())["x"].numbers[0] == table["x"].numbers[0] == 1.5


def test_settings_overrule_a_frame_even_once_it_is_read(titanic):
    frame = titanic.assign(Kin=titanic["Parents or children"].astype("category"))
    result = lrweb.fit(lrweb.read_table(frame), "Survived", feature="Kin", type={"Kin": "number"})
    assert [*result.coefficients["term"]][1:] == ["Kin"]


@pytest.mark.parametrize("rows", [np.eye(3), [1, 2], pd.Series([1]), pl.Series([1]), 3])
def test_what_is_no_table_is_refused(rows):
    with pytest.raises(lrweb.Refusal, match="Give a data frame"):
        lrweb.fit(rows, target="y")


def test_an_empty_frame_is_refused(titanic):
    with pytest.raises(lrweb.Refusal, match="no rows"):
        lrweb.fit(titanic[:0], target="Survived")


@pytest.mark.parametrize(
    ("absent", "program"),
    [
        (
            "pyarrow=None, polars=None",
            "import pandas as pd; f = pd.read_csv(path).astype({'Sex': 'category'});"
            "assert type(lrweb.predict(lrweb.fit(f, 'Survived'), f).to_frame()) is pd.DataFrame",
        ),
        (
            "pyarrow=None, polars=None, pandas=None, narwhals=None",
            "assert lrweb.fit(path, 'Survived').coefficients.num_rows == 10",
        ),
    ],
)
def test_no_other_library_is_needed(absent, program):
    start = f"import sys; sys.modules.update({absent}); import lrweb;"
    path = "path = lrweb.__path__[0] + '/data/examples/titanic.csv';"
    subprocess.run([sys.executable, "-c", start + path + program], check=True)


def test_a_dictionary_changes_only_the_columns_that_it_names():
    def terms(*link, **keywords):
        return list(lrweb.fit(TITANIC, *link, **keywords).to_dict()["coefficients"])

    spline, both = "shape.Age=spline3", {"Age": "spline3", "Fare": "spline3"}
    assert terms(spline, shape={"Fare": "spline3"}) == terms(shape=both) != terms(spline)
    assert terms(spline, shape=None) == terms() != terms(spline)


def test_keywords_take_what_is_handy(titanic):
    frame = titanic.assign(y=(titanic["Survived"] == "yes") * 1).drop(columns="Survived")
    result = lrweb.fit(
        data=frame,
        target="y",
        positive=0,
        feature=pd.Index(["Class", "Sex", "Age"]),
        omit="Fare",
        interaction=("Sex", "Class"),
        cut={"Age": [18, 40.5]},
        blank={"Age": 24},
        folds=np.int64(3),
        lambda_=0.01,
    )
    link = (
        "target=y&positive=0&feature=Class&feature=Sex&feature=Age&omit=Fare&interaction=Sex:Class"
        "&cut.Age=18,40.5&blank.Age=24&folds=3&lambda=0.01"
    )
    assert result.study.settings.values() == lrweb.Settings.from_link(link).values()


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: lrweb.fit(TITANIC, features=["Age"]), 'Did you mean "feature"'),
        (lambda: lrweb.fit(TITANIC, **{"lambda": 1}), 'Did you mean "lambda_"'),
        (lambda: lrweb.Settings(targte="y"), 'Did you mean "target"'),
        (lambda: lrweb.lab(optimiser="gd"), 'Did you mean "optimizer"'),
        (lambda: lrweb.fit(TITANIC, missing="mean"), "missing='mean' .* one of .*fill"),
        (lambda: lrweb.fit(TITANIC, shape="log"), "a dictionary"),
        (lambda: lrweb.fit(TITANIC, target=pd.Series([0, 1])), "not a column's values"),
        (lambda: lrweb.fit(target="y"), "Give the rows"),
        (lambda: lrweb.predict(TITANIC, TITANIC), "Give a fit or a model"),
        (lambda: lrweb.predict(lrweb.fit(data="titanic"), TITANIC, lambda_=1), "made already"),
    ],
)
def test_a_wrong_call_says_what_would_be_right(call, said):
    with pytest.raises(lrweb.Refusal, match=said):
        call()


def test_a_long_column_is_read_as_a_short_one_would_be(monkeypatch):
    random, n = np.random.RandomState(0), 12_000
    normal, rare = random.normal(50, 9, n), np.arange(n) % 1999 == 7
    frame = pd.DataFrame(
        {
            "plain": normal,
            "single": normal.astype(np.float32),
            "gaps": np.where(rare, np.nan, normal),
            "endless": np.where(rare, np.inf, normal),
            "coded": np.where(rare, 999, normal),
            "blanked": np.where(rare, 50, normal),
            "zip": random.randint(10_000, 99_999, n),
            "visit date": random.randint(44_000, 45_000, n),
            "key": random.randint(2**55, 2**56, n),
            "nothing": np.nan,
        }
    )
    quick = lrweb.read_table(frame, blank={"blanked": 50})
    assert "cells" not in vars(quick.frame.columns[0])
    monkeypatch.setattr("lrweb.data.columns.measurements.LONG", n + 1)
    slow = lrweb.read_table(frame, blank={"blanked": 50})
    assert (quick.notices, quick.questions) == (slow.notices, slow.questions) != ((), ())
    assert quick.cells(slice(20)) == slow.cells(slice(20))
    for one, other in zip(quick.columns, slow.columns, strict=True):
        assert one.reading == other.reading
        np.testing.assert_array_equal(one.numbers, other.numbers)
