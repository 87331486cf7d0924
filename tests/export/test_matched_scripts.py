"""The scripts of a matched model are run, and must arrive at lrweb's numbers."""

import shutil
import subprocess

import numpy as np
import pytest

import lrweb
from lrweb.export.scripts.python import python_script
from lrweb.export.scripts.r import r_script
from tests.export.test_scripts import R_DRIVER, check, shown
from tests.r_answers.matched.test_matched import content_of

PASSENGERS = "target=Survived&feature=Sex&feature=Fare"
CASES = {
    "interaction": ("infert", "target=case&matched=stratum&interaction=education:induced"),
    "offset": ("infert", "target=case&matched=pooled.stratum&feature=induced&offset=spontaneous"),
    "penalty": ("infert", "target=case&matched=stratum&lambda=0.01"),
    "choices": ("travel", "target=Chosen&matched=Traveller&shape.Cost=spline3"),
    "blanks and idle sets": ("titanic", f"{PASSENGERS}&feature=Embarked&matched=Age"),
    "labels": ("titanic", "target=Survived&feature=Sex&feature=Age&missing=fill&matched=Cabin"),
    "separation": ("titanic", f"{PASSENGERS}&feature=Age&matched=Cabin"),
    "prepared": ("titanic", f"{PASSENGERS}&cut.Age=5,10,14&matched=Age&filter=Age<19"),
    "a huge set": ("credit", "target=Status&feature=Age&feature=Amount&matched=Records"),
}


def prepared(case, folder):
    table, link = CASES[case]
    (path := folder / f"{table}.csv").write_bytes(content_of(table))
    return lrweb.fit(lrweb.read_table(path), lrweb.Settings.from_link(link)), str(path)


def check_script(result, script, coefficients, errors):
    assert "probabilities" not in script.replace("no probabilities", "")
    if "applies lrweb's coefficients" in " ".join(script.replace("#", "").split()):
        expected = result.estimates.coefficients[0, shown(result)]
        assert coefficients[:, 0] == pytest.approx(expected, nan_ok=True)
        assert (
            result.pipeline.strength or result.trained.separation or result.study.rows_used > 4000
        )
    else:
        check(result, coefficients, [], errors, 1e-6)


@pytest.mark.parametrize("case", CASES)
def test_the_python_script_gets_the_same_numbers(case, tmp_path):
    result, path = prepared(case, tmp_path)
    exec(script := python_script(result, path), found := {})
    assert list(found["coefficients"].index) == [result.estimates.terms[at] for at in shown(result)]
    check_script(result, script, found["coefficients"].to_numpy(), lambda: found["errors"])


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_r_scripts_get_the_same_numbers(tmp_path):
    runs = {tmp_path / f"{at}.R": prepared(case, tmp_path) for at, case in enumerate(CASES)}
    for script, (result, path) in runs.items():
        script.write_text(r_script(result, path), encoding="utf-8")
    (tmp_path / "driver.R").write_text(R_DRIVER)
    subprocess.run(["Rscript", tmp_path / "driver.R", *runs], check=True)
    assert [each.read_text() for each in tmp_path.glob("*.error")] == []
    for script, (result, _) in runs.items():
        found = np.genfromtxt(f"{script}.b", ndmin=2)
        check_script(result, script.read_text(), found, lambda at=script: np.loadtxt(f"{at}.se"))
