"""Each control does what it says, and each fold shows what it should for any kind of model."""

import csv
import io
import re

import pytest

from lrweb.app.classify.model.columns import PAGE_SIZE
from lrweb.notices import Refusal
from tests.app.classify.driver import DETAILS, Driver, patients


@pytest.fixture
def columns():
    return Driver().choose(patients()).unfold("columns")


def test_ticking_a_column_off_and_on_leaves_no_trace_in_the_link(columns):
    assert "age" not in columns.act("columns.use", "age", "false").terms
    assert columns.act("columns.use", "age", "true").settings.to_link() == "v=1&view=classify"


def test_only_starts_a_list_that_ticks_extend_and_the_last_tick_cannot_empty(columns):
    columns.act("columns.only", "age").act("columns.use", "dose", "true")
    assert columns.terms == ["age", "dose"]
    columns.act("columns.use", "age", "false").act("columns.use", "dose", "false")
    assert columns.terms == ["dose"]
    assert "no column to predict" in columns.alerts[-1]


def test_reference_shape_step_and_interaction_reach_the_model(columns):
    columns.act("columns.reference", "ward", "west").act("columns.shape", "dose", "log")
    columns.act("columns.per", "age", "5")
    columns.act("interaction.pick", "first", "age").act("interaction.pick", "second", "dose")
    assert columns.terms == ["age", "log(dose)", "ward=east", "ward=north", "age:log(dose)"]
    assert "per 5" in columns.text
    assert len(columns.act("interaction.remove", "age:dose").terms) == 4


def test_a_step_that_is_no_number_is_refused_and_its_box_redrawn(columns):
    before = columns.html
    with pytest.raises(Refusal, match="a number above 0"):
        columns.act("columns.per", "age", "lots")
    assert columns.html != before
    assert "lots" not in columns.html


def test_a_change_of_type_can_be_taken_back():
    table = patients().replace("east", "1").replace("north", "2").replace("west", "3")
    driver = Driver().choose(table).unfold("columns")
    assert "ward=3" in driver.act("columns.kind", "ward", "category").terms
    assert driver.act("columns.kind", "ward", "number").settings.to_link() == "v=1&view=classify"


def test_a_value_can_be_made_blank_and_restored():
    driver = Driver().choose(patients()).unfold("reading")
    driver.act("reading.column", value="ward").act("reading.blank", value="north")
    assert "ward=north" not in driver.terms
    assert "ward=north" in driver.act("reading.remove", "blank.ward=north").terms


def test_a_wide_table_draws_one_page_of_columns_and_can_be_searched():
    header = ",".join(f"c{at}" for at in range(300)) + ",y"
    rows = [
        ",".join(str((row * at) % 7 + 0.5) for at in range(300)) + f",{row % 2}"
        for row in range(30)
    ]
    driver = Driver("view=classify&feature=c1").choose("\n".join([header, *rows])).unfold("columns")
    assert driver.html.count('data-action="columns.use"') == PAGE_SIZE
    assert driver.act("columns.search", value="C29").html.count('data-action="columns.use"') == 11


def test_an_option_in_force_shows_on_its_closed_fold():
    assert "Blanks: Fill in" in Driver("view=classify&data=stroke&missing=fill").text


def test_a_remedy_is_one_click():
    driver = Driver("view=classify&data=titanic")
    assert 'data-key="missing=impute"' in driver.html
    assert driver.act("classify.remedy", "missing=impute").state.study.rows_used == 891


def test_the_paper_table_copies_with_its_counts_and_reference_rows(columns):
    columns.unfold("paper").act("copy.paper", "0")
    rows = list(csv.reader(io.StringIO(columns.sent[-1]["text"]), "excel-tab"))
    east = [line for line in patients().splitlines() if ",east," in line]
    ill = sum(line.endswith("yes") for line in east)
    assert [
        "east",
        str(len(east)),
        f"{ill} ({ill / len(east):.1%})",
        "Reference",
        "Reference",
        "",
    ] in rows


def test_an_open_fold_follows_the_model_and_a_pinned_model_stays(columns):
    columns.unfold("tests", "compare").act("compare.pin")
    columns.act("columns.use", "age", "false")
    assert "the pinned model, which is the larger, fits clearly better" in columns.text
    assert '<th scope="row">age</th>' not in columns.html


@pytest.mark.parametrize(
    "link",
    [
        "data=penguins",
        "data=penguins&multiclass=ovr",
        "data=penguins&lambda=0.05&l1_ratio=1",
        "data=penguins&positive=Gentoo&method=mle",
        "data=stroke&method=firth&shape.Age=spline2&interaction=Age:Sex",
        "data=stroke&lambda=100&l1_ratio=1",
        "data=stroke&balance=over&select=chi2&select_count=2",
    ],
)
def test_every_fold_and_the_report_work_for_every_kind_of_model(link):
    driver = Driver(f"view=classify&{link}").unfold("columns", "options", *DETAILS)
    shown = [driver.act("tabs.estimates", tab).text for tab in ("words", "coefficients")]
    report = driver.act("classify.report").sent[-1]["content"].decode()
    assert driver.alerts == []
    assert "Working it out" not in shown[-1]
    assert not re.search(r"\b(nan|inf|None)\b", " ".join([*shown, report]).replace(" None ", ""))


def test_the_questions_that_take_many_fits_are_answered_and_follow_the_threshold(columns):
    assert "balancing the classes" not in columns.text, "these classes are even"
    columns.change(filter='outcome == "no" or age > 70')
    columns.unfold("path", "learning", "balancing")
    assert "Simplest that is as good" in columns.text
    assert "The threshold is 0.5" in columns.text
    columns.settings.threshold = 0.3
    assert "The threshold is 0.3" in columns.finish().text
    assert columns.alerts == []


def test_routine_tidying_is_folded_and_what_changes_the_answer_is_not():
    header, _, *rows = patients().replace("west", "West", 2).splitlines()
    page = Driver().choose("\n".join(["Audit", "", header, "60,<2,east,no", "61,,east,no", *rows]))
    folds = re.findall(r"<details.*?</details>", page.html, flags=re.DOTALL)
    (folded,) = [fold for fold in folds if "Tidied while reading" in fold]
    assert all(words in folded for words in ("above the table", "were joined", "Keep them apart"))
    for risk in ("beyond a limit", "left out of the fit"):
        assert risk in page.text
        assert risk not in folded


def test_a_guessed_encoding_is_in_plain_sight_with_its_word_to_check():
    page = Driver().choose(patients().replace("east", "Восточное отделение").encode("cp1251"))
    unfolded = re.sub(r"<details.*?</details>", "", page.html, flags=re.DOTALL)
    assert "does not state its encoding" in unfolded


def test_an_interval_that_excludes_1_is_never_printed_as_reaching_it():
    page = Driver("view=classify&per.age=0.03").choose(patients()).unfold("paper")
    tables = page.text
    in_words = page.act("tabs.estimates", "words").text
    for text in (tables, in_words):
        assert re.search(r"1\.00\d+ to 1\.00\d", text)
        assert "1.00 to 1.00" not in text


def test_the_cost_of_the_mistakes_stands_beside_that_of_using_no_model():
    table = patients()
    page = Driver("view=classify&cost_fp=2&cost_fn=5").choose(table).unfold("classify.costs")
    none, every = 5 * table.count(",yes\n"), 2 * table.count(",no\n")
    assert f"no row would cost {none}, and flagging every row {every}." in page.text


def test_half_an_interaction_goes_with_its_column():
    driver = Driver().choose(patients()).unfold("columns").act("interaction.pick", "first", "dose")
    driver.change(omit=["dose"]).act("interaction.pick", "second", "age")
    assert (driver.settings.interaction, driver.alerts) == ([], [])
