"""A model as one SQL query, for scoring rows where they are stored."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lrweb.analysis.saved.model import SavedModel
from lrweb.data.curves import Bend, Curve, Log
from lrweb.data.features import Category, Number
from lrweb.data.labels import find_name
from lrweb.data.numbers import parse_number
from lrweb.notices import Refusal
from lrweb.wording import quoted

_PREFACE = """\
-- Scores every row of a table with a model from lrweb. Replace your_table with the table's name.
-- Numeric columns must hold numbers, and NULL where there is none. As in lrweb, a blank or an
-- unknown level counts as the median or the commonest level of the rows that were fitted.
"""
_TRUTH = {"yes": "true", "y": "true", "t": "true", "true": "1"}
_TRUTH |= {"no": "false", "n": "false", "f": "false", "false": "0"}
_TERMS_IN_A_ROW = 100
"""Databases limit how deep an expression may be, and each + is one level."""


@dataclass(frozen=True)
class Dialect:
    name: Callable[[str], str]
    text: Callable[[str], str]
    text_type: str


def _backticked(name: str) -> str:
    # Spark and BigQuery escape these differently, and a wrong escape would end the name early.
    if re.search(r"[`\\]|\$\{", name):
        raise Refusal(
            f"The column {quoted(name)} has a name that Spark and BigQuery cannot take. "
            "Rename it in the file, and fit again."
        )
    return f"`{name}`"


DIALECTS = {
    "standard": Dialect(
        name=lambda name: '"' + name.replace('"', '""') + '"',
        text=lambda text: "'" + text.replace("'", "''") + "'",
        text_type="VARCHAR",
    ),
    "backticks": Dialect(
        name=_backticked,
        text=lambda text: "'" + re.sub(r"[\\'$\n]", lambda c: f"\\u{ord(c[0]):04x}", text) + "'",
        text_type="STRING",
    ),
}


def scoring_query(model: SavedModel, dialect: str = "standard") -> str:
    """`standard` is for SQLite, DuckDB and PostgreSQL; `backticks` for Spark and BigQuery."""
    writer = _Writer(model, DIALECTS[dialect])
    rows = model.pipeline.coefficients
    scores = (
        ["lrweb_score"] if len(rows) == 1 else [f"lrweb_score_{n + 1}" for n in range(len(rows))]
    )
    sums = [f"{writer.score(row)}\n    AS {name}" for row, name in zip(rows, scores, strict=True)]
    steps = [
        "scored AS (\n  SELECT t.*,\n    " + ",\n    ".join(sums) + "\n  FROM your_table AS t\n)"
    ]
    source = "scored"
    if model.pipeline.link == "softmax":
        steps.append(
            f"ranked AS (\n  SELECT *, {_largest(scores, scores)} AS lrweb_top FROM scored\n)"
        )
        source = "ranked"
    answers = ",\n  ".join(["*", *writer.answers(scores)])
    return _PREFACE + "WITH " + ", ".join(steps) + f"\nSELECT {answers}\nFROM {source};\n"


@dataclass(frozen=True)
class _Writer:
    model: SavedModel
    dialect: Dialect

    def score(self, coefficients: NDArray[np.float64]) -> str:
        parts, start = [_real(coefficients[0])], 1
        for product in self.model.pipeline.features.products:
            own, start = coefficients[start : start + product.width], start + product.width
            if own.any():
                # With a zero for each reference level, there is one entry for every mix of levels.
                shape = [len(category.levels) - 1 for category in product.categories]
                table = np.pad(own.reshape(shape), (1, 0)) if shape else own.reshape(())
                factors = [
                    self._by_level(product.categories, table),
                    *map(self._curve, product.curves),
                ]
                parts.append(" * ".join(factors))
        groups = [
            "\n    + ".join(parts[at : at + _TERMS_IN_A_ROW])
            for at in range(0, len(parts), _TERMS_IN_A_ROW)
        ]
        return groups[0] if len(groups) == 1 else "\n    + ".join(f"({each})" for each in groups)

    def answers(self, scores: list[str]) -> Iterator[str]:
        classes, link = self.model.pipeline.outcome.classes, self.model.pipeline.link
        labels = [self.dialect.text(label) for label in classes]
        if link == "logit":
            probability, threshold = _sigmoid(scores[0]), _real(self.model.threshold)
            yield f"{probability} AS probability"
            yield (
                f"CASE WHEN {probability} >= {threshold}\n"
                f"    THEN {labels[1]} ELSE {labels[0]} END AS predicted"
            )
            return
        shares = [
            _sigmoid(each) if link == "ovr" else _exp(f"{each} - lrweb_top") for each in scores
        ]
        total = "\n    + ".join(shares)
        for label, share in zip(classes, shares, strict=True):
            yield f"{share} / (\n    {total}\n  ) AS {self.dialect.name(f'probability_{label}')}"
        yield f"{_largest(scores, labels)} AS predicted"

    def _by_level(self, categories: Sequence[Category], table: NDArray[np.float64]) -> str:
        if not categories or not table.any():
            return _real(table.flat[0])
        category, *others = categories
        cell = f"TRIM(CAST(t.{self.dialect.name(category.name)} AS {self.dialect.text_type}))"
        lowered = [level.lower() for level in category.levels]
        fold = "LOWER({})" if len(set(lowered)) == len(lowered) else "{}"
        lines, fill = ["CASE"], category.levels.index(category.fill)
        for index, level in enumerate(category.levels):
            if index != fill:
                spellings = (
                    fold.format(self.dialect.text(each)) for each in _spellings(level, lowered)
                )
                value = self._by_level(others, table[index])
                lines.append(f"  WHEN {fold.format(cell)} IN ({', '.join(spellings)}) THEN {value}")
        lines += [f"  ELSE {self._by_level(others, table[fill])}", "END"]
        return "\n      ".join(lines)

    def _curve(self, curve: Curve) -> str:
        number = self.model.pipeline.features.by_name[curve.column]
        assert isinstance(number, Number)
        x = self._number(number)
        if isinstance(curve, Log):
            shifted, lowest = _minus(x, -curve.shift), _real(number.low + curve.shift)
            return f"LN(CASE WHEN {shifted} > 0 THEN {shifted} ELSE {lowest} END)"
        if isinstance(curve, Bend):
            cubes = (
                f"{_real(weight)} * CASE WHEN {x} > {_real(knot)} "
                f"THEN POWER({_minus(x, knot)}, 3) ELSE 0 END"
                for knot, weight in zip(curve.knots, curve.weights, strict=True)
            )
            return "(" + "\n        + ".join(cubes) + ")"
        base = _minus(x, curve.centre)
        return base if curve.exponent == 1 else f"POWER({base}, {curve.exponent})"

    def _number(self, number: Number) -> str:
        """SQLite imports a blank as empty text, and would count that as 0."""
        cell, blanks = f"t.{self.dialect.name(number.name)}", self.model.reading.blank
        known = f"TRIM(CAST({cell} AS {self.dialect.text_type})) <> ''"
        own = (texts for name, texts in blanks.items() if find_name(name, [number.name]) == 0)
        codes = [code for texts in own for code in map(parse_number, texts) if not math.isnan(code)]
        if codes:
            known += f" AND {cell} * 1e0 NOT IN ({', '.join(map(_real, codes))})"
        return f"CASE WHEN {known} THEN {cell} * 1e0 ELSE {_real(number.fill)} END"


def _spellings(level: str, all_levels: list[str]) -> list[str]:
    """How a level may look once a database has stored it as a number or as true or false."""
    others = []
    if not math.isnan(number := parse_number(level)):
        others = [repr(number), repr(number).removesuffix(".0")]
    elif all(each in _TRUTH for each in all_levels):
        others = [_TRUTH[level.lower()]]
    return list(dict.fromkeys([level, *(each for each in others if each not in all_levels)]))


def _real(value: float) -> str:
    """With an exponent, which makes a literal floating-point and not a fixed decimal."""
    text = repr(float(value)).removesuffix(".0")
    return text if "e" in text else f"{text}e0"


def _minus(x: str, amount: float) -> str:
    return f"({x} {'-' if amount > 0 else '+'} {_real(abs(amount))})" if amount else x


def _exp(x: str) -> str:
    """Some databases stop with an error where EXP overflows or underflows."""
    return f"EXP(CASE WHEN {x} > 700 THEN 700 WHEN {x} < -700 THEN -700 ELSE {x} END)"


def _sigmoid(score: str) -> str:
    return f"1 / (1 + {_exp(f'-{score}')})"


def _largest(scores: list[str], results: list[str]) -> str:
    """The result that goes with the largest score. SQLite has no GREATEST."""
    cases = ""
    for at, score in enumerate(scores[:-1]):
        tests = " AND ".join(f"{score} >= {later}" for later in scores[at + 1 :])
        cases += f"\n    WHEN {tests} THEN {results[at]}"
    return f"CASE{cases}\n    ELSE {results[-1]} END"
