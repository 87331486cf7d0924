"""The scripts impute with draws of their own, and must agree with lrweb within simulation error."""

import shutil
import subprocess

import numpy as np
import pytest
from scipy import stats

from lrweb.data.io.reading import read_table
from lrweb.export.scripts.python import python_script
from lrweb.export.scripts.r import r_script
from lrweb.settings.classify import Settings
from tests.analysis.imputation.tables import gappy
from tests.analysis.models import GRADES, MAIN, fit

COUNT = 6
CASES = {
    "plain, with held-out rows": f"{MAIN}&holdout=unit > 16",
    "curves": f"{MAIN}&shape.age=spline2&interaction=age:smoker&errors=robust",
    "survey": f"{MAIN}&survey_weights=w&cluster=unit&survey_strata=region&offset=shift",
    "softmax": GRADES,
    "against the rest": f"{GRADES}&multiclass=ovr",
    "ordinal": f"{GRADES}&multiclass=ordinal&order=a&order=b&order=c",
}


def analysed(case, folder):
    gappy(500).to_csv(path := folder / "table.csv", index=False)
    link = f"{CASES[case]}&missing=impute&imputations={COUNT}"
    return fit(read_table(path), Settings.from_link(link)), str(path)


def assert_agree(result, estimates, errors):
    """With lrweb's mean of many imputations, to four times the simulation error of the script's."""
    settings = result.study.settings.replace(imputations=5 * COUNT)
    own = fit(result.study.source, settings).estimates
    width = len(own.terms)
    cuts = [row * width for row in range(len(own.ancillary.get("cutpoint", [])))]
    slopes = [row * width + at for row in range(len(own.classes)) for at in own.shown_terms]
    pooled = own.pooled.take(np.array(cuts + slopes))
    values = pooled.mean * ([-1] * len(cuts) + [1] * len(slopes))
    added, within = pooled.added.diagonal(), pooled.within.diagonal()
    assert (np.abs(estimates - values) < 4 * np.sqrt(1.2 * added / COUNT)).all()
    # Two variances between imputations stand in an F ratio.
    most = stats.f.isf(1e-4, COUNT - 1, 5 * COUNT - 1) * added
    assert (errors**2 > 0.9 * within).all() and (errors**2 < 1.1 * within + most).all()
    assert np.mean(errors**2 / within) > 1.03


@pytest.mark.parametrize("case", CASES)
def test_the_python_script_imputes_and_pools(case, tmp_path):
    result, path = analysed(case, tmp_path)
    exec(python_script(result, path), found := {})
    assert_agree(result, found["pooled"]["estimate"], found["pooled"]["error"])
    assert found["pooled"]["missing information"].max() > 0.05


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("case", CASES)
def test_the_r_script_imputes_with_mice(case, tmp_path):
    result, path = analysed(case, tmp_path)
    (script := tmp_path / "fit.R").write_text(r_script(result, path), encoding="utf-8")
    program = f'source("{script}"); cat(pooled$estimate, pooled$std.error)'
    done = subprocess.run(["Rscript", "-e", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert_agree(result, *np.array(done.stdout.splitlines()[-1].split(), float).reshape(2, -1))
