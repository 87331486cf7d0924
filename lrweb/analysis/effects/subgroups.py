"""One exposure's effect in each subgroup, from the model with their interaction added."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.effects.grouping import Grouping, exposure_of, grouping_by
from lrweb.analysis.effects.model_tests import terms_test
from lrweb.analysis.effects.ratios import compared_classes
from lrweb.analysis.inference.contrasts import Contrast, comparison, contrasts, term_shares
from lrweb.analysis.inference.estimates import Effect, TermTest
from lrweb.analysis.inference.pooled import fit_with_errors
from lrweb.analysis.inference.profiles import profiled
from lrweb.analysis.inference.result import Result
from lrweb.core.arrays import Vector
from lrweb.core.work import Progress, Work, reporting
from lrweb.data.features.terms import Category
from lrweb.notices import Message, Refusal
from lrweb.translation import SOURCE_LANGUAGE, speaking

_FITTING = Progress("subgroups")
Tally = tuple[float, float]
"""Events, and cases."""


@dataclass(frozen=True)
class SubgroupEffect:
    level: Message | str
    tallies: tuple[Tally, ...]
    """Of the exposed and then of the reference; of all the subgroup's rows for a step."""
    ratio: Effect

    def to_dict(self) -> dict[str, object]:
        events, cases = zip(*self.tallies, strict=True)
        ratio = {"odds_ratio": self.ratio.to_dict(), "p_value": self.ratio.p_value}
        return {"events": list(events), "cases": list(cases), **ratio}


@dataclass(frozen=True)
class Division:
    """The rows, divided by one column."""

    column: str
    cut: float | None
    """Where a number was split."""
    effects: list[list[SubgroupEffect]]
    """By contrast of the exposure, and then by subgroup."""
    test: TermTest
    """That the exposure's effect is the same in all of them."""
    rows_used: int
    method: str


@dataclass(frozen=True)
class SubgroupAnalysis:
    exposure: str
    contrasts: list[Contrast]
    labels: list[Message | str]
    overall: list[SubgroupEffect]
    divisions: list[Division]

    @speaking(SOURCE_LANGUAGE)
    def to_dict(self) -> dict[str, object]:
        """Each subgroup has an entry for each of the comparisons."""
        columns = {
            each.column: {
                "rows_used": each.rows_used,
                "method": each.method,
                "interaction": each.test.to_dict(),
                "subgroups": {
                    str(own[0].level): [effect.to_dict() for effect in own]
                    for own in zip(*each.effects, strict=True)
                },
            }
            for each in self.divisions
        }
        overall = [each.to_dict() for each in self.overall]
        whole = {"comparisons": list(map(str, self.labels)), "overall": overall}
        return {"exposure": self.exposure, **whole, "columns": columns}


def has_subgroups(result: Result) -> bool:
    """The model must have one odds ratio for each change, and valid tests."""
    return result.trained.has_inference and not result.family.per_class


def overall_effects(result: Result, name: str) -> SubgroupAnalysis:
    """The analysis before any division of the rows."""
    exposure = exposure_of(result.study, name)
    own, everyone = contrasts(result, exposure), Message("subgroup.all")
    # Where the exposure interacts, no one odds ratio holds for all the rows.
    overall = [
        SubgroupEffect(everyone, _tallies(result, x)[0], Effect() if x.given else _ratio(result, x))
        for x in own
    ]
    labels = [comparison(result, replace(each, given=())) for each in own]
    return SubgroupAnalysis(exposure.name, own, labels, overall, [])


def divide(result: Result, name: str, by: str) -> Work[Division]:
    """The exposure `name` in each subgroup of the column `by`."""
    grouping, crossed = yield from crossed_fit(result, name, by)
    within = contrasts_within(result, name, grouping, crossed)
    if crossed.estimates.intervals == "profile":
        every = (subgroup_shares(crossed, each) for row in within for each in row)
        sums = [each for each in every if each is not None and np.count_nonzero(each) > 1]
        estimates = yield from profiled(crossed.trained, crossed.estimates, sums)
        crossed = replace(crossed, estimates=estimates)
    effects = []
    for row in within:
        tallies = _tallies(crossed, row[0], grouping.feature)
        own = zip(grouping.labels.items(), row, strict=True)
        effects.append(
            [SubgroupEffect(label, tallies[code], _ratio(crossed, x)) for (code, label), x in own]
        )
    testing = _interaction_test(crossed, {name, grouping.feature}, result)
    test = yield from reporting(testing, _FITTING)
    rows_used, method = grouping.study.rows_used, crossed.pipeline.method
    return Division(grouping.column, grouping.cut, effects, test, rows_used, method)


def crossed_fit(result: Result, name: str, by: str) -> Work[tuple[Grouping, Result]]:
    grouping = yield from reporting(grouping_by(result.study, name, by), _FITTING)
    crossed = yield from reporting(fit_with_errors(grouping.study, result.pipeline), _FITTING)
    if not crossed.trained.has_inference:
        raise Refusal(Message("subgroup.too_sparse", column=grouping.column))
    return grouping, crossed


def contrasts_within(
    result: Result, name: str, grouping: Grouping, crossed: Result
) -> list[list[Contrast]]:
    """Each of the model's own contrasts of the exposure, in each subgroup of the `crossed` fit."""
    before, now = (each.pipeline.features.by_name[name] for each in (result, crossed))
    held, within = dict(contrasts(crossed, now)[0].given), []
    for each in contrasts(result, before):
        if isinstance(now, Category):
            # A level that went with the blank rows has no code.
            each = replace(
                each, end=now.levels.index(each.label) if each.label in now.levels else -1
            )
        codes = (held | {grouping.feature: code} for code in grouping.labels)
        within.append([replace(each, given=tuple(given.items())) for given in codes])
    return within


def _interaction_test(result: Result, pair: set[str], before: Result) -> Work[TermTest]:
    for columns, terms in result.trained.effects.items():
        if set(columns) == pair:
            known = result.estimates.tests.get(columns) or _nested_test(result, len(terms), before)
            return known or (yield from terms_test(result, terms))
    return TermTest(np.nan, 0, reason=Message("subgroup.no_test"))


def _nested_test(result: Result, n_terms: int, before: Result) -> TermTest | None:
    """Where the model `before` is this one without its last terms, no third fit is needed."""
    study, trained = result.study, result.trained
    if study.rows is not before.study.rows or study.errors != "model" or result.imputed:
        return None
    full, reduced = fits = trained.fits[0], before.trained.fits[0]
    if any(fit.method != "mle" or fit.separation for fit in fits):
        return None
    if not np.array_equal(full.terms[:-n_terms], reduced.terms):
        return None
    assert full.estimate and reduced.estimate
    lost = 2 * full.objective.total_weight * (reduced.estimate.loss - full.estimate.loss)
    return TermTest(max(lost, 0.0), n_terms * full.objective.n_slopes)


def _ratio(result: Result, contrast: Contrast) -> Effect:
    shares = subgroup_shares(result, contrast)
    if shares is None:
        return Effect()
    return result.estimates.combine(shares)[compared_classes(result)[0]].exp()


def subgroup_shares(result: Result, contrast: Contrast) -> Vector | None:
    """A log odds ratio as a sum of the fitted terms, or None if the rows do not determine it.

    Where one subgroup has nobody exposed, the term that is left out may be another subgroup's.
    """
    if contrast.kind == "level" and contrast.end < 0:
        return None
    shares, trained = term_shares(result, contrast), result.trained
    terms, sample = trained.sample.features.terms, trained.sample
    if not shares.any():
        return None
    aliased = [at for at in trained.aliased if contrast.column in terms[at].columns]
    if not aliased:
        return shares
    gram, working = sample.design.gram(sample.sample_weight), shares / sample.design.scale
    kept = trained.terms
    repeats = np.linalg.solve(gram[np.ix_(kept, kept)], gram[np.ix_(kept, aliased)])
    if np.abs(working[kept] @ repeats - working[aliased]).max() > 1e-6 * np.abs(working).max():
        return None
    return np.where(np.isin(np.arange(len(shares)), aliased), 0.0, shares)


def _tallies(
    result: Result, contrast: Contrast, group: str | None = None
) -> list[tuple[Tally, ...]]:
    """By the code of the subgroup. An event is of the last class: positive, or the highest."""
    study, values = result.study, result.trained.sample.values
    counts, cells, size = study.counts, (study.target == len(study.outcome.classes) - 1) + 0, 2
    for name in filter(None, (contrast.column, group)):
        if (blank := study.table[name].blank).any():
            counts = counts * ~blank[study.rows]
    if group is not None:
        cells, size = cells + 2 * values[group], 2 * int(values[group].max()) + 2
    arms = [counts]
    if contrast.kind in ("level", "pair"):
        arms = [counts * (values[contrast.column] == x) for x in (contrast.end, contrast.start)]
    tables = (np.bincount(cells, arm, size).reshape(-1, 2).tolist() for arm in arms)
    return [tuple((y, x + y) for x, y in own) for own in zip(*tables, strict=True)]
