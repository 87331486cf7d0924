"""A view as a Bokeh document that is kept in step with its copy in the page.

The document has no session, so Panel runs every callback at once and needs no event loop.
All of Panel's private names that lrweb relies on are in this file, and Bokeh's in `models.py`.
"""

import hashlib
import logging
from collections.abc import Callable
from typing import Any

from bokeh.document import Document
from bokeh.document.events import (
    ColumnDataChangedEvent,
    DocumentChangedEvent,
    DocumentPatchedEvent,
    ModelChangedEvent,
)
from bokeh.util import serialization
from panel.io.state import state
from panel.pane import HTML
from panel.reactive import Syncable
from panel.theme import Design
from panel.viewable import Viewable
from panel.widgets import Widget

from lrweb.app.transport.columns import ColumnPacker
from lrweb.app.transport.models import ModelIndex, PatchSerializer, adapt_models
from lrweb.app.transport.overriding import override

_FROM_PAGE: Any = object()


class ViewDocument:
    """Gathers the changes that Python makes, to send them as one patch."""

    def __init__(self, view: Viewable) -> None:
        self._document = Document()
        self._models = self._document.models = ModelIndex(self._document)
        self._document.add_root(view.get_root(self._document))
        self._models.catch_up()
        # Otherwise Panel drops a layout's changes, as not yet of use to anyone.
        state._connected[self._document] = True
        self._changes: list[DocumentPatchedEvent] = []
        self._columns: dict[Any, set[str]] = {}  # the changed columns, by data source
        self._document.on_change(self._gather)

    def signature(self) -> str:
        """Equal for two documents if patches for one fit the other."""
        self._models.catch_up()
        models = sorted(f"{model.id} {type(model).__name__}" for model in self._models)
        return hashlib.sha256(" ".join(models).encode()).hexdigest()

    def whole(self) -> Any:
        """The document as it is now. Patches start from here."""
        self._forget_changes()
        return self._document.to_json().content

    def assume_known(self) -> None:
        """Let patches start from here, since the page has this document already."""
        self._forget_changes()
        self._models.flush_synced()

    def take_patch(self) -> dict[str, Any] | None:
        if not (self._changes or self._columns):
            return None
        models = self._models
        models.catch_up()
        serializer = PatchSerializer(models)
        events = serializer.encode([event for event in self._changes if _fits(event, models)])
        packer = ColumnPacker(serializer.encode)
        sources = []
        for source, names in self._columns.items():
            if source.document is self._document:
                columns = {name: packer.pack(source.data[name]) for name in names & {*source.data}}
                whole = names >= source.data.keys()
                sources.append({"id": source.id, "whole": whole, "columns": columns})
        models.flush_synced(lambda model: not serializer.has_ref(model))
        self._forget_changes()
        return {"events": events, "sources": sources, "numbers": packer.numbers()}

    def apply(self, event: Any) -> None:
        if event["kind"] == "ModelChanged":
            # The visitor's change overtakes one that Python made earlier in this turn.
            changed = event["model"]["id"], event["attr"]
            self._changes = [earlier for earlier in self._changes if _subject(earlier) != changed]
        self._document.apply_json_patch({"events": [event]}, setter=_FROM_PAGE)

    def _gather(self, event: DocumentChangedEvent) -> None:
        if not isinstance(event, DocumentPatchedEvent) or event.setter is _FROM_PAGE:
            return
        if isinstance(event, ColumnDataChangedEvent):
            source: Any = event.model
            self._columns.setdefault(source, set()).update(event.cols or source.data)
        elif not any(earlier.combine(event) for earlier in reversed(self._changes)):
            self._changes.append(event)

    def _forget_changes(self) -> None:
        self._models.catch_up()
        self._changes.clear()
        self._columns.clear()


def _subject(event: DocumentPatchedEvent) -> tuple[str, str] | None:
    return (event.model.id, event.attr) if isinstance(event, ModelChangedEvent) else None


def _fits(event: DocumentPatchedEvent, models: ModelIndex) -> bool:
    """A model that the page does not know is new and travels whole, or has come and gone."""
    return not isinstance(event, ModelChangedEvent) or models.is_in_page(event.model)


def number_models_from(first: int) -> None:
    """So that a view gets the ids that it had at build time, whatever was built before it."""
    serialization._simple_id = first


def adapt_panel(patch: Callable[[Any, str, Any], None] = override) -> None:
    """Switch off what Panel and Bokeh do for servers and notebooks, by `patch`."""
    adapt_models(patch)
    process = Syncable._process_param_change

    # Panel links each component to style sheets on a CDN. The page brings its own.
    def process_without_panel_css(self: Syncable, params: dict[str, Any]) -> dict[str, Any]:
        properties = process(self, {k: v for k, v in params.items() if k != "stylesheets"})
        if "stylesheets" in params:
            properties["stylesheets"] = params["stylesheets"]
        return properties

    patch(Syncable, "_process_param_change", process_without_panel_css)
    # A design would link to the CDN too, for its theme.
    plain = Design()
    patch(Viewable, "_instantiate_design", lambda *_: plain)
    # Text is sent unescaped, which spares the page nearly half of an update. See site/look.js.
    patch(HTML, "_transform_object", lambda self, obj: {"object": obj or ""})
    # Going through all of a pane's properties for each new text adds a fifth to a turn of the Lab.
    patch(HTML, "_update", lambda self, ref, model: model.update(text=self.object or ""))
    # Panel's busy flag, which nothing reads, adds over a tenth to a turn and would start a timer.
    for name in ("_add_busy_event", "_remove_busy_event"):
        patch(type(state), name, lambda *_: None)
    # A slider's label holds its value. Copying that to its unused `name` adds a tenth too.
    patch(Widget, "_sync__name", lambda *_: None)
    # Panel logs every exception that passes through a widget, refusals included.
    patch(logging.getLogger("panel.reactive"), "disabled", True)
