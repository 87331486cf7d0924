"""The query is run on real databases, and must give lrweb's predictions."""

import numpy as np
import pytest
import sqlglot

import lrweb
from lrweb.analysis.saved.model import SavedModel
from lrweb.export.sql.query import scoring_query
from tests.data.tables import written
from tests.export.analyses import ANALYSES, ORDINAL, WARDS, fitted, rows
from tests.export.databases import in_duckdb, in_sqlite
from tests.export.untidy import UNTIDY, untidy

MODELS = ["plain", "curves", "degree", "aliased", "elastic net", "selected", "softmax"]
MODELS += ["one against the rest", "offset", "offset, elastic net"]
HEADER, *NEW = rows(60, seed=1)
for row in NEW:
    row[1] = row[1].replace("NA", "")
NEW[0][2], NEW[1][4], NEW[2][5], NEW[3][5] = "a new ward", "7", "", " yEs "
NEW[4][1], NEW[5][1], NEW[6][1], NEW[7][3] = "0", "-3", "5000", ""


def answers(model, run, table, types=None):
    names, found = run(scoring_query(model), table, types)
    assert names[: len(table[0])] == table[0]
    return dict(zip(names, zip(*found, strict=True), strict=True))


def check(model, run, table, types=None):
    expected = lrweb.predict(model, written(table).encode())
    columns = answers(model, run, table, types)
    wanted = [f"probability_{label}" for label in expected.classes]
    wanted = ["probability"] if len(wanted) == 2 else wanted
    probabilities = np.array([columns[name] for name in wanted], dtype=float).T
    assert probabilities == pytest.approx(expected.probabilities[:, -len(wanted) :], abs=1e-12)
    assert list(columns["predicted"]) == expected.predicted


def model_of(table, link):
    return SavedModel.of(fitted(link, written(table).encode()))


@pytest.mark.parametrize("name", MODELS)
def test_the_query_gives_the_same_predictions(name, run):
    check(SavedModel.of(fitted(ANALYSES[name]), threshold=0.3), run, [HEADER, *NEW])


@pytest.mark.parametrize("name", ["plain", "curves", "ridge", "no slope", "words", "offset"])
def test_ordered_classes_get_the_same_predictions(name, run):
    check(SavedModel.of(fitted(ORDINAL[f"ordinal, {name}"])), run, [HEADER, *NEW])


@pytest.mark.parametrize("kind", UNTIDY)
def test_untidy_cells_are_read_as_the_model_read_them(kind, run):
    table, link = untidy(kind)
    check(model_of(table, link), run, table)


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_a_tie_is_called_alike_however_it_is_rounded(classes, run):
    even = [[f"even {n}", label] for n in range(1, 12) for label in classes * n]
    table = [["x", "y"], *even, *[["uneven", label] for label in classes * 30 + "a" * 41]]
    model = model_of(table, "target=y&reference.x=uneven" + "&positive=b" * (classes == "ab"))
    predicted = lrweb.predict(model, written(table).encode()).predicted
    assert set(predicted[: len(even)]) == {"b" if classes == "ab" else "a"}
    check(model, run, table)


def test_what_a_blank_says_of_the_outcome_is_added(run):
    table = [HEADER, *rows()[1:]]
    for row in table[1::3]:
        row[1], row[2] = ("", "n/a") if row[0] == "yes" else row[1:3]
    model = SavedModel.of(fitted(ANALYSES["plain"], written(table).encode()))
    assert len(model.pipeline.blank_shifts) >= 2
    check(model, run, table)


def test_columns_that_the_database_has_typed(run):
    random = np.random.RandomState(0)
    kinds = {
        "flag": (["Yes", "No", ""], "BOOLEAN"),
        "bit": (["1", "0"], "BOOLEAN"),
        "code": (["1", "2", "3.5"], "DECIMAL(9, 3)"),
        "price": ([f"{n * 1.37:.2f}" for n in range(30)], "DECIMAL(9, 2)"),
        "count": ([*map(str, range(30)), ""], "INTEGER"),
        "ratio": ([*(repr(1.7**n / 1e6) for n in range(30)), "NaN"], "DOUBLE PRECISION"),
        "case": (["Aa", "AA"], "VARCHAR"),
        "two\nlines  here": (["left", "right"], "VARCHAR"),
        "won": (["0", "1"], "INTEGER"),
    }
    cells = (random.choice(values, 200).tolist() for values, _ in kinds.values())
    table = [list(kinds), *map(list, zip(*cells, strict=True))]
    model = model_of(table, "target=won&reference.code=1&match_case=case")
    assert len(model.pipeline.features.inputs) == len(kinds) - 1
    check(model, run, table, [each for _, each in kinds.values()])


def test_typed_numbers_are_not_mistaken_for_a_decimal_comma_models_thousands(run):
    table, link = untidy("decimal comma")
    typed = [["x", "y"], ["1.234", "no"], ["2500.5", "no"], ["-3", "no"]]
    check(model_of(table, link), run, typed, ["DOUBLE PRECISION", "VARCHAR"])


@pytest.mark.parametrize(
    ("kind", "cell"),
    [("plain", "$1,200"), ("plain", "(3)"), ("units", "60 lbs"), ("clock", "1h 5m")],
)
def test_a_number_that_the_query_cannot_read_gets_no_answer(kind, cell, run):
    table, link = untidy(kind)
    found = answers(model_of(table, link), run, [table[0], [cell, "no"], table[1], ["?", "no"]])
    assert found["lrweb_unread"] == ("x", None, None)
    assert [each is None for each in found["probability"] + found["predicted"]] == [1, 0, 0] * 2


def test_a_long_sum_stays_within_the_depth_and_width_that_databases_allow():
    numbers = np.random.RandomState(0).randint(2, size=(30, 1101)).astype(str)
    table = [[f"c{n}" for n in range(1101)], *numbers.tolist()]
    check(model_of(table, "target=c0&lambda=1"), in_sqlite, table)


@pytest.mark.parametrize("dialect", ["spark", "bigquery"])
@pytest.mark.parametrize("kind", ["plain", "money", "clock", "labels"])
def test_other_dialects_parse_and_mean_the_same(dialect, kind):
    table, link = untidy(kind)
    model = model_of(table, link)

    def translated(_, *rest):
        tree = sqlglot.parse_one(scoring_query(model, dialect), dialect)
        return in_duckdb(tree.sql("duckdb", comments=False), *rest)

    check(model, translated, table)
    with pytest.raises(lrweb.Refusal, match="Rename it"):
        scoring_query(SavedModel.of(fitted(ANALYSES["plain"])), dialect)


@pytest.mark.parametrize("dialect", ["spark", "bigquery"])
def test_levels_stay_text_in_other_dialects(dialect):
    levels = [*WARDS, "${env:HOME}", "a\\${b}", "{{ 7 * 7 }} */"]
    table = [["ward", "y"], *([levels[n % 7], "ab"[n % 3 == 0]] for n in range(140))]
    query = scoring_query(model_of(table, "target=y&feature=ward"), dialect)
    assert "${" not in query
    assert "MATERIALIZED" not in query
    tree = sqlglot.parse_one(query.replace("\\u0024", "$"), dialect)
    assert {each.name for each in tree.find_all(sqlglot.exp.Literal)} >= set(levels)


@pytest.mark.parametrize("blanks", ["", "blank age: 50\nblank sex: male"])
def test_a_typed_in_model_answers_a_blank_only_if_it_says_what_stands_in(blanks, run):
    terms = "intercept -2\nage 0.04\nlog(crp) 0.3\nsex = male 0.6\nsex = female reference\n"
    model = lrweb.typed_model(terms + blanks)
    lines = ["age,crp,sex", "60,2,male", "70,3,Female", ",2,male", "60,0,male", "60,2,", "60,2,x"]
    table = [line.split(",") for line in lines]
    expected = lrweb.predict(model, written(table).encode()).probabilities[:, 1]
    assert np.isnan(expected).sum() == (1 if blanks else 4)
    found = np.array(answers(model, run, table)["probability"], dtype=float)
    assert found == pytest.approx(expected, nan_ok=True)
