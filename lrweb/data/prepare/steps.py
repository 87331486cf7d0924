"""Preparation as plain data: steps that are taken one after the other, each an expression."""

import graphlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from lrweb.data.cells.labels import find_name, unused_name
from lrweb.data.prepare.checking import band_labels
from lrweb.data.table import position_of
from lrweb.expressions import ExpressionError, Node, parse, write_name, write_value
from lrweb.notices import Message, Refusal
from lrweb.settings.preparation import CutPoints, PreparationSettings

Role: TypeAlias = Literal["column", "filter", "cut", "levels", "indicator"]

TYPED_ROLES = ("column", "filter", "holdout")
"""Those whose expression a person wrote."""
MOST_NEW_COLUMNS = 100
BLANK_LEVEL = "(blank)"
INDICATOR_SUFFIX = " is blank"
HOLDOUT = "\0holdout"
"""The name by which the step that holds rows out is asked for. It makes no column."""
_SHOWN_AROUND = 30


@dataclass(frozen=True)
class PreparationStep:
    """Gives the column `name` the expression's values. A filter has no name, and picks rows."""

    role: Role | Literal["holdout"]
    """Holding rows out belongs to an analysis, and is never saved with its model."""
    name: str
    expression: str
    order: tuple[str, ...] = ()
    """The levels of the result from low to high, where they are given."""

    def parsed(self) -> Node:
        try:
            return parse(self.expression)
        except ExpressionError as error:
            raise StepError(self, error) from None


class StepError(Refusal):
    """Says which step cannot be taken, why, and where in its expression."""

    def __init__(self, step: PreparationStep, error: ExpressionError) -> None:
        self.step, self.problem, self.span = step, error.problem, error.span
        (start, end), text = error.span, step.expression
        before, after = text[max(start - _SHOWN_AROUND, 0) : start], text[end:][:_SHOWN_AROUND]
        marked = f"{before}▸{text[start:end][: 2 * _SHOWN_AROUND]}◂{after}"
        place = Message("expression.place", at=start + 1, marked=marked)
        typed = step.role in TYPED_ROLES
        failed = Message(f"preparation.failed_{step.role}", column=step.name)
        super().__init__(failed + error.problem + (place if typed else None))


def steps_of(
    settings: PreparationSettings, names: Sequence[str], holdout: str | None = None
) -> Iterator[PreparationStep]:
    """New columns, each after those that it uses; the choice of rows; then bands and orders.

    So the conditions and the new columns see a number, even where it is to be cut.
    """
    made = _new_columns(settings, names)
    yield from made
    if settings.filter and settings.filter.strip():
        yield PreparationStep("filter", "", settings.filter)
    if holdout and holdout.strip():
        yield PreparationStep("holdout", HOLDOUT, holdout)
    names = list(dict.fromkeys([*names, *(each.name for each in made)]))
    for name, text in settings.cut.items():
        if cuts := CutPoints.numbers(text):
            name = names[position_of(name, names)]
            expression = f"cut({write_name(name)}, {', '.join(map(write_value, cuts))})"
            yield PreparationStep("cut", name, expression, tuple(band_labels(cuts)))
    for name, order in settings.levels.items():
        if order:
            name = names[position_of(name, names)]
            yield PreparationStep("levels", name, write_name(name), tuple(order))


def indicator_step(name: str, is_text: bool, taken: Sequence[str]) -> PreparationStep:
    """A blank becomes a level or, beside a number, a column of its own."""
    test = f"is_blank({write_name(name)})"
    if is_text:
        level = write_value(BLANK_LEVEL)
        return PreparationStep("indicator", name, f"if_else({test}, {level}, {write_name(name)})")
    return PreparationStep("indicator", unused_name(name + INDICATOR_SUFFIX, taken), test)


def _new_columns(settings: PreparationSettings, names: Sequence[str]) -> list[PreparationStep]:
    """One that replaces a column sees the old one, and all the others see the new."""
    given = {name: text for name, text in settings.column.items() if text.strip()}
    if len(given) > MOST_NEW_COLUMNS:
        raise Refusal(Message("preparation.too_many", most=MOST_NEW_COLUMNS))
    steps: dict[str, PreparationStep] = {}
    for name, text in given.items():
        position = find_name(name, names)
        name = name.strip() if position is None else names[position]
        if not name or name in steps:
            raise Refusal(
                Message("preparation.twice" if name else "preparation.unnamed", column=name)
            )
        steps[name] = PreparationStep("column", name, text)
    every = list(dict.fromkeys([*names, *steps]))
    sorter = graphlib.TopologicalSorter[str](dict.fromkeys(steps, ()))
    for name, step in steps.items():
        node = step.parsed()
        found = (find_name(str(each.value), every) for each in node.names)
        used = dict.fromkeys(every[at] for at in found if at is not None)
        steps[name] = replace(step, order=_bands(node))
        sorter.add(name, *(each for each in used if each in steps and each != name))
    try:
        return [steps[name] for name in sorter.static_order()]
    except graphlib.CycleError as circle:
        raise Refusal(Message("preparation.circle", columns=circle.args[1][1:])) from None


def _bands(node: Node) -> tuple[str, ...]:
    """Those of a column that is made by `cut`, which would otherwise go by the alphabet."""
    is_cut = node.op == "call" and str(node.value).lower() == "cut"
    cuts = [each.value for each in node.args if isinstance(each.value, float)]
    return tuple(band_labels(cuts)) if is_cut and cuts else ()
