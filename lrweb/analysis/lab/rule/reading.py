"""From a rule's text to its assignments. Every mistake is found here, before a step is taken."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from lrweb.data.prepare.checking import nearest
from lrweb.expressions import MOST_DEPTH, ExpressionError, Node, Span, parse
from lrweb.notices import Message
from lrweb.settings.lab_optimizers import LONGEST_RULE

NUMBER, VECTOR, MATRIX = range(3)
"""A value's rank: it is one number, or has one for each weight, or for each pair of weights."""

GIVEN = {"w": VECTOR, "g": VECTOR, "t": NUMBER, "rate": NUMBER, "H": MATRIX, "I": MATRIX}
FUNCTIONS = {
    **{name: f"{name}(g)" for name in ("sqrt", "abs", "sign", "exp", "log", "sum", "norm")},
    **{"min": "min(g, 1)", "max": "max(g, -1)", "if_else": "if_else(t < 5, 0, m)"},
    **{"gradient": "gradient(w + m)", "loss": "loss(w)", "search": "search(w, -g)"},
    **{"solve": "solve(H, g)", "dot": "dot(H, g)", "diag": "diag(H)"},
}
"""Each with an example, which also says how many arguments it takes."""

_MOST_OF_A_DEAR_CALL = 4
_MOST_MATRICES = 24
_STATEMENT = re.compile(r"#[^\n]*|(?P<code>[^\s;#][^\n;#]*)")
_TARGET = re.compile(r"(?P<name>[^\W\d]\w*)\s*(?:(?P<op>[-+*/]?)=(?!=)|<-|←)")
# What a phone's or a Chinese keyboard gives. One character for one, so that places hold.
_PLAIN = str.maketrans("–—−·；＝＋－＊／＃", "---*;=+-*/#")
_OTHER_NAMES = {
    **dict.fromkeys(("lr", "eta", "η", "alpha", "α", "learning_rate"), "rate"),
    **{"grad": "g", "slope": "g", "gradient": "g", "hessian": "H", "step": "t"},
    **{"weights": "w", "theta": "w", "loss": "loss(w)", "eps": "1e-8", "ε": "1e-8"},
}


class Assignment(NamedTuple):
    name: str
    value: Node
    span: Span
    """Of the name."""


@dataclass(frozen=True)
class Rule:
    assignments: tuple[Assignment, ...]
    ranks: dict[str, int]
    """Of what is given, and of the rule's own variables."""

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for each in self.assignments for node in each.value.walk()]

    @cached_property
    def reads(self) -> set[str]:
        return {str(node.value) for node in self.nodes if node.op == "name"}

    @cached_property
    def calls(self) -> Counter[str]:
        return Counter(str(node.value) for node in self.nodes if node.op == "call")

    @cached_property
    def matrices(self) -> int:
        """How many a step handles."""
        return sum(_rank(node, self.ranks) == MATRIX for node in self.nodes)

    @property
    def remembers(self) -> bool:
        """Whether a variable is read before the step has set it."""
        known = set(GIVEN)
        for name, value, _ in self.assignments:
            if any(node.value not in known for node in value.names):
                return True
            known.add(name)
        return False


@lru_cache(8)
def read_rule(text: str) -> Rule:
    """Raises ExpressionError, with the place in the whole text."""
    if len(text) > LONGEST_RULE:
        problem = Message("expression.long", most=LONGEST_RULE)
        raise ExpressionError(problem, (LONGEST_RULE, LONGEST_RULE + 1))
    assignments = tuple(_assignments(text.translate(_PLAIN)))
    rule, end = Rule(assignments, _ranks(assignments)), len(text.rstrip())
    for name, value, span in assignments:
        _check(value, rule.ranks)
        rank = _rank(value, rule.ranks)
        if rank != rule.ranks[name] and MATRIX in (rank, rule.ranks[name]):
            raise ExpressionError(Message("rule.holds", name=name), span)
    if all(each.name != "w" for each in assignments):
        raise ExpressionError(Message("rule.no_step"), (end, end))
    dearest = max(rule.calls[name] for name in ("gradient", "loss", "search", "solve"))
    if dearest > _MOST_OF_A_DEAR_CALL or rule.matrices > _MOST_MATRICES:
        problem = Message("rule.dear", calls=_MOST_OF_A_DEAR_CALL, matrices=_MOST_MATRICES)
        raise ExpressionError(problem, (end, end))
    return rule


def _assignments(text: str) -> Iterator[Assignment]:
    for found in _STATEMENT.finditer(text):
        if not found["code"]:
            continue
        start, end = found.start(), found.start() + len(found["code"].rstrip())
        if not (target := _TARGET.match(text, start, end)):
            raise ExpressionError(Message("rule.not_assignment"), (start, end))
        name, span = target["name"], target.span("name")
        if (name in GIVEN and name != "w") or parse(name).op != "name":
            raise ExpressionError(Message("rule.given", name=name), span)
        value = _parsed(text, target.end(), end)
        if target["op"]:
            value = Node(target["op"], (Node("name", (), name, span), value), span=(start, end))
        yield Assignment(name, value, span)


def _parsed(text: str, start: int, end: int) -> Node:
    """Blanks stand in for what precedes, so that the spans are those of the whole text."""
    try:
        return parse(" " * start + text[start:end])
    except ExpressionError as error:
        # The parser's advice on these is about columns.
        instead = {
            "expression.spaces": Message("rule.no_operator"),
            "expression.deep": Message("rule.deep", most=MOST_DEPTH),
        }
        problem = instead.get(error.problem.code, error.problem)
        raise ExpressionError(problem, error.span) from None


def _ranks(assignments: tuple[Assignment, ...]) -> dict[str, int]:
    """A variable has the highest rank that any step can give it."""
    ranks = {each.name: NUMBER for each in assignments} | GIVEN
    before = None
    while ranks != before:
        before = dict(ranks)
        for name, value, _ in assignments:
            if name != "w":
                ranks[name] = max(ranks[name], _rank(value, ranks))
    return ranks


def _rank(node: Node, ranks: dict[str, int]) -> int:
    if node.op == "name":
        return ranks.get(str(node.value), NUMBER)
    args = [_rank(each, ranks) for each in node.args]
    called = node.value if node.op == "call" else None
    if called in ("sum", "norm", "loss"):
        return NUMBER
    if called in ("gradient", "search", "solve", "diag"):
        return VECTOR
    if called == "dot":
        return VECTOR if args[0] == MATRIX else NUMBER
    return max(args, default=NUMBER)


def _check(node: Node, ranks: dict[str, int]) -> None:
    for each in node.args:
        _check(each, ranks)
    if problem := _problem(node, ranks):
        raise ExpressionError(problem, node.span)


def _problem(node: Node, ranks: dict[str, int]) -> Message | None:
    name, args = str(node.value), [_rank(each, ranks) for each in node.args]
    if node.op in ("text", "blank", "true", "false", "in"):
        return Message("expression.wants_number")
    if node.op == "name" and name not in ranks:
        close = _OTHER_NAMES.get(name.lower()) or nearest(name, ranks)
        hint = _meant(close) or Message("rule.set_it", name=name)
        return Message("rule.no_variable", name=name) + hint
    if node.op == "call":
        return _problem_of_call(name, args, ranks)
    if MATRIX not in args:
        return None
    # numpy would take H * g or H + 1, and give what hardly anyone means by them.
    if node.op in ("+", "-", "neg"):
        return None if min(args) == MATRIX else Message("rule.matrix_sum")
    scaled = args == [MATRIX, NUMBER] or (node.op == "*" and args == [NUMBER, MATRIX])
    return None if scaled and node.op in ("*", "/") else Message("rule.matrix")


def _problem_of_call(name: str, args: list[int], ranks: dict[str, int]) -> Message | None:
    if name not in FUNCTIONS:
        if name in ranks:
            return Message("rule.no_operator")
        problem = Message("expression.no_function", name=name, known=list(FUNCTIONS))
        return problem + _meant(nearest(name, FUNCTIONS))
    shapes = {
        "solve": [[MATRIX, VECTOR]],
        "dot": [[MATRIX, VECTOR], [VECTOR, VECTOR]],
        "diag": [[MATRIX]],
        "search": [[VECTOR, VECTOR]],
        "gradient": [[VECTOR]],
        "loss": [[VECTOR]],
    }
    if name not in shapes and MATRIX in args:
        return Message("rule.matrix")
    fits = args in shapes[name] if name in shapes else len(args) == FUNCTIONS[name].count(",") + 1
    return None if fits else Message("expression.usage", example=FUNCTIONS[name])


def _meant(name: str | None) -> Message | None:
    return Message("expression.meant", text=name) if name else None
