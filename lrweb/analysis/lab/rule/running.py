"""A rule as an optimiser. Its trees are walked, once a step, and it has no way to loop."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lrweb.analysis.lab.rule.reading import Rule, read_rule
from lrweb.core.arrays import Matrix, Vector
from lrweb.core.linalg import solve_damped
from lrweb.core.objective import Objective
from lrweb.core.optimizers.catalogue import OPTIMIZERS, Optimizer, why_not
from lrweb.core.solvers.line_search import MOST_TRIES, backtrack
from lrweb.core.solvers.step import Step
from lrweb.data.prepare.evaluation import arithmetic
from lrweb.expressions import ExpressionError, Node
from lrweb.notices import Message

MOST_WORK = 2e9
"""For all the runs of a rule in one plot, in multiplications: thousands of Adam's steps."""
_WORK_OF_A_NODE, _WORK_OF_A_SCORE = 5000, 60
_LARGEST_WEIGHT = 1e30


def resembled(rule: Rule) -> str:
    """The built-in whose default rate suits it. Editing a number never changes which."""
    if "H" in rule.reads:
        return "newton"
    if rule.calls.keys() & {"sqrt", "sign", "norm"}:
        return "adam"
    return "momentum" if rule.remembers else "gd"


def why_not_rule(text: str, loss: str) -> Message | None:
    """Its mistake, or what is wrong with this loss's Hessian."""
    try:
        return why_not(resembled(read_rule(text)), loss)
    except ExpressionError as error:
        return error.problem


def optimizer_of(text: str, descent: Optimizer = OPTIMIZERS["gd"]) -> Optimizer:
    """`descent` is gradient descent as this experiment has it."""
    rule = read_rule(text)
    like = resembled(rule)
    built_in = descent if like == "gd" else OPTIMIZERS[like]
    return Optimizer(
        lambda objective, start, rate, _: steps_of(rule, objective, start, rate),
        rate=(built_in.rate or 1.0) if "rate" in rule.reads else None,
        adaptive=like in ("adam", "newton"),
        overshoots=True,
    )


def steps_of(rule: Rule, objective: Objective, start: Vector, rate: float) -> Iterator[Step]:
    size, passes = len(start), 0.0
    values: dict[str, Any] = {name: np.zeros((size,) * rank) for name, rank in rule.ranks.items()}
    values |= {"w": start, "rate": np.float64(rate), "I": np.eye(size)}

    def search(coef: Vector, move: Vector) -> Vector:
        nonlocal passes
        found = backtrack(objective, Step(coef, *objective.value_and_gradient(coef), 0), move)
        passes += found.passes - 1  # the point that it ends on gives the next gradient
        return found.coef

    functions = _functions(objective) | {"search": search}

    def value_of(node: Node) -> Any:
        if node.op == "number":
            return np.float64(node.value)
        if node.op == "name":
            return values[str(node.value)]
        op, args = str(node.value) if node.op == "call" else node.op, map(value_of, node.args)
        return functions[op](*args) if op in functions else arithmetic(op, *args)

    for number in itertools.count(1):
        coef = values["w"]
        loss, gradient = objective.value_and_gradient(coef)
        if not np.abs(coef).max() < _LARGEST_WEIGHT:
            loss = math.inf  # ends the run, also where huge weights would fit well
        yield Step(coef, loss, gradient, passes)
        passes += _passes(rule, size)
        values |= {"g": gradient, "t": np.float64(number)}
        if "H" in rule.reads:
            values["H"] = objective.hessian(coef)
        for name, tree, _ in rule.assignments:
            values[name] = np.full_like(values[name], value_of(tree), dtype=float)


def most_steps(text: str, objective: Objective, runs: int) -> int:
    """For each of these runs. It is counted and not timed, so a link fares alike everywhere."""
    rule, size, rows = read_rule(text), objective.size, objective.design.n_rows
    a_pass = 20 * _WORK_OF_A_NODE + rows * (2 * size + _WORK_OF_A_SCORE * objective.loss.outputs)
    passes = _passes(rule, size) + 1 + MOST_TRIES * rule.calls["search"]
    work = len(rule.nodes) * (_WORK_OF_A_NODE + 10 * size) + passes * a_pass
    work += rule.calls["solve"] * size**3 + 4 * rule.matrices * size**2
    return max(int(MOST_WORK / work / runs), 1)


def steps_in(passes: int, text: str, objective: Objective) -> int:
    """Enough to make that many passes over the data."""
    return math.ceil(passes / _passes(read_rule(text), objective.size))


def _passes(rule: Rule, size: int) -> float:
    """A step's cost, counted as for the built-in optimisers."""
    passes = ("g" in rule.reads) + rule.calls["gradient"] + rule.calls["loss"]
    return max(passes, 1) + ("H" in rule.reads) * size / 2


def _functions(objective: Objective) -> dict[str, Callable[..., Any]]:
    """Those that expressions over columns lack."""
    return {
        "sign": np.sign,
        "sum": np.sum,
        "norm": np.linalg.norm,
        "dot": np.dot,
        "diag": np.diag,
        "solve": _solve,
        "if_else": lambda test, yes, no: np.where(np.isnan(test), np.nan, np.where(test, yes, no)),
        "gradient": lambda coef: objective.value_and_gradient(coef)[1],
        "loss": lambda coef: np.float64(objective.value(coef)),
    }


def _solve(matrix: Matrix, right: Vector) -> Vector:
    try:
        return solve_damped(matrix, right, symmetric=False)
    except np.linalg.LinAlgError:
        return np.full_like(right, np.nan)
