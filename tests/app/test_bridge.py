"""Also holds the private parts of Panel and Bokeh that the bridge relies on."""

import json
import sys

import numpy as np
import panel as pn
import pytest
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

from lrweb.app import shell
from lrweb.app.page import Page
from lrweb.app.transport.bridge import Bridge
from lrweb.app.transport.documents import adapt_panel
from lrweb.data.grid.limits import MAX_FILE_BYTES
from lrweb.notices import Refusal
from lrweb.settings.base import BaseSettings
from tests.app.native_panel import adapt_as_in_browser

FILE = {"type": "file", "purpose": "data", "name": "a.csv", "content": 0, "ticket": 0}


class ToyView(pn.viewable.Viewer):
    def __init__(self, page, runner):
        super().__init__()
        self.settings = BaseSettings()
        self.slider = pn.widgets.FloatSlider(start=0, end=1, value=0.5)
        self.slider.param.watch(self._moved, "value")
        self.text = pn.pane.HTML("")
        self.source = ColumnDataSource({"x": np.zeros(2)})
        self.layout = pn.Column()
        page.on_action("more", lambda action: self.layout.append(pn.pane.HTML(action.value)))
        page.on_action("flash", self._flash)
        page.on_file("data", lambda file: page.download(file.name, file.content, "text/csv"))

    def _moved(self, event):
        if event.new == 0:
            raise Refusal("Not zero.")
        self.settings.threshold = self.slider.value = min(event.new, 0.9)
        for draft in ["first", "last"]:
            self.text.object = draft
        self.source.data.update(x=np.zeros(3))
        self.source.data.update(x=np.array([event.new, 2.0]))

    def _flash(self, _):
        self.layout.append(pn.pane.HTML(""))
        self.layout[-1].object = "fleeting"
        self.layout.pop(-1)

    def open(self, fragment):
        self.settings, problems = BaseSettings.read_link(fragment)
        return problems

    def share(self):
        return self.settings.to_link(), "It holds no file."

    def __panel__(self):
        plot = figure()
        plot.line("x", "x", source=self.source)
        self.layout.objects = [self.slider, self.text, plot]
        return self.layout


class Talk:
    def __init__(self):
        self.bridge = Bridge()
        (self.opening,) = self(type="open", fragment="")
        self.slider = self.opening["document"]["roots"][0]["attributes"]["children"][0]["id"]

    def __call__(self, given=(), **message):
        reply, self.contents = self.bridge.turn(json.dumps([message]), given)
        self.status = json.loads(reply)["status"]
        return json.loads(reply)["messages"]

    def sliding(self, value):
        event = {"kind": "ModelChanged", "model": {"id": self.slider}, "attr": "value"}
        return {"type": "change", "view": "lab", "event": event | {"new": value}}

    def slide(self, value):
        return self(**self.sliding(value))


@pytest.fixture(scope="module", autouse=True)
def _toy_views():
    with pytest.MonkeyPatch.context() as patch:
        adapt_as_in_browser(patch)
        patch.setitem(sys.modules, "toy", sys.modules[__name__])
        patch.setattr(shell, "VIEWS", dict.fromkeys(shell.VIEWS, "toy:ToyView"))
        yield


@pytest.fixture
def talk():
    return Talk()


def test_adapting_panel_fails_by_name_if_a_method_has_gone(monkeypatch):
    monkeypatch.delattr(type(pn.state), "_add_busy_event")
    with pytest.raises(AttributeError, match="has no _add_busy_event to override"):
        adapt_panel()


def test_a_document_names_no_style_sheet_on_another_host(talk):
    assert "http" not in json.dumps(talk.opening)


def test_one_change_comes_back_as_one_patch_with_no_echo_and_no_drafts(talk):
    (patch,) = talk.slide(0.25)
    ((text,), (source,)) = patch["events"], patch["sources"]
    assert (text["attr"], text["new"]) == ("text", "last")
    assert source["columns"] == {"x": {"span": [0, 2]}}
    assert np.frombuffer(talk.contents[0]).tolist() == [0.25, 2.0]
    assert talk.status["fragment"] == "v=1&view=lab&threshold=0.25"


def test_a_part_added_later_reaches_the_page(talk):
    (patch,) = talk(type="action", name="more", key="", value="unfolded")
    assert "unfolded" in json.dumps(patch)


def test_a_part_that_came_and_went_within_a_turn_is_never_mentioned(talk):
    assert "fleeting" not in json.dumps(talk(type="action", name="flash", key="", value=""))


def test_a_value_that_python_corrects_goes_back_to_its_control(talk):
    (patch,) = talk.slide(1.0)
    assert [e["new"] for e in patch["events"] if e["model"]["id"] == talk.slider] == [0.9]


def test_a_correction_does_not_come_back_over_a_newer_change_in_the_same_turn(talk):
    reply, _ = talk.bridge.turn(json.dumps([talk.sliding(1.0), talk.sliding(0.4)]))
    (patch,) = json.loads(reply)["messages"]
    assert talk.slider not in [event["model"]["id"] for event in patch["events"]]


def test_a_refusal_inside_a_control_becomes_an_alert_and_the_control_goes_on_working(talk, caplog):
    assert talk.slide(0) == [{"type": "alert", "text": "Not zero."}]
    assert "Not zero." not in caplog.text
    assert talk.slide(0.3)[0]["type"] == "patch"


def test_a_fault_is_shown_and_logged_with_its_traceback(talk):
    alert, fault = talk(type="action", name="unheard of", key="", value="")
    assert "KeyError" in alert["text"]
    assert "Traceback" in fault["text"]


def test_each_view_keeps_its_own_settings(talk):
    talk.slide(0.25)
    talk(type="switch", view="classify", fragment="view=classify&seed=3")
    assert talk.status["fragment"] == "v=1&view=classify&seed=3"
    assert talk(type="switch", view="lab", fragment="view=lab") == []
    assert talk.status["fragment"] == "v=1&view=lab&threshold=0.25"


def test_a_copied_link_is_whole_and_says_what_it_leaves_out(talk):
    talk(type="surroundings", values={"address": "https://example.org/lr/"})
    (copy,) = talk(type="share")
    assert copy["text"] == "https://example.org/lr/#v=1&view=lab"
    assert copy["confirmation"] == "Link copied. It holds no file."


@pytest.mark.parametrize(("length", "warnings"), [(1_900, 0), (25_000, 1), (1_100_000, 2)])
def test_a_long_link_is_copied_whole_with_a_warning(length, warnings):
    sent = []
    Page(sent.append).copy_link("x" * length)
    said = sent[0]["confirmation"]
    assert len(sent[0]["text"]) == length + 1
    assert ("mail and chat may cut it" in said) + ("Firefox cannot open" in said) == warnings


def test_files_travel_as_bytes_both_ways(talk):
    content = bytes(range(256))
    (download,) = talk([lambda: content], **FILE, size=256)
    assert talk.contents[int(download["content"]["id"])] == content


@pytest.mark.parametrize(("size", "words"), [(MAX_FILE_BYTES + 1, "250 MB"), (9, "not be read")])
def test_a_file_that_did_not_arrive_is_refused_with_the_cause(talk, size, words):
    (alert,) = talk([bytes], **FILE, size=size)
    assert words in alert["text"]


def test_first_plots_from_another_document_are_replaced_not_patched():
    reply, _ = Bridge().turn(json.dumps([{"type": "adopt", "signature": "another"}]))
    assert [message["type"] for message in json.loads(reply)["messages"]] == ["document"]


def test_a_chore_waits_to_be_asked_for_and_fails_without_an_alert(talk, capsys):
    def failing():
        yield "a step"
        raise OSError("no connection")

    talk.bridge._runner.when_idle("lab", failing())
    for message in ("frame", "chore"):
        talk(type=message, seconds=0)
        assert (talk.status["chores"], talk.status["working"]) == (True, False)
    assert talk(type="chore") == []
    assert not talk.status["chores"]
    assert "no connection" in capsys.readouterr().err


def test_a_new_part_reaches_the_page_though_a_control_moves_in_the_same_turn(talk):
    unfold = {"type": "action", "name": "more", "key": "", "value": "unfolded"}
    reply, _ = talk.bridge.turn(json.dumps([unfold, talk.sliding(0.4)]))
    assert "unfolded" in reply
