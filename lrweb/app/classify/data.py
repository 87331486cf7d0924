"""The Data section: which file this is, and how it was understood."""

import panel as pn
from markupsafe import Markup

from lrweb.app.classify.reading import ReadingControls
from lrweb.app.classify.state import State
from lrweb.app.kit.elements import button, buttons, callout, file_button, hint, scrolling, select
from lrweb.app.kit.folds import Fold
from lrweb.app.kit.panes import Html, box
from lrweb.app.page import Action
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.data.table import Table
from lrweb.markup import tag
from lrweb.wording import count, quoted, shortened

_PREVIEW_ROWS = 4
_PREVIEW_COLUMNS = 60
_LONGEST_CELL = 32
CLOSE = "classify.close"
_ANYWAY, _SHEET = "classify.anyway", "classify.sheet"


class DataSection(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._heading, self._preview = Html(), Html()
        self._reading = Fold(
            state.page, "reading", "How it was read", lambda: ReadingControls(state)
        )
        self.layout = box(self._heading, self._preview, self._reading)
        state.page.on_action(_ANYWAY, lambda _: state.open_rejected())
        state.page.on_action(_SHEET, self._set_sheet)
        state.param.watch(self._draw_heading, ["file", "table", "study", "problem", "rejected"])
        state.param.watch(self._draw_table, "table")
        self._draw_heading()
        self._draw_table()

    def __panel__(self) -> pn.Column:
        return self.layout

    def _set_sheet(self, action: Action) -> None:
        self._heading.revise()
        self._state.settings.sheet = action.value

    def _draw_heading(self, *_: object) -> None:
        state = self._state
        if state.file is None:
            self._heading.write()
            return
        example = EXAMPLES.get(state.settings.data)
        size = state.table and (
            f"{count(state.table.n_rows, 'row')}, {count(len(state.table.columns), 'column')}"
        )
        lab = tag("a", "Open in the Lab", href="#view=lab&data=own", class_="button small")
        actions = buttons(
            self._sheets(),
            None if state.problem else lab,
            file_button("Choose another file", "Data file", "data", "small"),
            button("Close", CLOSE, kind="small"),
        )
        name = tag(
            "div", tag("h3", state.file.name), tag("span", size, class_="muted"), class_="row"
        )
        self._heading.write(
            tag(
                "div",
                tag("div", name, actions, class_="row spread"),
                hint(example.about, " ", example.credit) if example else None,
                self._rejection(),
                class_="flow source",
            )
        )

    def _sheets(self) -> Markup | None:
        layout = self._state.table and self._state.table.layout
        if not layout or len(layout.sheets) < 2:
            return None
        options = {name: f"Sheet: {name}" for name in layout.sheets}
        return select(options, layout.sheet, _SHEET, aria_label="Sheet")

    def _rejection(self) -> Markup | None:
        rejected = self._state.rejected
        if rejected is None:
            return None
        text = f"{quoted(rejected.file.name)} has not replaced this file. {rejected.reason}"
        return callout(
            tag("p", text), button("Open it anyway", _ANYWAY, kind="small"), tone="problem"
        )

    def _draw_table(self, *_: object) -> None:
        table = self._state.table
        self._preview.write(table and _preview(table))
        self._reading.summary = table.layout.describe() if table else ""


def _preview(table: Table) -> Markup:
    columns = table.columns[:_PREVIEW_COLUMNS]
    aligns = ["number" if column.kind == "number" else None for column in columns]
    unseen = len(table.columns) - len(columns)
    header = [
        tag("th", "Row", scope="col"),
        (
            tag("th", shortened(c.name, _LONGEST_CELL), scope="col", class_=a)
            for c, a in zip(columns, aligns, strict=True)
        ),
        tag("th", f"and {count(unseen)} more", scope="col") if unseen else None,
    ]
    shown = slice(_PREVIEW_ROWS)
    rows = (
        tag(
            "tr",
            tag("th", str(number), scope="row"),
            (
                tag("td", shortened(cell, _LONGEST_CELL), class_=a)
                for cell, a in zip(cells, aligns, strict=False)
            ),
        )
        for number, cells in zip(table.row_numbers[shown], table.cells(shown), strict=True)
    )
    grid = tag("table", tag("thead", tag("tr", header)), tag("tbody", rows), class_="preview")
    return scrolling("The first rows", grid)
