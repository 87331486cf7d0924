import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import statsmodels.formula.api as smf

import lrweb
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import model_link
from lrweb.cli import main, progress
from lrweb.data.examples.catalogue import EXAMPLES


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stroke.csv").write_bytes(EXAMPLES["stroke"].content())

    def run(*arguments):
        status = main(arguments)
        return status, *capsys.readouterr()

    return run


def probabilities(text):
    return [float(row["probability"]) for row in csv.DictReader(io.StringIO(text))]


def test_fit_and_predict_agree_with_statsmodels(run):
    link = "https://example.org/lrweb/#v=1&view=classify&feature=Age&feature=Stenosis"
    status, out, err = run(
        "fit", "stroke.csv", "--target", "Stroke", "--settings", link, "--json", "--save", "m.json"
    )
    assert (status, err) == (0, "")
    frame = pd.read_csv("stroke.csv").assign(y=lambda frame: 1 * (frame["Stroke"] == "yes"))
    peer = smf.logit("y ~ Age + Stenosis", frame).fit(disp=False)
    results = json.loads(out)
    assert list(results["coefficients"].values()) == pytest.approx(list(peer.params))
    assert 0.5 < results["cross_validation"]["auc"] < 1

    status, out, err = run("predict", "m.json", "stroke.csv")
    assert out.startswith("Stroke,Age,")
    assert probabilities(out) == pytest.approx(list(peer.predict()))


def test_the_summary_has_sentences_a_table_and_the_settings(run):
    _, out, _ = run("fit", "stroke.csv", "--target", "stroke")
    assert '"Stroke" is "yes"' in out
    assert any(line.startswith("Wall thickness") and " to " in line for line in out.splitlines())
    assert out.endswith("target=Stroke&positive=yes\n")


def test_predict_takes_a_link_a_threshold_and_a_file_for_excel(run, tmp_path):
    result = lrweb.fit(lrweb.read_table("stroke.csv"), lrweb.Settings(target="Stroke"))
    link = f"https://example.org/#{model_link(SavedModel.of(result))}"
    assert run("predict", link, "stroke.csv", "--settings", "threshold=0", "--output", "p.csv") == (
        0,
        "",
        "",
    )
    assert (tmp_path / "p.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert set(pd.read_csv("p.csv")["predicted"]) == {"yes"}


def test_predict_tells_of_cells_that_it_could_not_read(run, tmp_path):
    run("fit", "stroke.csv", "--settings", "target=Stroke&feature=Age", "--save", "m.json")
    (tmp_path / "new.csv").write_text("Age,other\n70,1\n7O,2\n60,3\n50,x\n")
    status, out, err = run("predict", "m.json", "new.csv")
    assert (status, len(probabilities(out))) == (0, 4)
    assert '"7O" in row 3' in err
    assert "other" not in err


def test_exports_go_by_the_ending_of_their_names(run, tmp_path):
    starts = {
        "a.py": '"""Repeats',
        "a.R": "# Repeats",
        "a.sql": "-- Scores",
        "a.csv": "\ufeffStroke",
    }
    run("fit", "stroke.csv", "--target", "Stroke", *(f"--export={name}" for name in starts))
    for name, start in starts.items():
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit absent.csv", "absent.csv: No such file"),
        ("fit .", "Cannot read ."),
        ("fit stroke.csv --target Pulse", 'no column "Pulse"'),
        ("fit unclear.csv", '"c" or "a". Give it with --target'),
        ("fit stroke.csv --settings folds=x", "folds=x"),
        ("fit stroke.csv --target Stroke --settings blank.Pulse=0", 'no column "Pulse"'),
        ("fit stroke.csv --target Stroke --save absent/m.json", "m.json: No such file"),
        ("fit stroke.csv --target Stroke --export ./stroke.csv", "would overwrite"),
        ("fit stroke.csv --target Stroke --save a.csv --export ./a.csv", "another output"),
        ("predict stroke.csv stroke.csv", "model"),
        ("build stroke.csv", "is a file"),
    ],
)
def test_a_refusal_is_one_message_and_status_two(run, tmp_path, arguments, cause):
    (tmp_path / "unclear.csv").write_text(
        "a,b,c\n" + "".join(f"{n % 2},{n}.5,{n // 9}\n" for n in range(18))
    )
    status, out, err = run(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_name_cannot_steer_the_terminal(run, tmp_path):
    text = (tmp_path / "stroke.csv").read_text().replace("Age", "\x1b[2JAge")
    (tmp_path / "stroke.csv").write_text(text)
    for target in ("Stroke", "absent"):
        _, out, err = run("fit", "stroke.csv", "--target", target)
        assert "[2JAge" in out + err
        assert "\x1b" not in out + err


def test_output_is_utf8_in_any_locale_and_loads_no_plotting_library(tmp_path):
    (tmp_path / "a.csv").write_bytes(EXAMPLES["stroke"].content().replace(b"Age", "年龄".encode()))
    program = (
        "import sys, lrweb.cli; assert 'numpy' not in sys.modules; lrweb.cli.main(sys.argv[1:]);"
        "assert not {'panel', 'bokeh', 'python_calamine'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "fit", tmp_path / "a.csv", "--target", "Stroke"],
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert "年龄" in done.stdout.decode()


def test_the_summary_has_odds_ratios_indented_levels_and_no_empty_analysis(run):
    _, out, _ = run("fit", "stroke.csv", "--target", "Stroke", "--further", "all")
    ratio = lrweb.fit("stroke.csv", target="Stroke").to_dict()["odds_ratios"]["Stenosis"]
    assert "Odds ratio" in out.partition("Coefficients")[0]
    assert f" {ratio:.3f} " in out.partition("Coefficients")[0]
    assert re.search(r"\n  \w.*Reference", out)
    assert "Subgroups" not in out


def test_a_dash_is_standard_input(run, monkeypatch):
    def piped(name, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(name).read_bytes())))
        return run(*("-" if each == name else each for each in arguments))

    for arguments in (
        ["fit", "stroke.csv", "--target=Stroke", "--save=m.json"],
        ["predict", "m.json", "stroke.csv"],
        ["validate", "m.json", "stroke.csv"],
        ["model", "m.json"],
    ):
        assert (expected := run(*arguments))[0] == 0
        for name in {"stroke.csv", "m.json"}.intersection(arguments):
            assert piped(name, *arguments) == expected
    assert "Only one" in run("predict", "-", "-")[2]
    assert "A script reads" in run("fit", "-", "--export=a.R")[2]


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal_and_is_wiped(terminal, run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(progress, "_FIRST_WAIT", 0)
    monkeypatch.setattr(progress, "_LATER_WAIT", 0)
    _, out, err = run("fit", "stroke.csv", "--target", "Stroke")
    assert "\r" not in out
    assert re.search(r"Cross-validating \d+%.*\r +\r$", err) if terminal else err == ""
