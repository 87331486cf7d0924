"""The columns that a typed-in model names: which are read, as what, and which are made."""

from collections.abc import Iterator

from lrweb.analysis.typed.listing import Declaration, TypedLine
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.labels import find_label, find_name
from lrweb.data.cells.numbers import is_number
from lrweb.data.prepare.checking import nearest
from lrweb.data.prepare.preparation import Preparation
from lrweb.data.prepare.steps import MOST_NEW_COLUMNS, PreparationStep, StepError
from lrweb.expressions import ExpressionError, Node, parse, write_name, write_value
from lrweb.notices import Message

_OF_DATES = ("year", "month", "days_between")
_FLAGS = (("yes", "1"), ("no", "0"), ("true", "1"), ("false", "0"))
"""A term such as `smoker` is meant as 1 or 0, however a file writes it."""


def parsed(line: TypedLine, text: str) -> Node:
    try:
        return parse(text)
    except ExpressionError as error:
        raise line.refusal(error.problem) from None


class NamedColumns:
    """Names are found whatever their case, and keep the spelling that came first."""

    def __init__(self) -> None:
        self.lines: dict[str, TypedLine] = {}
        """Where each was first named."""
        self.levels: dict[str, list[str]] = {}
        self.made: dict[str, Declaration] = {}
        self._dates: set[str] = set()

    def name(self, line: TypedLine, written: str) -> str:
        names = list(self.lines)
        at = find_name(written, names)
        if not written.strip():
            raise line.refusal(Message("typed.no_term"))
        self.lines.setdefault(name := written if at is None else names[at], line)
        return name

    def known(self, statement: Declaration) -> str:
        if find_name(statement.name, list(self.lines)) is None:
            close = nearest(statement.name, self.lines)
            hint = Message("expression.meant", text=write_name(close)) if close else None
            raise statement.line.refusal(Message("typed.unknown", name=statement.name) + hint)
        return self.name(statement.line, statement.name)

    def level(self, name: str, written: str) -> str:
        levels = self.levels.setdefault(name, [])
        if (at := find_label(written, levels)) is None:
            levels.append(written)
        return levels[-1 if at is None else at]

    def notice(self, line: TypedLine, tree: Node) -> None:
        """Text is what is compared with text, and a date what is taken as one."""
        for node in tree.walk():
            names = [self.name(line, str(x.value)) for x in node.args if x.op == "name"]
            call = str(node.value).lower() if node.op == "call" else ""
            if node.op == "name":
                self.name(line, str(node.value))
            elif call in _OF_DATES:
                self._dates.update(names)
            elif names and (node.op in ("==", "!=", "in") or call == "recode"):
                for each in node.args[1::2] if call else node.args:
                    if each.op == "text":
                        self.level(names[0], str(each.value))

    def define(self, statement: Declaration) -> str:
        line, tree = statement.line, parsed(statement.line, statement.text)
        self.notice(line, tree)
        if not tree.names:
            raise line.refusal(Message("typed.no_column"))
        if (at := find_name(statement.name, list(self.lines))) is not None:
            earlier = list(self.lines.values())[at]
            raise line.refusal(
                Message("typed.defined_late", name=statement.name, line=earlier.number)
            )
        if len(self.made) == MOST_NEW_COLUMNS:
            raise line.refusal(Message("preparation.too_many", most=MOST_NEW_COLUMNS))
        self.made[self.name(line, statement.name)] = statement
        return statement.name

    def readings(self) -> dict[str, ColumnReading]:
        return {name: self._reading(name) for name in self.lines if name not in self.made}

    def preparation(self, fills: dict[str, float | str]) -> Preparation:
        steps = [
            PreparationStep("column", x, self._filled(each, fills)) for x, each in self.made.items()
        ]
        try:
            return Preparation.of(steps, self.readings())
        except StepError as error:
            raise self.made[error.step.name].line.refusal(error.problem) from None

    def _reading(self, name: str) -> ColumnReading:
        if name in self._dates:
            return ColumnReading("date", numeric=False)
        if name in self.levels:
            return ColumnReading("category", numeric=all(map(is_number, self.levels[name])))
        return ColumnReading(synonyms=_FLAGS, plain=False)

    def _filled(self, statement: Declaration, fills: dict[str, float | str]) -> str:
        """What stands in for a blank does so in every term that is made of it."""
        text = statement.text
        for node in sorted(_values_in(parse(text)), key=lambda each: each.span, reverse=True):
            if (name := self.name(statement.line, str(node.value))) in fills:
                column, (start, end) = write_name(name), node.span
                filled = f"if_else(is_blank({column}), {write_value(fills[name])}, {column})"
                text = text[:start] + filled + text[end:]
        return text


def _values_in(node: Node) -> Iterator[Node]:
    """The names, but for those that a function takes only bare."""
    call = str(node.value).lower() if node.op == "call" else ""
    if node.op == "name":
        yield node
    for each in node.args[call in ("is_blank", "cut", "recode") :]:
        yield from _values_in(each)
