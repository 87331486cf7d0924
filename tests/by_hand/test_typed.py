import json
import math
import re

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import lrweb
from lrweb.analysis.by_hand.scales import scales_of
from lrweb.analysis.saved import loading
from lrweb.analysis.saved.writing import checksum, model_json, model_link
from lrweb.analysis.single_case import explain_case
from lrweb.cli import main
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.export.predictions import predictions_csv
from lrweb.export.sheets import predictions_sheet
from tests.by_hand.cases import fitted, frame, predicted

PLAIN = "outcome: Stroke = yes\nintercept -7.2\nage 0.07\nsex = female reference\nsex = male 0.3\n"
ROWS = b"Age,Sex,CRP\n60,male,2\n75,Female,9.5\n"
AGE, MALE, CRP = np.array([60, 75]), np.array([1, 0]), np.array([2, 9.5])
SCORE = -7.2 + 0.07 * AGE + 0.3 * MALE


def risks(text, rows=ROWS, odds_ratios=False):
    """By way of a link, as a colleague would get them."""
    model = lrweb.load_model(model_link(lrweb.typed_model(text, odds_ratios)))
    return lrweb.predict(model, rows).probabilities[:, 1]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "(Intercept),-7.2\nage,0.07\nsex=female,0\nsex=male,0.3",
        "Constant: −7,2\r\nAge: 0,07\r\n\r\n# A note\n"
        "sex = female (ref)\nsex = male 0,3 (0,1 to 0,5)",
        "Term\tLevel\tn\tOR\tBeta\nIntercept\t\t\t\t-7.2\nAge\t\t90\t1.07\t0.07\n"
        "Sex\tfemale\t40\t1\tref\n\tmale\t50\t1.35\t0.3",
        "             Estimate  Std. Error  z value\n(Intercept)  -7.2e+00  0.5  -14.4\n"
        "age   0.07   0.01   7.0 ***\nsex=male   0.3   0.2   1.5\nsex=female   ref",
        'logit(p) = -7.2 + (0.07 × age) +\n 0.3 (sex == "male")\nsex = female reference',
        "log-odds = -7.2\n + age * 7e-2\n + 0.3 * (sex == 'male')\nsex = female  ref",
        "intercept = -7.2\nage / 10  0.7\nsex = female ref\nsex = male 0.3",
    ],
)
def test_coefficients_are_taken_as_papers_and_programs_write_them(text):
    assert risks(text) == pytest.approx(expit(SCORE))


@pytest.mark.parametrize(
    "baseline", ["baseline odds 0.25", "baseline risk 20%", f"intercept {math.log(0.25)}"]
)
def test_odds_ratios_need_their_baseline_on_a_known_scale(baseline):
    text = f"Odds ratio\n{baseline}\ncrp 1.1 (1.02-1.2)\nsex = female 1\nsex = male 2"
    odds = 0.25 * 1.1**CRP * 2**MALE
    assert risks(text, odds_ratios=True) == pytest.approx(odds / (1 + odds))


@pytest.mark.parametrize(
    ("lines", "added"),
    [
        ("log(crp) 0.5", 0.5 * np.log(CRP)),
        ("age > 65 0.4", 0.4 * (AGE > 65)),
        ("(age - 50)^2 -0.001", -0.001 * (AGE - 50) ** 2),
        ("age : sex = male 0.01\nage * crp 0.002", 0.01 * AGE * MALE + 0.002 * AGE * CRP),
        ("age * crp * sex = male 0.002", 0.002 * AGE * CRP * MALE),
        ("let load = crp / age\nload 3\nload : sex = female 1", CRP / AGE * (4 - MALE)),
        ("let band = cut(crp, 2.5)\nband = under 2.5 ref\nband = 2.5 or more 1.5", [0, 1.5]),
    ],
)
def test_terms_can_be_arithmetic_conditions_and_interactions(lines, added):
    assert risks(PLAIN + lines) == pytest.approx(expit(SCORE + added))


def test_a_yes_needs_no_line_for_its_no_and_any_other_level_gets_no_answer():
    rows = b"Age,Sex,Smoker\n60,male,Yes\n75,Female,no\n50,male,former\n"
    *found, unknown = risks(PLAIN + "smoker = yes 0.5", rows)
    assert found == pytest.approx(expit(SCORE + np.array([0.5, 0])))
    assert np.isnan(unknown)


def test_a_printed_equation_can_be_typed_in_again():
    code = lrweb.further(fitted("interactions"), "equation").code
    features = fitted("interactions").pipeline.features
    lines = [*code, *(f"{name} = {level} reference" for name, level in features.references.items())]
    model = lrweb.typed_model("\n".join([*lines, f"blank Age: {features.by_name['Age'].fill}"]))
    found = lrweb.predict(model, fitted("interactions").study.source).probabilities
    rows = fitted("interactions").study.rows
    assert found[rows] == pytest.approx(predicted("interactions").probabilities[rows], abs=1e-4)
    assert model.pipeline.outcome.column == "Survived"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("crp", "must be followed by its number"),
        ("stage = 2", "must be followed by its number"),
        ("0.4", "no term before it"),
        ("crp 0.4 0.1", "not clear which of these numbers"),
        ("stage  2  0.4", "not clear which of these numbers"),
        ("Age 0.1", "Line 3 has given this already"),
        ("constant 1", "Line 2 has given this already"),
        ("smoking = daily 0.5", 'Add "smoking = LEVEL reference"'),
        ("smoking = 1 0.5", 'Add "smoking = LEVEL reference"'),
        ("smoking = no reference", "no other level"),
        ("sex 0.2", "both as a number and with levels"),
        ("lgo(crp) 0.5", "lgo"),
        ("(crp + 1 0.5", "must be followed|bracket"),
        ("crp (per 10 mg) 0.5", "as arithmetic"),
        ("crp 1e999", "not a number that can stand here"),
        ("range agee: 1 to 9", "No term uses .* age"),
        ("range age: 9 to 1", "from low to high"),
        ("range sex: 0 to 1", "both as a number and with levels"),
        ("blank sex: other", "one of its levels"),
        ("range age: 1,000 to 5,000", "thousands or decimals"),
        ("smoking = no  1.00 (ref)", "says odds ratios"),
        ("blank age: old", "not a number"),
        ("let age = 2 * age", "already in use"),
        ("Term  Odds ratio", "says odds ratios"),
        ("outcome: Death = 1", "Line 1 has given this already"),
    ],
)
def test_a_mistake_is_told_by_its_line(line, said):
    with pytest.raises(
        lrweb.Refusal, match=rf"^Line 6 \({re.escape(' '.join(line.split()))}\): .*({said})"
    ):
        lrweb.typed_model(PLAIN + line)


@pytest.mark.parametrize(
    ("text", "odds_ratios", "said"),
    [
        ("", False, "no coefficient yet"),
        ("age 0.1", False, "Without its intercept"),
        ("age 1.1", True, "Odds ratios alone give no probability"),
        ("intercept 0.2\nage 1.1", True, "Line 1 .* either scale"),
        ("baseline odds 0.2\nage -0.1", True, "Line 2 .* Are these numbers coefficients"),
        ("a 1\n" * 1001, False, "can have 1,000 lines"),
    ],
)
def test_what_is_no_model_is_refused(text, odds_ratios, said):
    with pytest.raises(lrweb.Refusal, match=said):
        lrweb.typed_model(text, odds_ratios)


def test_nothing_is_claimed_that_was_not_given():
    model = lrweb.typed_model(PLAIN)
    assert {"fill", "low", "high"}.isdisjoint(json.loads(model_json(model))["inputs"][0])
    prediction = lrweb.predict(model, b"age,sex\n900,male\n,male\n60,\n60,mael\n")
    assert prediction.predicted == ["yes", "", "", ""]
    assert np.isnan(prediction.probabilities[1:]).all()
    assert [note[:9] for note in prediction.notes] == ["", *["No answer"] * 3]
    assert finish(predictions_csv(prediction)).splitlines()[2].startswith(b",male,,,")
    assert list(predictions_sheet(prediction).rows)[2][2:4] == [None, None]
    case = explain_case(model, {"age": "60", "sex": "male"})
    assert (case.interval, case.typical, case.contributions) == (None, None, {})
    assert "within" not in str(lrweb.further(model, "equation"))
    assert 'no range was given for "age"' in lrweb.further(model, "nomogram").words[0]
    with pytest.raises(lrweb.Refusal, match="has none"):
        lrweb.predict(model, ROWS, reasons=True)


def test_a_given_fill_reaches_every_term_and_a_given_range_is_checked():
    text = PLAIN + "age^2 0.001\nlog(crp) 1\nblank age: 60\nblank crp: 2\nrange crp: 1 to 20"
    prediction = lrweb.predict(
        lrweb.typed_model(text), b"age,sex,crp\n60,male,2\n,male,\n60,male,30"
    )
    assert prediction.probabilities[1] == pytest.approx(prediction.probabilities[0])
    assert 'Blank or unreadable "crp": used 2.' in prediction.notes[1]
    assert prediction.notes[2] == 'Outside the range given for "crp" (1 to 20).'


def test_it_is_validated_on_the_rows_that_it_can_answer():
    model = lrweb.typed_model("outcome: Survived = yes\nintercept 1\nAge -0.05")
    known = frame("curves").dropna(subset="Age")
    scores = lrweb.validate(model, EXAMPLES["titanic"].content())
    assert scores.metrics(0.5).auc == pytest.approx(
        roc_auc_score(known.Survived == "yes", -known.Age)
    )


def test_a_flag_may_be_written_yes_and_no_in_a_file():
    found = risks("intercept 0\nsmoker 1\nage 0", b"smoker,age\nYes,1\nno,2\n")
    assert found == pytest.approx(expit([1, 0]))


def test_the_curves_of_a_column_share_its_scale():
    model = lrweb.typed_model("intercept 1\nage -0.1\nage^2 0.001\nrange age: 20 to 90")
    (scale,) = scales_of(model).scales
    assert scale.log_odds == pytest.approx(0.001 * (scale.values - 50) ** 2, abs=1e-6)


@pytest.mark.parametrize(
    "change", [{"method": "mle"}, {"unfilled": []}, {"unfilled": ["age", "x"]}]
)
def test_a_file_that_lacks_a_fill_must_say_so(change):
    document = json.loads(model_json(lrweb.typed_model(PLAIN))) | change
    with pytest.raises(lrweb.Refusal, match="damaged"):
        loading.load_model(json.dumps(document | {"checksum": checksum(document)}).encode())


def test_the_command_makes_a_model_writes_it_out_and_predicts_with_reasons(tmp_path, capsys):
    source, saved, rows, svg = (tmp_path / x for x in ("a.txt", "a.json", "a.csv", "a.svg"))
    source.write_text(PLAIN + "range age: 20 to 90\nblank age: 50\nblank sex: female")
    rows.write_bytes(ROWS)
    assert main(["model", str(source), "--save", str(saved), "--nomogram", str(svg)]) == 0
    assert "score = -7.2\n  + 0.07 * age\n" in capsys.readouterr().out
    assert "Total points" in svg.read_text()
    assert main(["model", str(saved), "--further", "points:longest=5", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["points"]["longest"] == "5"
    assert main(["model", str(saved), "--link"]) == 0
    assert main(["predict", capsys.readouterr().out.strip(), str(rows), "--reasons"]) == 0
    assert "age = 60 (odds × 2.01),sex = male (odds × 1.35)," in capsys.readouterr().out
