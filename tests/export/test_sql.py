"""The query is run on real databases, and must give lrweb's predictions."""

import contextlib
import sqlite3

import duckdb
import numpy as np
import pytest

import lrweb
from lrweb.analysis.saved.model import SavedModel
from lrweb.export.sql import scoring_query
from tests.data.tables import written
from tests.export.analyses import ANALYSES, fitted, rows

MODELS = ["plain", "curves", "degree", "aliased", "elastic net", "selected", "softmax"]
MODELS += ["one against the rest"]
HEADER, *NEW = rows(60, seed=1)
for row in NEW:
    row[1] = row[1].replace("NA", "")
NEW[0][2], NEW[1][4], NEW[2][5], NEW[3][5] = "a new ward", "7", "", " yEs "
NEW[4][1], NEW[5][1], NEW[6][1], NEW[7][3] = "0", "-3", "5000", ""


def in_sqlite(query, table, folder):
    """As its .import does it: every cell is text, and a blank is empty text."""
    columns = ", ".join('"' + name.replace('"', '""') + '"' for name in table[0])
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE your_table ({columns})")
        database.executemany(
            f"INSERT INTO your_table VALUES ({','.join('?' * len(table[0]))})", table[1:]
        )
        answer = database.execute(query)
        return [each[0] for each in answer.description], answer.fetchall()


def in_duckdb(query, table, folder):
    """With the types that it detects: integers, doubles, booleans and NULL."""
    (folder / "new.csv").write_text(written(table), encoding="utf-8")
    with duckdb.connect() as database:
        database.read_csv(str(folder / "new.csv"), header=True, sep=",").create("your_table")
        answer = database.execute(query)
        return [each[0] for each in answer.description], answer.fetchall()


def check(model, run, table, folder, dialect="standard"):
    expected = lrweb.predict(model, lrweb.read_table(written(table).encode()))
    names, found = run(scoring_query(model, dialect), table, folder)
    columns = dict(zip(names, zip(*found, strict=True), strict=True))
    assert names[: len(table[0])] == table[0]
    assert list(columns["predicted"]) == expected.predicted
    wanted = [f"probability_{label}" for label in expected.classes]
    wanted = ["probability"] if len(wanted) == 2 else wanted
    probabilities = np.transpose([columns[name] for name in wanted])
    assert probabilities == pytest.approx(expected.probabilities[:, -len(wanted) :], abs=1e-12)


@pytest.mark.parametrize("run", [in_sqlite, in_duckdb])
@pytest.mark.parametrize("name", MODELS)
def test_the_query_gives_the_same_predictions(name, run, tmp_path):
    model = SavedModel.of(fitted(ANALYSES[name]), threshold=0.3)
    check(model, run, [HEADER, *NEW], tmp_path)


@pytest.mark.parametrize("run", [in_sqlite, in_duckdb])
def test_levels_match_once_the_database_has_typed_them(run, tmp_path):
    random = np.random.RandomState(0)
    cells = (
        random.choice(each, 90)
        for each in (["Yes", "No"], ["1.00", "2.00"], ["a", "A"], ["0", "1"])
    )
    table = [["flag", "code", "case", "won"], *map(list, zip(*cells, strict=True))]
    result = fitted("target=won&reference.code=1&match_case=case", written(table).encode())
    check(SavedModel.of(result), run, table, tmp_path)


def test_a_long_sum_stays_within_the_depth_that_sqlite_allows(tmp_path):
    numbers = np.random.RandomState(0).randint(2, size=(30, 1101)).astype(str)
    table = [[f"c{n}" for n in range(1101)], *numbers.tolist()]
    result = fitted("target=c0&lambda=1", written(table).encode())
    check(SavedModel.of(result), in_sqlite, table, tmp_path)


def test_backticks_quote_names_and_refuse_what_they_cannot_hold(tmp_path):
    result = fitted("target=cured&feature=if&feature=y")
    assert '"' not in scoring_query(SavedModel.of(result), "backticks")

    def run(query, *rest):
        # SQLite takes backticks too, but has no type called STRING.
        return in_sqlite(query.replace("STRING", "TEXT"), *rest)

    check(SavedModel.of(result), run, [HEADER, *NEW], tmp_path, "backticks")
    with pytest.raises(lrweb.Refusal, match="Rename it"):
        scoring_query(SavedModel.of(fitted(ANALYSES["plain"])), "backticks")
