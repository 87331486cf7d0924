"""What the calls give back: text, HTML, frames, plots, reports and links."""

import io
import json
import subprocess
import sys
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lrweb
from lrweb.cli import main
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.report.further.catalogue import FURTHER

TITANIC = EXAMPLES["titanic"].content()
HOSTILE = "<img src=x onerror=alert(1)>"


def titanic():
    return pd.read_csv(io.BytesIO(TITANIC))


@cache
def fitted(example="titanic"):
    return lrweb.fit(data=example)


def model(example="titanic"):
    return lrweb.load_model(lrweb.predict(fitted(example), EXAMPLES[example].content()).link())


EVERY_KIND = {
    "fit": fitted,
    "softmax": lambda: fitted("penguins"),
    "ordinal": lambda: fitted("voters"),
    "matched": lambda: fitted("travel"),
    "validation": lambda: lrweb.validate(fitted(), validation="bootstrap", resamples=20),
    "validation of classes": lambda: lrweb.validate(fitted("penguins")),
    "validation of sets": lambda: lrweb.validate(fitted("travel")),
    "validation on rows": lambda: lrweb.validate(model(), titanic().query("Age > 40")),
    "prediction": lambda: lrweb.predict(fitted(), titanic(), reasons=True),
    "model": model,
    "typed model": lambda: lrweb.typed_model("intercept -1\nage 0.1\nrange age: 1 to 9"),
    "further": lambda: lrweb.further(fitted(), "probabilities"),
    "further of a model": lambda: lrweb.further(model(), "points"),
    "lab": lambda: lrweb.lab(data="circles", degree=2, optimizer=["gd", "newton"], steps=20),
}


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_each_result_shows_itself_and_gives_its_parts(kind, tmp_path):
    result = EVERY_KIND[kind]()
    assert 5 < len(repr(result)) < 160
    assert "<table" in result._repr_html_()
    assert repr(result.summary()).count("\n") > 3
    assert result.frames and all(len(each) for each in result.frames.values())
    for name in [*result.plots][:2]:
        assert ElementTree.fromstring(result.plot(name)._repr_svg_()).tag.endswith("svg")
    result.report(tmp_path / "report.html")
    assert "<table" in (tmp_path / "report.html").read_text()
    assert result.link("https://example.org/x/").startswith("https://example.org/x/#v=1&view=")


@pytest.mark.parametrize("more", ["", "exposure=Sex&subgroup=Class"])
def test_the_summary_and_the_json_are_the_commands(more, tmp_path, capsys):
    (path := tmp_path / "titanic.csv").write_bytes(TITANIC)
    result, command = lrweb.fit(path, more, target="Survived"), ["fit", str(path), "--settings"]
    main([*command, f"target=Survived&{more}"])
    assert result.summary() == capsys.readouterr().out
    main([*command, f"target=Survived&{more}", "--json"])
    result.export(tmp_path / "results.json")
    printed = json.loads(capsys.readouterr().out)
    printed.pop("further", None)
    assert json.loads((tmp_path / "results.json").read_text()) == printed
    assert result.to_dict()["risk_ratios"] == printed["risk_ratios"] != {}


@pytest.mark.parametrize(
    ("make", "kind"),
    [(pd.DataFrame, pd.DataFrame), (pl.from_pandas, pl.DataFrame), (pa.table, pa.Table)],
)
def test_frames_are_of_the_kind_that_came_in(make, kind):
    result = lrweb.fit(frame := make(titanic()), target="Survived")
    others = lrweb.validate(result), lrweb.predict(result, frame), lrweb.further(result, "tests")
    assert {type(x) for each in (result, *others) for x in each.frames.values()} == {kind}


def test_frames_hold_the_unrounded_numbers():
    results, table = fitted().to_dict(), fitted().coefficients.set_index("term")
    for column, key in [("coefficient", "coefficients"), ("odds_ratio", "odds_ratios")]:
        assert table[column].to_dict() == pytest.approx(results[key], rel=1e-14)
    assert [*table.loc["Age", ["low", "high"]]] == results["intervals"]["Age"]
    sex = fitted().odds_ratios.set_index("column").loc["Sex"]
    assert sex["high"] == pytest.approx(np.exp(results["intervals"]["Sex=female"][1]))
    validation = lrweb.validate(fitted())
    auc, values = validation.to_frame().set_index("score").loc["auc"], validation.to_dict()
    assert [*auc] == [values["auc"], *values["auc_interval"]]


@pytest.mark.parametrize("example", ["titanic", "penguins", "voters"])
def test_a_saved_model_has_the_coefficients_of_its_fit(example):
    for name, saved in model(example).frames.items():
        own = fitted(example).frames[name][saved.columns]
        assert len(own.merge(saved)) == len(own) > 0


@pytest.mark.parametrize("name", [x for x in FURTHER if x not in ("balancing", "nomogram")])
def test_every_further_analysis_has_frames(name):
    choices = {"subgroups": {"exposure": "Sex", "subgroup": "Class"}, "compare": {"omit": "Age"}}
    found = lrweb.further(fitted(), name, **choices.get(name, {}))
    assert found.frames and all(len(each) for each in found.frames.values())


@pytest.mark.parametrize(
    "other",
    [{"shape": {"Age": "spline3"}}, {"interaction": ("Sex", "Age")}, {"lambda_": 0.1}],
    ids=lambda other: next(iter(other)),
)
def test_a_comparison_takes_settings_as_a_fit_does(other):
    pinned = lrweb.further(fitted(), "compare", lrweb.fit(data="titanic", **other))
    assert lrweb.further(fitted(), "compare", **other).summary() == pinned.summary()


def test_a_frame_of_tests_names_each_column():
    tests = lrweb.further(fitted(), "tests").frames["effects"].set_index("of")
    assert tests["p_value"]["Sex"] < 1e-30 < 0.5 < tests["p_value"]["Fare"]


def test_predictions_keep_the_index_and_the_outcomes_type():
    frame = titanic().sample(frac=1, random_state=0).set_index(["Class", "Embarked"])
    for outcome in (
        frame["Survived"],
        frame["Survived"] == "yes",
        (frame["Survived"] == "yes") * 1,
    ):
        rows = frame.assign(Survived=outcome)
        prediction = lrweb.predict(lrweb.fit(rows, target="Survived"), rows)
        answers = prediction.to_frame()
        assert answers.index.equals(rows.index)
        assert np.array_equal(answers["probability"], prediction.probabilities[:, 1])
        assert 0.75 < (answers["predicted"] == outcome).mean() < 0.85


@pytest.mark.parametrize(
    ("link", "classes"),
    [
        ("target=Fare&cut.Fare=30", {"under 30", "30 or more"}),
        ("target=Rich&column.Rich=2*(Fare>=30)", {0, 2}),
    ],
)
def test_an_outcome_that_was_prepared_is_predicted_as_it_was_made(link, classes):
    result = lrweb.fit(titanic(), link, feature="Class")
    assert set(lrweb.predict(result, titanic()).to_frame()["predicted"]) == classes


def test_a_threshold_can_be_moved_for_new_rows():
    answers = lrweb.predict(fitted(), titanic(), threshold=0.2).to_frame()
    assert (answers["predicted"] == "yes").equals(answers["probability"] >= 0.2)
    assert lrweb.validate(fitted(), titanic(), threshold=0.2).to_dict()["threshold"] == 0.2


def categorical():
    classes = pd.CategoricalDtype(["second", "first", "third"])
    frame = titanic().astype({"Class": classes, "Survived": "category"})
    return frame.assign(Kin=frame.pop("Parents or children").clip(upper=2).astype("category"))


@pytest.mark.parametrize(
    "rows", [categorical, lambda: TITANIC, lambda: TITANIC + b"\n", lambda: dict(titanic())]
)
def test_a_link_and_a_saved_analysis_repeat_the_fit(rows, tmp_path):
    result = lrweb.fit(rows(), target="Survived", missing="fill")
    result.export(tmp_path / "a.lrweb")
    for again in (
        lrweb.fit(settings=result.link()),
        lrweb.fit(*lrweb.load_analysis(tmp_path / "a.lrweb")),
    ):
        assert again.coefficients.equals(result.coefficients)
    assert "table=" not in result.link(rows=False)


def test_a_carriage_return_in_a_cell_does_not_split_its_row(tmp_path):
    frame = titanic().assign(Name=["a\rb", *"c" * 890])
    lrweb.predict(fitted(), frame).export(tmp_path / "scored.csv")
    assert list(pd.read_csv(tmp_path / "scored.csv")["Name"]) == list(frame["Name"])
    lrweb.fit(dict(frame), target="Survived").export(tmp_path / "a.lrweb")
    assert lrweb.load_analysis(tmp_path / "a.lrweb")[0].n_rows == len(frame)


def test_too_many_rows_for_a_link_are_refused():
    frame = pd.DataFrame(np.random.RandomState(0).rand(40_000, 8)).add_prefix("x")
    with pytest.raises(lrweb.Refusal, match="rows=False"):
        lrweb.fit(frame.assign(y=np.arange(40_000) % 2), target="y").link()


def test_a_frames_script_brings_its_rows(tmp_path):
    result = lrweb.fit(categorical(), target="Survived")
    result.export(tmp_path / "analysis.py")
    ran = subprocess.run([sys.executable, "analysis.py"], cwd=tmp_path, capture_output=True)
    assert f"{result.to_dict()['coefficients']['Kin=2']:.4f}" in ran.stdout.decode(), ran.stderr


def test_an_export_never_replaces_the_file_that_was_read(tmp_path):
    (path := tmp_path / "titanic.csv").write_bytes(TITANIC)
    result = lrweb.fit(path, target="Survived")
    prediction = lrweb.predict(result, path)
    scores = [lrweb.validate(each, path) for each in (fitted(), model())]
    reports = [each.report for each in (result, prediction, *scores)]
    for write in (result.export, prediction.export, *reports):
        with pytest.raises(lrweb.Refusal, match="overwrite"):
            write(path)
    assert path.read_bytes() == TITANIC


def test_the_users_text_stays_text():
    frame = titanic().rename(columns={"Age": HOSTILE}).replace({"female": HOSTILE, "yes": HOSTILE})
    result = lrweb.fit(frame, target="Survived")
    prediction = lrweb.predict(result, frame, reasons=True)
    others = lrweb.validate(result), lrweb.load_model(prediction.link())
    for each in (result, prediction, *others, lrweb.lab(rows=frame, target="Survived")):
        assert "<img" not in each._repr_html_() and "&lt;img" in each._repr_html_()


def test_a_remedy_is_shown_as_keywords():
    assert "<code>missing=&#39;impute&#39;</code>" in fitted()._repr_html_()


def test_the_lab_gives_each_step_and_every_plot():
    run = lrweb.lab(data="overlapping", optimizer=["gd", "newton"], steps=20, follow=1)
    steps = run.frames["steps"].groupby("run").last()
    assert steps.loc["Newton", "loss"] == run.loss < steps.loc["Gradient descent", "loss"]
    assert lrweb.lab(run.link()).weights == run.weights
    assert "<path" in run.plot("surface").svg
    with pytest.raises(lrweb.Refusal, match="boundary"):
        run.plot("boundry")
