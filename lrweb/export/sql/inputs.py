"""A model's inputs as SQL: the source columns are read, and the preparation's steps are taken."""

import datetime
import itertools
import math
from contextlib import suppress
from dataclasses import replace

from lrweb.analysis.fitting.pipeline import Pipeline
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.replay import to_replay
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.data.cells.days import EPOCH
from lrweb.data.cells.labels import find_name
from lrweb.data.features.curves import Curve, Log, SplineBasis
from lrweb.data.features.terms import Category, Input, Number
from lrweb.data.prepare.checking import TRUTHS, Typed
from lrweb.export.expression import Code
from lrweb.export.sql.cells import Cell
from lrweb.export.sql.dates import read_days, whole_day
from lrweb.export.sql.expressions import SqlWriter
from lrweb.export.sql.levels import level_of_number, read_level, unseen_level
from lrweb.export.sql.numbers import read_number
from lrweb.export.sql.syntax import case, double, real, string
from lrweb.export.sql.texts import TextValue
from lrweb.export.sql.workings import Workings

_MOST_WITH_STEPS = 300
"""Databases limit a table's width, so a model with more inputs spares the working columns."""
_MOST_DIGITS = 280
"""Of a term. It leaves room for a spline's weights, and for the sum."""


class Inputs(SqlWriter):
    def __init__(self, model: SavedModel) -> None:
        super().__init__(Workings())
        self._model, self._inputs = model, model.pipeline.features.needed
        self.steps = to_replay(model, self._inputs).steps
        self._read: dict[tuple[str, str], str] = {}
        self._made: dict[str, tuple[str, str]] = {}
        """For each column that a step has made: its working column, and its kind."""
        self._readings: dict[str, ColumnReading] = {}
        for step, tree in self.steps:
            self._take(step.name, tree)
        self.values = {name: self._value(each) for name, each in self._inputs.items()}
        """By input: its number or its level, which is NULL for a blank."""

    def reading_of(self, column: str) -> ColumnReading:
        return self._readings.get(column) or _with_corrections(self._model, column)

    def column(self, tree: Typed) -> Code:
        name = str(tree.value)
        return Code(self._made[name][0] if name in self._made else self._source(name, tree.kind))

    def _take(self, name: str, tree: Typed) -> None:
        self.making = name
        if tree.kind == "text":
            value, self._readings[name] = self.text(tree)
        elif tree.kind == "truth":
            value = self.held(tree)
        else:
            code = self.write(tree).text
            value = self.workings.let(code if tree.columns else double(code))
            if tree.kind == "date":
                value = self.workings.let(whole_day(value))
        self._made[name] = value, tree.kind

    def _source(self, name: str, kind: str) -> str:
        if (name, kind) not in self._read:
            cell = self._cell(name)
            if kind == "date":
                value = read_days(cell, self.workings)
            else:
                value = self.texts.read(cell).value if kind == "text" else read_number(cell)
                self.workings.take(cell)
            self._read[name, kind] = value
        return self._read[name, kind]

    def _cell(self, name: str) -> Cell:
        reading = _with_corrections(self._model, name)
        inline = len(self._inputs) > _MOST_WITH_STEPS and reading.plain and reading.mark == "point"
        return self.workings.cell(name, reading, inline, careful=bool(self.steps))

    def _value(self, each: Input) -> str:
        if each.name not in self._model.pipeline.unfilled:
            return self._number_or_level(each)
        # Nothing stands in for a blank or for an unknown level, so their rows get no answer.
        if isinstance(each, Category):
            value = f"NULLIF({self._number_or_level(replace(each, fill=''))}, '')"
        else:
            value = self._number_or_level(each)
        self.workings.give_up(f"{value} IS NULL", each.name)
        return value

    def _number_or_level(self, each: Input) -> str:
        made = self._made.get(each.name)
        if isinstance(each, Number):
            if made is None:
                return self._source(each.name, "number")
            return self._within_reach(made[0], each)
        if made is None:
            level = read_level(cell := self._cell(each.name), each)
            self.workings.take(cell)
            return level
        return self._level(*made, each)

    def _level(self, value: str, kind: str, category: Category) -> str:
        own = category.own_levels
        if kind == "text":
            return self.texts.level(TextValue(value, self._readings[category.name]), category)
        if kind == "truth":
            false, true = (string(x) if x in own else unseen_level(category) for x in TRUTHS)
            return self.workings.let(case([(value, true), (f"NOT {value}", false)]))
        number = _day_number if kind == "date" else ColumnReading().number
        return self.workings.let(level_of_number(value, list(map(number, own)), category))

    def _within_reach(self, value: str, number: Number) -> str:
        """A step such as `exp` can give what a term would overflow or underflow with."""
        if number.shape == "log":
            return value
        largest = _largest_input(self._model.pipeline)
        self.workings.give_up(f"ABS({value}) > {real(largest)}", number.name)
        return case([(f"ABS({value}) < {real(1 / largest)}", "0")], value)


def _day_number(level: str) -> float:
    with suppress(ValueError):
        return (datetime.date.fromisoformat(level) - EPOCH).days
    return math.nan


def _largest_input(pipeline: Pipeline) -> float:
    sizes = [abs(math.log10(abs(each))) for each in pipeline.coefficients.flat if each]
    degree = max(sum(map(_degree, each.curves)) for each in pipeline.features.products)
    return float(f"1e{max((_MOST_DIGITS - max(sizes, default=0)) // max(degree, 1), 20):.0f}")


def _degree(curve: Curve) -> int:
    return 0 if isinstance(curve, Log) else 3 if isinstance(curve, SplineBasis) else curve.exponent


def _with_corrections(model: SavedModel, name: str) -> ColumnReading:
    """A version 1 model keeps its codes for a blank among its settings."""
    reading = model.readings[name]
    own = (codes for said, codes in model.reading.blank.items() if find_name(said, [name]) == 0)
    return replace(reading, blanks=tuple(dict.fromkeys(itertools.chain(reading.blanks, *own))))
