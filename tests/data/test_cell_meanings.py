"""Untidy columns are read right where their cells tell how, and asked about where they do not."""

import numpy as np
import pytest

import lrweb
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Unanswered
from lrweb.report.messages import MESSAGES
from tests.data.tables import answered, notice, one_column, question, read, remedied, values
from tests.source import calls
from tests.test_messages import lacking, literals

pytestmark = pytest.mark.usefixtures("either_reader")

AGES = [str(age) for age in range(20, 80)]
SUMS = [str(amount) for amount in range(150, 9000, 170)]


def settled(cells, link="", separator=","):
    table = one_column(cells, link, separator)
    assert table.questions == ()
    return table["v"]


def named(name, cells, link=""):
    return read("\n".join([f"{name},y", *(f"{x},{i % 2}" for i, x in enumerate(cells))]), link)


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("1,200.50-", -1200.5),
        ("7,5- €", -7.5),
        ("'-12", -12),
        ("$(45.10)", -45.1),
        ("▲300", -300),
        ("2.5×10⁻³", 0.0025),
        ("Rs. 1,20,000", 120_000),
        ("12,- €", 12),
        ("$1.2M", 1_200_000),
        (" € -  ", 0),
    ],
)
def test_signs_and_sums_as_ledgers_write_them(cell, number):
    assert values(settled([cell, "1", "2"])) == [number, 1, 2]


def test_thousands_and_millions_are_multiplied_out():
    assert values(settled(["950", "1.5k", "12k", "2M", *AGES]))[:4] == [950, 1500, 12000, 2e6]


@pytest.mark.parametrize("form", ["{}", "{} kr", "€ {}", "{} kg"])
def test_hundreds_without_a_mark_show_that_a_point_groups_thousands(form):
    amounts = [420, 1250, 870, 13400, 990, 2005, *range(3000, 9000, 750)]
    cells = [form.format(f"{amount:,}".replace(",", ".")) for amount in amounts]
    assert values(settled(cells)) == amounts


def test_a_mean_filled_in_among_whole_numbers_keeps_its_decimals():
    assert values(settled(["129.699", "131.275", *map(str, range(100, 180))]))[0] == 129.699


def test_one_cell_far_down_a_column_settles_its_mark():
    cells = [f"{1 + n / 1000:.3f}".replace(".", ",") for n in range(900)]
    assert values(settled([*cells[:501], "0,5", *cells[501:]]))[1] == 1.001


@pytest.mark.parametrize(
    "text",
    [
        'v,w\n"1,234",1\n"5,678",2\n',
        "v;w\n1,234;1\n5,678;2\n",
        "v;w\n1.234;1\n5.678;2\n",
        "v;w\n1,234;1\n2,5;2\n3.5;1\n4,5;2\n5.5;1\n",
        'v,w\n1.234,0.5\n"2,5",1.5\n3.125,2.5\n4.875,3.5\n',
        "v,w\n1.234 €,1\n5.678 €,2\n",
        "v,w\n1.234,0.5\n300,2.5\n450,2.5\n880,1.5\n",
    ],
)
def test_a_mark_that_nothing_settles_is_asked(text):
    table = read(text)
    firsts = {values(answered(table, "ambiguous_number", which)["v"])[0] for which in (0, 1)}
    assert firsts == {1.234, 1234}


def test_mixed_units_are_asked_about_and_can_be_converted():
    table = one_column([f"{age} kg" for age in AGES] + ["150 lbs", "1 lb"])
    assert '"20 kg" (60 rows) and "150 lbs" (2 rows)' in question(table, "mixed_scales").message
    assert values(answered(table, "mixed_scales")["v"])[-3:] == pytest.approx(
        [79, 68.0388555, 0.45359237]
    )
    assert values(answered(table, "mixed_scales", -1)["v"])[-3:] == [79, 150, 1]


def test_a_unit_on_a_few_cells_alone_is_asked_about():
    table = one_column(["165cm", "180 cm", *AGES])
    assert values(answered(table, "mixed_scales")["v"])[:3] == [None, None, 20]


def test_one_currency_can_be_kept_of_several():
    table = one_column(["£5", "GBP 7", "$9", "£11"])
    assert values(answered(table, "mixed_scales")["v"]) == [5, 7, None, 11]
    assert values(settled(["€5", "7 EUR", "9"])) == [5, 7, 9]


def test_bare_numbers_among_percentages_are_asked_about_unless_they_are_shares():
    table = one_column(["12%", "15", "0", "18%"])
    assert values(answered(table, "mixed_scales")["v"]) == pytest.approx([0.12, 0.15, 0, 0.18])
    assert values(answered(table, "mixed_scales", 1)["v"]) == [0.12, 15, 0, 0.18]
    assert values(settled(["12%", "0.15", "0", "18%"])) == [0.12, 0.15, 0, 0.18]


@pytest.mark.parametrize(
    ("one", "many"),
    [("year", "Years"), ("night", "nights"), ("child", "children"), ("Tag", "Tage"), ("hr", "h")],
)
def test_singular_and_plural_are_one_unit(one, many):
    cells = [f"1 {one}"] * 9 + [f"{n} {many}" for n in range(2, 15)]
    assert values(settled(cells)) == [1] * 9 + list(range(2, 15))


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [
        (["59:30", "1:02:15", "4:06.6"], [59.5, 62.25, 4.11]),
        (["0:45:00", "2:10:30"], [45, 130.5]),
        (["1h 30m", "45m", "2h", "PT1H5M"], [90, 45, 120, 65]),
        (["2 days 03:00:00", "1 day, 0:00:30", "-0:00:30"], [3060, 1440.5, -0.5]),
    ],
)
def test_durations_are_minutes(cells, minutes):
    assert values(settled(cells)) == pytest.approx(minutes)


def test_seconds_beside_durations_are_asked_about():
    table = one_column(["1:03", "57", "1:30"])
    assert values(answered(table, "mixed_scales", 1)["v"]) == [63, 57, 90]


def test_two_fields_that_may_be_hours_and_minutes_are_asked_about():
    table = one_column(["2:15", "2:15:30", "1:50"])
    assert values(answered(table, "mixed_scales", 0)["v"]) == [135, 135.5, 110]
    assert values(answered(table, "mixed_scales", 1)["v"])[:2] == [2.25, 135.5]


def test_titres_and_addresses_are_categories_and_a_footnote_is_no_digit():
    assert values(settled(["1:10", "1:20", "1:40"])) == ["1:10", "1:20", "1:40"]
    assert settled([f"{n} Mill Lane" for n in AGES]).kind == "category"
    assert values(settled(["41²", *AGES]))[0] is None


def test_times_of_day_are_not_durations():
    assert named("arrival", ["9:30", "14:05", "23:59"])["arrival"].kind == "date"
    assert named("arrival", ["1:30", "2:05 PM", "3:59 PM"])["arrival"].kind == "date"
    assert values(named("lap_time", ["9:30", "14:15"])["lap_time"]) == [9.5, 14.25]


def test_a_value_beyond_a_limit_keeps_its_row():
    table = one_column(["<0,5 mg/L"] * 30 + [">200 mg/L"] + [f"{age},5 mg/L" for age in AGES])
    assert values(table["v"])[29:32] == [0.5, 200, 20.5]
    assert values(remedied(table, "beyond_limit", 0)["v"])[29:32] == [0.25, 200, 20.5]
    assert values(remedied(table, "beyond_limit", 1)["v"])[29:32] == [None, None, 20.5]


@pytest.mark.parametrize("word", ["-", "–", "nil", "none", "<LOD"])
def test_a_word_that_could_be_zero_is_asked_about(word):
    table = one_column([word] * 5 + SUMS)
    assert len(table.questions) == 1
    assert values(answered(table, "zero_or_blank", 0)["v"])[4:6] == [0, 150]
    assert values(answered(table, "zero_or_blank", 1)["v"])[4:6] == [None, 150]


def test_a_dash_is_blank_where_zero_is_written_out_or_makes_no_sense():
    assert values(settled(["-", "0", *SUMS]))[0] is None
    assert values(remedied(one_column(["-", *AGES]), "dash_as_blank")["v"])[0] == 0
    assert values(settled(["-", *AGES]))[0] is None


def test_a_column_that_is_mostly_dashes_is_asked_about_and_not_skipped():
    rows = [f"{cell},{n % 7},{n % 2}" for n, cell in enumerate(["-"] * 80 + SUMS)]
    with pytest.raises(Unanswered, match=r"zero\.debt=-"):
        lrweb.fit(read("\n".join(["debt,x,y", *rows])))


@pytest.mark.parametrize("odd", ["30-40", "4.1*", "high"])
def test_many_cells_that_say_something_are_not_blanked_unasked(odd):
    table = one_column([odd] * 5 + AGES)
    assert values(answered(table, "not_a_number", 0)["v"])[4:6] == [None, 20]
    assert values(answered(table, "not_a_number", 1)["v"])[4:6] == [odd, "20"]


@pytest.mark.parametrize("word", ["Don't know", "refused", "no data", "keine Angabe"])
def test_words_for_not_recorded_need_no_question(word):
    assert values(settled([word] * 20 + AGES))[19:21] == [None, 20]


def test_na_is_a_level_among_regions_and_a_blank_in_a_file_that_writes_blanks_so():
    assert values(settled(["EMEA", "NA", "APAC"])) == ["EMEA", "NA", "APAC"]
    from_r = read("state,x\nNY,1\nNA,2\nCA,NA\nTX,4\n")
    assert (values(from_r["state"]), from_r.questions) == (["NY", None, "CA", "TX"], ())
    assert values(settled(["M", "NA", "F"])) == ["M", None, "F"]
    assert values(settled(["Na", "K", "Cl"])) == ["Na", "K", "Cl"]


@pytest.mark.parametrize("others", [["ZA", "BW"], ["Europe", "Asia"]])
def test_na_that_could_be_either_is_asked_about(others):
    table = one_column(["NA", *others])
    assert values(answered(table, "blank_or_level", 0)["v"])[0] == "NA"
    assert values(answered(table, "blank_or_level", 1)["v"])[0] is None


def test_lettered_blanks_are_blank_but_file_extensions_are_not():
    assert values(settled([".m", ".Z", "0", "1", ".m"])) == [None, None, 0, 1, None]
    assert values(settled([".d", "yes", "no"])) == [None, "yes", "no"]
    assert values(settled([".c", ".py", ".h"])) == [".c", ".py", ".h"]


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        (AGES, ["997", "998", "999"]),
        (AGES, ["-999", "9999"]),
        (AGES, ["999.9"]),
        (SUMS, ["8888888888", "9999999999"]),
        (["1", "2"] * 30, ["7", "9", "9"]),
        (["1", "2", "3", "4", "5"] * 12, ["-99", "-98"]),
    ],
)
def test_far_codes_are_asked_about_together(real, codes):
    table = one_column(codes + real)
    assert answered(table, "blank_code", 0)["v"].blank.sum() == len(codes)
    assert values(answered(table, "blank_code", 1)["v"])[: len(codes)] == list(map(float, codes))


def test_a_near_code_does_not_hide_a_far_one():
    table = one_column(["999", "99", "99", "99", *AGES[:35]])
    assert "is 99 in 3 rows" in notice(answered(table, "blank_code"), "possible_blank_code").message


@pytest.mark.parametrize("form", ["{}%", "{} kg", "{},0"])
def test_a_code_can_be_made_blank_however_the_column_is_written(form):
    table = one_column([form.format(cell) for cell in ["999", *AGES]], separator=";")
    assert values(answered(table, "blank_code")["v"])[0] is None


@pytest.mark.parametrize(
    ("cells", "link"),
    [
        (["0150", "150", "00150"], ""),
        (["1.1", "1.10", "2"], "type.v=category"),
        (["01", "1", "2"], "type.v=category"),
        (["12345678901234567891", "12345678901234567892", "12345678901234567893"], ""),
        (["V27.0", "650", "E849.0", *AGES], ""),
    ],
)
def test_codes_are_text(cells, link):
    assert values(settled(cells * 2, link)) == cells * 2


def test_leading_zeros_are_seen_past_spaces_and_quotes():
    assert read('a, v\n1, "0150"\n2, "2500"\n3, "0150"\n')["v"].kind == "category"


def test_padded_months_and_a_padded_slip_stay_numbers():
    assert values(settled(["01", "07", "12"])) == [1, 7, 12]
    assert values(settled(["0150", *SUMS]))[0] == 150
    assert values(settled(["007.5", "012.5", "007.5"])) == [7.5, 12.5, 7.5]


def test_crowded_padded_numbers_are_asked_about():
    table = one_column([f"{pressure:03}" for pressure in range(85, 140)] * 2)
    assert values(answered(table, "padded_numbers", 0)["v"])[0] == 85
    assert values(answered(table, "padded_numbers", 1)["v"])[0] == "085"


def test_a_name_can_make_numbers_codes():
    table = named("postcode", [3000, 2010, "", 4870, 3000])
    assert values(table["postcode"]) == ["3000", "2010", None, "4870", "3000"]
    assert remedied(table, "codes")["postcode"].kind == "number"


@pytest.mark.parametrize(
    "form", ["2023{:02}15", "{:02}112023", "2023{:02}", "202301{:02}093000", "March {}th, 2021"]
)
def test_dates_are_known_in_disguise(form):
    assert settled([form.format(n) for n in range(1, 13)]).kind == "date"


def test_dates_may_mix_styles():
    cells = ["Mon, 4 March 2024", "2024-03-05", "6. März 2024", "7th of March 2024", "3/8/24"]
    assert settled(cells).kind == "date"


def test_large_amounts_are_not_dates():
    assert settled(np.random.RandomState(0).randint(19e6, 21e6, 50).tolist()).kind == "number"
    assert named("salary", range(40_000, 48_000, 250))["salary"].kind == "number"
    assert named("created_on", range(45_000, 45_300, 25))["created_on"].kind == "date"


@pytest.mark.parametrize("cells", [["BB", "Bb", "bb"], ["AaBb", "AABB", "aabb"], ["a0Bx", "a0bX"]])
def test_case_matters_in_genotypes_and_keys(cells):
    assert values(settled(cells)) == cells
    assert remedied(one_column(cells), "case_matters")["v"].distinct == 1


def test_single_letters_in_both_cases_are_asked_about_unless_they_are_initials():
    table = one_column(["A", "a", "B"] * 5)
    assert [answered(table, "case_matters", which)["v"].distinct for which in (0, 1)] == [3, 2]
    assert settled(["M", "m", "F", "f"] * 5).distinct == 2
    assert settled([*"ABCDEF"] * 20 + [*"abcde"] * 3).distinct == 6
    assert settled(["NY", "ny", "CA"] * 5).distinct == 2


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["TRUE", "TRUE", "1", "FALSE", "FALSE", "0"], ("FALSE", "TRUE")),
        (["1"] * 30 + ["0"] * 30 + ["true"], ("0", "1")),
        (["Male", "Male", "M", "f", "Female", "Female", "Other"], ("Female", "Male", "Other")),
        (["ja", "ja", "J", "nein", "nein", "N"], ("ja", "nein")),
        (["pos", "pos", "+", "neg", "neg", "-"], ("neg", "pos")),
        (["Y", "N", "F"], ("F", "N", "Y")),
        (["0", "1", "2", "no", "no"], ("0", "1", "2", "no")),
    ],
)
def test_spellings_of_one_answer_are_one_level(cells, levels):
    column = settled(cells)
    assert (column.categories.levels, column.blank.any()) == (levels, False)


def test_numbers_in_memory_are_themselves_whatever_the_mark_of_the_text():
    table = table_from_columns({"a": [1.234, 300, 450, 880], "b": ["1.234", "300", "450", "880"]})
    assert (values(table["a"])[0], values(table["b"])[0]) == (1.234, 1234)


def test_what_is_said_of_a_column_has_a_sentence_and_the_values_that_it_needs():
    said = calls("note", "data/columns") + calls("ask", "data/columns")
    wrong = [
        (place, code)
        for place, call in said
        for code in literals(call.args[0])
        if code not in MESSAGES or lacking(call, MESSAGES[code]) - {"column"}
    ]
    assert said and wrong == []


@pytest.mark.parametrize("n_labels", [5, 500])
def test_a_spreadsheets_error_is_blank_among_any_number_of_labels(n_labels):
    cells = [*(f"ward {at}" for at in range(n_labels)), "#DIV/0!", "#N/A"]
    assert values(one_column(cells)["v"]) == [*cells[:-2], None, None]
