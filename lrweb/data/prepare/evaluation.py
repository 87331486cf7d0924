"""Walks a typed expression over all the rows of some columns at once.

Numbers, days and truths are floats with NaN for a blank. Text is a column.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lrweb.core.arrays import Indices, Vector
from lrweb.core.work import Progress, Work, finish
from lrweb.data.cells.days import DAY_RANGE
from lrweb.data.cells.labels import fold
from lrweb.data.prepare.checking import TRUTHS, Typed
from lrweb.data.typed_columns import BLANK, Column, NumberColumn, TextColumn

T = TypeVar("T", Vector, Indices)

_ARITHMETIC: dict[str, Callable[..., Vector]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "neg": np.negative},
    **{"abs": np.abs, "exp": np.exp, "log": np.log, "sqrt": np.sqrt},
    # Any number to the power 0 would be 1, a blank too.
    "**": lambda base, power: base**power + 0 * (base + power),
    "min": np.minimum,
    "max": np.maximum,
    "not": lambda truth: 1 - truth,
    "count": lambda truth: truth,
    "and": lambda a, b: np.where((a == 0) | (b == 0), 0.0, a * b),
    "or": lambda a, b: np.where((a == 1) | (b == 1), 1.0, a + b),
    "year": lambda days: _months(days) // 12 + 1970,
    "month": lambda days: _months(days) % 12 + 1,
}
_COMPARISONS = {
    **{"==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal},
    **{">": np.greater, ">=": np.greater_equal},
}


class Evaluator:
    def __init__(self, columns: Mapping[str, Column], n_rows: int) -> None:
        self._columns, self._n_rows = columns, n_rows

    def column(self, name: str, tree: Typed) -> Work[Column]:
        if tree.kind == "text":
            return (yield from self._text(tree, name))
        values = np.broadcast_to((yield from self.numbers(tree)), self._n_rows)
        if tree.kind == "truth":
            return TextColumn.of(name, np.nan_to_num(values, nan=BLANK).astype(np.intp), TRUTHS)
        return _date_column(name, values) if tree.kind == "date" else NumberColumn.of(name, values)

    def numbers(self, tree: Typed) -> Work[Vector]:
        """Of a tree that is not text. Where it names no column, there may be just one."""
        yield Progress("preparation")
        if tree.op == "literal":
            return np.array([tree.value], dtype=float)
        if tree.op == "column":
            return _numbers_of(self._columns[str(tree.value)], tree)
        if tree.op == "cases":
            return (yield from self._chosen(tree, self.numbers, np.nan))
        if tree.args[0].kind == "text":
            return (yield from self._about_text(tree))
        first = yield from self.numbers(tree.args[0])
        if tree.op == "is_blank":
            return np.isnan(first).astype(float)
        if tree.op == "in":
            listed = np.array([each.value for each in tree.args[1:]], dtype=float)
            return np.isin(first, listed) + 0 * first
        if len(tree.args) == 1:
            return arithmetic(tree.op, first)
        for other in tree.args[1:]:
            first = arithmetic(tree.op, first, (yield from self.numbers(other)))
        return first

    def _about_text(self, tree: Typed) -> Work[Vector]:
        column = yield from self._text(tree.args[0])
        if tree.op == "is_blank":
            return column.blank.astype(float)
        if tree.op == "in":
            found = column.among([str(each.value) for each in tree.args[1:]])
            return np.where(column.blank, np.nan, found)
        other = yield from self._text(tree.args[1])
        same = column.recode(other.categories.levels) == other.categories.codes
        return np.where(column.blank | other.blank, np.nan, same)

    def _text(self, tree: Typed, name: str = "") -> Work[Column]:
        if tree.op == "column" and not name:
            return self._columns[str(tree.value)]
        # Of two spellings of one label, the expression's own is kept.
        said = [x.value for x in text_origins(tree) if x.op == "literal" and x.value is not None]
        sources = [self._columns[str(x.value)] for x in text_origins(tree) if x.op == "column"]
        cased = any(each.reading.match_case for each in sources)
        key = str.strip if cased or len({*said}) > len({fold(str(x)) for x in said}) else fold
        levels: dict[str, tuple[int, str]] = {}

        def code(label: object) -> int:
            if label is None or not str(label).strip():
                return BLANK
            return levels.setdefault(key(str(label)), (len(levels), str(label).strip()))[0]

        def codes(part: Typed) -> Work[Indices]:
            if part.op == "cases":
                return (yield from self._chosen(part, codes, BLANK))
            if part.op == "literal":
                return np.array([code(part.value)], np.intp)
            own = self._columns[str(part.value)].categories
            return np.array([*map(code, own.levels), BLANK], np.intp)[own.codes]

        list(map(code, said))
        found = np.broadcast_to((yield from codes(tree)), self._n_rows)
        return TextColumn.of(name, found, [label for _, label in levels.values()])

    def _chosen(self, tree: Typed, value_of: Callable[[Typed], Work[T]], blank: float) -> Work[T]:
        """From the last case back, so that the first that holds has the last word."""
        chosen = yield from value_of(tree.args[-1])
        for test, value in reversed(list(zip(tree.args[:-1:2], tree.args[1::2], strict=True))):
            holds, given = (yield from self.numbers(test)), (yield from value_of(value))
            chosen = np.where(holds == 0, chosen, np.where(holds == 1, given, blank))
        return chosen


def folded(tree: Typed) -> Typed:
    """A literal in place of what names no column, unless that is text."""
    if tree.op == "literal" or tree.kind == "text" or tree.columns:
        return tree
    value = finish(Evaluator({}, 1).numbers(tree)).item()
    plain = None if np.isnan(value) else bool(value) if tree.kind == "truth" else value
    return Typed("literal", tree.kind, (), plain)


def text_origins(tree: Typed) -> list[Typed]:
    """The literals and the columns that a text can come from."""
    if tree.op != "cases":
        return [tree]
    return [leaf for each in (*tree.args[1::2], tree.args[-1]) for leaf in text_origins(each)]


def _numbers_of(column: Column, tree: Typed) -> Vector:
    if tree.kind == "truth":
        return np.where(column.blank, np.nan, column.recode(TRUTHS))
    return column.days if tree.kind == "date" else column.numbers


@np.errstate(all="ignore")
def arithmetic(op: str, *values: Vector) -> Vector:
    """One operator or function, element by element. NaN stands for whatever is not finite."""
    if op in _COMPARISONS:
        first, second = values
        return np.where(np.isnan(first) | np.isnan(second), np.nan, _COMPARISONS[op](first, second))
    found = _ARITHMETIC[op](*values)
    return np.where(np.isinf(found), np.nan, found) if np.isinf(found).any() else found


def _dates(days: Vector) -> NDArray[np.datetime64]:
    valid = (days >= DAY_RANGE[0]) & (days <= DAY_RANGE[1])
    dates = np.floor(np.where(valid, days, 0)).astype("int64").astype("datetime64[D]")
    return np.where(valid, dates, np.datetime64("NaT", "D"))


def _months(days: Vector) -> Vector:
    """Since January 1970."""
    months = _dates(days).astype("datetime64[M]")
    return np.where(np.isnat(months), np.nan, months.astype("int64"))


def _date_column(name: str, days: Vector) -> Column:
    dates, codes = np.unique(_dates(days), return_inverse=True)
    labels = np.datetime_as_string(dates[~np.isnat(dates)]).tolist()
    column = TextColumn.of(name, np.where(codes < len(labels), codes, BLANK), labels)
    return replace(column, reading=replace(column.reading, kind="date"))
