"""A view as a Bokeh document that is kept in step with its copy in the page.

The document has no session, so Panel runs every callback at once and needs no event loop.
All of Panel's private names that lrweb relies on are in this file.
"""

import hashlib
import logging
from typing import Any

from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import ColumnDataChangedEvent, DocumentChangedEvent, DocumentPatchedEvent
from panel.io.state import state
from panel.reactive import Syncable
from panel.theme import Design
from panel.viewable import Viewable

_FROM_PAGE: Any = object()


class ViewDocument:
    """Gathers the changes that Python makes, to send them as one patch."""

    def __init__(self, view: Viewable) -> None:
        self._document = Document()
        self._document.add_root(view.get_root(self._document))
        # Otherwise Panel drops a layout's changes, as not yet of use to anyone.
        state._connected[self._document] = True
        self._changes: list[DocumentPatchedEvent] = []
        self._document.on_change(self._gather)

    def signature(self) -> str:
        """Equal for two documents if patches for one fit the other."""
        models = sorted(f"{model.id} {type(model).__name__}" for model in self._document.models)
        return hashlib.sha256(" ".join(models).encode()).hexdigest()

    def whole(self) -> Any:
        """The document as it is now. Patches start from here."""
        self._changes.clear()
        return self._document.to_json().content

    def assume_known(self) -> None:
        """Let patches start from here, since the page has this document already."""
        self._changes.clear()
        self._document.models.flush_synced()

    def take_patch(self) -> list[Any]:
        if not self._changes:
            return []
        changes, self._changes = self._changes, []
        models = self._document.models
        serializer = Serializer(references=models.synced_references)
        patch: list[Any] = serializer.encode(changes)
        models.flush_synced(lambda model: not serializer.has_ref(model))
        return patch

    def apply(self, event: Any) -> None:
        self._document.apply_json_patch({"events": [event]}, setter=_FROM_PAGE)

    def _gather(self, event: DocumentChangedEvent) -> None:
        if not isinstance(event, DocumentPatchedEvent) or event.setter is _FROM_PAGE:
            return
        if not any(_absorb(earlier, event) for earlier in reversed(self._changes)):
            self._changes.append(event)


def _absorb(earlier: DocumentPatchedEvent, later: DocumentPatchedEvent) -> bool:
    """Let `earlier` stand for both changes, if it can."""
    if not (
        isinstance(earlier, ColumnDataChangedEvent)
        and isinstance(later, ColumnDataChangedEvent)
        and earlier.model is later.model
    ):
        return earlier.combine(later)
    # Columns are read when the patch is made, so apart the two could differ in length.
    earlier.data = None
    earlier.cols = earlier.cols and later.cols and list({*earlier.cols, *later.cols})
    return True


def adapt_panel() -> None:
    """Switch off what Panel does for servers and notebooks."""
    process = Syncable._process_param_change

    # Panel links each component to style sheets on a CDN. The page brings its own.
    def process_without_panel_css(self: Syncable, params: dict[str, Any]) -> dict[str, Any]:
        properties = process(self, {k: v for k, v in params.items() if k != "stylesheets"})
        if "stylesheets" in params:
            properties["stylesheets"] = params["stylesheets"]
        return properties

    Syncable._process_param_change = process_without_panel_css  # type: ignore[method-assign]
    plain = Design()
    Viewable._instantiate_design = lambda *_: plain  # type: ignore[assignment]
    # The tidying of Panel's busy flag is the one thing that would start a timer.
    type(state)._schedule_busy_cleanup = lambda self: None  # type: ignore[method-assign]
    # As in the browser, where there is only one thread.
    type(state)._thread_id = type(state)._current_thread  # type: ignore[method-assign]
    # Panel logs every exception that passes through a widget, refusals included.
    logging.getLogger("panel.reactive").disabled = True
