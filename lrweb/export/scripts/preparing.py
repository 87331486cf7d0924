"""The steps of a preparation as a script's statements, with blanks wherever lrweb has them.

In a script, a date is a count of days, and a text has the one spelling that its level has here.
"""

import datetime
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from lrweb.core.work import finish
from lrweb.data.cells.days import DAY_RANGE, EPOCH
from lrweb.data.cells.labels import fold
from lrweb.data.prepare.checking import Typed
from lrweb.data.prepare.evaluation import Evaluator, folded, text_origins
from lrweb.data.prepare.preparation import Preparation
from lrweb.data.prepare.steps import PreparationStep
from lrweb.data.typed_columns import Column
from lrweb.export.expression import ATOM, SIGN, Code, ExpressionWriter, Form

_MAY_BE_INFINITE = ("+", "-", "*", "/", "**", "exp", "log", "sqrt")
_STRING_OR_BRACKET = re.compile(r"""(["'])(?:\\.|[^\\])*?\1|[()]""")
_NESTING = {"(": 1, ")": -1}
_MOST_NESTING = 20
"""R reads no more than 50 brackets inside each other, and an operation adds several."""


class Statement(NamedTuple):
    step: PreparationStep
    code: str | None
    """None where the values stay as they are."""
    parts: dict[str, str]
    """By name, the deeply nested parts of the code, which are worked out first."""

    @property
    def comment(self) -> str:
        """On one line, whatever the names and the expression hold."""
        name, expression = self.step.name, self.step.expression.strip()
        said = {
            "filter": f"Keep the rows where {expression}",
            "holdout": f"Hold out, to test on, the rows where {expression}",
            "levels": f"{name} is ordered below.",
        }
        text = said.get(self.step.role, f"{name} = {expression}")
        return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


@dataclass
class StepWriter(ExpressionWriter):
    forms: Mapping[str, Form]
    quote: Callable[[Any], str]
    refer: Callable[[str], str]
    """To a column, by its name."""
    columns: dict[str, Column]
    """As they stand before the step at hand."""
    n_rows: int
    _parts: dict[str, str] = field(default_factory=dict)

    def statements(self, preparation: Preparation) -> Iterator[Statement]:
        for step, tree in preparation.steps:
            self._parts = {}
            code = self._every_row(tree)
            if tree.kind == "date" and any(each.op in ("+", "-") for each in tree.walk()):
                code = self.forms["whole_days"](code)
            same = tree.op == "column" and tree.value == step.name
            yield Statement(step, None if same else code.text, self._parts)
            if step.role not in ("filter", "holdout"):
                self.columns[step.name] = finish(self._evaluator.column(step.name, tree))

    def write(self, tree: Typed) -> Code:
        return self._shallow(self._operation(folded(tree)))  # Python would stop at 1 / 0.

    def column(self, tree: Typed) -> Code:
        return Code(self.refer(str(tree.value)))

    def literal(self, tree: Typed) -> Code:
        value = tree.value
        if isinstance(value, str):
            value = value.strip() or None
        if tree.kind == "date" and isinstance(value, float) and _is_day(value):
            day = EPOCH + datetime.timedelta(value)
            return self.forms["day"](self._value(day.isoformat()))
        return self._value(value)

    def among(self, sought: Typed, listed: list[Typed]) -> Code:
        values = self._matches(sought, listed)
        if len(values) == 1:
            return self.forms["=="](self.write(sought), self._value(values[0]))
        return self.forms["in"](self.write(sought), self._value(values))

    def cases(self, pairs: list[tuple[Typed, Typed]], otherwise: Typed) -> Code:
        """With the language's own function, where the cases are a cut, a recoding or a filling."""
        while otherwise.op == "cases":
            *more, otherwise = otherwise.args
            pairs = [*pairs, *zip(more[::2], more[1::2], strict=True)]
        tests, values = zip(*pairs, strict=True)
        subject = _subject(tests) if all(each.op == "literal" for each in values) else None
        labels, ops = [*map(_label, values)], {each.op for each in tests}
        if subject and otherwise.kind == "text" and all(labels):
            bands = [*labels, _label(otherwise)]
            if ops == {"<"} and _are_bands(cuts := [x.args[1].value for x in tests], bands):
                return self.forms["cut"](self.write(subject), self._list(cuts), self._value(bands))
            if ops == {"is_blank"} and subject == otherwise:
                return self.forms["fill"](self.write(subject), self._value(labels[0]))
            if ops == {"in"} and subject == otherwise:
                new: dict[Any, str | None] = {}
                for test, label in zip(tests, labels, strict=True):
                    for old in self._matches(subject, list(test.args[1:])):
                        new.setdefault(old, label)
                return self._recoded(self.write(subject), new)
        parts = [(self._every_row(test), self._outcome(value)) for test, value in pairs]
        listed = ", ".join(
            each.text for each in (*itertools.chain(*parts), self._outcome(otherwise))
        )
        return self._typed(self.forms["cases" if pairs[1:] else "if_else"](Code(listed)), otherwise)

    @property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self.columns, self.n_rows)

    def _operation(self, tree: Typed) -> Code:
        if tree.op == "literal":
            return self._every_row(tree) if tree.value is None else self.literal(tree)
        if tree.op == "same":
            return self._same(*tree.args)
        if tree.op == "cases" and tree.kind == "text":
            return self._respelled(tree, super().write(tree))
        if tree.op in ("min", "max") and (half := len(tree.args) // 2) > 1:
            # Taken one by one, each argument would add a bracket.
            halves = replace(tree, args=tree.args[:half]), replace(tree, args=tree.args[half:])
            return self.forms[tree.op](*map(self.write, halves))
        if tree.op in _MAY_BE_INFINITE:
            return self.forms["finite"](self._unguarded(tree))
        return super().write(tree)

    def _shallow(self, code: Code) -> Code:
        """A name for it, if it is deeply nested."""
        steps = (_NESTING.get(each[0], 0) for each in _STRING_OR_BRACKET.finditer(code.text))
        if max(itertools.accumulate(steps), default=0) <= _MOST_NESTING:
            return code
        name = self.forms["part"](self._value(len(self._parts) + 1))
        self._parts[name.text] = code.text
        return name

    def _value(self, value: object) -> Code:
        text = self.quote(value)
        return Code(text, SIGN if text.startswith("-") else ATOM)

    def _list(self, values: list[Any]) -> Code:
        return Code(", ".join(map(self.quote, values)))

    def _typed(self, code: Code, tree: Typed) -> Code:
        return self.forms.get(f"as_{tree.kind}", self.forms["as_number"])(code)

    def _every_row(self, tree: Typed) -> Code:
        if (tree := folded(tree)).op != "literal":
            return self.write(tree)
        return self._typed(self.forms["every_row"](self.literal(tree)), tree)

    def _outcome(self, tree: Typed) -> Code:
        """One of the values of some cases. Labels are respelled once, around the outermost."""
        if (tree := folded(tree)).op == "literal":
            return self.literal(tree)
        return self._shallow(super().write(tree)) if tree.op == "cases" else self.write(tree)

    def _unguarded(self, tree: Typed) -> Code:
        """What is not finite stays so through most arithmetic, so one guard serves for all that."""
        if (tree := folded(tree)).op not in _MAY_BE_INFINITE:
            return self.write(tree)
        op, (first, *rest) = tree.op, tree.args
        if op == "**" and not (rest[0].op == "literal" and float(rest[0].value or 0) > 0):
            code = self.forms["power"](*map(self.write, tree.args))
        elif op == "/":
            code = self.forms[op](self._unguarded(first), self.write(rest[0]))
        else:
            code = self.forms[op](*map(self.write if op == "exp" else self._unguarded, tree.args))
        return self._shallow(code)

    def _text(self, tree: Typed) -> Column:
        if tree.op == "column":
            return self.columns[str(tree.value)]
        return finish(self._evaluator.column("text", tree))

    def _matches(self, sought: Typed, listed: list[Typed]) -> list[Any]:
        """The listed values. Labels are given as the script has them: Yes, where y was typed."""
        values = [each.value for each in listed]
        if sought.kind != "text":
            return values
        column = self._text(sought)
        found = column.among(list(map(str, values)))
        codes = np.unique(column.categories.codes[found]).tolist()
        return [column.categories.levels[code] for code in codes] or values

    def _same(self, first: Typed, second: Typed) -> Code:
        column, theirs = self._text(first), self._text(second).categories.levels
        pairs = np.unique([column.categories.codes, column.recode(theirs)], axis=1).T.tolist()
        new = {column.categories.levels[a]: theirs[b] for a, b in pairs if min(a, b) >= 0}
        return self.forms["=="](self._recoded(self._every_row(first), new), self._every_row(second))

    def _respelled(self, tree: Typed, code: Code) -> Code:
        """Where the cases give one label in two spellings, such as North and north."""
        levels = self._text(tree).categories.levels
        spelled, exact = {fold(each): each for each in levels}, set(levels)
        given = (each for each in self._labels(tree) if each not in exact)
        return self._recoded(code, {x: spelled[fold(x)] for x in given if fold(x) in spelled})

    def _labels(self, tree: Typed) -> list[str]:
        if tree.op == "cases":
            return [x for each in text_origins(tree) for x in self._labels(each)]
        if tree.op == "column":
            return list(self._text(tree).categories.levels)
        return [label] if (label := _label(tree)) else []

    def _recoded(self, code: Code, new: Mapping[Any, str | None]) -> Code:
        changed = {old: label for old, label in new.items() if old != label and old.strip()}
        return self.forms["recode"](code, self._value(changed)) if changed else code


def _is_day(days: float) -> bool:
    return days.is_integer() and DAY_RANGE[0] <= days <= DAY_RANGE[1]


def _label(tree: Typed) -> str | None:
    return tree.value.strip() if tree.op == "literal" and isinstance(tree.value, str) else None


def _subject(tests: tuple[Typed, ...]) -> Typed | None:
    """The column that every test sets against constants, if there is one."""
    if not all(x.args and all(each.op == "literal" for each in x.args[1:]) for x in tests):
        return None
    first, *others = {each.args[0] for each in tests}
    return first if first.op == "column" and not others else None


def _are_bands(cuts: list[Any], labels: list[str | None]) -> bool:
    rising = None not in cuts and cuts == sorted(set(cuts))
    return rising and all(labels) and len(set(labels)) == len(labels)
