"""The panels that judge a model, use it and send it on, driven as the browser would."""

import csv
import io
import json
from pathlib import Path

import panel as pn
import pytest

from lrweb.app.classify.view import ClassifyView
from lrweb.app.page import ChosenFile, Page
from lrweb.app.runner import Runner
from lrweb.notices import Refusal

MEMBERS = ChosenFile("members.csv", (Path(__file__).parents[1] / "stored/members.csv").read_bytes())
NEW = ChosenFile("new.csv", b"region,plan,spend,months\nNord,pro,20,5\nWest,plus,,50\n")


class Session:
    def __init__(self, link="target=left", file=MEMBERS):
        self.sent = []
        self.page = Page(self.sent.append)
        self.runner = Runner(self.page)
        self.view = ClassifyView(self.page, self.runner)
        self.view.open(f"view=classify&{link}")
        self.state, self.layout = self.view.state, self.view.__panel__()
        if file:
            self.choose("data", file)

    def choose(self, purpose, file):
        self.page.choose_file(purpose, file)
        self.settle()

    def act(self, *action):
        self.page.act(*action)
        self.settle()

    def change(self, **settings):
        self.state.settings.param.update(**settings)
        self.settle()

    def settle(self):
        self.runner.finish()

    def take(self, kind):
        taken = [message for message in self.sent if message["type"] == kind]
        self.sent[:] = [message for message in self.sent if message["type"] != kind]
        return taken

    def download(self, action):
        self.act(action)
        (message,) = self.take("download")
        return message["content"]

    def predictions(self):
        return list(
            csv.DictReader(io.StringIO(self.download("classify.predictions").decode("utf-8-sig")))
        )

    @property
    def html(self):
        def shown(part):
            if not part.visible:
                return ""
            return (
                part.object
                if isinstance(part, pn.pane.HTML)
                else "".join(map(shown, getattr(part, "objects", ())))
            )

        return shown(self.layout).replace("&#34;", '"')


@pytest.fixture
def session():
    return Session()


def test_the_threshold_moves_the_calls_without_a_refit(session):
    session.choose("predict", NEW)
    result, validation = session.state.result, session.state.validation
    session.change(threshold=0.0)
    assert session.state.result is result
    assert session.state.validation is validation
    assert "<b>0</b> missed" in session.html
    assert [row["predicted"] for row in session.predictions()] == ["yes", "yes"]
    assert json.loads(session.download("classify.results"))["cross_validation"]["recall"] == 1


def test_costs_set_the_threshold_in_one_click(session):
    session.act("fold.classify.costs")
    session.change(cost_fp=5, cost_fn=45)
    session.act("classify.use-threshold", "cost")
    assert session.state.settings.threshold == session.state.model.threshold == 0.1


def test_a_cancelled_check_leaves_no_scores_and_can_be_run_again(session):
    session.state.param.watch(lambda change: change.new and session.runner.stop(), "result")
    session.change(omit=["region"])
    assert "Brier" not in session.html
    with pytest.raises(Refusal, match="not complete"):
        session.act("classify.results")
    session.act("classify.validate")
    assert "Brier" in session.html


def test_predictions_follow_the_model(session):
    assert len(session.predictions()) == 120
    session.choose("predict", NEW)
    before = session.predictions()
    session.change(feature=["months"])
    after = session.predictions()
    assert ("Unseen" in before[1]["note"], after[1]["note"]) == (True, "")
    assert before[0]["probability"] != after[0]["probability"]


def test_a_file_with_semicolons_can_have_its_predictions_the_same_way(session):
    assert "With semicolons" not in session.html
    session.choose("predict", ChosenFile("neu.csv", NEW.content.replace(b",", b";")))
    assert "With semicolons" in session.html
    session.act("classify.predictions", "semicolons")
    assert b"Nord;pro;20;5;0," in session.take("download")[0]["content"]


@pytest.mark.parametrize(
    ("key", "name", "text"),
    [
        ("py", "members-analysis.py", b"statsmodels"),
        ("R", "members-analysis.R", b"glm("),
        ("standard", "members-scoring.sql", b'"months"'),
        ("spark", "members-scoring.sql", b"`months`"),
        ("bigquery", "members-scoring.sql", b"FLOAT64"),
    ],
)
def test_each_code_button_gives_its_own_language(session, key, name, text):
    if name.endswith(".sql"):
        session.act("classify.dialect", "", key)
    session.act("classify.query" if name.endswith(".sql") else "classify.script", key)
    (download,) = session.take("download")
    assert (download["name"], text in download["content"]) == (name, True)


def test_a_script_for_an_example_comes_with_the_file_that_it_reads():
    session = Session("data=titanic", None)
    session.settle()
    session.act("classify.script", "py")
    data, script = session.take("download")
    assert data["content"].count(b"\n") == 892
    assert data["name"].encode() in script["content"]


def test_a_far_out_case_is_never_called_certain(session):
    session.act("fold.classify.case")
    session.act("classify.type", "0", "-5000")
    assert "<b>&gt;99.9%</b>" in session.html


def test_a_file_that_cannot_be_predicted_never_downloads_another_files_predictions(session):
    session.choose("predict", NEW)
    session.choose("predict", ChosenFile("other.csv", b"months,plan\n1,pro\n"))
    assert 'no column "spend" or "region"' in session.html
    assert session.take("alert") == []
    session.act("classify.predictions")
    assert session.take("download") == []


def test_a_test_file_takes_the_place_of_cross_validation_unless_it_is_unusable(session):
    session.choose("test", MEMBERS)
    assert "all of its rows already seen in training" in session.html
    assert "observed; slope 1.0" in session.html
    session.choose("test", NEW)
    assert 'no column "left"' in session.take("alert")[0]["text"]
    assert "5-fold cross-validation" in session.html


def test_a_download_that_waits_for_a_test_files_answer_leads_to_the_question():
    def weighed(unit):
        return "w,y\n" + "".join(f"{50 + i} {unit},{i % 3 // 2}\n" for i in range(60))

    session = Session("target=y", ChosenFile("kg.csv", weighed("kg").encode()))
    session.choose("test", ChosenFile("lbs.csv", weighed("lbs").encode()))
    (chosen,) = session.take("reveal")
    assert f'data-place="{chosen["place"]}"' in session.html
    with pytest.raises(Refusal, match="question about the test file"):
        session.act("classify.results")
    assert session.take("reveal") == [chosen]
    session.act("classify.forget-test")
    assert json.loads(session.download("classify.results"))["rows_used"] == 60


def test_a_saved_model_dropped_on_a_new_page_predicts_the_same(session):
    session.choose("predict", NEW)
    colleague = Session("", ChosenFile("model.json", session.download("classify.save")))
    colleague.choose("predict", NEW)
    assert colleague.predictions() == session.predictions()


def test_a_damaged_model_file_leaves_the_analysis_as_it_was(session):
    model = session.state.model
    with pytest.raises(Refusal, match="damaged"):
        session.choose("data", ChosenFile("model.json", session.download("classify.save")[:500]))
    assert session.state.model is model


def test_a_shared_model_says_when_it_calls_a_case_positive(session):
    session.change(threshold=0.25)
    colleague = Session("", ChosenFile("model.json", session.download("classify.save")))
    assert "when that probability is 0.25 or more" in colleague.html


def test_a_model_link_cut_short_says_so(session):
    session.act("classify.copy-model")
    colleague = Session(session.take("copy")[0]["text"].partition("#")[2][:-30], None)
    assert "cut short" in colleague.html
    assert "Download predictions" not in colleague.html


def test_only_the_link_asked_for_carries_the_table(session):
    assert "table=" not in session.view.share()[0]
    session.act("classify.copy-table")
    colleague = Session(session.take("copy")[0]["text"].partition("#")[2], None)
    colleague.settle()
    assert colleague.state.file.content == MEMBERS.content
    assert colleague.state.validation.to_dict(0.5) == session.state.validation.to_dict(0.5)


def test_folded_questions_are_worked_out_when_opened_and_again_for_each_model(session):
    assert "SMOTE</th>" not in session.html
    for fold in ("path", "learning", "balancing"):
        session.act(f"fold.{fold}")
    first = session.html
    assert all(text in first for text in ("SMOTE</th>", "after training on", "6 coefficients for"))
    session.change(feature=["months", "plan"])
    assert "3 coefficients for" in session.html
    assert session.take("alert") == []


def test_several_classes_get_scores_by_class_and_no_threshold():
    session = Session("target=plan")
    for fold in ("path", "learning", "balancing", "classify.case"):
        session.act(f"fold.{fold}")
    assert "Class by class" in session.html
    assert "false alarms" not in session.html
    assert session.take("alert") == []


def test_hostile_names_stay_text():
    hostile = "<img src=x onerror=alert(1)>"
    content = MEMBERS.content
    for word in (b"plan", b"basic", b"yes", b"months"):
        content = content.replace(word, hostile.encode() + word)
    session = Session(file=ChosenFile(hostile, content))
    session.choose("predict", ChosenFile(hostile, content))
    others = [f"classify.{name}" for name in ("case", "share", "method", "costs")]
    for fold in ("path", "balancing", *others):
        session.act(f"fold.{fold}")
    session.act("classify.type", "0", f'">{hostile}')
    assert session.html.count("&lt;img") > 15
    assert "<img" not in session.html
