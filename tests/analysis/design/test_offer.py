"""A design that the columns' names speak of is offered before all else."""

import itertools

import numpy as np
import pytest

from tests.analysis.models import codes, fitted, patients

RANDOM = np.random.RandomState(0)
CELLS = zip(*itertools.product("abc", "pqrs", ["no", "yes"]), strict=True)
TALLY = dict(zip(["site", "arm", "y"], CELLS, strict=True)) | {"Freq": RANDOM.randint(3, 80, 24)}
WEIGHTS, UNITS = RANDOM.gamma(4, 20, 300), RANDOM.randint(3, size=300)
OFFERS = {"maybe_counts", "maybe_survey"}


@pytest.mark.parametrize(
    ("columns", "link"),
    [
        (TALLY, "weights=Freq"),
        ({"f" if name == "Freq" else name: each for name, each in TALLY.items()}, "weights=f"),
        (patients() | {"sampling_weight": WEIGHTS}, "survey_weights=sampling_weight"),
        (
            patients() | {"weight": WEIGHTS, "stratum": np.arange(300) % 20, "PSU": UNITS},
            "survey_weights=weight&survey_strata=stratum&cluster=PSU",
        ),
        (
            patients()
            | {"weight": WEIGHTS + 1, "WTMEC2YR": WEIGHTS, "SDMVPSU": np.arange(300) % 30},
            "survey_weights=WTMEC2YR&cluster=SDMVPSU",
        ),
    ],
)
def test_the_offer_leads_and_goes_once_it_is_taken(columns, link):
    offer = fitted(columns).notices[0]
    assert (offer.code in OFFERS, offer.remedies[0].link) == (True, link)
    assert not OFFERS & codes(fitted(columns, f"target=y&{link}"))


@pytest.mark.parametrize("name", ["weight", "count", "frequency"])
def test_a_measurement_of_such_a_name_is_no_design(name):
    assert not OFFERS & codes(fitted(patients() | {name: WEIGHTS.round()}))
