"""Conditional logistic regression against survival::clogit."""

import json
from pathlib import Path

import numpy as np
import pytest

from lrweb.data.examples.catalogue import EXAMPLES

FOLDER = Path(__file__).parent
CASES = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))
del CASES["made_with"]


def content_of(table):
    return EXAMPLES[table].content() if table in EXAMPLES else (FOLDER / "infert.csv").read_bytes()


def matched_answers(path, link):
    """Under the names that R's have. It also runs in the browser."""
    import math

    import lrweb
    from lrweb.analysis.effects.crude_adjusted import crude_and_adjusted
    from lrweb.analysis.effects.importance import alone
    from lrweb.analysis.effects.model_tests import effect_tests, fit_statistics
    from lrweb.analysis.inference.contrasts import step_of
    from lrweb.core.work import finish

    result = lrweb.fit(
        lrweb.read_table(path), lrweb.Settings.from_link(f"{link}&intervals=profile")
    )
    found, features = result.to_dict(), result.study.features
    steps = {x.name: step_of(result, x)[0] for x in features.inputs if hasattr(x, "shape")}
    rows = [row for row in finish(crude_and_adjusted(result))[0].rows if row.crude.value]
    return {
        **{name: found[name] for name in ("log_likelihood", "aic", "bic")},
        "coefficients": list(found["coefficients"].values()),
        "errors": list(found["standard_errors"].values()),
        "profile": list(found["intervals"].values()),
        "null_log_likelihood": -fit_statistics(result).null_deviance / 2,
        "concordance": found["training"]["concordance"],
        "tests": [each.statistic for each in finish(effect_tests(result)).effects.values()],
        "crude": [math.log(row.crude.value) / steps.get(row.column, 1) for row in rows],
        "score_tests": [
            alone(result)[name].size + len(features.effects[name,]) for name in features.by_name
        ],
    }


def assert_as_clogit(found, case):
    # A bound is searched for, and a score is rounded to six decimals so that ties are ties.
    slacks = {"profile": 1e-4 * np.array(case["errors"])[:, None], "score_tests": 5e-7}
    for name in case.keys() - {"table", "link"}:
        slack = slacks.get(name, 0)
        gaps = np.abs(np.array(found[name]) - case[name])
        assert (gaps <= slack + 1e-6 * np.abs(case[name])).all(), (name, gaps)


@pytest.mark.parametrize("name", CASES)
def test_the_answers_are_those_of_clogit(name):
    case = CASES[name]
    assert_as_clogit(matched_answers(content_of(case["table"]), case["link"]), case)
