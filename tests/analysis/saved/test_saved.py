import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lrweb.analysis.complete import results_json
from lrweb.analysis.prediction import predict
from lrweb.analysis.saved.loading import load_linked_model, load_model, looks_like_a_model
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import checksum, model_json, model_link
from lrweb.analysis.single_case import explain_case
from lrweb.analysis.validation.validate import validate
from lrweb.core.work import finish
from lrweb.data.io.packing import unpack
from lrweb.data.io.reading import read_table
from lrweb.notices import Refusal
from lrweb.report.sentences import probability_sentence
from lrweb.settings.classify import Settings
from tests.analysis.models import fit

STORED = Path(__file__).parents[2] / "stored"
MEMBERS = STORED / "members.csv"
EXPECTED = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))


def probabilities(model):
    return finish(predict(model, finish(model.read(MEMBERS.read_bytes())))).probabilities


def stored_document():
    return json.loads((STORED / "model-v1.json").read_text(encoding="utf-8"))


def signed(document):
    return json.dumps(document | {"checksum": checksum(document)}).encode()


@pytest.mark.parametrize(
    "link",
    [
        "target=left",
        "target=left&shape.months=spline3&shape.spend=log&interaction=months:plan&threshold=0.3",
        "target=left&degree=3&lambda=0.03&l1_ratio=1&balance=smote",
        "target=left&method=firth&errors=robust",
        "target=plan",
        "target=plan&multiclass=ovr",
        "target=plan&lambda=0.01&nuclear=true",
        "target=plan&positive=plus&missing=fill",
    ],
)
def test_a_file_and_a_link_give_the_very_probabilities_of_the_fit(link):
    table = read_table(MEMBERS)
    result = fit(table, Settings.from_link(link))
    model = SavedModel.of(result)
    for loaded in (load_model(model_json(model).encode()), load_linked_model(model_link(model))):
        assert probabilities(loaded) == pytest.approx(result.pipeline.probabilities(table), 1e-12)
        assert explain_case(loaded, {}).interval == pytest.approx(explain_case(model, {}).interval)
        assert model_json(loaded) == model_json(model)


def test_a_link_carries_no_row_and_no_unused_column():
    settings = Settings.from_link("target=left&type.member=category")
    model = SavedModel.of(fit(read_table(MEMBERS, settings), settings))
    carried = unpack(Settings.from_link(model_link(model)).model).decode()
    assert "months" in carried
    assert "member" not in carried
    assert "M-0" not in carried


def test_the_stored_model_and_its_link_still_give_their_probabilities():
    from_file = load_model((STORED / "model-v1.json").read_bytes())
    for model in (from_file, load_linked_model(EXPECTED["model_link"])):
        assert probabilities(model)[:8, 1] == pytest.approx(EXPECTED["probabilities"], abs=1e-8)


def test_a_stored_model_of_version_2_still_reads_its_units():
    """People keep models, so never regenerate the file. The probabilities are statsmodels'."""
    model = load_model((STORED / "model-v2.json").read_bytes())
    table = finish(model.read(b"x,ward\n70 kg,a\n154 lbs,a\n80.5kg,b\n"))
    found = finish(predict(model, table)).probabilities[:, 1]
    assert found == pytest.approx([0.410604288602, 0.407513779872, 0.634865614895], abs=1e-9)


@pytest.mark.parametrize("link", EXPECTED["links"])
def test_a_stored_link_still_gives_its_results(link):
    settings = Settings.from_link(link)
    content = unpack(settings.table) if settings.table else MEMBERS
    result = fit(read_table(content, settings), settings)
    results = json.loads(results_json(result, finish(validate(result))))
    expected = EXPECTED["links"][link]
    assert results["coefficients"] == pytest.approx(expected["coefficients"], abs=1e-6)
    assert results["cross_validation"]["log_loss"] == pytest.approx(expected["log_loss"], abs=1e-6)


def test_a_model_survives_another_editor():
    text = json.dumps(stored_document(), indent="\t", sort_keys=True).replace(".0,", ",")
    for encoding in ("utf-8-sig", "utf-16"):
        assert load_model(text.replace("\n", "\r\n").encode(encoding)).threshold == 0.3


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged: it is cut short"),
        (lambda text: text.replace('"threshold": 0.3', '"threshold": 0.8'), "has been changed"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "from a newer lrweb"),
        (lambda text: "", "not an lrweb model"),
        (lambda text: '{"target": "left"}', "not an lrweb model"),
        (lambda text: "[" * 100_000, "not an lrweb model"),
        (lambda text: MEMBERS.read_text(encoding="utf-8"), "not an lrweb model"),
        (lambda text: text + " " * 20_000_000, "over 20 MB"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_the_cause(spoil, message):
    with pytest.raises(Refusal, match=message):
        load_model(spoil((STORED / "model-v1.json").read_text(encoding="utf-8")).encode())


def test_a_model_link_cut_short_is_refused():
    with pytest.raises(Refusal, match="cut short"):
        load_linked_model(EXPECTED["model_link"][:-40])


def test_a_model_is_told_from_a_table_even_when_damaged():
    assert looks_like_a_model((STORED / "model-v1.json").read_bytes()[:100])
    assert not looks_like_a_model(b"name,y\nlrweb-model,1\n")


def test_a_model_that_would_expand_without_limit_is_refused():
    document = stored_document()
    number = next(each for each in document["inputs"] if each["kind"] == "number")
    inputs = [number | {"name": f"x{at}", "shape": "linear"} for at in range(1500)]
    with pytest.raises(Refusal, match="limit of 2,000 coefficients"):
        load_model(signed(document | {"inputs": inputs, "interactions": [], "degree": 8}))


def full_document():
    """Of today's version, with something in every field."""
    settings = Settings.from_link("target=left&interaction=plan:region&lambda=0.01")
    document = json.loads(model_json(SavedModel.of(fit(read_table(MEMBERS), settings))))
    reading = {"unit": "%", "mark": "comma", "typical": 0.4, "scales": [["", 0.01]]}
    document["readings"]["months"] = reading | {"blanks": ["999"], "zeros": ["-"], "limit": "half"}
    document["readings"]["plan"] |= {"synonyms": [["p", "plus"]], "not_blank": ["na"]}
    document["blank_shifts"] = [{"input": "region", "shift": [0.5]}]
    document["empty_cells"] = [{"inputs": ["plan", "region"], "cells": [[1, 0]]}]
    return document | {"df": 12}


@pytest.mark.parametrize(
    "reading",
    [
        [],
        {"kind": "list"},
        {"mark": []},
        {"__class__": 1},
        {"scales": [["kg", "2"]]},
        {"scales": [["kg", -2]]},
        {"typical": 1e300},
        {"blanks": "999"},
        {"blanks": ["999"] * 1001},
        {"synonyms": [["y"]]},
    ],
)
def test_a_damaged_reading_is_refused(reading):
    document = full_document()
    document["readings"]["months"] = reading
    with pytest.raises(Refusal, match=r"readings.*should be|should be.*readings"):
        load_model(signed(document))


@pytest.mark.parametrize("reading", [{"scales": [["kg", float("nan")]]}, {"unit": "\ud800"}])
def test_what_json_does_not_allow_is_refused(reading):
    document = full_document()
    document["readings"]["months"] = reading
    with pytest.raises(Refusal, match="no longer JSON"):
        load_model(signed(document))


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"threshold": 2}, r"<= 1.*threshold"),
        ({"degree": 1.5}, "degree"),
        ({"method": "x" * 10_000}, "method"),
        ({"outcome": stored_document()["outcome"] | {"order": ["x", "y"]}}, "outcome.order"),
        ({"link": "softmax"}, "link"),
        ({"terms": ["a"]}, "terms"),
        ({"coefficients": [[0.5]]}, "coefficients"),
        ({"covariance": [0.5]}, "covariance"),
        ({"interactions": [["plan", "plan"]]}, "interactions"),
        ({"blank_shifts": [{"input": "height", "shift": [0.5]}]}, "blank_shifts"),
        ({"empty_cells": [{"inputs": ["plan", "region"], "cells": [[0, 99]]}]}, "empty_cells"),
    ],
)
def test_a_refusal_names_the_field_and_the_way_out_briefly(change, place):
    with pytest.raises(Refusal, match=f"damaged: .*{place}.* Save it again") as refusal:
        load_model(signed(full_document() | change))
    assert len(str(refusal.value)) < 300


def test_the_page_imports_msgspec_only_to_load_a_model():
    script = """if True:
        import sys, lrweb.app.classify.view
        from lrweb.analysis.validation.validate import validate
        from tests.analysis.saved.test_saved import *
        table = read_table(MEMBERS)
        result = fit(table, Settings(target="left"))
        finish(validate(result, table))
        written = model_json(SavedModel.of(result))
        assert "msgspec" not in sys.modules
        load_model(written.encode())
        assert "msgspec" in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], check=True, cwd=STORED.parents[2])


def places(value):
    """Each (container, key) in a JSON document."""
    for key in value if isinstance(value, dict) else range(min(len(value), 3)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    2.5,
    1e308,
    -1e308,
    float("nan"),
    "",
    "\ud800",
    "log",
    [],
    {},
    [[]],
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("version", [1, 2])
def test_any_one_odd_value_gives_a_working_model_or_a_refusal(version):
    document = stored_document() if version == 1 else full_document()
    outcomes = []
    for container, key in list(places(document)):
        original = container[key]
        for container[key] in ODD_VALUES:
            try:
                model = load_model(signed(document))
                case = explain_case(model, {"months": "7", "spend": "0", "plan": "plus"})
            except Refusal as refusal:
                outcomes.append(False)
                str(refusal).encode()
            else:
                outcomes.append(True)
                assert 0 <= case.probability <= 1
                assert probability_sentence(case.probability) and model_json(model).encode()
        container[key] = original
    assert 0 < sum(outcomes) < len(outcomes) / 2


def test_mangled_bytes_never_give_other_probabilities():
    content = (STORED / "model-v1.json").read_bytes()
    expected, random = probabilities(load_model(content)), np.random.RandomState(0)
    refused = 0
    for _ in range(500):
        mangled = bytearray(content)
        mangled[random.randint(len(content))] = random.choice([*b"0123456789 -e", 0, 200, 255])
        try:
            model = load_model(bytes(mangled))
        except Refusal:
            refused += 1
        else:
            np.testing.assert_array_equal(probabilities(model), expected)
    assert refused > 300


@pytest.mark.parametrize(("cluster", "has_interval"), [("months", True), ("plan", False)])
def test_a_surveys_model_keeps_its_degrees_of_freedom_or_has_none(cluster, has_interval):
    lines = MEMBERS.read_text(encoding="utf-8").splitlines()
    content = "\n".join(f"{line},{at % 3 + 1.5 if at else 'w'}" for at, line in enumerate(lines))
    link = f"target=left&feature=spend&feature=region&survey_weights=w&cluster={cluster}"
    result = fit(read_table(content.encode()), Settings.from_link(link))
    loaded = load_model(model_json(SavedModel.of(result)).encode())
    assert loaded.df == (result.estimates.df if has_interval else np.inf)
    assert (explain_case(loaded, {}).interval is not None) == has_interval
