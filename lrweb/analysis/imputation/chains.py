"""Chained equations: each incomplete column in turn is drawn given all the others."""

from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np
from numpy.random import RandomState

from lrweb.analysis.imputation.draws import (
    DONORS,
    LevelModel,
    WarmStart,
    level_scores,
    matched_donors,
)
from lrweb.analysis.imputation.predictors import OUTCOME, Predictors, drawn_together
from lrweb.analysis.study.rows import MOST_IMPUTED
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Mask
from lrweb.core.design.matrix import Design
from lrweb.core.work import Progress, Work, reporting
from lrweb.data.features.encoding import Values, encode
from lrweb.data.features.imputations import Imputations
from lrweb.data.features.terms import Category, Features, Input
from lrweb.notices import Message, Refusal

CYCLES = 5
_SELDOM = 0.01
"""A column with no larger share of blanks is drawn in the first and the last cycle only."""
MOST_COEFFICIENTS = 300
"""Of the model, and of a category's own multinomial model: past that the category is matched."""


def impute(study: Study, count: int) -> Work[Imputations]:
    """From the study's own rows, and from no other row of its table."""
    encoded = encode(study.features, study.table, study.rows)
    blanks = dict(sorted(encoded.blank.items(), key=lambda pair: np.count_nonzero(pair[1])))
    _check_size(study, blanks, count)
    equations = _Chain.of(study, encoded.values, blanks)
    donors = []
    for done in range(count):
        drawing = equations.run(RandomState([study.settings.seed, done]))
        drawn = yield from reporting(drawing, Progress("imputing", done / count))
        donors.append({name: study.rows[own] for name, own in drawn.items()})
    rows = {name: study.rows[blank] for name, blank in blanks.items()}
    matched = dict.fromkeys(name for step in equations.steps if step.matched for name in step.names)
    return Imputations(study.features, study.rows, rows, tuple(donors), tuple(matched))


def _is_matched(study: Study, column: Input) -> bool:
    """By its predicted mean. Otherwise a level is drawn from its predicted probabilities."""
    if not column.varies:  # As it may not in a fold.
        return True
    if not isinstance(column, Category):
        values = study.table[column.name].numbers[study.rows]
        return not column.has_two_values(values[~np.isnan(values)])
    return (len(column.levels) - 1) * len(study.features.terms) > MOST_COEFFICIENTS


@dataclass(frozen=True, eq=False)
class _Equation:
    column: Input
    names: list[str]
    """Of this column, and of any that take the same donors."""
    blank: Mask
    predictors: Features
    matched: bool
    within: Indices | None
    start: WarmStart = field(default_factory=WarmStart)


@dataclass(frozen=True, eq=False)
class _Chain:
    predictors: Predictors
    observed: Values
    steps: tuple[_Equation, ...]

    @classmethod
    def of(cls, study: Study, observed: Values, blanks: dict[str, Mask]) -> "_Chain":
        """The first cycle uses only what has been drawn so far, so no chain starts from noise.

        Where each column's blanks lie among the next one's, that cycle is all that it takes.
        """
        predictors, groups = Predictors.of(study, observed, blanks), drawn_together(study, blanks)
        classes = predictors.values[OUTCOME]

        def step(names: list[str], lacking: list[str]) -> _Equation:
            column, blank = study.features.by_name[names[0]], blanks[names[0]]
            matched = len(names) > 1 or _is_matched(study, column)
            # A mean is only a straight tie to the outcome. Donors of its class keep any other.
            bends = len(names) > 1 or len(study.features.effects.get((column.name,), ())) > 1
            enough = np.bincount(classes[~blank], minlength=classes.max() + 1).min() >= 2 * DONORS
            features = predictors.for_columns(names, lacking)
            within = classes if bends and enough else None
            return _Equation(column, names, blank, features, matched, within)

        first = [step(names, [*chain(*groups[at:])]) for at, names in enumerate(groups)]
        last = [step(names, []) for names in groups]
        often = [each for each in last if each.blank.mean() > _SELDOM]
        between = [] if _nested(often) else often * (CYCLES - 2)
        return cls(predictors, observed, tuple(first if _nested(last) else first + between + last))

    def run(self, random: RandomState) -> Work[dict[str, Indices]]:
        """By column, each blank's donor, as a position among the study's rows."""
        values, donors = dict(self.observed), {}
        models: dict[str, LevelModel] = {}
        for step in self.steps:
            name, design = step.column.name, self.predictors.design(step.predictors, values)
            own = self.observed[name]
            if step.matched:
                scores = _scores(step, design, own)
                drawn = matched_donors(design, scores, step.blank, random, step.within)
            else:
                models[name] = models.get(name) or LevelModel.of(own, step.blank, random)
                drawn = yield from models[name].donors(design, step.start, random)
            for each in step.names:
                donors[each], values[each] = drawn, self.observed[each].copy()
                values[each][step.blank] = values[each][drawn]
            yield Progress("imputing")
        return donors


def _nested(steps: list[_Equation]) -> bool:
    return not any((a.blank & ~b.blank).any() for a, b in pairwise(steps))


def _scores(step: _Equation, design: Design, values: np.ndarray) -> np.ndarray:
    """What is matched: a number as the model takes it, or a score for each level."""
    if isinstance(step.column, Category):
        return level_scores(design, values, step.blank)
    return step.column.curves[0](values) if step.column.shape == "log" else values


def _check_size(study: Study, blanks: dict[str, Mask], count: int) -> None:
    coefficients = len(study.features.terms) * len(study.family.compared)
    if coefficients > MOST_COEFFICIENTS:
        raise Refusal(Message("imputation.too_wide", n=coefficients, most=MOST_COEFFICIENTS))
    if (cells := len(study.rows) * len(blanks) * count) > MOST_IMPUTED:
        raise Refusal(Message("imputation.too_long", n=cells, most=MOST_IMPUTED))
    for name, blank in blanks.items():
        if np.count_nonzero(~blank) < DONORS:
            raise Refusal(Message("imputation.few_values", column=name, fewest=DONORS))
