"""The scripts fit the rows that lrweb fitted, and get its scores on the held-out ones."""

import shutil
import subprocess
from urllib.parse import urlencode

import pytest

import lrweb
from lrweb.export.scripts.python import python_script
from lrweb.export.scripts.r import r_script
from tests.data.tables import written
from tests.export.analyses import CURVES, DOSE, OFFSET, WARD, fitted, link, rows

HEADER, *ROWS = rows()
# A blank dose tells of the outcome, and one ward is only among the held-out rows.
for at, row in enumerate(ROWS):
    row[1] = "NA" if row[0] == "yes" and at % 4 == 0 else row[1]
    row[2] = "annexe" if float(row[HEADER.index("share")]) > 800 else row[2]
CONTENT = written([HEADER, *ROWS]).encode()
RULE = urlencode({"holdout": "share > 500"})
SUBGROUPS = urlencode(
    {"column.big": 'if_else(share > 300, "big", "small")', "exposure": DOSE, "subgroup": "big"}
)
CASES = {
    "blanks and a new level": link(extra=RULE),
    "filtered, with curves": link(extra=f"{RULE}&filter=share>150&missing=fill&{CURVES}"),
    "marked, with counts": link(extra=f"{RULE}&missing=indicator&weights=cases"),
    "trials and an offset": link("successes", (DOSE, WARD), f"{RULE}&trials=trials&{OFFSET}"),
    "before subgroups, which prepare the table again": link(extra=f"{RULE}&{SUBGROUPS}"),
    "shrunk": link(extra=f"{RULE}&shrink=true&resamples=20&cut.share=300"),
}


def analysed(case, folder):
    (path := folder / "table.csv").write_bytes(CONTENT)
    result = fitted(CASES[case], CONTENT)
    scores = lrweb.validate(result).metrics(0.5)
    return result, str(path), pytest.approx([scores.auc, scores.brier], abs=1e-7)


def test_the_cases_need_a_shift_for_blanks():
    assert DOSE in fitted(CASES["blanks and a new level"], CONTENT).pipeline.blank_shifts


@pytest.mark.parametrize("case", CASES)
def test_the_python_script_gets_the_same_scores(case, tmp_path):
    result, path, expected = analysed(case, tmp_path)
    exec(python_script(result, path), found := {})
    assert [found["test_auc"], found["test_brier"]] == expected


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("case", CASES)
def test_the_r_script_gets_the_same_scores(case, tmp_path):
    result, path, expected = analysed(case, tmp_path)
    (script := tmp_path / "fit.R").write_text(r_script(result, path), encoding="utf-8")
    program = (
        f'Sys.setlocale("LC_CTYPE", "C.UTF-8"); source("{script}", encoding = "UTF-8"); '
        'cat(sprintf("%.12f", c(test_auc, test_brier)))'
    )
    done = subprocess.run(["Rscript", "-e", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert list(map(float, done.stdout.splitlines()[-1].split())) == expected
