"""What the forms share. Their menus write a step's text, which can then be edited by hand."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, ClassVar

from markupsafe import Markup

from lrweb.app.classify.history.steps import StepKey, preparing, steps_in, without_steps
from lrweb.app.kit.elements import AS_TYPED, checkbox, field, select, text_input
from lrweb.core.work import finish
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.expressions import ExpressionError, Node, parse
from lrweb.markup import Content, tag
from lrweb.settings.classify import Settings
from lrweb.translation import N_
from lrweb.wording import say

MOST_TICKS = 200


class StepForm:
    title: ClassVar[str]
    role: ClassVar[str] = "column"
    text_label: ClassVar[str | None] = N_("Expression")
    """None where the step has no text."""
    scope: ClassVar[str] = "prepare"
    """Names the editor that takes this form's actions."""

    def __init__(self, prepared: Prepared, settings: Settings, edited: StepKey | None) -> None:
        self.prepared, self.settings, self.edited = prepared, settings, edited
        self.table = self._seen(prepared)
        self.names = list(self.candidates(self.table, settings))
        self.values = defaultdict[str, str](str)
        self.typed: str | None = None  # the text, once it is no longer the menus'
        if edited:
            self._take_up(edited.name, steps_in(settings)[edited])
        else:
            self._begin()

    @classmethod
    def applies(cls, prepared: Prepared, settings: Settings) -> bool:
        return any(cls.candidates(prepared.table, settings))

    @classmethod
    def candidates(cls, table: Table, settings: Settings) -> Iterator[str]:
        return (each.name for each in table.columns if cls.suits(each))

    @staticmethod
    def suits(column: Column) -> bool:
        return True

    @property
    def menu_action(self) -> str:
        """Of a control that may change which others there are."""
        return f"{self.scope}.menu"

    @property
    def entry_action(self) -> str:
        """Of one that does not. Drawing the form again would take a click or a keystroke away."""
        return f"{self.scope}.entry"

    @property
    def column(self) -> Column | None:
        return self.table.find(self.values["column"]) if self.values["column"] else None

    @property
    def key(self) -> StepKey:
        return StepKey(self.role, self.values["column"])

    @property
    def text(self) -> str:
        return self.written() if self.typed is None else self.typed

    def value(self) -> Any:
        """For the setting. It is empty until the form has been filled in."""
        return self.text

    def further(self, settings: Settings) -> Settings:
        """What else the step means."""
        return settings

    def set(self, key: str, value: str) -> None:
        self.values[key] = value

    def menus(self) -> Content:
        raise NotImplementedError

    def written(self) -> str:
        return ""

    def _seen(self, prepared: Prepared) -> Table:
        """The table as this step finds it."""
        hidden = [each for each in steps_in(self.settings) if self._is_later(each)]
        if not hidden:
            return prepared.table
        return finish(preparing(prepared.source, without_steps(self.settings, hidden)))[0].table

    def _is_later(self, step: StepKey) -> bool:
        return step == self.edited

    def _begin(self) -> None:
        if len(self.names) == 1:
            self.set("column", self.names[0])

    def _take_up(self, name: str, value: Any) -> None:
        """Set the menus as they would write this step or, failing that, keep it as `typed`."""
        raise NotImplementedError

    def _menu(self, label: str, key: str, options: Mapping[str, str]) -> Markup:
        return field(label, select(options, self.values[key], self.menu_action, key))

    def _column_menu(self, label: str = "", key: str = "column") -> Markup:
        unset = {} if self.values[key] in self.names else {"": say("Choose a column")}
        return self._menu(label or say("Column"), key, unset | {x: x for x in self.names})

    def _entry(self, label: str, key: str, help: str = "", **more: object) -> Markup:
        entry = text_input(self.values[key], self.entry_action, key, **AS_TYPED, **more)
        return field(label, entry, help)

    def _ticks(
        self, title: str, levels: Iterable[str], ticked: Collection[str], prefix: str
    ) -> Markup:
        """Each reports the prefix and its level as the key."""
        boxes = (checkbox(x, x in ticked, self.entry_action, prefix + x) for x in levels)
        return tag("div", boxes, class_="ticks", role="group", aria_label=title)


class ExpressionForm(StepForm):
    """For a filter or a new column. These see every row, and numbers before they are cut."""

    @property
    def key(self) -> StepKey:
        return StepKey(self.role, self.values["name"].strip() or self._free_name())

    def _is_later(self, step: StepKey) -> bool:
        return step == self.edited or step.role in ("filter", "cut")

    def _take_up(self, name: str, value: str) -> None:
        self.values["name"], self.typed = name, value
        if tree := parsed(value):
            for _ in self._guesses(tree):
                if parsed(self.written()) == tree:
                    self.typed = None
                    return
        self.values = defaultdict(str, name=name)

    def _guesses(self, tree: Node) -> Iterable[None]:
        """Sets the menus, in turn, in each way that might have written this."""
        raise NotImplementedError

    def _suggested_name(self) -> str:
        raise NotImplementedError

    def _free_name(self) -> str:
        stem = name = self._suggested_name()
        number = 1
        while self.table.find(name):
            number += 1
            name = f"{stem}_{number}"
        return name

    def _name_field(self) -> Markup:
        return self._entry(say("Name"), "name", placeholder=self._free_name())


def parsed(text: str) -> Node | None:
    with suppress(ExpressionError):
        return parse(text)
    return None
