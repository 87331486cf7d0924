"""An offset that is a multiple of a feature must move that coefficient, and nothing else."""

import json

import numpy as np
import pytest

import lrweb
from lrweb.analysis.effects.comparison import compare
from lrweb.analysis.effects.margins import marginal_effects, probability_curve
from lrweb.analysis.saved.form import case_fields
from lrweb.analysis.saved.loading import load_model
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import checksum, model_json
from lrweb.analysis.single_case import explain_case
from lrweb.core.losses.log import LogLoss, logit, sigmoid
from lrweb.core.losses.offset import intercepts_beside
from lrweb.core.work import finish
from lrweb.data.io.reading import table_from_columns
from lrweb.report.methods import methods_paragraph
from tests.analysis.models import GRADES, MAIN, blanked, codes, fitted, notice, patients, planned

PEOPLE = patients()
PEOPLE["prior"] = 0.1 * PEOPLE["age"] + 30
PEOPLE["rare"] = np.where((PEOPLE["y"] == 1) & (np.arange(300) % 20 == 0), "seen", "none")
PEOPLE["risk"] = np.random.RandomState(1).normal(size=300).round(2) + PEOPLE["y"]
ORDERED = f"{GRADES}&multiclass=ordinal&order=a&order=b&order=c"
ALIKE = {
    "plain": MAIN,
    "profiles": f"{MAIN}&intervals=profile",
    "separated": f"{MAIN}&feature=rare",
    "limits": f"{MAIN}&feature=rare&method=mle&intervals=profile",
    "clusters": f"{MAIN}&cluster=dose",
    "oversampled": f"{MAIN}&balance=over",
    "ordinal": ORDERED,
}


@pytest.mark.parametrize("name", ALIKE)
def test_a_multiple_of_a_feature_only_moves_its_coefficient(name):
    plain, moved = (fitted(PEOPLE, ALIKE[name] + more) for more in ("", "&offset=prior"))
    shift = np.zeros(len(plain.estimates.terms))
    shift[:2] = 30, 0.1
    for part in ("coefficients", "low", "high"):
        found, expected = (getattr(x.estimates, part) for x in (moved, plain))
        assert found + shift == pytest.approx(expected, abs=1e-3, nan_ok=True)
    assert moved.estimates.errors == pytest.approx(plain.estimates.errors, nan_ok=True)
    assert moved.probabilities == pytest.approx(plain.probabilities, abs=1e-7)
    assert codes(moved) == codes(plain)
    found, expected = (lrweb.validate(x).pooled.probabilities for x in (moved, plain))
    assert found == pytest.approx(expected, abs=1e-6)


def test_margins_and_curves_have_the_offset():
    plain, moved = (fitted(PEOPLE, MAIN + more) for more in ("", "&offset=prior"))
    found, expected = (finish(marginal_effects(x))[1:] for x in (moved, plain))
    for one, other in zip(found, expected, strict=True):
        assert one.effect.value == pytest.approx(other.effect.value)
        assert one.effect.low == pytest.approx(other.effect.low)
    found, expected = (probability_curve(x, "dose") for x in (moved, plain))
    assert found.low == pytest.approx(expected.low)


def test_tuning_finds_nothing_to_add_to_an_offset_that_is_the_truth():
    people = patients(1500)
    people["truth"] = 0.05 * people["age"] - 0.1 * people["dose"] + 0.9 * people["smoker"]
    link = "target=y&feature=age&feature=dose&feature=smoker&lambda=cv1se&l1_ratio=1"
    assert fitted(people, link).pipeline.coefficients[0, 1:].any()
    assert np.abs(fitted(people, f"{link}&offset=truth").pipeline.coefficients[0, 1:]).max() < 1e-9


@pytest.mark.parametrize("how", ["chi2", "subset"])
def test_selection_passes_over_what_the_offset_already_explains(how):
    people = patients(3000)
    people["known"] = 0.05 * people["age"]
    link = f"target=y&feature=age&feature=site&select={how}&select_count=1"
    assert fitted(people, link).pipeline.active_inputs == {"age"}
    assert fitted(people, f"{link}&offset=known").pipeline.active_inputs == {"site"}


def test_a_ridge_on_more_terms_than_rows_keeps_the_offset():
    random = np.random.RandomState(0)
    wide = {f"x{at}": random.normal(size=30) for at in range(40)}
    wide |= {"y": np.arange(30) % 2, "o": random.normal(size=30)}
    result = fitted(wide, "target=y&offset=o&lambda=0.5")
    assert lrweb.path(result, [0.5])[0] == pytest.approx(result.pipeline.coefficients, abs=1e-5)


@pytest.mark.parametrize("spread", [1, 30, 300])
def test_the_intercept_is_found_however_certain_the_offset_is(spread):
    offset, shares = np.linspace(-spread, spread, 101) + 100, np.full(101, 1 / 101)
    target = 1.0 * (np.arange(101) % 10 == 0)
    (found,) = intercepts_beside(offset, LogLoss(), target, shares)
    assert sigmoid(found + offset).mean() == pytest.approx(target.mean(), rel=1e-8)


@pytest.mark.parametrize("missing", ["drop", "fill", "indicator", "impute"])
def test_it_is_no_feature_and_a_row_without_it_is_not_fitted(missing):
    people = PEOPLE | {"risk": blanked(PEOPLE["risk"], slice(0, 7))}
    result = fitted(people, f"{MAIN}&feature=risk&offset=risk&missing={missing}")
    assert "risk" not in result.to_dict()["features"]
    assert (result.study.rows_used, result.to_dict()["offset"]) == (293, "risk")
    assert {"rows_dropped", "setting_unused"} <= codes(result)
    assert '"risk" was an offset' in methods_paragraph(result, None, 0.5)


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        (f"{MAIN}&offset=site", "does not hold numbers"),
        (f"{MAIN}&offset=y", "both the outcome and the offset"),
        (f"{GRADES}&offset=risk", "one for each class"),
        (f"{GRADES}&offset=risk&multiclass=ovr", "one for each class"),
        (f"{MAIN}&column.o=age*100&offset=o", "cannot be an offset"),
    ],
)
def test_what_cannot_be_an_offset_is_refused(link, reason):
    with pytest.raises(lrweb.Refusal, match=reason):
        planned(PEOPLE, link)


def test_a_column_that_seems_to_be_on_another_scale_is_doubted():
    assert "logarithm" in notice(planned(PEOPLE, f"{MAIN}&offset=age"), "offset_scale").message
    assert "offset_probabilities" in codes(planned(PEOPLE, f"{MAIN}&column.p=age/200&offset=p"))
    assert not any("offset" in x for x in codes(planned(PEOPLE, f"{MAIN}&offset=risk")))


def test_models_with_different_offsets_are_not_nested():
    small, large = "target=y&feature=age", f"{MAIN}&offset=risk"
    assert finish(compare(fitted(PEOPLE, f"{small}&offset=risk"), fitted(PEOPLE, large))).test
    assert finish(compare(fitted(PEOPLE, small), fitted(PEOPLE, large))).test is None


@pytest.fixture(scope="module")
def result():
    return fitted(PEOPLE, f"{MAIN}&column.twice=2*risk&offset=twice&lambda=0.05&l1_ratio=1")


def test_a_saved_model_needs_the_offset_and_adds_it(result):
    model = load_model(model_json(SavedModel.of(result)).encode())
    assert lrweb.predict(model, table_from_columns(PEOPLE)).probabilities == pytest.approx(
        result.probabilities
    )
    without = table_from_columns({name: x for name, x in PEOPLE.items() if name != "risk"})
    with pytest.raises(lrweb.Refusal, match="risk"):
        lrweb.predict(model, without)
    gappy = table_from_columns(PEOPLE | {"risk": blanked(PEOPLE["risk"], [0])})
    assert 'Blank or unreadable "risk"' in lrweb.predict(model, gappy).notes[0]


def test_a_typed_case_asks_for_the_offset_and_shows_its_part(result):
    model = SavedModel.of(result)
    typed = {each.name: each.summary.typical for each in case_fields(model)}
    case = explain_case(model, typed | {"risk": str(float(typed["risk"]) + 1)})
    assert case.contributions["twice",] == pytest.approx(2)
    assert logit(case.probability) - logit(case.typical) == pytest.approx(2)


@pytest.mark.parametrize("change", [{"shape": "log"}, {"name": "absent"}, {"fill": 1e9}])
def test_a_model_file_with_a_bad_offset_is_refused(result, change):
    document = json.loads(model_json(SavedModel.of(result)))
    document["offset"] |= change
    with pytest.raises(lrweb.Refusal):
        load_model(json.dumps(document | {"checksum": checksum(document)}).encode())
