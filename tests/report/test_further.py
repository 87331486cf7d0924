"""One definition of each further analysis serves the page, the report, the command and Python."""

import json
import re
from xml.etree import ElementTree

import pytest

import lrweb
from lrweb.cli import main
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.report.further.catalogue import FURTHER
from tests.app.classify.driver import Driver, patients


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "patients.csv").write_text(patients())
    return str(path)


@pytest.fixture(scope="module")
def result():
    return lrweb.fit(lrweb.read_table(patients().encode()))


def headings(report):
    return re.findall("<h2>(.*?)</h2>", report)


def report_of(driver):
    driver.act("classify.report")
    return [each for each in driver.sent if each["type"] == "download"][-1]["content"].decode()


def test_the_report_gains_what_was_opened_as_it_stands_for_the_present_model():
    driver = Driver().choose(patients())
    before = headings(report_of(driver))
    driver.unfold("assumptions", "probabilities", "compare").act("compare.pin")
    driver.act("probabilities.choose", "column", "age").act("fold.assumptions")
    report = report_of(driver.change(omit=["ward"]))
    gained = [each for each in headings(report) if each not in before]
    assert gained == ["Effects as probabilities", "Assumptions", "Compare with another model"]
    assumptions, comparison = report.split("<h2>Assumptions")[1].split("<h2>Compare")
    assert "ward" not in assumptions
    assert "the pinned model, which is the larger" in comparison
    assert ">age</text>" in report


def test_the_command_prints_what_python_does(table, result, capsys):
    assert main(["fit", table, "--further", "probabilities:column=age", "--further", "tests"]) == 0
    printed = capsys.readouterr().out
    assert str(lrweb.further(result, "probabilities", column="age")) in printed
    assert "Likelihood-ratio tests" in printed
    assert "Do the columns overlap?" not in printed


def test_another_model_is_given_by_its_settings_or_as_a_result(table, result, capsys):
    main(["fit", table, "--json", "--further", "compare:omit=age"])
    printed = json.loads(capsys.readouterr().out)["further"]["compare"]
    smaller = lrweb.fit(result.study.source, lrweb.Settings(omit=["age"]))
    gain = result.log_likelihood - smaller.log_likelihood
    assert printed["test"]["statistic"] == pytest.approx(2 * gain)
    assert lrweb.further(result, "compare", smaller).to_dict()["words"] == printed["words"]


def test_two_models_terms_are_counted_as_for_events_per_term(result):
    said = str(lrweb.further(result, "compare", "omit=age"))
    slopes = len(result.to_dict()["coefficients"]) - 1
    assert re.search(rf"Terms +{slopes - 1} +{slopes}\n", said), said


def test_a_folder_gets_the_report_and_each_of_its_figures(table, tmp_path, capsys):
    assert main(["fit", table, "--json", "--further", "all", "--export", f"{tmp_path}/out/"]) == 0
    further = json.loads(capsys.readouterr().out)["further"]
    assert {"assumptions", "rows", "path", "learning"} <= set(further) <= set(FURTHER) - {"compare"}
    figures = list((tmp_path / "out").glob("*.svg"))
    assert {"odds-ratios", "roc", "penalty-path"} <= {each.stem for each in figures}
    assert (tmp_path / "out/report.html").read_text().count("<svg") == len(figures)
    for each in figures:
        assert ElementTree.parse(each).getroot().tag == "{http://www.w3.org/2000/svg}svg"


def test_python_writes_the_report_that_the_command_does(table, result, tmp_path):
    main(["fit", table, "--further", "rows", "--export", str(tmp_path / "a.html")])
    lrweb.fit(table, result.study.settings).report(tmp_path / "b.html", "rows")
    assert (tmp_path / "a.html").read_text() == (tmp_path / "b.html").read_text()
    assert "Unusual rows" in headings((tmp_path / "a.html").read_text())


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ("asumptions", 'no further analysis "asumptions". This model has "paper"'),
        ("probabilities:column=height", 'column=height is not a choice here. Try "age"'),
        ("probabilities:along=age", 'takes "column", but not "along"'),
        ("tests:column=age", "takes no choices"),
        ("compare", "as in compare:omit="),
    ],
)
def test_what_cannot_be_given_is_refused(result, asked, words):
    with pytest.raises(lrweb.Refusal, match=re.escape(words)):
        lrweb.further(result, asked)


def test_an_analysis_that_does_not_apply_is_refused_by_name(table, capsys):
    assert main(["fit", table, "--target", "ward", "--further", "rows"]) == 2
    assert '"rows" does not apply to this model' in capsys.readouterr().err


@pytest.mark.parametrize("link", ["", "lambda=0.1", "cluster=Cabin", "survey_weights=PassengerId"])
def test_a_folds_summary_promises_only_what_is_in_it(link):
    settings = lrweb.Settings.from_link(f"target=Survived&feature=Sex&feature=Fare&{link}")
    fitted = lrweb.fit(EXAMPLES["titanic"].read(), settings)
    tested = lrweb.further(fitted, "assumptions").values["hosmer_lemeshow"] is not None
    assert ("Hosmer" in FURTHER["assumptions"].summary_for(fitted)) == tested
    sized = FURTHER["sample_size"].applies_to(fitted)
    assert ("sample size" in FURTHER["tests"].summary_for(fitted)) == sized
