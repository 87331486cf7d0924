"""Tables from ready columns and from values in memory, and what reading a small file loads."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import lrweb
from lrweb.core.work import finish
from lrweb.data.io.reading import rereading, table_from_columns
from lrweb.data.table import Table
from lrweb.data.typed_columns import BLANK, NumberColumn, TextColumn
from lrweb.settings.reading import ReadingSettings
from tests.data.tables import contents, read, values, written

GRADES = ["low", "NA", "high", "top"]


def ready_table():
    random = np.random.RandomState(0)
    codes = random.randint(BLANK, 3, 200)
    return Table(
        (
            NumberColumn.of(
                "zip", np.where(np.arange(200) == 1, np.nan, random.randint(9, size=200))
            ),
            replace(TextColumn.of("grade", codes, GRADES), order=tuple(GRADES)),
            TextColumn.of("cured", random.randint(2, size=200), ["yes", "no"]),
        )
    )


def test_ready_columns_are_not_guessed_at_and_ordered_levels_keep_their_order():
    table = ready_table()
    assert [each.kind for each in table.columns] == ["number", "category", "category"]
    assert [each.ordered for each in table.columns] == [True, True, False]
    assert table["grade"].categories.levels == ("low", "NA", "high")
    assert table["cured"].categories.levels == ("no", "yes")
    assert values(table["zip"])[1] is None
    assert table.row_numbers[[0, -1]].tolist() == [2, 201]


def test_ready_columns_are_fitted_and_scored_as_they_are():
    table = ready_table()
    result = lrweb.fit(table, lrweb.Settings(target="cured"))
    assert result.study.table is table
    assert len(lrweb.predict(result, table).predicted) == 200


def test_a_setting_corrects_only_the_ready_column_that_it_names():
    table = ready_table()
    again = finish(rereading(table, ReadingSettings(blank={"grade": ["NA"]})))
    assert again["grade"].categories.levels == ("low", "high")
    assert again["zip"] is table["zip"]


def test_arrays_are_understood_as_the_same_values_in_a_file_are():
    random = np.random.RandomState(1)
    columns = {
        "zip": random.randint(1000, 1005, 80),
        "age": np.where(np.arange(80) % 9, random.randint(20, 60, 80), 999),
        "dose": np.where(np.arange(80) % 7, random.randn(80).round(1), np.nan),
        "sick": random.rand(80) < 0.5,
    }
    table, from_file = (
        table_from_columns(columns),
        read(written([columns, *zip(*columns.values(), strict=True)])),
    )
    assert contents(table) == contents(from_file)
    assert table.cells(slice(None)) == from_file.cells(slice(None))
    assert (table.notices, table.questions) == (from_file.notices, from_file.questions)
    assert table.notices


def test_a_masked_value_is_blank_and_a_later_change_to_an_array_is_not_seen():
    given = {"a": np.array([1.5, 2.5]), "b": np.ma.array([1.5, 2.5], mask=[False, True])}
    table = table_from_columns(given)
    given["a"][0] = 0
    assert contents(table) == {"a": [1.5, 2.5], "b": [1.5, None]}


@pytest.mark.usefixtures("either_reader")
def test_only_what_people_write_as_a_number_is_one():
    cells = ["1e5", "+1", "007", " 2 ", ".5", "inf", "-Infinity", "nan", "1e999", "1_0", "0x10"]
    table = read(written([["v", "g"], *([cell, "a"] for cell in cells)]), "type.v=number")
    assert values(table["v"]) == [1e5, 1, 7, 2, 0.5, *[None] * 6]


def test_examples_do_without_arro3_and_a_large_file_without_other_data_libraries():
    script = """if True:
        import sys, lrweb
        from lrweb.data.examples.catalogue import EXAMPLES
        tables = [example.read() for example in EXAMPLES.values()]
        assert "arro3" not in sys.modules
        assert lrweb.read_table(b"a,b\\n" + b"1.5,x\\n" * 90_000).n_rows == 90_000
        assert {"arro3", "pyarrow", "pandas"} & set(sys.modules) == {"arro3"}
    """
    subprocess.run([sys.executable, "-c", script], check=True)
