"""A change of language builds the views anew, and loses nothing that the visitor has done."""

import json
import re

import pytest

from lrweb.app.transport.bridge import Bridge
from lrweb.settings.classify import Settings
from lrweb.translation import speaking
from tests.app.native_panel import adapt_as_in_browser

TABLE = "y,x,z\n" + "".join(f"{(n * 7) % 5 > 1},{n % 11},{n % 7}\n" for n in range(60))


class Talk:
    def __init__(self):
        self.bridge, self.heard = Bridge(), []

    def __call__(self, *messages, files=()):
        while True:
            reply = json.loads(self.bridge.turn(json.dumps(messages), files)[0])
            self.heard += reply["messages"]
            self.status, messages = reply["status"], ()
            if not self.status["working"]:
                assert not [each["text"] for each in self.heard if each["type"] == "fault"]
                return

    def open(self, fragment):
        self({"type": "open", "fragment": fragment})

    def act(self, name, key="", value=""):
        self({"type": "action", "name": name, "key": key, "value": value})

    def speak(self, language, chosen=True):
        self({"type": "language", "language": language, "chosen": chosen})

    @property
    def view(self):
        return self.bridge._shell.view

    @property
    def html(self):
        models = self.bridge._documents[self.status["view"]]._document.models
        return " ".join(each.text for each in models if type(each).__name__ == "HTML")


@pytest.fixture
def talk(monkeypatch):
    adapt_as_in_browser(monkeypatch)
    with speaking("en"):
        yield Talk()


def _file(content=TABLE):
    message = {"type": "file", "purpose": "data", "name": "own.csv", "content": 0, "ticket": 0}
    return message | {"size": len(content)}, [content.encode]


def test_classify_keeps_its_file_result_pin_history_folds_and_typed_text(talk):
    talk.open("view=classify&target=y")
    message, files = _file()
    talk(message, files=files)
    for fold in ("compare", "classify.case", "prepare"):
        talk.act(f"fold.{fold}")
    talk.act("compare.pin")
    talk.view.settings.feature = ["x"]
    talk()
    talk.act("classify.type", "0", "4.321")
    talk.act("prepare.add", "formula")
    talk.act("prepare.text", value="x * 987")
    talk.act("tabs.estimates", "coefficients")
    before, state, status = talk.html, talk.view.state, talk.status

    talk.speak("zh")
    now = talk.view.state
    assert now is not state
    assert (now.result, now.pin, now.file) == (state.result, state.pin, state.file)
    assert talk.status == status
    assert 'value="4.321"' in talk.html
    assert ">\nx * 987<" in talk.html
    for pattern in (
        r'data-action="([^"]*)"[^>]*aria-expanded="true"',
        r'key="(\w*)" aria-pressed="t',
    ):
        assert sorted(re.findall(pattern, talk.html)) == sorted(re.findall(pattern, before)) != []
    talk({"type": "history", "step": "undo"})
    assert now.settings.feature == []


def test_a_file_that_is_being_read_is_not_lost(talk):
    talk.open("view=classify&target=y")
    message, files = _file()
    talk(message, {"type": "language", "language": "zh", "chosen": True}, files=files)
    assert {"type": "language", "language": "zh"} in talk.heard
    assert talk.view.state.result.study.rows_used == 60


def test_long_work_does_not_hold_it_up_and_can_then_be_cancelled(talk):
    def turn(*messages):
        return json.loads(talk.bridge.turn(json.dumps(messages))[0])

    turn({"type": "open", "fragment": "view=classify&data=churn&validation=bootstrap&degree=2"})
    while not talk.bridge._runner.running("classify.validate"):
        turn()
    changed = {"type": "language", "language": "zh"}
    heard = turn(changed | {"chosen": True})["messages"]
    while changed not in heard:
        assert talk.view.state.validation is None
        heard = turn()["messages"]
    while not talk.bridge._runner.running("classify.validate"):
        turn()
    assert not turn({"type": "cancel"})["status"]["working"]
    assert talk.view.state.result is not None


def test_a_view_out_of_sight_keeps_its_step_history_and_unfinished_rule_through_two_changes(talk):
    talk.open("data=circles&step=3&optimizer=custom")
    talk.view.settings.degree = 2
    talk()
    talk.act("lab.rule", value="w = w - (")
    link = talk.status["fragment"]
    talk.open("view=learn&lesson=score")
    lesson = talk.status["fragment"]
    talk.speak("zh")
    assert talk.status["fragment"] == lesson
    talk.speak("en")
    talk({"type": "switch", "view": "lab", "fragment": ""})
    assert talk.status["fragment"] == link
    assert "w = w - (</textarea>" in talk.html
    talk({"type": "history", "step": "undo"})
    assert talk.view.settings.degree == 1


@pytest.mark.parametrize(("chosen", "ending"), [(True, "view=lab&lang=zh"), (False, "view=lab")])
def test_a_copied_link_names_the_language_only_if_someone_chose_it(talk, chosen, ending):
    talk.speak("zh", chosen)
    talk.open("")
    talk({"type": "share"})
    assert next(x["text"] for x in talk.heard if x["type"] == "copy").endswith(ending)


def test_a_links_language_is_no_setting_and_must_be_one_that_exists():
    assert Settings.from_link("lang=zh&target=y").to_link() == "v=1&view=classify&target=y"
    (problem,) = Settings.read_link("lang=..")[1]
    assert "lang=.." in problem


def test_a_draft_outlasts_it_though_other_settings_have_changed_since_it_was_begun(talk):
    talk.open("view=classify&data=titanic")
    talk.act("fold.prepare")
    talk.act("prepare.add", "formula")
    talk.act("prepare.text", value="Age * 987")
    talk.act("classify.remedy", "omit=Fare")
    talk.speak("zh")
    assert "Age * 987</textarea>" in talk.html


def test_a_teachers_table_of_answers_is_worked_out_again(talk):
    task = "https://example.org/#v=1&view=lab&goal=accuracy%3E%3D0.5"
    talk.open("view=lab")
    talk.act("fold.lab.homework")
    talk.act("lab.homework", "check")
    talk.act("lab.answers", "link", task)
    talk.act("lab.answers", "pasted", f"{task}&student=Ada")
    talk.act("lab.answers", "check")
    assert "<td>Ada</td><td>yes</td>" in talk.html
    talk.speak("zh")
    assert "<td>Ada</td><td>是</td>" in talk.html
