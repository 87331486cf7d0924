"""A saved model on a file with known outcomes, and its recalibration there."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import lrweb
from lrweb.analysis.saved.loading import load_model
from lrweb.analysis.saved.writing import checksum, model_json, model_link
from lrweb.cli import main


def patients(seed, shift=0.0, stretch=1.0, n=600):
    random = np.random.RandomState(seed)
    age, ward = random.normal(60, 10, n).round(1), random.choice(["east", "west"], n)
    ill = random.logistic(size=n) < shift + stretch * (0.1 * (age - 62) + (ward == "west"))
    extra = {"n": random.randint(1, 4, n), "site": random.randint(30, size=n)}
    return pd.DataFrame({"age": age, "ward": ward, "ill": np.where(ill, "yes", "no"), **extra})


def csv(frame):
    return frame.to_csv(index=False).encode()


OLD, NEW = patients(0), patients(1, shift=1.0, stretch=0.5)


def fitted(link="", frame=OLD):
    settings = lrweb.Settings.from_link(f"target=ill&feature=age&feature=ward&{link}")
    return lrweb.fit(lrweb.read_table(csv(frame)), settings)


def saved(link="", frame=OLD):
    return lrweb.load_model("#" + model_link(lrweb.api.SavedModel.of(fitted(link, frame))))


def log_odds(model, frame):
    probabilities = lrweb.predict(model, csv(frame)).probabilities
    return np.log(probabilities[:, 1] / probabilities[:, 0])


def codes(validation):
    return [notice.code for notice in validation.notices]


@pytest.mark.parametrize(
    "link",
    ["", "weights=n", "survey_weights=n&cluster=site", "filter=age>50&cut.age=60", "offset=n"],
)
def test_a_saved_model_scores_as_its_fit_does_on_a_test_file(link):
    own = lrweb.validate(fitted(link), csv(NEW)).to_dict(0.5)
    scores = lrweb.validate(saved(link), csv(NEW)).to_dict(0.5)
    differing = {key for key in own if own[key] != scores[key]}
    assert differing - {"drift"} == {"rows_seen_in_training"}
    assert scores["rows_seen_in_training"] is None


@pytest.mark.parametrize("slope", [False, True])
def test_recalibration_is_the_regression_of_the_outcome_on_the_log_odds(slope):
    gappy = OLD.assign(age=OLD.age.mask((OLD.ill == "yes") & (OLD.site < 8)))
    model, new = saved("missing=fill", gappy), NEW.assign(age=NEW.age.mask(NEW.site < 3))
    assert model.pipeline.blank_shifts
    before = log_odds(model, new)
    terms, offset = (sm.add_constant(before), None) if slope else (np.ones(len(new)), before)
    reference = sm.GLM(new.ill == "yes", terms, sm.families.Binomial(), offset=offset).fit(
        tol=1e-13
    )
    mended = load_model(model_json(lrweb.recalibrate(model, csv(new), slope=slope)).encode())
    assert lrweb.predict(mended, csv(new)).probabilities[:, 1] == pytest.approx(reference.mu)
    record = mended.recalibration
    assert [record.intercept, record.slope][: 1 + slope] == pytest.approx(list(reference.params))
    assert (record.cases, mended.covariance) == (600, None)


def test_a_second_recalibration_is_recorded_against_the_original_model():
    first = lrweb.recalibrate(fitted(), csv(NEW), slope=True)
    second = lrweb.recalibrate(first, csv(patients(2, -1.0, 1.5)), slope=True)
    record = second.recalibration
    expected = record.intercept + record.slope * log_odds(saved(), NEW)
    assert log_odds(second, NEW) == pytest.approx(expected)


@pytest.mark.parametrize(("link", "slope"), [("", False), ("", True), ("survey_weights=n", True)])
def test_the_rows_that_recalibrated_a_model_are_not_taken_for_held_out_ones(link, slope):
    model = lrweb.recalibrate(saved(link), csv(NEW), slope=slope)
    same = lrweb.validate(model, csv(NEW.sample(frac=1, random_state=0)))
    assert "not held out" in same.method
    assert codes(same)[0] == "test_rows_recalibrated"
    assert same.to_dict(0.5)["recalibrated_on_these_rows"]
    assert same.to_dict(0.5)["calibration"] is None
    assert "It has been recalibrated" in str(lrweb.further(model, "equation"))
    for rows in (NEW[1:], patients(3, shift=1.0, stretch=0.5)):
        assert codes(lrweb.validate(model, csv(rows)))[0] == "model_recalibrated"


def test_a_saved_model_knows_the_table_that_it_was_fitted_to():
    gappy = OLD.assign(age=OLD.age.mask(OLD.site < 3))
    assert "test_rows_seen" in codes(lrweb.validate(saved(), csv(OLD)))
    assert lrweb.validate(saved("", gappy), csv(gappy)).test.rows_seen_in_training == 600
    assert "test_rows_seen" not in codes(lrweb.validate(saved(), csv(patients(4))))


@pytest.mark.parametrize(
    ("link", "rows", "words"),
    [
        ("offset=n", NEW, "would also stretch the offset"),
        ("", NEW[NEW.ill == "yes"], "both classes"),
        ("", patients(1, stretch=-1.0), "would not mend"),
        ("", NEW.assign(ill=np.where(NEW.age > 60, "yes", "no"), ward="east"), "do not overlap"),
    ],
)
def test_a_recalibration_that_has_no_answer_is_refused(link, rows, words):
    with pytest.raises(lrweb.Refusal, match=words):
        lrweb.recalibrate(saved(link), csv(rows), slope=True)


def test_several_classes_are_scored_but_not_recalibrated():
    old, new = (x.assign(ill=x.ill.mask(x.site < 8, "perhaps")) for x in (OLD, NEW))
    assert len(lrweb.validate(saved("", old), csv(new)).to_dict(0.5)["calibration_by_class"]) == 3
    with pytest.raises(lrweb.Refusal, match="two classes"):
        lrweb.recalibrate(saved("", old), csv(new))


def test_a_model_file_with_an_impossible_recalibration_is_refused():
    document = json.loads(model_json(lrweb.recalibrate(saved(), csv(NEW))))
    document["recalibration"]["slope"] = -1
    with pytest.raises(lrweb.Refusal, match=r"recalibration\.slope"):
        load_model(json.dumps(document | {"checksum": checksum(document)}).encode())


def test_the_command_validates_recalibrates_and_says_which_rows_those_were(tmp_path, capsys):
    model, rows, mended = (str(tmp_path / name) for name in ("a.json", "new.csv", "b.json"))
    lrweb.save_model(fitted(), model)
    NEW.to_csv(rows, index=False)
    assert main(["validate", model, rows, "--json", "--settings", "threshold=0.3"]) == 0
    scores = json.loads(capsys.readouterr().out)
    expected = lrweb.validate(fitted(), rows).to_dict(0.3)
    assert all(scores[x] == expected[x] for x in ("auc", "calibration_slope", "decisions"))
    assert main(["validate", model, rows, "--export", f"{tmp_path}/out/"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "Its probabilities are too low" in printed
    assert "--recalibrate slope --save" in printed
    assert {"report.html", "calibration.svg"} <= {x.name for x in (tmp_path / "out").iterdir()}
    assert main(["validate", model, rows, "--recalibrate", "slope"]) == 2
    assert main(["validate", model, rows, "--recalibrate", "slope", "--save", mended]) == 0
    assert "Its probabilities are too low" in " ".join(capsys.readouterr().out.split())
    assert main(["validate", mended, rows]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "On the rows that recalibrated it" in printed
    assert "close to what happened" not in printed
    assert "On the test file" not in printed


TYPED = "outcome: ill = yes\nintercept -6.2\nage 0.1\nward=west 1\nward=east reference"


def test_a_typed_in_model_is_scored_on_the_rows_that_it_can_answer_and_recalibrated():
    model, gappy = lrweb.typed_model(TYPED), NEW.assign(age=NEW.age.mask(NEW.site < 3))
    validation, whole = lrweb.validate(model, csv(gappy)), gappy.dropna()
    expected = 1 / (1 + np.exp(6.2 - 0.1 * whole.age - (whole.ward == "west")))
    scores = validation.to_dict(0.5)
    assert (scores["rows_scored"], scores["drift"]) == (len(whole), None)
    assert scores["expected"] == pytest.approx(expected.mean())
    assert f"leave out {600 - len(whole)} rows with a blank" in validation.notices[-1].message
    mended = load_model(model_json(lrweb.recalibrate(model, csv(gappy), slope=True)).encode())
    assert lrweb.validate(mended, csv(gappy)).test.recalibrated_on_these_rows


def test_a_typed_in_event_that_the_file_spells_otherwise_is_not_taken_for_none():
    model = lrweb.typed_model(TYPED)
    with pytest.raises(lrweb.Refusal, match='has only "alive" and "dead"'):
        lrweb.validate(model, csv(NEW.replace({"yes": "dead", "no": "alive"})))
    unsure = NEW.assign(ill=NEW.ill.mask(NEW.site < 3, "perhaps"))
    assert "test_other_labels" in codes(lrweb.validate(model, csv(unsure)))
