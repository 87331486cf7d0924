"""Simulations of how often held-out intervals cover, and of how often luck raises a notice."""

from dataclasses import replace

import numpy as np
import pytest

import lrweb
from lrweb.core.losses.log import sigmoid
from lrweb.core.metrics.delong import delong_test
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.rates import DiagnosticRates
from tests.analysis.models import codes, fitted
from tests.analysis.test_miscalibration import held_out

pytestmark = pytest.mark.slow


def sample(seed, design, rows=600):
    """Two equally good models, of which each is calibrated: each knows one of two causes."""
    random = np.random.RandomState(seed)
    units = np.arange(rows) // 10
    causes, luck = random.normal(size=(2, rows)), random.rand(rows)
    if design == "clusters":
        # About half of a cluster's rows are copies of its first.
        source = np.where(random.rand(rows) < 0.5, units * 10, np.arange(rows))
        causes, luck = causes[:, source], luck[source]
    halves = np.tanh(causes) / 4
    labels = luck < 0.5 + halves.sum(axis=0)
    pair = [Predictions.of(0.5 + each, labels) for each in halves]
    if design == "weights":
        kept = np.flatnonzero(labels | (random.rand(rows) < 0.4))
        weights = np.where(labels, 1, 2.5)[kept]
        return [
            Predictions(
                x.probabilities[kept],
                x.labels[kept],
                weights / weights.mean(),
                kept,
                kept * 0 + 1.0,
            )
            for x in pair
        ]
    return [replace(each, units=units if design == "clusters" else None) for each in pair]


def scores(rival, rows):
    (event,), rates = held_out(rows).calibration, DiagnosticRates.of(rows, 0.55)
    gain = delong_test([rival], [rows]).difference
    return [event.slope, event.intercept, event.ratio, gain, *vars(rates).values()]


@pytest.mark.parametrize("design", ["independent", "clusters", "weights"])
def test_intervals_cover_and_sound_probabilities_are_seldom_called_off(design):
    rates = DiagnosticRates.of(sample(0, "independent", 2_000_000)[1], 0.55)
    truth = np.array([1, 0, 1, 0, *(each.value for each in vars(rates).values())])
    samples = [sample(seed, design) for seed in range(1, 1001)]
    ends = np.array([[each.interval for each in scores(*pair)] for pair in samples])
    covered = ((ends[..., 0] <= truth) & (truth <= ends[..., 1])).mean(axis=0)
    raised = np.mean([held_out(rows).calibration_verdict.grade == "off" for _, rows in samples])
    print(design, covered, raised)
    assert ((covered >= 0.92) & (covered <= 0.98)).all()
    assert raised <= 0.03


def test_cross_validation_seldom_faults_a_true_model_or_ranks_two_equal_ones():
    raised, ranked = [], []
    for seed in range(300):
        random = np.random.RandomState(seed)
        a, b = random.normal(size=(2, 300))
        columns = {"a": a, "b": b, "y": 1 * (random.rand(300) < sigmoid(0.8 * (a + b)))}
        both = fitted(columns)
        raised.append("miscalibrated" in codes(lrweb.validate(both)))
        one, other = (
            lrweb.fit(both.study.source, lrweb.Settings(target="y", omit=[x])) for x in "ab"
        )
        ranked.append(lrweb.further(one, "compare", other).values["delong"]["p_value"] < 0.05)
    print(np.mean(raised), np.mean(ranked))
    assert np.mean(raised) <= 0.03
    assert np.mean(ranked) <= 0.08
