"""Forms that write a condition: the filter, and an outcome from a rule."""

import math
from collections.abc import Iterator

import numpy as np

from lrweb.app.classify.history.steps import StepKey
from lrweb.app.classify.prepare.forms.base import MOST_TICKS, ExpressionForm, parsed
from lrweb.app.classify.prepare.forms.numbers import round_quantiles
from lrweb.app.kit.elements import button, buttons, fields, hint, select
from lrweb.app.kit.typed import typed_number
from lrweb.data.typed_columns import Column
from lrweb.expressions import Node, write_name, write_value
from lrweb.markup import Content, tag
from lrweb.settings.classify import OF_ONE_OUTCOME, Settings
from lrweb.translation import N_
from lrweb.wording import say

_EQUAL = {"==": N_("is"), "!=": N_("is not")}
_COMPARISONS = {
    "number": {
        **{">=": N_("is at least"), ">": N_("is over"), "<=": N_("is at most")},
        **{"<": N_("is under"), **_EQUAL},
    },
    "date": {
        **{">=": N_("is on or after"), ">": N_("is after"), "<=": N_("is on or before")},
        **{"<": N_("is before"), **_EQUAL},
    },
    "category": _EQUAL,
    "levels": {"==": N_("is one of"), "!=": N_("is none of")},
}
_BLANKS = {"is_blank": N_("is blank"), "not is_blank": N_("is not blank")}
_PREFIXES = {">=": "high", ">": "high", "<=": "low", "<": "low"}


class ConditionForm(ExpressionForm):
    """A condition's values have its place in front: `0.column`, `0.op`, `0.value`, `0.is.north`."""

    _count = 1

    def set(self, key: str, value: str) -> None:
        at, _, part = key.partition(".")
        if key == "count":
            self._count = int(value)
        elif part == "column":
            self._choose(at, value)
        else:
            super().set(key, value)

    def menus(self) -> Content:
        joins = {"and": say("All must hold (and)"), "or": say("Any one will do (or)")}
        more = button(
            say("Add a condition"), self.menu_action, "count", "quiet small", value=self._count + 1
        )
        less = button(
            say("Drop the last"), self.menu_action, "count", "quiet small", value=self._count - 1
        )
        join = select(
            joins, self.values["join"], self.menu_action, "join", aria_label=say("Conditions")
        )
        tools = buttons(join, more, less) if self._count > 1 else buttons(more)
        return map(self._controls, range(self._count)), tools

    def written(self) -> str:
        parts = [self._condition(at) for at in range(self._count) if self.values[f"{at}.column"]]
        return f" {self.values['join'] or 'and'} ".join(parts) if all(parts) else ""

    def _begin(self) -> None:
        """No column is likelier than another."""

    def _choose(self, at: str, name: str) -> None:
        for key in [each for each in self.values if each.startswith(f"{at}.")]:
            del self.values[key]
        if name in self.names:
            column = self.table[name]
            op, value = next(iter(_COMPARISONS[_kind(column)])), _middle(column)
            self.values.update({f"{at}.column": name, f"{at}.op": op, f"{at}.value": value})

    def _ticked(self, at: int) -> list[str]:
        prefix = f"{at}.is."
        ticked = (key for key, value in self.values.items() if value == "true")
        return [key.removeprefix(prefix) for key in ticked if key.startswith(prefix)]

    def _controls(self, at: int) -> Content:
        controls: list[Content] = [self._column_menu(key=f"{at}.column")]
        levels = None
        if name := self.values[f"{at}.column"]:
            column = self.table[name]
            kind, compares = _kind(column), self.values[f"{at}.op"] not in _BLANKS
            offered = {op: say(words) for op, words in (_COMPARISONS[kind] | _BLANKS).items()}
            controls.append(self._menu(say("Comparison"), f"{at}.op", offered))
            if compares and kind == "levels":
                shown = dict.fromkeys([*column.categories.levels, *self._ticked(at)])
                levels = self._ticks(say("Levels"), shown, self._ticked(at), f"{at}.is.")
            elif compares:
                controls.append(self._entry(say("Value"), f"{at}.value"))
        title = say("Condition {place}", place=at + 1)
        return tag("div", fields(controls), levels, class_="flow", role="group", aria_label=title)

    def _condition(self, at: int) -> str:
        column, op = self.table[self.values[f"{at}.column"]], self.values[f"{at}.op"]
        name, text = write_name(column.name), self.values[f"{at}.value"].strip()
        if op in _BLANKS:
            return f"{op}({name})"
        number = typed_number(text) if column.kind == "number" else math.nan
        given = self._ticked(at) if _kind(column) == "levels" else [text] * bool(text)
        values = ", ".join(map(write_value, [number] if math.isfinite(number) else given))
        if len(given) > 1:
            return f"{name} {'in' if op == '==' else 'not in'} ({values})"
        return f"{name} {op} {values}" if given else ""

    def _guesses(self, tree: Node) -> Iterator[None]:
        join, parts = "or" if tree.op == "or" else "and", [tree]
        while parts[0].op == join:
            parts[:1] = parts[0].args
        if all(self._read(str(at), each) for at, each in enumerate(parts)):
            self._count, self.values["join"] = len(parts), join
            yield None

    def _read(self, at: str, node: Node) -> bool:
        denied = node.op == "not"
        node = node.args[0] if denied else node
        column = self.table.find(str(node.args[0].value)) if node.args else None
        if column is None:
            return False
        spelt = {"call": ("is_blank", "not is_blank"), "in": ("==", "!=")}
        op = spelt[node.op][denied] if node.op in spelt else node.op
        self.values.update({f"{at}.column": column.name, f"{at}.op": op})
        for value in (each.value for each in node.args[1:]):
            text = write_value(value) if isinstance(value, float) else str(value)
            self.values.update({f"{at}.value": text, f"{at}.is.{text}": "true"})
        return op in _COMPARISONS[_kind(column)] | _BLANKS

    def _suggested_name(self) -> str:
        name, prefix = self.values["0.column"], _PREFIXES.get(self.values["0.op"], "has")
        return f"{prefix}_{name}" if name else "event"


class FilterForm(ConditionForm):
    title, role = N_("Keep only some rows"), "filter"

    @property
    def key(self) -> StepKey:
        return StepKey(self.role)

    def menus(self) -> Content:
        adds = hint(say("This narrows the filter that is in force.")) if self._earlier else None
        return adds, super().menus()

    def value(self) -> str:
        """Text that does not parse stays alone, so that its fault is marked as it was typed."""
        own, earlier = self.text, self._earlier
        return " and ".join(map(_tight, (earlier, own))) if earlier and parsed(own) else own

    @property
    def _earlier(self) -> str:
        return "" if self.edited else (self.settings.filter or "").strip()


class RuleForm(ConditionForm):
    title = N_("An outcome from a rule")

    def menus(self) -> Content:
        return super().menus(), fields(self._name_field())

    def further(self, settings: Settings) -> Settings:
        if self.edited:
            return settings
        return settings.replace(target=self.key.name, trials=None, **OF_ONE_OUTCOME)


def _kind(column: Column) -> str:
    return "levels" if column.kind == "category" and column.distinct <= MOST_TICKS else column.kind


def _middle(column: Column) -> str:
    if column.kind == "category" or column.blank.all():
        return ""
    if column.kind == "number":
        return write_value(round_quantiles(column, 2)[0])
    days = column.days[~np.isnan(column.days)]
    return str(np.datetime64(int(np.median(days)), "D")) if len(days) else ""


def _tight(condition: str) -> str:
    """So that it can stand beside `and`."""
    tree = parsed(condition)
    return condition if tree and tree.op != "or" else f"({condition})"
