"""The table of columns: what each holds, whether the model uses it, and how.

It is one HTML pane that shows a page of columns at a time, so a wide file costs no more.
"""

from functools import partial
from typing import Any

from markupsafe import Markup

from lrweb.analysis.study.columns import LEFT_OUT, Skip
from lrweb.app.classify.history.planning import left_out
from lrweb.app.classify.history.state import State
from lrweb.app.classify.model import edits
from lrweb.app.classify.model.distribution import Distributions
from lrweb.app.kit.elements import button, buttons, checkbox, flow, scrolling, select, text_input
from lrweb.app.kit.folds import Disclosure
from lrweb.app.kit.panes import Html, Part
from lrweb.app.page import Action
from lrweb.data.features.terms import Category, Input
from lrweb.data.typed_columns import Column
from lrweb.markup import Content, tag
from lrweb.translation import N_
from lrweb.wording import MISSING, count, percent, say

PAGE_SIZE = 25
_HEADER = (
    *(N_("Column"), N_("Values"), N_("Blank")),
    *(N_("Treated as"), N_("Reference or shape"), N_("Odds ratio per")),
)
_EDITS = {
    "use": edits.use,
    "only": edits.use_only,
    "kind": edits.treat_as,
    "reference": edits.set_reference,
    "shape": edits.set_shape,
    "per": edits.set_step,
}


class ColumnsTable(Part):
    def __init__(self, state: State, fold: Disclosure) -> None:
        self._state, self._fold = state, fold
        self._first, self._search = 0, ""
        self._pictures: Distributions | None = None
        self.layout = Html()
        for name, edit in _EDITS.items():
            state.page.on_action(f"columns.{name}", partial(self._edit, edit))
        state.page.on_action("columns.page", lambda a: self._browse(int(a.value), self._search))
        state.page.on_action("columns.search", lambda a: self._browse(0, a.value.strip()))
        state.param.watch(self._forget_table, "prepared")
        state.page.keep("columns", self, "_first", "_search", then=self._draw)
        fold.param.watch(lambda _: self._draw(), "opened")
        state.follow(self._draw, "study", "problem")

    def _edit(self, edit: edits.Edit, action: Action) -> None:
        state = self._state
        self.layout.revise()
        try:
            changes = edit(state.prepared.table, state.settings, action.key, action.value)
            state.settings.param.update(**changes)
        finally:
            self._draw()

    def _browse(self, first: int, search: str) -> None:
        self._first, self._search = first, search
        self._draw()

    def _forget_table(self, event: Any) -> None:
        self._pictures = None
        if not (event.old and event.new and event.old.source.names == event.new.source.names):
            self._first, self._search = 0, ""

    def _draw(self) -> None:
        state = self._state
        if not (state.planned and self._fold.opened):
            return
        wanted = self._search.casefold()
        found = [each for each in state.prepared.table.columns if wanted in each.name.casefold()]
        if not (self._pictures and self._pictures.are_of(state.prepared, state.study)):
            self._pictures = Distributions(state.prepared, state.study)
        rows = map(partial(self._row, self._pictures), found[self._first : self._first + PAGE_SIZE])
        header = tag("tr", (tag("th", say(title), scope="col") for title in _HEADER))
        table = tag("table", tag("thead", header), tag("tbody", rows), class_="columns")
        tools = self._tools(len(found))
        self.layout.write(flow(tools, self._pictures.key, scrolling(say("Columns"), table)))

    def _tools(self, found: int) -> Content:
        settings = self._state.settings
        choose = None
        if settings.feature or settings.omit:
            choose = button(say("Use every usable column"), "columns.only", kind="small")
        if len(self._state.prepared.table.columns) <= PAGE_SIZE:
            return choose and buttons(choose)
        first, last = self._first, min(self._first + PAGE_SIZE, found)
        name = say("Find a column")
        shown = say("{first}–{last} of {n:count}", first=first + 1, last=last, n=found)
        turn = partial(button, action="columns.page", kind="small")
        browse = buttons(
            text_input(self._search, "columns.search", aria_label=name, placeholder=name),
            tag("span", shown if found else say("None"), class_="muted"),
            turn(say("Previous"), key="back", value=first - PAGE_SIZE, disabled=not first),
            turn(say("Next"), key="on", value=last, disabled=last == found),
        )
        return tag("div", browse, choose, class_="row spread")

    def _row(self, pictures: Distributions, column: Column) -> Markup:
        name, study = column.name, self._state.study
        grouped = edits.is_grouped(self._state.prepared.table, self._state.settings, column)
        feature = study.features.by_name.get(name) if study else None
        # With no study to ask, only the visitor's own choices are known.
        own = LEFT_OUT if left_out(self._state.settings, name) else None
        skip = study.skipped.get(name) if study else own
        locked = skip is not None and not skip.usable
        blanks = f"{count(column.blank.sum())} ({percent(column.blank.mean())})"
        new = None if name in self._state.prepared.source.names else tag("small", say("new"))
        tick = checkbox(name, skip is None, "columns.use", name, disabled=locked)
        label = say("Use only {name}", name=name)
        only = button(say("only"), "columns.only", name, "quiet small", aria_label=label)
        return tag(
            "tr",
            tag("th", tag("div", tick, new, None if locked else only), scope="row"),
            tag("td", pictures.picture(column, grouped)),
            tag("td", blanks if column.blank.any() else MISSING, data_label=say("Blank")),
            tag("td", self._kind(column, grouped, bool(study and skip and skip.chosen))),
            self._treatment(column, feature) if skip is None else _why_not(skip),
            class_="unused" if skip else None,
        )

    def _kind(self, column: Column, grouped: bool, fixed: bool) -> Content:
        kind = "category" if grouped else column.kind
        kinds = {"number": say("Number"), "category": say("Categories")}
        kinds |= {"date": say("Dates")} if kind == "date" else {}
        made = (step.name for step, _ in self._state.prepared.preparation.steps)
        # Only a file's cells can be read again as numbers.
        if fixed or (column.kind != "number" and column.name in made):
            return kinds[kind]
        label = say("Treat {name} as", name=column.name)
        return select(kinds, kind, "columns.kind", column.name, aria_label=label)

    def _treatment(self, column: Column, feature: Input | None) -> Content:
        name, settings, form, step = column.name, self._state.settings, None, None
        if isinstance(feature, Category):
            used = set(feature.levels)
            levels = [level for level in column.categories.levels if level in used]
            label = say("Reference level of {name}", name=name)
            form = select(levels, feature.levels[0], "columns.reference", name, aria_label=label)
        elif column.kind == "number":
            shape = feature.shape if feature else settings.shape.get(name, "linear")
            shapes, label = settings.param.shape.item.titles, say("Shape of {name}", name=name)
            form = select(shapes, shape, "columns.shape", name, aria_label=label)
            if shape == "linear" and column.distinct > 2:
                size, label = settings.per.get(name, ""), say("Odds ratio of {name} per", name=name)
                such = say("1, 10 or sd")
                step = text_input(size, "columns.per", name, aria_label=label, placeholder=such)
        labels = map(say, _HEADER[-2:])
        return [tag("td", x, data_label=y) for x, y in zip((form, step), labels, strict=True)]


def _why_not(skip: Skip) -> Markup:
    return tag("td", skip.reason[0].upper() + skip.reason[1:], colspan=2)
