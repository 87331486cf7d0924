import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit, logit
from statsmodels.tools.numdiff import approx_fprime

from lrweb.analysis.prediction import predict
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.single_case import explain_case
from lrweb.core.work import finish
from lrweb.data.io.reading import read_table
from lrweb.notices import Refusal
from lrweb.report.sentences import probability_sentence
from lrweb.settings.classify import Settings
from tests.analysis.models import fit


@pytest.fixture(scope="module")
def people():
    random = np.random.RandomState(0)
    frame = pd.DataFrame(
        {
            "Age": random.randint(20, 71, 301),
            "Town": random.choice(["Ayr", "Bath", "Cork"], 301, p=[0.5, 0.3, 0.2]),
            "Grade": random.choice([1, 2, 3], 301),
        }
    )
    score = (frame.Age - 45) / 15 + (frame.Town == "Bath") + random.logistic(size=301)
    return frame.assign(y=(score > 0).astype(int), three=np.digitize(score, [-0.5, 1]))


def content(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def model_of(data, link="target=y&omit=three&reference.Grade=1"):
    settings = Settings.from_link(link)
    return SavedModel.of(fit(read_table(data, settings), settings))


def predicted(model, data):
    return finish(predict(model, finish(model.read(data))))


@pytest.fixture(scope="module")
def model(people):
    return model_of(content(people))


@pytest.fixture(scope="module")
def reference(people):
    return smf.logit("y ~ Age + Town + C(Grade)", people).fit(disp=0)


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: frame[["Grade", "Town", "Age"]],
        lambda frame: frame.rename(columns=lambda name: f" {name.upper()}"),
        lambda frame: frame.assign(Extra="x", probability=3),
        lambda frame: frame.assign(Grade=frame.Grade.map("{:.6f}".format)),
        lambda frame: frame.assign(Town=frame.Town.str.upper()),
        lambda frame: frame[:1],
    ],
    ids=["same", "reordered", "recased", "added to", "1.000000", "recased levels", "one row"],
)
def test_a_file_is_matched_by_name_however_it_is_written(people, model, reference, change):
    changed = change(people)
    prediction = predicted(model, content(changed))
    assert prediction.probabilities[:, 1] == pytest.approx(reference.predict()[: len(changed)])
    assert not any(prediction.notes)


def test_a_missing_column_is_refused_by_name(people, model):
    with pytest.raises(Refusal, match='no column "Age" or "Grade", which the model needs'):
        predicted(model, content(people[["Town", "y"]]))


def test_every_guess_gets_an_answer_and_a_note(people, model, reference):
    data = b"Age,Town,Grade\n,Bath,1\n30,Zug,1\n30,,1\n3O,Bath,1\n200,Bath,1\n30,Bath,1\n"
    prediction, median = predicted(model, data), people.Age.median()
    meant = {"Age": [median, 30, 30, median, 200, 30], "Grade": 1}
    meant["Town"] = ["Bath", "Ayr", "Ayr", "Bath", "Bath", "Bath"]
    assert prediction.probabilities[:, 1] == pytest.approx(reference.predict(pd.DataFrame(meant)))
    assert prediction.notes == [
        f'Blank or unreadable "Age": used {median:g}.',
        'Unseen level of "Town": used "Ayr".',
        'Blank "Town": used "Ayr".',
        f'Blank or unreadable "Age": used {median:g}.',
        'Outside the training range of "Age" (20 to 70).',
        "",
    ]


def test_rows_with_a_blank_target_are_predicted_in_their_place(people):
    data = content(people.assign(y=people.y.mask(people.index.isin([2, 3, 4]))))
    expected = smf.logit("y ~ Age + Town + C(Grade)", people.drop([2, 3, 4])).fit(disp=0)
    probabilities = predicted(model_of(data), data).probabilities[:, 1]
    assert probabilities == pytest.approx(expected.predict(people))


def test_a_value_declared_blank_is_blank_in_the_next_file_too(people):
    model = model_of(content(people), "target=y&feature=Age&blank.Age=70&blank.Grade=3")
    assert predicted(model, b"Age\n70\n30\n").notes[0].startswith('Blank or unreadable "Age"')
    assert list(model.readings) == ["Age", "y"]


def test_files_without_a_header_are_never_matched_out_of_place(people):
    last, first = (people[names] for names in (["Age", "Grade", "y"], ["y", "Age", "Grade"]))
    bare = content(people[["Age", "Grade"]], header=False)
    model = model_of(content(last, header=False), "target=x3")
    expected = smf.logit("y ~ Age + Grade", people).fit(disp=0).predict()
    assert predicted(model, bare).probabilities[:, 1] == pytest.approx(expected)
    with pytest.raises(Refusal, match="cannot be matched by position"):
        predicted(model_of(content(first, header=False), "target=x1&feature=x2"), bare)


def test_a_column_that_selection_left_out_is_not_needed(people):
    model = model_of(content(people), "target=y&omit=three&select=subset&select_count=1")
    expected = smf.logit("y ~ Age", people).fit(disp=0).predict()
    assert predicted(model, content(people[["Age"]])).probabilities[:, 1] == pytest.approx(expected)


def test_a_number_that_overflows_is_refused_by_its_row(people):
    model = model_of(content(people), "target=y&feature=Age&shape.Age=spline4")
    with pytest.raises(Refusal, match="Row 3 has a number too large"):
        predicted(model, b"Age\n30\n1e200\n")


def test_a_typed_case_has_statsmodels_probability_and_interval(model, reference):
    case = explain_case(model, {"Age": "61", "Town": "Cork", "Grade": "2"})
    row = reference.get_prediction(pd.DataFrame({"Age": [61], "Town": "Cork", "Grade": 2}))
    assert case.probability == pytest.approx(row.predicted[0])
    assert case.interval == pytest.approx(row.conf_int()[0])
    assert f"about {round(100 * row.predicted[0])} in 100" in probability_sentence(case.probability)


def test_a_number_is_typed_as_the_file_writes_it(people):
    data = content(people.assign(Age=people.Age / 8), sep=";", decimal=",")
    model = model_of(data, "target=y&feature=Age&mark.Age=comma")
    expected = smf.logit("y ~ Age", people).fit(disp=0).predict(pd.DataFrame({"Age": [45]}))[0]
    for text in ("5,625", "5.6250"):
        assert explain_case(model, {"Age": text}).probability == pytest.approx(expected)


def test_contributions_lead_from_the_typical_case_to_the_typed_one(people):
    model = model_of(content(people), "target=y&omit=three&interaction=Age:Town&shape.Age=poly2")
    case = explain_case(model, {"Age": "25", "Town": "Bath", "Grade": "3"})
    assert len(case.contributions) == 4
    assert logit(case.typical) + sum(case.contributions.values()) == pytest.approx(
        logit(case.probability)
    )


def test_a_softmax_case_has_the_delta_methods_interval(people):
    case = explain_case(model_of(content(people), "target=three&feature=Age"), {"Age": "68"})
    fitted = smf.mnlogit("three ~ Age", people).fit(disp=0)

    def log_odds(flat):
        scores = np.exp(np.append(0, flat.reshape(2, 2) @ [1, 68]))
        return np.log(scores[2] / scores[:2].sum())

    flat = fitted.params.to_numpy().T.ravel()
    slope = approx_fprime(flat, log_odds, centered=True).ravel()
    reach = 1.959964 * np.sqrt(slope @ fitted.cov_params().to_numpy() @ slope)
    assert case.subject == "2"
    assert case.interval == pytest.approx(expit(log_odds(flat) + np.array([-reach, reach])), 1e-5)


def test_a_penalised_case_claims_no_interval_and_a_far_value_is_flagged(people):
    case = explain_case(model_of(content(people), "target=y&feature=Age&lambda=0.1"), {"Age": "99"})
    assert case.interval is None
    assert [each.text for each in case.remarks] == [
        'Outside the training range of "Age" (20 to 70).'
    ]


def test_a_row_with_no_input_at_all_has_one_note_that_says_so(model):
    assert predicted(model, b"Age,Town,Grade\n30,,1\n,,\n30,Bath,1\n").notes == [
        'Blank "Town": used "Ayr".',
        "Every input is blank, so the answer says nothing of this row.",
        "",
    ]
