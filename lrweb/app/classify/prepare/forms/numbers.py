"""Forms for numbers and dates: a formula, and bands."""

import math
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from lrweb.app.classify.prepare.forms.base import ExpressionForm, StepForm
from lrweb.app.kit.elements import fields
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.typed_columns import Column
from lrweb.expressions import Node, write_name, write_value
from lrweb.markup import Content
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.settings.preparation import CutPoints
from lrweb.translation import N_
from lrweb.wording import say


class Formula(NamedTuple):
    label: str
    expression: str
    name: str


class FormulaForm(ExpressionForm):
    title = N_("A new column")
    formulas: ClassVar[dict[str, Formula]] = {
        "ratio": Formula(N_("A ÷ B"), "{a} / {b}", "{a}_per_{b}"),
        "difference": Formula(N_("A − B"), "{a} - {b}", "{a}_minus_{b}"),
        "sum": Formula(N_("A + B"), "{a} + {b}", "{a}_plus_{b}"),
        "product": Formula(N_("A × B"), "{a} * {b}", "{a}_times_{b}"),
        "log": Formula(N_("Natural logarithm of A"), "log({a})", "log_{a}"),
        "sqrt": Formula(N_("Square root of A"), "sqrt({a})", "sqrt_{a}"),
        "bmi": Formula(N_("BMI of A in kg and B in cm"), "{a} / ({b} / 100) ** 2", "bmi"),
    }

    @classmethod
    def applies(cls, prepared: Prepared, settings: Settings) -> bool:
        return True  # With no numbers, there is still the text to type.

    @staticmethod
    def suits(column: Column) -> bool:
        return column.kind == "number"

    def menus(self) -> Content:
        if not self.names:
            return fields(self._name_field())
        return fields(
            self._menu(
                say("Formula"), "formula", {k: say(x.label) for k, x in self._offered.items()}
            ),
            self._column_menu(say("Column A")),
            self._column_menu(say("Column B"), "second") if self._takes_two else None,
            self._name_field(),
        )

    def written(self) -> str:
        a, b = self.values["column"], self.values["second"]
        complete = a and (b or not self._takes_two)
        return self._formula.expression.format(a=write_name(a), b=write_name(b)) if complete else ""

    @property
    def _offered(self) -> dict[str, Formula]:
        several = len(self.names) > 1
        return {k: x for k, x in self.formulas.items() if several or "{b}" not in x.expression}

    @property
    def _formula(self) -> Formula:
        return self._offered.get(self.values["formula"]) or next(iter(self._offered.values()))

    @property
    def _takes_two(self) -> bool:
        return "{b}" in self._formula.expression

    def _guesses(self, tree: Node) -> Iterator[None]:
        names = [str(each.value) for each in tree.names]
        if names and set(names) <= set(self.names):
            for formula in self._offered:
                self.values.update(formula=formula, column=names[0], second=names[-1])
                yield None

    def _suggested_name(self) -> str:
        name = self._formula.name.format(a=self.values["column"], b=self.values["second"])
        return name if self.written() else "new"


class DateForm(FormulaForm):
    title = N_("Year, month or days between")
    formulas: ClassVar[dict[str, Formula]] = {
        "year": Formula(N_("Year of A"), "year({a})", "{a}_year"),
        "month": Formula(N_("Month of A, 1 to 12"), "month({a})", "{a}_month"),
        "days": Formula(N_("Days from A to B"), "days_between({a}, {b})", "days_{a}_to_{b}"),
    }

    @classmethod
    def applies(cls, prepared: Prepared, settings: Settings) -> bool:
        return any(map(cls.suits, prepared.table.columns))

    @staticmethod
    def suits(column: Column) -> bool:
        return column.kind == "date"


class CutForm(StepForm):
    title, role, text_label = N_("Cut into bands"), "cut", N_("Cut-points")

    @staticmethod
    def suits(column: Column) -> bool:
        return column.kind == "number" and column.distinct > 2

    def menus(self) -> Content:
        parts = {"4": say("Quartiles"), "2": say("The median"), "3": say("Thirds")}
        parts |= {"5": say("Fifths"), "10": say("Tenths")}
        if self.typed is not None:
            parts = {"": say("The points below"), **parts}
        return fields(self._column_menu(), self._menu(say("Cut at"), "parts", parts))

    def written(self) -> str:
        if self.values["column"] not in self.names:
            return ""
        points = round_quantiles(self.table[self.values["column"]], int(self.values["parts"] or 4))
        return ", ".join(map(write_value, points))

    def value(self) -> str:
        try:
            points = CutPoints.numbers(self.text.strip(" ,"))
        except ValueError as expected:
            raise Refusal(say("The cut-points must be {expected}.", expected=expected)) from None
        return ",".join(map(write_value, points)) if self.values["column"] else ""

    def _take_up(self, name: str, value: str) -> None:
        column = self.table.find(name)
        self.values["column"] = column.name if column else name
        self.typed = ", ".join(map(write_value, CutPoints.numbers(value)))


def round_quantiles(column: Column, parts: int) -> list[float]:
    """Points that cut the values into about equal parts, none of them empty. At least one."""
    values = column.numbers[~column.blank]
    low, high = np.quantile(values, [0.1, 0.9], method="higher").tolist()
    points = np.quantile(values, np.arange(1, parts) / parts, method="higher").tolist()
    if 0 < high - low < math.inf:
        points = [round(each, 2 - math.ceil(math.log10(high - low))) for each in points]
    least, most = values.min(), values.max()
    inner = sorted({each + 0.0 for each in points if least < each <= most})
    return inner or [float(values.min(where=values > least, initial=most))]
