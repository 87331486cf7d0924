import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect

from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.settings.classify import Settings
from tests.analysis import clinic
from tests.reference_cases import case_link, load_case

STORED = Path(__file__).parents[2] / "stored"


def predictions(download):
    return list(csv.DictReader(io.StringIO(download.text)))


def probabilities(rows):
    return [float(row["probability"]) for row in rows]


def command(*arguments):
    run = [sys.executable, "-m", "lrweb.cli", *map(str, arguments)]
    return subprocess.run(run, capture_output=True, check=True).stdout.decode("utf-8-sig")


@pytest.mark.parametrize("name", ["mle_titanic", "mle_horse_colic"])
def test_a_second_file_gets_rs_probabilities(visitor, reference_data, name):
    case = load_case(reference_data, name)
    expected, files = case["expect"]["predict"], reference_data / "files"
    visitor.open(f"view=classify&{case_link(case)}").choose(files / case["file"])
    visitor.choose(files / expected["file"], "File to predict")
    rows = predictions(visitor.download("Download predictions"))

    complete = [row for row in rows if all(row[column] for column in case["features"])]
    assert (len(rows), len(complete)) == (expected["rows_in_file"], expected["rows_complete"])
    assert all(row["note"] for row in rows if row not in complete)
    assert probabilities(complete)[:5] == pytest.approx(expected["first_probabilities"], abs=1e-7)
    assert np.mean(probabilities(complete)) == pytest.approx(expected["mean_probability"], abs=1e-7)
    if "correct_at_half" in expected:
        right = sum(float(row["predicted"]) == float(row[case["target"]]) for row in rows)
        assert right == expected["correct_at_half"]


def test_an_analyst_builds_a_churn_model_and_sends_it_to_a_colleague(
    new_tab, new_visitor, tmp_path
):
    customers = pd.read_csv(io.BytesIO(EXAMPLES["churn"].content()))
    past, coming = customers[:1500], customers[1500:1700].drop(columns="Churn")
    this_month, next_month = tmp_path / "customers.csv", tmp_path / "next-month.csv"
    past.to_csv(this_month, index=False)
    coming[coming.columns[::-1]].to_csv(next_month, index=False)

    def design(frame):
        return sm.add_constant(frame[coming.columns].replace({"yes": 1, "no": 0}).astype(float))

    reference = sm.Logit(past.Churn == "yes", design(past)).fit(disp=0)
    expected = reference.predict(design(coming)).to_numpy()

    analyst = new_tab().open("view=classify").choose(this_month)
    page = analyst.page
    expect(page.get_by_text("From stratified 5-fold cross-validation")).to_be_visible()
    missed = page.get_by_role("cell", name="missed").locator("b")
    missed_at_half = int(missed.inner_text())

    # An offer to someone who would have stayed costs 20; losing a customer costs 180.
    analyst.press("Choose the threshold")
    for label, cost in (("Cost of a false alarm", "20"), ("Cost of a miss", "180")):
        page.get_by_label(label).fill(cost)
        page.get_by_label(label).press("Enter")
    analyst.press("Use 0.1 (Least cost)")
    assert analyst.link["threshold"] == ["0.1"]
    assert int(missed.inner_text()) < missed_at_half / 2

    results = analyst.download("Download results").json()
    natively = json.loads(command("fit", this_month, "--settings", page.url, "--json"))
    for name in ("auc", "accuracy", "log_loss", "recall"):
        assert results["cross_validation"][name] == pytest.approx(
            natively["cross_validation"][name]
        )

    analyst.choose(next_month, "File to predict")
    rows = predictions(analyst.download("Download predictions"))
    assert probabilities(rows) == pytest.approx(expected, abs=1e-7)
    assert [row["predicted"] == "yes" for row in rows] == list(expected >= 0.1)

    model = tmp_path / "model.json"
    model.write_bytes(analyst.download("Save model").content)
    page.get_by_role("button", name="Share model").click()
    expect(page.get_by_text("It carries no rows")).to_be_visible()
    link = analyst.copied("Copy model link")

    colleague = new_visitor().open(urlsplit(link).fragment)
    for column, value in coming.iloc[0].items():
        field = colleague.page.get_by_label(column, exact=True)
        if isinstance(value, str):
            field = colleague.page.get_by_role("combobox", name=column)
            field.select_option(value)
        else:
            field.fill(str(value))
            field.press("Enter")
    expect(colleague.page.locator(".probability b")).to_have_text(f"{expected[0]:.1%}")
    colleague.choose(next_month, "File to predict")
    assert predictions(colleague.download("Download predictions")) == rows

    colleague.open("view=classify").choose(model).choose(next_month, "File to predict")
    assert predictions(colleague.download("Download predictions")) == rows
    for source in (model, link):
        printed = csv.DictReader(io.StringIO(command("predict", source, next_month)))
        assert probabilities(printed) == pytest.approx(probabilities(rows), abs=1e-12)


def test_stored_links_give_their_stored_results_in_the_browser(browser_python):
    def results(path, links):
        import lrweb

        return [lrweb.validate(lrweb.fit(path, link)).metrics(0.5).log_loss for link in links]

    stored = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))["links"]
    expected = {link: each["log_loss"] for link, each in stored.items() if "table=" not in link}
    found = browser_python.call(results, browser_python.put(STORED / "members.csv"), list(expected))
    assert found == pytest.approx(list(expected.values()), abs=1e-6)


def test_a_crash_keeps_a_loaded_models_threshold_though_it_is_the_usual_one(new_tab):
    visitor = new_tab().open("view=classify&data=stroke&threshold=0.49")
    page = visitor.choose(visitor.download("Save model").content, name="model.json").page
    page.get_by_role("slider", name="Threshold").press("ArrowRight")
    expect(visitor.ready().page.get_by_text("is 0.5 or more")).to_be_visible()
    page.workers[0].evaluate("close()")
    expect(page.locator("#alert")).to_contain_text("started again")
    assert visitor.ready().download("Save model").json()["threshold"] == 0.5


def test_a_loaded_model_agrees_with_its_form_asks_questions_and_outlives_a_crash(new_tab):
    random = np.random.RandomState(0)
    kilos = random.normal(70, 10, 200).round(1)
    ill = (random.logistic(size=200) < (kilos - 70) / 8).astype(int)
    reference = sm.Logit(ill, sm.add_constant(kilos)).fit(disp=0)
    table = pd.DataFrame({"Mass": [f"{each} kg" for each in kilos], "ill": ill})
    visitor = new_tab().open("view=classify&target=ill").choose(table.to_csv(index=False))
    page, model = visitor.page, visitor.download("Save model").content

    page.get_by_role("button", name="Try one case").click()
    field = page.get_by_role("textbox", name="Mass")
    field.fill("85")
    field.press("Enter")
    visitor.ready().unfold("More downloads").choose(model, "Load model", "model.json")
    expect(field).to_have_value("85")
    expect(page.locator(".probability b")).to_have_text(f"{reference.predict([1, 85])[0]:.1%}")
    link = visitor.copied()

    page.workers[0].evaluate("close()")
    expect(page.locator("#alert")).to_contain_text("started again")
    for fragment in (None, urlsplit(link).fragment):
        user = new_tab().open(fragment) if fragment else visitor.ready()
        user.choose("id,Mass\na,100 lbs\nb,200 lbs\n", "File to predict")
        expect(user.page.get_by_role("alert").filter(has_text="100 lbs")).to_be_visible()
        rows = predictions(user.press("Convert to kg").download("Download predictions"))
        assert probabilities(rows) == pytest.approx(
            reference.predict([[1, 45.359237], [1, 90.718474]])
        )


def test_a_prepared_model_is_saved_and_then_given_raw_rows_and_a_raw_case(new_tab):
    old, new = clinic.clinic(), clinic.clinic(50, seed=1).drop(columns=["score", "y"])
    new.loc[0, ["weight", "height", "region", "town", "dose"]] = [70, 170, "NW", "Ely", np.nan]
    expected = clinic.expected_for(
        pd.concat([new.assign(score=0), old]), old, clinic.EVERYTHING_BY_HAND, "age >= 18"
    )
    link = Settings(**clinic.EVERYTHING).to_link()
    visitor = new_tab(viewport={"width": 390, "height": 844})
    page = visitor.open(link).choose(clinic.content_of(old)).page
    own = predictions(visitor.download("Download predictions"))
    assert probabilities(own) == pytest.approx(expected[50:], abs=1e-7)

    model = visitor.download("Save model").content
    visitor.unfold("More downloads").choose(model, "Load model", "model.json")
    visitor.choose(clinic.content_of(new), "File to predict")
    rows = predictions(visitor.download("Download predictions"))
    assert probabilities(rows) == pytest.approx(expected[:50], abs=1e-7)
    assert ["filter" in row["note"] for row in rows] == list(new.age < 18)

    page.get_by_role("combobox", name="region").select_option("NW")
    page.get_by_role("combobox", name="town").select_option(label="Other")
    for name in ("age", "weight", "height", "came", "went", "dose"):
        field = page.get_by_role("textbox", name=name, exact=True)
        field.fill(rows[0][name])
        field.press("Enter")
    expect(page.locator(".probability b")).to_have_text(f"{expected[0]:.1%}")
    expect(page.get_by_role("list", name="Worked out")).to_contain_text("bmi = 24.2")
