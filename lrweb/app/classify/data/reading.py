"""Corrections to how a file was read."""

from collections.abc import Iterator, Sequence

import panel as pn
from markupsafe import Markup

from lrweb.app.kit.controls import Entry, Menu
from lrweb.app.kit.elements import buttons, field, fields, flow, remover, select, text_input
from lrweb.app.kit.folds import Disclosure
from lrweb.app.kit.panes import Html, box
from lrweb.app.page import Action, Page
from lrweb.data.table import Table
from lrweb.link import read_pairs, write_pairs
from lrweb.markup import Content
from lrweb.settings.file import FILE_KEYS
from lrweb.settings.reading import COLUMN_KEYS, ReadingSettings
from lrweb.wording import say

OF_ONE_SHEET = {"title_rows": None, "header": "auto", "footer_rows": None}
"""The settings that start afresh with another sheet."""

_CONTROLLED = ("sheet", "encoding", "separator", "decimal", *OF_ONE_SHEET)
_LISTED = [key for key in (*FILE_KEYS, *COLUMN_KEYS) if key not in _CONTROLLED]


def sheet_menu(sheets: Sequence[str], chosen: str | None, action: str) -> Markup | None:
    if len(sheets) < 2:
        return None
    options = {} if chosen in sheets else {"": say("Choose a sheet")}
    options |= {name: say("Sheet: {name}", name=name) for name in sheets}
    return select(options, chosen or "", action, aria_label=say("Sheet"))


class ReadingFold(Disclosure):
    """Changes `settings` in place."""

    def __init__(self, page: Page, key: str, title: str, settings: ReadingSettings) -> None:
        super().__init__(page, key, title, self._controls)
        self._settings, self._key, self._column = settings, key, ""
        self._for_text: list[Menu] = []
        self._counts: dict[str, Entry] = {}
        self._cells = Html()
        self.follow(None)
        page.on_action(f"{key}.column", lambda action: setattr(self, "_column", action.value))
        page.on_action(f"{key}.blank", self._add_blank)
        page.on_action(f"{key}.remove", self._remove)

    def follow(self, table: Table | None, workbook: bool = False) -> None:
        """With no table the file was refused, and `workbook` says which controls may mend that."""
        self._shown = table, workbook
        self.summary = str(table.layout.description) if table else ""
        if not self._counts:
            return
        for each in self._for_text:
            each.reveal(bool(table.layout.separator) if table else not workbook)
        for name, entry in self._counts.items():
            detected = table and say("Detected: {rows}", rows=getattr(table.layout, name))
            entry.widget.placeholder = detected or ""
        removers = list(self._removers())
        blanks = self._blank_fields(table) if table else None
        parts = [blanks, buttons(removers) if removers else None]
        self._cells.write(flow(parts) if any(parts) else None)

    def _controls(self) -> pn.Column:
        settings = self._settings
        self._for_text = [Menu(settings, "encoding"), Menu(settings, "separator")]
        self._counts = {name: Entry(settings, name) for name in ("title_rows", "footer_rows")}
        shared = [Menu(settings, "decimal"), Menu(settings, "header"), *self._counts.values()]
        self.follow(*self._shown)
        return box(box(*self._for_text, *shared, classes="fields"), self._cells)

    def _corrections(self) -> list[tuple[str, str]]:
        """The settings that have no control of their own, as the pairs of a link."""
        pairs = read_pairs(self._settings.to_link())
        return [pair for pair in pairs if pair[0].partition(".")[0] in _LISTED]

    def _correct(self, pairs: list[tuple[str, str]]) -> None:
        values = ReadingSettings.from_link(write_pairs(pairs)).values()
        self._settings.param.update(**{key: values[key] for key in _LISTED})

    def _add_blank(self, action: Action) -> None:
        self._cells.revise()
        if value := action.value.strip():
            self._correct([*self._corrections(), (f"blank.{self._column}", value)])

    def _remove(self, action: Action) -> None:
        self._correct([pair for pair in self._corrections() if write_pairs([pair]) != action.key])

    def _blank_fields(self, table: Table) -> Markup:
        if self._column not in table.names:
            self._column = table.names[0]
        column = select(table.names, self._column, f"{self._key}.column")
        value = text_input("", f"{self._key}.blank", placeholder=say("such as 0 or 999"))
        blank = field(say("this value means blank"), value)
        return fields(field(say("In this column"), column), blank)

    def _removers(self) -> Iterator[Content]:
        declared, action = self._settings.fields(), f"{self._key}.remove"
        for key, value in self._corrections():
            name, _, column = key.partition(".")
            title = declared[name].title + (f" ({column})" if column else "")
            label = say("{setting}: {value}", setting=title, value=value)
            named = say("Remove {name}", name=label)
            yield remover(label, action, write_pairs([(key, value)]), named)
