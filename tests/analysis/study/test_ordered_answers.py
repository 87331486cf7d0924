"""Ordered answers keep their order, as an outcome and as features."""

from dataclasses import replace

import numpy as np
import pytest

from lrweb.analysis.study.plan import plan_study
from lrweb.analysis.validation.validate import validate
from lrweb.core.work import finish
from lrweb.data.table import Table
from lrweb.data.typed_columns import NumberColumn, TextColumn
from lrweb.notices import Refusal, Unanswered
from lrweb.settings.classify import Settings
from tests.analysis.models import GRADES, codes, fitted, notice, patients, planned, with_remedy

ORDINAL = f"{GRADES}&multiclass=ordinal"
PAIN = ("None", "Mild", "Severe")


def graded(labels):
    columns = patients()
    return {**columns, "grade": np.resize(labels, len(columns["y"]))}


def after(columns, link, remedy):
    study = planned(columns, GRADES)
    settings = study.settings.replace(**study.settings.changes_in(link))
    return finish(plan_study(study.table, with_remedy(settings, remedy)))


def question(columns):
    with pytest.raises(Unanswered) as asked:
        planned(columns, ORDINAL)
    return asked.value.questions[0]


@pytest.mark.parametrize("labels", [PAIN, ("2", "10", "30"), ("<5", "5-9", "10+")])
def test_an_ordered_outcome_is_offered_the_ordinal_model_in_one_click(labels):
    columns = graded(labels)
    plain = planned(columns, GRADES)
    assert [plain.outcome.classes[code] for code in plain.outcome.listed] == list(labels)
    study = after(columns, GRADES, notice(plain, "ordered_classes").remedies[0])
    assert study.family.name == "ordinal" and study.outcome.classes == labels
    assert "ordered_classes" not in codes(study)


@pytest.mark.parametrize(
    ("labels", "link"),
    [("abc", ""), (("low", "high"), ""), (PAIN, "&positive=Mild"), (PAIN, "&multiclass=ovr")],
)
def test_other_outcomes_get_no_such_offer(labels, link):
    assert "ordered_classes" not in codes(planned(graded(list(labels)), GRADES + link))


def test_an_order_that_the_table_declares_needs_no_setting():
    medals = ("bronze", "silver", "gold")
    outcome = replace(TextColumn.of("y", np.arange(300) % 3, medals), order=medals)
    table = Table((outcome, NumberColumn.of("age", patients()["age"])))
    assert finish(plan_study(table, Settings(multiclass="ordinal"))).outcome.classes == medals


def test_a_stated_order_overrides_the_natural_one():
    study = planned(graded(PAIN), f"{ORDINAL}&order=severe&order=MILD&order=None")
    assert study.outcome.classes == study.outcome.order == PAIN[::-1]
    assert study.target[:3].tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("order", "words"),
    [("ab", 'leaves out "c"'), ("abAc", '"a" twice'), ("abcd", '"d", but "grade" has no such')],
)
def test_an_order_that_omits_repeats_or_invents_a_class_is_refused(order, words):
    with pytest.raises(Refusal, match=words):
        planned(patients(), ORDINAL + "".join(f"&order={each}" for each in order))


@pytest.mark.parametrize(("labels", "orders"), [("abc", 6), ("ABCD", 2), (["red", *"abc"], 0)])
def test_without_an_evident_order_it_asks_and_every_answer_settles_it(labels, orders):
    columns = graded(list(labels))
    asked = question(columns)
    assert asked.code == "order" and '"order"' in asked.message
    *ordinal, plain = (after(columns, ORDINAL, answer) for answer in asked.answers)
    assert len({study.outcome.order for study in ordinal}) == orders
    assert plain.family.name == "softmax"


def test_dont_know_is_left_out_of_an_ordinal_outcome_only_when_asked():
    columns = graded([*PAIN, "Don't know"])
    assert after(columns, ORDINAL, question(columns).answers[0]).outcome.classes == PAIN


@pytest.mark.parametrize("link", [f"{ORDINAL}&baseline=Mild", f"{GRADES}&order=Mild"])
def test_a_setting_for_another_family_is_said_to_have_no_effect(link):
    assert "setting_unused" in codes(planned(graded(PAIN), link))


LIKERT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def survey(ending=""):
    """Every count is tied, and `agrees` repeats a level. An ending hides each order."""
    random = np.random.RandomState(1)

    def answers(levels):
        return random.permutation(np.resize([each + ending for each in levels], 240))

    view, x = answers(LIKERT), random.normal(size=240).round(2)
    return {
        "agrees": np.isin(view, [each + ending for each in LIKERT[3:]]).astype(int),
        "view": view,
        "x": x,
        "wave": [f"Wave {each}" + "!" * bool(ending) for each in random.randint(1, 13, 240)],
        "y": answers(["None", "Mild", "Moderate", "Severe"]),
        "skewed": answers(["low"] * 3 + ["medium", "high"]),
        "two": answers(["low", "high"]),
    }


def test_levels_terms_and_classes_are_listed_in_their_order():
    columns = survey()
    columns["view"][:9] = "Don't know"
    study = planned(columns, "target=y&feature=view&reference.view=Neutral&baseline=Moderate")
    assert study.table["view"].categories.levels == (*LIKERT, "Don't know")
    levels = [term.name.removeprefix("view=") for term in study.features.terms[1:]]
    assert levels == [*LIKERT[:2], *LIKERT[3:], "Don't know"]
    assert study.outcome.classes == ("Moderate", "None", "Mild", "Severe")


@pytest.mark.parametrize("target", ["y", "skewed", "two"])
@pytest.mark.parametrize("link", ["", "balance=smote", "group=wave", "lambda=cv&l1_ratio=1"])
def test_the_order_of_listing_changes_no_number(target, link):
    link = f"target={target}&feature=agrees&feature=view&feature=x&{link}"
    known, hidden = (fitted(survey(ending), link) for ending in ("", "z"))
    assert known.study.table["view"].ordered and not hidden.study.table["view"].ordered
    assert known.study.outcome.classes[0] + "z" == hidden.study.outcome.classes[0]
    assert [term + "z" for term in known.aliased] == hidden.aliased
    one, other = (finish(validate(each)).metrics(0.5).log_loss for each in (known, hidden))
    assert one == pytest.approx(other, rel=1e-5)
