"""Cells as people write them become the numbers, labels and blanks that they mean."""

import numpy as np
import pytest

from lrweb.data.cells.labels import find_label
from lrweb.data.io.reading import read_table
from lrweb.data.typed_columns import BLANK, UNSEEN
from tests.data.tables import contents, notice, one_column, read, remedied, values

pytestmark = pytest.mark.usefixtures("either_reader")

MEASURES = [str(number) for number in range(100, 600)]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("42%", 0.42),
        ("7 %", 0.07),
        (" 67,311,748 ", 67311748),
        ("$1,200.50", 1200.5),
        ("-$5", -5),
        ("$-5", -5),
        ("(1,200.50)", -1200.5),
        ("1 234,5", 1234.5),
        ("1\u202f234,5 €", 1234.5),
        ("1.234.567,8", 1234567.8),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("−3.5", -3.5),
        ("１２.５", 12.5),
        (".28", 0.28),
        ("+5.", 5),
        ("1.5E-3", 0.0015),
        ("1,5E-3", 0.0015),
        ("0." + "3" * 40, 1 / 3),
    ],
)
def test_a_formatted_number_is_read(cell, number):
    assert values(one_column([cell, "1", "2"])["v"]) == [number, 1, 2]


def test_decimal_commas_are_read_throughout():
    assert contents(read("a;b\n0,435;2,87\n1,286;4\n")) == {"a": [0.435, 1.286], "b": [2.87, 4]}


@pytest.mark.parametrize(
    ("text", "chosen", "other"),
    [
        ('v,w\n"1,234",1\n950,2\n', 1234, 1.234),
        ("v;w\n1,234;1.5\n5,678;2\n", 1234, 1.234),
        ("v;w\n1.234;1,5\n5.678;2\n", 1234, 1.234),
    ],
)
def test_a_number_with_two_readings_says_which_was_chosen(text, chosen, other):
    table = read(text)
    assert values(table["v"])[0] == chosen
    assert f"was read as {chosen}" in notice(table, "ambiguous_number").message
    assert values(remedied(table, "ambiguous_number")["v"])[0] == other


def test_three_decimals_are_no_cause_for_doubt_in_an_ordinary_file():
    table = one_column(["1.234", "5.678"])
    assert (values(table["v"]), table.notices) == ([1.234, 5.678], ())
    assert values(one_column(["1.234", "5.678"], "decimal=comma")["v"]) == [1234, 5678]


@pytest.mark.parametrize(
    "blank", ["NA", "?", ".", "#NULL!", "#N/A", " ", "", "n/a", "NaN", "-", "#DIV/0!", "unknown"]
)
def test_a_blank_among_numbers_is_never_zero(blank):
    table = one_column(["1", blank, "0", blank])
    assert (values(table["v"]), table.notices) == ([1, None, 0, None], ())


@pytest.mark.parametrize("typo", ["12O", "1_000", "inf", "1e999", "1-2", "about 12", "1,2,3"])
@pytest.mark.parametrize("place", [0, 250, 499])
def test_one_typo_leaves_a_column_numeric_and_is_pointed_out(typo, place):
    table = one_column([*MEASURES[:place], typo, *MEASURES[place + 1 :]])
    assert np.flatnonzero(np.isnan(table["v"].numbers)).tolist() == [place]
    assert f'"{typo}" in row {place + 2}' in notice(table, "not_a_number").message


@pytest.mark.parametrize(("cell", "limit"), [("<0.5", 0.5), ("> 90", 90), ("≤3", 3), ("90+", 90)])
def test_values_beyond_a_limit_are_counted_apart(cell, limit):
    table = one_column([cell, cell, "oops", *MEASURES])
    assert "2 cells beyond a limit" in notice(table, "beyond_limit").message
    assert "1 cell with no number" in notice(table, "not_a_number").message
    assert values(table["v"])[:4] == [limit, limit, None, 100]
    assert values(remedied(table, "beyond_limit", -1)["v"])[:3] == [None, None, None]


@pytest.mark.parametrize("unit", [" mm", "kg", " years", " °C", " mmol/L", "%"])
def test_a_unit_in_every_cell_is_set_aside(unit):
    table = one_column([f"{n}00{unit}" for n in range(1, 30)] + ["3 furlongs"])
    scale = 1 if unit == "%" else 100
    assert values(table["v"]) == [*range(scale, 30 * scale, scale), None]
    assert unit.strip() in table.notices[0].message


def test_a_few_doses_are_levels_but_can_be_scored_as_numbers():
    column = one_column(["5 mg", "10 mg", "5 mg"])["v"]
    assert (column.kind, column.numbers.tolist()) == ("category", [5, 10, 5])


def test_one_common_word_among_many_numbers_is_a_blank():
    table = one_column(MEASURES[:30] + ["not measured"] * 20)
    assert "20 cells with no number" in notice(table, "not_a_number").message


@pytest.mark.parametrize(
    ("name", "first", "kind"),
    [
        ("Date Egg", 39397, "date"),
        ("visitDate", 20240110, "date"),
        ("updates", 39397, "number"),
        ("date", 1, "number"),
    ],
)
def test_dates_that_lost_their_format_are_still_dates(name, first, kind):
    assert read(f"{name},y\n{first},0\n{first + 5},1\n")[name].kind == kind


def test_a_recurring_word_among_a_few_numbers_is_a_level():
    column = one_column(["0", "1", "2"] * 20 + ["3+"] * 2)["v"]
    assert (column.kind, column.categories.levels) == ("category", ("0", "1", "2", "3+"))


@pytest.mark.parametrize("code", ["0", "-1", "99"])
def test_a_pile_far_from_the_rest_can_be_made_blank(code):
    table = one_column([code] * 5 + [f"{40 + n / 4}" for n in range(100)])
    assert f"is {code} in 5 rows" in notice(table, "possible_blank_code").message
    assert values(table["v"])[0] == float(code)
    assert remedied(table, "possible_blank_code")["v"].blank.sum() == 5


@pytest.mark.parametrize("cells", [[0, 1], [-1, 0, 1], [0, 1, 2, 7], range(100), [0, 12, 24, 36]])
def test_ordinary_counts_are_not_taken_for_blank_codes(cells):
    assert one_column(list(cells) * 10).notices == ()


def test_none_and_country_codes_are_levels():
    assert values(one_column(["None", "Mild", "unknown"])["v"]) == ["None", "Mild", "unknown"]
    assert values(one_column(["US", "NA", "FR", "DE"])["v"]) == ["US", "NA", "FR", "DE"]
    assert values(one_column(["+", "-", "+"])["v"]) == ["+", "-", "+"]


@pytest.mark.parametrize(("word", "other"), [("NA", "gravel"), ("?", "a"), ("None", "2")])
def test_a_word_read_as_blank_is_named_and_can_be_kept(word, other):
    table = one_column([other, word, word, other])
    assert values(table["v"])[1] is None
    assert notice(table, "read_as_blank").columns == ("v",)
    assert values(remedied(table, "read_as_blank")["v"])[1] == word


def test_spellings_of_one_label_are_joined_under_the_commonest():
    table = one_column(["yes", "Yes", " YES", "No", "Yes", "Ｙｅｓ", "yes.", "No\u00a0"])
    assert table["v"].categories.levels == ("No", "Yes")
    assert table["v"].categories.counts.tolist() == [2, 6]
    assert table["v"].distinct == 2


def test_labels_that_differ_in_case_can_be_kept_apart():
    table = one_column(["Polish", "polish", "Polish", "wax"])
    assert '"polish" as "Polish"' in notice(table, "labels_merged").message
    assert remedied(table, "labels_merged")["v"].categories.levels == ("Polish", "polish", "wax")


def test_numbers_as_categories_are_in_order_and_spelled_as_in_the_file():
    column = one_column(["10.0", "2.0", "2", "", "2.0", "-1"])["v"]
    assert column.categories.levels == ("-1", "2.0", "10.0")
    assert column.categories.codes.tolist() == [2, 1, 1, BLANK, 1, 0]
    assert column.distinct == 3


def test_labels_match_across_files():
    assert one_column(["1", "0", "", "2"])["v"].recode(["0.000", "1.000"]).tolist() == [
        1,
        0,
        BLANK,
        UNSEEN,
    ]
    assert one_column([" YES", "NA", "no"])["v"].recode(["No", "Yes", "NA"]).tolist() == [1, 2, 0]
    assert find_label("aa", ["AA", "aa"]) == 1
    assert find_label("maybe", ["no", "yes"]) is None


@pytest.mark.parametrize(
    "day",
    ["2024-01-{}", "{}/01/2024", "{}.01.24", "{}-Jan-2024", "Jan {}, 2024", "2024-01-{}T09:30:00Z"],
)
def test_dates_are_known_as_dates(day):
    assert one_column([day.format(n) for n in range(10, 20)] + [""])["v"].kind == "date"


def test_a_type_can_be_chosen():
    assert values(one_column(["1", "b", "c"], "type.v=number")["v"]) == [1, None, None]
    assert values(one_column(["10", "9"], "type.v=category")["v"]) == ["10", "9"]


def test_identifiers_are_counted_without_making_their_levels():
    column = one_column([f"id-{n}" for n in range(12_000)] + ["NA", ""])["v"]
    assert (column.distinct, column.blank.sum()) == (12_000, 2)
    assert "categories" not in vars(column)


@pytest.mark.parametrize(("stray", "noticed"), [(999, True), (-99, True), (99, False), (0, False)])
def test_one_unmistakable_code_for_a_blank_is_enough_for_a_question(stray, noticed):
    lines = ["age,ill", *(f"{age},{age % 2}" for age in [*range(40, 95), stray])]
    table = read_table("\n".join(lines).encode())
    assert [each.code for each in (*table.questions, *table.notices)] == ["blank_code"] * noticed
