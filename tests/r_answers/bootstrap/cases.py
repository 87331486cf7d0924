"""What rms::validate found, and how near a run of lrweb's must come."""

import json
import math
from pathlib import Path

import pytest

CASES = json.loads(Path(__file__).with_name("answers.json").read_text(encoding="utf-8"))
del CASES["made_with"]


def bootstrapped(example, link):
    """It makes its own imports, so that it also runs in the browser."""
    import lrweb
    from lrweb.data.examples.catalogue import EXAMPLES

    settings = lrweb.Settings.from_link(f"{link}&validation=bootstrap&resamples=600")
    return lrweb.validate(lrweb.fit(EXAMPLES[example].read(), settings)).bootstrap.to_dict()


def check(case, found):
    """Within three standard errors of the two simulations."""
    runs = found["resamples"] / case["resamples"]
    for score, expected in case["corrected"].items():
        error = case["spread"][score] * math.sqrt(1 / runs + 1 / case["runs"])
        assert found[score] == pytest.approx(expected, abs=3 * error), score
        assert found["apparent"][score] == pytest.approx(case["apparent"][score], abs=1e-6), score
