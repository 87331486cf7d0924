"""A column's reading is plain data, by which another file is read with no guessing."""

import json

import numpy as np
import pytest

from lrweb.analysis.saved.schema import _reading
from lrweb.analysis.saved.writing import _stated
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.io.reading import read_table, table_from_columns
from lrweb.data.typed_columns import BLANK, UNSEEN
from lrweb.settings.reading import ReadingSettings
from tests.data.tables import one_column, question, values, written

pytestmark = pytest.mark.usefixtures("either_reader")

KILOS = [f"{n} kg" for n in range(50, 80)]
RATES = [f"{n}%" for n in range(20, 60)]
COLUMNS = [
    (["1.234,5", "7", "", "oops", "12,25-", "8"], ""),
    ([*KILOS, "150 lbs", "<40 kg", "999", "7"], "unit.v=kg&limit.v=half&blank.v=999"),
    ([*RATES, "15"], "unit.v=%25"),
    (["$5", "-", "€7", "$ -", "$1,200"], "unit.v=$&zero.v=-"),
    (["59:30", "1:02:15", "-0:07"], ""),
    (["2:15", "2:15:30"], "unit.v=h:m"),
    (["Y", "yes", "No", "NA", "?"], "real.v=NA"),
    (["AA", "Aa", "aa"], ""),
]


def later(fitted, cells, link="", fitted_link=""):
    """A table of these cells, read by the reading of the fitted ones."""
    stored = {"V": one_column(fitted, fitted_link)["v"].reading}
    text = written([["v", "g"], *([cell, "a"] for cell in cells)])
    return read_table(text.encode(), ReadingSettings.from_link(f"header=names&{link}"), stored)


@pytest.mark.parametrize(("cells", "link"), COLUMNS)
def test_a_reading_survives_json_and_reads_each_cell_as_the_column_did(cells, link):
    column = one_column(cells, link)["v"]
    reading = _reading(json.loads(json.dumps(_stated(column.reading))), "v")
    assert reading == column.reading
    assert list(map(reading.is_blank, cells)) == column.blank.tolist()
    np.testing.assert_array_equal(list(map(reading.number, cells)), column.numbers)
    for cell, value in zip(cells, values(column), strict=True):
        alone = table_from_columns({"v": [cell]}, None, {"v": reading})
        assert alone.questions == ()
        assert values(alone["v"]) == [value if reading.numeric or value is None else cell]


@pytest.mark.parametrize(("cells", "link"), COLUMNS[:6])
def test_a_number_is_written_so_that_it_reads_back(cells, link):
    reading = one_column(cells, link)["v"].reading
    for number in (0.0, 1.234, -61.5, 1234567.0):
        assert reading.number(reading.write(number)) == pytest.approx(number)


def test_the_stored_mark_holds_unless_the_cells_or_the_settings_say_otherwise():
    fitted = ["0,5", "2.500"]
    assert values(later(fitted, ["8.500", "1,250"])["v"]) == [8500, 1.25]
    assert values(later(fitted, ["8.500", "0.25"])["v"]) == [8.5, 0.25]
    assert values(later(fitted, ["8.500"], "decimal=point")["v"]) == [8.5]


def test_true_numbers_in_memory_ignore_the_stored_mark():
    stored = {"v": ColumnReading(mark="comma")}
    assert values(table_from_columns({"v": [8.125]}, None, stored)["v"]) == [8.125]
    assert values(table_from_columns({"v": ["8.125"]}, None, stored)["v"]) == [8125]


@pytest.mark.parametrize(
    ("fitted", "cells", "both"),
    [
        (KILOS, ["60", "130 lbs"], 'in "kg", but here it has "130 lbs"'),
        (["$5", "$7"], ["€5"], 'in "$", but here it has "€5"'),
        (["40", "45"], ["42%"], 'as plain numbers, but here it has "42%"'),
        (RATES, ["4200"], 'in "%", but here it has "4200"'),
    ],
)
def test_another_unit_is_asked_about_and_each_answer_settles_it(fitted, cells, both):
    asked = question(later(fitted, cells), "another_unit")
    assert both in asked.message
    assert [later(fitted, cells, each.link).questions for each in asked.answers] == [(), ()]


def test_another_unit_can_be_converted():
    assert values(later(KILOS, ["60", "1 lb"], "unit.v=kg")["v"]) == pytest.approx([60, 0.45359237])
    assert values(later(KILOS, ["1"], "unit.v=lbs")["v"]) == pytest.approx([0.45359237])


@pytest.mark.parametrize(
    ("cell", "share"), [("42", 0.42), ("0.42", 0.42), ("2", 0.02), ("0.03", 0.03)]
)
def test_a_bare_number_for_a_percentage_goes_by_its_size(cell, share):
    table = later(RATES, [cell])
    assert (values(table["v"]), table.questions) == (pytest.approx([share]), ())


def test_a_stored_kind_is_not_guessed_again():
    assert values(later(["1", "2", "5"], ["3+", "3+", "-", "007", "999"])["v"]) == [
        3,
        3,
        None,
        7,
        999,
    ]
    assert values(later(["0", "1"], ["TRUE", "FALSE"])["v"]) == [1, 0]
    assert values(later(["EU", "NA", "AS"], ["NA"])["v"]) == ["NA"]


@pytest.mark.parametrize(
    ("levels", "cells", "codes"),
    [
        (["0042", "042", "0777"], ["042", "42", "777"], [1, UNSEEN, 2]),
        (["AA", "Aa"], ["Aa", "aa", ""], [1, UNSEEN, BLANK]),
        (["No", "Yes"], ["Y", "n", "TRUE"], [1, 0, 1]),
        (["No", "Yes"], ["1", "2"], [UNSEEN, UNSEEN]),
    ],
)
def test_later_labels_find_the_fitted_levels(levels, cells, codes):
    assert later(levels * 2, cells)["v"].recode(levels).tolist() == codes


FORMS = ["{}", "{}.5", "{},5", "{}.250", "{},250", "{}%", "${}", "{} €", "{} kg", "{} lbs", "{}k"]
FORMS += ["<{}", "{}+", "{}-", "00{}", "E{}", "{}:30", "1:{}:30", "{} visits", "{}M"]
WORDS = ["", "NA", "-", "none", "999", "998", "-99", "0", "high", "Y", "no", "A", "a", "$-", ".a"]


@pytest.mark.parametrize("seed", range(10))
def test_any_column_is_settled_by_a_few_answers_and_then_read_alike_by_its_reading(seed):
    random = np.random.RandomState(seed)
    for _ in range(20):
        forms = random.choice(FORMS, random.randint(1, 4))
        cells = [
            random.choice(forms).format(n) for n in random.randint(1, 60, random.choice([4, 40]))
        ]
        cells += random.choice(WORDS, random.randint(3)).tolist() * random.choice([1, 5])
        link = "header=names&footer_rows=0"
        for _ in range(6):
            table = one_column(cells, link)
            if table.questions:
                answers = table.questions[0].answers
                link += "&" + answers[random.randint(len(answers))].link
        assert table.questions == (), (cells, link)
        column = table["v"]
        assert list(map(column.reading.is_blank, cells)) == column.blank.tolist(), (cells, link)
        again = read_table(table.source, ReadingSettings(header="names"), {"v": column.reading})
        assert (again.questions, values(again["v"])) == ((), values(column)), (cells, link)
