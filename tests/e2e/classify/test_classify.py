"""Classify, as a visitor uses it."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import Locator, expect

from tests.app.classify.driver import patients, ratings
from tests.e2e.harness import PHONE

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4
ONE_CLASS = "x,outcome\n" + "".join(f"{i * 1.5},no\n" for i in range(30))
SLOW = "view=classify&data=churn&lambda=cv&l1_ratio=1&folds=20&degree=2"


def cells(visitor, title):
    rows = visitor.page.get_by_role("region", name=title).first.locator("tbody tr")
    return [text.split("\t") for text in rows.all_inner_texts()]


def unfold(visitor, *titles):
    for title in titles:
        visitor.unfold(title)


def test_ordered_answers_get_an_ordinal_model_whose_order_a_finger_can_change(new_visitor):
    visitor = new_visitor(viewport=PHONE, has_touch=True)
    visitor.open("view=classify&target=rating").choose(ratings()).press("Use an ordinal model")
    order = visitor.page.get_by_role("group", name="Order of the classes")
    places = order.get_by_role("combobox").all()
    assert [each.input_value() for each in places] == ["poor", "fair", "good", "excellent"]
    assert (
        max(box["x"] + box["width"] for box in map(Locator.bounding_box, places)) < PHONE["width"]
    )
    expect(visitor.page.get_by_label("Baseline class")).to_have_count(0)
    assert len(cells(visitor.press("Coefficients"), "Cut-points")) == 3
    assert len(cells(visitor, "Are the odds proportional?")) == 3
    rising = visitor.download("Download results").json()

    order.get_by_role("button", name="Reverse").tap()
    expect(places[0]).to_have_value("excellent")
    falling = visitor.ready().download("Download results").json()
    assert falling["cutpoints"] == pytest.approx([-each for each in rising["cutpoints"][::-1]])
    assert falling["coefficients"]["hours"] == pytest.approx(-rising["coefficients"]["hours"])

    places[0].select_option("poor")
    assert visitor.ready().link["order"] == ["poor", "excellent", "good", "fair"]


def test_a_csv_gives_statsmodels_answer_and_its_link_gives_it_again(empty, new_tab):
    frame = pd.read_csv(io.StringIO(patients())).eval("ill = (outcome == 'yes') * 1")
    expected = smf.logit("ill ~ age + dose + ward", frame).fit(disp=0)
    expected_terms = ["Intercept", "age", "dose", "ward[T.north]", "ward[T.west]"]

    results = empty.choose(patients()).download("Download results").json()
    for field, values in (("coefficients", expected.params), ("standard_errors", expected.bse)):
        assert list(results[field].values()) == pytest.approx(values[expected_terms].tolist(), 1e-7)
    shown = [float(row[2]) for row in cells(empty, "The odds that")]
    assert shown == pytest.approx(np.exp(expected.params[expected_terms[1:]]).tolist(), 5e-3)
    assert empty.plotted("odds ratios")["x"] == pytest.approx(
        expected.params[expected_terms[1:]].tolist()
    )
    predictions = pd.read_csv(io.StringIO(empty.download("Download predictions").text))
    assert predictions["probability"].tolist() == pytest.approx(expected.predict().tolist(), 1e-7)

    empty.page.get_by_label("Positive class").select_option("no")
    flipped = empty.ready().download("Download results").json()
    assert flipped["coefficients"]["age"] == pytest.approx(-results["coefficients"]["age"])
    link = empty.copied()
    expect(empty.page.locator("#toast")).to_contain_text("not your table")
    colleague = new_tab().open(link.partition("#")[2]).choose(patients())
    assert colleague.download("Download results").json() == flipped


def test_code_is_written_by_packs_that_come_on_demand(empty):
    assert "sm.GLM(" in empty.choose(patients()).unfold("More downloads").download("Python").text
    assert "glm(" in empty.download("R").text
    assert 't."age"' in empty.download("SQL").text
    empty.page.get_by_label("Dialect of SQL").select_option("bigquery")
    assert "t.`age`" in empty.ready().download("SQL").text


def test_html_in_a_header_or_a_level_stays_text_everywhere(empty):
    name, level, label = (f"<img src={each} onerror=alert(1)>$$x$$" for each in "abc")
    table = patients(header=f"{name},dose,<b>ward,outcome").replace("west", level)
    empty.choose(table.replace("yes", label), name="<img src=d>.csv")
    unfold(
        empty, "How it was read", "Columns", "More options", "Table for a paper", "More analyses"
    )
    unfold(empty, "Effects as probabilities", "Tests and", "Assumptions", "Try one case")
    for tab in ("In words", "Coefficients", "Odds ratios"):
        empty.press(tab)
    assert [name, "per 1"] in [row[:2] for row in cells(empty, "The odds that")]
    expect(empty.page.get_by_label("Positive class")).to_have_value(label)
    # A picture that the page tried to load would also fail the test, as a console error.
    assert empty.page.locator("#classify").locator("img, mjx-container, script").count() == 0
    assert "<img" not in empty.download("Download report").text
    for opener in empty.page.get_by_role("button", expanded=True).all()[::-1]:
        opener.click()
        empty.ready()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (ONE_CLASS, "only one value"), (PICTURE, "picture")],
    ids=["empty", "one class", "picture"],
)
def test_a_useless_file_is_refused_by_cause_and_the_model_stays(visitor, content, cause):
    before = cells(visitor.open("view=classify&data=stroke"), "The odds that")
    said = visitor.choose(content).page.get_by_role("alert")
    expect(said).to_contain_text(cause)
    expect(said).to_be_in_viewport()
    assert cells(visitor, "The odds that") == before
    assert visitor.download("Download results").json()["target"] == "Stroke"


def test_each_new_fit_is_marked_for_those_who_time_it(empty):
    marks = "performance.getEntriesByName('lrweb:coefficients').length"
    before = empty.page.evaluate(marks)
    empty.choose(patients()).page.get_by_label("Positive class").select_option("no")
    assert empty.ready().page.evaluate(marks) == before + 2


def test_all_that_is_wrong_with_a_link_is_said_until_the_next_action(visitor):
    alert = visitor.open("view=classify&data=titanic&omit=Agee&hide=barr").alert
    assert "Agee" in alert and "barr" in alert
    assert visitor.open("view=classify&data=stroke").alert == ""


def test_a_refused_change_puts_its_control_back(visitor):
    outcome = visitor.open("view=classify&data=titanic").page.get_by_label("Outcome").first
    outcome.select_option("Name")
    assert "891 different values" in visitor.ready().alert
    expect(outcome).to_have_value("Survived")
    assert visitor.link["target"] == ["Survived"]


def test_a_change_in_the_middle_of_a_fit_wins(visitor):
    page = visitor.open("view=classify&data=churn").page
    unfold(visitor, "More options")
    unfold(visitor, "Rarely needed")
    page.evaluate("link => { location.hash = link }", SLOW)
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    expect(page.locator(".section.waiting").first).to_contain_text("Results")
    page.get_by_role("slider", name="Polynomial degree").press("Home")
    page.get_by_label("Penalty", exact=True).select_option(label="None")
    results = visitor.ready().download("Download results").json()
    assert (results["method"], "lambda" in visitor.link, "degree" in visitor.link) == (
        "mle",
        False,
        False,
    )


def test_cancel_returns_to_the_previous_model_and_its_link(visitor):
    before = cells(visitor.open("view=classify&data=churn"), "The odds that"), visitor.link
    visitor.page.evaluate("link => { location.hash = link }", SLOW)
    visitor.press("Cancel")
    assert (cells(visitor, "The odds that"), visitor.link) == before


def open_chooser(visitor):
    with visitor.page.expect_file_chooser() as opened:
        visitor.page.get_by_text("Choose a file", exact=True).click()
    return opened.value


def as_file(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def test_a_second_file_overtakes_one_that_is_being_read(empty):
    header, _, body = patients().partition("\n")
    chooser = open_chooser(empty)
    chooser.set_files(as_file("large.csv", f"{header}\n{body * 5000}"))
    expect(empty.page.get_by_role("button", name="Cancel")).to_be_visible()
    chooser.set_files(as_file("small.csv", patients(rows=150)))
    download = empty.ready().download("Download results")
    assert (download.name, download.json()["rows_used"]) == ("small-results.json", 150)


def test_a_file_arrives_though_its_button_was_redrawn_while_it_was_being_picked(empty):
    chooser = open_chooser(empty)
    empty.open("view=classify&data=churn")
    chooser.set_files(as_file("late.csv", patients()))
    assert empty.ready().download("Download results").name == "late-results.json"


def test_back_from_an_example_returns_to_the_visitors_own_model(empty):
    before = cells(empty.open("view=classify&omit=dose").choose(patients()), "The odds that")
    empty.open("view=classify&data=stroke").page.go_back()
    expect(empty.page.get_by_role("heading", name="table.csv")).to_be_visible()
    assert cells(empty.ready(), "The odds that") == before


def messy_workbook(frame):
    """Titled, under a sheet of notes, with labels typed anyhow and blanks spelt in several ways."""
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Collected in 2021. Do not edit."])
    sheet = book.create_sheet("Patients")
    for row in (
        ["Cohort study, final"],
        [],
        ["Patient ID", "Age", "Smoker", "Stage", "Relapse", "Centre"],
    ):
        sheet.append(row)
    for at, row in enumerate(frame.itertuples()):
        age = ("NA", "?", None)[at % 3] if np.isnan(row.age) else row.age
        smoker = (str.lower, str.upper, lambda word: f" {word}")[at % 3](row.smoker)
        sheet.append([f"P{at:03}", age, smoker, row.stage, ("No", "Yes")[row.relapse], row.centre])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def cohort(rows=400):
    random = np.random.RandomState(3)
    frame = pd.DataFrame({"age": random.randint(30, 85, rows), "stage": random.randint(1, 4, rows)})
    frame["smoker"] = random.choice(["No", "Yes"], rows, p=[0.6, 0.4])
    frame["centre"] = random.choice(["Leeds", "York"], rows)
    score = 0.04 * (frame.age - 60) + 0.9 * (frame.smoker == "Yes") + 0.5 * (frame.stage - 2)
    frame["relapse"] = (random.logistic(size=rows) < score) * 1
    return frame.assign(age=frame.age.where(frame.index % 40 > 0))


def test_a_researcher_takes_adjusted_odds_ratios_from_a_messy_workbook_into_a_paper(empty):
    frame, page = cohort(), empty.page
    empty.choose(messy_workbook(frame), name="cohort.xlsx")
    page.get_by_label("Outcome").first.select_option("Relapse")
    empty.ready().press('Treat "Stage" as categories')
    unfold(empty, "Columns")
    page.get_by_role("checkbox", name="Centre").uncheck()
    empty.ready().page.get_by_label("Reference level of Stage").select_option("1")
    empty.ready().page.get_by_label("Odds ratio of Age per").fill("10")
    page.keyboard.press("Enter")
    unfold(empty.ready(), "Table for a paper")
    copied = empty.copied('Copy table: The odds that "Relapse" is "Yes": crude and adjusted ratios')
    rows = {row[0].strip().casefold(): row for row in csv.reader(io.StringIO(copied), "excel-tab")}

    complete = frame.dropna().eval("decades = age / 10")
    adjusted = smf.logit("relapse ~ decades + smoker + C(stage)", complete).fit(disp=0)
    for label, column, term in (
        ("age, per 10", "decades", "decades"),
        ("yes", "smoker", "smoker[T.Yes]"),
        ("3", "C(stage)", "C(stage)[T.3]"),
    ):
        crude = smf.logit(f"relapse ~ {column}", complete).fit(disp=0)
        for fit, cell in ((crude, rows[label][3]), (adjusted, rows[label][4])):
            printed = [float(word.strip("()")) for word in cell.split() if word != "to"]
            expected = np.exp([fit.params[term], *fit.conf_int().loc[term]])
            assert printed == pytest.approx(expected.tolist(), 5e-3)
    assert rows["1"][1:5:3] == [str((complete.stage == 1).sum()), "Reference"]
    assert "Of 400 rows, 390 were used" in empty.download("Download report").text


def test_a_paper_table_of_ordinary_length_is_seen_whole(visitor):
    unfold(visitor.open("view=classify&data=credit"), "Table for a paper")
    table = visitor.page.get_by_role("region", name="crude and adjusted")
    assert table.locator("tbody tr").count() > 20
    assert table.evaluate("region => region.scrollHeight - region.clientHeight") <= 1
