"""The exported scripts are run, and must arrive at lrweb's risks, subgroups and sample size."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import lrweb
from lrweb.export.scripts.python import python_script
from lrweb.export.scripts.r import r_script
from tests.analysis.models import GRADES, MAIN, blanked, patients
from tests.data.io.test_compression import zipped

ODD = "a \"b\" \\ 'c' #"
COLUMNS = patients(400)
COLUMNS |= {
    "site": np.where(COLUMNS["site"] == "east", ODD, COLUMNS["site"]),
    "weight": 1 + np.arange(400) % 7 / 2,
    "ward": np.arange(400) // 8,
    "town": blanked(np.take(["Ayr", "Ely"], np.arange(400) // 3 % 2), slice(30)),
    "bmi": blanked((25 + np.sin(np.arange(400)) * 4).round(1), slice(100, 130)),
}
ASKED = "exposure=smoker&subgroup=site&subgroup=age"
LINKS = {
    "plain": f"{MAIN}&{ASKED}&shape.dose=log",
    "filled": f"{MAIN}&feature=bmi&missing=fill&exposure=site&subgroup=town&interaction=age:smoker",
    "survey": f"{MAIN}&{ASKED}&survey_weights=weight&cluster=ward&column.o=dose/20&offset=o",
    "ordinal": f"{GRADES}&multiclass=ordinal&order=a&order=b&order=c&{ASKED}&errors=robust",
    "matched": f"{MAIN}&matched=ward&exposure=dose&subgroup=site",
    "imputed": f"{MAIN}&feature=bmi&missing=impute&imputations=5&exposure=smoker&subgroup=site",
}
R_DRIVER = """
for (script in commandArgs(TRUE)) {
  found <- new.env()
  outcome <- try(capture.output(source(script, found, encoding = "UTF-8")), silent = TRUE)
  numbers <- function(x) c(if (!is.null(x$effects)) t(x$effects), x$interaction_p)
  writeLines(if (inherits(outcome, "try-error")) outcome else as.character(
    c(numbers(found), unlist(lapply(found$subgroups, numbers)), found$needed)
  ), paste0(script, ".out"))
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("effects")
    content = pd.DataFrame(COLUMNS).to_csv(index=False).encode()
    (folder / "t.zip").write_bytes(zipped({"t.csv": content}))
    return folder


def fitted(folder, case):
    return lrweb.fit(lrweb.read_table(folder / "t.zip"), lrweb.Settings.from_link(LINKS[case]))


def check(result, case, numbers):
    """In the scripts' order: the risks, each column's subgroups and test, the cases needed."""
    effects, imputed = [], case == "imputed"
    if result.family.has_threshold:
        changes = lrweb.further(result, "risks").to_dict()["changes"]
        effects += [each[kind] for each in changes for kind in ("ratio", "difference")]
    for column in lrweb.further(result, "subgroups").to_dict()["columns"].values():
        by_comparison = zip(*column["subgroups"].values(), strict=True)
        effects += [each["odds_ratio"] for own in by_comparison for each in own]
        effects += [column["interaction"]["p_value"]] * (not imputed)
    expected = [
        x for e in effects for x in ([e] if np.isscalar(e) else [e["value"], *e["interval"]])
    ]
    if case in ("plain", "filled"):
        expected += lrweb.further(result, "sample_size").to_dict()["criteria"].values()
    if case == "matched":  # The script's test is Wald's, and says so.
        numbers, expected = numbers[:-1], expected[:-1]
    # The scripts impute with other draws; statsmodels differentiates a matched fit numerically.
    tolerance = {"imputed": 0.05, "matched": 1e-4}.get(case, 1e-6)
    np.testing.assert_allclose(numbers, expected, rtol=tolerance, atol=0.005 * imputed)


@pytest.mark.parametrize("case", LINKS)
def test_the_python_script_gets_the_same_effects(case, folder, capsys):
    result, found = fitted(folder, case), {}
    exec(python_script(result, str(folder / "t.zip")), found)
    numbers = []
    for each in (found, *found["subgroups"].values()):
        numbers += [*np.ravel(each.get("effects", [])), *np.ravel(each.get("interaction_p", []))]
    check(result, case, [*numbers, *found.get("needed", [])])
    if case == "plain":
        ages = lrweb.further(result, "characteristics").to_dict()["columns"]["age"][1:]
        medians = found["characteristics"]["age"].loc["50%"]
        assert medians.tolist() == pytest.approx([each["median"] for each in ages])


@pytest.fixture(scope="module")
def run_in_r(folder):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    results = {case: fitted(folder, case) for case in LINKS}
    for case, result in results.items():
        (folder / case).write_text(r_script(result, str(folder / "t.zip")), encoding="utf-8")
    (folder / "driver.R").write_text(R_DRIVER)
    subprocess.run(["Rscript", "driver.R", *LINKS], cwd=folder, check=True)
    return results


@pytest.mark.parametrize("case", LINKS)
def test_the_r_script_gets_the_same_effects(case, folder, run_in_r):
    printed = (folder / f"{case}.out").read_text(encoding="utf-8")
    if "there is no package" in printed:
        pytest.skip(printed)
    assert "Error" not in printed, printed
    check(run_in_r[case], case, list(map(float, printed.split())))
