"""A pinned model beside the current one. Likelihoods only compare on the very same rows."""

import math
from dataclasses import dataclass

import numpy as np

from lrweb.analysis.inference.estimates import TermTest
from lrweb.analysis.inference.fit import fit_study
from lrweb.analysis.inference.result import Result
from lrweb.analysis.inference.term_tests import contrast_test
from lrweb.analysis.study.sample import Sample
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Mask, Matrix, Vector
from lrweb.core.design.aliasing import independent_terms
from lrweb.core.design.matrix import Design
from lrweb.core.losses.conditional import informative_rows
from lrweb.core.work import Work
from lrweb.notices import Message, Refusal


@dataclass(frozen=True)
class Comparison:
    """Both models, each refitted if it had rows that the other lacked."""

    pinned: Result
    current: Result
    refitted: bool
    test: TermTest | None
    """Where one maximum-likelihood model is a special case of the other."""

    @property
    def aic_gain(self) -> float | None:
        """How much lower the current model's is. AIC takes the rows as independent."""
        pinned, current = self.pinned.aic, self.current.aic
        clustered = "cluster" in (self.pinned.study.errors, self.current.study.errors)
        return None if pinned is None or current is None or clustered else pinned - current

    @property
    def has_grown(self) -> bool:
        return _size(self.current) > _size(self.pinned)


def compare(pinned: Result, current: Result) -> Work[Comparison]:
    first, second = pinned.study, current.study
    if not first.source.has_source_of(second.source) or first.source.n_rows != second.source.n_rows:
        raise Refusal(Message("pinned.other_table"))
    ours, theirs = first.source_rows, second.source_rows
    shared = np.isin(ours, theirs), np.isin(theirs, ours)
    if not _same_cases(first, second, *shared):
        raise Refusal(Message("pinned.other_cases"))
    if not _same_sets(first, second, *shared):
        raise Refusal(Message("matched.other_sets"))
    results = []
    for result, kept in zip((pinned, current), shared, strict=True):
        part = None if kept.all() else result.study.part(np.flatnonzero(kept))
        results.append(result if part is None else (yield from fit_study(part)))
    refitted = not all(kept.all() for kept in shared)
    return Comparison(results[0], results[1], refitted, _nested_test(*sorted(results, key=_size)))


def _same_cases(first: Study, second: Study, in_first: Mask, in_second: Mask) -> bool:
    """The classes may have other codes, so long as they pair off."""
    roles = {(each.outcome.column, each.survey and each.survey.column) for each in (first, second)}
    if len(roles) > 1 or not np.array_equal(first.counts[in_first], second.counts[in_second]):
        return False
    # Columns of one name may be made by different rules.
    ratios = first.sample_weight[in_first] / second.sample_weight[in_second]
    ours, theirs = first.target[in_first], second.target[in_second]
    sizes = {len(np.unique(ours)), *(len(each.outcome.classes) for each in (first, second))}
    return len(sizes) == 1 and _pair_off(ours, theirs) and np.allclose(ratios, ratios[0])


def _same_sets(first: Study, second: Study, in_first: Mask, in_second: Mask) -> bool:
    if first.sets is None or second.sets is None:
        return first.sets is second.sets
    ours, theirs = first.sets[in_first], second.sets[in_second]
    return _pair_off(ours, theirs) and informative_rows(ours, first.target[in_first]).any().item()


def _pair_off(ours: Indices, theirs: Indices) -> bool:
    """Whether two columns of codes group the rows alike."""
    pairs = ours * (theirs.max(initial=0) + 1) + theirs
    return len({len(np.unique(each)) for each in (pairs, ours, theirs)}) == 1


def _size(result: Result) -> int:
    return result.n_parameters or 0


def _nested_test(smaller: Result, larger: Result) -> TermTest | None:
    methods = {smaller.pipeline.method, larger.pipeline.method}
    if methods != {"mle"} or not 0 < _size(smaller) < _size(larger):
        return None
    # Neither is a special case of the other across families, or across orders of the classes.
    first, second = (each.pipeline.outcome.classes for each in (smaller, larger))
    if smaller.family != larger.family or not smaller.family.fits_alike(first, second):
        return None
    # Names cannot tell: a straight line lies within a spline, and a count within its categories.
    samples = [each.trained.sample for each in (larger, smaller)]
    if not np.array_equal(_offset(samples[0]), _offset(samples[1])):
        return None
    both = [block for each in samples for block in each.blocks()]
    joint = Design.standardized(both, len(larger.study.rows))
    if len(independent_terms(joint)) > len(larger.trained.terms):
        return None
    if larger.study.errors != "model" or larger.imputed:
        slopes = larger.trained.terms[1:]
        test = contrast_test(larger.estimates, slopes, _restrictions(joint, smaller, larger))
        return None if math.isnan(test.p_value) else test
    if smaller.study.errors != "model" or smaller.imputed:
        return None
    statistic = 2 * (larger.case_log_likelihood - smaller.case_log_likelihood)
    return TermTest(max(statistic, 0.0), _size(larger) - _size(smaller))


def _offset(sample: Sample) -> Vector:
    """Without its constant part, which the intercept takes up."""
    offset = sample.design.offset
    return np.zeros(len(sample.target)) if offset is None else np.round(offset - offset[0], 9)


def _restrictions(joint: Design, smaller: Result, larger: Result) -> Matrix:
    """The sums of the larger model's slopes that are zero in the smaller one."""
    own, n_terms = larger.trained.terms, len(larger.estimates.terms)
    inner = np.append(0, smaller.trained.terms[1:] + n_terms - 1)
    gram = joint.gram(np.ones(joint.n_rows))
    within = np.linalg.solve(gram[np.ix_(own, own)], gram[np.ix_(own, inner)])
    across = np.linalg.qr(within, mode="complete").Q[:, len(inner) :]
    # Every model here has an intercept, so a restriction never involves it.
    return np.asarray(across[1:].T * joint.scale[own[1:]])
