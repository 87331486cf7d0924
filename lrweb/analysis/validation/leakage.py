"""Finds a column that predicts the outcome almost perfectly alone, as a leaked answer does."""

import math

import numpy as np

from lrweb.analysis.inference.result import Result
from lrweb.analysis.study.columns import leave_out
from lrweb.analysis.study.prepared import indicators
from lrweb.core.arrays import Indices, Vector
from lrweb.core.metrics.predictions import Predictions, mean_of
from lrweb.core.metrics.ranking import Ranking
from lrweb.core.sampling.cases import Cases
from lrweb.core.sampling.folds import make_folds, stratified_share
from lrweb.core.work import Progress, Work
from lrweb.data.features.encoding import encode
from lrweb.data.features.terms import Number
from lrweb.notices import Message, Notice

_SUSPECT_AUC = 0.99
_FEWEST_CASES = 8
"""In each of two classes. With fewer, a column can be perfect by luck."""
_MOST_CASES = 20_000
_BINS = 20
_MOST_NOTICES = 3


def leakage_notices(result: Result) -> Work[list[Notice]]:
    study = result.study
    if np.sort(study.class_sizes)[-2] < _FEWEST_CASES:
        return []
    cases = Cases(np.arange(len(study.rows)), study.sample_weight)
    if len(study.rows) > _MOST_CASES:
        cases = stratified_share(cases, study.strata, _MOST_CASES / len(study.rows), seed=0)
    labels = study.strata[cases.rows]
    groups = None if study.groups is None else study.groups[cases.rows]
    folds = make_folds(labels, cases.sample_weight, count=3, groups=groups)
    splits = [(fold.train, fold.test) for fold in folds]
    values = encode(study.features, study.table, study.rows[cases.rows]).values
    aucs = {}
    for each in study.features.inputs:
        yield Progress("leakage")
        column = values[each.name]
        numeric = isinstance(each, Number)
        # Bins also find a class that sits in the middle.
        auc = _held_out_auc(_bins(column) if numeric else column, labels, splits)
        if numeric and result.family.has_threshold:
            by_order = Ranking.of(column, labels == 1, cases.sample_weight).auc()
            auc = auc if by_order is None else max(auc, by_order, 1 - by_order)
        aucs[each.name] = auc
    # The notice of separation already names a column that is perfect.
    aucs.pop(result.trained.leaking_column or "", None)
    notices, marked = [], indicators(study.prepared.preparation)
    for name in sorted(aucs, key=lambda name: -aucs[name])[:_MOST_NOTICES]:
        if aucs[name] >= _SUSPECT_AUC:
            giveaway = Message("giveaway", name=name, outcome=study.outcome.column, auc=aucs[name])
            remedy = leave_out(marked.get(name, name), study.settings)
            notices.append(Notice(giveaway, (name,), (remedy,)))
    return notices


def _bins(values: Vector) -> Indices:
    edges = np.unique(np.quantile(values, np.linspace(0, 1, _BINS + 1), method="lower"))
    return np.searchsorted(edges, values)


def _held_out_auc(codes: Indices, labels: Indices, splits: list[tuple[Cases, Cases]]) -> float:
    """Of each level's class shares. On the rows counted, many small levels would look perfect."""
    shape, aucs = (int(codes.max()) + 1, int(labels.max()) + 1), []
    cells = codes * shape[1] + labels
    for split in splits:
        counts, held = (
            np.bincount(cells[x.rows], x.sample_weight, math.prod(shape)).reshape(shape)
            for x in split
        )
        counts = counts + counts.sum(axis=0) / counts.sum()
        shares = counts / counts.sum(axis=1, keepdims=True)
        # The rows of one level and class score alike, so they are ranked as one.
        levels, classes = held.nonzero()
        sizes = held[levels, classes].astype(float)
        aucs.append(Predictions(shares[levels], classes, sizes).auc())
    return mean_of(aucs) or 0.5
