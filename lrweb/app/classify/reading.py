"""Corrections to how the file was read."""

from collections.abc import Iterator

import panel as pn

from lrweb.app.classify.state import State
from lrweb.app.kit.controls import Entry, Menu
from lrweb.app.kit.elements import button, buttons, field, select, text_input
from lrweb.app.kit.panes import Html, box
from lrweb.app.page import Action
from lrweb.link import read_pairs, write_pairs
from lrweb.markup import Content, tag
from lrweb.settings.reading import COLUMN_KEYS, ReadingSettings

_COLUMN, _BLANK, _UNDO = "reading.column", "reading.blank", "reading.undo"


class ReadingControls(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, settings = state, state.settings
        self._column = ""
        self._for_text = [Menu(settings, "encoding"), Menu(settings, "separator")]
        self._counts = {name: Entry(settings, name) for name in ("title_rows", "footer_rows")}
        shared = [Menu(settings, "decimal"), Menu(settings, "header"), *self._counts.values()]
        self._cells = Html()
        self.layout = box(box(*self._for_text, *shared, classes="fields"), self._cells)
        state.page.on_action(_COLUMN, lambda action: setattr(self, "_column", action.value))
        state.page.on_action(_BLANK, self._add_blank)
        state.page.on_action(_UNDO, self._undo)
        state.param.watch(self._draw, ["study", "problem"])
        self._draw()

    def __panel__(self) -> pn.Column:
        return self.layout

    def _corrections(self) -> list[tuple[str, str]]:
        """The settings of single columns and cells, as the pairs of a link."""
        pairs = read_pairs(self._state.settings.for_another_file().to_link())
        return [pair for pair in pairs if pair[0].partition(".")[0] in COLUMN_KEYS]

    def _correct(self, pairs: list[tuple[str, str]]) -> None:
        values = ReadingSettings.from_link(write_pairs(pairs)).values()
        self._state.settings.param.update(**{key: values[key] for key in COLUMN_KEYS})

    def _add_blank(self, action: Action) -> None:
        self._cells.revise()
        if value := action.value.strip():
            self._correct([*self._corrections(), (f"blank.{self._column}", value)])

    def _undo(self, action: Action) -> None:
        self._correct([pair for pair in self._corrections() if write_pairs([pair]) != action.key])

    def _draw(self, *_: object) -> None:
        if not self._state.planned:
            return
        table = self._state.table
        for each in self._for_text:
            each.reveal(not table.layout.sheets)
        for name, entry in self._counts.items():
            entry.widget.placeholder = f"Detected: {getattr(table.layout, name)}"
        if self._column not in table.names:
            self._column = table.names[0]
        column = select({name: name for name in table.names}, self._column, _COLUMN)
        value = text_input("", _BLANK, placeholder="such as 0 or 999")
        fields = field("In this column", column), field("this value means blank", value)
        undo = list(self._undo_buttons())
        self._cells.write(
            tag(
                "div",
                tag("div", fields, class_="fields"),
                buttons(undo) if undo else None,
                class_="flow",
            )
        )

    def _undo_buttons(self) -> Iterator[Content]:
        fields = self._state.settings.fields()
        for key, value in self._corrections():
            name, _, column = key.partition(".")
            label = f"{fields[name].label}{column and f' ({column})'}: {value}"
            link = write_pairs([(key, value)])
            yield button([label, " ✕"], _UNDO, link, "small", aria_label=f"Undo {label}")
