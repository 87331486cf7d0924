"""A task's goal: a condition on the model at the step shown.

It comes in a link. So it is checked and walked like a table's filter, and never reaches
`Measurements.evaluate`, which runs its text.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.race import current
from lrweb.analysis.lab.standing import standing
from lrweb.core.work import Work, finish
from lrweb.data.prepare.checking import Checker, ValueKind
from lrweb.data.prepare.evaluation import Evaluator
from lrweb.data.typed_columns import Column, NumberColumn, TextColumn
from lrweb.expressions import COMPARISONS, ExpressionError, Node, parse, write_value
from lrweb.lessons.measurements import Measurements
from lrweb.notices import Message, Refusal
from lrweb.settings.lab_optimizers import OPTIMIZER_CHOICES
from lrweb.translation import N_, NC_
from lrweb.wording import paragraph, say, short, shortened

Value = float | str
SIGNS = {"<=": "≤", "<": "<", ">=": "≥", ">": ">", "==": "=", "!=": "≠"}


class Quantity(NamedTuple):
    title: str
    sign: str
    """The comparison that a goal usually makes of it."""
    exists: Callable[[Measurements], bool] = lambda _: True
    choices: dict[str, str] | None = None
    """For one that is text: each value, with its title."""
    read: Callable[[Measurements], Any] | None = None
    """For one that the lessons do not measure under the same name."""

    def shown(self, value: Value, digits: int = 4) -> str:
        if not isinstance(value, str):
            return short(value, digits)
        return say(self.choices[value]) if self.choices and value in self.choices else value


def _tested(measured: Measurements) -> bool:
    return bool(measured.now.rows.test.any())


def _screened(measured: Measurements) -> bool:
    return _tested(measured) and measured.now.family.has_threshold


def _converged(measured: Measurements) -> str:
    label = standing(measured.now, measured.now.racer).label
    return "yes" if label == Message("run_status.converged") else "no"


QUANTITIES = {
    "loss": Quantity(N_("Training loss"), "<="),
    "accuracy": Quantity(N_("Training accuracy"), ">="),
    "mistakes": Quantity(N_("Training mistakes"), "<="),
    "test_loss": Quantity(N_("Test loss"), "<=", _tested),
    "test_accuracy": Quantity(N_("Test accuracy"), ">=", _tested),
    "auc": Quantity(N_("Test AUC"), ">=", _tested),
    "recall": Quantity(N_("Test recall"), ">=", _screened),
    "precision": Quantity(N_("Test precision"), ">=", _screened),
    "gap": Quantity(N_("Gap to the optimum"), "<="),
    "step": Quantity(
        N_("Steps taken"), "<=", read=lambda m: min(m.now.step, m.now.racer.last) // 1
    ),
    "converged": Quantity(
        N_("Converged"), "==", choices={"yes": N_("yes"), "no": N_("no")}, read=_converged
    ),
    "optimizer": Quantity(
        N_("Optimiser"),
        "==",
        choices={name: each.title for name, each in OPTIMIZER_CHOICES.items()}
        | {"none": N_("No optimiser")},
        read=lambda m: "none" if m.now.racer.idle else m.now.racer.optimizer,
    ),
    "weight_count": Quantity(NC_("how many", "Weights"), "<="),
    "zeros": Quantity(N_("Weights at zero"), ">="),
    "strength": Quantity(N_("Penalty strength λ"), "<="),
    "b": Quantity(N_("Intercept b"), ">="),
    "w1": Quantity(N_("Weight w₁"), ">="),
    "w2": Quantity(N_("Weight w₂"), ">=", lambda m: m.weight_count > 2),
}
_KINDS: dict[str, ValueKind] = {n: "text" if q.choices else "number" for n, q in QUANTITIES.items()}


class Requirement(NamedTuple):
    """One comparison, as the menus write it."""

    name: str
    sign: str
    value: Value

    @property
    def words(self) -> str:
        quantity = QUANTITIES[self.name]
        return f"{say(quantity.title)} {SIGNS[self.sign]} {quantity.shown(self.value, 10)}"


def write_goal(requirements: Iterable[Requirement]) -> str:
    return " and ".join(f"{name} {sign} {write_value(x)}" for name, sign, x in requirements)


def measure(experiment: Experiment, names: Iterable[str]) -> Work[dict[str, Value]]:
    """NaN for what this model does not have, such as a test loss with no test rows."""
    yield from current(experiment)
    measured, values = Measurements(experiment, lambda _: None), dict[str, Value]()
    for name in names:
        quantity, value = QUANTITIES[name], None
        if quantity.exists(measured):
            with np.errstate(all="ignore"):
                value = quantity.read(measured) if quantity.read else getattr(measured, name)
        values[name] = math.nan if value is None else value if quantity.choices else float(value)
    return values


class Attempt(NamedTuple):
    met: bool
    values: dict[str, Value]
    """Of each quantity that the goal names."""

    @property
    def complete(self) -> bool:
        return not any(map(_is_missing, self.values.values()))

    @property
    def report(self) -> str:
        return paragraph(*(_report(QUANTITIES[name], x) for name, x in self.values.items()))


def _is_missing(value: Value) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _report(quantity: Quantity, value: Value) -> str:
    if _is_missing(value):
        return say("{title}: this model has none.", title=say(quantity.title))
    return say("{title}: {value}.", title=say(quantity.title), value=quantity.shown(value))


class Goal:
    def __init__(self, text: str) -> None:
        """Text that is no condition on the quantities is refused."""
        self.text = text
        try:
            self.tree = parse(text)
            self.names = list(dict.fromkeys(map(_known, self.tree.names)))
            self._typed = Checker(_KINDS).check(self.tree)
        except ExpressionError as error:
            raise _unusable(error.problem) from None
        if self._typed.kind != "truth":
            raise _unusable(say("A condition is needed, such as test_accuracy >= 0.9."))
        for node in self.tree.walk():
            _check_choices(node)

    @cached_property
    def requirements(self) -> list[Requirement]:
        """The same goal for the menus, or none if they cannot say it."""
        parts = list(_conjuncts(self.tree))
        if any(x.op not in COMPARISONS or x.args[0].op != "name" for x in parts):
            return []
        found = []
        for part in parts:
            name, value = str(part.args[0].value), part.args[1]
            if value.op != _KINDS[name] or value.value is None:
                return []
            found.append(Requirement(name, part.op, value.value))
        return found

    @property
    def words(self) -> str:
        return say("; ").join(each.words for each in self.requirements) or self.text

    def progress(self, attempt: Attempt) -> str:
        """What is needed, beside what has been reached."""
        shown = {name: QUANTITIES[name].shown(value) for name, value in attempt.values.items()}
        beside = [
            say("{needed} (now {value})", needed=each.words, value=shown[each.name])
            for each in self.requirements
        ]
        needed = say("Needed: {goal}.", goal=say("; ").join(beside) or self.text)
        return paragraph(needed, None if beside and attempt.complete else attempt.report)

    def attempt(self, experiment: Experiment) -> Work[Attempt]:
        values = yield from measure(experiment, self.names)
        columns = {name: _column(name, value) for name, value in values.items()}
        return Attempt(finish(Evaluator(columns, 1).numbers(self._typed)).item() == 1, values)


def _known(node: Node) -> str:
    if node.value not in QUANTITIES:
        text = N_("There is no measurement {name:q}. There are {known:list30}.")
        raise _unusable(say(text, name=shortened(str(node.value), 40), known=QUANTITIES))
    return str(node.value)


def _check_choices(node: Node) -> None:
    """A misspelt optimiser would make a goal that nobody can meet."""
    if node.op not in (*COMPARISONS, "in"):
        return
    for name in (str(each.value) for each in node.args if each.op == "name"):
        choices = QUANTITIES[name].choices
        given = (each.value for each in node.args if each.op not in ("name", "call"))
        if choices and any(each not in choices for each in given):
            raise _unusable(say("{name} can be {values:names_or30}.", name=name, values=choices))


def _unusable(problem: Message | str) -> Refusal:
    return Refusal(paragraph(say("The goal cannot be used."), problem))


def _conjuncts(node: Node) -> Iterator[Node]:
    if node.op != "and":
        yield node
        return
    for each in node.args:
        yield from _conjuncts(each)


def _column(name: str, value: Value) -> Column:
    if isinstance(value, str):
        return TextColumn.of(name, np.zeros(1, np.intp), [value])
    return NumberColumn.of(name, np.array([value]))
