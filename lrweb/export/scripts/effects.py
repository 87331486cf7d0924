"""What a script works out after its fit: characteristics, sample size, risks and subgroups."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from lrweb.analysis.effects.characteristics import blank_marks
from lrweb.analysis.effects.grouping import exposure_of
from lrweb.analysis.effects.margins import Intervention, interventions
from lrweb.analysis.effects.risks import has_risks
from lrweb.analysis.effects.subgroups import (
    contrasts_within,
    crossed_fit,
    has_subgroups,
    subgroup_shares,
)
from lrweb.analysis.inference.contrasts import step_of
from lrweb.analysis.inference.result import Result
from lrweb.analysis.inference.sample_size import sample_size
from lrweb.core.work import finish
from lrweb.data.features.terms import Category
from lrweb.export.scripts.recipe import Recipe
from lrweb.notices import Refusal

_MOST_CHANGES = 100
"""A script makes its whole design matrix twice for each."""


@dataclass(frozen=True)
class ScriptedChange:
    """From one value to another in all rows or, without those, to `times` each one `plus` more."""

    column: str
    label: str
    ends: tuple[str | float, ...] = ()
    times: float = 1
    plus: float = 0


@dataclass(frozen=True)
class ScriptedEffects:
    """Standardised risks, or subgroups. A term's place is counted back from the last, -1."""

    recipe: Recipe
    changes: list[ScriptedChange] = field(default_factory=list)
    sums: dict[str, tuple[list[int], list[float]]] = field(default_factory=dict)
    """Each log odds ratio: the places of its terms, and their shares."""
    interaction: list[int] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        kinds = "risk ratio", "risk difference"
        risks = (f"{kind}, {x.column}: {x.label}" for x in self.changes for kind in kinds)
        return [*risks, *self.sums] if _has_covariance(self.recipe) else []

    @property
    def by_likelihood(self) -> bool:
        """Whether the script's fit is a plain GLM, which can be set against a smaller one."""
        recipe = self.recipe
        return recipe.result.family.has_threshold and recipe.method == "mle" and not recipe.sandwich


def scripted_risks(recipe: Recipe) -> ScriptedEffects:
    result = recipe.result
    changes = list(interventions(result)) if has_risks(result) else []
    if len(changes) > _MOST_CHANGES:
        changes = []
    return ScriptedEffects(recipe, [_scripted(result, each) for each in changes])


def scripted_sample(recipe: Recipe) -> dict[str, object]:
    """What the template that describes the sample needs."""
    result, study = recipe.result, recipe.result.study
    names = [name for name in study.features.by_name if name not in blank_marks(study)]
    # The script's table has its blanks filled, which a description must not count.
    described = [name for name in names if not study.table[name].blank[study.rows].any()]
    one_fit = _has_covariance(recipe) and not recipe.imputing
    return {"described": described, "size": one_fit and sample_size(study, result.trained)}


def scripted_subgroups(result: Result) -> Iterator[tuple[str, ScriptedEffects]]:
    """By column, for those that have an answer."""
    settings = result.study.settings
    for name in settings.subgroup if settings.exposure and has_subgroups(result) else ():
        with suppress(Refusal):
            yield name, _subgroups(result, exposure_of(result.study, settings.exposure).name, name)


def _has_covariance(recipe: Recipe) -> bool:
    """Under separation, that of maximum likelihood means nothing."""
    trained = recipe.result.trained
    sound = trained.has_inference and not (trained.separation and recipe.method == "mle")
    return sound and recipe.method != "given" and recipe.result.estimates.df > 0


def _subgroups(result: Result, exposure: str, name: str) -> ScriptedEffects:
    grouping, crossed = finish(crossed_fit(result, exposure, name))
    sums, terms = {}, crossed.trained.terms
    for row in contrasts_within(result, exposure, grouping, crossed):
        for level, each in zip(grouping.labels.values(), row, strict=True):
            if (shares := subgroup_shares(crossed, each)) is not None:
                places = np.flatnonzero(shares[terms]) - len(terms)
                label = f"odds ratio, {each.label}, in {level}"
                sums[label] = places.tolist(), shares[terms[places]].tolist()
    effects, pair = crossed.trained.effects, {exposure, grouping.feature}
    interaction = [at - len(terms) for key in effects if set(key) == pair for at in effects[key]]
    return ScriptedEffects(Recipe(crossed), sums=sums, interaction=interaction)


def _scripted(result: Result, change: Intervention) -> ScriptedChange:
    contrast = change.contrast
    column, label = result.pipeline.features.by_name[contrast.column], str(change.label)
    if isinstance(column, Category):
        ends = column.levels[int(contrast.start)], column.levels[int(contrast.end)]
        return ScriptedChange(column.name, label, ends)
    if contrast.kind == "pair":
        return ScriptedChange(column.name, label, (contrast.start, contrast.end))
    if contrast.kind == "doubling":
        return ScriptedChange(column.name, label, times=2, plus=column.shift)
    return ScriptedChange(column.name, label, plus=step_of(result, column)[0])
