"""An expression that names a column's levels, written anew when those get other names."""

from collections.abc import Iterator, Sequence

import numpy as np

from lrweb.core.arrays import Mask
from lrweb.data.cells.labels import find_name
from lrweb.data.typed_columns import Column
from lrweb.expressions import Node, Span, parse, write_value
from lrweb.notices import Message, Refusal

_LITERALS = ("number", "text", "true", "false")


def relabelled(text: str, old: Column, new: Column, names: Sequence[str]) -> str:
    """So that it says of each row what it said before. `names` are those of all the columns.

    Unless `new` merges levels that it tells apart, what cannot be followed is left as it is.
    """
    if "category" not in (old.kind, new.kind) or {*old.categories.levels} == {
        *new.categories.levels
    }:
        return text
    edits = _Follower(text, old, new, names).edits(parse(text))
    # From the end, so that the earlier places hold. In a == b == c, the two tests overlap.
    edge = len(text)
    for (start, end), written in sorted(edits, reverse=True):
        if end <= edge:
            text, edge = text[:start] + written + text[end:], start
    return text


class _Follower:
    def __init__(self, text: str, old: Column, new: Column, names: Sequence[str]) -> None:
        self._text, self._old, self._new, self._names = text, old, new, names

    def edits(self, node: Node) -> Iterator[tuple[Span, str]]:
        # The two nodes of `x not in (...)` share their text.
        denied = node.op == "not" and node.args[0].span == node.span
        test = node.args[0] if denied else node
        if test.op in ("==", "!=", "in"):
            column, *values = sorted(test.args, key=lambda each: each.op in _LITERALS)
            if self._is_own(column) and (labels := self._successors(values)):
                yield node.span, self._test(column, labels, denied or test.op == "!=")
        elif test.op == "call" and str(test.value).lower() == "recode":
            column, *rest = test.args
            for value, result in zip(rest[::2], rest[1::2], strict=False):
                if self._is_own(column) and (labels := self._successors([value])):
                    yield value.span, f", {self._text[slice(*result.span)]}, ".join(labels)
        for each in test.args:
            yield from self.edits(each)

    def _test(self, column: Node, labels: list[str], denied: bool) -> str:
        name = self._text[slice(*column.span)]
        if len(labels) == 1:
            return f"{name} {'!=' if denied else '=='} {labels[0]}"
        return f"{name} {'not in' if denied else 'in'} ({', '.join(labels)})"

    def _is_own(self, node: Node) -> bool:
        at = find_name(str(node.value), self._names) if node.op == "name" else None
        return at is not None and self._names[at] == self._new.name

    def _successors(self, values: list[Node]) -> list[str]:
        """The new levels of just the rows that had these. None, if nothing need or can change."""
        if any(each.op not in _LITERALS for each in values):
            return []
        given = list(map(_label, values))
        old, new = self._old, self._new
        rows, codes = old.among(given) & ~new.blank, new.categories.codes
        if old.kind == new.kind and np.array_equal(rows, new.among(given)):
            return []
        found = np.unique(codes[rows])
        if np.array_equal(rows, np.isin(codes, found)):
            return [_written(new, codes == code) for code in found]
        if (
            len(np.unique([old.categories.codes, codes], axis=1).T)
            <= old.distinct + old.blank.any()
        ):
            raise Refusal(Message("preparation.told_apart", expression=self._text))
        return []


def _label(literal: Node) -> str:
    if isinstance(literal.value, float):
        return write_value(literal.value)
    return literal.op if literal.value is None else literal.value


def _written(column: Column, rows: Mask) -> str:
    """The value that these rows share."""
    row = rows.argmax()
    if column.kind == "number":
        return write_value(column.numbers[row])
    return write_value(column.categories.levels[column.categories.codes[row]])
