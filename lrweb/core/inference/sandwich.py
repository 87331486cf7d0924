"""Robust covariance, which holds when the model's variance is wrong or rows come in clusters."""

import itertools
from collections.abc import Iterator

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.design.matrix import Design
from lrweb.core.linalg import combine, inner
from lrweb.core.objective import Objective
from lrweb.core.solvers.likelihood import Estimate
from lrweb.core.work import Progress, Work

_CELLS_AT_ONCE = 200_000


def sandwich(
    objective: Objective, estimate: Estimate, sample_weight: Vector, clusters: Indices | None
) -> Work[Matrix]:
    """Liang and Zeger's covariance, with no correction for the number of clusters.

    With none it is White's (HC0), and a row stands for `sample_weight` independent cases.
    """
    design, slopes = objective.design, objective.row_scores(estimate.coef)
    if clusters is None:
        meat = yield from _meat_of_rows(design, slopes * np.sqrt(sample_weight))
    elif np.bincount(clusters).max() == 1:
        meat = yield from _meat_of_rows(design, slopes * sample_weight)
    elif (sums := design.sums_by(clusters, slopes * sample_weight, _CELLS_AT_ONCE)) is not None:
        meat = inner(sums, sums)
    else:
        meat = yield from _meat(design, slopes * sample_weight, clusters)
    bread = objective.expanded(estimate.covariance).reshape(objective.size, -1)
    return bread @ meat @ bread.T


def hidden_variance(
    objective: Objective, estimate: Estimate, clusters: Indices, least: float
) -> Work[Vector]:
    """For each original coefficient, the most of its variance that any one cluster hides.

    The fit follows a cluster as far as that cluster alone informs it, and so takes that much out of
    its residuals: with V the covariance and H the cluster's information, the sandwich falls short
    by V H V H V. A level found in one cluster loses all that its own rows add to its variance.
    Shares below `least` may be given as 0.
    """
    design, covariance = objective.design, estimate.covariance
    sample_weight = objective.shares * objective.total_weight
    blocks = objective.expanded(np.moveaxis(objective.expanded(covariance), 0, -1))
    eta, leverage = objective.linear_predictor(estimate.coef), np.zeros(design.n_rows)
    for a, b, curvature in objective.loss.curvature_blocks(eta, objective.target):
        block = blocks[a, :, b] if a == b else blocks[a, :, b] + blocks[b, :, a]
        leverage += sample_weight * curvature * design.row_quadratic(block)
    responses = objective.to_original(covariance)
    variances = objective.to_original(responses.T).diagonal()
    hidden = np.zeros(len(variances))
    # No share exceeds the square of the cluster's leverage, and leverages sum to the coefficients.
    suspects = np.flatnonzero(np.bincount(clusters, leverage) ** 2 > least)
    for done, stack in enumerate(_informations(objective, estimate.coef, clusters, suspects)):
        used = np.flatnonzero(stack.any(axis=(0, 1)))
        pulls = combine(stack[:, used[:, None], used], responses[used]).swapaxes(1, 2)
        lost = (combine(pulls, covariance[np.ix_(used, used)]) * pulls).sum(axis=2).max(axis=0)
        hidden = np.maximum(hidden, lost / np.maximum(variances, 1e-300))
        yield Progress("sandwich", done / len(suspects))
    return hidden


def _informations(
    objective: Objective, coef: Vector, clusters: Indices, chosen: Indices
) -> Iterator[Matrix]:
    """Those of the chosen clusters, in stacks. In a small model, one at a time would be slow."""
    design, sample_weight = objective.design, objective.shares * objective.total_weight
    small = max(design.n_rows, len(chosen) * objective.size) * objective.size <= _CELLS_AT_ONCE
    if len(chosen) and small and objective.loss.outputs == 1:
        curvature = objective.loss.curvature(objective.linear_predictor(coef), objective.target)
        columns = design.dense().T * np.sqrt(curvature * sample_weight)
        owns = (columns.take(np.flatnonzero(clusters == each), axis=1) for each in chosen)
        yield np.array([inner(own, own) for own in owns])
        return
    for cluster in chosen:
        own = objective.take((clusters == cluster) & (sample_weight > 0))
        yield own.hessian(coef)[None] * own.total_weight


def _meat_of_rows(design: Design, slopes: Matrix) -> Work[Matrix]:
    """With each row on its own, every block is a weighted Gram matrix, so codes stay codes."""
    outputs, blocks = range(len(slopes)), {}
    for first, second in itertools.combinations_with_replacement(outputs, 2):
        blocks[first, second] = blocks[second, first] = design.gram(slopes[first] * slopes[second])
        yield Progress("sandwich", first / len(slopes))
    return np.block([[blocks[first, second] for second in outputs] for first in outputs])


def _meat(design: Design, slopes: Matrix, clusters: Indices) -> Work[Matrix]:
    """The sum over clusters of the outer product of each one's gradient."""
    order, size = np.argsort(clusters, kind="stable"), len(slopes) * design.n_terms
    meat = np.zeros((size, size))
    open_cluster, open_sum = -1, np.zeros(size)
    # Rows are expanded a few at a time, so the last cluster of one batch may go on in the next.
    batch = max(1, _CELLS_AT_ONCE // size)
    for begin in range(0, len(order), batch):
        rows = order[begin : begin + batch]
        gradients = slopes[:, rows].T[:, :, None] * design.take(rows).dense()[:, None, :]
        labels = np.concatenate([[open_cluster], clusters[rows]])
        starts = np.flatnonzero(np.diff(labels, prepend=-2))
        sums = np.add.reduceat(np.vstack([open_sum, gradients.reshape(len(rows), size)]), starts)
        meat += sums[:-1].T @ sums[:-1]
        open_cluster, open_sum = labels[-1], sums[-1]
        yield Progress("sandwich", begin / len(order))
    return meat + np.outer(open_sum, open_sum)
