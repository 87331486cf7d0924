"""The Data section: which file this is, and how it was understood."""

from lrweb.app.classify.data.offer import Offer
from lrweb.app.classify.data.preview import Preview
from lrweb.app.classify.data.problem import Obstacle
from lrweb.app.classify.data.reading import OF_ONE_SHEET, ReadingFold, sheet_menu
from lrweb.app.classify.history.present import Cancelled
from lrweb.app.classify.history.state import State
from lrweb.app.kit.elements import button, buttons, file_button, hint
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.page import Action, ChosenFile
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.data.io.source import sheet_names
from lrweb.data.table import Table
from lrweb.markup import tag
from lrweb.translation import Plural
from lrweb.wording import paragraph, say

CLOSE = "classify.close"
_SHEET = "classify.sheet"


class DataSection(Part):
    def __init__(self, state: State, beside: Part) -> None:
        """`beside` is a fold that shares the last line."""
        self._state = state
        self._heading, self._preview = Html(), Preview(state)
        self._opened_for: ChosenFile | None = None  # the refused file for which the fold opened
        self._reading = ReadingFold(state.page, "reading", say("How it was read"), state.settings)
        unread = Obstacle(state, with_table=False)
        folds = box(self._reading, beside, classes="fold-pair")
        self.layout = box(Offer(state), self._heading, unread, self._preview, folds)
        state.page.on_action(_SHEET, self._set_sheet)
        state.follow(self._draw_heading, "file", "table", "study", "problem")
        state.follow(self._draw_controls, "study", "problem")
        state.follow(self._follow_table, "table")

    def _draw_controls(self) -> None:
        state = self._state
        if state.table is None and state.problem and not isinstance(state.problem, Cancelled):
            if not self._reading.opened:
                self._opened_for = state.file
                self._reading.opened = True
        elif self._opened_for not in (None, state.file):
            self._opened_for, self._reading.opened = None, False
        if state.table or state.problem:
            self._follow_table()

    def _set_sheet(self, action: Action) -> None:
        """A sheet that has been open comes back with its own settings."""
        state, name = self._state, action.value or None
        self._heading.revise()
        for each in state.moments():
            same_sheet = each.sheet == name and each.settings.sheet in (None, name)
            if each.file == state.file and same_sheet:
                state.open(each.beside(state.now))
                return
        state.change(state.settings.replace(sheet=name, **OF_ONE_SHEET))

    def _draw_heading(self) -> None:
        state = self._state
        if state.file is None:
            self._heading.write()
            return
        example = EXAMPLES.get(state.settings.data)
        lab = tag("a", say("Open in the Lab"), href="#view=lab&data=own", class_="button small")
        actions = buttons(
            sheet_menu(self._sheets(), state.table and state.table.layout.sheet, _SHEET),
            # The Lab would drop the sets, and show probabilities.
            None if state.problem or state.settings.matched else lab,
            file_button(say("Change file"), say("Data file"), "data", "small"),
            button(say("Close"), CLOSE, kind="small"),
        )
        size = tag("span", state.table and _size(state.table), class_="muted")
        name = buttons(tag("h3", state.file.name), size)
        title = tag("div", name, actions, class_="row spread")
        about = hint(paragraph(example.about, example.credit)) if example else None
        self._heading.write(tag("div", title, about, class_="flow source"))

    def _sheets(self) -> tuple[str, ...]:
        state = self._state
        if state.table is not None:
            return tuple(state.table.layout.sheets)
        return sheet_names(state.file.content) if state.problem else ()

    def _follow_table(self) -> None:
        self._reading.follow(self._state.table, bool(self._sheets()))


def _size(table: Table) -> str:
    columns = say(Plural("{n:count} column", "{n:count} columns"), n=len(table.columns))
    size = Plural("{n:count} row, {columns}", "{n:count} rows, {columns}")
    return say(size, n=table.n_rows, columns=columns)
