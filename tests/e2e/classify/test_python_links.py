"""What was fitted in Python opens in the page."""

import json

import pytest

import lrweb
from tests.notebook.test_results_out import categorical


def test_the_link_of_a_frame_opens_the_same_fit(visitor):
    result = lrweb.fit(categorical(), target="Survived", missing="fill")
    visitor.open(result.link().partition("#")[2])
    shown = json.loads(visitor.download("Download results").content)
    assert shown["references"]["Class"] == "second"
    assert shown["coefficients"] == pytest.approx(result.to_dict()["coefficients"], rel=1e-6)
