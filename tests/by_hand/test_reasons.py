import csv
import io
from dataclasses import replace

import numpy as np
import pytest

import lrweb
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.single_case import explain_case
from lrweb.core.work import finish
from lrweb.data.features.encoding import Encoded
from lrweb.export.predictions import predictions_csv
from lrweb.export.reasons import odds_factor, reason_columns
from lrweb.wording import short
from tests.analysis import models
from tests.by_hand.cases import LINKS, fitted, predicted


def rows_of(prediction):
    text = finish(predictions_csv(prediction)).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("name", LINKS)
def test_a_rows_reasons_are_the_typed_cases_three_largest(name):
    prediction, model = predicted(name), SavedModel.of(fitted(name))
    rows = rows_of(prediction)
    for at in (0, 29, len(rows) - 1):
        largest = list(explain_case(model, rows[at]).contributions.items())[:3]
        expected = {effect: shift for effect, shift in largest if abs(shift) > 1e-9}
        assert list(prediction.reasons.of(at)) == list(expected)
        assert prediction.reasons.of(at) == pytest.approx(expected)


def test_reasons_are_the_coefficients_times_the_distance_from_the_typical_case():
    columns = models.patients()
    result = models.fitted(columns, models.MAIN)
    b = result.to_dict()["coefficients"]
    moved = [b[x] * (columns[x] - np.median(columns[x])) for x in ("age", "dose", "smoker")]
    by_site = {site: b.get(f"site={site}", 0) for site in ("east", "north", "west")}
    moved.append([by_site[site] - by_site["north"] for site in columns["site"]])
    expected = [sorted(row, key=abs, reverse=True)[:3] for row in np.transpose(moved)]
    reasons = lrweb.predict(result, result.study.source, reasons=True).reasons
    assert reasons.shifts == pytest.approx(np.array(expected))


def test_the_download_words_them_and_no_name_becomes_a_formula():
    model = lrweb.typed_model(
        "intercept -1\n`=age` 0.1\nsex = f ref\nsex = m -0.5\nblank `=age`: 50\nblank sex: f"
    )
    rows = rows_of(lrweb.predict(model, b"=age,sex\n60,m\n50,f\n", reasons=True))
    assert [rows[0][f"reason_{at}"] for at in (1, 2, 3)] == [
        "'=age = 60 (odds × 2.72)",
        "sex = m (odds ÷ 1.65)",
        "",
    ]
    assert rows[1]["reason_1"] == ""
    assert "reason_1" not in rows_of(lrweb.predict(model, b"=age,sex\n60,m\n"))[0]


def test_a_blank_that_tells_something_is_named_as_the_reason():
    assert any("Income is blank (odds" in row["reason_1"] for row in rows_of(predicted("blanks")))


def test_rows_worded_together_read_as_each_would_alone():
    random = np.random.RandomState(0)
    ties = random.randint(1000, 10000, 1500) / 1000 + 0.0005
    sizes = random.normal(size=1500) * 10.0 ** random.randint(-12, 13, 1500)
    x = np.concatenate([ties.round(4), sizes, [0, 9.9995, 99999.5, 1e-4, 999999999.6]])
    result = models.fitted(models.patients(), models.MAIN)
    reasons = lrweb.predict(result, result.study.source, reasons=True).reasons
    shifts = random.normal(size=(len(x), 1)) * 10.0 ** random.randint(-3, 4, (len(x), 1))
    which = np.full(shifts.shape, reasons.effects.index(("dose",)))
    reasons = replace(reasons, encoded=Encoded({"dose": x}), which=which, shifts=shifts)
    pairs = zip(x.tolist(), shifts[:, 0].tolist(), strict=True)
    alone = [f"dose = {short(value, 4)} (odds {odds_factor(shift)})" for value, shift in pairs]
    assert reason_columns(reasons, slice(None)) == [alone]
