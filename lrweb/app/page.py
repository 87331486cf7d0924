"""All that Python asks of the browser, and all that the browser tells Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import param

from lrweb.app.keeping import Keeping
from lrweb.link import write_pairs
from lrweb.notices import Message
from lrweb.translation import N_, language
from lrweb.wording import paragraph, say

Envelope = Mapping[str, Any]

_LIMITS = {
    2_000: N_("It has {n:count} characters: mail and chat may cut it, so send it in a text file."),
    1_048_576: N_("Firefox cannot open a link of more than {most:count}."),
}


@dataclass(frozen=True)
class ChosenFile:
    """A file that the visitor chose, dropped or pasted."""

    title: str | Message
    content: bytes
    ticket: int | None = field(default=None, compare=False)  # the page's number for its copy
    on_disk: bool = field(default=True, compare=False)  # false if it came inside an analysis

    @property
    def name(self) -> str:
        return str(self.title)


@dataclass(frozen=True)
class Action:
    """A use of `<button|input|select data-action="NAME" data-key="KEY">` in an HTML pane.

    `value` is the element's value; for a checkbox, "true" or "false".
    """

    key: str
    value: str


class Page(param.Parameterized):
    """The browser, as the views see it. In a test, `Page(sent.append)` records the requests."""

    dark = param.Boolean(False, doc="Whether the visitor's system asks for dark colours.")
    reduced_motion = param.Boolean(False, doc="Whether it asks for less animation.")
    unsaved = param.Boolean(False, doc="While true, leaving the page asks first.")
    address = param.String("", doc="The page's address without its fragment.")
    language_chosen = param.Boolean(False, doc="Whether links name the language.")
    open_file = param.Parameter(None, doc="The ChosenFile on show, to send again after a crash.")
    own_data = param.Parameter(None, doc="What Classify has read, for the Lab to borrow.")
    stroke = param.String("ended", doc="Of the latest drag: begun, ended or cancelled.")

    def __init__(self, send: Callable[[Envelope], None]) -> None:
        super().__init__()
        self._send = send
        self.keep = Keeping()
        self._file_handlers: dict[str, Callable[[ChosenFile], None]] = {}
        self._action_handlers: dict[str, Callable[[Action], None]] = {}

    def successor(self, keeping: bool) -> "Page":
        """The same browser, for views that are built anew. The old ones hear no more of it."""
        page = Page(self._send)
        page.param.update(**{k: x for k, x in self.param.values().items() if k != "name"})
        if keeping:
            page.keep = self.keep.successor()
        return page

    def download(self, name: str, content: bytes, media_type: str) -> None:
        self._send({"type": "download", "name": name, "content": content, "media": media_type})

    def save_picture(self, name: str, svg: str) -> None:
        """Download it as a PNG of 300 dots an inch."""
        failure = say("This browser cannot make so large a picture. Download it as SVG instead.")
        self._send({"type": "picture", "name": name, "svg": svg, "failure": failure})

    def copy(self, text: str, html: str | None = None, confirmation: str = "") -> None:
        confirmation = confirmation or say("Copied.")
        self._send({"type": "copy", "text": text, "html": html, "confirmation": confirmation})

    def copy_link(self, fragment: str, remark: str = "") -> None:
        """Copy this page's address with that fragment, and warn if it may not arrive whole."""
        link = f"{self.address}#{fragment}"
        if self.language_chosen:
            link += "&" + write_pairs([("lang", language())])
        n = len(link)
        warnings = (say(text, n=n, most=most) for most, text in _LIMITS.items() if n > most)
        self.copy(link, confirmation=paragraph(say("Link copied."), remark, *warnings))

    def reveal(self, place: str) -> None:
        """Scroll, if need be, to the open view's element with `data-place="PLACE"`."""
        self._send({"type": "reveal", "place": place})

    def mark(self, name: str) -> None:
        """Set the performance mark `lrweb:NAME` once this turn's changes have been painted."""
        self._send({"type": "mark", "name": name})

    def tick_off(self, lesson: str) -> None:
        """Mark a lesson's challenge as met. The page keeps the ticks, to show without Python."""
        self._send({"type": "met", "lesson": lesson})

    def alert(self, text: str) -> None:
        """Show a refusal. It stays until it is dismissed or the visitor's next change."""
        self._send({"type": "alert", "text": text})

    def announce(self, text: str) -> None:
        """Show a passing remark, which screen readers speak."""
        self._send({"type": "announce", "text": text})

    def on_file(self, purpose: str, handler: Callable[[ChosenFile], None]) -> None:
        """Take the files of `<input type="file" data-file="PURPOSE">`.

        Dropped files and pasted cells have the purpose "data", unless they land on an element
        with a `data-file` of its own. After a crash, the open file comes again as "restored".
        """
        self._file_handlers[purpose] = handler

    def on_action(self, name: str, handler: Callable[[Action], None]) -> None:
        """Take the clicks and changes of elements with `data-action="NAME"`, in any view."""
        self._action_handlers[name] = handler

    def choose_file(self, purpose: str, file: ChosenFile) -> None:
        self._file_handlers[purpose](file)

    def act(self, name: str, key: str = "", value: str = "") -> None:
        self._action_handlers[name](Action(key, value))

    def step_history(self, view: str, step: str) -> None:
        """The keys for "undo" or "redo", in a view that may have no history."""
        if history_action(view) in self._action_handlers:
            self.act(history_action(view), step)


def history_action(view: str) -> str:
    return f"history.{view}"
