"""Forms for a category's levels: merge or rename them, order them, and pool the rare ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lrweb.app.classify.history.steps import StepKey, find_step, steps_in
from lrweb.app.classify.prepare.forms.base import MOST_TICKS, StepForm, parsed
from lrweb.app.kit.elements import button, buttons, fields, hint, select
from lrweb.app.kit.typed import typed_value
from lrweb.data.cells.labels import LabelIndex
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.expressions import write_name, write_value
from lrweb.markup import Content, tag
from lrweb.settings.classify import Settings
from lrweb.translation import N_
from lrweb.wording import listing, say

_MOST_CODES = 12
_MOST_ORDERED = 30
_MOST_POOLED = 20_000
_RARE = 10

Recoding = dict[float | str, str]


class MergeForm(StepForm):
    """Replaces a column of the file with `recode(...)`. A later merge adds to the same step."""

    title = N_("Merge or rename levels")

    @classmethod
    def applies(cls, prepared: Prepared, settings: Settings) -> bool:
        return any(cls.candidates(prepared.source, settings))

    @classmethod
    def candidates(cls, table: Table, settings: Settings) -> Iterator[str]:
        for column in table.columns:
            most = {"category": MOST_TICKS, "number": _MOST_CODES}.get(column.kind, 0)
            if 1 < column.distinct <= most and _recoding(column, settings) is not None:
                yield column.name

    def set(self, key: str, value: str) -> None:
        if key == "column":
            self.values.clear()
        super().set(key, value)

    def menus(self) -> Content:
        if self.column is None:
            return fields(self._column_menu())
        levels = dict.fromkeys(self._labels(self.column).values())
        help = say("Tick one level to rename it, or several to merge them.")
        return [
            fields(self._column_menu()),
            self._ticks(say("Levels"), levels, self._ticked, "is."),
            fields(self._entry(say("Call them"), "label", help)),
        ]

    def written(self) -> str:
        column, ticked = self.column, self._ticked
        if column is None:
            return ""
        label = self.values["label"].strip() or listing(ticked, "or")
        pairs = {old: label if new in ticked else new for old, new in self._labels(column).items()}
        words = [write_value(x) for pair in pairs.items() if pair[0] != pair[1] for x in pair]
        if not words or not (ticked or self.edited):
            return ""
        rest = ["blank"] * (column.kind == "number")
        return f"recode({', '.join([write_name(column.name), *words, *rest])})"

    @property
    def _ticked(self) -> list[str]:
        return [k[3:] for k, value in self.values.items() if k[:3] == "is." and value == "true"]

    def _labels(self, column: Column) -> Recoding:
        """What each value is called so far, with those that only another file has."""
        given = _recoding(column, self.settings) or {}
        if column.kind == "number":
            codes = np.unique(column.numbers[~column.blank]).tolist()
            return {code: write_value(code) for code in codes} | given
        taken = column.recode([str(each) for each in given]) >= 0
        others = np.unique(column.categories.codes[~taken & ~column.blank])
        return given | {level: level for level in (column.categories.levels[i] for i in others)}

    def _seen(self, prepared: Prepared) -> Table:
        return prepared.source

    def _take_up(self, name: str, value: str) -> None:
        column = self.table.find(name)
        if column and column.name in self.names:
            self.values["column"] = column.name
        else:
            self.typed = value


class OrderForm(StepForm):
    title, role, text_label = N_("Order levels"), "levels", None
    _order: tuple[str, ...] = ()

    @staticmethod
    def suits(column: Column) -> bool:
        return column.kind == "category" and 2 < column.distinct <= _MOST_ORDERED

    def set(self, key: str, value: str) -> None:
        if key == "column":
            super().set(key, value)
            self._order = self.table[value].categories.levels if value in self.names else ()
        elif key == "reverse":
            self._order = self._order[::-1]
        elif value in self._order:
            others = [each for each in self._order if each != value]
            self._order = (*others[: int(key)], value, *others[int(key) :])

    def menus(self) -> Content:
        reverse = button(say("Reverse"), self.menu_action, "reverse", "quiet small")
        help = hint(say("From low to high. Choose a level in any place to move it there."))
        places = buttons(map(self._place, range(len(self._order))), reverse)
        order = tag("div", places, help, class_="field order") if self._order else None
        return fields(self._column_menu()), order

    def value(self) -> list[str]:
        return list(self._order)

    def further(self, settings: Settings) -> Settings:
        """The order of an outcome's classes would overrule this one."""
        is_outcome = self.table.find(settings.target or "") is self.column
        return settings.replace(order=[]) if is_outcome else settings

    def _place(self, at: int) -> Content:
        name = say("Level {place} from the lowest", place=at + 1)
        menu = select(self._order, self._order[at], self.menu_action, str(at), aria_label=name)
        return tag("span", "<" if at else None, menu)

    def _take_up(self, name: str, value: list[str]) -> None:
        column = self.table.find(name)
        self.set("column", column.name if column else name)
        given = LabelIndex(value)
        self._order = (*dict.fromkeys(value), *(x for x in self._order if given.find(x) is None))


class PoolForm(StepForm):
    title, role, text_label = N_("Pool rare levels"), "pool", None

    @classmethod
    def candidates(cls, table: Table, settings: Settings) -> Iterator[str]:
        """Numbers with a reference level are categories too."""
        coded = {column.name for column in map(table.find, settings.reference) if column}
        levelled = (x for x in table.columns if x.kind == "category" or x.name in coded)
        return (each.name for each in levelled if cls.suits(each))

    @staticmethod
    def suits(column: Column) -> bool:
        """Names and identifiers have nothing but rare levels."""
        return 2 < column.distinct < min(_MOST_POOLED, 0.9 * np.count_nonzero(~column.blank))

    def set(self, key: str, value: str) -> None:
        super().set(key, value)
        if key == "column" and value in self.names:
            # It takes two levels to make a pool.
            second = np.sort(self.table[value].categories.counts)[1]
            self.values["rows"] = str(max(_RARE, second + 1))

    def menus(self) -> Content:
        help = say("Levels with fewer rows than this become one.")
        rows = self._entry(say("Fewer rows than"), "rows", help, inputmode="numeric")
        return fields(self._column_menu(), rows if self.values["column"] else None)

    def value(self) -> Any:
        text = self.values["rows"].strip()
        return text and typed_value(Settings.param.pool.item, text, say("The number of rows"))

    def _take_up(self, name: str, value: int) -> None:
        column = self.table.find(name)
        self.values.update(column=column.name if column else name, rows=str(value))


def _recoding(column: Column, settings: Settings) -> Recoding | None:
    """What this form has written for the column. None if another expression replaces it."""
    steps = steps_in(settings)
    step: StepKey | None = find_step("column", column.name, steps)
    if step is None:
        return {}
    tree, of_numbers = parsed(steps[step]), column.kind == "number"
    if tree is None or tree.op != "call" or tree.value != "recode":
        return None
    recoded, *rest = tree.args
    pair = ["number" if of_numbers else "text", "text"]
    shape = ["name", *pair * (len(rest) // 2), *["blank"] * of_numbers]
    if recoded.value != column.name or [each.op for each in tree.args] != shape:
        return None
    recoding = Recoding()
    for old, new in zip(rest[::2], rest[1::2], strict=False):
        recoding.setdefault(old.value or (0.0 if of_numbers else ""), str(new.value))
    return recoding
