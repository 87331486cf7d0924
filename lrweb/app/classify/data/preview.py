"""The table's first rows, which open into pages of all of it. Only what is shown is spelled out."""

from functools import partial
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from lrweb.app.classify.history.state import State
from lrweb.app.kit.elements import button, buttons, hint, scrolling, text_input
from lrweb.app.kit.icons import stroked
from lrweb.app.kit.panes import Html, Part
from lrweb.app.kit.typed import typed_number
from lrweb.app.page import Action
from lrweb.data.prepare.preparation import Preparation, Prepared
from lrweb.data.typed_columns import Column
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.translation import N_, Plural
from lrweb.wording import say, shortened

PAGE_ROWS, PAGE_COLUMNS = 15, 60
_FIRST_ROWS = 4
_LONGEST_CELL, _LONGEST_OPENED = 32, 120
_OPEN, _ROWS, _COLUMNS, _GO = "preview.open", "preview.rows", "preview.columns", "preview.go"
_ICONS = {
    "first": "M12 3 7 8l5 5M4 3v10",
    "previous": "M10.5 3l-5 5 5 5",
    "next": "M5.5 3l5 5-5 5",
    "last": "m4 3 5 5-5 5M12 3v10",
}
_TURNS = {
    _ROWS: (N_("First rows"), N_("Previous rows"), N_("Next rows"), N_("Last rows")),
    _COLUMNS: (N_("First columns"), N_("Previous columns"), N_("Next columns"), N_("Last columns")),
}
_MARKS = {"new": N_("new"), "changed": N_("changed")}


class _Pages(NamedTuple):
    """Pages of `size` among `total` things, and the place of the first on the present one."""

    first: int
    size: int
    total: int

    @property
    def shown(self) -> slice:
        return slice(self.first, min(self.first + self.size, self.total))

    def turned(self, way: str) -> int:
        last = (self.total - 1) // self.size * self.size
        on = self.first + self.size
        if on >= self.total and way in ("next", "last"):
            return self.first
        steps = {"previous": max(self.first - self.size, 0), "next": on, "last": last}
        return steps.get(way, 0)


class Preview(Part):
    def __init__(self, state: State) -> None:
        self._state, self.layout = state, Html()
        self._start_again()
        state.page.on_action(_OPEN, self._toggle)
        for axis in _TURNS:
            state.page.on_action(axis, partial(self._turn, axis))
        state.page.on_action(_GO, self._go)
        state.page.keep("preview", self, "_opened", "_first", then=self._draw)
        state.param.watch(lambda _: self._start_again(), "file")
        state.follow(self._draw, "table", "prepared")

    @property
    def _prepared(self) -> Prepared | None:
        """The rows are shown as soon as they are read, before any step is taken."""
        table = self._state.table
        prepared: Prepared | None = self._state.prepared
        if prepared is not None and prepared.source is table:
            return prepared
        return None if table is None else Prepared(Preparation(), table, table)

    def _pages(self, prepared: Prepared, axis: str) -> _Pages:
        total, size = len(prepared.whole.columns), PAGE_COLUMNS
        if axis == _ROWS:
            total, size = prepared.whole.n_rows, PAGE_ROWS if self._opened else _FIRST_ROWS
        # Another sheet or header may have left fewer.
        return _Pages(self._first[axis] if self._first[axis] < total else 0, size, total)

    def _start_again(self, opened: bool = False) -> None:
        self._opened, self._first = opened, dict.fromkeys(_TURNS, 0)

    def _toggle(self, _: Action) -> None:
        self._start_again(not self._opened)
        self._draw()

    def _turn(self, axis: str, action: Action) -> None:
        if prepared := self._prepared:
            self._first[axis] = self._pages(prepared, axis).turned(action.key)
            self._draw()

    def _go(self, action: Action) -> None:
        """A row that was set aside, such as a title, leads to the next one."""
        if not (self._state.table and action.value.strip()):
            return
        numbers, wanted = self._state.table.row_numbers, typed_number(action.value)
        self.layout.revise()
        try:
            if not (1 <= wanted <= numbers[-1] and wanted.is_integer()):
                refusal = N_("The rows are numbered from {first} to {last}, as in the file.")
                raise Refusal(say(refusal, first=numbers[0], last=numbers[-1]))
            self._first[_ROWS] = int(np.searchsorted(numbers, int(wanted)))
        finally:
            self._draw()

    def _draw(self) -> None:
        if (prepared := self._prepared) is None:
            self.layout.write()
            return
        rows, columns = (self._pages(prepared, axis) for axis in _TURNS)
        grid = _grid(prepared, rows, columns, self._opened)
        if not self._opened:
            self.layout.write(scrolling(say("The first rows"), grid))
            return
        tools = _tools(prepared, rows, columns)
        # Another name for other columns, so that they are not shown scrolled to their end.
        name = say("The table, from column {n:count}", n=columns.first + 1)
        page = scrolling(name if columns.first else say("The table"), grid)
        self.layout.write(tag("div", tools, page, _filter_hint(prepared), class_="flow pages"))


def _tools(prepared: Prepared, rows: _Pages, columns: _Pages) -> Content:
    numbers, name = prepared.source.row_numbers, say("Go to row")
    first, last = numbers[rows.shown][[0, -1]]
    down = say("Rows {first}–{last}; the last is {end}", first=first, last=last, end=numbers[-1])
    across = say(
        "Columns {first:count}–{last:count} of {n:count}",
        first=columns.first + 1,
        last=columns.shown.stop,
        n=columns.total,
    )
    go = text_input("", _GO, aria_label=name, placeholder=name, inputmode="numeric")
    both = _turners(_ROWS, rows, down, go), _turners(_COLUMNS, columns, across)
    return tag("div", both, class_="row spread") if any(both) else None


def _turners(action: str, pages: _Pages, place: str, *more: Content) -> Content:
    if pages.total <= pages.size:
        return None

    def turner(way: str, label: str) -> Markup:
        # A button that was really disabled would lose the keyboard's focus at the last page.
        idle = "true" if pages.turned(way) == pages.first else None
        named = {"aria_label": say(label), "title": say(label), "aria_disabled": idle}
        return button(stroked(_ICONS[way]), action, way, "small", **named)

    return buttons(map(turner, _ICONS, _TURNS[action]), more, tag("span", place, class_="muted"))


def _filter_hint(prepared: Prepared) -> Content:
    if prepared.kept is None or prepared.kept.all():
        return None
    text = Plural(
        "The filter leaves out {n:count} row, which is struck through.",
        "The filter leaves out {n:count} rows, which are struck through.",
    )
    return hint(say(text, n=int(np.count_nonzero(~prepared.kept))))


def _grid(prepared: Prepared, rows: _Pages, pages: _Pages, opened: bool) -> Markup:
    source, whole, marks = prepared.source, prepared.whole.columns, _marks(prepared)
    # New columns come first, where they are seen without scrolling.
    places = [*range(len(source.columns), len(whole)), *range(len(source.columns))][pages.shown]
    longest, cells = _LONGEST_OPENED if opened else _LONGEST_CELL, source.cells(rows.shown)

    def heading(column: Column) -> Markup:
        mark = marks.get(column.name)
        said = (" ", tag("small", say(_MARKS[mark]))) if mark else None
        return tag("th", shortened(column.name, longest), said, scope="col", class_=looks(column))

    def looks(column: Column) -> str | None:
        kinds = ["number"] * (column.kind == "number") + ["made"] * (column.name in marks)
        return " ".join(kinds) or None

    def cell(row: int, at: int) -> Markup:
        column, read = whole[at], cells[row - rows.first]
        text = _spelled(column, row) if column.name in marks else read[at]
        changed = at < len(read) and read[at].strip() not in (text.strip(), "")
        was = (" ", tag("small", f"({shortened(read[at], longest)})")) if changed else None
        return tag("td", shortened(text, longest), was, class_=looks(column))

    def line(row: int) -> Markup:
        out = prepared.kept is not None and not prepared.kept[row]
        why = tag("span", " ", say("(left out by the filter)"), class_="unseen") if out else None
        number = tag("th", str(source.row_numbers[row]), why, scope="row")
        return tag("tr", number, (cell(row, at) for at in places), class_="out" if out else None)

    unseen = 0 if opened else pages.total - len(places)
    has_more = opened or unseen or rows.total > rows.size
    header = [
        tag("th", _opener(opened) if has_more else say("Row"), scope="col"),
        (heading(whole[at]) for at in places),
        tag("th", say("and {n:count} more", n=unseen), scope="col") if unseen else None,
    ]
    body = map(line, range(rows.first, rows.shown.stop))
    return tag("table", tag("thead", tag("tr", header)), tag("tbody", body), class_="preview")


def _opener(opened: bool) -> Markup:
    """In the table's corner, where it takes no height."""
    arrow = stroked("m3 10.5 5-5 5 5" if opened else "m3 5.5 5 5 5-5")
    return button([say("All rows"), arrow], _OPEN, kind="quiet", aria_expanded=str(opened).lower())


def _marks(prepared: Prepared) -> dict[str, str]:
    """The columns that steps have made, or whose values they have replaced."""
    read = set(prepared.source.names)
    made = (step.name for step, _ in prepared.preparation.steps if step.role in ("column", "cut"))
    return {name: "changed" if name in read else "new" for name in made}


def _spelled(column: Column, row: int) -> str:
    if column.blank[row]:
        return ""
    if column.kind != "number":
        return column.spellings.texts(column.spellings.codes[row : row + 1])[0]
    value = float(column.numbers[row])
    return f"{value:z.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:z.7g}"
