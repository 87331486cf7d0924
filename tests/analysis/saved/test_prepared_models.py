"""Preparation is part of the model: saved, replayed, tested and typed into."""

import csv
import io
import json
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import lrweb
from lrweb.analysis.saved.form import case_fields
from lrweb.analysis.saved.loading import load_model
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import model_json, model_link
from lrweb.analysis.single_case import explain_case
from lrweb.cli import main
from lrweb.notices import Refusal
from tests.analysis.clinic import (
    BMI,
    EVERYTHING,
    EVERYTHING_BY_HAND,
    MERGE,
    STAY,
    by_hand,
    clinic,
    content_of,
    expected_for,
    fit_on,
)
from tests.analysis.models import codes, notice, with_remedy
from tests.analysis.saved.test_saved import ODD_VALUES, signed

OLD, NEW = clinic(), clinic(200, seed=1)
STORED = Path(__file__).parents[2] / "stored/model-v2-prepared.json"


def loaded(frame=OLD, **settings):
    result = fit_on(frame, **{"target": "y"} | settings)
    return load_model(model_json(SavedModel.of(result)).encode())


def predicted(model, content):
    return lrweb.predict(model, content.encode())


def operation(formula, sources, **settings):
    return pytest.param(settings, formula, sources.split(), id=formula)


@pytest.mark.parametrize(
    ("settings", "formula", "sources"),
    [
        operation("y ~ bmi", "height weight", column=BMI, feature=["bmi"]),
        operation("y ~ weight", "weight", filter="age >= 18", feature=["weight"]),
        operation(
            "high ~ age", "age", column={"high": "score > 0"}, target="high", feature=["age"]
        ),
        operation("y ~ band", "age", cut={"age": "40,60"}, feature=["age"]),
        operation("y ~ merged", "region", column=MERGE, feature=["region"]),
        operation("y ~ region", "region", levels={"region": ["west", "NE"]}, feature=["region"]),
        operation("y ~ pooled", "town", pool={"town": 30}, feature=["town"]),
        operation("y ~ stay", "came went", column=STAY, feature=["stay"]),
        operation(
            "y ~ year + month",
            "came",
            column={"year": "year(came)", "month": "month(came)"},
            feature=["year", "month"],
        ),
        operation("y ~ filled + no_dose", "dose", missing="indicator", feature=["dose"]),
        operation("y ~ ward + age", "ward age", missing="indicator", feature=["ward", "age"]),
        operation("y ~ np.log(age)", "age", column={"age": "log(age)"}, feature=["age"]),
        operation("y ~ smokes", "smoker", column={"s": 'smoker == "yes"'}, feature=["s"]),
        operation(EVERYTHING_BY_HAND, "age weight height region town came went dose", **EVERYTHING),
    ],
)
def test_each_operation_is_replayed_as_pandas_does_it(settings, formula, sources, tmp_path, capsys):
    expected = expected_for(NEW, OLD, formula, settings.get("filter"))
    result = fit_on(OLD, **{"target": "y"} | settings)
    file, raw = tmp_path / "model.json", tmp_path / "new.csv"
    lrweb.save_model(result, file)
    raw.write_bytes(content_of(NEW[sources]))
    link = model_link(SavedModel.of(result))
    for model in (result, lrweb.load_model(file), lrweb.load_model(link)):
        assert lrweb.predict(model, raw).probabilities[:, 1] == pytest.approx(expected, abs=1e-7)
    model = lrweb.load_model(file)
    assert model_json(model) == file.read_text(encoding="utf-8")
    assert sorted(model.sources) == sorted(sources)
    in_memory = lrweb.table_from_columns(NEW[sources].to_dict("list"))
    assert lrweb.predict(model, in_memory).probabilities[:, 1] == pytest.approx(expected, abs=1e-7)
    for source in (str(file), link):
        assert not main(["predict", source, str(raw)])
        rows = pd.read_csv(io.StringIO(capsys.readouterr().out))
        assert list(rows) == [*sources, "probability", "predicted", "note"]
        assert rows.probability.to_numpy() == pytest.approx(expected, abs=1e-7)
    # Alone, a row has no others to show how its dates or its answers are written.
    cells = csv.DictReader(io.StringIO(content_of(NEW[:8]).decode()))
    typed = [explain_case(model, row).probability for row in cells]
    assert typed == pytest.approx(expected[:8], abs=1e-7)


def test_a_stored_prepared_model_still_gives_its_probabilities():
    """People keep models, so never regenerate the file."""
    found = lrweb.predict(lrweb.load_model(STORED), content_of(NEW)).probabilities[:, 1]
    expected = expected_for(NEW, OLD, EVERYTHING_BY_HAND, "age >= 18")
    assert found == pytest.approx(expected, abs=1e-7)


def test_a_model_without_preparation_has_no_field_for_it():
    document = json.loads(model_json(loaded(feature=["town"], pool={"town": 2}, column=BMI)))
    assert not {"preparation", "summaries"} & set(document)
    assert set(document["inputs"][0]) == {"kind", "name", "levels", "fill"}


def test_a_thinned_model_needs_only_the_sources_of_what_is_left():
    lasso = {"lambda_": 0.1, "l1_ratio": 1}
    model = loaded(column=BMI | STAY, feature=["bmi", "stay"], **lasso)
    assert model.sources == ["weight", "height"]
    assert "came" not in model_json(model)


def test_a_missing_column_is_named_by_its_source():
    with pytest.raises(Refusal, match='no column "height", which'):
        predicted(loaded(column=BMI, feature=["bmi"]), "bmi,weight\n24,70\n")


def test_a_column_of_a_derived_name_is_not_taken_for_it():
    model = loaded(column=BMI, feature=["bmi"])
    plain = predicted(model, "weight,height\n70,170\n")
    crowded = predicted(model, "bmi,BMI,Height,WEIGHT\n99,fat,170,70\n")
    assert crowded.probabilities == pytest.approx(plain.probabilities)
    assert crowded.table.cells(slice(None)) == [["99", "fat", "170", "70"]]


def test_files_without_a_header_go_by_position():
    old = content_of(OLD[["weight", "height", "score"]], header=False)
    column = {"bmi": "x1 / (x2 / 100) ** 2", "high": "x3 > 0"}
    settings = lrweb.Settings(column=column, target="high", feature=["bmi"])
    model = load_model(
        model_json(SavedModel.of(lrweb.fit(lrweb.read_table(old), settings))).encode()
    )
    found = lrweb.predict(model, content_of(NEW[["weight", "height"]], header=False))
    assert found.probabilities[:, 1] == pytest.approx(expected_for(NEW, OLD, "high ~ bmi"))
    with pytest.raises(Refusal, match="by position"):
        lrweb.predict(model, content_of(NEW[["age", "weight", "height", "y"]], header=False))


def test_the_fitted_file_is_predicted_whole_with_a_note_outside_the_filter():
    result = fit_on(OLD, **EVERYTHING)
    for rows in (result.study.source, result.study.table, content_of(OLD)):
        prediction = lrweb.predict(result, rows)
        expected = expected_for(OLD, OLD, EVERYTHING_BY_HAND, "age >= 18")
        assert prediction.probabilities[:, 1] == pytest.approx(expected, abs=1e-7)
        assert ["age >= 18" in note for note in prediction.notes] == list(OLD.age < 18)
        # Neither a marked blank nor a pooled level is a guess.
        assert not any(np.array(prediction.notes)[OLD.age >= 18])


def test_a_filter_that_cannot_be_checked_stops_no_prediction():
    frame = OLD.assign(height=[f"{each} cm" for each in OLD.height])
    model = loaded(frame, filter="height > 160", feature=["age"])
    for content in ("age\n30\n", "age,height\n30,\n", "age,height\n30,60 in\n40,70 in\n"):
        prediction = predicted(model, content)
        assert not any(prediction.notes)
        assert "height > 160" in notice(prediction, "filter_unchecked").message
    notes = predicted(model, "age,height\n30,150\n30,170\n30,\n").notes
    assert list(map(bool, notes)) == [True, False, True]


def test_a_note_names_the_cell_that_can_be_put_right():
    model = loaded(column=BMI | STAY, feature=["bmi", "stay"])
    dates = "01/02/2022,05/02/2022"
    rows = [f"70,,{dates}", f",x,{dates}", f"70,0,{dates}", "70,170,soon,05/02/2022", ",,,"]
    notes = predicted(model, "\n".join(["weight,height,came,went", *rows, f"70,170,{dates}"])).notes
    assert [note.partition(" Used")[0] for note in notes] == [
        'Blank or unreadable "height", so no "bmi".',
        'Blank or unreadable "weight" and "height", so no "bmi".',
        'No "bmi" comes of this row\'s "weight" and "height".',
        'Blank or unreadable "came", so no "stay".',
        "Every input is blank, so the answer says nothing of this row.",
        "",
    ]


def test_a_blank_is_a_guess_only_where_no_indicator_stands_for_it():
    frame = OLD.assign(height=OLD.height.mask(OLD.index % 7 == 0))
    model = loaded(frame, column=BMI, feature=["height", "bmi", "age"], missing="indicator")
    notes = predicted(model, "weight,height,age\n70,,30\n,170,30\n70,170,\n").notes
    assert [note.partition('",')[0].partition('":')[0] for note in notes] == [
        "",
        'Blank or unreadable "weight',
        'Blank or unreadable "age',
    ]


@pytest.mark.parametrize("penalty", [{}, {"lambda_": 0.03, "l1_ratio": 1}])
def test_marked_blanks_get_no_note_though_all_are_blank_or_the_lasso_drops_a_mark(penalty):
    frame = OLD.assign(weight=OLD.weight.mask(OLD.index % 7 == 0))
    model = loaded(frame, feature=["weight", "dose"], missing="indicator", **penalty)
    assert ("weight is blank" in model.pipeline.features.by_name) == (not penalty)
    assert predicted(model, "id,weight,dose\na,,5\nb,,\n").notes == ["", ""]


def test_a_label_never_seen_is_told_of_once_unless_it_is_pooled():
    column = MERGE | {"s": 'smoker == "yes"'}
    model = loaded(column=column, pool={"town": 30}, feature=["region", "s", "town"])
    rows = "region,smoker,town\neast,Y,Ayr\nNE,often,Ayr\nNE,Y,York\n"
    notes = predicted(model, rows).notes
    assert [note.count("Unseen") for note in notes] == [1, 1, 0]
    assert '"region"' in notes[0] and '"smoker"' in notes[1]


def test_a_test_file_is_prepared_filtered_and_weighted_alike():
    old, new = (each.assign(half=(each.index % 3 + 1) / 2) for each in (OLD, NEW))
    column = BMI | {"high": "score > 0", "n": "2 * half"}
    settings = {"filter": "age >= 18", "target": "high", "feature": ["bmi"], "weights": "n"}
    result = fit_on(old, column=column, group="town", **settings)
    validation = lrweb.validate(result, content_of(new.assign(high="true", n=1, bmi=0)))
    old, adults = (x.loc[x.index.repeat(2 * x.half)].query("age >= 18") for x in (old, new))
    expected = log_loss(by_hand(adults, old).high, expected_for(adults, old, "high ~ bmi"))
    assert validation.metrics(0.5).log_loss == pytest.approx(expected)
    assert len(np.unique(validation.pooled.units)) == adults.town.nunique()
    test, kept = validation.test, (new.age >= 18).sum()
    assert (test.rows_scored, test.rows_seen_in_training) == (kept, 0)
    assert codes(validation) <= {"test_rows_filtered", "test_rows_guessed"}
    assert f"{kept} of the test file's 200" in notice(validation, "test_rows_filtered").message
    unweighted = lrweb.validate(result, content_of(NEW))
    assert '"half"' in notice(unweighted, "test_unweighted").message


def test_rows_seen_in_training_are_counted_among_those_that_pass():
    result = fit_on(OLD, **EVERYTHING)
    test = lrweb.validate(result, content_of(pd.concat([NEW, OLD[:100]]))).test
    assert (test.rows_seen_in_training, test.rows_filled) == ((OLD[:100].age >= 18).sum(), 0)


def test_a_test_file_must_have_rows_that_pass_the_filter():
    result = fit_on(OLD, target="y", filter='smoker == "yes"', feature=["age"])
    with pytest.raises(Refusal, match='no column "smoker"'):
        lrweb.validate(result, content_of(NEW[["age", "y"]]))
    with pytest.raises(Refusal, match="No row of the test file passes"):
        lrweb.validate(result, content_of(NEW.assign(smoker="N")))
    assert lrweb.validate(result, content_of(NEW.assign(smoker="Y"))).test.rows_scored == 200


def test_blanks_that_give_the_answer_away_are_left_out_with_their_column():
    frame = OLD.assign(dose=OLD.weight.mask((OLD.y == 1) != (OLD.index < 3)))
    result = fit_on(frame, target="y", feature=["age", "dose"], missing="indicator")
    leaks = (each for each in lrweb.validate(result).notices if each.code == "giveaway")
    for leak in leaks:
        settings = with_remedy(result.study.settings, leak.remedies[0])
        assert list(lrweb.fit(result.study.source, settings).pipeline.features.by_name) == ["age"]
        return
    pytest.fail("no leak was found")


def test_a_case_asks_for_the_sources_and_starts_on_the_typical_one():
    model, adults = loaded(**EVERYTHING), OLD.query("age >= 18")
    fields = {each.name: each for each in case_fields(model)}
    assert list(fields) == ["age", "weight", "height", "region", "town", "came", "went", "dose"]
    assert list(fields["region"].choices) == ["NE", "NW", "south", "west"]
    assert sorted(fields["town"].choices.values()) == ["Ayr", "Bath", "Other"]
    assert (fields["age"].summary.low, fields["age"].summary.high) == ("18", "89")
    assert float(fields["weight"].summary.typical) == pytest.approx(adults.weight.median(), abs=0.1)
    assert fields["came"].summary.low == str(
        pd.to_datetime(adults.came, dayfirst=True).min().date()
    )
    assert [name for name in fields if fields[name].expects_blank] == ["dose"]
    typed = {name: each.summary.typical for name, each in fields.items()}
    case = explain_case(model, typed)
    assert not case.remarks and not any(case.contributions.values())
    assert case.probability == pytest.approx(case.typical)

    dates = {"came": "2022-02-01", "went": "05/02/2022"}
    changes = {"weight": "70", "height": "170", "region": "NW", "age": "12", "dose": ""}
    case = explain_case(model, typed | dates | changes)
    bmi = pytest.approx(70 / 1.7**2)
    assert case.derived == {"bmi": [bmi], "region": ["north"], "stay": [4], "age": ["under 40"]}
    assert ["filter" in each.text for each in case.remarks] == [True]


def test_a_case_starts_on_dates_that_are_the_usual_time_apart():
    model = loaded(
        OLD.assign(came=OLD.came.mask(OLD.index % 7 == 0)), column=STAY, feature=["stay"]
    )
    case = explain_case(model, {each.name: each.summary.typical for each in case_fields(model)})
    assert case.derived["stay"] == pytest.approx([model.pipeline.features.inputs[0].fill], abs=0.5)


def test_a_menu_lists_levels_in_their_order():
    model = loaded(levels={"region": ["west", "south"]}, feature=["region"])
    assert list(case_fields(model)[0].choices) == ["west", "south", "NE", "NW"]


def test_a_pool_of_numbers_can_be_chosen_for_a_case():
    frame = OLD.assign(town=OLD.town.map({"Ayr": 1, "Bath": 2, "Cork": 3, "Deal": 4, "Ely": 5}))
    model = loaded(frame, feature=["town"], pool={"town": 30}, type={"town": "category"})
    cells = {label: cell for cell, label in case_fields(model)[0].choices.items()}
    found = explain_case(model, {"town": cells["Other"]}).probability
    assert found == pytest.approx(frame.query("town > 2").y.mean())


def test_no_cell_of_free_text_or_of_the_filter_is_kept():
    mail = pd.Series([f"person{at}@example.org" for at in OLD.index]).mask(OLD.index % 3 == 0)
    for frame in (OLD.assign(mail=mail), OLD.assign(mail=mail)[:100]):
        model = loaded(frame, column={"m": "is_blank(mail)"}, filter='town != "Ely"', feature=["m"])
        assert "example.org" not in model_json(model) and "Bath" not in model_json(model)
        typical = {each.name: each.summary.typical for each in case_fields(model)}
        assert explain_case(model, typical).derived == {"m": ["false"]}


def step(role, name, expression):
    return {"role": role, "name": name, "expression": expression}


@pytest.mark.parametrize(
    "steps",
    [
        [step("column", "bmi", "__import__('os')")],
        [step("column", "bmi", "girth")],
        [step("column", "bmi", "weight > 70")],
        [step("column", "bmi", "1")],
        [step("column", "other", "weight")],
        [step("filter", "bmi", "weight > 70")],
        [step("column", "bmi", "weight"), step("column", "", "weight")],
        [step("column", "bmi", "weight"), step("filter", "", "weight")],
        [step("indicator", "bmi", "weight")],
        [step("cut", "bmi", "weight")],
        [step("column", "bmi", "weight")] * 2,
        [step("column", "bmi", "(" * 2000 + "weight" + ")" * 1990)],
        [step("column", "bmi", "weight" + " " * 4000)],
        [step("column", name, "weight") for name in ("bmi", *map(str, range(100)))],
        [step("column", "bmi", "weight")] + [step("cut", "bmi", "1" * 4000)] * 3000,
        [step("column", "bmi", "weight")]
        + [step("indicator", name, "is_blank(weight)") for name in "ab"],
    ],
)
def test_steps_that_do_not_make_the_inputs_are_a_damaged_file(steps):
    document = json.loads(model_json(loaded(column=BMI, feature=["bmi"])))
    content, start = signed(document | {"preparation": steps}), time.process_time()
    with pytest.raises(Refusal, match=r"damaged.* Save it again") as refusal:
        load_model(content)
    assert time.process_time() - start < 2 and len(str(refusal.value)) < 300


def every_place(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from every_place(value[key])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("part", ["preparation", "summaries", "readings", "inputs"])
def test_any_one_odd_value_in_a_prepared_model_works_or_is_refused(part):
    document, rows = json.loads(STORED.read_bytes()), content_of(NEW[:5])
    words = ["blank", "age", "came", "region", "date", "number", "category", "mdy", "Other"]
    roles = ["column", "filter", "cut", "levels", "indicator"] * (part == "preparation")
    worked = []
    for container, key in list(every_place(document[part])):
        original = container[key]
        for container[key] in [*ODD_VALUES, *(words + roles) * isinstance(original, str)]:
            try:
                model = load_model(signed(document))
                typed = {each.name: each.summary.typical for each in case_fields(model)}
                assert 0 <= explain_case(model, typed).probability <= 1
                assert len(lrweb.predict(model, rows).notes) == 5
                assert load_model(model_json(model).encode())
            except Refusal as refusal:
                worked.append(False)
                str(refusal).encode()
            else:
                worked.append(True)
        container[key] = original
    assert 0 < sum(worked) < len(worked)


def test_a_typed_case_starts_on_a_date_that_is_not_blank():
    days = [f"{2000 + n // 28}01{n % 28 + 1:02}" * (n % 5 > 0) for n in range(600)]
    table = lrweb.table_from_columns({"date": days, "y": [n % 3 == 0 for n in range(600)]})
    settings = lrweb.Settings(target="y", column={"none": "is_blank(date)"}, feature=["none"])
    model = load_model(model_json(SavedModel.of(lrweb.fit(table, settings))).encode())
    typed = {each.name: each.summary.typical for each in case_fields(model)}
    assert explain_case(model, typed).derived == {"none": ["false"]}
