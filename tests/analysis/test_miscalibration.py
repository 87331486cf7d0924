"""Probabilities that are off are raised, and luck is not."""

import json

import numpy as np
import pytest

import lrweb
from lrweb.analysis.validation.validate import Validation
from lrweb.core.families.catalogue import family_for
from lrweb.core.losses.log import sigmoid
from lrweb.core.metrics.delong import delong_test
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.rates import DiagnosticRates
from lrweb.data.io.reading import table_from_columns
from lrweb.plots.clinical.calibration import CalibrationCurvePlot
from lrweb.plots.clinical.decision_curve import DecisionCurvePlot
from lrweb.report.metrics import source_notes
from lrweb.report.validation import headline
from tests.analysis.models import GRADES, MAIN, codes, fitted, notice, patients


def held_out(*folds):
    return Validation(("no", "yes"), family_for(2), folds)


def drawn(seed, rows, truth=lambda x: x, centre=0.0):
    random = np.random.RandomState(seed)
    given = random.normal(centre, 1.2, rows)
    return Predictions.of(sigmoid(given), random.rand(rows) < sigmoid(truth(given)))


def clinic(seed, rows, shift=0.0):
    random = np.random.RandomState(seed)
    dose = random.normal(size=rows).round(6)
    return {"dose": dose, "y": (shift + dose + random.logistic(size=rows) > 0).astype(int)}


def test_a_test_file_with_far_more_events_than_predicted_is_raised():
    result = fitted(clinic(0, 2000))
    validation = lrweb.validate(result, table_from_columns(clinic(1, 300, shift=1.0)))
    scores = validation.to_dict(0.5)
    assert (scores["observed"], scores["expected"]) == pytest.approx((0.7, 0.5), abs=0.04)
    assert (
        "50.5% of the rows, and it happened in 70%" in notice(validation, "miscalibrated").message
    )
    said = headline(validation, 0.5)
    assert said.index("AUC") < said.index("Its probabilities are too low")
    assert "miscalibrated" not in codes(lrweb.validate(result, table_from_columns(clinic(1, 300))))


@pytest.mark.parametrize(
    ("truth", "centre", "faults"),
    [
        (lambda x: x - 0.6, 0, ["high"]),
        (lambda x: x + 0.7, -5, ["low"]),
        (lambda x: 0.5 * x, 0, ["extreme"]),
        (lambda x: 1.8 * x, 0, ["timid"]),
        (lambda x: 1.3 * x + 0.4 * (x**2 - 1.1), 0, ["bent"]),
        (lambda x: 0.93 * x + 0.08, 0, []),
    ],
)
def test_each_fault_is_named_and_a_certain_but_small_one_is_not(truth, centre, faults):
    verdict = held_out(drawn(0, 20_000, truth, centre)).calibration_verdict
    assert [each.fault for each in verdict.faults] == faults
    assert verdict.grade == ("off" if faults else "close")


def test_a_slope_that_would_call_for_shrinking_is_not_called_close():
    validation = held_out(drawn(0, 20_000, lambda x: 0.85 * x))
    assert validation.calibration_verdict.grade == "slight"
    assert "a little too extreme" in headline(validation, 0.5)


def test_a_slope_whose_interval_leaves_out_1_is_never_said_to_tell_nothing():
    said = []
    for seed in range(40):
        validation = held_out(drawn(seed, 150, lambda x: 0.6 * x))
        if validation.calibration[0].slope.interval[1] < 1:
            said.append(headline(validation, 0.5))
    assert not any("cannot tell" in each for each in said)
    assert any("may be too extreme" in each for each in said)


@pytest.mark.parametrize(("rows", "centre"), [(25, 0), (80, 0), (150, -4)])
def test_luck_in_a_small_sample_is_seldom_raised_and_never_reassures(rows, centre):
    grades = [held_out(drawn(x, rows, centre=centre)).calibration_verdict.grade for x in range(150)]
    assert grades.count("off") <= 5
    assert grades.count("close") <= 5


def test_a_test_file_without_one_event_is_raised_only_if_many_were_expected():
    def grade(chance):
        rows = Predictions.of(np.full(40, chance), np.zeros(40))
        return held_out(rows).calibration_verdict.grade

    assert (grade(0.3), grade(0.02)) == ("off", "unsure")


def test_folds_that_each_give_one_probability_have_no_slope():
    folds = [
        Predictions.of(np.full(9, 0.4 + at / 99), np.arange(9) % (at + 2) == 0) for at in range(3)
    ]
    scores = held_out(*folds).to_dict(0.5)
    assert (scores["calibration_slope"], scores["calibration_intercept"] < 0.1) == (None, True)


def everything(rows, rival):
    (event,) = held_out(rows).calibration
    scores = event.to_dict() | DiagnosticRates.of(rows, 0.4).to_dict()
    scores |= delong_test([rival], [rows]).difference.to_dict("gain")
    return {name: np.array(value) for name, value in scores.items()}


def pair(take=slice(None), sample_weight=None, units=None):
    rows = drawn(3, 400)
    blurred = sigmoid(rows.probabilities[:, 1] + np.random.RandomState(4).normal(0, 0.3, 400))
    both = (
        Predictions.of(x[take], rows.labels[take], sample_weight)
        for x in (rows.probabilities, blurred)
    )
    return [Predictions(x.probabilities, x.labels, x.sample_weight, units) for x in both]


def test_a_count_is_so_many_rows():
    counts = np.arange(400) % 4
    counted = everything(*pair(sample_weight=counts + 1.0))
    for name, value in everything(*pair(np.repeat(np.arange(400), counts + 1))).items():
        assert counted[name] == pytest.approx(value), name


def test_copies_within_a_cluster_narrow_no_interval():
    copies = np.repeat(np.arange(400), 6)
    clustered = everything(*pair(copies, units=copies))
    for name, value in everything(*pair()).items():
        if name.endswith("_interval"):
            assert np.ptp(clustered[name]) == pytest.approx(np.ptp(value), rel=0.06), name


def test_one_cluster_gives_no_interval_and_no_test():
    rows, rival = pair(units=np.zeros(400, np.intp))
    intervals = [x.item() for name, x in everything(rows, rival).items() if "_interval" in name]
    assert intervals == [None] * 10
    assert delong_test([rival], [rows]).p_value is None
    json.dumps(held_out(rows).to_dict(0.5), allow_nan=False)


def test_several_classes_are_judged_each_against_the_rest_and_ordered_ones_at_each_cut():
    columns = patients(600)
    shares = {label: np.mean(columns["grade"] == label) for label in "abc"}
    ordinal = f"{GRADES}&multiclass=ordinal&order=a&order=b&order=c"
    for link, observed in ((GRADES, shares), (ordinal, {"b": 1 - shares["a"], "c": shares["c"]})):
        validation = lrweb.validate(fitted(columns, link))
        events = validation.to_dict(0.5)["calibration_by_class"]
        assert {x: events[x]["observed"] for x in events} == pytest.approx(observed)
        assert {x: events[x]["expected"] for x in events} == pytest.approx(observed, abs=0.01)
    low = table_from_columns({name: x[columns["grade"] != "c"] for name, x in columns.items()})
    shifted = lrweb.validate(fitted(columns, ordinal), low)
    assert '"b" or higher are too high' in notice(shifted, "miscalibrated").message


def test_accuracy_does_not_open_for_a_rare_class():
    said = headline(lrweb.validate(fitted(clinic(0, 3000, shift=-4))), 0.5)
    assert ("AUC" in said, "calibration slope" in said, "right" in said) == (True, True, False)


def test_balancing_is_seen_to_spoil_the_probabilities_and_raised_once():
    validation = lrweb.validate(fitted(patients(), f"{MAIN}&class_weight.1=5"))
    assert "too high" in headline(validation, 0.5)
    assert "miscalibrated" not in codes(validation)


def test_the_folds_of_a_survey_keep_its_units_and_strata():
    design = {"stratum": np.arange(300) // 30, "unit": np.arange(300) % 3}
    result = fitted(patients() | design, f"{MAIN}&survey_strata=stratum&cluster=unit")
    assert lrweb.validate(result).pooled.df == 30 - 10


def test_scores_that_are_weighted_say_so_beside_their_source():
    columns = patients() | {"w": 1 + np.arange(300) % 7 / 2}
    for link, weighted in ((f"{MAIN}&survey_weights=w", True), (MAIN, False)):
        notes = source_notes(lrweb.validate(fitted(columns, link)))
        assert ("sampling weights" in " ".join(notes)) == weighted


def test_the_curves_of_a_rare_event_fill_their_frames():
    validation, calibration, decision = (
        held_out(drawn(0, 5000, centre=-5)),
        CalibrationCurvePlot(),
        DecisionCurvePlot(),
    )
    calibration.update(validation)
    decision.update(validation, 0.5)
    assert max(calibration.figure.x_range.end, decision.figure.x_range.end) < 0.25
    x, y = (decision.model.source.data[name][9] for name in "xy")
    flagged = validation.pooled.labels[validation.pooled.probabilities[:, 1] >= x]
    assert y == pytest.approx((flagged.sum() - (1 - flagged).sum() * x / (1 - x)) / 5000)
