"""Python's end of the conversation with the page, which goes in turns.

The page sends all that has happened since the last turn. Python answers each message, works for
one slice of time, and replies with what changed. Only one turn is ever under way, so nothing
can pile up. Bytes travel beside the JSON, which names them by position.
"""

import importlib
import itertools
import json
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from bokeh.core.serialization import Buffer

from lrweb.app.page import ChosenFile, Envelope, Page
from lrweb.app.runner import Runner, explain
from lrweb.app.shell import Shell
from lrweb.app.transport.documents import ViewDocument, number_models_from
from lrweb.data.grid.limits import check_file_size
from lrweb.notices import Message, Refusal
from lrweb.plots.base import Plot
from lrweb.translation import SOURCE_LANGUAGE, language, set_language

Reader = Callable[[], bytes]


class Bridge:
    def __init__(self) -> None:
        self._outbox: list[Envelope] = []
        self._page = Page(self._outbox.append)
        self._runner = Runner(self._page)
        self._shell = Shell(self._page, self._runner)
        self._documents: dict[str, ViewDocument] = {}
        self._in_page: set[str] = set()
        self._language = language()  # the one that the visitor wants
        self._first_ids = itertools.count(10**8, 10**8)

    def prepare_lab(self) -> None:
        """Build the default Lab with no page attached. The memory snapshot holds the result."""
        self._shell.switch("lab", "")
        self._runner.finish()
        self._document("lab").assume_known()

    def prepare(self, view: str) -> None:
        """Build a view that no link has opened yet, also for the snapshot."""
        self._document(view)
        self._runner.finish()

    def turn(self, request: str, files: Sequence[Reader] = ()) -> tuple[str, list[bytes]]:
        """A file is copied in only when its message comes up, since that may run out of memory."""
        for message in json.loads(request):
            view = self._shell.name
            with self._reporting():
                self._receive(message, files)
            if self._shell.name != view:
                self._runner.pause_animations()
        with self._reporting():
            self._runner.advance()
            self._page.keep.hand_on()
        with self._reporting():
            self._change_language()
        with self._reporting():
            self._send_changes()
        reply = _encode({"messages": self._outbox, "status": self._status()})
        self._outbox.clear()
        return reply

    def _receive(self, message: Envelope, files: Sequence[Reader]) -> None:
        match message["type"]:
            case "surroundings":
                self._page.param.update(**message["values"])
                Plot.set_dark(self._page.dark)
            case "language":
                self._language = message["language"]
                self._page.language_chosen = message["chosen"]
                self._change_language()
            case "adopt":
                self._adopt(message["signature"])
            case "open":
                self._shell.open(message["fragment"])
            case "switch":
                self._shell.switch(message["view"], message["fragment"])
            case "chore":
                self._step_chore()
            case "share":
                self._shell.copy_link()
            case _:
                self._pass_to_view(message, files)

    def _pass_to_view(self, message: Envelope, files: Sequence[Reader]) -> None:
        match message["type"]:
            case "change":
                self._documents[message["view"]].apply(message["event"])
            case "action":
                self._page.act(message["name"], message["key"], message["value"])
            case "history":
                self._page.step_history(self._shell.name, message["step"])
            case "stroke":
                self._page.stroke = message["phase"]
            case "file":
                self._take_file(message, files[message["content"]]())
            case "frame":
                self._runner.draw_frame(message["seconds"])
            case "cancel":
                self._runner.stop()

    def _change_language(self) -> None:
        """What the visitor has asked for, such as to read a file, ends first, so is not lost."""
        if self._language == language() or self._runner.owes_the_visitor:
            return
        wanted, self._language = self._language, language()
        if wanted != SOURCE_LANGUAGE:
            # In the browser, this is what installs the language's pack.
            importlib.import_module(f"lrweb.locale.{wanted}")
        self._runner.pause_animations()
        # The Lab in the snapshot has never been shown, and is simply dropped.
        shown = bool(self._in_page)
        page = self._page.successor(keeping=shown)
        number_models_from(next(self._first_ids))
        set_language(wanted)
        self._language, self._page, self._runner = wanted, page, Runner(page)
        self._documents.clear()
        self._in_page.clear()
        if shown:
            self._outbox.append({"type": "language", "language": wanted})
            self._shell = self._shell.successor(page, self._runner)
        else:
            self._shell = Shell(page, self._runner)

    def _step_chore(self) -> None:
        """The visitor asked for nothing, so a failure, as when offline, is only logged."""
        try:
            self._runner.step_chore(self._shell.name)
        except Exception:
            traceback.print_exc()

    def _take_file(self, message: Envelope, content: bytes) -> None:
        check_file_size(message["size"])
        if len(content) != message["size"]:
            raise Refusal(Message("cannot_read.chosen", name=message["name"]))
        file = ChosenFile(message["name"], content, message["ticket"])
        self._page.choose_file(message["purpose"], file)

    def _adopt(self, signature: str) -> None:
        """Take over the Lab that the page has drawn from the build's own run, if it matches."""
        self.prepare_lab()
        if self._documents["lab"].signature() == signature:
            self._in_page.add("lab")

    def _document(self, name: str) -> ViewDocument:
        if name not in self._documents:
            self._documents[name] = ViewDocument(self._shell.prepare(name).__panel__())
        return self._documents[name]

    def _send_changes(self) -> None:
        for name in self._in_page:
            if patch := self._documents[name].take_patch():
                self._outbox.append({"type": "patch", "view": name, **patch})
        name = self._shell.name
        if name and name not in self._in_page:
            document = self._document(name)
            whole = {"document": document.whole(), "signature": document.signature()}
            self._outbox.append({"type": "document", "view": name, **whole})
            self._in_page.add(name)

    def _status(self) -> Envelope:
        name, progress = self._shell.name, self._runner.progress
        return {
            "view": name,
            "fragment": name and self._shell.address(),
            "working": self._runner.busy,
            "restSeconds": self._runner.seconds_until_due(),
            "chores": self._runner.has_chore(name),
            "animating": self._runner.animating,
            "progress": progress
            and {"label": str(progress.message), "fraction": progress.fraction},
            "ticket": self._page.open_file and self._page.open_file.ticket,
            "unsaved": self._page.unsaved,
        }

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Whatever goes wrong, the visitor is told and the page goes on working."""
        try:
            yield
        except Exception as error:
            self._page.alert(str(explain(error)))
            if not isinstance(error, Refusal | MemoryError):
                self._outbox.append({"type": "fault", "text": traceback.format_exc()})


def _encode(reply: Envelope) -> tuple[str, list[bytes]]:
    contents: list[bytes] = []

    def set_aside(value: object) -> dict[str, str]:
        if not isinstance(value, Buffer | bytes):
            raise TypeError(f"{type(value).__name__} cannot be sent to the page")
        contents.append(value.to_bytes() if isinstance(value, Buffer) else value)
        return {"id": str(len(contents) - 1)}

    return json.dumps(reply, default=set_aside, separators=(",", ":")), contents
